package glm

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"report/engine/internal/parallel"
	"report/engine/internal/stats/linear"
)

// bounds limits how well the models near a fit can do, without fitting them.
//
// With a canonical link, a row's weight is also the curvature of its deviance, and when its linear predictor moves by d
// that keeps at least exp(−|d|) of its size. So if a whitened step of length t moves no row by more than κ·t, the
// deviance lies above its tangent by at least c·t²/(1 + κ·t/2), where c allows for the move since the rows were last
// weighed. This is generalised self-concordance (Bach 2010, Self-concordant analysis for logistic regression). The
// weights of a linear model never change, so κ is 0 and the bounds are exact.
type bounds struct {
	*solver
	at       remembered
	kappa, c float64
}

// canonical reports whether Fisher scoring is Newton's method.
func (p *Problem) canonical() bool {
	return p.Family != NegativeBinomial && p.Link == p.Family.DefaultLink()
}

// Bound gives for each change a deviance that Try's cannot be below, or NaN if it knows none, and the least rank.
func (f *Fit) Bound(changes []Change) []Trial {
	trials := make([]Trial, len(changes))
	for k := range trials {
		trials[k].Deviance = math.NaN()
	}
	if !f.canonical() || f.Firth || f.Unchecked {
		return trials
	}
	b, droppable := f.bounds(), f.droppable()
	parallel.Each(len(changes), func(k int) {
		switch change := changes[k]; {
		case len(change.Drop) == 0:
			fall, gained := b.greatestFall(change.Add)
			trials[k] = f.trial(f.Deviance-fall, f.Rank+gained)
		case droppable(change):
			_, white := f.holdAt(change.Drop, 0)
			t := floats.Norm(white, 2)
			trials[k] = f.trial(f.Deviance+b.c*t*t/(1+b.kappa*t/2), f.Rank-len(change.Drop))
		}
	})
	return trials
}

// bounds finds κ as the greatest whitened length of a row, √(x'·(X'WX)⁻¹·x).
func (f *Fit) bounds() bounds {
	s := f.solved
	b := bounds{solver: s, at: f.remembered(), c: 1}
	if s.Linear {
		return b
	}
	square, drift := 0.0, 0.0
	for i, spread := range s.Quadratic(s.Inverse(1)) {
		if valueOr(s.weight, i, 1) > 0 {
			square, drift = max(square, spread), max(drift, math.Abs(s.eta[i]-s.weighedAt[i]))
		}
	}
	b.kappa, b.c = math.Sqrt(square), math.Exp(-drift)
	return b
}

// greatestFall bounds what some more columns take off the deviance, and gives what they add to the rank. If their
// whitened score has the length u, the tangent falls by at most 2·u·t. The bound is the most by which that can exceed
// c·t²/(1 + κ·t/2). It is NaN where there is no most, since the columns might then separate some rows.
func (b bounds) greatestFall(columns []Column) (fall float64, gained int) {
	space, m, ok := b.border(columns, b.at)
	if !ok {
		return math.NaN(), 0
	}
	old, kappa := len(b.Columns), b.kappa
	residuals := make([]float64, len(columns)) // no row of a column is further from its projection on the old ones
	for j := 0; j < len(columns) && !b.Linear; j++ {
		residuals[j] = largest(columns[j]) + b.kappa*floats.Norm(b.Whiten(m.Gram[old+j]), 2)
	}
	for k := range columns {
		reach := 0.0 // of any row along the kth new whitened coordinate
		for j, part := range space.Colour(linear.Unit(len(space.Columns), old+k))[old:] {
			reach += math.Abs(part) * residuals[j]
		}
		kappa = math.Hypot(kappa, reach)
	}
	u := floats.Norm(space.Whiten(m.Score), 2)
	ratio := 2 * u / (1 + math.Sqrt(1-u*kappa/b.c))
	return ratio * ratio / b.c, space.Rank() - old
}

// largest is a size that no row of a column exceeds.
func largest(c Column) (size float64) {
	if c.Values == nil {
		return 1
	}
	for _, value := range c.Values {
		if math.Abs(value) > size { // several times quicker than max, which looks for NaN
			size = math.Abs(value)
		}
	}
	return size
}
