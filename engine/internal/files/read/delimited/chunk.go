package delimited

import (
	"bytes"
	"cmp"
	"errors"
	"sync"

	"report/engine/base/limit"
	"report/engine/internal/parallel"
)

// chunk is a run of whole lines that is read by itself.
type chunk struct {
	start, end int64
	line       int // of its first record
	breaks     int // how many lines it has

	slot     int // where its rows go in each column
	room     int // how many it could have
	firstRow int // where they belong once every chunk's rows are counted
	rows     int
	lines    []int // each row's line; nil if each line is a row
	empty    []int // the lines that are no rows
}

// scratch is the memory that one goroutine reuses from chunk to chunk.
type scratch struct {
	text  []byte
	cells []span
	lines []int
	words wordTable
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// chunkBytes keeps a chunk within the processor's cache, unless rows are so wide
// that it would hold few of them.
func (r *reader) chunkBytes() int64 { return int64(max(192<<10, 256*len(r.head.Names))) }

// each runs do for 0 to n-1 on all cores, and gives the first error in that order.
func each(n int, do func(i int, s *scratch) error) error {
	return parallel.Try(n, func(i int) error {
		s := scratches.Get().(*scratch)
		defer scratches.Put(s)
		return do(i, s)
	})
}

// cutAtLines cuts the body at line breaks, in the hope that none is inside quotes.
func (r *reader) cutAtLines() error {
	start, size := min(r.bodyStart, r.Text.Size()), r.chunkBytes()
	// The last piece takes the remainder as well, so that it holds any notes whole.
	pieces := make([]chunk, max(1, (r.Text.Size()-start)/size))
	err := each(len(pieces), func(i int, s *scratch) (err error) {
		from, to := start+int64(i)*size, start+int64(i+1)*size
		if i == len(pieces)-1 {
			to = r.Text.Size()
		}
		if s.text, err = r.load(s.text, from, to); err != nil {
			return err
		}
		text := r.wholeLines(s.text, to)
		pieces[i] = chunk{end: from + int64(len(text)), breaks: bytes.Count(text, []byte{r.newline})}
		return r.ctx.Err()
	})
	r.chunks = nil
	line := r.head.Body
	for i, piece := range pieces {
		if err == nil && (piece.breaks > 0 || i == len(pieces)-1) {
			err = r.fault(line, limit.RowBytes.Check(int(piece.end-start)))
			piece.start, piece.line = start, line
			r.chunks = append(r.chunks, piece)
			start, line = piece.end, line+piece.breaks
		}
	}
	return err
}

// cutAtRecords cuts the body between records, which takes a pass from its start.
func (r *reader) cutAtRecords() error {
	r.chunks = nil
	next := chunk{start: r.bodyStart, line: r.head.Body}
	var s splitter
	for size := r.chunkBytes(); next.start < r.Text.Size(); {
		end := next.start + size
		if end+size > r.Text.Size() {
			end = r.Text.Size()
		}
		text, err := r.load(s.text, next.start, end)
		if err = cmp.Or(err, r.ctx.Err()); err != nil {
			return err
		}
		s = r.splitter(r.wholeLines(text, end), next.line, s.cells)
		line := s.line
		for s.more() && err == nil {
			s.cells = s.cells[:0]
			if err = s.record(); err == nil {
				line = s.line
			}
		}
		switch {
		case s.at > 0:
			next.end, next.breaks = min(next.start+int64(s.at), end), line-next.line
			r.chunks = append(r.chunks, next)
			next, size = chunk{start: next.end, line: line}, r.chunkBytes()
		case errors.Is(err, errAfterQuote) || end == r.Text.Size():
			return r.fault(line, err)
		case size > int64(limit.RowBytes.Most):
			return r.fault(line, errors.Join(limit.RowBytes.Exceeded(), err))
		default:
			size *= 2
		}
	}
	return nil
}
