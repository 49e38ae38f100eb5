package stats

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
)

func TestFewValuesAreKept(t *testing.T) {
	got := Weighted{[]float64{1, 2, 3}, []float64{2, 0, 5}}.Condensed(8)
	if want := (Weighted{[]float64{1, 3}, []float64{2, 5}}); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestCondensedValuesKeepALogLikelihood(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for shape, draw := range map[string]func() float64{
		"normal":   random.NormFloat64,
		"uniform":  random.Float64,
		"skewed":   func() float64 { return math.Exp(random.NormFloat64()) },
		"outlying": func() float64 { return random.NormFloat64() / random.NormFloat64() },
	} {
		var all Weighted
		for range 100_000 {
			all.Values, all.Weights = append(all.Values, draw()), append(all.Weights, float64(1+random.IntN(2)))
		}
		slices.Sort(all.Values)
		few := all.Condensed(400)
		for _, slope := range []float64{-3, 0.1, 1} {
			logLik := func(w Weighted) (sum float64) {
				for i, x := range w.Values {
					eta := 1 + slope*x
					sum += w.Weights[i] * (min(eta, 0) - math.Log1p(math.Exp(-math.Abs(eta))))
				}
				return sum
			}
			if got, want := logLik(few), logLik(all); len(few.Values) > 400 || math.Abs(got-want) > 1e-7*-want {
				t.Errorf("%s, slope %v: %d values give %v, want %v", shape, slope, len(few.Values), got, want)
			}
		}
	}
}
