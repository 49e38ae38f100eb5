package glm

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"report/engine/base/law"
	"report/engine/base/lists"
)

// anyProblem draws a problem with enough rows for its estimates to be finite.
func anyProblem(t *rapid.T) Problem {
	seed, rows := rapid.Uint64().Draw(t, "seed"), rapid.IntRange(250, 600).Draw(t, "rows")
	p := simulate(seed, rows, 2, rapid.IntRange(1, 4).Draw(t, "levels"))
	p.Family = rapid.SampledFrom([]Family{Binomial, QuasiBinomial, Poisson, Gaussian}).Draw(t, "family")
	p.Link = p.Family.DefaultLink()
	if p.Family.isBinomial() {
		p.Link = rapid.SampledFrom([]Link{Logit, Probit}).Draw(t, "link")
	}
	return p
}

func takeRows(p Problem, rows []int) Problem {
	p.X, p.Y = slices.Clone(p.X), lists.Pick(p.Y, rows)
	for j, column := range p.X[1:] {
		p.X[j+1] = Column{Values: lists.Pick(column.Expanded().Values, rows)}
	}
	return p
}

func limitsOf(intervals []Interval) (limits []float64) {
	for _, interval := range intervals {
		limits = append(limits, interval.Low, interval.High)
	}
	return limits
}

// digest lists what a fit reports of the whole model.
func digest(t testing.TB, f *Fit) []float64 {
	return slices.Concat(f.Coef, f.SE, limitsOf(mustIntervals(t, f)), []float64{
		f.Deviance, f.NullDeviance, f.AIC, f.Dispersion,
		float64(f.Iterations), float64(f.DFResidual), float64(f.DFNull),
	})
}

func TestRowOrderAndFactorCodesChangeNothing(t *testing.T) {
	law.Check(t, func(r *rapid.T) {
		p := anyProblem(r)
		shuffled := takeRows(p, rand.New(rand.NewPCG(1, 1)).Perm(len(p.Y)))
		expect(r, "shuffled", 1e-8, digest(t, mustFit(t, shuffled)), digest(t, mustFit(t, p))...)
	})
}

func TestFrequenciesAreRepeatedRows(t *testing.T) {
	law.Check(t, func(r *rapid.T) {
		p := anyProblem(r)
		p.Errors = rapid.SampledFrom([]Errors{ModelBased, HC0, HC1, HC3}).Draw(r, "errors")
		p.Firth = p.Family == Binomial && p.Link == Logit && p.Errors == ModelBased && rapid.Bool().Draw(r, "firth")
		var rows []int
		var freq []float64
		for i := range p.Y {
			rows, freq = append(rows, slices.Repeat([]int{i}, 1+i%3)...), append(freq, float64(1+i%3))
		}
		repeated := mustFit(t, takeRows(p, rows))
		p.Freq = freq
		counted := mustFit(t, p)
		expect(r, "frequencies", 1e-7, digest(t, counted), digest(t, repeated)...)
		expect(r, "leverages", 1e-9, lists.Pick(counted.Leverages(), rows), repeated.Leverages()...)
		p.Freq, p.Weights = nil, freq
		expect(r, "weights", 1e-4, mustFit(t, p).Coef, repeated.Coef...)
	})
}

func TestUnitsAndOriginChangeOnlyTheirCoefficients(t *testing.T) {
	law.Check(t, func(r *rapid.T) {
		p := anyProblem(r)
		p.Errors = rapid.SampledFrom([]Errors{ModelBased, HC3}).Draw(r, "errors")
		plain := mustFit(t, p)
		scale := math.Pow10(rapid.IntRange(-30, 30).Draw(r, "scale"))
		values := slices.Clone(p.X[1].Values)
		floats.AddConst(math.Pow10(rapid.IntRange(0, 7).Draw(r, "origin")), values)
		floats.Scale(scale, values)
		p.X = slices.Clone(p.X)
		p.X[1].Values = values
		moved := mustFit(t, p)
		slope := func(f *Fit, scale float64) []float64 {
			interval := mustIntervals(t, f)[1]
			scaled := []float64{f.Coef[1], f.SE[1], interval.Low, interval.High}
			floats.Scale(scale, scaled)
			return append(scaled, f.Deviance)
		}
		expect(r, "slope", 1e-7, slope(moved, scale), slope(plain, 1)...)
		expect(r, "predictions", 1e-7, moved.Predict(moved.X, nil, len(p.Y)), plain.Eta...)
		expect(r, "their errors", 1e-7, moved.PredictSE(moved.X, len(p.Y)), plain.PredictSE(plain.X, len(p.Y))...)
	})
}

