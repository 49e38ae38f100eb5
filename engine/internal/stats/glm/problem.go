// Package glm fits generalised linear models to columns of numbers. It follows
// the starting values and the stopping rule of R's glm, so that the digits agree,
// and it detects separation exactly. It knows nothing of frames or formulas.
package glm

import (
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"report/engine/base/number"
	"report/engine/internal/stats/linear"
	"report/engine/internal/stats/newton"
)

// Column is one column of a design matrix.
type Column = linear.Column

// valueOr reads a slice that is nil when every row has the usual value.
func valueOr(values []float64, row int, usual float64) float64 {
	if values == nil {
		return usual
	}
	return values[row]
}

// Problem is a model and its data. The slices are never modified, and those
// other than X and Y may be nil.
type Problem struct {
	X       []Column
	Y       []float64 // proportions, for the binomial families
	Weights []float64 // prior weights, times Trials if there are any
	Trials  []float64 // the totals, for an outcome given as events and others
	Offset  []float64
	// Freq is how many identical rows each row stands for. The fit is that of
	// the repeated rows, and a result for a row is that of one of its copies.
	Freq []float64
	// Start is the linear predictor of a like model, which may be used in place of R's starting values. The deviance is
	// then R's still, but the last digits of the standard errors are not.
	Start []float64

	Family    Family
	Link      Link
	Firth     bool // penalise the likelihood by Jeffreys' prior
	Unchecked bool // report where the iterations stop, even under separation
	Errors    Errors
	Clusters  []int32 // each row's cluster, from 0
	// Meat, for Clusters that are not independent draws, gives the lower triangle of the covariance of the scores'
	// sum, from each column's total in each cluster. A survey's design supplies it.
	Meat func(totals [][]float64) [][]float64
}

// The ways in which a well-formed problem can have no answer.
var (
	ErrNotConverged = newton.ErrNotConverged
	ErrBoundary     = errors.New("the fit did not converge: " +
		"with this link the fitted values reach the edge of their range")
	ErrTheta = errors.New("theta did not converge, " +
		"because the counts vary no more than Poisson counts do: use family: poisson")
)

func (p *Problem) hasIntercept() bool {
	return len(p.X) > 0 && p.X[0].Values == nil && p.X[0].Codes == nil
}

func (p *Problem) isLinear() bool { return p.Family == Gaussian && p.Link == Identity }

// start gives a copy of Start, or nil where the deviance would show it: Fisher scoring with a link that is not
// canonical stops a little short, by a distance that depends on where it began. A linear model needs no start.
func (p *Problem) start() []float64 {
	if !p.canonical() || p.Unchecked || p.isLinear() || !number.IsFinite(floats.Sum(p.Start)) {
		return nil
	}
	return slices.Clone(p.Start)
}

// observations counts the rows that carry weight.
func (p *Problem) observations() int {
	count := 0.0
	for i := range p.Y {
		if valueOr(p.Weights, i, 1) > 0 {
			count += valueOr(p.Freq, i, 1)
		}
	}
	return int(count)
}

func (p *Problem) check() error {
	switch {
	case !p.rectangular():
		return errors.New("the model's columns differ in length")
	case slices.ContainsFunc(p.Weights, func(w float64) bool { return w < 0 || !number.IsFinite(w) }):
		return errors.New("weights must be finite and not negative")
	case p.observations() == 0:
		return errors.New("there are no rows to fit")
	case p.Firth && (p.Family != Binomial || p.Link != Logit):
		return errors.New("method: firth needs the binomial family with the logit link")
	case p.Firth && p.robust():
		return errors.New("method: firth cannot be combined with robust or clustered errors")
	}
	low, high := p.Family.bounds()
	for _, y := range p.Y {
		if y < low || y > high || !number.IsFinite(y) {
			return fmt.Errorf("the %s family cannot have an outcome of %v", p.Family, y)
		}
	}
	return nil
}

func (p *Problem) rectangular() bool {
	lengths := []int{len(p.Weights), len(p.Trials), len(p.Offset), len(p.Freq), len(p.Clusters)}
	for _, column := range p.X {
		lengths = append(lengths, len(column.Values), len(column.Codes))
	}
	return !slices.ContainsFunc(lengths, func(n int) bool { return n != 0 && n != len(p.Y) })
}
