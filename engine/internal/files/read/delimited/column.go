package delimited

import (
	"report/engine/base/lists"
	"report/engine/frame"
	"report/engine/internal/files/read/infer"
	"report/engine/internal/parallel"
)

// column is filled by all chunks at once, each in its own slots.
type column struct {
	quoted bool // its maker may have meant it as text

	numbers   []float64
	spellings []spelling // for each chunk

	codes []int32
	words []words // for each chunk, what its codes stand for
}

func newColumn(numeric, quoted bool, slots, chunks int) column {
	if numeric {
		return column{quoted: quoted, numbers: lists.Long[float64](slots), spellings: make([]spelling, chunks)}
	}
	return column{quoted: quoted, codes: lists.Long[int32](slots), words: make([]words, chunks)}
}

func (c column) numeric() bool { return c.spellings != nil }

func (c column) spelling() (all spelling) {
	for _, s := range c.spellings {
		all = all.and(s)
	}
	return all
}

// failed reports whether the column must be read as text: also where 345.10 may stand beside 345.1.
func (c column) failed() bool {
	all := c.spelling()
	return all.loosest == infer.NotPlain || all.padded && all.uneven()
}

// join makes one vector of the chunks' parts.
func (c column) join(chunks []chunk, rows int) *frame.Vector {
	if c.numeric() {
		return &frame.Vector{Kind: c.spelling().loosest.Kind(), Numbers: closeGaps(c.numbers, chunks, rows)}
	}
	var dictionary frame.Dictionary
	shared := make([][]int32, len(chunks))
	for i, words := range c.words {
		shared[i] = words.enter(&dictionary)
	}
	parallel.Each(len(chunks), func(i int) {
		codes, shared := c.codes[chunks[i].slot:][:chunks[i].rows], shared[i]
		for row, code := range codes {
			codes[row] = shared[code]
		}
	})
	return dictionary.Vector(closeGaps(c.codes, chunks, rows))
}

// closeGaps removes the slots that blank lines left unused.
func closeGaps[T any](values []T, chunks []chunk, rows int) []T {
	for _, c := range chunks {
		if c.slot != c.firstRow {
			copy(values[c.firstRow:], values[c.slot:][:c.rows])
		}
	}
	return values[:rows:rows]
}

// stripe is one column's cells among those that a splitter holds.
type stripe struct {
	*splitter
	first, step int
}
