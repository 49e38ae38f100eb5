package glm

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"report/engine/internal/stats/linear"

	"gonum.org/v1/gonum/floats"
)

// simulate draws a logistic problem with correlated normal predictors, and factors
// with the given numbers of levels.
func simulate(seed uint64, rows, predictors int, levels ...int) Problem {
	random := rand.New(rand.NewPCG(seed, 0))
	draw := func(value func(i int) float64) []float64 {
		values := make([]float64, rows)
		for i := range values {
			values[i] = value(i)
		}
		return values
	}
	x, shared := []Column{{}}, draw(func(int) float64 { return random.NormFloat64() / 2 })
	for range predictors {
		x = append(x, Column{Values: draw(func(i int) float64 { return shared[i] + random.NormFloat64() })})
	}
	for _, count := range levels {
		codes := make([]int32, rows)
		for i := range codes {
			codes[i] = int32(random.IntN(count))
		}
		for level := 1; level < count; level++ {
			x = append(x, Column{Codes: codes, Level: int32(level)})
		}
	}
	coef := []float64{-1}
	for range x[1:] {
		coef = append(coef, 0.3*random.NormFloat64())
	}
	eta := linear.NewDesign(rows, x).Product(nil, coef)
	return Problem{X: x, Y: draw(func(i int) float64 {
		if random.Float64() < Logit.Inverse(eta[i]) {
			return 1
		}
		return 0
	})}
}

func BenchmarkEstimate(b *testing.B) {
	sizes := [][3]int{{410, 6, 1}, {1_000_000, 20, 1}, {20_000, 200, 1}, {100_000, 2, 500}, {5_000, 2, 500}}
	for _, size := range sizes {
		b.Run(fmt.Sprintf("rows=%d/predictors=%d/levels=%d", size[0], size[1], size[2]), func(b *testing.B) {
			p := simulate(1, size[0], size[1], size[2])
			b.ReportAllocs()
			for b.Loop() {
				mustFit(b, p)
			}
		})
	}
}

func BenchmarkIntervals(b *testing.B) {
	for _, size := range [][3]int{{410, 1, 1}, {410, 3, 4}, {50_000, 20, 1}, {2_000, 2, 100}} {
		b.Run(fmt.Sprintf("rows=%d/predictors=%d/levels=%d", size[0], size[1], size[2]), func(b *testing.B) {
			f := mustFit(b, simulate(1, size[0], size[1], size[2]))
			for b.Loop() {
				mustIntervals(b, f)
			}
		})
	}
}

// dropsAndProducts lists each predictor's removal and each product's addition.
func dropsAndProducts(p Problem) []Change {
	var changes []Change
	for j := 1; j < len(p.X); j++ {
		changes = append(changes, Change{Drop: []int{j}})
		for k := 1; k < j; k++ {
			product := floats.MulTo(make([]float64, len(p.Y)), p.X[j].Expanded().Values, p.X[k].Expanded().Values)
			changes = append(changes, Change{Add: []Column{{Values: product}}})
		}
	}
	return changes
}

func BenchmarkTry(b *testing.B) {
	p := simulate(1, 20_000, 10)
	f, changes := mustFit(b, p), dropsAndProducts(p)
	for b.Loop() {
		if _, err := f.Try(b.Context(), changes); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkHardIntervals(b *testing.B) {
	firth, manyLevels := simulate(1, 20_000, 3, 4), simulate(1, 20_000, 2, 500)
	firth.Firth, manyLevels.Firth = true, true
	for _, c := range []struct {
		name string
		p    Problem
	}{
		{"separated levels", withoutEvents(simulate(1, 5_000, 2, 100), 1, 2, 3, 4, 5, 6, 7, 8)},
		{"separated reference", withoutEvents(simulate(1, 5_000, 2, 100), 0)},
		{"log-binomial", riskProblem(1, 50_000, Log)},
		{"firth", firth},
		{"firth with many levels", manyLevels},
	} {
		b.Run(c.name, func(b *testing.B) {
			f := mustFit(b, c.p)
			for b.Loop() {
				mustIntervals(b, f)
			}
		})
	}
}

func BenchmarkTrySeparated(b *testing.B) {
	p := withoutEvents(simulate(1, 20_000, 5, 5), 2)
	f, changes := mustFit(b, p), dropsAndProducts(p)
	for b.Loop() {
		if _, err := f.Try(b.Context(), changes); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkRobustErrors(b *testing.B) {
	p := simulate(1, 5_000, 100)
	p.Errors = HC3
	clustered := p
	for i := range p.Y {
		clustered.Clusters = append(clustered.Clusters, int32(i/5))
	}
	for k, name := range []string{"rows", "small clusters"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				mustFit(b, []Problem{p, clustered}[k])
			}
		})
	}
}

func BenchmarkExp(b *testing.B) {
	eta, odds := simulate(1, 256, 1).X[1].Values, make([]float64, 256)
	b.Run("table", func(b *testing.B) {
		for b.Loop() {
			oddsOf(odds, eta)
		}
	})
	b.Run("math.Exp", func(b *testing.B) {
		for b.Loop() {
			for i, x := range eta {
				odds[i] = math.Exp(x)
			}
		}
	})
}
