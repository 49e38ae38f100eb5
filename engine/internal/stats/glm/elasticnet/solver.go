// Package elasticnet fits generalised linear models under the elastic-net penalty of Zou and Hastie (2005), which has
// the lasso and ridge regression at its ends. Its standardising, its path and its cross-validation are glmnet's
// (Friedman, Hastie and Tibshirani 2010), so that the numbers agree.
package elasticnet

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"report/engine/base/lists"
	"report/engine/internal/stats/glm"
	"report/engine/internal/stats/linear"
)

// Problem is a model with its family's canonical link. The first column of X is the intercept, and Weights is not nil.
// With W the sum of the weights and sⱼ the standard deviation of a column, a fit minimises
//
//	deviance/(2·W) + λ·Σ (α·sⱼ·|βⱼ| + (1 − α)·(sⱼ·βⱼ)²/2)
type Problem struct {
	glm.Problem
	Alpha float64
}

// Step is the fit at one value of λ.
type Step struct {
	Lambda, Deviance float64
	Coef             []float64
}

// ErrConstant means that the outcome, or every predictor, has one value.
var ErrConstant = errors.New("there is nothing to fit: the outcome or every predictor is constant")

// solver finds fits by the proximal Newton method: it minimises a quadratic model of the deviance, plus the penalty,
// by coordinate descent, and then moves the model to that minimum.
//
// The model's gradient is exact, but its curvature X'·W·X is kept from an earlier point, also from one λ to the next,
// and corrected by each step. That does not move the minimum, only the speed at which it is neared. A new curvature
// costs about one pass over the rows for every five columns, so it is taken once that many have been lost without it.
type solver struct {
	design       *linear.Design
	weigh        func(coef []float64) linear.Weigher
	lasso, ridge []float64 // the penalty's factors for each column, at λ = 1; both 0 for a constant column
	null         Step
	largest      float64 // the λ at which a path starts
	quadratic    bool    // the model is the deviance itself, so that a move needs no pass over the rows

	at        []float64 // where the model stands
	moments   linear.Moments
	curvature [][]float64 // of the slopes, once the intercept is minimised over
	intercept []float64   // the intercept's row of X'·W·X
	lost      int         // passes, since the curvature was taken
}

// The gains at which iterations stop, as shares of the null deviance.
const (
	exact = 1e-18
	rough = 1e-8 // for a path; glmnet's own is 1e-7
)

func newSolver(ctx context.Context, p Problem) (*solver, error) {
	s := &solver{design: linear.NewDesign(len(p.Y), p.X), at: make([]float64, len(p.X))}
	s.weigh = p.Weigher(s.design)
	mean, spread := spreadOf(p.Y, p.Weights)
	if spread == 0 {
		return nil, ErrConstant
	}
	// glmnet scales a measurement to a variance of 1, and λ with it, which leaves that scale in the ridge's part.
	total, outcomeScale := floats.Sum(p.Weights), 1.0
	if p.Family == glm.Gaussian {
		if outcomeScale = spread; p.Offset != nil {
			_, outcomeScale = spreadOf(floats.SubTo(make([]float64, len(p.Y)), p.Y, p.Offset), p.Weights)
		}
	}
	sds := make([]float64, len(p.X))
	s.lasso, s.ridge = slices.Clone(sds), slices.Clone(sds)
	for j := 1; j < len(sds); j++ {
		_, sds[j] = spreadOf(p.X[j].Expanded().Values, p.Weights)
		s.lasso[j], s.ridge[j] = total*p.Alpha*sds[j], total*(1-p.Alpha)*sds[j]*sds[j]/outcomeScale
	}
	if floats.Max(sds) == 0 {
		return nil, ErrConstant
	}
	if s.at[0] = p.Link.Apply(mean); p.Offset != nil {
		s.at[0] -= stat.Mean(p.Offset, p.Weights)
	}
	s.moveTo(s.at, true)
	s.null.Deviance = s.moments.Deviance
	var err error
	s.null, err = s.solve(ctx, math.Inf(1), exact)

	// A path starts at the least λ that keeps every slope at 0. Ridge regression has none, and takes that of
	// leastAlpha.
	for j, pull := range s.pull() {
		if sds[j] > 0 {
			s.largest = max(s.largest, math.Abs(pull)/(total*sds[j]*max(p.Alpha, leastAlpha)))
		}
	}
	return s, err
}

// spreadOf gives a weighted mean, and the standard deviation with the divisor W. Rounding error counts as 0.
func spreadOf(values, weights []float64) (mean, sd float64) {
	mean, sd = stat.PopMeanStdDev(values, weights)
	if !(sd > 1e-13*math.Abs(mean)) {
		return mean, 0
	}
	return mean, sd
}

