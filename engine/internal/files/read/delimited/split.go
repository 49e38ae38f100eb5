package delimited

import (
	"encoding/binary"
	"errors"
	"math/bits"
)

// slack is how many bytes past its end a splitter's text must have room for,
// because it is read a word at a time.
const slack = 8

var (
	errOpenQuote  = errors.New("a quotation mark opens a cell here and is never closed; the file may be cut short")
	errAfterQuote = errors.New(`a cell goes on after its closing quotation mark; inside a quoted cell, write " as ""`)
)

// span is where a cell lies in the text, without its quotes or its padding.
type span struct{ start, end int32 }

// splitter cuts text into records as RFC 4180 says, and allows spaces around a
// cell. It stands in for encoding/csv because it allocates nothing for a record:
// see BenchmarkSplit. It rewrites quoted cells in place.
type splitter struct {
	Dialect
	text    []byte // ends in newline
	newline byte
	at      int // the offset of the next record
	line    int // the line of the next record
	cells   []span
}

func (s *splitter) more() bool { return s.at < len(s.text) }

func (s *splitter) quoted(cell span) bool { return cell.start > 0 && s.text[cell.start-1] == '"' }

// record appends the cells of the next record.
func (s *splitter) record() error {
	text, at, cells := s.text[:len(s.text)+slack], s.at, s.cells
	delimiters, newlines := everyByte*uint64(s.Delimiter), everyByte*uint64(s.newline)
	for {
		for text[at] <= ' ' && (s.padding(text[at]) || s.Runs && text[at] == ' ') {
			at++
		}
		var end int
		start := at
		if text[at] == '"' {
			start++
			end = find(text, start, everyByte*'"', newlines)
			at = end + 1
			if text[end] != '"' || text[at] != s.Delimiter && text[at] != s.newline || s.Runs {
				var err error
				if end, at, err = s.finishQuoted(end); err != nil {
					return err
				}
			}
		} else {
			at = find(text, at, delimiters, newlines)
			for end = at; end > start && text[end-1] <= ' '; {
				end--
			}
		}
		cells = append(cells, span{int32(start), int32(end)})
		at++
		if text[at-1] == s.newline {
			s.at, s.cells = at, cells
			s.line++
			return nil
		}
	}
}

func (s *splitter) padding(b byte) bool { return b <= ' ' && b != s.Delimiter && b != s.newline }

// finishQuoted reads on from the first quote or line break in a quoted cell. It
// gives the cell's end and the offset of the delimiter or newline after it.
func (s *splitter) finishQuoted(at int) (end, stop int, err error) {
	text, breaks := s.text, 0
cell:
	for end = at; ; at, end = at+1, end+1 {
		switch {
		case at == len(text):
			return 0, 0, errOpenQuote
		case text[at] == '"' && s.Runs && text[at-1] == '\\': // write.table's \"
			end--
		case text[at] == '"':
			at++
			if text[at] != '"' {
				break cell
			}
		case text[at] == s.newline:
			breaks++
			if text[end-1] == '\r' && s.newline == '\n' {
				end--
			}
		}
		text[end] = text[at]
	}
	for s.padding(text[at]) {
		at++
	}
	if text[at] != s.Delimiter && text[at] != s.newline {
		return 0, 0, errAfterQuote
	}
	s.line += breaks
	return end, at, nil
}

const everyByte uint64 = 0x0101010101010101

// find gives the offset of the first byte that a or b repeats. There must be one.
func find(text []byte, at int, a, b uint64) int {
	for ; ; at += 8 {
		word := binary.LittleEndian.Uint64(text[at : at+8 : at+8])
		x, y := word^a, word^b
		if zeros := ((x-everyByte)&^x | (y-everyByte)&^y) & (everyByte << 7); zeros != 0 {
			return at + bits.TrailingZeros64(zeros)>>3
		}
	}
}
