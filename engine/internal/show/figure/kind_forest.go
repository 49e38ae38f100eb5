package figure

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"report/engine/base/diag"
	"report/engine/base/lists"
	"report/engine/base/number"
	"report/engine/frame"
	"report/engine/internal/fitting"
	"report/engine/internal/fitting/design"
	"report/engine/internal/lang/expr"
	"report/engine/internal/lang/rcode"
	"report/engine/internal/lang/spec"
)

type forest struct {
	chart
	Model   models      `key:"model" doc:"A model, a list of them, or title: model for each. Without it, from is a frame with the columns of broom's tidy()."`
	Include []diag.Text `key:"include" doc:"The variables or coefficients to show; by default all but the intercept."`
	Method  string      `key:"conf.method" oneof:"profile wald" doc:"How the intervals are found; by default as in tidy()."`
	Measure string      `key:"measure" oneof:"OR RR HR IRR ratio coefficient" doc:"What the estimates of from are. By default its numbers tell a ratio from a coefficient."`
}

func (k *forest) preset(c *chart, host spec.Host) error {
	if k.Model.Map == nil && c.From != nil {
		return k.presetTidied(c, host)
	}
	all, err := k.Model.eval(host, c.pos)
	if err != nil {
		return err
	}
	ratio := all[0].Ratio().Long
	for _, m := range all {
		if m.Ratio().Long != ratio {
			return diag.Errorf(m.node.Pos,
				"%s and %s estimate different things, so they cannot share an axis; use `panels`",
				all[0].title, m.title)
		}
	}
	from, err := k.estimates(c, all, ratio != "")
	if err != nil {
		return err
	}
	part := ""
	if len(all) > 1 {
		part = "model"
		for _, m := range all {
			colored(c, m.title, len(all))
		}
	}
	levelled := slices.ContainsFunc(all, func(m fitted) bool { return m.Levels()[0] != "" })
	if levelled && part == "" {
		if part = fitting.LevelColumn; c.Scales.Color.Order == nil {
			c.Scales.Color.Order = all[0].Levels()
		}
	} else if levelled && c.Facet == nil {
		c.Facet = &facet{By: []*mapping{c.maps(fitting.LevelColumn)}, pos: c.pos}
	}
	titles := lists.Map(all, func(m fitted) string { return m.title })
	c.remark = strings.Join(fitting.Attributed(titles, lists.Map(all, fitted.TermNotes)), " ")
	curves, err := k.curves(host, all)
	if err != nil {
		return err
	}
	return k.draw(c, host, from, ratio, part, curves...)
}

// jointTest is the row of a spline or a polynomial, whose coefficients mean nothing one by one.
type jointTest struct {
	term  fitting.Term
	label string
}

// curves gives the rows of the curves that are shown, with each model's p-value.
func (k *forest) curves(host spec.Host, all []fitted) (curves []jointTest, err error) {
	for _, m := range all {
		for _, term := range m.Terms() {
			if !term.IsCurve() || !k.includes(m.Fit.Coefficients()[term.Columns[0]].Column) {
				continue
			}
			p, err := m.JointP(host.Env.Context, term.Columns, fitting.Inference{Method: k.Method})
			if err != nil {
				return nil, err
			}
			shown := "p = " + number.PValue(p, 3)
			if shown = strings.Replace(shown, "= <", "< ", 1); len(all) > 1 {
				shown += " (" + m.title + ")"
			}
			if i := slices.IndexFunc(curves, func(c jointTest) bool { return c.term.Name == term.Name }); i >= 0 {
				curves[i].label += ", " + shown
			} else {
				curves = append(curves, jointTest{term, "A curve: joint " + shown})
			}
		}
	}
	return curves, nil
}

func (k *forest) includes(column design.Column) bool {
	named := func(t diag.Text) bool { return slices.Contains(namesOf(column), t.Value) }
	return k.Include == nil || slices.ContainsFunc(k.Include, named)
}

