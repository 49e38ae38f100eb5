package frame

import (
	"hash/maphash"
	"slices"

	"report/engine/base/limit"
	"report/engine/base/lists"
)

// Dictionary numbers distinct strings in order of appearance. Its zero value is ready.
type Dictionary struct {
	// The slots keep their hashes, so that growing reads no string again: with many
	// distinct strings this is several times as fast as a map.
	slots  []textSlot
	seed   maphash.Seed
	levels []string
}

type textSlot struct {
	hash uint32
	id   int32 // the code plus one; zero in an empty slot
}

// Code gives the code of text, adding it if it is new.
func (d *Dictionary) Code(text string) int32 {
	d.makeRoom()
	return codeIn(d, text, uint32(maphash.String(d.seed, text)))
}

// CodeBytes is Code, and copies text only if it is new.
func (d *Dictionary) CodeBytes(text []byte) int32 {
	d.makeRoom()
	return codeIn(d, text, uint32(maphash.Bytes(d.seed, text)))
}

// find gives the code of text, or NACode. It changes nothing, so it may run on several cores.
func (d *Dictionary) find(text string) int32 {
	if d.slots == nil {
		return NACode
	}
	return slotOf(d, text, uint32(maphash.String(d.seed, text))).id - 1
}

func codeIn[T string | []byte](d *Dictionary, text T, hash uint32) int32 {
	slot := slotOf(d, text, hash)
	if slot.id == 0 {
		d.levels = append(d.levels, string(text))
		*slot = textSlot{hash, int32(len(d.levels))}
	}
	return slot.id - 1
}

// slotOf gives the slot that holds text, or the empty one in which it belongs.
func slotOf[T string | []byte](d *Dictionary, text T, hash uint32) *textSlot {
	mask := uint32(len(d.slots) - 1)
	for at := hash & mask; ; at = (at + 1) & mask {
		if slot := &d.slots[at]; slot.id == 0 || slot.hash == hash && d.levels[slot.id-1] == string(text) {
			return slot
		}
	}
}

func (d *Dictionary) makeRoom() {
	if 2*len(d.levels) >= len(d.slots) {
		d.grow()
	}
}

func (d *Dictionary) grow() {
	old := d.slots
	if old == nil {
		d.seed = maphash.MakeSeed()
	}
	limit.MustHaveRoomForTexts(len(old)) // as many as it will hold before it grows again
	d.slots = lists.Long[textSlot](max(2, 2*len(old)))
	d.levels = append(make([]string, 0, len(d.slots)/2), d.levels...)
	mask := uint32(len(d.slots) - 1)
	for _, slot := range old {
		if slot.id == 0 {
			continue
		}
		at := slot.hash & mask
		for d.slots[at].id != 0 {
			at = (at + 1) & mask
		}
		d.slots[at] = slot
	}
}

// Vector makes a text vector that owns codes.
func (d *Dictionary) Vector(codes []int32) *Vector {
	return &Vector{Kind: Text, Codes: codes, Levels: slices.Clip(d.levels)}
}
