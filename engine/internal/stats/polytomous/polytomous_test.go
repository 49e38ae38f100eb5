package polytomous

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"report/engine/base/law"
	"report/engine/base/lists"
	"report/engine/internal/stats/glm"
	"report/engine/internal/stats/linear"
	"report/engine/internal/stats/newton"
)

// table gives the counts of three levels in the unexposed, and then in the exposed.
func table(counts ...float64) Data {
	exposed := linear.Column{Values: []float64{0, 0, 0, 1, 1, 1}}
	return Data{X: []linear.Column{exposed}, Y: []int32{0, 1, 2, 0, 1, 2}, Weights: counts, Levels: 3}
}

func drawTable(t *rapid.T) Data {
	counts := rapid.SliceOfN(rapid.IntRange(1, 500), 6, 6).Draw(t, "counts")
	return table(lists.Map(counts, func(count int) float64 { return float64(count) })...)
}

func TestAMultinomialSlopeIsTheTablesOddsRatioWithWoolfsError(t *testing.T) {
	law.Check(t, func(t *rapid.T) {
		d := drawTable(t)
		d.X = append([]linear.Column{{}}, d.X...)
		fit, err := FitMultinomial(t.Context(), d)
		if err != nil {
			t.Fatal(err)
		}
		n := d.Weights
		slope, se := math.Log(n[5]*n[0]/(n[2]*n[3])), math.Sqrt(1/n[0]+1/n[2]+1/n[3]+1/n[5])
		if math.Abs(fit.Coef[3]-slope) > 1e-9 || math.Abs(fit.SE[3]-se) > 1e-6 {
			t.Fatalf("%g ± %g, want %g ± %g", fit.Coef[3], fit.SE[3], slope, se)
		}
	})
}

func TestReversingTheLevelsReversesAnOrdinalSlope(t *testing.T) {
	law.Check(t, func(t *rapid.T) {
		d, link := drawTable(t), rapid.SampledFrom([]glm.Link{glm.Logit, glm.Probit}).Draw(t, "link")
		up, errUp := FitOrdinal(t.Context(), d, link)
		slices.Reverse(d.Y)
		down, errDown := FitOrdinal(t.Context(), d, link)
		if errUp != nil || errDown != nil {
			t.Fatal(errUp, errDown)
		}
		if math.Abs(up.Coef[0]+down.Coef[0]) > 1e-9 || math.Abs(up.Coef[1]+down.Coef[2]) > 1e-9 {
			t.Fatalf("%v against %v", up.Coef, down.Coef)
		}
	})
}

func TestAnEmptyCellIsInfiniteAndItsProbabilityZero(t *testing.T) {
	d := table(10, 20, 5, 30, 10, 0)
	d.X = append([]linear.Column{{}}, d.X...)
	fit, err := FitMultinomial(t.Context(), d)
	if err != nil {
		t.Fatal(err)
	}
	want := []newton.Status{newton.Finite, newton.Finite, newton.Finite, newton.Infinite}
	if !slices.Equal(fit.Status, want) || !math.IsInf(fit.Coef[3], -1) {
		t.Fatalf("%v: %v", fit.Coef, fit.Status)
	}
	shares := fit.Predict(d.X, nil, len(d.Y)).Probabilities
	if math.Abs(shares[0][3]-0.75) > 1e-8 || shares[2][3] > 1e-8 {
		t.Errorf("the probabilities are %v", shares)
	}
}

func TestSlopesAreTheDerivativesOfTheProbabilities(t *testing.T) {
	law.Check(t, func(t *rapid.T) {
		d := drawTable(t)
		ordinal, errOrdinal := FitOrdinal(t.Context(), d, glm.CLogLog)
		multinomial, errMultinomial := FitMultinomial(t.Context(), d)
		if errOrdinal != nil || errMultinomial != nil {
			t.Fatal(errOrdinal, errMultinomial)
		}
		const exposed, step = 3, 1e-7 // that row's predictor is 1
		level := rapid.IntRange(0, 2).Draw(t, "level")
		for fit, predict := range map[*Fit]func([]linear.Column, []float64, int) Prediction{
			ordinal.Fit: ordinal.Predict, multinomial.Fit: multinomial.Predict,
		} {
			at := predict(d.X, nil, len(d.Y))
			for j, slopes := range at.Slopes(level) {
				fit.Coef[j] += step
				rise := predict(d.X, nil, len(d.Y)).Probabilities[level][exposed] - at.Probabilities[level][exposed]
				if fit.Coef[j] -= step; math.Abs(rise/step-slopes[exposed]) > 1e-6 {
					t.Fatalf("the slope in coefficient %d is %g, want %g", j, slopes[exposed], rise/step)
				}
			}
		}
	})
}
