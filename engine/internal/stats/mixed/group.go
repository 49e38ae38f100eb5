package mixed

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"report/engine/internal/stats/glm"
	"report/engine/internal/stats/linear"
)

// group works on one group after another, at one value of the parameters. A row's predictor is its fixed part plus
// a'·u, where a = Λ'·z.
type group struct {
	*generalisedModel
	lambda square
	fixed  []float64

	rows  []int32
	a     []float64 // row by row
	u     []float64
	terms []glm.Terms // of each row, at u
	// These are the Cholesky factors of I + Σ weight·a·a', with each sort of weight.
	observed, expected square
	step, spare        []float64
	atNodes            []glm.Terms // of each row at each point of quadrature, point by point
	shares             []float64   // of each point in the integral
}

func (m *generalisedModel) newGroup(lambda square, fixed []float64) *group {
	return &group{
		generalisedModel: m, lambda: lambda, fixed: fixed, observed: newSquare(m.q), expected: newSquare(m.q),
		step: make([]float64, m.q), spare: make([]float64, m.q), shares: make([]float64, len(m.nodes)),
	}
}

func (g *group) aOf(i int) []float64 { return g.a[i*g.q:][:g.q] }

// findMode maximises Σ ℓ(row) − u'·u/2 by Newton's method. A step that moves some predictor by δ is cut to
// log(1 + δ)/δ of itself: the weights change by at most a factor of exp(δ), so that step goes uphill without a look at
// the likelihood (Sun and Tran-Dinh 2019), and near the mode it is the whole step.
func (g *group) findMode(index int) (found bool) {
	const mostRounds, near = 200, 1e-12
	g.rows, g.u = g.Groups[index], g.modes[index*g.q:][:g.q]
	g.a = slices.Grow(g.a[:0], len(g.rows)*g.q)[:len(g.rows)*g.q]
	g.terms = slices.Grow(g.terms[:0], len(g.rows))[:len(g.rows)]
	for i, row := range g.rows {
		g.lambda.transposeTimes(g.aOf(i), g.z[int(row)*g.q:])
	}
	for range mostRounds {
		g.weigh()
		reach, size := 0.0, 1.0
		for i := range g.rows {
			if moved := math.Abs(dot(g.step, g.aOf(i))); moved > reach {
				reach = moved
			}
		}
		if size += math.Abs(g.fixed[g.rows[0]]); reach+floats.Norm(g.step, 1) < near*size {
			g.expected.setIdentity()
			for i := range g.terms {
				g.expected.addOuter(g.terms[i].Expected, g.aOf(i))
			}
			g.expected.factorise()
			return true
		}
		share := 1.0
		if reach > 0.01 {
			share = math.Log1p(reach) / reach
		}
		addScaled(g.u, share, g.step)
	}
	clear(g.u)
	return false
}

// weigh evaluates the rows at u, and finds Newton's step.
func (g *group) weigh() {
	g.observed.setIdentity()
	floats.ScaleTo(g.step, -1, g.u)
	for i, row := range g.rows {
		a, terms := g.aOf(i), &g.terms[i]
		g.Plain.TermsAt(terms, int(row), g.fixed[row]+dot(a, g.u))
		addScaled(g.step, terms.Score, a)
		g.observed.addOuter(terms.Observed, a)
	}
	g.observed.factorise()
	g.observed.solve(g.step)
}

// penalised gives Σ ℓ(row) − u'·u/2, from the rows' terms at u.
func (g *group) penalised(u []float64, terms []glm.Terms) float64 {
	p, deviance := g.Plain, dot(u, u)
	for i, row := range g.rows {
		deviance += linear.Column{Values: p.Weights}.At(int(row)) * p.Family.Deviance(p.Y[row], terms[i].Mean)
	}
	return -deviance / 2
}

