package frame

import (
	"math"
	"math/bits"
	"math/rand/v2"

	"report/engine/base/lists"
)

// numberTable finds where a number other than NaN first occurs in a list. It probes
// linearly and holds only places, so it is several times as fast as a map when most
// numbers are new.
type numberTable struct {
	numbers []float64
	slots   []int32 // a place plus one; zero in an empty slot
	count   int
	// A random odd multiplier keeps any pattern in the data from crowding the slots.
	multiplier uint64
}

func newNumberTable(numbers []float64) *numberTable {
	return &numberTable{numbers: numbers, slots: make([]int32, 16), multiplier: rand.Uint64() | 1}
}

// add takes in the number at a place, and gives the first place added that has it.
func (t *numberTable) add(place int32) int32 {
	if 2*t.count >= len(t.slots) {
		t.grow()
	}
	slot := t.find(t.numbers[place])
	if *slot == 0 {
		*slot = place + 1
		t.count++
	}
	return *slot - 1
}

func (t *numberTable) find(x float64) *int32 {
	high, low := bits.Mul64(math.Float64bits(x+0), t.multiplier) // adding zero clears the sign of -0
	mask := uint64(len(t.slots) - 1)
	for at := ((high ^ low) * t.multiplier) >> bits.LeadingZeros64(mask); ; at = (at + 1) & mask {
		if slot := &t.slots[at]; *slot == 0 || t.numbers[*slot-1] == x {
			return slot
		}
	}
}

// grow takes long strides, and the last is the longest, since moving a number costs as much as adding it.
func (t *numberTable) grow() {
	old, enough := t.slots, 2<<bits.Len(uint(len(t.numbers)))
	size := 16 * len(old)
	if 16*size > enough {
		size = enough
	}
	t.slots = lists.Long[int32](size)
	for _, slot := range old {
		if slot != 0 {
			*t.find(t.numbers[slot-1]) = slot
		}
	}
}
