package newton

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"report/engine/internal/parallel"
	"report/engine/internal/stats"
	"report/engine/internal/stats/linear"
)

// Interval is a confidence interval. It is NaN for an aliased coefficient.
type Interval struct{ Low, High float64 }

// LimitTolerance ends the search for a profile limit, when the signed root is this near its cutoff.
func LimitTolerance() stats.Tolerance { return stats.Tolerance{X: 1e-300, Y: 1e-7} }

// Intervals gives profile-likelihood intervals for some coefficients: the values b at which the signed root
// ±√(2·(ℓ̂ − ℓ(b))) equals the normal quantile, where ℓ(b) is the maximum with the coefficient held at b. An infinite
// coefficient has one finite limit. A limit whose refits do not converge is NaN.
func (f *Fit) Intervals(ctx context.Context, level float64, columns []int) ([]Interval, error) {
	if !(level > 0 && level < 1) {
		return nil, errors.New("the confidence level must lie between 0 and 1")
	}
	cutoff := stats.Critical(level)
	return parallel.Map(ctx, "profiling", columns, func(ctx context.Context, j int) (Interval, error) {
		if f.Status[j] == Aliased {
			return Interval{math.NaN(), math.NaN()}, nil
		}
		low, err := f.limit(ctx, j, -cutoff)
		if err != nil {
			return Interval{}, err
		}
		high, err := f.limit(ctx, j, cutoff)
		return Interval{low, high}, err
	})
}

// limit finds where the signed root, which rises with the coefficient, equals a cutoff.
func (f *Fit) limit(ctx context.Context, column int, cutoff float64) (float64, error) {
	estimate, end := f.Coef[column], math.Copysign(math.Inf(1), cutoff)
	if f.Status[column] == Undetermined || estimate == end {
		return end, nil
	}
	start, stride := estimate+cutoff*f.SE[column], f.SE[column]/8
	if limit := f.directLimit(ctx, column, start, cutoff); !math.IsNaN(limit) {
		return limit, nil
	}
	if f.Status[column] == Infinite {
		start = f.solver.Start[column]
		stride = math.Abs(f.escape.travelled[column]) / 64
	}
	limit, err := LimitTolerance().RootFrom(func(value float64) (float64, error) {
		best, err := f.heldMaximum(ctx, column, value, f.free)
		return math.Copysign(math.Sqrt(2*max(0, f.LogLik-best)), value-estimate) - cutoff, err
	}, start, stride)
	if errors.Is(err, ErrNotConverged) {
		return math.NaN(), nil
	}
	return limit, err
}

// directLimit is SolveLimit, for a likelihood with a finite maximum.
func (f *Fit) directLimit(ctx context.Context, column int, guess, cutoff float64) float64 {
	if f.Monotone() {
		return math.NaN()
	}
	a, unit := &ascent{coef: f.near(column, guess), free: f.free}, linear.Unit(len(f.At), column)
	return SolveLimit(ctx, f.At[column], guess, cutoff, func(step []float64) (Quadratic, bool) {
		if step != nil {
			floats.Add(a.coef, step)
		}
		if a.Point = f.solver.Evaluate(a.coef); !a.valid() || !f.solver.factorise(a) {
			return Quadratic{}, false
		}
		return Quadratic{Rise: 2 * (f.LogLik - a.LogLik), Score: a.Score, Unit: unit, Solve: a.factor.Solve}, true
	})
}

// near gives the coefficients where the quadratic approximation puts them, if a finite one is moved to a value.
func (f *Fit) near(column int, value float64) []float64 {
	coef := slices.Clone(f.At)
	if row := f.Inverse[column]; f.Status[column] == Finite {
		floats.AddScaled(coef, (value-f.At[column])/row[column], row)
	}
	return coef
}

// heldMaximum gives the profile log-likelihood: the maximum with one coefficient held at a value. It tries a warm
// start first, from which only some coefficients need move, and then the problem's own.
func (f *Fit) heldMaximum(ctx context.Context, column int, value float64, moving []bool) (float64, error) {
	for _, from := range []ascent{{coef: f.near(column, value), free: moving}, {coef: f.solver.Start, free: f.free}} {
		start, free := slices.Clone(from.coef), slices.Clone(from.free)
		start[column], free[column] = value, false
		a := &ascent{Point: f.solver.Evaluate(start), coef: start, free: free}
		if !a.valid() {
			continue
		}
		if err := f.solver.climb(ctx, a); !errors.Is(err, ErrNotConverged) {
			return a.LogLik, err
		}
	}
	return math.NaN(), ErrNotConverged
}
