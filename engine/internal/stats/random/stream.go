// Package random gives the same draws as R after set.seed. The streams are part
// of the format: they never change between releases.
package random

import (
	"encoding/binary"

	"gonum.org/v1/gonum/mathext/prng"
)

// Stream is R's default generator, MT19937. It is not safe for concurrent use.
type Stream struct {
	twister prng.MT19937
	// Drawn is set by the first draw, so that a data set can say it is simulated.
	Drawn bool

	binomial binomial
	poisson  poisson
	// moved is all zeros between shuffles. It is kept so that each group's few draws from many cost only those few.
	moved []int32
}

// New gives the stream that set.seed(seed) starts.
func New(seed int32) *Stream {
	const words = 624
	state := uint32(seed)
	next := func() uint32 {
		state = 69069*state + 1
		return state
	}
	for range 51 {
		next()
	}
	// gonum's binary form is the words and then the position, all big-endian.
	// A position at the end makes the first draw refill the state, as R's does.
	var saved []byte
	for range words {
		saved = binary.BigEndian.AppendUint32(saved, next())
	}
	saved = binary.BigEndian.AppendUint32(saved, words)
	stream := &Stream{}
	if err := stream.twister.UnmarshalBinary(saved); err != nil {
		panic(err) // only a wrong length fails
	}
	return stream
}

// Uniform draws from the open interval (0, 1).
func (s *Stream) Uniform() float64 {
	const step = 2.3283064365386963e-10
	s.Drawn = true
	if word := s.twister.Uint32(); word != 0 {
		return float64(word) * step
	}
	return 0.5 / (1<<32 - 1)
}
