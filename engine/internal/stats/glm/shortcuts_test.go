package glm

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"report/engine/base/law"
	"report/engine/base/lists"
)

// withoutEvents takes the events from some levels of a simulated problem's last factor.
func withoutEvents(p Problem, levels ...int32) Problem {
	p.Y = slices.Clone(p.Y)
	for i, code := range p.X[len(p.X)-1].Codes {
		if slices.Contains(levels, code) {
			p.Y[i] = 0
		}
	}
	return p
}

// separatedLevels draws a problem in which some levels, perhaps the reference, have no events.
func separatedLevels(r *rapid.T) Problem {
	p := simulate(rapid.Uint64().Draw(r, "seed"), 300, 1, 5)
	p.Family = rapid.SampledFrom([]Family{Binomial, QuasiPoisson}).Draw(r, "family")
	p.Link = p.Family.DefaultLink()
	return withoutEvents(p, rapid.SliceOfN(rapid.Int32Range(0, 4), 1, 2).Draw(r, "levels")...)
}

func TestLimitsOfSeparatedLevelsAreThoseOfRefits(t *testing.T) {
	const cutoff = 1.959963984540054
	law.Check(t, func(r *rapid.T) {
		f := mustFit(t, separatedLevels(r))
		for j, interval := range mustIntervals(t, f) {
			if f.Status[j] != Infinite {
				continue
			}
			limit := interval.Low
			if f.Coef[j] < 0 {
				limit = interval.High
			}
			rise, _, err := f.heldRise(t.Context(), j, limit, nil)
			if err != nil {
				r.Fatal(err)
			}
			expect(r, "signed root", 1e-6, []float64{math.Sqrt(rise)}, cutoff)
		}
	})
}

func TestTryUnderSeparationGivesWhatRefittingWould(t *testing.T) {
	law.Check(t, func(r *rapid.T) {
		p := separatedLevels(r)
		if p.Family == QuasiPoisson { // which has no AIC
			p.Family = Poisson
		}
		expectTrialsOfRefits(t, r, p)
	})
}

func TestTryBesideAnAliasedColumnGivesWhatRefittingWould(t *testing.T) {
	law.Check(t, func(r *rapid.T) {
		p := anyProblem(r)
		p.X = append(p.X, p.X[1])
		expectTrialsOfRefits(t, r, p)
	})
}

func TestFirthsLimitsAreThoseOfRefits(t *testing.T) {
	law.Check(t, func(r *rapid.T) {
		p := separatedLevels(r)
		p.Family, p.Link, p.Firth = Binomial, Logit, true
		f, j := mustFit(t, p), rapid.IntRange(0, len(p.X)-1).Draw(r, "column")
		for _, cutoff := range []float64{-2, 1.5} {
			rise, err := f.penalisedRise(t.Context(), []int{j}, f.penalisedLimit(t.Context(), j, cutoff))
			if err != nil {
				r.Fatal(err)
			}
			expect(r, "rise", 1e-6, []float64{rise}, cutoff*cutoff)
		}
	})
}

// riskProblem has risks well inside their range, for a link that could leave it.
func riskProblem(seed uint64, rows int, link Link) Problem {
	p, random := simulate(seed, rows, 0, 2, 4), rand.New(rand.NewPCG(seed, 1))
	for i := range p.Y {
		if p.Y[i] = 0; random.Float64() < 0.3+0.1*p.X[1].At(i) {
			p.Y[i] = 1
		}
	}
	p.Link = link
	return p
}

func TestTryWithABoundedLinkGivesWhatRefittingWould(t *testing.T) {
	law.Check(t, func(r *rapid.T) {
		link := rapid.SampledFrom([]Link{Log, Identity}).Draw(r, "link")
		expectTrialsOfRefits(t, r, riskProblem(rapid.Uint64().Draw(r, "seed"), 800, link))
	})
}

func TestAClusterInflatesAlikeByRowsAndByColumns(t *testing.T) {
	law.Check(t, func(r *rapid.T) {
		p := simulate(rapid.Uint64().Draw(r, "seed"), 200, 3, 4)
		p.Freq = slices.Repeat([]float64{1, 3}, 100)
		f, rows := mustFit(t, p), lists.UpTo(rapid.IntRange(1, 12).Draw(r, "rows"))
		weights, bread := f.solved.lastWeights(), f.solved.Inverse(1)
		byRows, byColumns := f.Residuals(WorkingResidual), f.Residuals(WorkingResidual)
		if f.inflateByRows(byRows, rows, weights, bread) != nil ||
			f.inflateByColumns(byColumns, rows, weights, bread) != nil {
			r.Fatal("the cluster has full leverage")
		}
		expect(r, "scores", 1e-9, byRows, byColumns...)
	})
}
