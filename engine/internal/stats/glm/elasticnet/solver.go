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
// One with a wide factor is cheap and has no room for corrections, so it is taken at every move.
type solver struct {
	design       *linear.Design
	weigh        func(coef []float64) linear.Weigher
	lasso, ridge []float64 // the penalty's factors for each column, at λ = 1; both 0 for a constant column
	null         Step
	largest      float64 // the λ at which a path starts
	quadratic    bool    // the model is the deviance itself, so that a move needs no pass over the rows

	at        []float64 // where the model stands
	moments   linear.Moments
	weights   []float64 // W
	curvature *curvature
	lost      int // passes, since the curvature was taken
}

// The gains at which iterations stop, as shares of the null deviance.
const (
	exact = 1e-18
	rough = 1e-8 // for a path; glmnet's own is 1e-7
)

func newSolver(ctx context.Context, p Problem) (*solver, error) {
	s := &solver{design: linear.NewDesign(len(p.Y), p.X), at: make([]float64, len(p.X))}
	s.weigh, s.weights = p.Weigher(s.design), make([]float64, len(p.Y))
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
	sds, sums := make([]float64, len(p.X)), s.design.Cross(p.Weights)
	s.lasso, s.ridge = slices.Clone(sds), slices.Clone(sds)
	for j := 1; j < len(sds); j++ {
		if share := sums[j] / total; p.X[j].Values == nil && share < 0.5 { // an indicator, with nothing to cancel
			sds[j] = math.Sqrt(share * (1 - share))
		} else {
			_, sds[j] = spreadOf(p.X[j].Expanded().Values, p.Weights)
		}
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
		fall := s.curvature.gramTimes(step)
		s.at = coef
		s.moments.Deviance += floats.Dot(step, fall) - 2*floats.Dot(step, s.moments.Score)
		floats.Sub(s.moments.Score, fall)
		return
	}
	if !curvature && s.curvature.from == s.curvature.to {
		before := s.pull()
		s.at, s.moments = coef, s.design.Moments(p, s.weigh(coef))
		s.curvature.learn(step, floats.SubTo(before, before, s.pull()), 1e-12*s.null.Deviance)
		return
	}
	weigh := s.weigh(coef)
	s.at, s.moments = coef, s.design.Moments(p, func(b *linear.Block) float64 {
		deviance := weigh(b)
		copy(b.Of(s.weights), b.Weight)
		return deviance
	})
	s.curvature, s.lost = newCurvature(s.design, s.weights), 0
}

// pull gives the score of each slope, once the intercept is minimised over.
func (s *solver) pull() []float64 {
	score, intercept := s.moments.Score, s.curvature.intercept
	return floats.AddScaledTo(make([]float64, len(score)), score, -score[0]/intercept[0], intercept)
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
		gain := floats.Dot(step, s.curvature.gramTimes(step))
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
	coef, pull := slices.Clone(s.at), rowSum{curvature: s.curvature, values: s.pull()}
	settled = math.IsInf(lambda, 1)
	for sweep := 0; !settled && sweep < mostSweeps; sweep++ {
		settled = true
		for j := 1; j < len(coef); j++ {
			if s.lasso[j]+s.ridge[j] == 0 {
				continue
			}
			h := s.curvature.own(j)
			z := pull.at(j) + h*coef[j]
			best := 0.0
			if excess := math.Abs(z) - lambda*s.lasso[j]; excess > 0 {
				best = math.Copysign(excess, z) / (h + lambda*s.ridge[j])
			}
			if change := best - coef[j]; change != 0 {
				pull.add(-change, j)
				coef[j], settled = best, settled && h*change*change <= least
			}
		}
	}
	intercept := s.curvature.intercept
	moved := floats.Dot(intercept, floats.SubTo(pull.values, coef, s.at))
	coef[0] += (s.moments.Score[0] - moved) / intercept[0]
	return coef, settled
}
