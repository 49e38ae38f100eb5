package stats

import (
	"math"
	"math/bits"

	"report/engine/base/lists"
	"report/engine/internal/parallel"
)

// Sorted gives a copy of xs in ascending order, with NaN last.
func Sorted(xs []float64) []float64 {
	s := sortable{keys: sortKeys(xs, false)}
	s.sort(s.spare())
	return lists.Map(s.keys, keyValue)
}

// Order gives the places of xs from least to greatest, or the reverse, as R's
// order does: ties keep their order, and NaN is last either way.
func Order(xs []float64, decreasing bool) []int32 {
	return ordered(xs, decreasing).places
}

// OrderAndSort gives both Order and Sorted, ascending, for the price of one sort.
func OrderAndSort(xs []float64) (places []int32, sorted []float64) {
	s := ordered(xs, false)
	return s.places, lists.Map(s.keys, keyValue)
}

func ordered(xs []float64, decreasing bool) sortable {
	s := sortable{sortKeys(xs, decreasing), lists.Long[int32](len(xs))}
	for i := range s.places {
		s.places[i] = int32(i)
	}
	s.sort(s.spare())
	return s
}

// sortKey maps a number to an integer of the same order.
func sortKey(x float64) uint64 {
	raw := math.Float64bits(x + 0) // adding zero clears the sign of -0
	return raw ^ (uint64(int64(raw)>>63) | 1<<63)
}

func keyValue(key uint64) float64 {
	return math.Float64frombits(key ^ (uint64(int64(^key)>>63) | 1<<63))
}

func sortKeys(xs []float64, decreasing bool) []uint64 {
	keys := lists.Long[uint64](len(xs))
	for i, x := range xs {
		switch {
		case math.IsNaN(x):
			keys[i] = math.MaxUint64
		case decreasing:
			keys[i] = sortKey(-x)
		default:
			keys[i] = sortKey(x)
		}
	}
	return keys
}

// sortable is keys and, unless nil, the places that move with them.
type sortable struct {
	keys   []uint64
	places []int32
}

// spare gives the room that sorting needs.
func (s sortable) spare() sortable {
	spare := sortable{keys: lists.Long[uint64](len(s.keys))}
	if s.places != nil {
		spare.places = lists.Long[int32](len(s.places))
	}
	return spare
}

// runs yields the bounds of each run of equal keys.
func (s sortable) runs(yield func(from, to int) bool) {
	for from, to := 0, 0; from < len(s.keys); from = to {
		for to < len(s.keys) && s.keys[to] == s.keys[from] {
			to++
		}
		if !yield(from, to) {
			return
		}
	}
}

const bucketBits = 11

// bucketShift gives the shift that spreads a span of keys over about so many buckets.
func bucketShift(span uint64, buckets int) uint {
	return uint(max(0, bits.Len64(span)-min(bucketBits, bits.Len(uint(buckets))))) & 63
}

// sort is a stable radix sort from the most significant digit. Each level spreads
// only the span that its keys cover, so two or three levels are usually enough.
func (s sortable) sort(spare sortable) {
	const few, many = 24, 1 << 16
	if len(s.keys) <= few {
		s.insertionSort()
		return
	}
	least, most := s.keys[0], s.keys[0]
	for _, key := range s.keys {
		least, most = min(least, key), max(most, key)
	}
	if least == most {
		return
	}
	shift := bucketShift(most-least, len(s.keys))
	buckets := int((most-least)>>shift) + 1
	if len(s.keys) >= many {
		bounds := s.spread(spare, least, shift, make([]int32, buckets+1))
		parallel.Each(buckets, func(i int) {
			from, to := bounds[i], bounds[i+1]
			s.slice(from, to).sort(spare.slice(from, to))
		})
		return
	}
	var onStack [1<<7 + 1]int32
	bounds := s.spread(spare, least, shift, append(onStack[:0], make([]int32, buckets+1)...))
	for i := range buckets {
		if bounds[i+1]-bounds[i] > few {
			s.slice(bounds[i], bounds[i+1]).sort(spare.slice(bounds[i], bounds[i+1]))
		}
	}
	s.insertionSort() // finishes all the small buckets in one sweep
}

// spread groups the keys by bucket, and fills bounds with where each bucket starts.
func (s sortable) spread(spare sortable, least uint64, shift uint, bounds []int32) []int32 {
	shift &= 63
	for _, key := range s.keys {
		bounds[(key-least)>>shift]++
	}
	for i := 1; i < len(bounds); i++ {
		bounds[i] += bounds[i-1]
	}
	for i := len(s.keys) - 1; i >= 0; i-- {
		key := s.keys[i]
		at := &bounds[(key-least)>>shift]
		*at--
		spare.keys[*at] = key
		if s.places != nil {
			spare.places[*at] = s.places[i]
		}
	}
	copy(s.keys, spare.keys)
	copy(s.places, spare.places)
	return bounds
}

func (s sortable) slice(from, to int32) sortable {
	if s.places == nil {
		return sortable{keys: s.keys[from:to]}
	}
	return sortable{s.keys[from:to], s.places[from:to]}
}

func (s sortable) insertionSort() {
	for i := 1; i < len(s.keys); i++ {
		for j := i; j > 0 && s.keys[j-1] > s.keys[j]; j-- {
			s.keys[j-1], s.keys[j] = s.keys[j], s.keys[j-1]
			if s.places != nil {
				s.places[j-1], s.places[j] = s.places[j], s.places[j-1]
			}
		}
	}
}
