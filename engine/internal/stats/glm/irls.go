package glm

import (
	"context"
	"errors"
	"math"

	"report/engine/base/lists"
	"report/engine/base/number"

	"gonum.org/v1/gonum/floats"

	"report/engine/internal/parallel"
	"report/engine/internal/stats/linear"
)

// stoppingRule says when iterations stop.
type stoppingRule struct {
	tolerance float64 // of the change in deviance, relative to solver.scale
	rounds    int
	descend   bool // also halve a step that raises the deviance
}

var (
	ruleOfR = stoppingRule{tolerance: 1e-8, rounds: 25}
	// carefulRule serves the fits for which R has no digits to match.
	carefulRule = stoppingRule{tolerance: 1e-14, rounds: 200, descend: true}
)

const mostHalvings = 60

var errNoStart = errors.New("no coefficients keep every fitted value in its range with this link")

// solver runs iteratively reweighted least squares (IRLS), and holds where it stopped. Each round is a step of Fisher
// scoring (McCullagh and Nelder 1989, 2.5): β += (X'WX)⁻¹·X'u, where a row with prior weight a has the working weight
// w = a·μ′²/V(μ) and the score u = a·μ′·(y − μ)/V(μ), and μ′ is dμ/dη.
type solver struct {
	likelihood
	linear.Basis
	stoppingRule
	offset []float64

	coef       []float64 // 0 where aliased
	eta        []float64
	weighedAt  []float64 // the linear predictor that gave the last solve its weights
	deviance   float64
	iterations int
	fraction   float64 // of the last step that was taken
	overshot   bool    // some step more than doubled the deviance
	total      float64 // of the prior weights
}

func newSolver(l likelihood, x []Column, offset []float64, r stoppingRule) *solver {
	s := &solver{likelihood: l, stoppingRule: r, offset: offset, total: l.totalWeight()}
	s.Basis = linear.NewBasis(len(l.y), x)
	s.Linear = l.family == Gaussian && l.link == Identity
	return s
}

// run fits the model from a linear predictor, which it takes over, or from R's
// starting values if that is nil. After an error of convergence, the solver still
// holds its last step.
func (s *solver) run(ctx context.Context, start []float64) error {
	if start == nil {
		start = s.startingEta(s.descend)
	}
	s.eta, s.weighedAt = start, lists.Long[float64](s.Rows)
	err := s.iterate(ctx, false)
	if !errors.Is(err, errNoStart) {
		return err
	}
	if err := s.findValidStart(); err != nil {
		return err
	}
	s.stoppingRule = carefulRule
	return s.iterate(ctx, true)
}

// iterate steps until the deviance settles. R starts from means made of the outcome, so the first linear predictor need
// not be one that any coefficients produce; inModel says that it is, and that s.coef holds them.
func (s *solver) iterate(ctx context.Context, inModel bool) error {
	m := s.Moments(0, s.weigher(inModel))
	if !number.IsFinite(m.Deviance) {
		return errNoStart
	}
	for round := 1; round <= s.rounds; round++ {
		if err := parallel.Progress(ctx, "fitting", round, 0); err != nil {
			return err
		}
		rank, before := len(s.Columns), m.Deviance
		var err error
		m, err = s.Factorise(m, s.weigher(inModel))
		if inModel && (err != nil || len(s.Columns) < rank) {
			return s.failure() // the weights have overflowed, or wiped out a column
		}
		if err != nil {
			return err
		}
		step := s.Solve(m.Score)
		expected := floats.Dot(step, m.Score)
		likelyLast := inModel && (s.Linear || s.negligible(expected))
		if m, err = s.advance(step, before, inModel, likelyLast); err != nil {
			return err
		}
		s.iterations = round
		s.overshot = s.overshot || inModel && !s.descend && s.deviance > 2*before
		if s.stops(s.deviance-before, inModel, likelyLast) {
			return s.verdict(expected, inModel)
		}
		inModel = true
		if likelyLast {
			m = s.Moments(0, s.weigher(true))
		}
	}
	return s.failure()
}

// stops is the stopping rule, applied after a step that changed the deviance by so much.
//
// R stops when |change| < 1e-8·(deviance + 0.1), and takes its standard errors from the weights before that step. Its
// printed digits depend on that very round, so ruleOfR stops there too: no sooner, even if the step was expected to be
// the last, and no later. A linear model is solved by its first step, and a second removes the rounding of the normal
// equations. The other rules have no digits to match. They stop as soon as the expected fall is negligible, but never
// after the first step, which starts outside the model, where an equal deviance is mere chance. Fisher scoring with a
// link that is not canonical converges only linearly, so in the last round R's tolerance is accepted from any rule.
func (s *solver) stops(change float64, inModel, likelyLast bool) bool {
	switch {
	case likelyLast && (s.Linear || s.descend):
		return true
	case s.negligible(change) && (inModel || !s.descend):
		return true
	}
	return s.iterations == s.rounds && math.Abs(change) < ruleOfR.tolerance*s.deviance
}

