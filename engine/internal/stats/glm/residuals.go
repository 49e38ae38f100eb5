package glm

import (
	"math"

	"report/engine/internal/stats/linear"
)

// Residual is a kind of residual.
type Residual int

// The kinds of residual.
const (
	DevianceResidual Residual = iota
	PearsonResidual
	WorkingResidual
	ResponseResidual
)

// Residuals gives one residual for each row.
func (f *Fit) Residuals(kind Residual) []float64 {
	residuals := make([]float64, len(f.Y))
	linear.EachRow(len(f.Y), func(i int) { residuals[i] = f.residual(kind, i) })
	return residuals
}

func (f *Fit) residual(kind Residual, i int) float64 {
	y, mu, weight := f.Y[i], f.Mu[i], valueOr(f.Weights, i, 1)
	switch {
	case kind == ResponseResidual:
		return y - mu
	case kind == WorkingResidual && math.IsInf(f.Eta[i], 0) && y == mu:
		return f.whole.workingResidual(i, math.Copysign(1000, f.Eta[i]))
	case kind == WorkingResidual:
		return f.whole.workingResidual(i, f.Eta[i])
	case weight == 0 || y == mu:
		return 0
	case kind == PearsonResidual:
		return (y - mu) * math.Sqrt(weight/f.Family.variance(mu, f.Theta))
	}
	return math.Copysign(math.Sqrt(max(0, weight*f.Family.deviance(y, mu, f.Theta))), y-mu)
}

// workingResidual is (y − μ)/(dμ/dη).
func (l *likelihood) workingResidual(i int, eta float64) float64 {
	mu, slope := l.link.mean(eta)
	return (l.y[i] - mu) / slope
}

// weighed is the rows' working weights and scores at a linear predictor, kept for several passes.
type weighed struct {
	eta, weights, scores []float64
	deviance             float64
}

func (l *likelihood) weighAt(eta []float64) weighed {
	at := weighed{eta: eta, weights: make([]float64, len(eta)), scores: make([]float64, len(eta))}
	at.deviance = linear.Sweep(len(eta), 1, func(b *linear.Block, sums []float64) {
		sums[0] += l.evaluate(b, b.Of(eta))
		copy(b.Of(at.weights), b.Weight)
		copy(b.Of(at.scores), b.Score)
	})[0]
	return at
}

// weigh is a linear.Weigher.
func (w weighed) weigh(b *linear.Block) float64 {
	copy(b.Weight, b.Of(w.weights))
	copy(b.Score, b.Of(w.scores))
	return 0
}

// lastWeights gives the working weights of the last solve, frequencies included.
func (s *solver) lastWeights() []float64 { return s.weighAt(s.weighedAt).weights }

// Leverages gives the diagonal of the hat matrix, h = w·x'·(X'WX)⁻¹·x. A separated row has no weight in the limit, and
// so no leverage.
func (f *Fit) Leverages() []float64 {
	s := f.solved
	hat := s.Quadratic(s.Inverse(1))
	for i, weight := range s.lastWeights() {
		if weight > 0 {
			weight /= valueOr(f.Freq, i, 1)
		}
		hat[i] *= weight
		if hat[i] > 1-1e-10 {
			hat[i] = 1
		}
	}
	return hat
}
