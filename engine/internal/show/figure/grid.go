package figure

import (
	"slices"
	"strconv"
	"strings"

	"report/engine/base/diag"
	"report/engine/base/number"
	"report/engine/frame"
	"report/engine/internal/fitting"
	"report/engine/internal/lang/expr"
	"report/engine/internal/lang/rcode"
	"report/engine/internal/lang/spec"
	"report/engine/internal/stats"
	"report/plots"
)

// grid holds the key of the kinds that predict over one variable.
type grid struct {
	At spec.Map[*expr.Node] `key:"at" doc:"Values to predict at, as in {age: 18:80}. By default x covers the data, and other variables are at their mean or reference level."`
}

// crossing is the predictions over x, for each value of the variables that colour or facet them.
type crossing struct {
	effect *expr.Node
	x      string
	levels bool     // x holds categories
	groups []string // the other variables that vary
}

func (g grid) cross(c *chart, m fitted, host spec.Host) (*crossing, error) {
	inputs, data := m.Inputs(), m.Data()
	if c.X == nil && len(inputs) == 1 {
		c.X = &mapping{node: name(c.pos, inputs[0])}
	}
	if c.X == nil {
		return nil, diag.Errorf(c.pos,
			"`x` must say which of the model's predictors to show: %s", strings.Join(inputs, ", "))
	}
	x, err := inputOf(c.X, m)
	if err != nil {
		return nil, err
	}
	node, _ := c.X.in(data)
	c.labelled = data
	over := &crossing{x: x, levels: isCategory(m.Model, x)}
	varying := []*mapping{c.Color, c.Fill, c.LineType}
	if c.Facet != nil {
		varying = append(varying, c.Facet.By...)
	}
	for _, by := range varying {
		if by == nil || data.Index(by.word()) < 0 && (by.node == nil || len(mentions(by.node, data.Names())) == 0) {
			continue
		}
		input, err := inputOf(by, m)
		if err != nil {
			return nil, err
		}
		if input != x && !slices.Contains(over.groups, input) {
			over.groups = append(over.groups, input)
		}
	}
	if over.levels && !plots.Discrete(data.Get(x)) && node.Kind == expr.Name {
		c.X = &mapping{node: call("factor", node)}
	}
	over.effect = call("effect", m.node)
	for _, input := range append([]string{x}, over.groups...) {
		if _, given := g.At.Get(input); !given {
			varies, logged := input == x && !over.levels, isSet(c.Scales.X.Log)
			values := c.expr("%s", usualValues(data.Get(input), varies, logged, isCategory(m.Model, input)))
			over.effect.Args = append(over.effect.Args, expr.Arg{Name: input, Pos: c.pos, Node: values})
		}
	}
	c.remark = g.held(over, m, host)
	return over, g.addGiven(over, host)
}

// held tells where the other predictors stand, without which a reader would take the curve for everyone's.
func (g grid) held(over *crossing, m fitted, host spec.Host) string {
	var held []string
	for _, input := range m.Inputs() {
		if input == over.x || slices.Contains(over.groups, input) {
			continue
		}
		value := m.Typical(input)
		if given, ok := g.At.Get(input); ok {
			value, _ = host.Env.EvalVector(given)
			if value == nil || value.Len() != 1 {
				continue // addGiven reports it
			}
		}
		shown := value.String(0)
		if value.Kind == frame.Double {
			shown = number.Prose(value.Numbers[0])
		}
		label := m.Data().Get(input).Label
		if label == "" || strings.Contains(label, "$") { // a note is not typeset
			label = input
		}
		held = append(held, label+" = "+shown)
	}
	if held == nil {
		return ""
	}
	return "Predictions at " + strings.Join(held, "; ") + "."
}

func (g grid) addGiven(over *crossing, host spec.Host) error {
	for _, entry := range g.At {
		values, err := host.Env.EvalVector(entry.Value)
		if err != nil {
			return err
		}
		if input := entry.Key.Value; values.Len() > 1 && input != over.x && !slices.Contains(over.groups, input) {
			return diag.Errorf(entry.Key.Pos, "%[1]s has several values here, so the curves need telling apart; "+
				"add `color: %[1]s` or `facet: %[1]s`", input)
		}
		held := expr.Arg{Name: entry.Key.Value, Pos: entry.Key.Pos, Node: entry.Value}
		over.effect.Args = append(over.effect.Args, held)
	}
	return nil
}

