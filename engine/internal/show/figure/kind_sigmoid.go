package figure

import (
	"cmp"
	"fmt"
	"html"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"report/engine/base/diag"
	"report/engine/base/lists"
	"report/engine/base/number"
	"report/engine/internal/fitting"
	"report/engine/internal/lang/expr"
	"report/engine/internal/lang/spec"
	"report/engine/internal/stats"
	"report/engine/internal/stats/glm"
	"report/plots"
)

// sigmoid is the curve of probability, which a reader may move.
type sigmoid struct {
	curve
	Interactive bool     `key:"interactive" doc:"Adds sliders for the intercept and the slope. With a model of one predictor, the log-likelihood follows them."`
	Start       *numbers `key:"start" doc:"The intercept and slope at which the sliders start; by default the model's, or 0 and 1."`
}

func (k *sigmoid) preset(c *chart, host spec.Host) error {
	switch {
	case !k.Interactive && k.Start != nil:
		return diag.Errorf(k.Start.typed.Pos(), "`start` is where the sliders start; add `interactive: true`")
	case !k.Interactive:
		return k.curve.preset(c, host)
	case c.Facet != nil || c.Y != nil || c.Steps != nil || c.From != nil || isSet(c.Scales.Y.Log):
		return diag.Errorf(c.pos, "`interactive` moves one curve, alone or over the rows of a `model`, so it takes "+
			"no `facet`, `from`, `steps`, `y` or log scale of y; for several curves, use `panels`")
	}
	s := &sliders{link: glm.Logit, term: "x", drawn: []float64{0, 1}}
	if k.Model == nil {
		c.titles(variableWords("$x$"), variableWords("Probability, $p$"))
	} else if err := s.takeModel(host, k.Model); err != nil {
		return diag.At(k.Model.Pos, err)
	}
	if err := k.curve.preset(c, host); err != nil {
		return err
	}
	c.movable.class, c.controls = "sigmoid-curve", s
	if c.band != nil {
		c.band.class = "sigmoid-band"
	}
	return cmp.Or(s.takeStart(host, k.Start), s.takeCourse(c, host))
}

// sliders moves the curve link(p) = intercept + slope × term.
type sliders struct {
	link         glm.Link
	term         string
	drawn, start []float64 // the intercept and slope of the picture, and those that the script starts with
	xs, terms    []float64 // along the curve
	model        *fitting.Model
	likelihood   *likelihood
}

// likelihood is what the script needs for Σ log p over the events, plus Σ log(1 - p) over the others.
// It adds the constant that makes the sum Maximum at the fit.
type likelihood struct {
	Events  stats.Weighted `json:"events"`
	Others  stats.Weighted `json:"others"`
	Maximum float64        `json:"maximum"`
}

func (s *sliders) takeModel(host spec.Host, node *expr.Node) error {
	m, err := evalModel(host, node)
	if err != nil {
		return err
	}
	line, err := m.Line()
	if err != nil {
		return fmt.Errorf("`interactive` moves an intercept and a slope to their maximum likelihood, but %w", err)
	}
	const mostValues = 400 // that the page holds for each outcome
	s.model, s.link, s.term, s.drawn = m.Model, line.Link, m.Names()[1], m.Coef().Numbers
	s.likelihood = &likelihood{line.Events.Condensed(mostValues), line.Others.Condensed(mostValues), line.LogLik}
	return nil
}

func (s *sliders) takeStart(host spec.Host, given *numbers) (err error) {
	if s.start = s.drawn; given == nil {
		return nil
	}
	const vast = 1e100
	s.start, err = given.eval(host.Env)
	if err == nil && (len(s.start) != 2 || !(floats.Norm(s.start, 1) < vast)) {
		return diag.Errorf(given.typed.Pos(), "`start` is an intercept and a slope, as in [0, 1]")
	}
	return err
}

