package linear

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Arrow is a factorised Gram matrix G = X'WX that costs little however many levels its widest factor has.
//
// No two of a factor's columns share a row. With those columns first, G has the shape of an arrow, [D B'; B C] with a
// diagonal D, and all that is left to factorise is the Schur complement S = C − B·D⁻¹·B', which is the Gram matrix of
// the other columns about their means in each level. So the work grows with the number of levels, where that of a
// whole Cholesky factor grows with its cube.
type Arrow struct {
	from, to     int         // the factor's columns
	levels, rest *Design     // those columns, and the others
	totals       []float64   // D
	means        [][]float64 // B·D⁻¹: for each other column, its mean in each level
	within       *Cholesky   // of S
}

var errSingular = errors.New("the weights leave nothing of a column")

// Arrow factorises the Gram matrix of the working columns. If too much of one cancels, Weigh first replaces it.
func (b *Basis) Arrow(weights []float64) (*Arrow, error) {
	if a, growth := b.arrow(weights); growth < mostGrowth {
		return a, nil
	}
	if _, err := b.Weigh(WithWeights(weights)); err != nil {
		return nil, err
	}
	if a, growth := b.arrow(weights); growth < 1/roundingTolerance {
		return a, nil
	}
	return nil, errSingular
}

// ArrowGram is X'WX in its three parts.
type ArrowGram struct {
	From, To int         // the factor's columns
	Diagonal []float64   // D
	Border   [][]float64 // B, with a row for each other column
	Corner   [][]float64 // the lower triangle of C
}

// ArrowGram sums X'WX about the widest factor that has at least so many columns. Without one, all is in the corner.
func (d *Design) ArrowGram(weights []float64, fewest int) ArrowGram {
	return d.split(fewest).gram(weights)
}

func (d *Design) split(fewest int) *Arrow {
	a := new(Arrow)
	for j := 0; j < len(d.Columns); {
		run := indicatorRun(d.Columns[j:])
		if run >= max(fewest, fewestIndicators) && run > a.to-a.from {
			a.from, a.to = j, j+run
		}
		j += run
	}
	a.levels = NewDesign(d.Rows, d.Columns[a.from:a.to])
	a.rest = NewDesign(d.Rows, slices.Concat(d.Columns[:a.from], d.Columns[a.to:]))
	return a
}

func (a *Arrow) gram(weights []float64) ArrowGram {
	corner, sums := a.rest.Gram(0, weights), a.sumByLevel(weights)
	return ArrowGram{a.from, a.to, sums[len(corner)], sums[:len(corner)], corner}
}

// arrow also gives the greatest ratio of the terms that cancelled in a pivot to the pivot itself.
func (d *Design) arrow(weights []float64) (a *Arrow, growth float64) {
	a = d.split(0)
	parts := a.gram(weights)
	gram, sums := parts.Corner, parts.Border
	a.totals = parts.Diagonal
	squares := make([]float64, len(gram))
	for j, row := range gram {
		squares[j] = row[j]
		a.means = append(a.means, floats.DivTo(make([]float64, len(a.totals)), sums[j], a.totals))
		for k, means := range a.means {
			row[k] -= floats.Dot(sums[j], means)
		}
	}
	a.within = Factorise(gram, roundingTolerance)
	if a.within.Rank() < len(gram) {
		return a, math.Inf(1)
	}
	a.within.squares = squares // so that gross counts what cancelled in S too
	for _, row := range a.within.lower {
		growth = max(growth, a.within.gross(row))
	}
	return a, growth
}

// sumByLevel gives the rows of B, and then D.
func (a *Arrow) sumByLevel(weights []float64) [][]float64 {
	others, stride := len(a.rest.Columns), len(a.levels.Columns)+1 // with the spare level
	cells := Sweep(a.rest.Rows, (others+2)*stride, func(b *Block, sums []float64) {
		for _, wide := range a.levels.factors { // one, or none
			places := room(&b.places, 2*blockRows)
			at, own := wide.locate(b, places), floats.MulTo(b.Weight, b.Of(weights), b.Of(wide.values))
			scatter(sums[(others+1)*stride:], at, own, b.Of(wide.values))
			for _, j := range a.rest.dense {
				scatter(sums[j*stride:], at, own, b.Of(a.rest.Columns[j].Values))
			}
			for _, f := range a.rest.factors {
				values := b.Of(f.values)
				for i, j := range f.locate(b, places[blockRows:]) {
					sums[int(j)*stride+int(at[i])] += own[i] * values[i]
				}
			}
		}
	})
	var sums [][]float64
	for row := range slices.Chunk(cells, stride) {
		sums = append(sums, row[:stride-1])
	}
	return slices.Delete(sums, others, others+1) // the spare column's
}

// LogDeterminant gives log|G| = Σ log D + log|S|.
func (a *Arrow) LogDeterminant() float64 {
	sum := a.within.LogDeterminant()
	for _, total := range a.totals {
		sum += math.Log(total)
	}
	return sum
}

// Solve gives G⁻¹·v, by block elimination.
func (a *Arrow) Solve(v []float64) []float64 {
	own, others := v[a.from:a.to], slices.Concat(v[:a.from], v[a.to:])
	for j, means := range a.means {
		others[j] -= floats.Dot(means, own)
	}
	own, others = floats.DivTo(make([]float64, len(own)), own, a.totals), a.within.Solve(others)
	for j, means := range a.means {
		floats.AddScaled(own, -others[j], means)
	}
	return slices.Insert(others, a.from, own...)
}

// Quadratic gives x'·G⁻¹·x for each row x. If the row has v in a level with the means m, and z in the other columns,
// that is z'·S⁻¹·z + v·(v·(1/D + m'·S⁻¹·m) − 2·z'·S⁻¹·m).
func (a *Arrow) Quadratic() []float64 {
	inverse, levels := a.within.Inverse(1), len(a.totals)
	own, shared := make([]float64, levels+1), Matrix(len(inverse)+1, levels+1) // the spare places stay 0
	for level, total := range a.totals {
		own[level] = 1 / total
	}
	for j, row := range inverse {
		for k, means := range a.means {
			floats.AddScaled(shared[j][:levels], row[k], means)
		}
		for level, mean := range a.means[j] {
			own[level] += mean * shared[j][level]
		}
	}
	result := a.rest.Quadratic(inverse)
	for _, wide := range a.levels.factors {
		EachBlock(len(result), func(b *Block) {
			at := wide.locate(b, room(&b.places, 2*blockRows))
			a.timesByLevel(b, b.Eta, shared, at)
			for i, v := range b.Of(wide.values) {
				result[b.From+i] += v * (v*own[at[i]] - 2*b.Eta[i])
			}
		})
	}
	return result
}

// timesByLevel multiplies each row's other columns by the coefficients of its level.
func (a *Arrow) timesByLevel(b *Block, products []float64, coef [][]float64, at []int32) {
	clear(products)
	for _, j := range a.rest.dense {
		for i, z := range b.Of(a.rest.Columns[j].Values) {
			products[i] += z * coef[j][at[i]]
		}
	}
	for _, f := range a.rest.factors {
		values := b.Of(f.values)
		for i, j := range f.locate(b, b.places[blockRows:]) {
			products[i] += values[i] * coef[j][at[i]]
		}
	}
}
