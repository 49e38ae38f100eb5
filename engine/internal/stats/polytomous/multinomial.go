package polytomous

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"report/engine/base/lists"
	"report/engine/internal/stats/linear"
	"report/engine/internal/stats/newton"
)

// Multinomial is the baseline-category logit model log(pₖ/p₀) = x'·βₖ. Its coefficients are β₁, then β₂, and so on.
type Multinomial struct{ *Fit }

// FitMultinomial takes a design whose first column is the intercept, if it has one, and no offset.
func FitMultinomial(ctx context.Context, d Data) (*Multinomial, error) {
	p := len(d.X)
	x, centres, start := d.X, make([]float64, p), make([]float64, p*(d.Levels-1))
	if x[0].Values == nil && x[0].Codes == nil {
		x, centres = d.centred()
		totals := d.totals()
		for k, total := range totals[1:] {
			start[k*p] = math.Log(total / totals[0])
		}
	}
	design := linear.NewDesign(len(d.Y), x)
	maximum, err := newton.Maximise(ctx, newton.Problem{Start: start, Evaluate: func(theta []float64) newton.Point {
		return d.multinomialAt(design, theta)
	}})
	if err != nil {
		return nil, err
	}
	combinations := make([][]float64, len(start))
	for j := range start {
		if combinations[j] = linear.Unit(len(start), j); j%p == 0 {
			floats.Sub(combinations[j][j:j+p], centres)
		}
	}
	return &Multinomial{newFit(maximum, lists.UpTo(len(start)), combinations)}, nil
}

// multinomialAt sums ℓ = log p(y) over the rows. The score of βₖ is (1[y = k] − pₖ)·x, and the information between βₖ
// and βₗ is ∂pₖ/∂ηₗ·x·x'.
func (d Data) multinomialAt(design *linear.Design, theta []float64) newton.Point {
	p, shares := len(d.X), softmax(design, theta)
	at := newton.Point{Information: linear.Matrix(len(theta), len(theta))}
	at.LogLik = linear.SumRows(len(d.Y), func(row int) float64 {
		if d.Weights[row] == 0 {
			return 0
		}
		return d.Weights[row] * math.Log(shares[d.Y[row]][row])
	})
	for k := 1; k < d.Levels; k++ {
		for l := 1; l <= k; l++ {
			m := design.Moments(0, func(b *linear.Block) float64 {
				for i, w := range b.Of(d.Weights) {
					row := b.From + i
					factor := sensitivity(shares, k, l, row)
					b.Weight[i], b.Score[i] = w*shares[k][row]*factor, -w*shares[k][row]
					if int(d.Y[row]) == k {
						b.Score[i] = w * factor
					}
				}
				return 0
			})
			if setBlock(at.Information, m.Gram, (k-1)*p, (l-1)*p); l == k {
				at.Score = append(at.Score, m.Score...)
			}
		}
	}
	return at
}

// sensitivity gives ∂log pₖ/∂ηₗ = 1[k = l] − pₗ. It sums 1 − pₖ from the others, which keeps its digits near pₖ = 1.
func sensitivity(shares [][]float64, k, l, row int) (rest float64) {
	if k != l {
		return -shares[l][row]
	}
	for other, column := range shares {
		if other != k {
			rest += column[row]
		}
	}
	return rest
}

// softmax gives a column for each level, with the probabilities exp(ηₖ)/Σexp(η).
func softmax(design *linear.Design, coefs []float64) [][]float64 {
	columns := [][]float64{make([]float64, design.Rows)}
	for beta := range slices.Chunk(coefs, len(design.Columns)) {
		columns = append(columns, design.Product(nil, beta))
	}
	linear.EachRow(design.Rows, func(row int) {
		most, sum := 0.0, 0.0
		for _, column := range columns {
			most = max(most, column[row])
		}
		for _, column := range columns {
			column[row] = math.Exp(column[row] - most)
			sum += column[row]
		}
		for _, column := range columns {
			column[row] /= sum
		}
	})
	return columns
}

// Predict gives the probabilities of some rows.
func (m *Multinomial) Predict(x []linear.Column, _ []float64, rows int) Prediction {
	shares := softmax(linear.NewDesign(rows, x), m.finite())
	return Prediction{Probabilities: shares, Slopes: func(k int) (slopes [][]float64) {
		for l := 1; l < len(shares); l++ {
			slope := make([]float64, rows)
			for row := range slope {
				slope[row] = shares[k][row] * sensitivity(shares, k, l, row)
			}
			slopes = append(slopes, slices.Repeat([][]float64{slope}, len(x))...)
		}
		return slopes
	}}
}