// inputOf gives the one predictor that a mapping reads.
func inputOf(by *mapping, m fitted) (string, error) {
	node, err := by.in(m.Data())
	if err != nil {
		return "", err
	}
	if used := mentions(node, m.Inputs()); len(used) == 1 {
		return used[0], nil
	}
	return "", diag.Errorf(node.Pos, "%s is not one of the predictors of %s%s",
		node, m.title, diag.Hint(node.String(), m.Inputs()))
}

// isCategory reports whether a predictor takes only a few set values.
func isCategory(m *fitting.Model, input string) bool {
	v := m.Data().Get(input)
	if plots.Discrete(v) || isBinary(v) {
		return true
	}
	for _, term := range m.Terms() {
		for _, variable := range term.Variables {
			if !slices.Equal(variable.Inputs, []string{input}) {
				continue
			}
			hasLevelForEach := variable.IsFactor() && len(variable.Levels) >= len(v.AsFactor().Levels) // as ordered(x)
			if hasLevelForEach || strings.Contains(variable.Name, "factor(") {
				return true
			}
		}
	}
	return false
}

// usualValues writes the range of x, the levels of a category, or the quartiles of an amount.
func usualValues(v *frame.Vector, isX, logged, category bool) string {
	const few = 6
	short := func(x float64) string { return strconv.FormatFloat(x, 'g', 5, 64) }
	switch {
	case v.Coded():
		levels := v.AsFactor().Levels
		code := (&expr.Node{Value: frame.Texts(levels...)}).String()
		if slices.IsSorted(frame.Collate(levels)) {
			return code
		}
		return "factor(" + code + ", levels = " + code + ")"
	case v.Kind == frame.Logical:
		return "c(FALSE, TRUE)"
	case isX:
		low, high := slices.Min(v.Numbers), slices.Max(v.Numbers)
		if high-low < 0.01*max(high, -low) {
			short = number.Character
		}
		if logged && low > 0 {
			return "exp(seq(log(" + short(low) + "), log(" + short(high) + "), length.out = 100))"
		}
		return "seq(" + short(low) + ", " + short(high) + ", length.out = 100)"
	case category || len(distinct(v, few+1)) <= few:
		return literal(frame.Doubles(distinct(v, 100)...))
	}
	quartiles := stats.Quantile(v.Numbers, 0.25, 0.5, 0.75)
	for i, q := range quartiles {
		quartiles[i], _ = strconv.ParseFloat(strconv.FormatFloat(q, 'g', 3, 64), 64)
	}
	return literal(frame.Doubles(slices.Compact(quartiles)...))
}

// curve gives the layers of the band and the fitted line on a scale.
func (over *crossing) curve(c *chart, scale riskScale) (band, fit *layer) {
	from := source{From: over.effect}
	y := c.maps("%s", scale.of("predicted"))
	band = c.layer("ribbon", &ribbon{layerKeys{source: from, mappings: mappings{
		Y: y, YMin: c.maps("%s", scale.of("conf.low")), YMax: c.maps("%s", scale.of("conf.high")),
	}}})
	return band, c.layer("line", &line{layerKeys: layerKeys{source: from, mappings: mappings{Y: y}, LineWidth: 0.85}})
}

// empirical writes the odds in groups of x, with a half added to each count so
// that they are finite. Equal values of x share a group.
func (over *crossing) empirical(c *chart, m fitted, bins int) *expr.Node {
	x, events, trials := expr.QuoteName(over.x), m.outcome(c).String(), "n()"
	weights := ""
	if given := m.weights(c, true); given != nil {
		weights, events, trials = ", trials = "+given.node.String(), "trials * ("+events+")", "sum(trials)"
	}
	by := []string{"bin"}
	for _, group := range over.groups {
		by = append(by, expr.QuoteName(group))
	}
	bin := x
	if len(distinct(m.Data().Get(over.x), bins+1)) > bins {
		bin = "ceiling(" + strconv.Itoa(bins) + " * rank(" + x + ") / n())"
	}
	const binned = "augment(%s) |> mutate(bin = %s%s) |> summarise(events = sum(%s), " +
		"odds = (events + 0.5) / (%s - events + 0.5), %[6]s = mean(%[6]s), .by = %s)"
	return c.expr(binned, m.node, bin, weights, events, trials, x, rcode.Vector(by...))
}
