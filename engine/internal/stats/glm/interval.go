package glm

import (
	"context"
	"errors"
	"math"
	"slices"

	"report/engine/base/lists"
	"report/engine/internal/parallel"
	"report/engine/internal/stats"
	"report/engine/internal/stats/newton"
)

// Interval is a confidence interval. It is NaN for an aliased coefficient.
type Interval = newton.Interval

// Intervals gives profile-likelihood intervals for some coefficients, penalised
// for a Firth fit. An infinite coefficient has one finite limit.
func (f *Fit) Intervals(ctx context.Context, level float64, columns []int) ([]Interval, error) {
	if !(level > 0 && level < 1) {
		return nil, errors.New("the confidence level must lie between 0 and 1")
	}
	cutoff, reach := stats.Critical(level), f.profileReach(level)
	return parallel.Map(ctx, "profiling", columns, func(ctx context.Context, j int) (Interval, error) {
		switch {
		case f.Status[j] == Aliased || !(f.Dispersion > 0):
			return Interval{Low: math.NaN(), High: math.NaN()}, nil
		case f.Status[j] == Undetermined:
			return Interval{Low: math.Inf(-1), High: math.Inf(1)}, nil
		case f.Status[j] == Infinite:
			return f.oneSidedInterval(ctx, j, cutoff)
		}
		return f.finiteInterval(ctx, j, reach, cutoff)
	})
}

func (f *Fit) finiteInterval(ctx context.Context, column int, reach, cutoff float64) (interval Interval, err error) {
	if f.Firth {
		interval = Interval{Low: f.penalisedLimit(ctx, column, -cutoff), High: f.penalisedLimit(ctx, column, cutoff)}
	} else {
		tolerance := f.solved.warmTolerance()
		interval, err = f.profileInterval(ctx, column, reach, cutoff, tolerance)
		// Seven digits of a limit near zero need a finer tolerance than the standard error suggests.
		share := min(math.Abs(interval.Low), math.Abs(interval.High)) / f.modelSE(column)
		if err == nil && share < 0.25 {
			interval, err = f.profileInterval(ctx, column, reach, cutoff, tolerance*max(share, 1e-3))
		}
	}
	if err == nil && math.IsNaN(interval.Low) {
		interval.Low, err = f.solveLimit(ctx, column, -1, cutoff)
	}
	if err == nil && math.IsNaN(interval.High) {
		interval.High, err = f.solveLimit(ctx, column, 1, cutoff)
	}
	return interval, err
}

// solveLimit finds where the signed root reaches the cutoff on one side of a finite
// estimate. It searches the logarithm of the distance, and so stays on that side.
func (f *Fit) solveLimit(ctx context.Context, column int, side, cutoff float64) (float64, error) {
	wald, riseAt := side*cutoff*f.modelSE(column), f.riseAlong(ctx, column)
	excess := func(logDistance float64) (float64, error) {
		if math.Abs(logDistance) > 30 {
			return 0, ErrNotConverged
		}
		rise, err := riseAt(f.Coef[column] + wald*math.Exp(logDistance))
		return math.Sqrt(rise) - cutoff, err
	}
	logDistance, err := newton.LimitTolerance().RootFrom(excess, 0, 0.1)
	return missingIfNotConverged(f.Coef[column]+wald*math.Exp(logDistance), err)
}

// riseAlong gives the rise in deviance as a function of one coefficient.
func (f *Fit) riseAlong(ctx context.Context, column int) func(value float64) (float64, error) {
	if f.Firth {
		return func(value float64) (float64, error) { return f.penalisedRise(ctx, []int{column}, value) }
	}
	last := f.solved.eta // each refit starts from the one before, and so follows one valley of the deviance
	return func(value float64) (float64, error) {
		rise, eta, err := f.heldRise(ctx, column, value, slices.Clone(last))
		if eta != nil {
			last = eta
		}
		return rise, err
	}
}

// heldRise refits the model with one coefficient held. It gives the scaled rise in
// deviance, which is infinite if the means cannot then be kept in range, and the
// linear predictor.
func (f *Fit) heldRise(ctx context.Context, column int, value float64, start []float64) (float64, []float64, error) {
	l := f.whole
	if f.Status[column] == Finite { // holding it leaves the separated rows separated
		l = f.solved.likelihood
	}
	offset := Combine(f.X[column:column+1], f.Offset, []float64{value}, len(f.Y))
	s, err := leastDeviance(ctx, l, lists.Pick(f.X, f.estimable(lists.UpTo(len(f.X), column))), offset, start)
	if errors.Is(err, errNoStart) {
		return math.Inf(1), nil, nil
	}
	return max(0, s.deviance-f.Deviance) / f.Dispersion, s.eta, err
}

// missingIfNotConverged leaves out a limit whose fits did not converge, and keeps the others.
func missingIfNotConverged(limit float64, err error) (float64, error) {
	if notConverged(err) {
		return math.NaN(), nil
	}
	return limit, err
}
