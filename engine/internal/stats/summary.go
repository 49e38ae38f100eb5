package stats

import (
	"math"

	"report/engine/base/lists"
)

// Total is a running sum that carries its rounding error along (Knuth's two-sum),
// so it is at least as accurate as R's long doubles. Its zero value is ready.
type Total struct{ sum, lost float64 }

// Add adds x.
func (t *Total) Add(x float64) { *t = t.plus(x) }

// plus is Add for a loop that is to keep the total in registers.
func (t Total) plus(x float64) Total {
	next := t.sum + x
	part := next - t.sum
	return Total{next, t.lost + ((t.sum - (next - part)) + (x - part))}
}

// Value gives the sum so far.
func (t Total) Value() float64 {
	if math.IsNaN(t.lost) {
		return t.sum
	}
	return t.sum + t.lost
}

// Over gives the sum divided by n, rounded once.
func (t Total) Over(n float64) float64 {
	quotient := t.sum / n
	if math.IsNaN(t.lost) || math.IsInf(quotient, 0) {
		return quotient
	}
	return quotient + (math.FMA(-quotient, n, t.sum)+t.lost)/n
}

func totalOf(xs []float64) (total Total) {
	for _, x := range xs {
		total = total.plus(x)
	}
	return total
}

// Sum adds xs.
func Sum(xs []float64) float64 { return totalOf(xs).Value() }

// RunningSums gives the sum of xs up to and including each.
func RunningSums(xs []float64) []float64 {
	sums := lists.Long[float64](len(xs))
	var total Total
	for i, x := range xs {
		total = total.plus(x)
		sums[i] = total.Value()
	}
	return sums
}

// Mean is the mean of xs, and NaN of none.
func Mean(xs []float64) float64 { return totalOf(xs).Over(float64(len(xs))) }

// Variance is the sample variance, over n - 1, and NaN for fewer than two values.
func Variance(xs []float64) float64 {
	if len(xs) < 2 {
		return math.NaN()
	}
	mean := Mean(xs)
	var squares Total
	for _, x := range xs {
		squares = squares.plus(float64((x - mean) * (x - mean)))
	}
	return squares.Over(float64(len(xs) - 1))
}
