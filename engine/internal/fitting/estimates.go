package fitting

import (
	"context"
	"errors"
	"math"

	"report/engine/base/lists"
	"report/engine/frame"
	"report/engine/internal/parallel"
	"report/engine/internal/stats"
	"report/engine/internal/stats/glm"
)

// Inference says what is wanted of the coefficients.
type Inference struct {
	Level        float64 // of the intervals; 0 for none
	Method       string  // "profile" or "wald"; "" leaves it to the model
	Exponentiate bool    // the estimates and limits, but not the standard errors
}

// Wald reports whether Wald's method is wanted, in place of the profile likelihood.
func (how Inference) Wald() bool { return how.Method == "wald" }

// Estimate is a coefficient with its test and interval, which are missing where the model has no standard errors.
type Estimate struct {
	Coefficient
	Statistic, P float64
	Low, High    float64
}

// Estimates gives every coefficient in order, the aliased too.
func (m *Model) Estimates(ctx context.Context, how Inference) ([]Estimate, error) {
	return m.estimates(ctx, how, m.everyCoefficient())
}

func (m *Model) estimates(ctx context.Context, how Inference, coefs []int) ([]Estimate, error) {
	reference := m.Reference()
	estimates := lists.Map(coefs, func(j int) Estimate { return reference.test(m.coefs[j]) })
	if fit, ok := m.Fit.(Penalised); ok && !how.Wald() {
		statistics, err := m.penalisedTests(ctx, fit, coefs)
		if err != nil {
			return nil, err
		}
		for i, chisq := range statistics {
			estimates[i].Statistic, estimates[i].P = OrNA(chisq), OrNA(stats.Pchisq(chisq, 1, stats.Upper))
		}
	}
	if how.Level > 0 {
		intervals, err := m.intervals(ctx, how, coefs)
		if err != nil {
			return nil, err
		}
		for i, interval := range intervals {
			estimates[i].Low, estimates[i].High = OrNA(interval.Low), OrNA(interval.High)
		}
	}
	if how.Exponentiate {
		for i := range estimates {
			estimates[i].exponentiate(1)
		}
	}
	return estimates, nil
}

// exponentiate turns the estimate into a ratio for a change of so many units.
func (e *Estimate) exponentiate(per float64) {
	if per < 0 {
		e.Low, e.High = e.High, e.Low
	}
	for _, x := range []*float64{&e.Value, &e.Low, &e.High} {
		*x = OrNA(math.Exp(*x * per))
	}
}

// test is Wald's two-sided test of the estimate over its standard error.
func (r Reference) test(c Coefficient) Estimate {
	df := r.TestDF
	if df == 0 {
		df = math.Inf(1)
	}
	z := c.Value / c.SE
	c.Value, c.SE = OrNA(c.Value), OrNA(c.SE)
	p := 2 * stats.Pt(math.Abs(z), df, stats.Upper)
	return Estimate{Coefficient: c, Statistic: OrNA(z), P: OrNA(p), Low: frame.NA, High: frame.NA}
}

// critical gives the multiple of a standard error that reaches a Wald limit.
func (r Reference) critical(level float64) float64 {
	if r.IntervalDF != 0 {
		return stats.Qt((1-level)/2, r.IntervalDF, stats.Upper)
	}
	return stats.Critical(level)
}

func (m *Model) profiled(how Inference) bool { return !how.Wald() && m.Reference().Profile }

type profileKey struct {
	level float64
	coef  int
}

func (m *Model) intervals(ctx context.Context, how Inference, coefs []int) ([]glm.Interval, error) {
	if m.profiled(how) {
		return m.profileIntervals(ctx, how.Level, coefs)
	}
	if how.Method == "profile" && !m.Reference().Robust {
		return nil, errors.New("this kind of model has Wald intervals, as in R, and none from the profile " +
			"likelihood; leave out `conf.method`")
	}
	return m.waldIntervals(ctx, how.Level, m.Reference().critical(how.Level), coefs)
}

func (m *Model) profileIntervals(ctx context.Context, level float64, coefs []int) ([]glm.Interval, error) {
	fit, err := Need[Profiler](m, "profile likelihood")
	if err != nil {
		return nil, err
	}
	keys := lists.Map(coefs, func(j int) profileKey { return profileKey{level, j} })
	return m.profiles.get(keys, func(keys []profileKey) ([]glm.Interval, error) {
		return fit.Profile(ctx, level, lists.Map(keys, func(key profileKey) int { return key.coef }))
	})
}

// waldIntervals profiles the separated coefficients, which have no standard error.
func (m *Model) waldIntervals(ctx context.Context, level, critical float64, coefs []int) ([]glm.Interval, error) {
	intervals := make([]glm.Interval, len(coefs))
	for i, j := range coefs {
		value, reach := m.coefs[j].Value, critical*m.coefs[j].SE
		intervals[i] = glm.Interval{Low: OrNA(value - reach), High: OrNA(value + reach)}
		if m.separated(j) && Has[Profiler](m) {
			profiled, err := m.profileIntervals(ctx, level, []int{j})
			if err != nil {
				return nil, err
			}
			intervals[i] = profiled[0]
		}
	}
	return intervals, nil
}

func (m *Model) penalisedTests(ctx context.Context, fit Penalised, coefs []int) ([]float64, error) {
	test := func(ctx context.Context, j int) (float64, error) {
		if m.coefs[j].Status == glm.Aliased {
			return frame.NA, nil
		}
		return fit.PenalisedTest(ctx, []int{j})
	}
	return m.tests.get(coefs, func(coefs []int) ([]float64, error) {
		return parallel.Map(ctx, "testing coefficients", coefs, test)
	})
}

// covariance gives that of the coefficients.
func (m *Model) covariance() ([][]float64, error) {
	fit, err := Need[Uncertain](m, "standard errors")
	if err != nil {
		return nil, err
	}
	return fit.Covariance(), nil
}