// curveRows gives each curve a row at the foot of the axis, with its test in words.
func curveRows(c *chart, host spec.Host, curves []jointTest, null string) (*layer, error) {
	if curves == nil {
		return nil, nil
	}
	var terms, labels []string
	for _, curve := range curves {
		terms, labels = append(terms, curve.term.Name), append(labels, curve.label)
		c.Scales.Y.name(curve.term.Name, strings.Join(lists.Map(curve.term.Variables, (*design.Variable).Title), " × "))
	}
	c.Scales.Y.Order = append(slices.Clip(c.Scales.Y.Order), terms...)
	limits, err := numberColumns(host, c.From, "conf.low", "conf.high")
	if err != nil {
		return nil, err
	}
	// The label starts at the line of no effect, and runs to the side that has more room.
	finite := slices.DeleteFunc(slices.Concat(limits...), func(x float64) bool { return x == 0 || !number.IsFinite(x) })
	if null == "1" {
		finite = lists.Map(finite, math.Log)
	}
	hjust := -0.15
	if finite = append(finite, 0); -slices.Min(finite) > slices.Max(finite) {
		hjust = 1.15
	}
	rows := c.expr("data.frame(term = %s, estimate = %s, test = %s)",
		&expr.Node{Value: frame.Texts(terms...)}, null, &expr.Node{Value: frame.Texts(labels...)})
	keys := layerKeys{source: source{From: rows}, mappings: mappings{Label: c.maps("test"), Size: c.fixed("3.6")}}
	if c.Color != nil {
		keys.Color = c.fixed("gray45")
	}
	return c.layer("text", &text{layerKeys: keys, lettering: lettering{HJust: &hjust, VJust: new(-0.4)}}), nil
}

// presetTidied draws the estimates of a model that was fitted elsewhere.
func (k *forest) presetTidied(c *chart, host spec.Host) error {
	data, err := host.Env.EvalFrame(c.From)
	if err != nil {
		return err
	}
	tidied, err := fitting.ReadTidied(data, k.Measure)
	if err != nil {
		return diag.At(c.From.Pos, err)
	}
	if !tidied.HasIntervals {
		return diag.Errorf(c.From.Pos, "a forest plot needs conf.low and conf.high; ask tidy() for conf.int = TRUE")
	}
	known := tidied.Terms.AsFactor().Levels
	keep := `term != "(Intercept)" & !is.na(conf.low)`
	if k.Include != nil {
		var wanted []string
		for _, term := range k.Include {
			if wanted = append(wanted, term.Value); !slices.Contains(known, term.Value) {
				return diag.Unknown(term.Pos, "term", term.Value, known)
			}
		}
		keep = "term %in% " + (&expr.Node{Value: frame.Texts(wanted...)}).String()
	}
	c.From = c.expr("%s |> filter(%s)", c.From, keep)
	return k.draw(c, host, c.From, tidied.Long, tidied.Part)
}

// draw sets the estimates along their axis. Those of one term are told apart by the column part, if there is one.
func (k *forest) draw(c *chart, host spec.Host, from *expr.Node, ratio, part string, curves ...jointTest) error {
	c.start(from, c.maps("estimate"), c.maps("term"))
	if err := k.describeRows(c, host, ratio); err != nil {
		return err
	}
	intervals := layerKeys{mappings: mappings{XMin: c.maps("conf.low"), XMax: c.maps("conf.high")}, LineWidth: 0.7}
	dots := layerKeys{mappings: mappings{Size: c.fixed("2.6")}}
	if part != "" {
		intervals.Position, dots.Position = "dodge", "dodge"
		c.Color = c.maps("%s", part)
		setDefault(&c.Scales.Color.Title, &words{})
	}
	title, null := "Estimate", "0"
	if ratio != "" {
		title, null = strings.ToUpper(ratio[:1])+ratio[1:], "1"
		setDefault(&c.Scales.X.Log, new(true))
	}
	setDefault(&c.Scales.Y.Reverse, new(true))
	interval := " (95% CI)"
	if isSet(c.Scales.X.Log) {
		interval = " (95% CI, log scale)"
	}
	c.titles(plainWords(title+interval), &words{})
	tests, err := curveRows(c, host, curves, null)
	if err != nil {
		return err
	}
	bars := c.layer("errorbar", &errorbar{layerKeys: intervals, Width: new(0.0)})
	c.beneath(c.guide("vline", null), bars, c.layer("point", &point{dots}), tests)
	return nil
}

func setDefault[T any](key **T, value *T) {
	if *key == nil {
		*key = value
	}
}

