package glm

import (
	"context"
	"errors"
	"math"
	"sync"

	"report/engine/base/lists"
	"report/engine/internal/stats/linear"
	"report/engine/internal/stats/newton"
)

// Status says what the data can tell of a coefficient.
type Status = newton.Status

// The statuses.
const (
	Finite       = newton.Finite
	Aliased      = newton.Aliased
	Infinite     = newton.Infinite
	Undetermined = newton.Undetermined
)

// Fit is a fitted model. Under separation its numbers are their limits.
type Fit struct {
	Problem
	Coef, SE []float64 // SE is NaN unless the status is Finite
	Status   []Status
	Eta, Mu  []float64 // the linear predictor and the mean of each row

	Rank, Iterations         int
	Nobs, DFResidual, DFNull int
	Parameters               int // the rank, and one for a variance or theta
	Deviance, NullDeviance   float64
	Dispersion               float64
	LogLik, AIC              float64 // NaN for the quasi families
	Theta, ThetaSE           float64 // of the negative binomial family

	whole      likelihood
	solved     *solver           // of the rows that are not separated
	remembered func() remembered // of solved
	separation *separation
	covariance covariance
	penalised  float64 // the deviance with Firth's penalty
}

// Estimate fits a model by maximum likelihood, or by Firth's method.
func Estimate(ctx context.Context, p Problem) (*Fit, error) {
	if err := p.check(); err != nil {
		return nil, err
	}
	f := &Fit{Problem: p, whole: newLikelihood(&p)}
	var err error
	switch {
	case p.Firth:
		err = f.maximisePenalised(ctx)
	case p.Family == NegativeBinomial:
		err = f.maximiseWithTheta(ctx)
	default:
		err = f.maximise(ctx, p.start())
	}
	if err != nil {
		return nil, err
	}
	f.remembered = sync.OnceValue(f.solved.remember)
	f.measure()
	if f.NullDeviance, err = f.nullDeviance(ctx); err != nil {
		return nil, err
	}
	if err := f.estimateCovariance(); err != nil {
		return nil, err
	}
	return f, nil
}

// Separated reports whether the likelihood is greatest at infinite coefficients.
func (f *Fit) Separated() bool { return f.separation != nil }

// maximise finds the coefficients and the fitted values. It follows R's iterations, and so has R's digits wherever
// those converge. They can overshoot and never return, above all from the extreme starting means that large weights
// give; the fit is then made again with steps that never raise the deviance.
func (f *Fit) maximise(ctx context.Context, start []float64) error {
	err := f.maximiseBy(ctx, ruleOfR, start)
	if errors.Is(err, ErrNotConverged) {
		return f.maximiseBy(ctx, carefulRule, nil)
	}
	return err
}

func (f *Fit) maximiseBy(ctx context.Context, rule stoppingRule, start []float64) error {
	s := newSolver(f.whole, f.X, f.Offset, rule)
	failure := s.run(ctx, start)
	if failure != nil && (!notConverged(failure) || s.overshot && !f.Unchecked) {
		return failure
	}
	if s.cutShortAtEdge() {
		return ErrBoundary
	}
	found, err := findSeparation(ctx, s, f.X)
	switch {
	case err != nil:
		return err
	case found == nil && failure != nil:
		return failure
	case found == nil || f.Unchecked:
		f.adopt(s, nil)
	default:
		f.adopt(s, found)
	}
	return nil
}

// notConverged reports whether an error says only that the iterations found no maximum.
func notConverged(err error) bool {
	return errors.Is(err, ErrNotConverged) || errors.Is(err, ErrBoundary)
}

// adopt takes the estimates of a solver, or their limits if there is separation.
func (f *Fit) adopt(s *solver, found *separation) {
	f.solved, f.separation = s, found
	f.Rank, f.Iterations = len(s.Columns), s.iterations
	if found != nil {
		f.solved = found.rest
	}
	f.Deviance, f.Eta = f.solved.deviance, f.solved.eta
	f.Coef, f.Status = filled(len(f.X), math.NaN()), make([]Status, len(f.X))
	for j := range f.Status {
		f.Status[j] = Aliased
	}
	for _, j := range s.Kept() {
		f.Coef[j], f.Status[j] = f.solved.coef[j], Finite
	}
	if found != nil {
		f.takeLimits()
	}
	f.Mu = lists.Long[float64](len(f.Y))
	linear.EachRow(len(f.Y), func(i int) { f.Mu[i] = f.Link.Inverse(f.Eta[i]) })
}

