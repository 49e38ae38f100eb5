package frame

import (
	"math"
	"slices"

	"report/engine/internal/stats"
)

// Distinct numbers v's distinct values in order of appearance, all missing ones
// counting as one. It gives each value's number, and the place where each number first occurs.
func (v *Vector) Distinct() (ids, firsts []int32) {
	if v.hasSpareLevels() {
		return Doubles(v.SortKeys()...).Distinct()
	}
	v = v.Compact()
	ids = make([]int32, v.Len())
	// The small table holds a value's number plus one. It spares hashing for codes
	// and for small whole numbers; its first slot is for NA.
	small := make([]int32, 1+max(len(v.Levels), min(2*len(v.Numbers), 1<<20)))
	large, count := newNumberTable(v.Numbers), int32(0)
	for i := range ids {
		var unseen int32
		seen := &unseen
		if v.Coded() {
			seen = &small[v.Codes[i]+1]
		} else if x := v.Numbers[i]; float64(int(x)) == x && x >= 0 && x < float64(len(small)-1) {
			seen = &small[int(x)+1]
		} else if math.IsNaN(x) {
			seen = &small[0]
		} else if first := large.add(int32(i)); int(first) < i {
			ids[i] = ids[first]
			continue
		}
		if *seen == 0 {
			count++
			*seen = count
		}
		ids[i] = *seen - 1
	}
	firsts = make([]int32, count)
	for i, id := range slices.Backward(ids) {
		firsts[id] = int32(i)
	}
	return ids, firsts
}

// SortKeys gives numbers that sort as v does: text by Unicode collation, a factor
// by its levels, and NaN for a missing value. The caller must not change them.
func (v *Vector) SortKeys() []float64 {
	if !v.Coded() {
		return v.Numbers
	}
	if v.Kind == Factor {
		keys := make([]float64, len(v.Codes))
		for i, code := range v.Codes {
			if keys[i] = float64(code + 1); code == NACode {
				keys[i] = NA
			}
		}
		return keys
	}
	v = v.Compact()
	order := Collate(v.Levels)
	ranks := make([]float64, len(order))
	for rank, code := range order {
		ranks[code] = float64(rank + 1)
	}
	return gather(ranks, v.Codes, NA)
}

// SortKey is a vector to sort by.
type SortKey struct {
	Vector     *Vector
	Descending bool
}

// Order gives the places of rows sorted by one or more keys of one length. Ties
// keep their order, and missing values come last in either direction.
func Order(keys ...SortKey) []int32 {
	var order []int32
	for _, key := range slices.Backward(keys) {
		if numbers := key.Vector.SortKeys(); order == nil {
			order = stats.Order(numbers, key.Descending)
		} else {
			order = gather(order, stats.Order(gather(numbers, order, NA), key.Descending), -1)
		}
	}
	return order
}