func TestReferenceLevelChangesNoFittedValue(t *testing.T) {
	p := simulate(3, 500, 1, 5)
	first := mustFit(t, p)
	p.X = slices.Clone(p.X)
	for j := 2; j < len(p.X); j++ {
		p.X[j].Level--
	}
	last := mustFit(t, p)
	expect(t, "fitted values", 1e-10, last.Mu, first.Mu...)
	expect(t, "contrast", 1e-10, []float64{-last.Coef[2], last.SE[2]}, first.Coef[5], first.SE[5])
}

func TestLaterColumnsAreAliased(t *testing.T) {
	p := simulate(4, 300, 2, 4)
	plain := mustFit(t, p)
	sum := floats.AddScaledTo(make([]float64, 300), p.X[1].Values, 1e6, p.X[2].Values)
	p.X = append(p.X, Column{Values: sum}, Column{Values: make([]float64, 300)}, Column{Codes: p.X[3].Codes})
	f := mustFit(t, p)
	expect(t, "coefficients", 1e-9, f.Coef, append(plain.Coef, math.NaN(), math.NaN(), math.NaN())...)
	expect(t, "AIC", 1e-12, []float64{f.AIC}, plain.AIC)
}

func TestTryGivesWhatRefittingWould(t *testing.T) {
	law.Check(t, func(r *rapid.T) { expectTrialsOfRefits(t, r, anyProblem(r)) })
}

func expectTrialsOfRefits(t *testing.T, r *rapid.T, p Problem) {
	added := simulate(7, len(p.Y), 1, 6).X[1:]
	changes := append(dropsAndProducts(p), Change{Drop: lists.UpTo(len(p.X), 0)}, Change{Add: added})
	f := mustFit(t, p)
	bounds := f.Bound(changes)
	trials, err := f.Try(t.Context(), changes)
	if err != nil {
		r.Fatal(err)
	}
	for k, change := range changes {
		changed := p
		changed.X = append(lists.Pick(p.X, lists.UpTo(len(p.X), change.Drop...)), change.Add...)
		want, got := mustFit(t, changed), trials[k]
		tried := []float64{got.Deviance, got.AIC, float64(got.Rank)}
		expect(r, "trial", 1e-6, tried, want.Deviance, want.AIC, float64(want.Rank))
		if bound := bounds[k]; bound.Deviance > want.Deviance+1e-6 || bound.Rank > want.Rank {
			r.Errorf("change %d gives %v, which is under its bound, %v", k, got, bound)
		}
	}
}

func TestResultsDoNotDependOnCores(t *testing.T) {
	p := simulate(5, 30_000, 3, 6)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	alone := digest(t, mustFit(t, p))
	runtime.GOMAXPROCS(5)
	expect(t, "five cores", 0, digest(t, mustFit(t, p)), alone...)
}

func TestCancelledFitStops(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Estimate(ctx, simulate(1, 100, 1)); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestOddsAreTheExponential(t *testing.T) {
	law.Check(t, func(r *rapid.T) {
		eta, odds := rapid.Float64Range(-logitEdge, logitEdge).Draw(r, "eta"), []float64{0}
		oddsOf(odds, []float64{eta})
		expect(r, "ratio", 3*epsilon, []float64{odds[0] / math.Exp(eta)}, 1)
	})
}

func TestSplineReproducesACubic(t *testing.T) {
	cubic := func(x float64) float64 { return 1 + x*(2+x*(-0.5+x*0.3)) }
	x := []float64{-2, -1.5, 0, 1, 3, 3.5}
	var y []float64
	for _, at := range x {
		y = append(y, cubic(at))
	}
	s := newSpline(x, y)
	expect(t, "values", 1e-12, []float64{s.at(-1.9), s.at(0.4), s.at(3.2)}, cubic(-1.9), cubic(0.4), cubic(3.2))
}
