package stats

import (
	"encoding/json"
	"math"
	"os"
	"slices"
	"strconv"
	"testing"
)

func TestBreslowDayMatchesR(t *testing.T) {
	var cases []struct {
		Counts []float64
		Test   []string
	}
	text, err := os.ReadFile("../../../testdata/r/stats/homogeneity.json")
	if err == nil {
		err = json.Unmarshal(text, &cases)
	}
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range cases {
		var strata Strata
		for cells := range slices.Chunk(c.Counts, 4) {
			strata = append(strata, Stratum{cells[0], cells[1], cells[2], cells[3]})
		}
		test, ok := strata.BreslowDay()
		if ok != (len(c.Test) == 3) {
			t.Fatalf("%v: a test is given: %v, but R has %v", c.Counts, ok, c.Test)
		}
		for i, got := range []float64{test.Statistic, test.DF, test.P} {
			if want, _ := strconv.ParseFloat(c.Test[min(i, len(c.Test)-1)], 64); ok && math.Abs(got-want) > 1e-9*want {
				t.Errorf("%v: got %+v, want %v", c.Counts, test, c.Test)
			}
		}
	}
}

// The limit for an empty cell is that of the exact test of two rates, which has a closed form.
func TestARiskRatioOfZeroHasTheLimitOfTwoRates(t *testing.T) {
	got := Strata{{A: 0, B: 40, C: 5, D: 55}}.RiskRatio(0.95)
	if want := (math.Pow(0.025, -1.0/5) - 1) * 60 / 40; got.Estimate != 0 || math.Abs(got.High-want) > 1e-10 {
		t.Errorf("got %+v, want 0 up to %v", got, want)
	}
}

// In matched pairs the exact test is the binomial test of the discordant pairs, whose odds are the odds ratio.
func TestTheExactTestOfManyPairsIsBinomial(t *testing.T) {
	for _, exposed := range []int{12_600, 15_000} {
		const pairs = 25_000
		strata := slices.Repeat(Strata{{1, 0, 0, 1}}, exposed)
		strata = append(strata, slices.Repeat(Strata{{0, 1, 1, 0}}, pairs-exposed)...)
		got, err := strata.Exact(TwoSided, 0.95)
		want := Binomial(float64(exposed), pairs, 0.5, TwoSided, 0.95)
		off := func(odds, share float64) bool { return !(math.Abs(odds/(1+odds)-share) < 1e-4) }
		if err != nil || !(math.Abs(got.P/want.P-1) < 1e-9) ||
			off(got.Estimate, want.Estimate) || off(got.Low, want.Low) || off(got.High, want.High) {
			t.Errorf("got %+v, %v; the binomial test gives %+v", got, err, want)
		}
	}
}
