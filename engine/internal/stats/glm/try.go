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
)

// Change takes columns out of a model, by position, and appends others.
type Change struct {
	Drop []int
	Add  []Column
}

// Trial is the result of a Change.
type Trial struct {
	Deviance, AIC float64
	Rank          int
}

// Try fits the models that differ from f by each change, far quicker than Estimate
// would. Differences of deviance are right to about six digits. Theta is held.
func (f *Fit) Try(ctx context.Context, changes []Change) ([]Trial, error) {
	if f.Firth {
		return nil, errors.New("models fitted with method: firth cannot be compared by deviance or AIC")
	}
	droppable := f.droppable()
	return parallel.Map(ctx, "comparing models", changes, func(ctx context.Context, change Change) (Trial, error) {
		if len(change.Drop) == 0 && !f.Unchecked {
			return f.tryAdding(ctx, change.Add)
		}
		if droppable(change) {
			if deviance, ok := f.tryDropping(change.Drop); ok {
				return f.trial(deviance, f.Rank-len(change.Drop)), nil
			}
		}
		x := append(lists.Pick(f.X, lists.UpTo(len(f.X), change.Drop...)), change.Add...)
		s, err := leastDeviance(ctx, f.whole, x, f.Offset, nil)
		return f.trial(s.deviance, len(s.Columns)), err
	})
}

// trial gives the AIC from the change in deviance, which is −2·Δℓ, or n·log of its ratio for the Gaussian family.
func (f *Fit) trial(deviance float64, rank int) Trial {
	rise := deviance - f.Deviance
	if f.Family == Gaussian {
		rise = float64(f.Nobs) * math.Log(deviance/f.Deviance)
	}
	return Trial{Deviance: deviance, AIC: f.AIC + rise + 2*float64(rank-f.Rank), Rank: rank}
}

// droppable tells the changes that do no more than hold some coefficients at 0. Those must be finite, which leaves the
// separated rows separated, and no part of an aliased column, which dropping them would set free.
func (f *Fit) droppable() func(Change) bool {
	parts := f.solved.NullSpace(lists.UpTo(len(f.X))).ByColumn
	tied := func(j int) bool { return f.Status[j] != Finite || floats.Norm(parts[j], 1) > 0 }
	return func(c Change) bool { return !f.Unchecked && len(c.Add) == 0 && !slices.ContainsFunc(c.Drop, tied) }
}

// holdAt is Hold for some coefficients at one value.
func (f *Fit) holdAt(columns []int, value float64) (held [][]float64, white []float64) {
	return f.solved.Hold(columns, lists.Map(columns, func(j int) float64 { return value - f.Coef[j] }))
}

// tryDropping refits from a warm start.
func (f *Fit) tryDropping(columns []int) (float64, bool) {
	s := f.solved
	held, white := f.holdAt(columns, 0)
	n := warmStart{solver: s, space: &s.Basis, held: held, tolerance: s.warmTolerance()}
	return n.minimise(white)
}

// remembered is what every added column needs of a fit.
type remembered struct {
	weights, scores []float64 // of the rows: the last solve's, and the final ones
	score           []float64 // of the working columns
}

func (s *solver) remember() remembered {
	scores := s.weighAt(s.eta).scores
	return remembered{weights: s.lastWeights(), scores: scores, score: s.Cross(scores)}
}

// tryAdding leaves the separated rows out, since more columns keep them separated.
// They still count towards the rank.
func (f *Fit) tryAdding(ctx context.Context, columns []Column) (Trial, error) {
	x := slices.Concat(f.X, columns)
	deviance, rank, ok := f.solved.addWarm(columns, f.remembered())
	if !ok {
		s, err := leastDeviance(ctx, f.solved.likelihood, x, f.Offset, nil)
		if err != nil {
			return Trial{}, err
		}
		deviance, rank = s.deviance, len(s.Columns)
	}
	if gained := rank - len(f.solved.Columns); gained == len(columns) || !f.Separated() {
		return f.trial(deviance, f.Rank+gained), nil
	}
	whole := linear.NewBasis(len(f.Y), x)
	_, err := whole.Weigh(linear.WithWeights(f.whole.weight))
	return f.trial(deviance, len(whole.Columns)), err
}

// addWarm refits with more columns from a warm start.
func (s *solver) addWarm(columns []Column, at remembered) (deviance float64, rank int, ok bool) {
	space, m, ok := s.border(columns, at)
	if !ok {
		return 0, 0, false
	}
	n := warmStart{solver: s, space: &space, slope: space.Whiten(m.Score), tolerance: s.warmTolerance()}
	deviance, ok = n.minimise(slices.Clone(n.slope))
	return deviance, space.Rank(), ok
}

// border extends the fit's Cholesky factor by more columns, passing over empty ones. It fails on any other that is too
// close to the rest.
func (s *solver) border(columns []Column, at remembered) (space linear.Basis, m linear.Moments, ok bool) {
	space = s.Bordered(columns)
	m.Gram = space.Gram(len(s.Columns), at.weights)
	m.Score = slices.Concat(at.score, linear.NewDesign(s.Rows, space.Columns[len(s.Columns):]).Cross(at.scores))
	for _, row := range m.Gram[len(s.Columns):] {
		if space.Extend(row) != nil && row[len(row)-1] != 0 {
			return space, m, false
		}
	}
	return space, m, true
}
