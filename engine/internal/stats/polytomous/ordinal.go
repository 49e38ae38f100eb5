package polytomous

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"report/engine/internal/stats/glm"
	"report/engine/internal/stats/linear"
	"report/engine/internal/stats/newton"
)

// Ordinal is the cumulative link model P(Y ≤ k | x) = F(ζₖ − offset − x'·β) of McCullagh (1980). With the logit link it
// is the proportional odds model. Its coefficients are the slopes β and then the thresholds ζ.
type Ordinal struct {
	*Fit
	data Data
	link glm.Link
}

// FitOrdinal takes a design with no intercept, and the logit, probit or complementary log-log link.
func FitOrdinal(ctx context.Context, d Data, link glm.Link) (*Ordinal, error) {
	o := &Ordinal{data: d, link: link}
	x, centres := d.centred()
	design, cuts := linear.NewDesign(len(d.Y), x), d.Levels-1
	size := cuts + len(x)

	// The solver has the thresholds first, so that a constant column is what it calls aliased. They start at the
	// observed shares.
	start, below := make([]float64, size), floats.CumSum(make([]float64, d.Levels), d.totals())
	for k := range cuts {
		start[k] = link.Apply(below[k] / below[cuts])
		if d.Offset != nil {
			start[k] += floats.Dot(d.Offset, d.Weights) / below[cuts]
		}
	}
	maximum, err := newton.Maximise(ctx, newton.Problem{Start: start, Evaluate: func(theta []float64) newton.Point {
		return o.pointAt(design, theta)
	}})
	if err != nil {
		return nil, err
	}
	own, combinations := make([]int, size), make([][]float64, size)
	for j := range size {
		own[j] = (cuts + j) % size
		if combinations[j] = linear.Unit(size, own[j]); own[j] < cuts {
			copy(combinations[j][cuts:], centres)
		}
	}
	o.Fit = newFit(maximum, own, combinations)
	return o, nil
}

// pointAt sums ℓ = log(F(a) − F(b)) over the rows, where a and b are the thresholds above and below a row's level, less
// its predictor η. With P = F(a) − F(b) and the density f, the scores are ℓa = f(a)/P and ℓb = −f(b)/P, and the
// information is Iaa = ℓa² − f'(a)/P, Ibb = ℓb² + f'(b)/P and Iab = ℓa·ℓb. η lowers both a and b.
//
// One pass gives the slopes' part, and notes what each row adds to its two thresholds, which a second sums up.
func (o *Ordinal) pointAt(design *linear.Design, theta []float64) newton.Point {
	d, cuts, size := o.data, o.data.Levels-1, len(theta)
	type threshold struct{ score, information, shared float64 } // the last is its information with the other one
	above, below := make([]threshold, len(d.Y)), make([]threshold, len(d.Y))
	slopes := design.Moments(0, func(block *linear.Block) (logLik float64) {
		block.Load(block.Eta, d.Offset)
		design.AddProduct(block, block.Eta, theta[cuts:])
		for i, eta := range block.Eta {
			row := block.From + i
			if w, level := d.Weights[row], int(d.Y[row]); w > 0 {
				a, b := o.cutAt(theta[:cuts], level, eta), o.cutAt(theta[:cuts], level-1, eta)
				p := a.less(b)
				scoreA, scoreB := a.density/p, -b.density/p
				above[row] = threshold{w * scoreA, w * (scoreA*scoreA - a.slope/p), w * scoreA * scoreB}
				below[row] = threshold{w * scoreB, w * (scoreB*scoreB + b.slope/p), w * scoreA * scoreB}
				logLik += w * math.Log(p) // NaN where the thresholds are out of order
			}
			a, b := above[row], below[row]
			block.Score[i], block.Weight[i] = -a.score-b.score, a.information+2*a.shared+b.information
		}
		return logLik
	})
	at := newton.Point{LogLik: slopes.Deviance, Information: linear.Matrix(size, size)}
	at.Score = append(make([]float64, cuts), slopes.Score...)
	setBlock(at.Information, slopes.Gram, cuts, cuts)
	add := func(k, row int, t threshold) {
		at.Score[k] += t.score
		at.Information[k][k] += t.information
		design.EachEntry(row, func(j int, x float64) { at.Information[cuts+j][k] -= (t.information + t.shared) * x })
	}
	for row, level := range d.Y {
		k := int(level)
		if k < cuts {
			add(k, row, above[row])
		}
		if k > 0 {
			add(k-1, row, below[row])
		}
		if k > 0 && k < cuts {
			at.Information[k][k-1] += above[row].shared
		}
	}
	return at
}

// cut is the latent distribution at a point: F, 1 − F, f and f'. The link's own inverse will not do, since it keeps
// away from 0 and 1 as R's glm does.
type cut struct{ below, above, density, slope float64 }

// less gives F(a) − F(b), from the tail in which the two keep their digits.
func (a cut) less(b cut) float64 {
	if b.below > 0.5 {
		return b.above - a.above
	}
	return a.below - b.below
}

// cutAt evaluates the distribution at ζₖ − η. Beyond the thresholds lie −∞ and +∞.
func (o *Ordinal) cutAt(thresholds []float64, k int, eta float64) cut {
	switch k {
	case -1:
		return cut{above: 1}
	case len(thresholds):
		return cut{below: 1}
	}
	z := thresholds[k] - eta
	switch o.link {
	case glm.Probit:
		density := math.Exp(-z*z/2) / (math.Sqrt2 * math.SqrtPi)
		return cut{math.Erfc(-z/math.Sqrt2) / 2, math.Erfc(z/math.Sqrt2) / 2, density, -z * density}
	case glm.CLogLog:
		hazard := math.Exp(min(z, 700))
		above := math.Exp(-hazard)
		return cut{-math.Expm1(-hazard), above, hazard * above, hazard * above * (1 - hazard)}
	}
	odds := math.Exp(min(z, 700))
	below, above := odds/(1+odds), 1/(1+odds)
	return cut{below, above, below * above, below * above * (above - below)}
}

// Predict gives the probabilities of some rows. That of a level, F(a) − F(b), has the slope f(a) in the threshold above
// it, −f(b) in the one below, and minus their sum in η.
func (o *Ordinal) Predict(x []linear.Column, offset []float64, rows int) Prediction {
	coefs := o.finite()
	thresholds, etas := slices.Clip(coefs[len(x):]), linear.NewDesign(rows, x).Product(offset, coefs[:len(x)])
	columns := linear.Matrix(o.data.Levels, rows)
	linear.EachRow(rows, func(row int) {
		lower := o.cutAt(thresholds, -1, etas[row])
		for k, column := range columns {
			upper := o.cutAt(thresholds, k, etas[row])
			column[row], lower = upper.less(lower), upper
		}
	})
	return Prediction{Probabilities: columns, Slopes: func(k int) [][]float64 {
		inEta, inAbove, inBelow := make([]float64, rows), make([]float64, rows), make([]float64, rows)
		for row, eta := range etas {
			inAbove[row], inBelow[row] = o.cutAt(thresholds, k, eta).density, -o.cutAt(thresholds, k-1, eta).density
			inEta[row] = -inAbove[row] - inBelow[row]
		}
		inCuts := slices.Repeat([][]float64{make([]float64, rows)}, len(thresholds)+2) // with those at −∞ and +∞
		inCuts[k], inCuts[k+1] = inBelow, inAbove
		return append(slices.Repeat([][]float64{inEta}, len(x)), inCuts[1:len(inCuts)-1]...)
	}}
}
