package newton

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
)

// Quadratic describes a likelihood near a point, for the profile of one coefficient.
type Quadratic struct {
	Rise  float64                     // of the deviance, above its minimum
	Score []float64                   // u
	Unit  []float64                   // e, such that a step d moves the coefficient by e'·d
	Solve func(v []float64) []float64 // gives H⁻¹·v, for the curvature H
}

// SolveLimit finds where a coefficient's signed root equals a cutoff, or gives NaN if it does not settle. Move takes a
// step, or with nil starts where the coefficient is at the guess, and reports whether the likelihood is defined there.
//
// It is the method of Venzon and Moolgavkar (1988), which moves the limit and the other coefficients together, and so
// costs one refit where a search costs five. The step H⁻¹·(u + λ·e) leaves the others at their best, and changes the
// deviance by λ²·e'H⁻¹e − u'H⁻¹u. That gives λ, or 0 while no step could bring the deviance down to the limit's.
func SolveLimit(
	ctx context.Context, estimate, guess, cutoff float64, move func(step []float64) (Quadratic, bool),
) float64 {
	const mostRounds, tolerance = 30, 1e-7 // for the squared length of a step, as a share of the rise
	rise := cutoff * cutoff
	var step []float64
	for round := 0; round < mostRounds && ctx.Err() == nil && (guess-estimate)*cutoff > 0; round++ {
		q, ok := move(step)
		if !ok {
			break
		}
		step = q.Solve(q.Score)
		pull, lacking := q.Solve(q.Unit), max(0, rise-q.Rise+floats.Dot(q.Score, step))
		lambda := math.Copysign(math.Sqrt(lacking/floats.Dot(q.Unit, pull)), cutoff)
		floats.AddScaled(step, lambda, pull)
		moved := floats.Dot(q.Unit, step)
		if guess += moved; lacking > 0 && floats.Dot(q.Score, step)+lambda*moved < tolerance*rise {
			return guess
		}
	}
	return math.NaN()
}
