package elasticnet

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"report/engine/base/lists"
	"report/engine/internal/parallel"
	"report/engine/internal/stats/glm"
	"report/engine/internal/stats/linear"
)

// Tuning is the mean held-out deviance at each step of a path, with its standard error.
type Tuning struct {
	Path     Path
	Mean, SE []float64
	// Least is the step with the least mean, and Simplest the first whose mean is within a standard error of that.
	Least, Simplest int
}

// Tune cross-validates the path. Each fold lists the rows that it holds out. As in cv.glmnet, a fold has a path of its
// own, which is read at the whole sample's values of λ.
func Tune(ctx context.Context, p Problem, folds [][]int32) (*Tuning, error) {
	fit := func(ctx context.Context, held []int32) (Path, error) {
		rest := p
		rest.Weights = slices.Clone(p.Weights)
		for _, row := range held {
			rest.Weights[row] = 0
		}
		path, err := fitPath(ctx, rest, len(p.Y)-len(held))
		if err != nil && held != nil {
			err = fmt.Errorf("with a fold held out, %w", err)
		}
		return path, err
	}
	paths, err := parallel.Map(ctx, "tuning the penalty", append([][]int32{nil}, folds...), fit)
	if err != nil {
		return nil, err
	}
	t := &Tuning{Path: paths[0]}
	byFold := make([][][]float64, len(folds))
	parallel.Each(len(folds), func(k int) { byFold[k] = p.heldOut(folds[k], paths[k+1], t.Path) })
	for step := range t.Path {
		// The error is that of the folds' means, unless folds have under three rows, when it is that of the rows.
		var losses, weights []float64
		for k, held := range folds {
			own, counts := byFold[k][step], lists.Pick(p.Weights, held)
			if len(p.Y) < 3*len(folds) {
				losses, weights = append(losses, own...), append(weights, counts...)
			} else if total := floats.Sum(counts); total > 0 {
				losses, weights = append(losses, stat.Mean(own, counts)), append(weights, total)
			}
		}
		mean, variance := stat.PopMeanVariance(losses, weights)
		t.Mean, t.SE = append(t.Mean, mean), append(t.SE, math.Sqrt(variance/float64(len(losses)-1)))
	}
	t.Least = floats.MinIdx(t.Mean)
	t.Simplest = slices.IndexFunc(t.Mean, func(mean float64) bool { return mean <= t.Mean[t.Least]+t.SE[t.Least] })
	if t.Simplest < 0 {
		return nil, ErrConstant // only one fold has any weight
	}
	return t, nil
}

// heldOut gives the deviance of some rows, at each λ of the whole sample's path, under the path fitted without them.
func (p Problem) heldOut(rows []int32, fitted, whole Path) [][]float64 {
	const surest = 1e-5 // so that one confident mistake does not decide everything
	design := linear.NewDesign(len(rows), linear.PickRows(p.X, rows))
	offset := lists.Pick(p.Offset, rows)
	return lists.Map(whole, func(step Step) []float64 {
		losses := design.Product(offset, fitted.at(step.Lambda))
		for i, eta := range losses {
			mean := p.Link.Inverse(eta)
			if p.Family == glm.Binomial {
				mean = min(max(mean, surest), 1-surest)
			}
			losses[i] = p.Family.Deviance(p.Y[rows[i]], mean)
		}
		return losses
	})
}