// takeCourse finds x and the term at each point of the curve that is drawn. They differ where either is a function
// of the predictor, such as its logarithm.
func (s *sliders) takeCourse(c *chart, host spec.Host) error {
	points, err := host.Env.EvalFrame(cmp.Or(c.movable.shared().From, c.From))
	if err != nil {
		return err
	}
	if s.model == nil {
		s.xs, s.terms = points.Get("x").Numbers, points.Get("x").Numbers
		return nil
	}
	rows, err := s.model.RowsOf(host.Env.Context, points)
	if err != nil {
		return err
	}
	node, _ := c.X.in(points) // the preset has read it
	x, err := host.Env.In(rows.Data()).EvalVector(node)
	if err != nil {
		return err
	}
	if plots.Discrete(x) || x.Len() != rows.Len {
		return diag.Errorf(c.X.pos(), "`interactive` needs a number on x for each value of the predictor")
	}
	s.xs, s.terms = x.OnClock(), lists.Map(lists.UpTo(rows.Len), rows.X[1].At)
	return nil
}

// scales gives how far each slider reaches either side of 0, and its step. The reach has room for a curve twice as
// steep as the one drawn, and a step moves no point of the curve by more than 0.2 on the scale of the link.
func (s *sliders) scales() (reaches, steps [2]float64, decimals [2]int) {
	const stepsEachWay, greatestMove = 50, 0.2
	terms := s.terms
	if s.likelihood != nil {
		terms = slices.Concat(s.likelihood.Events.Values, s.likelihood.Others.Values)
	}
	for i, size := range []float64{1, cmp.Or(floats.Norm(terms, math.Inf(1)), 1)} {
		reach := max(6/size, 2.5*math.Abs(s.drawn[i]), math.Abs(s.start[i]))
		unit := math.Pow10(int(math.Floor(number.Log10(reach))))
		reaches[i] = math.Ceil(reach/unit) * unit
		steps[i], decimals[i] = roundStep(min(reaches[i]/stepsEachWay, greatestMove/size))
		if s.likelihood != nil {
			decimals[i]++ // the fit lies between steps
		}
	}
	return reaches, steps, decimals
}

func (*sliders) bytes() int { return 40_000 }

// around sets the equation and the sliders beside the picture. The page shows the curve as drawn, and the script
// moves on from there.
func (s *sliders) around(picture string, drawing *plots.Drawing) string {
	reaches, steps, decimals := s.scales()
	sum := fixedText(s.drawn[0], decimals[0]) + " + " + fixedText(s.drawn[1], decimals[1])
	var panel strings.Builder
	fmt.Fprintf(&panel, `<p class="sigmoid-equation">%s(<i>p</i>) = <b>%s</b> × <i>%s</i></p>`,
		s.link, strings.Replace(sum, "+ −", "− ", 1), html.EscapeString(s.term))
	for i, label := range []string{"Intercept", "Slope"} {
		input := rangeInput(label, -reaches[i], reaches[i], steps[i], s.start[i])
		panel.WriteString(control(label, fixedText(s.drawn[i], decimals[i]), input))
	}
	if s.likelihood != nil {
		fmt.Fprintf(&panel, `<div class="sigmoid-likelihood"><output aria-live="polite" aria-atomic="true">`+
			`Log-likelihood <b>%s</b> <span>at the maximum</span></output>`+
			`<button type="button" hidden>Go to the maximum</button></div>`, fixedText(s.likelihood.Maximum, 2))
	}
	_, bottom := drawing.Place(1, 0)
	_, top := drawing.Place(1, 1)
	corner, size := drawing.Panel.Min, drawing.Panel.Size()
	return interactive("sigmoid", map[string]any{
		"link": s.link.String(), "drawn": s.drawn, "start": s.start, "decimals": decimals, "likelihood": s.likelihood,
		"course": s.course(drawing), "bottom": bottom, "top": top, "panel": []any{corner.X, corner.Y, size.X, size.Y},
	}, picture+`<div class="controls">`+panel.String()+"</div>")
}

// course gives, from left to right, where each point of the curve lies across the picture, and its term.
func (s *sliders) course(drawing *plots.Drawing) [][2]float64 {
	points := [][2]float64{}
	for i, term := range s.terms {
		if left, _ := drawing.Place(s.xs[i], 0); number.IsFinite(left + term) {
			points = append(points, [2]float64{number.Round(left, 1), number.Signif(term, 10)})
		}
	}
	slices.SortStableFunc(points, func(a, b [2]float64) int { return cmp.Compare(a[0], b[0]) })
	return points
}
