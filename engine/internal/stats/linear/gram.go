package linear

import (
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/gonum"
	"gonum.org/v1/gonum/floats"
)

// Moments are the sums over rows from which one least-squares step is made.
type Moments struct {
	Deviance float64
	Score    []float64   // X'·score
	Gram     [][]float64 // the lower triangle of X'·W·X
}

// Weigher fills in a block's Weight and Score, and gives its deviance. It is called on several blocks at once.
type Weigher func(b *Block) float64

// WithWeights weighs rows by a column, where nil stands for ones.
func WithWeights(weights []float64) Weigher {
	return func(b *Block) float64 {
		copy(b.Weight, b.Of(weights))
		clear(b.Score)
		return 0
	}
}

// Moments sums the deviance, X'·score and X'·W·X in one pass over the rows. It leaves out the rows of the Gram matrix
// before first; with all of them left out, the pass is several times quicker.
func (d *Design) Moments(first int, weigh Weigher) Moments {
	p := len(d.Columns)
	stride := p + 1
	width := 1 + stride
	if first < p {
		width += stride * stride
	}
	sums := Sweep(d.Rows, width, func(b *Block, sums []float64) {
		sums[0] += weigh(b)
		d.AddCross(b, sums[1:], b.Score)
		if first < p {
			d.addGram(b, sums[1+stride:], first)
		}
	})
	m := Moments{Deviance: sums[0], Score: sums[1:stride]}
	if first < p {
		m.Gram = fold(sums[1+stride:], p, first)
	}
	return m
}

// Gram is Moments for X'·W·X alone.
func (d *Design) Gram(first int, weights []float64) [][]float64 {
	p := len(d.Columns)
	return fold(Sweep(d.Rows, (p+1)*(p+1), func(b *Block, sums []float64) {
		copy(b.Weight, b.Of(weights))
		d.addGram(b, sums, first)
	}), p, first)
}

// Cross gives X'·vector.
func (d *Design) Cross(vector []float64) []float64 {
	p := len(d.Columns)
	return Sweep(d.Rows, p+1, func(b *Block, sums []float64) { d.AddCross(b, sums, b.Of(vector)) })[:p]
}

// fold gives the lower triangle of a matrix whose entries were added on either side.
func fold(square []float64, p, first int) [][]float64 {
	lower := make([][]float64, p)
	for j := first; j < p; j++ {
		lower[j] = square[j*(p+1):][:j+1]
		for k := range j {
			lower[j][k] += square[k*(p+1)+j]
		}
	}
	return lower
}

// addGram adds the block's X'·W·X to square, each pair of columns once. Of two dense columns the later one takes the
// weights, so those before first need none.
func (d *Design) addGram(b *Block, square []float64, first int) {
	n, stride := len(b.Weight), len(d.Columns)+1
	earlier, _ := slices.BinarySearch(d.dense, first)
	later := d.dense[earlier:]
	space := room(&b.floats, (len(later)+1)*(n+1))
	weighted, products := space[:len(later)*n], space[len(later)*n:]
	for k, j := range later {
		floats.MulTo(weighted[k*n:][:n], b.Weight, b.Of(d.Columns[j].Values))
	}
	for k, j := range d.dense {
		from := max(k-earlier, 0)
		timesRows(products[:len(later)-from], weighted[from*n:], b.Of(d.Columns[j].Values))
		for i, other := range later[from:] {
			square[other*stride+j] += products[i]
		}
	}
	d.addFactorGram(b, square, first, space[:n])
}

// timesRows gives the product of v with each row of a matrix. Dgemv is quick only for four rows at a time.
func timesRows(products, matrix, v []float64) {
	n, byFours := len(v), len(products)&^3
	gonum.Implementation{}.Dgemv(blas.NoTrans, byFours, n, 1, matrix, n, v, 1, 0, products, 1)
	for i := byFours; i < len(products); i++ {
		products[i] = floats.Dot(matrix[i*n:][:n], v)
	}
}

// addFactorGram adds the pairs that involve a factor. It needs room for one column.
func (d *Design) addFactorGram(b *Block, square []float64, first int, weighted []float64) {
	n, stride := len(b.Weight), len(d.Columns)+1
	places := room(&b.places, len(d.factors)*n)
	for g, f := range d.factors {
		at := f.locate(b, places[g*n:])
		floats.MulTo(weighted, b.Weight, b.Of(f.values))
		for _, j := range d.dense {
			if max(j, f.last) >= first {
				scatter(square[j*stride:], at, weighted, b.Of(d.Columns[j].Values))
			}
		}
		if f.last < first {
			continue
		}
		for h, other := range d.factors[:g+1] {
			otherAt, otherValues := places[h*n:][:n], b.Of(other.values)
			for i, j := range at {
				square[int(j)*stride+int(otherAt[i])] += weighted[i] * otherValues[i]
			}
		}
	}
}
