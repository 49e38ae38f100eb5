package figure

import (
	"cmp"
	"errors"
	"fmt"
	"html"
	"math"
	"slices"
	"strings"

	"report/engine/base/diag"
	"report/engine/base/lists"
	"report/engine/base/number"
	"report/engine/frame"
	"report/engine/internal/fitting"
	"report/engine/internal/lang/expr"
	"report/engine/internal/lang/rcode"
	"report/engine/internal/lang/spec"
	"report/plots"
)

// calculator gives the prediction for whatever a reader sets. It draws no layers.
type calculator struct {
	layered
	oneModel
	At spec.Map[*expr.Node] `key:"at" doc:"Where a control starts, as in {age: 60}, or the values that it offers, as in {age: 30:70}. By default it covers the data, and starts near the mean or at the reference level."`
}

func (*calculator) checkKeys(body *spec.Node) error {
	taken := []string{"kind", "model", "at", "title", "subtitle", "alt", "caption", "code"}
	for _, entry := range body.Entries {
		if key := entry.Key; !slices.Contains(taken, key.Value) {
			return diag.Errorf(key.Pos, "a calculator has no use for `%s`%s", key.Value, diag.Hint(key.Value, taken))
		}
	}
	return nil
}

func (k *calculator) draw(host spec.Host) (*Figure, error) {
	c, err := k.calculate(host)
	if err != nil {
		return nil, err
	}
	head, err := k.heading(host)
	// The coefficients and the dials decide every other prediction, and so belong to the results.
	layers := []*frame.Frame{c.start, frame.Of(frame.Col("coefficient", c.model.Coef().WithNames(nil)))}
	for _, d := range c.dials {
		layers = append(layers, frame.Of(frame.Col(d.name, d.values)))
	}
	return &Figure{HTML: head + c.html, Data: Data{Layers: layers, Words: c.note()}}, err
}

// code writes the prediction at which the calculator starts.
func (k *calculator) code(host spec.Host, w *rcode.Writer) (string, error) {
	c, err := k.calculate(host)
	if err != nil {
		return "", err
	}
	for i, d := range c.dials {
		if first := d.first(); first.Kind >= frame.Date { // R would take its literal for text
			c.effect.Args[i+1].Node, err = parseAt(k.pos, literal(first))
		}
	}
	return w.Expr(c.effect), err
}

// calculation is a calculator with everything evaluated.
type calculation struct {
	model  fitted
	dials  []dial
	effect *expr.Node   // the prediction at which it starts
	start  *frame.Frame // its value
	html   string
}

// calculate takes the finest steps with which the figure stays within the size of any other.
func (k *calculator) calculate(host spec.Host) (*calculation, error) {
	m, err := evalModel(host, k.Model)
	if err != nil {
		return nil, err
	}
	if err := m.CanTabulate(); err != nil {
		return nil, diag.At(k.Model.Pos, err)
	}
	for _, entry := range k.At {
		if _, err := inputOf(&mapping{node: name(entry.Key.Pos, entry.Key.Value)}, m); err != nil {
			return nil, err
		}
	}
	for _, positions := range []float64{400, 100, 40} {
		c, err := k.calculateWith(m, positions, host)
		if err == nil && len(c.html) <= plots.MaxBytes {
			return c, nil
		}
		if err != nil && !errors.Is(err, fitting.ErrTooManyNumbers) {
			return nil, diag.At(k.Model.Pos, err)
		}
	}
	return nil, diag.Errorf(k.Model.Pos, "a calculator of %s needs more numbers than a figure may hold; fit fewer "+
		"terms, list fewer values in `at`, or make a term of several variables a column of the data", m.Name)
}

