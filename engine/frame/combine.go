package frame

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"report/engine/base/limit"
	"report/engine/base/lists"
)

// Missing gives n missing values of v's type.
func (v *Vector) Missing(n int) *Vector {
	missing := &Vector{Kind: v.Kind, Levels: v.Levels, Ordered: v.Ordered, Shown: v.Shown, Zone: v.Zone}
	if v.Coded() {
		missing.Codes = slices.Repeat([]int32{NACode}, n)
	} else {
		missing.Numbers = slices.Repeat([]float64{NA}, n)
	}
	return missing
}

// Untyped reports whether v holds nothing but plain NA, which fits any type.
func (v *Vector) Untyped() bool {
	return v.Kind == Logical && !slices.ContainsFunc(v.Numbers, func(x float64) bool { return !math.IsNaN(x) })
}

// CommonLength gives the length that vectors share once those of length one are recycled.
func CommonLength(vectors ...*Vector) (int, error) {
	n := 1
	for _, v := range vectors {
		if v.Len() != 1 && n != 1 && v.Len() != n {
			return 0, fmt.Errorf("the lengths %d and %d differ; only a single value is recycled", n, v.Len())
		}
		if v.Len() != 1 {
			n = v.Len()
		}
	}
	return n, nil
}

// Recycle repeats a vector of length one n times, and leaves any other as it is.
func (v *Vector) Recycle(n int) *Vector {
	if v.Len() != 1 || n == 1 {
		return v
	}
	recycled := *v
	recycled.Names = nil
	if v.Coded() {
		recycled.Codes = slices.Repeat(v.Codes, n)
	} else {
		recycled.Numbers = slices.Repeat(v.Numbers, n)
	}
	return &recycled
}

// Unify gives the parts one type, by R's coercion; text and factors then share
// their Levels, so that codes can be compared. A factor beside text becomes text.
// A factor beside numbers is an error, where R would use its codes.
func Unify(parts ...*Vector) ([]*Vector, error) {
	model, err := commonType(parts)
	if err != nil {
		return nil, err
	}
	unified := make([]*Vector, len(parts))
	for i, part := range parts {
		same := *part
		switch {
		case part.Untyped():
			same = *model.Missing(part.Len()).WithNames(part.Names)
		case model.Kind == Text:
			same = *part.AsText()
		case model.Kind == DateTime && part.Kind == Date:
			midnights := Map(part.Numbers, func(days float64) float64 { return days * SecondsPerDay })
			same.Numbers = model.FromClock(midnights)
		}
		same.Kind, same.Ordered, same.Shown, same.Zone = model.Kind, model.Ordered, model.Shown, model.Zone
		unified[i] = &same
	}
	if model.Coded() {
		shareLevels(unified)
	}
	return unified, nil
}

// commonType gives an empty vector of the type that holds all parts.
func commonType(parts []*Vector) (*Vector, error) {
	var common *Vector
	for _, part := range parts {
		switch {
		case part.Untyped():
			continue
		case common == nil:
			common = part.Missing(0)
		case common.Coded() && part.Coded():
			common.Kind = min(common.Kind, part.Kind)
		case common.Kind <= Text && part.Kind <= Text, common.Kind >= Date && part.Kind >= Date:
			common.Kind, common.Zone = max(common.Kind, part.Kind), cmp.Or(common.Zone, part.Zone)
		default:
			return nil, fmt.Errorf("%s cannot be combined with %s; convert one of them, as with as.character()",
				common.Describe(), part.Describe())
		}
		common.Ordered = common.Ordered && part.Ordered && SameLevels(common.Levels, part.Levels)
		if common.Shown != part.Shown {
			common.Shown = Plain
		}
	}
	if common == nil {
		return Logicals(), nil
	}
	if common.Kind != Factor {
		common.Levels = nil
	}
	return common, nil
}

// baseLevels gives the Levels to which those of the other parts are added: the first of factors, whose levels have an
// order, and the most of text.
func baseLevels(parts []*Vector) []string {
	if parts[0].Kind == Factor {
		return parts[0].Levels
	}
	return slices.MaxFunc(parts, func(a, b *Vector) int { return len(a.Levels) - len(b.Levels) }).Levels
}

// shareLevels recodes the parts in place, so that they have the same Levels. One part's stay as they are, and only the
// others' are hashed, so a word beside a million names costs little, and the pieces of one column nothing.
func shareLevels(parts []*Vector) {
	base := baseLevels(parts)
	hasOthers := func(part *Vector) bool { return part.Levels != nil && !SameSlice(part.Levels, base) }
	if slices.ContainsFunc(parts, hasOthers) {
		for _, part := range parts {
			*part = *part.Compact()
		}
		base = baseLevels(parts)
	}
	var others Dictionary
	amongOthers := make([][]int32, len(parts))
	for i, part := range parts {
		if i > 0 && SameSlice(part.Levels, parts[i-1].Levels) { // the pieces of one column are hashed once
			amongOthers[i] = amongOthers[i-1]
		} else if !SameLevels(part.Levels, base) {
			amongOthers[i] = lists.Map(part.Levels, others.Code)
		}
	}
	levels, shared := extendLevels(base, &others)
	for i, part := range parts {
		if part.Levels = levels; amongOthers[i] != nil {
			part.Codes = gather(shared, gather(amongOthers[i], part.Codes, NACode), NACode)
		}
	}
}

// extendLevels puts after base those of the others that it lacks, and gives the code that each of the others has then.
func extendLevels(base []string, others *Dictionary) (levels []string, codes []int32) {
	if others.levels == nil {
		return base, nil
	}
	levels, codes = slices.Clip(base), slices.Repeat([]int32{NACode}, len(others.levels))
	for code, other := range mapInBlocks(base, others.find) {
		if other != NACode {
			codes[other] = int32(code)
		}
	}
	for other, text := range others.levels {
		if codes[other] == NACode {
			codes[other], levels = int32(len(levels)), append(levels, text)
		}
	}
	return levels, codes
}

// Concat joins the parts end to end in the type that Unify gives them. The result
// has the first label that any of them has.
func Concat(parts ...*Vector) (*Vector, error) {
	if len(parts) == 0 {
		return Logicals(), nil
	}
	length := 0
	for _, part := range parts {
		length += part.Len()
	}
	if err := limit.Length.Check(length); err != nil {
		return nil, err
	}
	parts, err := Unify(parts...)
	if err != nil {
		return nil, err
	}
	joined := parts[0].Missing(0)
	numbers, codes := make([][]float64, len(parts)), make([][]int32, len(parts))
	at := 0
	for i, part := range parts {
		numbers[i], codes[i] = part.Numbers, part.Codes
		if part.Names != nil && joined.Names == nil {
			joined.Names = make([]string, length)
		}
		if part.Names != nil {
			copy(joined.Names[at:], part.Names)
		}
		if joined.Label == "" {
			joined.Label = part.Label
		}
		if joined.Stray == nil {
			joined.Stray = part.Stray
		}
		at += part.Len()
	}
	joined.Numbers, joined.Codes = slices.Concat(numbers...), slices.Concat(codes...)
	return joined, nil
}

// SameSlice reports whether a and b are the same memory, which spares comparing their values.
func SameSlice[T any](a, b []T) bool { return len(a) == len(b) && (len(a) == 0 || &a[0] == &b[0]) }

// SameLevels is slices.Equal, but answers at once for the pieces of one column.
func SameLevels(a, b []string) bool { return SameSlice(a, b) || slices.Equal(a, b) }
