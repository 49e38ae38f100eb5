package polytomous

import (
	"context"
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"

	"report/engine/base/lists"
	"report/engine/internal/parallel"
	"report/engine/internal/stats/linear"
)

// Brant holds a separate logistic fit of Y > k for each threshold k. Under proportional odds their slopes are equal,
// which Brant (1990) tests by Wald's method.
type Brant struct {
	Slopes [][]float64     // by threshold
	cov    [][][][]float64 // between the slopes of two thresholds
}

// ErrSplitSeparated means that one of the separate fits has an infinite slope.
var ErrSplitSeparated = errors.New("one split of the outcome is separated, so it has no finite slopes to compare")

// Brant makes the separate fits. With their risks πₖ, the covariance of two of them, k ≤ l, is Vₖ·X'·W·X·Vₗ, where
// Vₖ is the first one's own and W holds πₗ·(1 − πₖ).
func (o *Ordinal) Brant(ctx context.Context) (*Brant, error) {
	d, rows := o.data, len(o.data.Y)
	x, _ := d.centred()
	x = append([]linear.Column{{}}, x...)
	split := func(ctx context.Context, k int) (*Multinomial, error) {
		above := lists.Map(d.Y, func(y int32) int32 { return min(max(y-int32(k), 0), 1) })
		fit, err := FitMultinomial(ctx, Data{X: x, Y: above, Weights: d.Weights, Levels: 2})
		if err == nil && fit.maximum.Monotone() {
			err = ErrSplitSeparated
		}
		return fit, err
	}
	fits, err := parallel.Map(ctx, "fitting each split", lists.UpTo(d.Levels-1), split)
	if err != nil {
		return nil, err
	}
	b, design := &Brant{cov: make([][][][]float64, len(fits))}, linear.NewDesign(rows, x)
	risks := lists.Map(fits, func(fit *Multinomial) [][]float64 { return fit.Predict(x, nil, rows).Probabilities })
	for l, later := range fits {
		b.Slopes = append(b.Slopes, later.Coef[1:])
		for k, earlier := range fits[:l+1] {
			weights := floats.MulTo(make([]float64, rows), risks[l][1], risks[k][0])
			floats.Mul(weights, d.Weights)
			gram := design.Gram(0, weights)
			b.cov[l] = append(b.cov[l], lists.Map(later.maximum.Inverse[1:], func(row []float64) []float64 {
				return linear.Times(earlier.maximum.Inverse, linear.Times(gram, row))[1:]
			}))
		}
	}
	return b, nil
}

// covariance gives that of slope i at threshold k and slope j at threshold l.
func (b *Brant) covariance(k, i, l, j int) float64 {
	if k < l {
		return b.cov[l][k][j][i]
	}
	return b.cov[k][l][i][j]
}

// Test gives the chi-squared for the hypothesis that each of these slopes is the same at every threshold.
func (b *Brant) Test(slopes []int) (chisq float64, df int) {
	// Each difference is a slope at a later threshold, less the same one at the first.
	type difference struct{ threshold, slope int }
	var differences []difference
	for k := 1; k < len(b.Slopes); k++ {
		for _, j := range slopes {
			if !math.IsNaN(b.Slopes[k][j]) { // not aliased
				differences = append(differences, difference{k, j})
			}
		}
	}
	values := lists.Map(differences, func(d difference) float64 {
		return b.Slopes[d.threshold][d.slope] - b.Slopes[0][d.slope]
	})
	cov := lists.Map(differences, func(u difference) []float64 {
		return lists.Map(differences, func(v difference) float64 {
			return b.covariance(u.threshold, u.slope, v.threshold, v.slope) + b.covariance(0, u.slope, 0, v.slope) -
				b.covariance(u.threshold, u.slope, 0, v.slope) - b.covariance(0, u.slope, v.threshold, v.slope)
		})
	})
	factor := linear.Factorise(cov, 1e-12)
	if factor.Rank() < len(values) {
		return math.NaN(), len(values) // the estimated covariance is not positive definite
	}
	return floats.Dot(values, factor.Solve(values)), len(values)
}
