package figure

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"report/engine/base/diag"
	"report/engine/internal/lang/spec"
	"report/engine/internal/show/showtest"
	"report/plots"
)

func TestInteractiveFiguresRefuseWhatTheyWouldGetWrong(t *testing.T) {
	host := showtest.NewHost()
	host.Define("bw", showtest.Births)
	for name, formula := range map[string]string{
		"line": "low ~ age", "several": "low ~ age + race", "shifted": "low ~ age + offset(lwt / 100)",
		"separated": "low ~ bwt", "empty": "low ~ 1", "ranked": "low ~ rank(age)",
		"squared": "low ~ I(age + 5000) + I((age + 5000)^2)", "mixed": "low ~ age + (1 | race)",
	} {
		host.Fit(name, formula, "bw", "")
	}
	host.Fit("counts", "ftv ~ age", "bw", "poisson")
	host.Fit("quasi", "low ~ age", "bw", "quasibinomial")
	host.Fit("ordinal", "ordered(stage) ~ age", "pbc", "ordinal")
	host.Fit("cox", "Surv(time, status == 2) ~ age", "pbc", "")
	host.Fit("joint", "I(status == 2) ~ I(age * bili * albumin * protime)", "pbc", "")
	host.FitWith("firth", "low ~ age", "bw", spec.Model{Method: "firth"})
	host.FitWith("weighted", "low ~ age", "bw", spec.Model{Weights: showtest.Expr("lwt / 100")})
	for _, c := range showtest.Cases("testdata/interactive_mistakes.txt") {
		_, err := drawWith(host.Host, c.YAML)
		c.Check(t, fmt.Sprint(err))
	}
}

func TestInteractiveFiguresStaySmallAndHoldNoRows(t *testing.T) {
	host := showtest.NewHost()
	host.Define("d", `tibble(i = 1:50000) |>
		mutate(x = 50 + 20 * sin(i), z = 2 + cos(1.7 * i), y = as.integer(sin(3.1 * i) < (x - 50) / 30))`)
	host.Fit("line", "y ~ x", "d", "")
	host.Fit("ratio", "y ~ ns(x, df = 4) + ns(x / z^2, df = 3)", "d", "")
	const sliders, calculator = "{kind: sigmoid, model: line, interactive: true}", "{kind: calculator, model: ratio}"
	for _, yaml := range []string{sliders, calculator} {
		html := showtest.Must(drawWith(host.Host, yaml)).HTML
		if len(html) > plots.MaxBytes {
			t.Errorf("%s takes %d bytes", yaml, len(html))
		}
		for _, x := range showtest.Must(host.Env.EvalVector(showtest.Expr("c(range(d$x), head(d$x, 50))"))).Numbers {
			if digits := fmt.Sprint(x)[:10]; yaml == calculator && strings.Contains(html, digits) {
				t.Errorf("the calculator holds %s", digits)
			}
		}
	}
}

func TestCalculatorOffersWhatTheRowsHave(t *testing.T) {
	host := showtest.NewHost()
	host.Define("d", `tibble(i = 1:600) |> mutate(y = as.integer(sin(3.1 * i) > 0), age = 20 + i %% 70,
		crp = exp(1 + 1.6 * qnorm(i / 601)), cost = round(100 * crp), dose = c(0, 0.25, 2.5, 40)[1 + i %% 4],
		young = as.integer(age <= 60))`)
	offered := func(formula string, model spec.Model) dial {
		host.FitWith(formula, formula, "d", model)
		k := calculator{oneModel: oneModel{Model: name(diag.Pos{}, formula)}}
		return showtest.Must(k.calculate(host.Host)).dials[0]
	}
	for formula, model := range map[string]spec.Model{
		"y ~ age": {Weights: showtest.Expr("young")}, "cbind(y * young, (1 - y) * young) ~ age": {},
	} {
		if ages := offered(formula, model).values.Numbers; ages[0] != 20 || slices.Max(ages) != 60 {
			t.Errorf("%s offers the ages %v, but only 20 to 60 have weight", formula, ages)
		}
	}
	if d := offered("y ~ ordered(dose)", spec.Model{}); !slices.Equal(d.labels(), []string{"0", "0.25", "2.5", "40"}) {
		t.Errorf("the doses are %v", d.labels())
	}
	// 27% of the rows have a CRP below 1, and 2% below 0.1.
	if crp := offered("y ~ log(crp)", spec.Model{}).values.Numbers; crp[0] != 0.1 || !slices.IsSorted(crp) {
		t.Errorf("the values of CRP are %v", crp)
	}
	if costs := offered("y ~ cost", spec.Model{}).labels(); strings.Contains(strings.Join(costs, " "), ".") {
		t.Errorf("whole costs are offered as %v", costs)
	}
}
