// Package frame holds typed columns with missing values, and tables of them.
// Nothing here is changed once it has been handed on, so values are shared freely
// between documents and goroutines.
package frame

import (
	"math"
	"slices"
	"strconv"
	"time"

	"report/engine/base/diag"
	"report/engine/base/limit"
	"report/engine/base/lists"
	"report/engine/base/number"
)

// Kind is a vector's type. The first four are in R's order of coercion.
type Kind uint8

// The kinds.
const (
	Logical  Kind = iota // 0 or 1 in Numbers
	Integer              // whole numbers in Numbers
	Double               // Numbers
	Text                 // Codes into Levels, whose order and unused entries mean nothing
	Factor               // Codes into Levels, which are the declared levels
	Date                 // days since 1970 in Numbers
	DateTime             // seconds since 1970, UTC, in Numbers
)

func (k Kind) String() string {
	return [...]string{"logical", "integer", "numeric", "text", "factor", "date", "date-time"}[k]
}

// Shown says how a vector's values are meant to appear on a page.
type Shown uint8

// The ways to show a vector. A computation on a vector resets this to Plain.
const (
	Plain     Shown = iota
	Rounded         // numbers from round or signif: no further rounding
	Formatted       // text that spells numbers, as from fmt: set and aligned as numbers
	TeX             // text that is a formula, as from equation
	Clock           // seconds that are a time of day or a length of time, written as 09:30:00
	Days            // the days between two times, which are shown as any number but must not be taken for seconds
)

// NA is the missing number. Every NaN counts as missing; this one has R's bits,
// so that a console can tell it from the result of 0/0.
var NA = math.Float64frombits(0x7FF8_0000_0000_07A2)

// NACode is the code of a missing text or factor value.
const NACode int32 = -1

// Vector is a column. Text is stored like a factor, each distinct string once,
// so that grouping, comparing and modelling work on small integers.
type Vector struct {
	Kind    Kind
	Numbers []float64
	Codes   []int32
	Levels  []string // distinct
	Ordered bool     // a factor whose levels have an order
	Names   []string // nil, or one for each value
	Label   string   // what tables and axes call this variable
	Shown   Shown
	Typed   string // how the author spelt a parameter's one number; see AsTyped
	Stray   *Stray
	Zone    *time.Location // in which a DateTime is shown; nil for UTC
	// OwnContrasts marks a factor to which R had given contrasts, which no model here follows.
	OwnContrasts bool
}

// Stray marks a text column that would be numbers but for a few words. Using it
// as a number or a predictor is an error.
type Stray struct {
	Column  string
	Word    string
	Pos     diag.Pos
	Reason  string // what is wrong with Word and the way out, if it is ambiguous or among dates
	Refused bool   // the values could not be read at all, so that any use of the column is an error
}

// AsTyped gives a parameter's number as it was spelt, as 10234 or 0.50, or else "".
func (v *Vector) AsTyped() string {
	x, err := strconv.ParseFloat(v.Typed, 64)
	if err != nil || v.Kind != Double || !slices.Equal(v.Numbers, []float64{x}) {
		return "" // a changed copy of a parameter is not what was typed
	}
	return v.Typed
}

// Doubles makes a numeric vector that owns xs.
func Doubles(xs ...float64) *Vector { return &Vector{Kind: Double, Numbers: xs} }

// Integers makes an integer vector.
func Integers(ns ...int) *Vector {
	v := &Vector{Kind: Integer, Numbers: make([]float64, len(ns))}
	for i, n := range ns {
		v.Numbers[i] = float64(n)
	}
	return v
}

// Logicals makes a logical vector.
func Logicals(truths ...bool) *Vector {
	v := &Vector{Kind: Logical, Numbers: make([]float64, len(truths))}
	for i, truth := range truths {
		if truth {
			v.Numbers[i] = 1
		}
	}
	return v
}

// Texts makes a text vector with no missing value.
func Texts(texts ...string) *Vector {
	var dictionary Dictionary
	codes := make([]int32, len(texts))
	for i, text := range texts {
		codes[i] = dictionary.Code(text)
	}
	return dictionary.Vector(codes)
}

// Coded reports whether the values are in Codes rather than Numbers.
func (v *Vector) Coded() bool { return v.Kind == Text || v.Kind == Factor }

