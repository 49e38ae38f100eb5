package frame

import (
	"math"

	"report/engine/base/lists"
	"report/engine/internal/parallel"
)

// InBlocks covers the places 0 to n-1 with calls of do, on all cores when n is large.
func InBlocks(n int, do func(start, end int)) {
	const block = 1 << 15
	if n <= block {
		do(0, n)
		return
	}
	parallel.Each((n+block-1)/block, func(i int) { do(i*block, min(n, (i+1)*block)) })
}

// mapInBlocks applies f, which may run on several cores, to each item.
func mapInBlocks[T, U any](items []T, f func(T) U) []U {
	mapped := lists.Long[U](len(items))
	InBlocks(len(items), func(start, end int) {
		for i := start; i < end; i++ {
			mapped[i] = f(items[i])
		}
	})
	return mapped
}

// Map applies f, which may run on several cores, to each number that is not missing.
func Map(xs []float64, f func(float64) float64) []float64 {
	mapped := lists.Long[float64](len(xs))
	InBlocks(len(xs), func(start, end int) {
		for i, x := range xs[start:end] {
			if !math.IsNaN(x) {
				x = f(x)
			}
			mapped[start+i] = x
		}
	})
	return mapped
}

// Zip applies f, which may run on several cores, to pairs of numbers, missing ones
// too. The two have one length, or one of them is a single number.
func Zip(xs, ys []float64, f func(x, y float64) float64) []float64 {
	n, xStep, yStep := len(xs), 1, 1
	if len(xs) == 1 {
		n, xStep = len(ys), 0
	} else if len(ys) == 1 {
		yStep = 0
	}
	zipped := lists.Long[float64](n)
	InBlocks(n, func(start, end int) {
		for i := start; i < end; i++ {
			zipped[i] = f(xs[i*xStep], ys[i*yStep])
		}
	})
	return zipped
}

// Truth gives a logical value's number.
func Truth(b bool) float64 {
	var n int // set through an integer, which compiles without a branch
	if b {
		n = 1
	}
	return float64(n)
}

// Where gives the places where a logical vector is TRUE.
func (v *Vector) Where() []int32 {
	places := make([]int32, len(v.Numbers)+1)
	found := 0
	for i, x := range v.Numbers {
		places[found] = int32(i)
		found += int(Truth(x == 1))
	}
	return places[:found:found]
}

// IsPlainNA tells NA from the NaN of a computation such as 0/0.
func IsPlainNA(x float64) bool {
	return math.IsNaN(x) && uint32(math.Float64bits(x)) == uint32(math.Float64bits(NA))
}

// IsComputedNaN reports whether x is what R shows as NaN: the result of 0/0 and the like.
func IsComputedNaN(x float64) bool { return math.IsNaN(x) && !IsPlainNA(x) }
