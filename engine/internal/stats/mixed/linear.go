package mixed

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"report/engine/base/lists"
	"report/engine/internal/stats/linear"
)

// linearModel is a linear mixed model, reduced to sums over each group's rows. Its columns C are those of X in
// standard coordinates and then the plain fit's residuals, scaled to length 1, so that C'·W·C is the identity.
type linearModel struct {
	*model
	zz         []square      // Z'·W·Z of each group
	zc         [][][]float64 // Z'·W·C of each group, column by column
	restricted bool
	df         float64 // the rows, less the coefficients under REML
}

// FitLinear fits a Gaussian outcome by restricted maximum likelihood (REML), or by the ordinary one. β and σ have
// closed forms, so only Λ is searched for.
func FitLinear(ctx context.Context, p Problem, restricted bool) (*Fit, error) {
	shared, err := newModel(p)
	if err != nil {
		return nil, err
	}
	m := &linearModel{model: shared, restricted: restricted, df: float64(p.Plain.Nobs)}
	if restricted {
		m.df -= float64(len(m.free))
	}
	m.sumGroups()
	maximum, err := m.maximise(ctx, m.factorSize(), m.score)
	if err != nil {
		return nil, err
	}
	return m.finish(m.factorOf(maximum.At)), nil
}

func (m *linearModel) sumGroups() {
	plain, size := m.Plain, len(m.plain)
	for _, rows := range m.Groups {
		zz, zx, zy := newSquare(m.q), linear.Matrix(m.q, size), make([]float64, m.q)
		for _, row := range rows {
			z, w := m.z[int(row)*m.q:][:m.q], linear.Column{Values: plain.Weights}.At(int(row))
			for k := range z {
				addScaled(zz[k], w*z[k], z)
				m.design.EachEntry(int(row), func(j int, x float64) { zx[k][j] += w * z[k] * x })
			}
			addScaled(zy, w*(plain.Y[row]-plain.Mu[row])/math.Sqrt(plain.Deviance), z)
		}
		zx = lists.Map(zx, m.whiten)
		zc := lists.Map(lists.UpTo(len(m.free)), func(j int) []float64 {
			return lists.Map(zx, func(row []float64) float64 { return row[j] })
		})
		m.zz, m.zc = append(m.zz, zz), append(m.zc, append(zc, zy))
	}
}

// reduction is what is left of the columns once the random effects are integrated out.
type reduction struct {
	factor        square  // Cholesky's, of C'·V⁻¹·C, where V = W⁻¹ + Z·Λ·Λ'·Z'
	halfLogDetOfV float64 // but for the weights' part
}

// reduce takes from C'·W·C each group's R'·R, where R = L⁻¹·Λ'·Z'·W·C and L·L' = I + Λ'·Z'·W·Z·Λ. Visit may be nil, and
// gets each group's L and R.
func (m *linearModel) reduce(lambda square, visit func(precision square, r [][]float64)) reduction {
	size := len(m.free) + 1
	left := reduction{factor: newSquare(size)}
	left.factor.setIdentity()
	precision, half, r := newSquare(m.q), newSquare(m.q), linear.Matrix(size, m.q)
	for g, zz := range m.zz {
		factorPrecision(precision, half, lambda, zz)
		left.halfLogDetOfV += precision.halfLogDeterminant()
		for j, zc := range m.zc[g] {
			lambda.transposeTimes(r[j], zc)
			precision.forward(r[j])
			for k := range j + 1 {
				left.factor[j][k] -= dot(r[j], r[k])
			}
		}
		if visit != nil {
			visit(precision, r)
		}
	}
	left.factor.factorise()
	return left
}

// factorPrecision sets half to S·Λ, and precision to the Cholesky factor of P = I + Λ'·S·Λ, for a group's S = Z'·W·Z.
func factorPrecision(precision, half, lambda, zz square) {
	for k, row := range zz {
		lambda.transposeTimes(half[k], row)
	}
	precision.setIdentity()
	for j, row := range lambda {
		for k := range j + 1 {
			addScaled(precision[k], row[k], half[j])
		}
	}
	precision.factorise()
}

