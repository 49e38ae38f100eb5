package figure

import (
	"fmt"
	"strings"
	"testing"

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
		"squared": "low ~ I(age + 1990) + I((age + 1990)^2)", "mixed": "low ~ age + (1 | race)",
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
