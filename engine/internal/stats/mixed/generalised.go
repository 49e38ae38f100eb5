package mixed

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/integrate/quad"

	"report/engine/internal/parallel"
	"report/engine/internal/stats/linear"
)

// generalisedModel is a binomial or Poisson mixed model. Its parameters are those of Λ, and then β in standard
// coordinates, each over the root of the number of rows.
type generalisedModel struct {
	*model
	nodes, weights []float64 // of Gauss–Hermite quadrature; nil for the Laplace approximation
	modes          []float64 // each group's u at the last point, a warm start for the next
	pulls          []float64 // room for ∂ℓ/∂η of each row
}

// FitGeneralised integrates the random effects out by the Laplace approximation or, with more than one point and one
// effect, by adaptive Gauss–Hermite quadrature. The errors come from the observed information of all the parameters.
func FitGeneralised(ctx context.Context, p Problem, points int) (*Fit, error) {
	shared, err := newModel(p)
	if err != nil {
		return nil, err
	}
	m := &generalisedModel{model: shared, pulls: make([]float64, len(p.Plain.Y))}
	m.modes = make([]float64, len(p.Groups)*m.q)
	if points > 1 {
		m.nodes, m.weights = make([]float64, points), make([]float64, points)
		quad.Hermite{}.FixedLocations(m.nodes, m.weights, math.Inf(-1), math.Inf(1))
	}
	size := m.factorSize()
	maximum, err := m.maximise(ctx, size+len(m.free), m.score)
	if err != nil {
		return nil, err
	}
	cov := linear.Matrix(len(m.free), len(m.free))
	for j, row := range cov {
		floats.ScaleTo(row, m.unit()*m.unit(), maximum.Inverse[size+j][size:])
	}
	lambda := m.factorOf(maximum.At)
	f := m.newFit(lambda, 1, m.white(maximum.At), cov)
	f.LogLik = m.logLik(maximum.At) + m.Plain.LogLik + m.Plain.Deviance/2 // the saturated model's
	g := m.newGroup(lambda, m.fixedPart(maximum.At))
	for i := range m.Groups {
		g.findMode(i)
		m.addGroup(f, lambda, g.u, g.expected)
	}
	return f, nil
}

// unit is the length in standard coordinates that moves a row's predictor by about one standard deviation of its own.
func (m *generalisedModel) unit() float64 {
	if m.Plain.Weights == nil {
		return math.Sqrt(float64(len(m.pulls)))
	}
	return math.Sqrt(floats.Sum(m.Plain.Weights))
}

func (m *generalisedModel) white(at []float64) []float64 {
	return floats.ScaleTo(make([]float64, len(m.free)), m.unit(), at[m.factorSize():])
}

// fixedPart gives offset + x'·β of each row.
func (m *generalisedModel) fixedPart(at []float64) []float64 {
	return m.design.Product(m.Plain.Eta, m.colour(m.white(at)))
}

// sumGroups finds each group's mode, on all cores, and adds up the numbers that visit makes of it, in a fixed order.
func (m *generalisedModel) sumGroups(at []float64, width int, visit func(g *group, sums []float64)) []float64 {
	pieces := min(8, 1+len(m.pulls)/2000)
	lambda, fixed := m.factorOf(at), m.fixedPart(at)
	sums := linear.Matrix(pieces, width+8) // padded, so that no two cores write to one cache line
	parallel.Each(pieces, func(piece int) {
		g := m.newGroup(lambda, fixed)
		for i := len(m.Groups) * piece / pieces; i < len(m.Groups)*(piece+1)/pieces; i++ {
			if !g.findMode(i) {
				sums[piece][0] = math.NaN()
				return
			}
			visit(g, sums[piece])
		}
	})
	for _, more := range sums[1:] {
		floats.Add(sums[0], more)
	}
	return sums[0][:width]
}

// logLik is measured from the saturated model's.
func (m *generalisedModel) logLik(at []float64) float64 {
	return m.sumGroups(at, 1, func(g *group, sums []float64) { sums[0] += g.logLik() })[0]
}

// score gives the exact gradient of logLik.
func (m *generalisedModel) score(at []float64, withValue bool) (score []float64, logLik float64) {
	sums := m.sumGroups(at, 1+m.factorSize(), func(g *group, sums []float64) {
		if withValue || m.nodes != nil {
			sums[0] += g.logLik()
		}
		g.addScore(sums[1:])
	})
	slopes := m.whiten(m.design.Cross(m.pulls))
	return append(sums[1:], floats.ScaleTo(slopes, m.unit(), slopes)...), sums[0]
}
