package delimited

import (
	"encoding/binary"
	"math"
	"math/bits"

	"report/engine/internal/files/read/infer"
)

// spelling is what some numbers had in their text that their values do not show.
type spelling struct {
	loosest  infer.Form
	padded   bool   // a fraction of two digits or more ends in 0
	decimals uint64 // bit n is set if a number other than a whole one has n decimals
}

func (s spelling) and(other spelling) spelling {
	return spelling{max(s.loosest, other.loosest), s.padded || other.padded, s.decimals | other.decimals}
}

func (s spelling) uneven() bool { return s.decimals&(s.decimals-1) != 0 }

// readNumbers stops at a cell that is no plain number. In quotes, 345.10 is none:
// whether it is a code depends on the rest of its column.
func (s stripe) readNumbers(numbers []float64, mark byte, quoted bool) spelling {
	met := s.readShortNumbers(numbers, mark)
	for row, short := range numbers {
		if !math.IsNaN(short) {
			continue
		}
		cell := s.cells[s.first+row*s.step]
		word := s.text[cell.start:cell.end]
		x, form := infer.Plain(word, mark)
		// A quoted NA is text unless the rest of its column says otherwise.
		if form == infer.NotPlain || form == infer.Missing && len(word) > 0 && s.quoted(cell) ||
			quoted && form == infer.Decimal && infer.MayBeCode(word) {
			return spelling{loosest: infer.NotPlain}
		}
		if form == infer.Decimal && !math.IsNaN(x) && (!met.uneven() || word[len(word)-1] == '0') {
			decimals := infer.Decimals(word, mark)
			met.decimals |= 1 << min(decimals, 63)
			met.padded = met.padded || decimals > 1 && word[len(word)-1] == '0'
		}
		numbers[row], met.loosest = x, max(met.loosest, form)
	}
	return met
}

// divisors has a row for each sign and a column for each count of decimals.
var divisors = [2][8]float64{
	{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7},
	{-1, -1e1, -1e2, -1e3, -1e4, -1e5, -1e6, -1e7},
}

// readShortNumbers reads the cells that most files are made of: a sign, digits and a decimal mark within eight bytes,
// with no needless zero. It leaves NaN for all others. It works on a cell as one word, since a loop over its bytes
// would end at a different place each time, and cost more in mispredicted branches than in work.
func (s stripe) readShortNumbers(numbers []float64, mark byte) (met spelling) {
	text, cells, at, step := s.text[:len(s.text)+slack], s.cells, s.first, s.step
	var counts uint64 // of decimals, as in spelling; bit 0 stands for the whole numbers
	for row := range numbers {
		start, size := int(cells[at].start), uint64(cells[at].end-cells[at].start)
		numbers[row], at = math.NaN(), at+step
		word := binary.LittleEndian.Uint64(text[start : start+8 : start+8])
		var negative uint64
		if byte(word) == '-' {
			negative = 1
		}
		word, length := word>>(8*negative&8)^'0'*everyByte, size-negative // a digit's byte is its value
		if leadingZero := word&0xF0FF == 0; size-1 >= 8 || length == 0 || leadingZero && length > 1 {
			continue
		}
		word <<= (64 - 8*length) & 63 // the last digit goes to the top byte
		decimals := 0
		if others := (word + 0x76*everyByte | word) & (0x80 * everyByte); others != 0 {
			place := bits.TrailingZeros64(others) & 56
			if others&(others-1) != 0 || byte(word>>place) != mark^'0' || word>>56-1 > 8 {
				continue // no number, or one that ends in its mark or in 0
			}
			beforeMark, afterMark := others>>7-1, -(others << 1)
			word, decimals = word&afterMark|word&beforeMark<<8, 7-place>>3
		}
		word = (word * (1 + 10<<8) >> 8) & 0x00FF00FF00FF00FF // pairs of digits, then fours, then all eight
		word = (word * (1 + 100<<16) >> 16) & 0x0000FFFF0000FFFF
		numbers[row] = float64(int64(word*(1+10000<<32)>>32)) / divisors[negative&1][decimals&7]
		counts |= 1 << (decimals & 7)
	}
	if met.decimals = counts &^ 1; met.decimals != 0 {
		met.loosest = infer.Decimal
	} else if counts != 0 {
		met.loosest = infer.Whole
	}
	return met
}
