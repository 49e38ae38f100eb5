package elasticnet

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"report/engine/base/law"
	"report/engine/base/lists"
	"report/engine/internal/stats/glm"
	"report/engine/internal/stats/linear"
)

func simulated(seed uint64, rows, columns int, alpha float64) Problem {
	random := rand.New(rand.NewPCG(seed, 1))
	p := Problem{Alpha: alpha, Problem: glm.Problem{X: []glm.Column{{}}, Weights: slices.Repeat([]float64{1}, rows)}}
	eta := make([]float64, rows)
	for j := range columns {
		values := make([]float64, rows)
		for i := range values {
			values[i] = random.NormFloat64()
			eta[i] += values[i] * float64(j%3-1) / 4
		}
		p.X = append(p.X, glm.Column{Values: values})
	}
	for i, logOdds := range eta {
		if p.Y = append(p.Y, 0); i == 0 || i > 1 && random.Float64() < glm.Logit.Inverse(logOdds) {
			p.Y[i] = 1
		}
	}
	return p
}

// At the minimum a slope's score balances its penalty, or is too weak to move it from 0 (Karush, Kuhn and Tucker).
func TestAFitMeetsTheConditionsForAMinimum(t *testing.T) {
	law.Check(t, func(t *rapid.T) {
		rows, alpha := rapid.IntRange(10, 60).Draw(t, "rows"), rapid.SampledFrom([]float64{0, 0.4, 1}).Draw(t, "alpha")
		p := simulated(rapid.Uint64().Draw(t, "seed"), rows, rapid.IntRange(1, 25).Draw(t, "columns"), alpha)
		lambda := rapid.Float64Range(0.001, 0.3).Draw(t, "lambda")
		fit, _, err := FitAt(t.Context(), p, lambda, nil)
		if err != nil {
			t.Fatal(err)
		}
		design := linear.NewDesign(rows, p.X)
		for j, score := range design.Moments(len(p.X), p.Weigher(design)(fit.Coef)).Score[1:] {
			_, sd := spreadOf(p.X[j+1].Values, nil)
			b := fit.Coef[j+1] * sd
			pull := score/(float64(rows)*sd) - lambda*(1-alpha)*b
			if math.Abs(pull) > lambda*alpha+1e-7 || b != 0 && math.Abs(pull-math.Copysign(lambda*alpha, b)) > 1e-7 {
				t.Fatalf("slope %d is %g, under a pull of %g", j+1, b, pull)
			}
		}
	})
}

func BenchmarkPath(b *testing.B) {
	p := simulated(1, 20_000, 100, 1)
	for b.Loop() {
		if _, err := FitPath(b.Context(), p); err != nil {
			b.Fatal(err)
		}
	}
}

// withFactor puts the indicators of a factor after the first predictor.
func withFactor(p Problem, levels int) Problem {
	codes := lists.Map(lists.UpTo(len(p.Y)), func(i int) int32 { return int32(i % levels) })
	indicator := func(level int) glm.Column { return glm.Column{Codes: codes, Level: int32(level)} }
	p.X = slices.Insert(p.X, 2, lists.Map(lists.UpTo(levels, 0), indicator)...)
	return p
}

func TestAWideFactorGivesThePathOfItsPlainColumns(t *testing.T) {
	for _, family := range []glm.Problem{{}, {Family: glm.Gaussian, Link: glm.Identity}} {
		p := withFactor(simulated(1, 900, 3, 0.7), 60)
		p.Family, p.Link = family.Family, family.Link
		plain := p
		plain.X = lists.Map(p.X, glm.Column.Expanded)
		got, err := FitPath(t.Context(), p)
		if err != nil || len(got) < 10 {
			t.Fatalf("%d steps, %v", len(got), err)
		}
		for _, step := range got {
			want, _, err := FitAt(t.Context(), plain, step.Lambda, step.Coef)
			if err != nil || math.Abs(step.Deviance/want.Deviance-1) > 1e-4 {
				t.Fatalf("at %g: the deviance is %g, not %g; %v", step.Lambda, step.Deviance, want.Deviance, err)
			}
			if fit, _, err := FitAt(t.Context(), p, step.Lambda, nil); !floats.EqualApprox(fit.Coef, want.Coef, 1e-6) {
				t.Fatalf("at %g: got %v, %v; want %v", step.Lambda, fit.Coef, err, want.Coef)
			}
		}
	}
}

func BenchmarkPathWithAWideFactor(b *testing.B) {
	p := withFactor(simulated(1, 5000, 5, 1), 1000)
	for b.Loop() {
		if _, err := FitPath(b.Context(), p); err != nil {
			b.Fatal(err)
		}
	}
}
