package survival

import (
	"context"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"report/engine/internal/parallel"
	"report/engine/internal/stats/linear"
	"report/engine/internal/stats/newton"
)

// Cox is a fitted proportional hazards model, h(t | x) = h₀(t)·exp(offset + x'·β), with a baseline h₀ for each stratum.
type Cox struct {
	*RiskSets
	*newton.Fit

	design   *linear.Design // of the centred columns
	centres  [][]float64    // what was taken from each column in each stratum; nil for nothing
	offset   []float64
	breslow  bool
	observed []float64 // w for the rows with an event, and 0 for the others
	fitted   func() *partial
}

// FitCox maximises the partial likelihood, with Efron's or Breslow's handling of ties. The offset may be nil.
func FitCox(ctx context.Context, r *RiskSets, x []linear.Column, offset []float64, breslow bool) (*Cox, error) {
	c := &Cox{RiskSets: r, offset: offset, breslow: breslow, observed: r.Event}
	if r.Weights != nil {
		c.observed = floats.MulTo(make([]float64, len(r.Event)), r.Event, r.Weights)
	}
	c.centre(x)
	var err error
	c.Fit, err = newton.Maximise(ctx, newton.Problem{
		Start:    make([]float64, len(x)),
		Evaluate: func(coef []float64) newton.Point { return c.partialAt(coef).derivatives(c.observed, one) },
	})
	c.fitted = sync.OnceValue(func() *partial { return c.partialAt(c.At) })
	return c, err
}

// centre takes from each numeric column its value in some row of the same stratum. The baseline hazard absorbs that,
// and the information, a mean square less a squared mean, keeps its digits. A column that already straddles zero in a
// model without strata is not copied.
func (c *Cox) centre(x []linear.Column) {
	x, c.centres = slices.Clone(x), make([][]float64, len(x))
	parallel.Each(len(x), func(j int) {
		column := x[j]
		if column.Codes != nil || c.Strata == nil && straddlesZero(column.Values) {
			return
		}
		c.centres[j], x[j].Values = make([]float64, len(c.byStratum)), make([]float64, len(c.stop))
		for s, rows := range c.byStratum {
			c.centres[j][s] = column.At(int(rows[len(rows)/2]))
		}
		for row := range x[j].Values {
			x[j].Values[row] = column.At(row) - c.centres[j][c.stratum(row)]
		}
	})
	c.design = linear.NewDesign(len(c.stop), x)
}

func straddlesZero(values []float64) bool {
	return slices.ContainsFunc(values, func(x float64) bool { return x <= 0 }) &&
		slices.ContainsFunc(values, func(x float64) bool { return x >= 0 })
}

// Martingale gives each row's martingale residual: its events less those that the model expects of it.
func (c *Cox) Martingale() []float64 {
	residuals := c.fitted().expected(one)
	for row, expected := range residuals {
		residuals[row] = c.Event[row] - expected/c.weight(row)
	}
	return residuals
}

// DevianceResiduals gives sign(M)·√(−2·(M + δ·log(δ − M))) for each martingale residual M and event indicator δ.
func (c *Cox) DevianceResiduals() []float64 {
	residuals := c.Martingale()
	for row, m := range residuals {
		half := -m
		if c.Event[row] == 1 {
			half -= math.Log(1 - m)
		}
		residuals[row] = math.Copysign(math.Sqrt(2*max(0, half)), m)
	}
	return residuals
}

// Sandwich gives the robust covariance of Lin and Wei (1989), I⁻¹·(Σ U·U')·I⁻¹, where U is the total score residual of
// a cluster. Nil clusters make each row its own.
func (c *Cox) Sandwich(clusters []int32) [][]float64 {
	_, meat := c.fitted().clusterScores(clusters)
	return linear.Sandwich(c.Inverse, meat)
}

// RobustScoreTest is the score test that all coefficients are 0, with Σ U·U' for the variance of the score.
func (c *Cox) RobustScoreTest(clusters []int32) float64 {
	score, meat := c.partialAt(make([]float64, len(c.At))).clusterScores(clusters)
	return floats.Dot(score, linear.Factorise(meat, 1e-11).Solve(score))
}