// negligible reports whether a change in deviance is within the tolerance, or within the rounding of a sum of terms as
// large as the weights.
func (s *solver) negligible(change float64) bool {
	return math.Abs(change) <= max(s.tolerance*s.scale(), 1e-15*s.total)
}

// scale is the deviance plus R's 0.1, which lets a perfect fit stop. With tiny weights that 0.1 would swamp the
// deviance and stop the first round, so it shrinks with them.
func (s *solver) scale() float64 { return math.Abs(s.deviance) + min(0.1, 100*s.total) }

// verdict refuses a false convergence: a deviance that stands still although the last step expected it to fall. That
// happens when steps are cut short, or when the means are stuck at the edges of their range.
func (s *solver) verdict(expected float64, inModel bool) error {
	if inModel && !s.Linear && expected > 1e-4*s.scale() {
		return s.failure()
	}
	return nil
}

func (s *solver) failure() error {
	if s.fraction < 1 && s.bounded() {
		return ErrBoundary
	}
	return ErrNotConverged
}

// cutShortAtEdge reports whether only shortened steps kept some mean in its range.
// The likelihood then has no turning point, and standard errors would mean nothing.
func (s *solver) cutShortAtEdge() bool {
	if !s.bounded() || !s.descend && s.fraction == 1 {
		return false
	}
	const margin = 1e-6
	for i, eta := range s.eta {
		mu := s.link.Inverse(eta)
		inside := s.family.allows(mu+margin) && (s.link == Log || s.family.allows(mu-margin))
		if !inside && valueOr(s.weight, i, 1) > 0 {
			return true
		}
	}
	return false
}

// bounded reports whether a finite linear predictor can be out of range.
func (l *likelihood) bounded() bool {
	return l.link == Identity && l.family != Gaussian || l.link == Log && l.family.isBinomial()
}

// weigher weighs the rows at s.eta. For a start outside the model, the score
// becomes the weighted working response, so that the step is the whole solution.
func (s *solver) weigher(inModel bool) linear.Weigher {
	return func(b *linear.Block) float64 {
		eta := b.Of(s.eta)
		deviance := s.evaluate(b, eta)
		if !inModel {
			for i, weight := range b.Weight {
				if weight != 0 {
					b.Score[i] += weight * (eta[i] - valueOr(s.offset, b.From+i, 0))
				}
			}
		}
		return deviance
	}
}

// advance takes a step, halved until the means are in range and, under a descending rule, the deviance does not rise.
// The same pass sums the moments for the next round; after the last step, nothing needs a Gram matrix.
func (s *solver) advance(step []float64, before float64, inModel, likelyLast bool) (linear.Moments, error) {
	from, first := s.eta, 0
	if !inModel {
		from, s.coef = s.offset, make([]float64, s.Width)
	}
	if likelyLast {
		first = len(step)
	}
	s.eta, s.weighedAt, s.fraction = s.weighedAt, s.eta, 1
	for range mostHalvings {
		m := s.Moments(first, func(b *linear.Block) float64 {
			eta := b.Of(s.eta)
			b.Load(eta, from)
			s.AddProduct(b, eta, step)
			return s.evaluate(b, eta)
		})
		rises := s.descend && inModel && m.Deviance > before && !s.negligible(m.Deviance-before)
		if number.IsFinite(m.Deviance) && !rises {
			s.deviance = m.Deviance
			floats.Add(s.coef, s.Coefficients(step))
			return m, nil
		}
		if !inModel {
			return m, errNoStart
		}
		shrink := 0.5
		if s.descend && !number.IsFinite(m.Deviance) {
			shrink = 0.25 // a step to the very edge would stick there
		}
		s.fraction *= shrink
		floats.Scale(shrink, step)
	}
	copy(s.eta, s.weighedAt)
	return linear.Moments{}, s.failure()
}

// findValidStart looks for coefficients that keep every mean in range, where R
// would ask for them. It fits the mean outcome by least squares, with ever more
// weight on the rows that fall outside.
func (s *solver) findValidStart() error {
	low, high := s.family.bounds()
	target := s.link.Apply(min(max(s.meanOutcome(), low+1e-3), high-1e-3))
	weights := s.without(nil).weight
	for range mostHalvings {
		trial := s.Basis
		m, err := trial.Weigh(func(b *linear.Block) float64 {
			for i, weight := range b.Of(weights) {
				b.Weight[i], b.Score[i] = weight, weight*(target-valueOr(s.offset, b.From+i, 0))
			}
			return 0
		})
		if err != nil {
			return err
		}
		step := trial.Solve(m.Score)
		s.eta, s.coef = trial.Product(s.offset, step), trial.Coefficients(step)
		valid := true
		for i, eta := range s.eta {
			if weights[i] > 0 && !s.family.allows(s.link.Inverse(eta)) {
				valid, weights[i] = false, 2*weights[i]
			}
		}
		if valid {
			if _, err := s.Weigh(s.weigher(true)); err != nil {
				return ErrNotConverged // the start's weights overflow
			}
			return nil
		}
	}
	return errNoStart
}