// Numeric reports whether arithmetic applies: logical, integer or double.
func (v *Vector) Numeric() bool { return v.Kind <= Double }

// Len gives the number of values.
func (v *Vector) Len() int { return len(v.Numbers) + len(v.Codes) }

// IsNA reports whether value i is missing.
func (v *Vector) IsNA(i int) bool {
	if v.Coded() {
		return v.Codes[i] == NACode
	}
	return math.IsNaN(v.Numbers[i])
}

// String writes value i as R's as.character does, and a missing one as "NA".
func (v *Vector) String(i int) string {
	if v.IsNA(i) {
		return "NA"
	}
	if !v.Coded() && math.IsInf(v.Numbers[i], 0) {
		return number.Character(v.Numbers[i])
	}
	if v.Kind == Double && v.Shown == Clock {
		return clockText(v.Numbers[i])
	}
	switch v.Kind {
	case Text, Factor:
		return v.Levels[v.Codes[i]]
	case Logical:
		if v.Numbers[i] == 0 {
			return "FALSE"
		}
		return "TRUE"
	case Integer:
		return strconv.FormatInt(int64(v.Numbers[i]), 10)
	case Date:
		return time.Unix(int64(math.Floor(v.Numbers[i]))*SecondsPerDay, 0).UTC().Format(time.DateOnly)
	case DateTime:
		return time.Unix(int64(math.Floor(v.Numbers[i])), 0).In(v.Location()).Format(time.DateTime)
	default:
		return number.Character(v.Numbers[i])
	}
}

// Describe names the vector's type for a message.
func (v *Vector) Describe() string {
	return [...]string{"a logical value", "a number", "a number", "text", "a factor", "a date", "a date-time"}[v.Kind]
}

// Take gives the values at the given places; a negative place gives a missing value.
func (v *Vector) Take(places []int32) *Vector {
	taken := *v
	if v.Coded() {
		taken.Codes = gather(v.Codes, places, NACode)
	} else {
		taken.Numbers = gather(v.Numbers, places, NA)
	}
	if v.Names != nil {
		taken.Names = gather(v.Names, places, "<NA>")
	}
	return &taken
}

// WithNames gives the same values under other names.
func (v *Vector) WithNames(names []string) *Vector {
	named := *v
	named.Names = names
	return &named
}

// WithLabel gives the same values under another label.
func (v *Vector) WithLabel(label string) *Vector {
	labelled := *v
	labelled.Label = label
	return &labelled
}

// AsNumbers gives the values of a numeric vector, and for any other says why not.
func (v *Vector) AsNumbers() ([]float64, error) {
	switch {
	case v.Numeric():
		return v.Numbers, nil
	case v.Stray != nil:
		return nil, v.Stray.Err()
	}
	return nil, diag.Errorf(diag.Pos{}, "numbers are needed here, but this is %s", v.Describe())
}

// Refusal gives the error for a column whose values could not be read, and otherwise nil.
func (v *Vector) Refusal() error {
	if v.Stray == nil || !v.Stray.Refused {
		return nil
	}
	return v.Stray.Err()
}

// Err explains why the column cannot serve as numbers.
func (s *Stray) Err() error {
	if s.Reason != "" {
		return diag.Errorf(diag.Pos{}, "in column %s, %s has %q, %s", s.Column, s.Pos, s.Word, s.Reason)
	}
	return diag.Errorf(diag.Pos{}, "column %s holds numbers, but %s has %q; "+
		"correct the file, or declare it missing with `na: [%q]` beside `file`; "+
		"for categories, write `types: {%s: factor}`",
		s.Column, s.Pos, s.Word, s.Word, s.Column)
}

func gather[T any](values []T, places []int32, missing T) []T {
	limit.MustHaveRoom(len(places)) // a join's columns are made here, long after the join
	taken := lists.Long[T](len(places))
	InBlocks(len(places), func(start, end int) {
		for i := start; i < end; i++ {
			if place := places[i]; place < 0 {
				taken[i] = missing
			} else {
				taken[i] = values[place]
			}
		}
	})
	return taken
}

// HasNA reports whether any value is missing.
func (v *Vector) HasNA() bool {
	for _, x := range v.Numbers {
		if math.IsNaN(x) {
			return true
		}
	}
	return slices.Contains(v.Codes, NACode)
}
