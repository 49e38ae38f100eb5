package delimited

import (
	"bytes"
	"encoding/binary"
	"hash/maphash"
	"math/bits"
	"slices"

	"report/engine/frame"
	"report/engine/internal/files/read/infer"
)

// words are the distinct cells of a chunk's column, end to end. Code 0 is a
// missing value, and code i ends at ends[i].
type words struct {
	text string
	ends []int32
}

func (s stripe) readWords(codes []int32, table *wordTable, keepNA bool) words {
	table.reset()
	text, cells, step := s.text, s.cells[min(s.first, len(s.cells)):], s.step
	for row := range codes {
		cell := cells[row*step]
		word := text[cell.start:cell.end]
		if len(word) == 0 || string(word) == "NA" && !keepNA && !s.quoted(cell) {
			codes[row] = 0
		} else if codes[row] = table.known(word); codes[row] == 0 {
			codes[row] = table.code(word)
		}
	}
	return words{string(table.text), slices.Clone(table.ends)}
}

// enter adds the words to dictionary, and gives the code there of each code here.
func (w words) enter(dictionary *frame.Dictionary) []int32 {
	codes := make([]int32, len(w.ends))
	codes[0] = frame.NACode
	for i := 1; i < len(codes); i++ {
		word := infer.Clean(w.text[w.ends[i-1]:w.ends[i]])
		codes[i] = frame.NACode
		if word != "" {
			codes[i] = dictionary.Code(word)
		}
	}
	return codes
}

// wordTable numbers words from 1. Unlike a map it allocates nothing for a word,
// and finds a short one with a multiplication and a comparison.
type wordTable struct {
	text  []byte
	ends  []int32
	slots []wordSlot // open addressing; a power of two long
	shift int
	seed  maphash.Seed
	mixer uint64
}

type wordSlot struct {
	key        uint64 // a short word's bytes, or a long one's hash
	size, code int32
}

func (t *wordTable) reset() {
	if t.mixer == 0 {
		t.seed = maphash.MakeSeed()
		t.mixer = maphash.String(t.seed, "") | 1
	}
	t.text = t.text[:0]
	t.ends = append(t.ends[:0], 0)
	t.resize(256)
}

func (t *wordTable) resize(slots int) {
	t.slots = slices.Grow(t.slots[:0], slots)[:slots]
	clear(t.slots)
	t.shift = bits.LeadingZeros64(uint64(slots - 1))
}

// known is the usual case of code, small enough to be inlined: a short word that is in its home slot. For any other
// it gives 0.
func (t *wordTable) known(word []byte) int32 {
	key := shortKey(word)
	if slot := t.slots[t.home(key)]; slot.key == key && int(slot.size) == len(word) && len(word) <= 8 {
		return slot.code
	}
	return 0
}

func shortKey(word []byte) uint64 {
	return binary.LittleEndian.Uint64(word[:8]) << (-8 * len(word) & 63)
}

// code numbers a word that is not empty and has slack bytes of capacity.
func (t *wordTable) code(word []byte) int32 {
	var key uint64
	if len(word) <= 8 {
		key = shortKey(word)
	} else {
		key = maphash.Bytes(t.seed, word)
	}
	for at := t.home(key); ; at = (at + 1) & (len(t.slots) - 1) {
		slot := &t.slots[at]
		if slot.key == key && int(slot.size) == len(word) &&
			(len(word) <= 8 || bytes.Equal(word, t.text[t.ends[slot.code-1]:t.ends[slot.code]])) {
			return slot.code
		}
		if slot.code == 0 {
			return t.add(slot, key, word)
		}
	}
}

func (t *wordTable) home(key uint64) int { return int((key ^ key>>32) * t.mixer >> (t.shift & 63)) }

func (t *wordTable) add(slot *wordSlot, key uint64, word []byte) int32 {
	code := int32(len(t.ends))
	*slot = wordSlot{key, int32(len(word)), code}
	t.text = append(t.text, word...)
	t.ends = append(t.ends, int32(len(t.text)))
	if 2*len(t.ends) > len(t.slots) {
		t.grow()
	}
	return code
}

func (t *wordTable) grow() {
	old := slices.Clone(t.slots)
	t.resize(8 * len(old))
	for _, slot := range old {
		if slot.code != 0 {
			at := t.home(slot.key)
			for t.slots[at].code != 0 {
				at = (at + 1) & (len(t.slots) - 1)
			}
			t.slots[at] = slot
		}
	}
}
