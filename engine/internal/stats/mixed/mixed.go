// Package mixed fits models with random effects for one grouping factor: η = offset + x'·β + z'·b, where each group
// has its own b from a normal distribution with the covariance Σ. As in Bates, Mächler, Bolker and Walker (2015),
// b = Λ·u with u standard normal and Λ lower triangular, so that any Λ gives a valid Σ, a singular one too.
package mixed

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"report/engine/base/lists"
	"report/engine/internal/stats/glm"
	"report/engine/internal/stats/linear"
	"report/engine/internal/stats/newton"
)

// Problem is a model and its data.
type Problem struct {
	Plain  *glm.Fit // the fit without random effects, which must not be separated
	Z      []linear.Column
	Groups [][]int32 // the rows of each
}

// Fit is a fitted model.
type Fit struct {
	Coef       []float64   // NaN where the plain fit's is aliased
	Cov        [][]float64 // likewise
	Sigma      float64     // the residual standard deviation; 1 for a generalised model
	Covariance [][]float64 // Σ
	Singular   bool        // Σ is not of full rank
	Modes, SDs [][]float64 // of each group's b, given its rows
	LogLik     float64
}

// The ways in which a model can have no answer.
var (
	ErrAliasedEffects = errors.New("one of the random effects is constant, or a combination of the others")
	ErrInfinite       = errors.New("the variance between groups is infinite: the outcome does not vary within them")
)

// model is a problem in standard units. Both X and Z are made orthonormal, so that one step for numerical derivatives
// and one start suit all data.
type model struct {
	Problem
	design *linear.Design
	plain  []float64        // the plain fit's coefficients, with 0 for the aliased
	gram   *linear.Cholesky // of the plain fit's X'·W·X
	free   []int            // the columns that are not aliased
	q      int
	z      []float64        // row by row, with a mean square of 1
	zGram  *linear.Cholesky // of Z'·Z/n
}

func newModel(p Problem) (*model, error) {
	rows := len(p.Plain.Y)
	design := linear.NewDesign(rows, p.Plain.X)
	m := &model{Problem: p, design: design, q: len(p.Z), plain: make([]float64, len(p.Plain.X))}
	for j, status := range p.Plain.Status {
		if status == glm.Finite {
			m.plain[j], m.free = p.Plain.Coef[j], append(m.free, j)
		}
	}
	gram := m.design.Moments(0, p.Plain.Weigher(m.design)(m.plain)).Gram
	for j, row := range gram {
		if p.Plain.Status[j] != glm.Finite {
			clear(row)
		}
	}
	effects := linear.NewDesign(rows, p.Z)
	zGram := effects.Gram(0, nil)
	for _, row := range zGram {
		floats.Scale(1/float64(rows), row)
	}
	m.gram, m.zGram = linear.Factorise(gram, 1e-15), linear.Factorise(zGram, 1e-13)
	switch {
	case m.gram.Rank() < len(m.free):
		return nil, linear.ErrOverflow
	case m.zGram.Rank() < m.q:
		return nil, ErrAliasedEffects
	}
	m.z = make([]float64, rows*m.q)
	for k := range m.q {
		for row, value := range effects.Product(nil, m.zGram.Colour(linear.Unit(m.q, k))) {
			m.z[row*m.q+k] = value
		}
	}
	return m, nil
}

// factorOf fills Λ, row by row. Each entry is the sinh of a parameter: like the parameter near 0, where a variance may
// vanish, and like its exponential far out, where the likelihood is flat in the variance itself.
func (m *model) factorOf(parameters []float64) square {
	lambda := newSquare(m.q)
	for j := range m.q {
		for k := range j + 1 {
			lambda[j][k] = math.Sinh(parameters[j*(j+1)/2+k])
		}
	}
	return lambda
}

// factorSize counts the parameters of Λ, which come first.
func (m *model) factorSize() int { return m.q * (m.q + 1) / 2 }

// scorer gives the derivatives of a log-likelihood in the entries of Λ and in any later parameters and, if asked, its
// value.
type scorer func(at []float64, withValue bool) (score []float64, logLik float64)

