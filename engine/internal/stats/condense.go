package stats

import (
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"report/engine/base/lists"
)

// Weighted is distinct finite values in ascending order, each with a weight that is not negative.
type Weighted struct {
	Values  []float64 `json:"values"`
	Weights []float64 `json:"weights"`
}

// Condensed gives no more than `most` values, over which Σ w f(x) is the same if no more have weight, and
// otherwise nearly so for a smooth f.
//
// The values are cut into runs, and each run is replaced by its two-point Gauss quadrature, which keeps its moments up
// to the third. Over a run of width h, that errs for each unit of weight by at most h⁴/1536 times the fourth derivative
// of f. The runs are equally wide in asinh((x - median) / IQR), so that outliers leave those in the middle narrow.
func (w Weighted) Condensed(most int) Weighted {
	kept := slices.DeleteFunc(lists.UpTo(len(w.Values)), func(i int) bool { return w.Weights[i] == 0 })
	all := Weighted{lists.Pick(w.Values, kept), lists.Pick(w.Weights, kept)}
	xs, n := all.Values, len(all.Values)
	if n <= most {
		return all
	}
	place := func(i int) float64 { return math.Asinh((xs[i] - xs[n/2]) / (xs[3*n/4] - xs[n/4])) }
	widest := (place(n-1) - place(0)) / float64(most/2-1)
	var condensed Weighted
	for from := 0; from < n; {
		to := sort.Search(n, func(i int) bool { return place(i) > place(from)+widest })
		run := Weighted{xs[from:to], all.Weights[from:to]}.twoPoints()
		condensed.Values = append(condensed.Values, run.Values...)
		condensed.Weights = append(condensed.Weights, run.Weights...)
		from = to
	}
	return condensed
}

// twoPoints gives two values with the same total weight, mean m, variance s² and skewness γ as these.
// They are m + s z at the roots z of z² - γ z - 1.
func (w Weighted) twoPoints() Weighted {
	if len(w.Values) <= 2 {
		return w
	}
	mean, total := stat.Mean(w.Values, w.Weights), floats.Sum(w.Weights)
	sd := math.Sqrt(stat.MomentAbout(2, w.Values, mean, w.Weights))
	skewness := stat.MomentAbout(3, w.Values, mean, w.Weights) / (sd * sd * sd)
	gap := math.Hypot(skewness, 2)
	low, high := (skewness-gap)/2, (skewness+gap)/2
	return Weighted{[]float64{mean + sd*low, mean + sd*high}, []float64{total * high / gap, -total * low / gap}}
}
