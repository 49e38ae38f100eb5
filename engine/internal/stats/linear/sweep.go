package linear

import (
	"sync"

	"gonum.org/v1/gonum/floats"

	"report/engine/internal/parallel"
)

const (
	blockRows   = 256     // a block of every column stays in the processor's cache
	pieceRows   = 4096    // the least work worth handing to another core
	wideSums    = 1024    // a row that adds to so many sums, as in a wide Gram matrix, is twice that work
	mostPieces  = 32      // that one sweep is cut into
	mostPartial = 1 << 22 // numbers in the pieces' partial sums together
)

// Block is a run of rows, with room to work on them.
type Block struct {
	From, To           int
	Eta, Weight, Score []float64
	ones               []float64
	vectors            [4][blockRows]float64
	floats             []float64
	places             []int32
}

var blocks = sync.Pool{New: func() any {
	b := new(Block)
	floats.AddConst(1, b.vectors[3][:])
	return b
}}

func (b *Block) moveTo(from, to int) {
	n := to - from
	b.From, b.To = from, to
	b.Eta, b.Weight, b.Score, b.ones = b.vectors[0][:n], b.vectors[1][:n], b.vectors[2][:n], b.vectors[3][:n]
}

// Of gives the block's part of a column, where nil stands for ones.
func (b *Block) Of(values []float64) []float64 {
	if values == nil {
		return b.ones
	}
	return values[b.From:b.To]
}

// Load copies the block's part of a column, where nil stands for zeros.
func (b *Block) Load(into, values []float64) {
	if values == nil {
		clear(into)
	} else {
		copy(into, b.Of(values))
	}
}

// room gives n places of a buffer, whatever they hold.
func room[T any](buffer *[]T, n int) []T {
	if len(*buffer) < n {
		*buffer = make([]T, n)
	}
	return (*buffer)[:n]
}

// Sweep visits all rows in blocks, on all cores, and gives the width sums that
// visit adds to. The order of addition depends on rows and width alone.
func Sweep(rows, width int, visit func(b *Block, sums []float64)) []float64 {
	fewestRows := max(blockRows, pieceRows/(1+width/wideSums))
	pieces := max(1, min(rows/fewestRows, mostPieces, max(2, mostPartial/(width+1)))&^1)
	partial := make([][]float64, pieces)
	parallel.Each(pieces, func(piece int) {
		b := blocks.Get().(*Block)
		defer blocks.Put(b)
		partial[piece] = make([]float64, width)
		end := rows * (piece + 1) / pieces
		for from := rows * piece / pieces; from < end; from += blockRows {
			b.moveTo(from, min(from+blockRows, end))
			visit(b, partial[piece])
		}
	})
	for _, sums := range partial[1:] {
		floats.Add(partial[0], sums)
	}
	return partial[0]
}

// EachBlock visits all rows in blocks, on all cores.
func EachBlock(rows int, visit func(b *Block)) {
	Sweep(rows, 0, func(b *Block, _ []float64) { visit(b) })
}

// EachRow visits all rows, on all cores.
func EachRow(rows int, visit func(i int)) {
	EachBlock(rows, func(b *Block) {
		for i := b.From; i < b.To; i++ {
			visit(i)
		}
	})
}

// SumRows adds up a term of each row, on all cores and in a fixed order.
func SumRows(rows int, term func(i int) float64) float64 {
	return Sweep(rows, 1, func(b *Block, sums []float64) {
		sum := 0.0
		for i := b.From; i < b.To; i++ {
			sum += term(i)
		}
		sums[0] += sum
	})[0]
}
