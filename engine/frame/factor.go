package frame

import (
	"report/engine/base/lists"
	"slices"
)

// AsFactor gives v as R's factor(v): its levels are the values that occur, in
// sorted order or, for a factor, in their declared order.
func (v *Vector) AsFactor() *Vector {
	factor := &Vector{Kind: Factor, Ordered: v.Ordered, Names: v.Names, Label: v.Label, Stray: v.Stray}
	if v.Coded() {
		factor.Codes, factor.Levels = v.usedLevels()
	} else {
		factor.Codes, factor.Levels = v.numberLevels()
	}
	return factor
}

// Categories is AsFactor, but keeps any declared level that does not occur, as R's as.factor does.
func (v *Vector) Categories() *Vector {
	if v.Kind == Factor {
		return v
	}
	return v.AsFactor()
}

// hasSpareLevels reports whether v has far more Levels than values, as one group's part of a column may
// have. Work on it must not go through all its levels.
func (v *Vector) hasSpareLevels() bool { return len(v.Levels) > denseCodes(len(v.Codes)) }

func (v *Vector) usedLevels() (codes []int32, levels []string) {
	if v = v.Compact(); v.hasSpareLevels() {
		return v.numberLevels()
	}
	used := make([]bool, len(v.Levels))
	for _, code := range v.Codes {
		if code != NACode {
			used[code] = true
		}
	}
	var kept []int32
	for code, level := range v.Levels {
		if used[code] {
			kept = append(kept, int32(code))
			levels = append(levels, level)
		}
	}
	if v.Kind == Text {
		order := Collate(levels)
		kept, levels = gather(kept, order, 0), gather(levels, order, "")
	}
	if len(kept) == len(v.Levels) && slices.IsSorted(kept) {
		return v.Codes, levels
	}
	renumbered := make([]int32, len(v.Levels))
	for now, was := range kept {
		renumbered[was] = int32(now)
	}
	return gather(renumbered, v.Codes, NACode), levels
}

// numberLevels finds the levels by sorting the distinct values.
func (v *Vector) numberLevels() (codes []int32, levels []string) {
	ids, firsts := v.Distinct()
	distinct := v.Take(firsts)
	// Numbers that agree to 15 digits are written alike, and so share a level.
	var dictionary Dictionary
	renumbered := make([]int32, len(firsts))
	for _, id := range Order(SortKey{Vector: distinct}) {
		renumbered[id] = NACode
		if !distinct.IsNA(int(id)) {
			renumbered[id] = dictionary.Code(distinct.String(int(id)))
		}
	}
	return gather(renumbered, ids, NACode), dictionary.levels
}

// Sequence gives the places 0 to n-1.
func Sequence(n int) []int32 {
	places := lists.Long[int32](n)
	for i := range places {
		places[i] = int32(i)
	}
	return places
}