// moveTo takes the deviance and its gradient at some coefficients, and if asked the curvature.
func (s *solver) moveTo(coef []float64, curvature bool) {
	p := len(coef)
	step := floats.SubTo(make([]float64, p), coef, s.at)
	if !curvature && s.quadratic {
		fall := linear.Times(s.moments.Gram, step)
		s.at = coef
		s.moments.Deviance += floats.Dot(step, fall) - 2*floats.Dot(step, s.moments.Score)
		floats.Sub(s.moments.Score, fall)
		return
	}
	if !curvature {
		before := s.pull()
		s.at, s.moments = coef, s.design.Moments(p, s.weigh(coef))
		s.learn(step, floats.SubTo(before, before, s.pull()))
		return
	}
	s.at = coef
	s.moments, s.lost = s.design.Moments(0, s.weigh(coef)), 0
	gram := s.moments.Gram
	s.intercept, s.curvature = lists.Map(gram, func(row []float64) float64 { return row[0] }), linear.Matrix(p, p)
	for j := 1; j < p; j++ {
		for k := 1; k <= j; k++ {
			s.curvature[j][k] = gram[j][k] - gram[j][0]*gram[k][0]/gram[0][0]
			s.curvature[k][j] = s.curvature[j][k]
		}
	}
}

// learn corrects the curvature H along a step d, over which the score fell by y. This is the BFGS update,
// H + y·y'/(y'·d) − H·d·d'·H/(d'·H·d). A step too short or too long to measure a curvature teaches nothing.
func (s *solver) learn(step, fall []float64) {
	expected := linear.Times(s.curvature, step)
	seen, assumed := floats.Dot(fall, step), floats.Dot(expected, step)
	if assumed < 1e-12*s.null.Deviance || !(seen > assumed/2 && seen < 2*assumed) {
		return
	}
	for j, row := range s.curvature {
		floats.AddScaled(row, fall[j]/seen, fall)
		floats.AddScaled(row, -expected[j]/assumed, expected)
	}
}

// pull gives the score of each slope, once the intercept is minimised over.
func (s *solver) pull() []float64 {
	score := s.moments.Score
	return floats.AddScaledTo(make([]float64, len(score)), score, -score[0]/s.intercept[0], s.intercept)
}

func (s *solver) objective(lambda float64) float64 {
	sum := s.moments.Deviance / 2
	for j, b := range s.at {
		if j > 0 && b != 0 {
			sum += lambda * (s.lasso[j]*math.Abs(b) + s.ridge[j]*b*b/2)
		}
	}
	return sum
}

// solve gives the fit at λ, from wherever the model stands. An infinite λ gives the null model.
func (s *solver) solve(ctx context.Context, lambda, tolerance float64) (Step, error) {
	const mostRounds, usualRounds, mostHalvings = 2000, 2, 50
	least := tolerance * s.null.Deviance
	for round := 0; round < mostRounds && ctx.Err() == nil; round++ {
		next, settled := s.descend(lambda, least/100)
		step := floats.SubTo(make([]float64, len(next)), next, s.at)
		gain := linear.Form(s.curvature, step, step) + math.Pow(floats.Dot(s.intercept, step), 2)/s.intercept[0]
		if settled && gain <= least {
			return Step{lambda, s.moments.Deviance - 2*floats.Dot(s.moments.Score, step) + gain, next}, nil
		}
		if round >= usualRounds {
			s.lost++
		}
		from, before := s.at, s.objective(lambda)
		s.moveTo(next, s.lost > len(next)/5)
		for halvings := 0; !(s.objective(lambda) <= before+1e-12*s.null.Deviance); halvings++ {
			if halvings == mostHalvings {
				return Step{}, glm.ErrNotConverged
			}
			floats.Scale(0.5, step)
			s.moveTo(floats.AddTo(next, from, step), true)
		}
	}
	return Step{}, errors.Join(ctx.Err(), glm.ErrNotConverged)
}

// descend minimises the model, one slope at a time. A slope's own minimum is the soft threshold
// sign(z)·max(|z| − λ·lasso, 0)/(H + λ·ridge), where H is its curvature and z its pull were it at 0.
func (s *solver) descend(lambda, least float64) (coef []float64, settled bool) {
	const mostSweeps = 1000 // between two looks at the context
	coef, pull := slices.Clone(s.at), s.pull()
	settled = math.IsInf(lambda, 1)
	for sweep := 0; !settled && sweep < mostSweeps; sweep++ {
		settled = true
		for j := 1; j < len(coef); j++ {
			if s.lasso[j]+s.ridge[j] == 0 {
				continue
			}
			h := s.curvature[j][j]
			z := pull[j] + h*coef[j]
			best := 0.0
			if excess := math.Abs(z) - lambda*s.lasso[j]; excess > 0 {
				best = math.Copysign(excess, z) / (h + lambda*s.ridge[j])
			}
			if change := best - coef[j]; change != 0 {
				floats.AddScaled(pull, -change, s.curvature[j])
				coef[j], settled = best, settled && h*change*change <= least
			}
		}
	}
	moved := floats.Dot(s.intercept, floats.SubTo(pull, coef, s.at))
	coef[0] += (s.moments.Score[0] - moved) / s.intercept[0]
	return coef, settled
}
