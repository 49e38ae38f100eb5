package browser

import (
	"cmp"
	_ "embed"
	"fmt"
	"math"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"report/engine"
	"report/engine/frame"
)

//go:embed testdata/interactive.js
var interactiveProbes string

// reading is what a figure shows at one position of its controls.
type reading struct {
	Names, Values []string
	Result        string
}

// figures is testdata/interactive.md, in a tab and as a document to ask for the right numbers.
type figures struct {
	*tab
	pages    map[string]string
	document *engine.Document
}

func openFigures(t *testing.T) figures {
	t.Helper()
	f := figures{tab: newTab(t), pages: build(t, "testdata/interactive.md")}
	var err error
	f.document, err = engine.Load(os.DirFS("testdata"), "interactive.md")
	check(t, err)
	f.showPage()
	return f
}

func (f figures) showPage() {
	f.visit(f.pages["interactive-instructor.html"])
	f.do(interactiveProbes)
}

func (f figures) value(format string, args ...any) engine.Value {
	f.Helper()
	value, _, err := f.document.Eval(f.Context(), fmt.Sprintf(format, args...), engine.Options{})
	check(f.T, err)
	return value
}

func (f figures) numbers(format string, args ...any) []float64 {
	f.Helper()
	return f.value(format, args...).(*frame.Vector).Numbers
}

func plain(shown string) string { return strings.NewReplacer("−", "-", ",", "").Replace(shown) }

var numberInText = regexp.MustCompile(`([<>]?)(-?\d+(?:\.(\d+))?)(%?)`)

// shows reports whether a text starts with these numbers, each to the digits that it has.
func shows(text string, want ...float64) bool {
	found := numberInText.FindAllStringSubmatch(strings.Replace(plain(text), "95% CI", "", 1), -1)
	for i, x := range want {
		if math.IsNaN(x) || i >= len(found) {
			return math.IsNaN(x) && i == len(found)
		}
		got, _ := strconv.ParseFloat(found[i][2], 64)
		if found[i][4] == "%" {
			x *= 100
		}
		isClose := math.Abs(got-x) <= 0.5001*math.Pow10(-len(found[i][3]))
		if !map[string]bool{"": isClose, "<": x < got, ">": x > got}[found[i][1]] {
			return false
		}
	}
	return true
}

func TestSlidersFollowTheLikelihood(t *testing.T) {
	f := openFigures(t)
	// The log-likelihood of a, b. Each tail is taken on its own side, which keeps its digits.
	const logit = "sum(%[1]s * plogis((2 * %[2]s$died - 1) * (a + b * %[3]s), log.p = TRUE))"
	const arrangements = "sum(dbinom(by_age$deaths, by_age$n, 0.5, log = TRUE) + by_age$n * log(2))"
	for model, logLik := range map[string]string{
		"by_years": fmt.Sprintf(logit, "1", "d", "d$age"),
		"logged":   fmt.Sprintf(logit, "1", "d", "log(d$dose)"),
		"weighted": fmt.Sprintf(logit, "d$times", "d", "d$age"),
		"large":    fmt.Sprintf(logit, "1", "crowd", "crowd$dose"),
		"grouped":  fmt.Sprintf(logit, "1", "d", "d$age") + " + " + arrangements,
		"probit":   "sum(pnorm((2 * d$died - 1) * (a + b * d$age), log.p = TRUE))",
		"cloglog":  "sum(ifelse(d$died == 1, log(-expm1(-exp(a) * d$dose^b)), -exp(a) * d$dose^b))",
	} {
		figure := "#fig-" + model
		readings := eval[[]reading](f.tab, fmt.Sprintf("sweep(%q, 20)", figure))
		var calls []string
		for _, r := range readings {
			at := regexp.MustCompile(`\ba\b`).ReplaceAllString(logLik, "("+plain(r.Values[0])+")")
			calls = append(calls, regexp.MustCompile(`\bb\b`).ReplaceAllString(at, "("+plain(r.Values[1])+")"))
		}
		for i, want := range f.numbers("c(%s)", strings.Join(calls, ", ")) {
			if r := readings[i]; !shows(r.Result, want) {
				t.Errorf("%s at %v shows %s, want %v", model, r.Values, r.Result, want)
			}
		}
		f.click(figure + " .sigmoid-likelihood button")
		r := eval[reading](f.tab, fmt.Sprintf("reading(%q)", figure))
		want := f.numbers("c(coef(%s), as.numeric(logLik(%[1]s)))", model)
		shown := strings.Join(append(r.Values, r.Result), " ")
		if !shows(shown, want...) || !strings.HasSuffix(r.Result, "at the maximum") {
			t.Errorf("%s has its maximum at %v, want %v", model, r, want)
		}
		f.expect(fmt.Sprintf("curveGap(%q) < 1", figure), true)
	}
}

