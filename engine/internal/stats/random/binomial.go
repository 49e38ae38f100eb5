package random

import (
	"math"
	"sort"

	"report/engine/internal/stats"
)

// Binomial draws the number of events in size trials. A certain result uses no
// draw, and parameters that make no distribution give NaN.
func (s *Stream) Binomial(size, prob float64) float64 {
	switch {
	case !(size >= 0 && size <= 1<<53 && prob >= 0 && prob <= 1) || size != math.Floor(size):
		return math.NaN()
	case size == 0 || prob == 0:
		return 0
	case prob == 1:
		return size
	case size >= math.MaxInt32:
		u := s.Uniform()
		reached := func(x int) bool { return stats.Pbinom(float64(x), size, prob, stats.Upper) <= u }
		return float64(sort.Search(int(size), reached))
	}
	if p := min(prob, 1-prob); s.binomial.n != size || s.binomial.p != p {
		s.binomial.prepare(size, p)
	}
	events := s.binomial.draw(s)
	if prob > 0.5 {
		return size - events
	}
	return events
}

// binomial holds what depends only on n and p ≤ ½, which is kept between draws.
type binomial struct {
	n, p, q float64
	ofNone  float64 // P(0), for inversion
	odds    float64

	// BTPE covers the distribution with a triangle, two parallelograms and two
	// exponential tails, whose areas add up to these four in turn.
	triangle, sides, leftTail, rightTail float64
	mode, left, right                    float64
	height, leftRate, rightRate          float64
}

func (b *binomial) small() bool { return b.n*b.p < 30 }

func (b *binomial) prepare(n, p float64) {
	b.n, b.p, b.q, b.odds = n, p, 1-p, p/(1-p)
	if b.small() {
		b.ofNone = math.Pow(b.q, n)
		return
	}
	peak := n*p + p
	b.mode = math.Floor(peak)
	b.triangle = math.Floor(2.195*math.Sqrt(n*p*b.q)-4.6*b.q) + 0.5
	b.left, b.right = b.mode+0.5-b.triangle, b.mode+0.5+b.triangle
	b.height = 0.134 + 20.5/(15.3+b.mode)
	rate := func(a float64) float64 { return a * (1 + a/2) }
	b.leftRate, b.rightRate = rate((peak-b.left)/(peak-b.left*p)), rate((b.right-peak)/(b.right*b.q))
	b.sides = b.triangle * (1 + 2*b.height)
	b.leftTail = b.sides + b.height/b.leftRate
	b.rightTail = b.leftTail + b.height/b.rightRate
}

// rise is P(x) / P(x-1).
func (b *binomial) rise(x float64) float64 { return b.odds*(b.n+1)/x - b.odds }

func (b *binomial) draw(s *Stream) float64 {
	if !b.small() {
		return b.btpe(s)
	}
	for {
		u, mass := s.Uniform(), b.ofNone
		for x := 0.0; x <= 111; x++ {
			if u < mass {
				return x
			}
			u, mass = u-mass, mass*b.rise(x+1)
		}
	}
}

// btpe is the rejection method of Kachitvichyanukul and Schmeiser (1988).
func (b *binomial) btpe(s *Stream) float64 {
	centre := b.mode + 0.5
	for {
		u, v := s.Uniform()*b.rightTail, s.Uniform()
		var x float64
		switch {
		case u <= b.triangle:
			return math.Floor(centre - b.triangle*v + u)
		case u <= b.sides:
			x = b.left + (u-b.triangle)/b.height
			v = v*b.height + 1 - math.Abs(centre-x)/b.triangle
		case u <= b.leftTail:
			x = b.left + math.Log(v)/b.leftRate
			v *= (u - b.sides) * b.leftRate
		default:
			x = b.right - math.Log(v)/b.rightRate
			v *= (u - b.leftTail) * b.rightRate
		}
		x = math.Trunc(x) + 0
		if x >= 0 && x <= b.n && v > 0 && v <= 1 && b.accepts(x, v) {
			return x
		}
	}
}

// accepts reports whether v is at most P(x) / P(mode).
func (b *binomial) accepts(x, v float64) bool {
	k, variance := math.Abs(x-b.mode), b.n*b.p*b.q
	if k <= 20 || k >= variance/2-1 {
		ratio := 1.0
		for i := b.mode + 1; i <= x; i++ {
			ratio *= b.rise(i)
		}
		for i := x + 1; i <= b.mode; i++ {
			ratio /= b.rise(i)
		}
		return v <= ratio
	}
	normal, slack := -k*k/(2*variance), k/variance*((k*(k/3+0.625)+1.0/6)/variance+0.5)
	logV := math.Log(v)
	if math.Abs(logV-normal) > slack {
		return logV < normal
	}
	// The paper adds all four corrections where two should be subtracted, and so does R.
	events, modal, others, modalOthers := x+1, b.mode+1, b.n-x+1, b.n-b.mode+1
	leading := (b.mode+0.5)*math.Log(modal/events) + (b.n-b.mode+0.5)*math.Log(modalOthers/others) +
		(x-b.mode)*math.Log(others*b.p/(events*b.q))
	return logV <= leading+stirling(modal)+stirling(modalOthers)+stirling(events)+stirling(others)
}

func stirling(x float64) float64 {
	square := x * x
	return (13860 - (462-(132-(99-140/square)/square)/square)/square) / x / 166320
}
