package linear

import (
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

func TestArrowAgreesWithThePlainMatrix(t *testing.T) {
	const rows = 9_000
	random := rand.New(rand.NewPCG(2, 0))
	plain, _ := sample(rows, 2)
	weights, codes := make([]float64, rows), make([]int32, rows)
	for i := range codes {
		weights[i], codes[i] = random.ExpFloat64(), random.Int32N(30)
	}
	var levels, slopes []Column
	for level := int32(1); level < 30; level++ {
		levels = append(levels, Column{Codes: codes, Level: level})
		slopes = append(slopes, Column{Codes: codes, Level: level, Values: plain[1].Values})
	}
	for name, columns := range map[string][]Column{
		"no factor": plain[:3], "only a factor": levels, "two factors": slices.Concat(plain[:2], levels, plain[2:]),
		"slopes by level": slices.Concat(plain, slopes),
	} {
		x := mat.NewDense(rows, len(columns), nil)
		x.Apply(func(i, j int, _ float64) float64 { return columns[j].At(i) }, x)
		var weighted, gram, inverse mat.Dense
		weighted.Apply(func(i, _ int, value float64) float64 { return weights[i] * value }, x)
		gram.Mul(x.T(), &weighted)
		basis := NewBasis(rows, columns)
		arrow, err := basis.Arrow(weights)
		if err != nil || inverse.Inverse(&gram) != nil {
			t.Fatal(name, err)
		}
		logDeterminant, _ := mat.LogDet(&gram)
		want := append(mat.Row(nil, 1, &inverse), logDeterminant)
		for i := range rows {
			want = append(want, mat.Inner(x.RowView(i), &inverse, x.RowView(i)))
		}
		got := slices.Concat(arrow.Solve(Unit(len(columns), 1)), []float64{arrow.LogDeterminant()}, arrow.Quadratic())
		if !floats.EqualApprox(got, want, 1e-12) {
			t.Errorf("%s: off by %g", name, floats.Distance(got, want, 2))
		}
	}
}
