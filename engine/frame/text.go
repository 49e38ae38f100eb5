package frame

import (
	"math"
	"slices"
	"strings"
	"time"
)

// SecondsPerDay relates the numbers of a DateTime to those of a Date.
const SecondsPerDay = 86400

// AsText gives v as R's as.character does, but with its names and label.
func (v *Vector) AsText() *Vector {
	if v.Kind == Text {
		return v
	}
	text := &Vector{Kind: Text, Codes: v.Codes, Levels: v.Levels}
	if !v.Coded() {
		ids, firsts := v.Distinct()
		var dictionary Dictionary
		codes := make([]int32, len(firsts))
		for id, place := range firsts {
			codes[id] = NACode
			if !v.IsNA(int(place)) {
				codes[id] = dictionary.Code(v.String(int(place)))
			}
		}
		text = dictionary.Vector(gather(codes, ids, NACode))
	}
	text.Names, text.Label, text.Stray = v.Names, v.Label, v.Stray
	return text
}

// Strings writes every value as String does.
func (v *Vector) Strings() []string {
	text := v.AsText()
	return gather(text.Levels, text.Codes, "NA")
}

// Compact drops unused entries from text whose Levels outnumber its values, so
// that work on the Levels of a few rows does not cost what the whole column would.
func (v *Vector) Compact() *Vector {
	if v.Kind != Text || len(v.Levels) <= len(v.Codes) {
		return v
	}
	ids, firsts := v.Distinct()
	compact, codes := *v, make([]int32, len(firsts))
	compact.Levels = make([]string, 0, len(firsts))
	for id, first := range firsts {
		if codes[id] = v.Codes[first]; codes[id] != NACode {
			codes[id], compact.Levels = int32(len(compact.Levels)), append(compact.Levels, v.Levels[codes[id]])
		}
	}
	compact.Codes, compact.Levels = gather(codes, ids, NACode), slices.Clip(compact.Levels)
	return &compact
}

// MapText changes each distinct piece of v's text once, on several cores. Missing values stay missing.
func (v *Vector) MapText(change func(string) string) *Vector {
	text := v.AsText().Compact()
	return Texts(mapInBlocks(text.Levels, change)...).Take(text.Codes).WithNames(v.Names)
}

// MeasureText gives a number of the given kind for each value, worked out once for
// each distinct piece of text, on several cores. Missing values get the number `missing`.
func (v *Vector) MeasureText(kind Kind, missing float64, measure func(string) float64) *Vector {
	text := v.AsText().Compact()
	return &Vector{Kind: kind, Numbers: gather(mapInBlocks(text.Levels, measure), text.Codes, missing)}
}

// ParseTime reads a date such as 2024-03-31, with or without a time of day, as a
// Date's or a DateTime's number. It gives NA for any other text.
func ParseTime(text string, kind Kind) float64 {
	text = strings.NewReplacer("/", "-", "T", " ").Replace(strings.TrimSpace(text))
	for _, layout := range []string{"2006-1-2", "2006-1-2 15:04:05", "2006-1-2 15:04"} {
		moment, err := time.Parse(layout, text)
		if err == nil && kind == Date {
			return math.Floor(float64(moment.Unix()) / SecondsPerDay)
		}
		if err == nil {
			return float64(moment.Unix())
		}
	}
	return NA
}

// TextBytes gives the size of v's text or levels with every value written out, which
// may be far more than v takes in memory.
func (v *Vector) TextBytes() (bytes int) {
	for _, code := range v.Codes {
		if code != NACode {
			bytes += len(v.Levels[code])
		}
	}
	return bytes
}