// score differentiates profiled. A group's −½·log|P| gives −S·Λ·P⁻¹. Each of the other terms is minus a multiple of the
// log of a diagonal entry of the reduction's factor, which is the length of a column's residual on the earlier ones.
// If Z'·W takes that residual, scaled to length 1, to k, then with u = P⁻¹·Λ'·k the term gives (k − S·Λ·u)·u'.
func (m *linearModel) score(at []float64, _ bool) (score []float64, logLik float64) {
	lambda, p := m.factorOf(at), len(m.free)
	left, slopes := m.reduce(lambda, nil), newSquare(m.q)
	multiples := make([]float64, p+1)
	if m.restricted {
		floats.AddConst(1, multiples)
	}
	multiples[p] = m.df
	precision, half, residuals := newSquare(m.q), newSquare(m.q), linear.Matrix(m.q, p+1)
	k, u := make([]float64, m.q), make([]float64, m.q)
	for g, zz := range m.zz {
		factorPrecision(precision, half, lambda, zz)
		for effect, row := range residuals {
			for j, zc := range m.zc[g] {
				row[j] = zc[effect]
			}
			left.factor.forward(row)
			copy(u, half[effect])
			precision.solve(u)
			addScaled(slopes[effect], -1, u)
		}
		for j, multiple := range multiples {
			for effect, row := range residuals {
				k[effect] = row[j]
			}
			lambda.transposeTimes(u, k)
			precision.solve(u)
			for effect, row := range slopes {
				addScaled(row, multiple*(k[effect]-dot(u, half[effect])), u)
			}
		}
	}
	for j, row := range slopes {
		score = append(score, row[:j+1]...)
	}
	return score, m.profiled(left)
}

// profiled gives the log-likelihood at the best β and σ, but for a constant: −½·(log|V| + df·(1 + log r²)), where r² is
// the penalised residual sum of squares. REML also has −½·log|X'·V⁻¹·X|.
func (m *linearModel) profiled(left reduction) float64 {
	p := len(m.free)
	logLik := -left.halfLogDetOfV - m.df*(0.5+math.Log(left.factor[p][p]))
	if m.restricted {
		logLik -= left.factor[:p].halfLogDeterminant()
	}
	return logLik
}

func (m *linearModel) finish(lambda square) *Fit {
	left, p, scale := m.reduce(lambda, nil), len(m.free), math.Sqrt(m.Plain.Deviance)
	ofX, sigma := left.factor[:p], scale*left.factor[p][p]/math.Sqrt(m.df)
	beta := floats.ScaleTo(make([]float64, p), scale, left.factor[p][:p])
	ofX.backward(beta)
	cov := lists.Map(lists.UpTo(p), func(j int) []float64 {
		row := linear.Unit(p, j)
		ofX.solve(row)
		return floats.ScaleTo(row, sigma*sigma, row)
	})
	f := m.newFit(lambda, sigma, beta, cov)
	m.reduce(lambda, func(precision square, r [][]float64) {
		u := floats.ScaleTo(make([]float64, m.q), scale, r[p])
		for j, coef := range beta {
			addScaled(u, -coef, r[j])
		}
		precision.backward(u)
		m.addGroup(f, lambda, u, precision)
	})

	f.LogLik = m.profiled(left) - m.df/2*math.Log(2*math.Pi*m.Plain.Deviance/m.df)
	for _, w := range m.Plain.Weights {
		if w > 0 {
			f.LogLik += math.Log(w) / 2
		}
	}
	for i := 0; m.restricted && i < p; i++ { // back from the standard coordinates of X
		f.LogLik += math.Log(m.colour(linear.Unit(p, i))[m.free[i]])
	}
	return f
}
