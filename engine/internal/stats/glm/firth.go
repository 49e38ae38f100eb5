package glm

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"report/engine/base/lists"
	"report/engine/internal/parallel"
	"report/engine/internal/stats/linear"
	"report/engine/internal/stats/newton"
)

const (
	firthRounds = 1000
	longestStep = 5 // in any row's linear predictor
	// The fall in penalised deviance that the next step may still promise.
	firthTolerance     = 1e-17
	firthTestTolerance = 1e-12
	firthRiseTolerance = 1e-7 // as a share of the rise that a test or a limit needs
)

// firth minimises the penalised deviance D − log|X'WX| of a logistic model (Firth
// 1993). The penalty is always that of all columns, even when some are held.
type firth struct {
	*likelihood
	all, free   linear.Basis
	coef        []float64 // of the free columns
	at          weighed
	information *linear.Arrow // X'WX there
	penalised   float64
	fall        float64 // what the next step promises to take off it
	rounds      int
}

// moveTo evaluates the penalised deviance at eta, and stays there if it is at most ceiling.
func (p *firth) moveTo(eta []float64, ceiling float64) bool {
	all, at := p.all, p.weighAt(eta)
	information, err := all.Arrow(at.weights)
	if err != nil || len(all.Columns) < len(p.all.Columns) {
		return false
	}
	penalised := at.deviance - information.LogDeterminant()
	if !(penalised <= ceiling) {
		return false
	}
	p.all, p.at, p.information, p.penalised = all, at, information, penalised
	return true
}

// augmented weighs each row as if half its leverage h were added to both outcomes. The score is then that of the
// penalised likelihood, X'·(y − μ + h·(½ − μ)) (Heinze and Schemper 2002).
func (p *firth) augmented() weighed {
	spread := p.information.Quadratic()
	more := weighed{weights: spread, scores: make([]float64, len(spread))}
	linear.EachBlock(len(spread), func(b *linear.Block) {
		oddsOf(b.Eta, b.Of(p.at.eta))
		for k, odds := range b.Eta {
			i := b.From + k
			hat, other := p.at.weights[i]*spread[i], 1/(1+odds)
			more.scores[i] = p.at.scores[i] + hat*(other-0.5)
			more.weights[i] = p.at.weights[i] + hat*odds*other*other
		}
	})
	return more
}

// quadratic gives the score and the curvature of the penalised likelihood in the working columns of a basis.
func (p *firth) quadratic(basis *linear.Basis) (score []float64, curvature *linear.Arrow, err error) {
	rows := p.augmented()
	curvature, err = basis.Arrow(rows.weights)
	return basis.Cross(rows.scores), curvature, err
}

// minimise takes steps of Fisher scoring until settled accepts the fall that the next step expects.
func (p *firth) minimise(ctx context.Context, start []float64, settled func(fall float64) bool) error {
	if !p.moveTo(start, math.Inf(1)) {
		return ErrNotConverged
	}
	p.coef = make([]float64, p.free.Width)
	for p.rounds = 1; p.rounds <= firthRounds; p.rounds++ {
		if err := parallel.Progress(ctx, "fitting", p.rounds, 0); err != nil {
			return err
		}
		score, curvature, err := p.quadratic(&p.free)
		if err != nil {
			return err
		}
		step := curvature.Solve(score)
		p.fall = floats.Dot(step, score)
		if settled(p.fall) {
			return nil
		}
		if !p.advance(step) {
			break
		}
	}
	return ErrNotConverged
}

// advance takes a step, capped at longestStep and then halved until the penalised deviance does not rise.
func (p *firth) advance(step []float64) bool {
	change := p.free.Product(nil, step)
	fraction := min(1, longestStep/floats.Norm(change, math.Inf(1)))
	ceiling := p.penalised + 1e-9 + 1e-13*math.Abs(p.penalised) // allows for rounding
	for range mostHalvings {
		if p.moveTo(floats.AddScaledTo(make([]float64, len(change)), p.at.eta, fraction, change), ceiling) {
			floats.AddScaled(p.coef, fraction, p.free.Coefficients(step))
			return true
		}
		fraction /= 2
	}
	return false
}