// clusterScores gives Σ U and the lower triangle of Σ U·U'.
func (p *partial) clusterScores(clusters []int32) (score []float64, meat [][]float64) {
	count := len(p.stop)
	if clusters != nil {
		count = int(slices.Max(clusters)) + 1
	}
	expected, columns := p.expected(one), make([]linear.Column, len(p.moments))
	score = make([]float64, len(columns))
	parallel.Each(len(columns), func(j int) {
		columns[j].Values = make([]float64, count)
		if p.Status[j] != newton.Aliased {
			columns[j].Values = sumByCluster(p.scoreResiduals(j, expected), clusters)
		}
		score[j] = floats.Sum(columns[j].Values)
	})
	return score, linear.NewDesign(count, columns).Gram(0, nil)
}

// scoreResiduals gives each row's share of the score of a column, w·∫ (x − x̄(t)) dM(t), where M is its martingale.
func (p *partial) scoreResiduals(column int, expected []float64) []float64 {
	x, moment := p.design.Columns[column], p.moments[column]
	residuals := p.expectedMeans(column, one)
	for row := range residuals {
		residuals[row] -= expected[row] * x.At(row)
		if t := p.to[row]; p.Event[row] == 1 {
			mean := (p.shares[t].all*moment[2*t] + p.shares[t].survivors*moment[2*t+1]) / p.eventTimes[t].weight
			residuals[row] += p.observed[row] * (x.At(row) - mean)
		}
	}
	return residuals
}

func sumByCluster(values []float64, clusters []int32) []float64 {
	if clusters == nil {
		return values
	}
	sums := make([]float64, slices.Max(clusters)+1)
	for row, cluster := range clusters {
		sums[cluster] += values[row]
	}
	return sums
}

// Curve gives the survival S = exp(−Λ) that the model predicts for predictors x in a stratum. Λ is Breslow's estimate
// of the cumulative hazard, with the fit's handling of ties: exp(η)·Σ w̄/Dₖ. Its variance (Tsiatis 1981) is
// exp(2η)·Σ w̄/Dₖ² + q'·V·q, where q = exp(η)·Σ w̄·(x − x̄ₖ)/Dₖ and V is the covariance of the coefficients.
func (c *Cox) Curve(x []float64, offset float64, stratum int, covariance [][]float64) Curve {
	x = slices.Clone(x)
	for j, centres := range c.centres {
		if centres != nil {
			x[j] -= centres[stratum]
		}
	}
	p, curve, eta := c.fitted(), c.lifeTable(c.byStratum[stratum]), offset+floats.Dot(x, c.At)
	t, q := int(c.firstTime[stratum]), make([]float64, len(x))
	var hazard, variance, logSE float64
	for k, step := range curve {
		if step.Events > 0 {
			risk := math.Exp(eta - p.logUnit[2*t])
			var rise, ofAll, ofSurvivors float64 // Σ w̄/Dₖ, and the multiples of the two moments in Σ w̄·x̄ₖ/Dₖ
			p.eachPart(t, func(weight, denominator, all, survivors float64) {
				rise, variance = rise+weight/denominator, variance+weight*risk*risk/(denominator*denominator)
				ofAll, ofSurvivors = ofAll+weight*all/denominator, ofSurvivors+weight*survivors/denominator
			})
			hazard += risk * rise
			for j, moment := range p.moments {
				q[j] += risk * (x[j]*rise - ofAll*moment[2*t] - ofSurvivors*moment[2*t+1])
			}
			t, logSE = t+1, math.Sqrt(variance+linear.Form(covariance, q, q))
		}
		if curve[k].Survival, curve[k].LogSE = math.Exp(-hazard), logSE; c.Monotone() {
			curve[k].LogSE = math.NaN() // an infinite coefficient has no variance
		}
	}
	return curve
}
