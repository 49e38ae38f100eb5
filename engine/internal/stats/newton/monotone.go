package newton

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"report/engine/base/lists"
	"report/engine/internal/parallel"
	"report/engine/internal/stats/linear"
)

// vanished is the share of the metric below which the information along a direction counts as none.
const vanished = 1e-6

// escape describes a monotone likelihood (Bryson and Johnson 1981): one that keeps rising as the coefficients go to
// infinity along some directions. The rows that those directions move are fitted ever better and weigh ever less, so
// in the limit the directions span the null space of the information.
type escape struct {
	metric     *linear.Cholesky
	directions [][]float64 // an orthonormal basis of that null space, in the metric's whitened coordinates
	travelled  []float64   // the part of the way from the start that lies in it
}

// moves reports whether c'·β changes along some direction of escape.
func (e *escape) moves(c []float64) bool {
	white := e.metric.Whiten(c)
	length := floats.Norm(white, 2)
	return floats.Norm(linear.RemoveSpan(white, e.directions), 2) > 1e-5*length
}

// takeLimits looks for a monotone likelihood, and moves the fit to its limit if there is one. The size of a coefficient
// plays no part. The information must have vanished along some directions, and going further along them must not lower
// ℓ, as it would if one wild value of a predictor had merely inflated the metric.
func (f *Fit) takeLimits(ctx context.Context, a *ascent) error {
	s := &f.solver
	if !a.damped && traceOfProduct(f.Inverse, s.Metric) < 1/vanished {
		return nil
	}
	// A direction that is merely very flat may lie beside one of escape, and only a stricter share parts the two.
	for _, share := range [...]float64{vanished, vanished / 1e3, vanished / 1e6} {
		e, inverse, ok := s.splitInformation(a, share)
		if !ok {
			return ErrNotConverged
		}
		further := floats.AddScaledTo(make([]float64, len(f.At)), f.At, 0.1, e.travelled)
		if len(e.directions) == 0 || s.Evaluate(further).LogLik < f.LogLik-100*rounding*s.size {
			continue
		}
		f.escape, f.Inverse = e, inverse
		moving := lists.Map(lists.UpTo(len(f.At)), func(j int) bool { return e.moves(linear.Unit(len(f.At), j)) })
		_, err := parallel.Map(ctx, "fitting", lists.UpTo(len(f.At)), func(ctx context.Context, j int) (any, error) {
			return nil, f.classify(ctx, j, moving)
		})
		return err
	}
	if a.damped {
		return ErrNotConverged
	}
	return nil
}

// traceOfProduct gives tr(A·B) from the lower triangles of symmetric matrices. With A = I⁻¹ and B = M, it is the sum
// of the reciprocals of the eigenvalues that splitInformation finds, at far less cost.
func traceOfProduct(a, b [][]float64) float64 {
	trace := 0.0
	for j := range a {
		trace += 2*floats.Dot(a[j][:j], b[j][:j]) + a[j][j]*b[j][j]
	}
	return trace
}

// splitInformation solves the generalised eigenproblem I·v = λ·M·v. The vectors whose λ is under the share are the
// directions of escape, and the others give the pseudo-inverse Σ v·v'/λ.
// A negative λ means a saddle, and no maximum.
func (s *solver) splitInformation(a *ascent, share float64) (e *escape, inverse [][]float64, ok bool) {
	p := len(a.coef)
	whitened := mat.NewSymDense(p, nil)
	for j := range p {
		row := s.metric.Whiten(linear.Times(a.Information, s.metric.Colour(linear.Unit(p, j))))
		if !a.free[j] {
			row[j] = 1 // keeps an aliased column out of the null space
		}
		for k := range j + 1 {
			whitened.SetSym(j, k, row[k])
		}
	}
	var eigen mat.EigenSym
	if !eigen.Factorize(whitened, true) || slices.Min(eigen.Values(nil)) < -vanished {
		return nil, nil, false
	}
	var vectors mat.Dense
	eigen.VectorsTo(&vectors)
	way := floats.SubTo(make([]float64, p), a.coef, s.Start)
	e, inverse = &escape{metric: s.metric, travelled: make([]float64, p)}, linear.Matrix(p, p)
	for k, value := range eigen.Values(nil) {
		white := mat.Col(nil, k, &vectors)
		v := s.metric.Colour(white)
		if value < share {
			e.directions = append(e.directions, white)
			floats.AddScaled(e.travelled, linear.Form(s.Metric, v, way), v)
			continue
		}
		for j, row := range inverse {
			floats.AddScaled(row, v[j]/value, v)
		}
	}
	return e, inverse, true
}

// classify marks a coefficient that the directions of escape move. With one direction it is infinite. With several,
// the others may be able to reach the bound of ℓ without it, and then every value of it fits as well as any other.
// Only those that move need be refitted to tell, since the rest have the same values wherever the bound is reached.
func (f *Fit) classify(ctx context.Context, column int, moving []bool) error {
	if !moving[column] {
		return nil
	}
	f.Coef[column], f.Status[column] = math.Copysign(math.Inf(1), f.escape.travelled[column]), Infinite
	if len(f.escape.directions) == 1 {
		return nil
	}
	best, err := f.heldMaximum(ctx, column, f.solver.Start[column], moving)
	if best > f.LogLik-100*rounding*f.solver.size {
		f.Coef[column], f.Status[column] = math.NaN(), Undetermined
	}
	return err
}