// calculateWith gives each slider up to so many positions.
func (k *calculator) calculateWith(m fitted, positions float64, host spec.Host) (*calculation, error) {
	c := &calculation{model: m, effect: call("effect", m.node)}
	var inputs []frame.Column
	for _, input := range m.Inputs() {
		given, _ := k.At.Get(input)
		d, err := newDial(m, input, given, host.Env, positions)
		if err != nil {
			return nil, err
		}
		start := &expr.Node{Kind: expr.Literal, Pos: k.pos, Value: d.first()}
		c.dials, inputs = append(c.dials, d), append(inputs, frame.Col(input, d.values))
		c.effect.Args = append(c.effect.Args, expr.Arg{Name: input, Pos: k.pos, Node: start})
	}
	const level, fewestBytesPerNumber = 0.95, 2
	tables, err := m.Tabulate(host.Env.Context, inputs, level, plots.MaxBytes/fewestBytesPerNumber)
	if err != nil {
		return nil, err
	}
	if c.start, err = host.Env.EvalFrame(c.effect); err != nil {
		return nil, err
	}
	alt, err := k.Alt.fill(host)
	c.html = c.write(tables, cmp.Or(alt.String(), "Calculator"))
	return c, err
}

func (c *calculation) note() string {
	return strings.Join(append(slices.Clip(c.start.Notes), c.model.PredictionNotes()...), " ")
}

func (c *calculation) write(tables *fitting.Tabulation, alt string) string {
	first := func(column string) float64 { return c.start.Get(column).Numbers[0] }
	p := prediction{first("predicted"), first("conf.low"), first("conf.high"), c.model.Outcome.Binary()}
	content := fmt.Sprintf(`<div role="group" aria-label="%s">%s<div class="controls">%s</div></div>`,
		html.EscapeString(alt), p.html(c.model.predicted(c.model.measure()).ready.String()),
		strings.Join(lists.Map(c.dials, dial.html), ""))
	if note := c.note(); note != "" {
		content += `<p class="calculator-note">` + html.EscapeString(note) + "</p>"
	}
	return interactive("calculator", map[string]any{
		"model": tables, "isRisk": p.isRisk, "decimals": p.decimals(), "labels": lists.Map(c.dials, dial.sliderLabels),
	}, content)
}

// prediction is what a calculator shows before its script runs. Any of its numbers may be missing.
type prediction struct {
	value, low, high float64
	isRisk           bool
}

// decimals gives those of this prediction and all that follow it: for a percentage one, or two digits of a rare risk;
// and otherwise three digits, or two of the width of the interval.
func (p prediction) decimals() int {
	needed := func(x float64, digits int) int {
		if x == 0 || !number.IsFinite(x) {
			return 0
		}
		return number.Decimals(x, digits)
	}
	switch {
	case p.isRisk:
		return max(1, min(needed(100*p.value, 2), 4))
	case math.IsNaN(p.value):
		return 3
	}
	return min(max(needed(p.value, 3), needed(p.high-p.low, 2)), 12)
}

// html writes the prediction, its interval and the gauge of a risk, as templates/calculator.js does afterwards.
func (p prediction) html(title string) string {
	show := func(x float64) string {
		if p.isRisk {
			return html.EscapeString(number.Typeset(number.Share(100*x, p.decimals()))) + "%"
		}
		return fixedText(x, p.decimals())
	}
	value, interval, style, gauge := show(p.value), "", fmt.Sprintf("--value:%.4f", p.value), ""
	switch {
	case !number.IsFinite(p.value):
		value, interval, style = "None", "The data cannot tell at these values", "visibility:hidden"
	case !math.IsNaN(p.low):
		interval = "95% CI " + show(p.low) + " to " + show(p.high)
		style += fmt.Sprintf(";--low:%.4f;--high:%.4f", p.low, p.high)
	}
	if p.isRisk {
		gauge = `<div class="gauge" aria-hidden="true"><i style="` + style + `"></i>` +
			"<span>0%</span><span>50%</span><span>100%</span></div>"
	}
	return fmt.Sprintf(`<div class="calculator-result"><output aria-live="polite" aria-atomic="true">`+
		"<small>%s</small> <b>%s</b> <span>%s</span></output>%s</div>",
		html.EscapeString(title), value, interval, gauge)
}