// estimates writes the frame of the coefficients shown, and names them on the axis.
func (k *forest) estimates(c *chart, all []fitted, exponentiate bool) (*expr.Node, error) {
	var titled rcode.Args
	var shown, known []string
	chosen := k.Include != nil // whether more than the intercept is left out
	for _, m := range all {
		titled.Add(expr.QuoteName(m.title) + " = " + m.node.String())
		terms := m.Terms()
		for _, coef := range m.Fit.Coefficients() {
			known = append(known, namesOf(coef.Column)...)
			if coef.IsThreshold() || coef.Term >= 0 && terms[coef.Term].IsCurve() {
				chosen = true
			} else if coef.Term >= 0 && k.includes(coef.Column) && !slices.Contains(shown, coef.Name) {
				shown = append(shown, coef.Name)
				c.Scales.Y.name(coef.Name, readable(coef.Column))
			}
		}
	}
	for _, wanted := range k.Include {
		if !slices.Contains(known, wanted.Value) {
			slices.Sort(known)
			return nil, diag.Unknown(wanted.Pos, "term", wanted.Value, slices.Compact(known))
		}
	}
	if shown == nil && chosen {
		return nil, diag.Errorf(c.pos, "a curve has no single estimate to draw; `kind: effect` shows its shape")
	}
	function, args, then := "compare", titled, ""
	if len(all) == 1 {
		function, args = "tidy", rcode.Args{all[0].node.String(), "conf.int = TRUE"}
		if then = ` |> filter(term != "(Intercept)")`; exponentiate {
			args.Set("exponentiate", "TRUE")
		}
	}
	if args.SetText("conf.method", k.Method); chosen {
		then += " |> filter(term %in% " + (&expr.Node{Value: frame.Texts(shown...)}).String() + ")"
	}
	from := rcode.Call(function, args...) + then
	return c.expr("%s", from), nil
}

// describeRows orders the axis by the rows that the author's steps leave, and reads them out.
func (k *forest) describeRows(c *chart, host spec.Host, ratio string) error {
	from, err := c.pipe(nil, host.Env)
	if err != nil {
		return err
	}
	data, err := host.Env.EvalFrame(from)
	if err != nil {
		return err
	}
	terms, estimates, lows, highs := data.Get("term"), data.Get("estimate"), data.Get("conf.low"), data.Get("conf.high")
	if k.Y != nil || terms == nil || estimates == nil || lows == nil || highs == nil {
		c.Scales.Y.rename = nil
		return nil
	}
	names, order, items := c.Scales.Y.rename, []string{}, []string{}
	c.Scales.Y.rename = nil
	for i := range data.Rows() {
		term := terms.String(i)
		label, known := names[term]
		if !known {
			label = plainWords(term).ready
		}
		if !slices.Contains(order, term) {
			order = append(order, term)
			c.Scales.Y.name(term, label.String())
		}
		if len(items) < 30 && estimates.Numeric() && lows.Numeric() && highs.Numeric() {
			if of := data.Get("model"); of != nil {
				label = plainWords(label.String() + ", " + of.String(i)).ready
			}
			e := number.Estimate{Value: estimates.Numbers[i], Low: lows.Numbers[i], High: highs.Numbers[i]}
			e.IsRatio = ratio != ""
			value, low, high := e.InProse()
			items = append(items, label.String()+" "+value+" ("+low+" to "+high+")")
		}
	}
	if c.Scales.Y.Order == nil {
		c.Scales.Y.Order = order
	}
	if len(items) < data.Rows() {
		items = append(items, "and more")
	}
	each := cmp.Or(ratio, "estimate")
	c.describe("Forest plot of each " + each + " with its 95% interval: " + strings.Join(items, "; ") + ".")
	return nil
}

// namesOf lists what `include` may call a coefficient.
func namesOf(column design.Column) []string {
	names := []string{column.Name}
	for _, part := range column.Parts {
		names = append(append(names, part.Variable.Name), part.Variable.Inputs...)
	}
	return names
}

// readable names a coefficient by its variables' labels: "Smoker: Yes × Age".
func readable(column design.Column) string {
	var parts []string
	for _, part := range column.Parts {
		title := part.Variable.Title()
		if strings.HasPrefix(part.Suffix, title) {
			title = ""
		}
		if title != "" && part.Suffix != "" {
			title += ": "
		}
		parts = append(parts, title+part.Suffix)
	}
	return strings.Join(parts, " × ")
}