// logLik integrates over u. Laplace's approximation is the penalised likelihood at the mode less ½·log det(H), where as
// in lme4 H has the expected weights. Quadrature corrects it at points around the mode, spaced by H
// (Liu and Pierce 1994).
func (g *group) logLik() float64 {
	peak := g.penalised(g.u, g.terms)
	laplace := peak - g.expected.halfLogDeterminant()
	if g.nodes == nil {
		return laplace
	}
	n, u := len(g.rows), g.spare
	g.atNodes = slices.Grow(g.atNodes[:0], len(g.nodes)*n)[:len(g.nodes)*n]
	for k, node := range g.nodes {
		u[0] = g.u[0] + g.fromMode(k)
		terms := g.atNodes[k*n:]
		for i, row := range g.rows {
			g.Plain.TermsAt(&terms[i], int(row), g.fixed[row]+dot(u, g.aOf(i)))
		}
		g.shares[k] = g.weights[k] * math.Exp(g.penalised(u, terms)-peak+node*node) / math.SqrtPi
	}
	correction := floats.Sum(g.shares)
	floats.Scale(1/correction, g.shares)
	return laplace + math.Log(correction)
}

// fromMode gives the distance of a point of quadrature from the mode.
func (g *group) fromMode(k int) float64 { return math.Sqrt2 * g.nodes[k] / g.expected[0][0] }

// addNodes adds what quadrature changes in the derivatives while its points stand still, once logLik has weighed them:
// a row's pull has the mean of its scores at the points, in place of that at the mode. But the points move with the
// mode and spread with H. With the slope s of the penalised likelihood at a distance d from the mode, it gives the mean
// of s, for the first, and 1 + the mean of s·d, which for the second multiplies the derivative of −½·log det(H).
func (g *group) addNodes(sums []float64) (lean, spread float64) {
	spread = 1
	for k, share := range g.shares {
		distance := g.fromMode(k)
		slope := -g.u[0] - distance
		for i, row := range g.rows {
			score := g.atNodes[k*len(g.rows)+i].Score
			slope += score * g.a[i]
			g.pulls[row] += share * (score - g.terms[i].Score)
			sums[0] += share * g.z[row] * score * distance
		}
		lean, spread = lean+share*slope, spread+share*slope*distance
	}
	return lean, spread
}

// addScore differentiates logLik. It adds ∂ℓ/∂Λ to sums, and sets each row's pull, ∂ℓ/∂η.
//
// The mode moves with the parameters. That changes the penalised likelihood not at all, but it changes the weights in
// H. A row's predictor moves log det(H) directly by c = −½·(dw/dη)·a'·H⁻¹·a, and through the mode by way of
// m = (I + Σ v·a·a')⁻¹·Σ c·a, where v is the observed weight. With the row's score r, its pull is e = r + c − v·a'·m,
// and ∂ℓ/∂Λ = Σ z·(e·u + r·m − w·H⁻¹·a)'. That is all for Laplace's approximation.
func (g *group) addScore(sums []float64) {
	m, solved := g.step, g.spare
	clear(m)
	for _, row := range g.rows {
		g.pulls[row] = 0
	}
	lean, spread := g.addNodes(sums)
	m[0] = lean
	for i, row := range g.rows {
		a := g.aOf(i)
		copy(solved, a)
		g.expected.forward(solved)
		c := -spread * g.terms[i].Drift * dot(solved, solved) / 2
		g.pulls[row] += c
		addScaled(m, c, a)
	}
	g.observed.solve(m)
	for i, row := range g.rows {
		a, t := g.aOf(i), &g.terms[i]
		g.pulls[row] += t.Score - t.Observed*dot(a, m)
		copy(solved, a)
		g.expected.solve(solved)
		for j, z := range g.z[int(row)*g.q:][:g.q] {
			for k := range j + 1 {
				sums[j*(j+1)/2+k] += z * (g.pulls[row]*g.u[k] + t.Score*m[k] - spread*t.Expected*solved[k])
			}
		}
	}
}