// measure counts the degrees of freedom, and finds AIC = 2·(parameters − ℓ).
func (f *Fit) measure() {
	f.Nobs = f.observations()
	f.DFResidual, f.DFNull, f.Parameters = f.Nobs-f.Rank, f.Nobs, f.Rank
	if f.hasIntercept() {
		f.DFNull--
	}
	if f.Family == Gaussian || f.Family == NegativeBinomial {
		f.Parameters++
	}
	f.LogLik = f.logLikelihood()
	f.AIC = 2 * (float64(f.Parameters) - f.LogLik)
	f.Dispersion = f.dispersion()
}

// logLikelihood is ℓ with its constants, as R's logLik gives it. A Gaussian variance is at its maximum, deviance/n.
func (f *Fit) logLikelihood() float64 {
	switch {
	case f.Family == QuasiBinomial || f.Family == QuasiPoisson:
		return math.NaN()
	case f.whole.binary && f.Weights == nil:
		return -f.Deviance / 2
	}
	trials := f.Weights
	for _, n := range f.Trials {
		if n > 1 {
			trials = f.Trials
			break
		}
	}
	sum := linear.SumRows(len(f.Y), func(i int) float64 {
		weight, freq := valueOr(f.Weights, i, 1), valueOr(f.Freq, i, 1)
		switch {
		case weight == 0:
			return 0
		case f.Family == Gaussian:
			return freq * math.Log(weight) / 2
		}
		return freq * f.Family.logDensity(f.Y[i], f.Mu[i], weight, valueOr(trials, i, 1), f.Theta)
	})
	if n := float64(f.Nobs); f.Family == Gaussian {
		sum -= n / 2 * (math.Log(2*math.Pi*f.Deviance/n) + 1)
	}
	return sum
}

// dispersion is Pearson's estimate Σ w·r²/(n − rank), from working residuals and the last solve's weights.
func (f *Fit) dispersion() float64 {
	switch {
	case !f.Family.EstimatesDispersion():
		return 1
	case f.DFResidual == 0:
		return math.NaN()
	}
	weights := f.solved.lastWeights()
	return linear.SumRows(len(f.Y), func(i int) float64 {
		if weights[i] == 0 {
			return 0
		}
		residual := f.residual(WorkingResidual, i)
		return weights[i] * residual * residual
	}) / float64(f.DFResidual)
}

// nullDeviance is that of the offset and the intercept, if there is one.
func (f *Fit) nullDeviance(ctx context.Context) (float64, error) {
	l := &f.whole
	if f.hasIntercept() && f.Offset != nil {
		s, err := leastDeviance(ctx, *l, f.X[:1], f.Offset, nil)
		if errors.Is(err, errNoStart) || notConverged(err) {
			return math.NaN(), nil
		}
		return s.deviance, err
	}
	intercept, mean := f.hasIntercept(), l.meanOutcome()
	if intercept && l.binary {
		total := l.totalWeight()
		return -2 * total * (timesLog(mean, mean) + timesLog(1-mean, 1-mean)), nil
	}
	return linear.SumRows(len(f.Y), func(i int) float64 {
		weight, mu := valueOr(l.weight, i, 1), mean
		if weight == 0 {
			return 0
		}
		if !intercept {
			mu = f.Link.Inverse(valueOr(f.Offset, i, 0))
		}
		return weight * f.Family.deviance(f.Y[i], mu, f.Theta)
	}), nil
}

// leastDeviance fits a model for its deviance and rank alone. These reach their
// limits under separation too, so it needs no check for that.
func leastDeviance(ctx context.Context, l likelihood, x []Column, offset, start []float64) (*solver, error) {
	l.observed = true
	s := newSolver(l, x, offset, stoppingRule{tolerance: 1e-10, rounds: carefulRule.rounds, descend: true})
	err := s.run(ctx, start)
	if start != nil && notConverged(err) {
		return leastDeviance(ctx, l, x, offset, nil)
	}
	return s, err
}
