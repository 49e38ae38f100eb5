package linear

import (
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Design is a matrix X arranged for products, one block of rows at a time.
type Design struct {
	Rows    int
	Columns []Column
	dense   []int // the columns that belong to no factor
	factors []factor
}

// factor is a run of columns of which at most one is not zero in any row.
type factor struct {
	codes  []int32
	values []float64
	last   int     // its last column
	column []int32 // of each code; the last entry serves all higher codes
}

// Fewer indicators than this are quicker to multiply than to look up.
const fewestIndicators = 3

// NewDesign arranges columns of the given length. It shares their slices.
func NewDesign(rows int, columns []Column) *Design {
	d := &Design{Rows: rows, Columns: slices.Clone(columns)}
	for j := 0; j < len(columns); {
		run := indicatorRun(columns[j:])
		if run >= fewestIndicators {
			d.factors = append(d.factors, newFactor(columns, j, j+run-1))
			j += run
			continue
		}
		d.Columns[j] = columns[j].Expanded()
		d.dense = append(d.dense, j)
		j++
	}
	return d
}

// indicatorRun counts the leading columns that make one factor.
func indicatorRun(columns []Column) int {
	first, n := columns[0], 1
	for len(first.Codes) > 0 && n < len(columns) && columns[n].Level > columns[n-1].Level &&
		sameSlice(columns[n].Codes, first.Codes) && sameSlice(columns[n].Values, first.Values) {
		n++
	}
	return n
}

func sameSlice[T any](a, b []T) bool {
	return len(a) == len(b) && (len(a) == 0 || &a[0] == &b[0])
}

// newFactor sends the codes without a column to a spare one, just past the last.
func newFactor(columns []Column, first, last int) factor {
	f := factor{codes: columns[first].Codes, values: columns[first].Values, last: last}
	f.column = slices.Repeat([]int32{int32(len(columns))}, int(columns[last].Level)+2)
	for j := first; j <= last; j++ {
		f.column[columns[j].Level] = int32(j)
	}
	return f
}

// locate gives, for each row of the block, the column in which it is not zero.
func (f *factor) locate(b *Block, places []int32) []int32 {
	codes, highest := f.codes[b.From:b.To], uint32(len(f.column)-1)
	places = places[:len(codes)]
	for i, code := range codes {
		places[i] = f.column[min(uint32(code), highest)]
	}
	return places
}

// AddProduct adds X·coef to the block's vector.
func (d *Design) AddProduct(b *Block, vector, coef []float64) {
	waiting := make([]int, 0, 4)
	for _, j := range d.dense {
		if coef[j] != 0 {
			waiting = append(waiting, j)
		}
		if len(waiting) == 4 {
			d.addFour(b, vector, coef, waiting)
			waiting = waiting[:0]
		}
	}
	for _, j := range waiting {
		floats.AddScaled(vector, coef[j], b.Of(d.Columns[j].Values))
	}
	if len(d.factors) == 0 {
		return
	}
	padded := room(&b.floats, len(coef)+1)
	padded[copy(padded, coef)] = 0
	for _, f := range d.factors {
		values := b.Of(f.values)
		for i, j := range f.locate(b, room(&b.places, blockRows)) {
			vector[i] += padded[j] * values[i]
		}
	}
}

// addFour adds the part of four dense columns, in one pass over the vector where AddScaled would make four.
func (d *Design) addFour(b *Block, vector, coef []float64, columns []int) {
	values := func(k int) []float64 { return b.Of(d.Columns[columns[k]].Values)[:len(vector)] }
	x0, x1, x2, x3 := values(0), values(1), values(2), values(3)
	c0, c1, c2, c3 := coef[columns[0]], coef[columns[1]], coef[columns[2]], coef[columns[3]]
	for i := range vector {
		vector[i] += (c0*x0[i] + c1*x1[i]) + (c2*x2[i] + c3*x3[i])
	}
}

// Product gives offset + X·coef.
func (d *Design) Product(offset, coef []float64) []float64 {
	result := make([]float64, d.Rows)
	EachBlock(d.Rows, func(b *Block) {
		b.Load(b.Of(result), offset)
		d.AddProduct(b, b.Of(result), coef)
	})
	return result
}

// AddCross adds X'·vector to sums, which has a place for the spare column too.
func (d *Design) AddCross(b *Block, sums, vector []float64) {
	for _, j := range d.dense {
		sums[j] += floats.Dot(vector, b.Of(d.Columns[j].Values))
	}
	for _, f := range d.factors {
		scatter(sums, f.locate(b, room(&b.places, blockRows)), vector, b.Of(f.values))
	}
}

func scatter(sums []float64, places []int32, a, b []float64) {
	a, b = a[:len(places)], b[:len(places)]
	for i, place := range places {
		sums[place] += a[i] * b[i]
	}
}

// Entries gives the most that a row has of entries that are not zero.
func (d *Design) Entries() int { return len(d.dense) + len(d.factors) }

// EachEntry visits the entries of a row that are not zero.
func (d *Design) EachEntry(row int, visit func(column int, value float64)) {
	for _, j := range d.dense {
		if value := d.Columns[j].At(row); value != 0 {
			visit(j, value)
		}
	}
	for _, f := range d.factors {
		if j := int(f.column[min(uint32(f.codes[row]), uint32(len(f.column)-1))]); j < len(d.Columns) {
			visit(j, Column{Values: f.values}.At(row))
		}
	}
}

// Quadratic gives x'·v·x for each row x, where v is symmetric.
func (d *Design) Quadratic(v [][]float64) []float64 {
	// A dense column takes both halves of its products with factors and earlier columns.
	shares := make([][]float64, len(d.dense))
	for k, j := range d.dense {
		shares[k] = floats.ScaleTo(make([]float64, len(v)), 2, v[j])
		shares[k][j] = v[j][j]
		for _, later := range d.dense[k+1:] {
			shares[k][later] = 0
		}
	}
	result := make([]float64, d.Rows)
	EachBlock(d.Rows, func(b *Block) {
		for k, j := range d.dense {
			clear(b.Eta)
			d.AddProduct(b, b.Eta, shares[k])
			floats.Mul(b.Eta, b.Of(d.Columns[j].Values))
			floats.Add(b.Of(result), b.Eta)
		}
		d.addFactorQuadratic(b, b.Of(result), v)
	})
	return result
}

// addFactorQuadratic adds the part of quadratic that comes from pairs of factors.
func (d *Design) addFactorQuadratic(b *Block, result []float64, v [][]float64) {
	n, spare := len(result), int32(len(v))
	places := room(&b.places, len(d.factors)*n)
	for g, f := range d.factors {
		at, values := f.locate(b, places[g*n:]), b.Of(f.values)
		for h, other := range d.factors[:g+1] {
			otherAt, otherValues, times := places[h*n:][:n], b.Of(other.values), float64(min(g-h+1, 2))
			for i, j := range at {
				if k := otherAt[i]; max(j, k) < spare {
					result[i] += times * v[j][k] * values[i] * otherValues[i]
				}
			}
		}
	}
}

// CrossRows gives X'·v over some rows.
func (d *Design) CrossRows(rows []int, v func(i int) float64) []float64 {
	sums := make([]float64, len(d.Columns))
	for _, i := range rows {
		d.EachEntry(i, func(j int, x float64) { sums[j] += x * v(i) })
	}
	return sums
}

// TimesRow gives a symmetric matrix times a multiple of one row.
func (d *Design) TimesRow(symmetric [][]float64, row int, multiple float64) []float64 {
	product := make([]float64, len(symmetric))
	d.EachEntry(row, func(j int, x float64) { floats.AddScaled(product, x*multiple, symmetric[j]) })
	return product
}
