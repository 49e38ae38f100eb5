package engine_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"strconv"
	"testing"
	"testing/fstest"

	"report/engine"
)

func benchmarkBuild(b *testing.B, file engine.File) {
	b.ReportAllocs()
	for b.Loop() {
		if _, err := build(b.Context(), file, engine.Options{}); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkLessons(b *testing.B) {
	for _, name := range []string{"clinical", "introduction", "lab", "evaluation", "confounding"} {
		lesson := engine.FileIn(os.DirFS("../lectures"), name+"/"+name+".yaml")
		b.Run(name, func(b *testing.B) { benchmarkBuild(b, lesson) })
	}
}

// simulatedCSV gives an outcome and its predictors: numbers or, with levels above 0, factors.
func simulatedCSV(rows, columns, levels int) []byte {
	random := rand.New(rand.NewPCG(1, 2))
	var csv []byte
	for j := range columns {
		csv = fmt.Appendf(csv, "x%d,", j+1)
	}
	csv = append(csv, "y\n"...)
	for range rows {
		logOdds := -1.0
		for j := range columns {
			x := random.NormFloat64()
			if levels > 0 {
				x = float64(random.IntN(levels))
				csv = append(csv, "level_"...)
			}
			csv = append(strconv.AppendFloat(csv, math.Round(x*1e4)/1e4, 'f', -1, 64), ',')
			logOdds += x * float64(j%3-1) / 4
		}
		if random.Float64() < 1/(1+math.Exp(-logOdds)) {
			csv = append(csv, "1\n"...)
		} else {
			csv = append(csv, "0\n"...)
		}
	}
	return csv
}

func BenchmarkKinds(b *testing.B) {
	const data = "mutate(d, grade = y + (x1 > 0) + (x2 > 1), group = row_number() %% 100)"
	const slopes = " ~ x3 + x4 + x5 + x6 + x7 + x8 + x9 + x10"
	for _, c := range []struct{ name, model, value string }{
		{"ordinal intervals", "grade" + slopes + ", family: ordinal", "confint(m)"},
		{"multinomial slopes", "grade" + slopes + ", family: multinomial", "avg_slopes(m)"},
		{"quadrature", "y" + slopes + " + (1 | group), nAGQ: 10", "tidy(m)"},
		{"linear lasso", "x1" + slopes + ", family: gaussian, penalty: {lambda: min, seed: 1}", "tidy(m)"},
		{"mixed slopes", "x1" + slopes + " + (1 + x3 + x4 | group), family: gaussian", "tidy(m)"},
	} {
		b.Run(c.name, func(b *testing.B) {
			spec := fmt.Sprintf("data: {d: {file: d.csv}}\nmodels: {m: {data: %q, formula: %s}}\n", data, c.model)
			files := fstest.MapFS{
				"doc.md": {Data: []byte("---\n" + spec + "---\n~~~{table}\n" + c.value + "\n~~~\n")},
				"d.csv":  {Data: simulatedCSV(5_000, 10, 0)},
			}
			benchmarkBuild(b, engine.FileIn(files, "doc.md"))
		})
	}
}

func BenchmarkAnalyses(b *testing.B) {
	const judged = "~~~{table}\ntidy(m)\n~~~\n" +
		"~~~{plot}\n{kind: roc, model: m}\n~~~\n~~~{plot}\n{kind: calibration, model: m}\n~~~\n"
	for _, c := range []struct {
		name                  string
		rows, columns, levels int
		model, narrative      string
	}{
		{"numbers", 1_000_000, 20, 0, "", judged},
		{"factors", 3_000_000, 5, 4, "", judged},
		{"intervals", 50_000, 20, 0, "", "~~~{table}\nconfint(m)\n~~~\n"},
		{"stepwise", 20_000, 10, 0, ", step: {upper: ~ .^2}", "{{ AIC(m) }}"},
		{"backward", 5_000, 200, 0, ", step: {direction: backward}", "{{ AIC(m) }}"},
	} {
		b.Run(c.name, func(b *testing.B) {
			spec := "data: {d: {file: d.csv}}\nmodels: {m: {formula: y ~ ., data: d" + c.model + "}}\n"
			files := fstest.MapFS{
				"doc.md": {Data: []byte("---\n" + spec + "---\n" + c.narrative)},
				"d.csv":  {Data: simulatedCSV(c.rows, c.columns, c.levels)},
			}
			benchmarkBuild(b, engine.FileIn(files, "doc.md"))
		})
	}
}