// maximise starts from Λ = I and the plain fit.
func (m *model) maximise(ctx context.Context, size int, score scorer) (*newton.Fit, error) {
	start, metric := make([]float64, size), linear.Matrix(size, size)
	for j := range m.q {
		start[j*(j+3)/2] = math.Asinh(1)
	}
	for j := range size {
		metric[j][j] = float64(len(m.Groups))
	}
	evaluate := func(at []float64) newton.Point { return m.pointAt(at, score) }
	fit, err := newton.Maximise(ctx, newton.Problem{Start: start, Metric: metric, Tolerance: 1e-14, Evaluate: evaluate})
	if err == nil && fit.Monotone() {
		err = ErrInfinite
	}
	return fit, err
}

// pointAt takes the information from forward differences of the score.
func (m *model) pointAt(at []float64, score scorer) (point newton.Point) {
	const step = 1e-7
	inParameters := func(at []float64, withValue bool) ([]float64, float64) {
		slopes, logLik := score(at, withValue)
		for j := range m.factorSize() {
			slopes[j] *= math.Cosh(at[j])
		}
		return slopes, logLik
	}
	if point.Score, point.LogLik = inParameters(at, true); math.IsNaN(point.LogLik) {
		return point
	}
	for j := range at {
		moved := slices.Clone(at)
		moved[j] += step
		row, _ := inParameters(moved, false)
		floats.Sub(row, point.Score)
		point.Information = append(point.Information, floats.ScaleTo(row, -1/step, row))
	}
	return point
}

// colour takes standard coordinates to a change in the coefficients.
func (m *model) colour(white []float64) []float64 {
	spread := make([]float64, len(m.plain))
	for i, j := range m.free {
		spread[j] = white[i]
	}
	return m.gram.Colour(spread)
}

// whiten takes a sum such as X'·v to standard coordinates.
func (m *model) whiten(sums []float64) []float64 {
	white := m.gram.Whiten(sums)
	return lists.Map(m.free, func(j int) float64 { return white[j] })
}

// newFit gives the fit in the data's units, from β and its covariance in standard coordinates. As in lme4, a diagonal
// entry of Λ under 0.0001 is taken for 0.
func (m *model) newFit(lambda square, sigma float64, white []float64, cov [][]float64) *Fit {
	f := &Fit{Sigma: sigma, Coef: floats.AddTo(make([]float64, len(m.plain)), m.plain, m.colour(white))}
	half := lists.Map(cov, m.colour)
	for j := range m.plain {
		f.Cov = append(f.Cov, m.colour(lists.Map(half, func(row []float64) float64 { return row[j] })))
	}
	for j, status := range m.Plain.Status {
		for k := 0; status != glm.Finite && k < len(f.Cov); k++ {
			f.Coef[j], f.Cov[j][k], f.Cov[k][j] = math.NaN(), math.NaN(), math.NaN()
		}
	}
	for k, row := range lambda {
		for j := range row {
			if math.Abs(row[j]) < 1e-4 {
				row[j], f.Singular = 0, f.Singular || j == k
			}
		}
	}
	f.Covariance = linear.Matrix(m.q, m.q)
	for k := range m.q {
		column := m.effectOf(lambda, linear.Unit(m.q, k))
		for j, row := range f.Covariance {
			floats.AddScaled(row, sigma*sigma*column[j], column)
		}
	}
	return f
}

// effectOf gives the b of some u, in the data's units.
func (m *model) effectOf(lambda square, u []float64) []float64 {
	return m.zGram.Colour(lists.Map(lambda, func(row []float64) float64 { return floats.Dot(row, u) }))
}

// addGroup adds a group's b, from its u and the Cholesky factor of that one's precision.
func (m *model) addGroup(f *Fit, lambda square, u []float64, precision square) {
	sds := make([]float64, m.q)
	for k := range m.q {
		direction := linear.Unit(m.q, k)
		precision.backward(direction)
		for j, part := range m.effectOf(lambda, direction) {
			sds[j] = math.Hypot(sds[j], f.Sigma*part)
		}
	}
	f.Modes, f.SDs = append(f.Modes, m.effectOf(lambda, u)), append(f.SDs, sds)
}
