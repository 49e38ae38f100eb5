package stats

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"

	"report/engine/base/limit"
)

// sameProbability is how close two tables' probabilities are when they count as equal.
const sameProbability = 1e-7

// FisherP is the two-sided p-value of Fisher's exact test on a table of whole
// numbers of any shape. A table that would take too long is refused.
func FisherP(ctx context.Context, table Counts) (float64, error) {
	if err := checkExact(table); err != nil {
		return 0, err
	}
	table = table.Occupied()
	switch {
	case len(table) < 2 || len(table[0]) < 2:
		return 1, nil
	case len(table) == 2 && len(table[0]) == 2:
		return conditional{newFourfold(table)}.p(1, TwoSided), nil
	}
	return networkP(ctx, table)
}

// Fisher2x2 tests the odds ratio of a 2×2 table against null, and gives its
// conditional maximum-likelihood estimate with the exact interval.
func Fisher2x2(table Counts, null float64, alternative Alternative, level float64) (Test, error) {
	if err := checkExact(table); err != nil {
		return Test{}, err
	}
	return conditional{newFourfold(table)}.test(null, alternative, level), nil
}

// conditional is the distribution of the sum of the first cells of some 2×2 tables, given all their margins.
type conditional []fourfold

func (c conditional) sums() (observed, least, most float64) {
	for _, f := range c {
		observed, least, most = observed+f.observed, least+f.least, most+f.most
	}
	return observed, least, most
}

// test estimates the odds ratio as that at which the sum has its observed value as its mean. Each limit is the ratio
// at which a tail of the observed sum is just as small as the level allows.
func (c conditional) test(null float64, alternative Alternative, level float64) Test {
	observed, least, most := c.sums()
	test := Test{P: c.p(null, alternative), High: math.Inf(1)}
	switch observed {
	case least:
	case most:
		test.Estimate = math.Inf(1)
	default:
		test.Estimate = solveRatio(func(ratio float64) float64 { return c.mean(ratio) - observed })
	}
	const negligible = 1e-25 // beside the tail that any level leaves
	outside := alternative.outside(level)
	if alternative != Less && observed > least {
		test.Low = solveRatio(func(ratio float64) float64 { return c.tail(ratio, Greater, negligible) - outside })
	}
	if alternative != Greater && observed < most {
		test.High = solveRatio(func(ratio float64) float64 { return outside - c.tail(ratio, Less, negligible) })
	}
	return test
}

// masses convolves the tables' distributions, by halves, and leaves out the ends that are negligible. What remains
// grows only with the root of the total.
func (c conditional) masses(ratio, negligible float64) (first float64, masses []float64) {
	if len(c) == 1 {
		first, masses = c[0].masses(ratio)
	} else {
		leftFirst, left := c[:len(c)/2].masses(ratio, negligible)
		rightFirst, right := c[len(c)/2:].masses(ratio, negligible)
		first, masses = leftFirst+rightFirst, make([]float64, len(left)+len(right)-1)
		for i, mass := range left {
			floats.AddScaled(masses[i:i+len(right)], mass, right)
		}
	}
	for masses[0] <= negligible {
		first, masses = first+1, masses[1:]
	}
	for masses[len(masses)-1] <= negligible {
		masses = masses[:len(masses)-1]
	}
	return first, masses
}

// tooSlow counts the steps of the p-value's convolution, which is the widest: masses underflow only when they are
// some 38 standard deviations from the mean.
func (c conditional) tooSlow() bool {
	const width = 2 * 38
	variance := 0.0
	for _, f := range c {
		variance += f.row * f.column * (f.total - f.row) * (f.total - f.column) / max(1, f.total*f.total*f.total)
	}
	halvings := math.Log2(float64(len(c)))
	return halvings*width*width*variance/2 > float64(limit.ExactSteps.Most)*cheapSteps
}

func checkExact(table Counts) error {
	for _, row := range table {
		if slices.ContainsFunc(row, func(count float64) bool { return count != math.Floor(count) }) {
			return errors.New("an exact test needs counts that are whole numbers")
		}
	}
	if _, _, total := table.margins(); total > float64(limit.Length.Most) {
		return fmt.Errorf("%w; use the chi-squared test", limit.Length.Exceeded())
	}
	return nil
}

func tooManySteps(wayOut string) error {
	return fmt.Errorf("%w; %s", limit.ExactSteps.Exceeded(), wayOut)
}

// solveRatio finds the odds ratio at which a rising function is zero. It searches
// the ratio or its inverse, whichever is below 1.
func solveRatio(f func(ratio float64) float64) float64 {
	switch atOne := f(1); {
	case math.Abs(atOne) < 1e-13:
		return 1
	case atOne > 0:
		return uniroot.RootBetween(f, 0, 1)
	}
	return 1 / uniroot.RootBetween(func(inverse float64) float64 { return f(1 / inverse) }, epsilon, 1)
}

// fourfold is a 2×2 table as its first cell and the margins that bound it.
type fourfold struct {
	observed, least, most float64
	row, column, total    float64
}

func newFourfold(table Counts) fourfold {
	rows, columns, total := table.margins()
	return fourfold{table[0][0], max(0, rows[0]+columns[0]-total), min(rows[0], columns[0]), rows[0], columns[0], total}
}

// masses gives the noncentral hypergeometric distribution of the first cell, from
// the value first on. It walks out from the mode only until the masses underflow,
// so the work grows with the root of the total.
func (f fourfold) masses(ratio float64) (first float64, masses []float64) {
	const peak, negligible = 1e30, 1e-295
	rise := func(x float64) float64 { // P(x+1) / P(x)
		return ratio * (f.row - x) * (f.column - x) / ((x + 1) * (f.total - f.row - f.column + x + 1))
	}
	falls := func(i int) bool { return rise(f.least+float64(i)) < 1 }
	mode := f.least + float64(sort.Search(int(f.most-f.least), falls))
	masses = []float64{peak}
	for first = mode; first > f.least && masses[len(masses)-1] > negligible; first-- {
		masses = append(masses, masses[len(masses)-1]/rise(first-1))
	}
	slices.Reverse(masses)
	for x := mode; x < f.most && masses[len(masses)-1] > negligible; x++ {
		masses = append(masses, masses[len(masses)-1]*rise(x))
	}
	total := Sum(masses)
	for i := range masses {
		masses[i] /= total
	}
	return first, masses
}

func (c conditional) mean(ratio float64) float64 {
	var firsts float64
	var mean Total
	for _, f := range c {
		first, masses := f.masses(ratio)
		firsts += first
		for i, mass := range masses {
			mean.Add(float64(i) * mass)
		}
	}
	return firsts + mean.Value()
}

// p gives a p-value, with all its digits however small it is.
func (c conditional) p(ratio float64, alternative Alternative) float64 {
	return c.tail(ratio, alternative, 0)
}

// tail is p without the masses that are negligible.
func (c conditional) tail(ratio float64, alternative Alternative, negligible float64) float64 {
	first, masses := c.masses(ratio, negligible)
	sum, _, _ := c.sums()
	at := int(sum - first)
	var observed float64
	if at >= 0 && at < len(masses) {
		observed = masses[at]
	}
	var p Total
	for i, mass := range masses {
		if [...]bool{mass <= observed*(1+sameProbability), i <= at, i >= at}[alternative] {
			p.Add(mass)
		}
	}
	return min(1, p.Value())
}
