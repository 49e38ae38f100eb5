package survival

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"report/engine/base/lists"
	"report/engine/internal/stats/linear"
	"report/engine/internal/stats/newton"
)

// simulate draws a cohort whose times are whole multiples of 1/ticks.
func simulate(seed uint64, rows, predictors int, ticks float64) (Data, []linear.Column) {
	random := rand.New(rand.NewPCG(seed, 0))
	d := Data{Stop: make([]float64, rows), Event: make([]float64, rows)}
	x := make([]linear.Column, predictors)
	for j := range x {
		x[j].Values = make([]float64, rows)
		for i := range rows {
			x[j].Values[i] = math.Round(8*random.NormFloat64()) / 8
		}
	}
	for i := range rows {
		d.Stop[i] = math.Ceil(ticks * random.ExpFloat64() / math.Exp(x[0].Values[i]/2))
		d.Event[i] = float64(min(1, random.IntN(3)))
	}
	return d, x
}

func mustFit(t testing.TB, d Data, x []linear.Column, breslow bool) *Cox {
	t.Helper()
	fit, err := FitCox(t.Context(), NewRiskSets(NewFollowUp(d)), x, nil, breslow)
	if err != nil {
		t.Fatal(err)
	}
	return fit
}

func expect(t *testing.T, what string, got []float64, want ...float64) {
	t.Helper()
	if !floats.EqualApprox(got, want, 1e-7) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func TestCuttingFollowUpChangesNothing(t *testing.T) {
	for seed := range uint64(20) {
		d, x := simulate(seed, 60, 2, 5)
		cut, cutX, people := Data{}, make([]linear.Column, len(x)), []int32{}
		add := func(i int, start, stop, event float64) {
			cut.Start, cut.Stop = append(cut.Start, start), append(cut.Stop, stop)
			cut.Event, people = append(cut.Event, event), append(people, int32(i))
			for j := range x {
				cutX[j].Values = append(cutX[j].Values, x[j].Values[i])
			}
		}
		for i, stop := range d.Stop {
			at := math.Floor(stop * float64(i%4) / 4)
			if add(i, at, stop, d.Event[i]); at > 0 {
				add(i, 0, at, 0)
			}
		}
		whole, parts := mustFit(t, d, x, seed%2 == 0), mustFit(t, cut, cutX, seed%2 == 0)
		expect(t, "estimates", slices.Concat(parts.Coef, parts.SE), slices.Concat(whole.Coef, whole.SE)...)
		expect(t, "sandwich", parts.Sandwich(people)[0], whole.Sandwich(nil)[0]...)
		c, se := whole.Concordance(x[0].Values, nil)
		cutC, cutSE := parts.Concordance(cutX[0].Values, people)
		expect(t, "concordance", []float64{cutC, cutSE}, c, se)
	}
}

func TestConcordanceCountsEveryPair(t *testing.T) {
	d, x := simulate(1, 200, 1, 5)
	eta, agreeing, pairs := x[0].Values, 0.0, 0.0
	for i := range eta {
		for j := range eta {
			if d.Event[i] == 0 || d.Stop[j] < d.Stop[i] || d.Stop[j] == d.Stop[i] && d.Event[j] == 1 {
				continue
			}
			if pairs++; eta[i] > eta[j] {
				agreeing++
			} else if eta[i] == eta[j] {
				agreeing += 0.5
			}
		}
	}
	c, _ := NewRiskSets(NewFollowUp(d)).Concordance(eta, nil)
	expect(t, "concordance", []float64{c}, agreeing/pairs)
}

// The linear predictors end up tens of thousands apart, far beyond the range of exp.
func TestAPredictorThatOrdersTheDeathsIsInfinite(t *testing.T) {
	const rows = 1000
	d, x := Data{Stop: make([]float64, rows), Event: slices.Repeat([]float64{1}, rows)}, make([]float64, rows)
	for i := range x {
		d.Stop[i], x[i] = float64(i+1), float64(i)
	}
	for _, d.Start = range [][]float64{nil, make([]float64, rows)} {
		fit := mustFit(t, d, []linear.Column{{Values: x}}, false)
		if !math.IsInf(fit.Coef[0], -1) || math.Abs(fit.LogLik) > 1e-5 {
			t.Errorf("the estimate is %v, with a log-likelihood of %v", fit.Coef, fit.LogLik)
		}
	}
}

// One death in group 0, with one of each at risk, has the likelihood 1/(1 + HR).
func TestALevelWithoutEventsHasOneLimit(t *testing.T) {
	d := Data{Stop: []float64{1, 2}, Event: []float64{1, 0}}
	fit := mustFit(t, d, []linear.Column{{Values: []float64{0, 1}}}, false)
	limits, err := fit.Intervals(t.Context(), 0.95, []int{0})
	if err != nil || fit.Status[0] != newton.Infinite || !math.IsInf(limits[0].Low, -1) {
		t.Fatalf("got %v, %v", limits, err)
	}
	expect(t, "upper limit", []float64{limits[0].High}, math.Log(math.Expm1(3.841458820694124/2)))
}

func TestTimesThatDifferByRoundingAreTied(t *testing.T) {
	tenth := 0.1
	curve := NewFollowUp(Data{Stop: []float64{tenth + 0.2, 0.3, 1}, Event: []float64{1, 0, 1}}).KaplanMeier()[0]
	expect(t, "survival", []float64{float64(len(curve)), curve[0].Survival}, 2, 2.0/3)
}

// In pairs the odds ratio is McNemar's b/c, and its logarithm has the variance 1/b + 1/c.
func TestMatchedPairsGiveMcNemarsRatio(t *testing.T) {
	var d Data
	var exposed []float64
	for set, pair := range slices.Concat(
		slices.Repeat([][]float64{{1, 0}}, 12), slices.Repeat([][]float64{{0, 1}}, 4), [][]float64{{1, 1}, {0, 0}},
	) {
		d.Stop, d.Event = append(d.Stop, 1, 1), append(d.Event, 1, 0)
		d.Strata, exposed = append(d.Strata, int32(set), int32(set)), append(exposed, pair...)
	}
	fit, err := FitConditional(t.Context(), NewFollowUp(d), []linear.Column{{Values: exposed}}, nil)
	if err != nil {
		t.Fatal(err)
	}
	expect(t, "estimate", []float64{fit.Coef[0], fit.SE[0]}, math.Log(3), math.Sqrt(1.0/12+1.0/4))
}

func BenchmarkCox(b *testing.B) {
	for _, ticks := range []float64{365, 1e9} {
		b.Run(fmt.Sprintf("rows=500000/predictors=10/ticks=%g", ticks), func(b *testing.B) {
			d, x := simulate(1, 500_000, 10, ticks)
			for b.Loop() {
				fit := mustFit(b, d, x, false)
				fit.Concordance(fit.design.Product(nil, fit.Coef), nil)
			}
		})
	}
}

// withFactor adds the indicators of a factor whose first three levels after the reference have no events.
func withFactor(d Data, x []linear.Column, levels int) []linear.Column {
	codes := make([]int32, len(d.Stop))
	for row := range codes {
		if codes[row] = int32(row % levels); codes[row] > 0 && codes[row] <= 3 {
			d.Event[row] = 0
		}
	}
	for level := 1; level < levels; level++ {
		x = append(x, linear.Column{Codes: codes, Level: int32(level)})
	}
	return x
}

func TestAWideFactorGivesTheFitOfItsPlainColumns(t *testing.T) {
	d, x := simulate(1, 1200, 1, 1000)
	x = withFactor(d, x, 100)
	got, want := mustFit(t, d, x, false), mustFit(t, d, lists.Map(x, linear.Column.Expanded), false)
	if nodes := 2 * len(got.eventTimes); !got.fitted().quickerByRow(nodes) || want.fitted().quickerByRow(nodes) {
		t.Fatal("both fits took one way")
	}
	expect(t, "estimates", got.Coef[4:], want.Coef[4:]...)
	expect(t, "standard errors", got.SE[4:], want.SE[4:]...)
	expect(t, "levels without events", got.Coef[1:4], math.Inf(-1), math.Inf(-1), math.Inf(-1))
}

func BenchmarkCoxWithAWideFactor(b *testing.B) {
	d, x := simulate(1, 5000, 5, 1e9)
	x = withFactor(d, x, 500)
	for b.Loop() {
		mustFit(b, d, x, false)
	}
}
