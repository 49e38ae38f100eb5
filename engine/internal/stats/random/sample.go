package random

import "math/bits"

// Index draws a whole number from 0 to n-1, by rejection.
func (s *Stream) Index(n int) int {
	for {
		if drawn := s.bitsFor(n); drawn < n {
			return drawn
		}
	}
}

// bitsFor draws as many bits as n-1 has. As in R, each uniform gives only its first 16.
func (s *Stream) bitsFor(n int) (drawn int) {
	s.Drawn = true
	width := bits.Len(uint(n - 1))
	for have := 0; have <= width; have += 16 {
		drawn = drawn<<16 | int(s.twister.Uint32()>>16)
	}
	return drawn & (1<<width - 1)
}

// Sample draws size places from 0 to n-1, as sample.int(n, size, replace) - 1.
// The caller makes sure that there are enough to draw from.
func (s *Stream) Sample(n, size int, replace bool) []int32 {
	drawn := make([]int32, size)
	switch {
	case replace:
		for filled := 0; filled < size; { // Index, in a form that compiles to no branch on a rejection
			place := s.bitsFor(n)
			if drawn[filled] = int32(place); place < n {
				filled++
			}
		}
	case n > 1e7 && size <= n/2:
		s.redrawRepeats(n, drawn)
	default:
		s.shuffle(n, drawn)
	}
	return drawn
}

// redrawRepeats is what R does for a small share of a very large population.
func (s *Stream) redrawRepeats(n int, drawn []int32) {
	seen := make(map[int32]struct{}, len(drawn))
	for len(seen) < len(drawn) {
		place := int32(s.Index(n))
		drawn[len(seen)] = place
		seen[place] = struct{}{}
	}
}

// shuffle draws a slot at a time and fills it with the last item. A slot holds its
// item's distance from it, so the untouched slots need no setting up.
func (s *Stream) shuffle(n int, drawn []int32) {
	if len(s.moved) < n {
		s.moved = make([]int32, n)
	}
	moved, slots := s.moved, make([]int32, len(drawn))
	for i := range drawn {
		slot, last := int32(s.Index(n-i)), int32(n-i-1)
		slots[i], drawn[i] = slot, slot+moved[slot]
		moved[slot] = last + moved[last] - slot
	}
	for _, slot := range slots {
		moved[slot] = 0
	}
}
