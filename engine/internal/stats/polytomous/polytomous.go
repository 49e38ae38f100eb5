// Package polytomous fits outcomes with more than two levels: the cumulative link model for ordered levels, and the
// baseline-category logit model for unordered ones.
package polytomous

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"report/engine/base/lists"
	"report/engine/base/number"
	"report/engine/internal/stats/linear"
	"report/engine/internal/stats/newton"
)

// Data is the rows of a model. Each of the levels must have some weight.
type Data struct {
	X       []linear.Column
	Offset  []float64 // may be nil
	Y       []int32   // each row's level, from 0
	Weights []float64 // how many times each row counts
	Levels  int
}

// totals gives the weight of each level.
func (d Data) totals() []float64 {
	totals := make([]float64, d.Levels)
	for row, level := range d.Y {
		totals[level] += d.Weights[row]
	}
	return totals
}

// centred shifts to zero the columns that lie far from it, such as a date, since the information squares that distance
// and would lose the column's digits. It gives what was taken from each.
func (d Data) centred() (x []linear.Column, centres []float64) {
	const far = 100 // spans
	x, centres = slices.Clone(d.X), make([]float64, len(d.X))
	for j, column := range x {
		if column.Codes == nil && column.Values != nil && math.Abs(column.At(0)) > far*column.Span(len(d.Y)) {
			centres[j], x[j].Values = column.At(0), slices.Clone(column.Values)
			floats.AddConst(-centres[j], x[j].Values)
		}
	}
	return x, centres
}

// setBlock copies a symmetric matrix, given by its lower triangle, to the block that starts at a row and a column.
func setBlock(into, lower [][]float64, row, column int) {
	for j, values := range lower {
		for k, value := range values {
			into[row+j][column+k], into[row+k][column+j] = value, value
		}
	}
}

// Prediction is what a model says of some rows.
type Prediction struct {
	Probabilities [][]float64 // a column for each level
	// Slopes gives a column for each coefficient: the derivative of a level's probability in the linear predictor or
	// the threshold that the coefficient is part of. Times the coefficient's own column, that is the derivative in it.
	Slopes func(level int) [][]float64
}

// Fit is a fitted model, with its coefficients in the order and the units of R's.
type Fit struct {
	Coef, SE []float64
	Status   []newton.Status
	Cov      [][]float64 // NaN for a coefficient that is not finite
	LogLik   float64
	Rank     int

	maximum *newton.Fit
	// combinations makes each coefficient of the solver's parameters, and so undoes their order and any centring.
	combinations [][]float64
}

func newFit(maximum *newton.Fit, own []int, combinations [][]float64) *Fit {
	f := &Fit{LogLik: maximum.LogLik, Rank: maximum.Rank, maximum: maximum, combinations: combinations}
	for j, c := range combinations {
		value, status := maximum.Coef[own[j]], maximum.Status[own[j]]
		if f.shifted(j) {
			switch value, status = maximum.Combination(c), newton.Finite; {
			case math.IsNaN(value):
				status = newton.Undetermined
			case math.IsInf(value, 0):
				status = newton.Infinite
			}
		}
		f.Coef, f.Status = append(f.Coef, value), append(f.Status, status)
	}
	for j, c := range combinations {
		product, row := linear.Times(maximum.Inverse, c), make([]float64, len(combinations))
		for k, other := range combinations {
			if row[k] = floats.Dot(other, product); f.Status[j] != newton.Finite || f.Status[k] != newton.Finite {
				row[k] = math.NaN()
			}
		}
		f.Cov, f.SE = append(f.Cov, row), append(f.SE, math.Sqrt(row[j]))
	}
	return f
}

// shifted reports whether a coefficient is an intercept that centring has moved.
func (f *Fit) shifted(coef int) bool { return floats.Norm(f.combinations[coef], 1) != 1 }

// Intervals gives profile-likelihood intervals. That of an intercept which centring has moved is NaN.
func (f *Fit) Intervals(ctx context.Context, level float64, coefs []int) ([]newton.Interval, error) {
	direct := slices.DeleteFunc(slices.Clone(coefs), f.shifted)
	parameters := lists.Map(direct, func(j int) int { return slices.Index(f.combinations[j], 1) })
	found, err := f.maximum.Intervals(ctx, level, parameters)
	if err != nil {
		return nil, err
	}
	return lists.Map(coefs, func(j int) newton.Interval {
		if at := slices.Index(direct, j); at >= 0 {
			return found[at]
		}
		return newton.Interval{Low: math.NaN(), High: math.NaN()}
	}), nil
}

// finite gives the coefficients, with the solver's last value for each that is not finite: there the probabilities have
// their limits. Infinities of both signs would otherwise meet in one predictor.
func (f *Fit) finite() []float64 {
	coefs := slices.Clone(f.Coef)
	for j, value := range coefs {
		if !number.IsFinite(value) {
			coefs[j] = floats.Dot(f.combinations[j], f.maximum.At)
		}
	}
	return coefs
}
