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
		return Doubles(v.codeNumbers()...).Distinct()
	}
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
		return v.codeNumbers()
	}
	v = v.Compact()
	order := Collate(v.Levels)
	ranks := make([]float64, len(order))
	for rank, code := range order {
		ranks[code] = float64(rank + 1)
	}
	return gather(ranks, v.Codes, NA)
}

// codeNumbers gives each value's place among the Levels, from 1, or NA.
func (v *Vector) codeNumbers() []float64 {
	numbers := make([]float64, len(v.Codes))
	for i, code := range v.Codes {
		if numbers[i] = float64(code + 1); code == NACode {
			numbers[i] = NA
		}
	}
	return numbers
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
			order = orderOf(numbers, key.Descending)
		} else {
			order = gather(order, orderOf(gather(numbers, order, NA), key.Descending), -1)
		}
	}
	return order
}

// orderOf is stats.Order, by counting where the numbers are whole and close together, as those of a factor are.
func orderOf(xs []float64, descending bool) []int32 {
	codes, ok := codeWholeNumbers(xs)
	if !ok {
		return stats.Order(xs, descending)
	}
	if missing := int32(codes.Count - 1); descending {
		for i, code := range codes.Of {
			if code != missing {
				codes.Of[i] = missing - 1 - code
			}
		}
	}
	order, _ := codes.Sort(Sequence(len(xs)))
	return order
}
