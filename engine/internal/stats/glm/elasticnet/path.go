package elasticnet

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"report/engine/internal/stats/glm"
)

// Path is the fits at falling values of λ. The first is the null model.
type Path []Step

// leastAlpha stands in for a smaller α when the start of a path is found.
const leastAlpha = 0.001

// FitAt gives the fit at one λ to full precision, and the null model. A start, such as a step of the path, may be nil.
func FitAt(ctx context.Context, p Problem, lambda float64, start []float64) (fit, null Step, err error) {
	s, err := newSolver(ctx, p)
	if err != nil {
		return fit, null, err
	}
	// At the first λ of a path a slope's pull equals its penalty, and rounding must not let that slope in.
	if lambda >= s.largest && p.Alpha >= leastAlpha {
		return Step{lambda, s.null.Deviance, s.null.Coef}, s.null, nil
	}
	if start != nil {
		s.moveTo(start, true)
	}
	fit, err = s.solve(ctx, lambda, exact)
	return fit, s.null, err
}

// FitPath fits up to 100 values of λ, evenly spaced in their logarithm, each from a warm start at the one before. They
// fall to a ten-thousandth of the first, or to a hundredth where there are more columns than rows.
func FitPath(ctx context.Context, p Problem) (Path, error) { return fitPath(ctx, p, len(p.Y)) }

func fitPath(ctx context.Context, p Problem, rows int) (Path, error) {
	const mostSteps = 100
	s, err := newSolver(ctx, p)
	if err != nil {
		return nil, err
	}
	s.quadratic = p.Family == glm.Gaussian // FitAt makes the passes, which remove the rounding of X'·W·X
	ratio := 1e-4
	if rows < len(p.X)-1 {
		ratio = 1e-2
	}
	path := Path{s.null}
	path[0].Lambda = s.largest
	for k := 1; k < mostSteps && !path.levelled(p.Family); k++ {
		step, err := s.solve(ctx, s.largest*math.Pow(ratio, float64(k)/(mostSteps-1)), rough)
		if err != nil {
			return nil, err
		}
		path = append(path, step)
	}
	return path, nil
}

// Explained gives the share of the null deviance that a step explains.
func (p Path) Explained(step int) float64 { return 1 - p[step].Deviance/p[0].Deviance }

// levelled reports whether a smaller λ would explain no more. The rule differs by family in glmnet, and it must be
// followed, since cross-validation can choose the last step.
func (p Path) levelled(family glm.Family) bool {
	const fewestSteps, nearlyAll, leastGain = 5, 0.999, 1e-5
	last := len(p) - 1
	if len(p) < fewestSteps {
		return false
	}
	explained := p.Explained(last)
	gain := explained - p.Explained(last-1)
	switch family {
	case glm.Gaussian:
		gain /= explained
	case glm.Poisson:
		gain = (explained - p.Explained(last+1-fewestSteps)) / explained / 10
	}
	return explained > nearlyAll || gain < leastGain
}

// at gives the coefficients at any λ: on a straight line between the steps on either side, or those of the nearer end.
func (p Path) at(lambda float64) []float64 {
	below := slices.IndexFunc(p, func(step Step) bool { return step.Lambda <= lambda })
	switch below {
	case 0:
		return p[0].Coef
	case -1:
		return p[len(p)-1].Coef
	}
	low, high := p[below], p[below-1]
	share := (lambda - low.Lambda) / (high.Lambda - low.Lambda)
	coef := floats.ScaleTo(make([]float64, len(low.Coef)), 1-share, low.Coef)
	floats.AddScaled(coef, share, high.Coef)
	return coef
}

// Nonzero counts the slopes that the penalty has left in.
func (s Step) Nonzero() int { return floats.Count(func(b float64) bool { return b != 0 }, s.Coef[1:]) }
