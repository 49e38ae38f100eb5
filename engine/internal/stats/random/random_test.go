package random

import (
	"encoding/json"
	"math"
	"os"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"report/engine/base/law"
	"report/engine/internal/stats"
)

// reference is a case of testdata/r/stats/random.R.
type reference struct {
	Kind             string
	Seed             int32
	N                int
	A, B, Sum, After float64
	Replace          bool
}

// drawer gives the function that makes draw i, counted from 1.
func (r reference) drawer(t *testing.T, s *Stream) func(i int) float64 {
	var places []int32
	switch r.Kind {
	case "runif":
		return func(int) float64 { return s.Between(r.A, r.B) }
	case "rnorm":
		return func(int) float64 { return s.Normal(r.A, r.B) }
	case "rbinom":
		return func(int) float64 { return s.Binomial(r.A, r.B) }
	case "rpois":
		return func(int) float64 { return s.Poisson(r.A) }
	case "varying":
		return func(i int) float64 { return s.Binomial(float64(i%500), float64(i%11)/10) + s.Poisson(float64(i%61)/3) }
	case "sample":
		places = s.Sample(int(r.A), r.N, r.Replace)
	case "weighted":
		weights := make([]float64, int(r.A))
		for i := range weights {
			weights[i] = float64((i + 1) * (i + 1) % int(r.B))
		}
		var err error
		if places, err = s.Weighted(weights, r.N, r.Replace); err != nil {
			t.Fatal(err)
		}
	}
	return func(i int) float64 { return float64(places[i-1] + 1) }
}

func TestStreamsMatchR(t *testing.T) {
	text, err := os.ReadFile("../../../../testdata/r/stats/random.json")
	if err != nil {
		t.Fatal(err)
	}
	var references []reference
	if err := json.Unmarshal(text, &references); err != nil {
		t.Fatal(err)
	}
	for _, r := range references {
		s := New(r.Seed)
		draw := r.drawer(t, s)
		var sum stats.Total
		for i := 1; i <= r.N; i++ {
			sum.Add(draw(i) * float64(i%1009))
		}
		if after := s.Uniform(); math.Abs(sum.Value()-r.Sum) > 1e-15*r.Sum || after != r.After {
			t.Errorf("%+v: got %v, then %v", r, sum.Value(), after)
		}
	}
}

func TestImpossibleParametersUseNoDraw(t *testing.T) {
	s, nan := New(1), math.NaN()
	for i, x := range []float64{
		s.Between(2, 1), s.Between(0, math.Inf(1)), s.Normal(nan, 1), s.Normal(0, -1),
		s.Binomial(2.5, 0.5), s.Binomial(1, 1.1), s.Binomial(1, nan), s.Poisson(-1), s.Poisson(nan),
	} {
		if !math.IsNaN(x) {
			t.Errorf("case %d gives %v", i, x)
		}
	}
	if s.Drawn {
		t.Error("a draw was used")
	}
}

func TestWithoutReplacementEachPossibleItemComesOnce(t *testing.T) {
	law.Check(t, func(t *rapid.T) {
		weights := append(rapid.SliceOf(rapid.SampledFrom([]float64{0, 1e-200, 1, 3, 1e30})).Draw(t, "weights"), 1)
		var possible []int32
		for i, weight := range weights {
			if weight > 0 {
				possible = append(possible, int32(i))
			}
		}
		s := New(rapid.Int32().Draw(t, "seed"))
		drawn, err := s.Weighted(weights, len(possible), false)
		if slices.Sort(drawn); err != nil || !slices.Equal(drawn, possible) {
			t.Errorf("got %v, %v", drawn, err)
		}
		if _, err := s.Weighted(weights, len(possible)+1, false); err == nil {
			t.Error("drew more than there are")
		}
	})
}

func BenchmarkMillionDraws(b *testing.B) {
	s := New(1)
	for _, kind := range []struct {
		name string
		draw func() float64
	}{
		{"uniform", s.Uniform},
		{"normal", func() float64 { return s.Normal(0, 1) }},
		{"bernoulli", func() float64 { return s.Binomial(1, s.Uniform()) }},
		{"binomial", func() float64 { return s.Binomial(500, 0.3) }},
		{"small Poisson", func() float64 { return s.Poisson(3) }},
		{"large Poisson", func() float64 { return s.Poisson(30) }},
	} {
		b.Run(kind.name, func(b *testing.B) {
			for b.Loop() {
				for range 1_000_000 {
					kind.draw()
				}
			}
		})
	}
}

func TestAShuffleLeavesNothingBehind(t *testing.T) {
	used, fresh := New(1), New(1)
	for _, n := range []int{50, 7, 50, 200} {
		fresh.moved = nil
		if got, want := used.Sample(n, n/2, false), fresh.Sample(n, n/2, false); !slices.Equal(got, want) {
			t.Errorf("of %d: got %v, want %v", n, got, want)
		}
	}
}

// BenchmarkFewOfMany is the draw that each group makes in mutate(control = sample(ids, 1)).
func BenchmarkFewOfMany(b *testing.B) {
	stream := New(1)
	for b.Loop() {
		stream.Sample(1_000_000, 4, false)
	}
}