func TestCalculatorsEqualPredict(t *testing.T) {
	f := openFigures(t)
	for _, id := range eval[[]string](f.tab, `$$("figure:has(.calculator)").map((figure) => figure.id)`) {
		model := strings.TrimPrefix(id, "fig-")
		readings := eval[[]reading](f.tab, fmt.Sprintf(`[reading("#%s"), ...sweep("#%[1]s", 40)]`, id))
		var effects []string
		for _, r := range readings {
			args := []string{model}
			for i, name := range r.Names {
				form := map[string]string{"arm": "%q", "grade": "%q", "seen": "as.Date(%q)"}[name]
				args = append(args, name+" = "+fmt.Sprintf(cmp.Or(form, "%s"), plain(r.Values[i])))
			}
			effects = append(effects, "effect("+strings.Join(args, ", ")+")")
		}
		rows := "bind_rows(" + strings.Join(effects, ", ") + ")"
		limits := f.value("%s", rows).(*frame.Frame)
		for i, want := range f.numbers(`predict(%s, %s, type = "response")`, model, rows) {
			low, high := limits.Get("conf.low").Numbers[i], limits.Get("conf.high").Numbers[i]
			if r := readings[i]; !shows(r.Result, want, low, high) {
				t.Errorf("%s at %v shows %s, want %v (%v to %v)", model, r.Values, r.Result, want, low, high)
			}
		}
	}
}

func TestControlsAnswerKeysAndFingers(t *testing.T) {
	f := openFigures(t)
	f.do(`$("#fig-bare input").focus()`)
	f.press(kb.ArrowRight, kb.Tab, kb.Home)
	f.expect(`$("#fig-bare .sigmoid-equation").textContent`, "logit(p) = 0.1 − 3.00 × x")
	f.expect(`curveGap("#fig-bare") > 100`, true)

	const fit = `countSeen("#fig-probit :is(.sigmoid-band, .sigmoid-curve)")`
	f.expect(fit, 0)
	f.do(`$("#fig-probit .sigmoid-likelihood button").focus()`)
	f.press(kb.Enter)
	f.expect(fit, 2)

	const values = `reading("#fig-gap").values`
	f.do(`$("#fig-gap select").focus()`)
	f.press(kb.ArrowDown, kb.Tab, kb.ArrowDown, kb.Tab, kb.Home)
	youngest := f.numbers("min(gapped$age)")[0]
	f.expect(values, fmt.Sprint("Control,TRUE,", youngest))
	f.expect(`reading("#fig-gap").result`, "None The data cannot tell at these values")

	f.resize(390, 760, chromedp.EmulateTouch)
	f.expectNone("on a phone", "smallTargets()")
	f.click(`#fig-gap [value="1"]`)
	f.expect(values+"[2]", youngest+1)
	at := eval[[2]float64](f.tab, `centreOf("#fig-gap input")`)
	f.swipe(at[0], at[1], 180, 0)
	f.expect(values+"[2]", f.numbers("max(gapped$age)")[0])
}

func TestInteractiveFiguresReadTheSameWithoutScripts(t *testing.T) {
	f := openFigures(t)
	const all = `JSON.stringify($$("figure:not(#fig-probit)").map((figure) => reading("#" + figure.id)))`
	live := eval[string](f.tab, all)
	call(f.tab, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	f.showPage()
	f.expect(all, live)
	f.expect(`countSeen("input, select, button")`, 0)
	f.expect(`$$(".control > b").every(seen)`, true)
}

func TestInteractiveFiguresPassTheAudit(t *testing.T) {
	f := openFigures(t)
	for _, address := range f.pages {
		f.visit(address)
		audit(f.tab)
	}
}
