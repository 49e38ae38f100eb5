package delimited

import (
	"errors"
	"fmt"
	"slices"

	"report/engine/base/limit"
	"report/engine/internal/files/read/infer"
	"report/engine/internal/files/read/layout"
	"report/engine/internal/parallel"
)

var errCutInQuotes = errors.New("a chunk ends inside a quoted cell")

// readBody fills the columns from the rows below the header.
func (r *reader) readBody() error {
	if err := r.cutAtLines(); err != nil {
		return err
	}
	err := r.fillColumns()
	if errors.Is(err, errCutInQuotes) {
		if err = r.cutAtRecords(); err == nil {
			err = r.fillColumns()
		}
	}
	row := 0
	for i := range r.chunks {
		r.chunks[i].firstRow = row
		row += r.chunks[i].rows
	}
	return err
}

// fillColumns reads as numbers the columns that start with numbers. If one turns
// out to hold something else, a second pass reads it as text.
func (r *reader) fillColumns() error {
	slots, err := r.assignSlots()
	if err != nil {
		return err
	}
	r.columns = make([]column, len(r.head.Names))
	pending := make([]int, len(r.columns))
	parallel.Each(len(r.columns), func(j int) {
		pending[j] = j
		r.columns[j] = newColumn(r.startsWithNumbers(j), r.isQuoted(j), slots, len(r.chunks))
	})
	for len(pending) > 0 {
		if err := each(len(r.chunks), func(i int, s *scratch) error { return r.readChunk(i, pending, s) }); err != nil {
			return err
		}
		pending = slices.DeleteFunc(pending, func(j int) bool { return !r.columns[j].failed() })
		for _, j := range pending {
			r.columns[j] = newColumn(false, r.columns[j].quoted, slots, len(r.chunks))
		}
	}
	return nil
}

// assignSlots gives each chunk room for its rows, each of which takes at least a
// line, and a byte for each column.
func (r *reader) assignSlots() (slots int, err error) {
	for i := range r.chunks {
		c := &r.chunks[i]
		c.slot = slots
		if i == len(r.chunks)-1 {
			c.breaks++ // the last line may lack its line break
		}
		c.room = min(c.breaks, int(c.end-c.start+1)/max(layout.Reach(r.head.Names), 1))
		slots += c.room
	}
	return slots, r.fault(0, limit.CheckFrame(slots, len(r.head.Names)))
}

func (r *reader) startsWithNumbers(j int) bool {
	return !r.AsText(r.head.Names[j]) && !slices.ContainsFunc(r.head.Sample, func(row layout.Line) bool {
		_, form := infer.Plain([]byte(row.Cell(j)), r.plainMark)
		return form == infer.NotPlain || r.KeepNA && row.Cell(j) == "NA"
	})
}

// readChunk fills chunk i's part of the given columns.
func (r *reader) readChunk(i int, columns []int, memory *scratch) (err error) {
	c := &r.chunks[i]
	if err := parallel.Progress(r.ctx, r.Task, i, len(r.chunks)); err != nil {
		return err
	}
	if memory.text, err = r.load(memory.text, c.start, c.end); err != nil {
		return err
	}
	if err := r.checkEncoding(memory.text, c.line); err != nil {
		return err
	}
	s := r.splitter(memory.text, c.line, slices.Grow(memory.cells[:0], c.room*len(r.columns)))
	lines, err := r.splitRows(&s, c, memory.lines[:0])
	memory.cells, memory.lines = s.cells, lines
	if err != nil {
		return err
	}
	c.rows, c.lines = len(lines), nil
	if c.rows > 0 && lines[c.rows-1] != c.line+c.rows-1 {
		c.lines = slices.Clone(lines)
	}
	for _, j := range columns {
		column, cells := &r.columns[j], stripe{&s, j, len(r.columns)}
		if column.numeric() {
			column.spellings[i] = cells.readNumbers(column.numbers[c.slot:][:c.rows], r.plainMark, column.quoted)
		} else {
			column.words[i] = cells.readWords(column.codes[c.slot:][:c.rows], &memory.words, r.KeepNA)
		}
	}
	return nil
}

// splitRows leaves in s the cells of every row, as many for each as the header
// has, and gives the rows' lines.
func (r *reader) splitRows(s *splitter, c *chunk, lines []int) ([]int, error) {
	width, named := len(r.head.Names), max(layout.Reach(r.head.Names), 1)
	end, last := len(s.text), c == &r.chunks[len(r.chunks)-1]
	if last {
		var err error
		if end, err = r.footStart(s.text, s.line); err != nil {
			return lines, err
		}
	}
	c.empty = nil
	for s.at < end {
		first, line := len(s.cells), s.line
		if err := s.record(); errors.Is(err, errOpenQuote) && !last {
			return lines, errCutInQuotes
		} else if err != nil {
			return lines, r.fault(line, err)
		}
		row := s.cells[first:]
		if blank(row) {
			s.cells, c.empty = s.cells[:first], append(c.empty, line)
			continue
		}
		if len(row) != width {
			if len(row) < named || len(row) > width && !blank(row[width:]) {
				return lines, r.fault(line, r.wrongWidth(len(row), width))
			}
			for len(s.cells) < first+width {
				s.cells = append(s.cells, span{})
			}
			s.cells = s.cells[:first+width]
		}
		lines = append(lines, line)
	}
	return lines, nil
}

func (r *reader) wrongWidth(cells, width int) error {
	advice := fmt.Sprintf("put quotes around a cell that holds %q", r.Dialect.Delimiter)
	if cells < width {
		advice = "the file may be cut short"
	} else if cells == width+1 {
		advice += ", or add the name that the header lacks"
	}
	return fmt.Errorf("the header on line %d has %d cells, but this row has %d; %s, "+
		"or set `delimiter`, `skip` or `footer` if the table is misread", r.head.Header, width, cells, advice)
}
