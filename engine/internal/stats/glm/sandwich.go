package glm

import (
	"errors"
	"math"
	"slices"

	"report/engine/internal/parallel"
	"report/engine/internal/stats/linear"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Errors is a way to estimate the covariance of the coefficients.
type Errors int

// The ways. With clusters, ModelBased means HC1 for a linear model and HC0
// otherwise, as in R's sandwich package.
const (
	ModelBased Errors = iota
	HC0
	HC1
	HC3
)

var errFullLeverage = errors.New(
	"HC3 is undefined, because one row or cluster alone decides a coefficient: use HC0 or HC1")

func (p *Problem) robust() bool { return p.Errors != ModelBased || p.Clusters != nil }

// sandwich gives the robust covariance of Huber and White for the working columns: B·M·B, where the bread B is
// (X'WX)⁻¹ and the meat M is Σ u·u' over the scores u of the rows or of the clusters (Zeileis 2006).
func (f *Fit) sandwich() ([][]float64, error) {
	weights := f.solved.lastWeights()
	scores := f.Residuals(WorkingResidual)
	for i, weight := range weights {
		scores[i] *= weight
		if weight == 0 {
			scores[i] = 0
		}
	}
	meatOf := f.rowMeat
	if f.Meat != nil {
		meatOf = f.givenMeat
	} else if f.Clusters != nil {
		meatOf = func(scores []float64) ([][]float64, float64, error) { return f.clusterMeat(scores, weights) }
	}
	lower, scale, err := meatOf(scores)
	if err != nil {
		return nil, err
	}
	p := len(lower)
	half := linear.Matrix(p, p)
	for j := range p {
		row := make([]float64, p)
		for k := range row {
			row[k] = scale * lower[max(j, k)][min(j, k)]
		}
		for k, value := range f.solved.Solve(row) {
			half[k][j] = value
		}
	}
	for j, row := range half {
		half[j] = f.solved.Solve(row)
	}
	return half, nil
}

// rowMeat gives the lower triangle of the meat, and the factor to multiply it by. HC1's is n/(n − rank), and HC3
// divides each score by 1 − leverage (MacKinnon and White 1985).
func (f *Fit) rowMeat(scores []float64) (lower [][]float64, scale float64, err error) {
	if f.Errors == HC3 {
		for i, hat := range f.Leverages() {
			if hat == 1 {
				return nil, 0, errFullLeverage
			}
			scores[i] /= 1 - hat
		}
	}
	for i, score := range scores {
		if score != 0 {
			scores[i] = score * score / valueOr(f.Freq, i, 1)
		}
	}
	scale = 1
	if f.Errors == HC1 {
		scale = float64(f.Nobs) / float64(f.DFResidual)
	}
	return f.solved.Gram(0, scores), scale, nil
}

// givenMeat is rowMeat by the problem's own rule. It goes down each column, since a cluster's rows may lie anywhere.
func (f *Fit) givenMeat(scores []float64) (lower [][]float64, scale float64, err error) {
	totals := linear.Matrix(len(f.solved.Columns), int(slices.Max(f.Clusters))+1)
	parallel.Each(len(totals), func(j int) {
		column, total := f.solved.Columns[j], totals[j]
		for row, cluster := range f.Clusters {
			total[cluster] += column.At(row) * scores[row]
		}
	})
	return f.Meat(totals), 1, nil
}

// clusterMeat is rowMeat for G clusters (Zeileis, Köll and Graham 2020). The factor is G/(G − 1), for HC1 times
// (n − 1)/(n − rank).
func (f *Fit) clusterMeat(scores, weights []float64) (lower [][]float64, scale float64, err error) {
	s, p := f.solved, len(f.solved.Columns)
	clusters := f.clusterRows()
	if len(clusters) < 2 {
		return nil, 0, errors.New("clustered errors need at least two clusters")
	}
	lower = linear.Matrix(p, p)
	var bread [][]float64
	if f.Errors == HC3 {
		bread = s.Inverse(1)
	}
	for _, rows := range clusters {
		if f.Errors == HC3 && p > 0 {
			inflate := f.inflateByColumns
			if len(rows) < p {
				inflate = f.inflateByRows
			}
			if err := inflate(scores, rows, weights, bread); err != nil {
				return nil, 0, err
			}
		}
		total := s.CrossRows(rows, func(i int) float64 { return scores[i] })
		linear.AddOuter(lower, 1, total)
	}
	scale = float64(len(clusters)) / float64(len(clusters)-1)
	if f.Errors == HC3 {
		scale = 1
	} else if f.Errors == HC1 || f.Errors == ModelBased && f.isLinear() {
		scale *= float64(f.Nobs-1) / float64(f.DFResidual)
	}
	return lower, scale, nil
}

// clusterRows lists the rows of each cluster that carries weight.
func (f *Fit) clusterRows() [][]int {
	clusters := make([][]int, slices.Max(f.Clusters)+1)
	for i, cluster := range f.Clusters {
		if valueOr(f.whole.weight, i, 1) > 0 {
			clusters[cluster] = append(clusters[cluster], i)
		}
	}
	return slices.DeleteFunc(clusters, func(rows []int) bool { return rows == nil })
}

// inflateByRows multiplies the scores of a cluster's rows by (I − X·bread·X'W)⁻¹, as
// the sandwich package does.
func (f *Fit) inflateByRows(scores []float64, rows []int, weights []float64, bread [][]float64) error {
	s, own := f.solved, make([]float64, len(rows))
	system := mat.NewDense(len(rows), len(rows), nil)
	for a, i := range rows {
		own[a] = scores[i] / valueOr(f.Freq, i, 1)
		equation, pull := system.RawRowView(a), s.TimesRow(bread, i, 1)
		equation[a] = 1
		for b, k := range rows {
			s.EachEntry(k, func(j int, x float64) { equation[b] -= pull[j] * x * weights[k] })
		}
	}
	inflated, err := solveInflation(system, own)
	for a, score := range inflated {
		scores[rows[a]] = score * valueOr(f.Freq, rows[a], 1)
	}
	return err
}

// inflateByColumns is inflateByRows for a large cluster. Woodbury's identity leaves
// a system the size of the bread.
func (f *Fit) inflateByColumns(scores []float64, rows []int, weights []float64, bread [][]float64) error {
	s := f.solved
	score := s.CrossRows(rows, func(i int) float64 { return weights[i] * scores[i] / valueOr(f.Freq, i, 1) })
	p := len(score)
	length := make([]float64, p) // scales the system, so that units do not matter
	system := mat.NewDense(p, p, nil)
	for j := range p {
		length[j] = s.InversePivot(j)
		system.Set(j, j, 1)
	}
	for _, i := range rows {
		pull := s.TimesRow(bread, i, weights[i])
		floats.Div(pull, length)
		s.EachEntry(i, func(j int, x float64) { floats.AddScaled(system.RawRowView(j), -x*length[j], pull) })
	}
	floats.Mul(score, length)
	inflated, err := solveInflation(system, score)
	if err != nil {
		return err
	}
	shift := s.Solve(floats.DivTo(score, inflated, length))
	for _, i := range rows {
		s.EachEntry(i, func(j int, x float64) { scores[i] += valueOr(f.Freq, i, 1) * x * shift[j] })
	}
	return nil
}

// solveInflation solves a system of the identity less leverages, unless those cancel it.
func solveInflation(system *mat.Dense, right []float64) ([]float64, error) {
	var lu mat.LU
	var solution mat.VecDense
	lu.Factorize(system)
	singular := lu.Cond() > 1e12*min(1, mat.Norm(system, math.Inf(1)))
	if singular || lu.SolveVecTo(&solution, false, mat.NewVecDense(len(right), right)) != nil {
		return nil, errFullLeverage
	}
	return solution.RawVector().Data, nil
}