func (f *Fit) maximisePenalised(ctx context.Context) error {
	s := newSolver(f.whole, f.X, f.Offset, carefulRule)
	if _, err := s.Weigh(linear.WithWeights(f.whole.weight)); err != nil {
		return err
	}
	p := firth{likelihood: &f.whole, all: s.Basis, free: s.Basis}
	settled := func(fall float64) bool { return fall < firthTolerance }
	if err := p.minimise(ctx, s.Product(f.Offset, make([]float64, len(s.Columns))), settled); err != nil {
		return err
	}
	s.Basis, s.coef, s.iterations = p.all, p.coef, p.rounds
	s.eta, s.weighedAt, s.deviance = p.at.eta, p.at.eta, p.at.deviance
	if _, err := s.Weigh(p.at.weigh); err != nil {
		return err
	}
	if _, err := p.free.Weigh(p.augmented().weigh); err != nil {
		return err
	}
	f.adopt(s, nil)
	f.penalised, f.covariance = p.penalised, covariance{&p.free, p.free.Inverse(1)}
	return nil
}

// holding gives a minimiser in which some columns are not free.
func (f *Fit) holding(columns []int) *firth {
	free := slices.DeleteFunc(f.solved.Kept(), func(j int) bool { return slices.Contains(columns, j) })
	return &firth{likelihood: &f.whole, all: f.solved.Basis, free: linear.NewBasis(len(f.Y), lists.Pick(f.X, free))}
}

// heldStart gives the linear predictor with some coefficients at a value, and the others where the quadratic
// approximation puts them.
func (f *Fit) heldStart(columns []int, value float64) []float64 {
	s := f.solved
	_, white := f.holdAt(columns, value)
	return s.Product(s.eta, s.Colour(white))
}

// penalisedRise gives the rise in penalised deviance when some coefficients are held at a value.
func (f *Fit) penalisedRise(ctx context.Context, columns []int, value float64) (float64, error) {
	p := f.holding(columns)
	err := p.minimise(ctx, f.heldStart(columns, value), func(fall float64) bool {
		return fall < firthTestTolerance+firthRiseTolerance*max(0, p.penalised-f.penalised)
	})
	return max(0, p.penalised-p.fall-f.penalised), err
}

// penalisedLimit finds where a coefficient's signed root equals a cutoff, or gives NaN.
func (f *Fit) penalisedLimit(ctx context.Context, column int, cutoff float64) float64 {
	p, wald := firth{likelihood: &f.whole, all: f.solved.Basis}, f.Coef[column]+cutoff*f.modelSE(column)
	eta := f.heldStart([]int{column}, wald)
	return newton.SolveLimit(ctx, f.Coef[column], wald, cutoff, func(step []float64) (newton.Quadratic, bool) {
		if step != nil {
			eta = p.all.Product(eta, step)
		}
		if !p.moveTo(eta, math.Inf(1)) {
			return newton.Quadratic{}, false
		}
		score, curvature, err := p.quadratic(&p.all)
		unit := p.all.WorkingRow(linear.Unit(len(f.X), column))
		q := newton.Quadratic{Rise: p.penalised - f.penalised, Score: score, Unit: unit, Solve: curvature.Solve}
		return q, err == nil
	})
}

// PenalisedTest gives the penalised likelihood-ratio statistic of a Firth fit for
// the hypothesis that some coefficients are zero. Aliased ones are passed over.
func (f *Fit) PenalisedTest(ctx context.Context, columns []int) (float64, error) {
	if !f.Firth {
		return 0, errors.New("a penalised test needs method: firth")
	}
	return f.penalisedRise(ctx, f.estimable(columns), 0)
}

func (f *Fit) estimable(columns []int) []int {
	return slices.DeleteFunc(slices.Clone(columns), func(j int) bool { return f.Status[j] == Aliased })
}
