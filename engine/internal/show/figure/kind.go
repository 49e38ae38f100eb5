package figure

import (
	"cmp"
	"fmt"
	"slices"

	"report/engine/base/diag"
	"report/engine/frame"
	"report/engine/internal/lang/expr"
	"report/engine/internal/lang/spec"
)

// kind is the keys of one kind of plot.
type kind interface {
	keys() *chart
	// preset fills in a copy of the keys with the kind's data, mappings, layers and
	// scales, under whatever the author gave. It writes them as expressions, so the R follows.
	preset(c *chart, host spec.Host) error
}

// kindType declares a kind.
type kindType struct {
	name, doc string
	keys      func() kind
}

func kinds() []kindType {
	return []kindType{
		{
			"sigmoid", "The logistic function or, with a model, its data under its fitted curve.",
			func() kind { return &sigmoid{} },
		},
		{
			"logit", "The logit function or, with a model, empirical logits about its fitted line.",
			func() kind { return &curve{scale: logOdds} },
		},
		{
			"odds", "Odds against probability or, with a model, empirical odds about its fitted curve.",
			func() kind { return &curve{scale: odds} },
		},
		{"roc", "ROC curves with their AUC.", func() kind { return &roc{} }},
		{"calibration", "Observed against predicted risk, in bins.", func() kind { return &calibration{} }},
		{
			"decision", "Net benefit at each threshold, against treating all or none.",
			func() kind { return &decision{} },
		},
		{
			"effect", "Predictions over one variable with their intervals, the others held fixed.",
			func() kind { return &effect{} },
		},
		{
			"calculator", "A control for each predictor, and the prediction with its interval.",
			func() kind { return &calculator{} },
		},
		{"forest", "Each coefficient's ratio with its interval.", func() kind { return &forest{} }},
		{"residuals", "Residuals against the fitted values or a variable.", func() kind { return &residuals{} }},
		{
			"predictions", "Predicted risk for each class of the outcome, or a quantity against its prediction.",
			func() kind { return &predictions{} },
		},
		{
			"survival", "Survival curves with their bands, censoring marks and numbers at risk.",
			func() kind { return &survival{} },
		},
		{"shrinkage", "A penalised model's coefficients along its path.", func() kind { return &shrinkage{} }},
		{"tuning", "The held-out deviance by which a penalty was chosen.", func() kind { return &tuning{} }},
		{"influence", "Each row's pull on the fit, with the strongest numbered.", func() kind { return &influence{} }},
	}
}

// layered is a plot of no kind.
type layered struct{ chart }

func (*layered) preset(*chart, spec.Host) error { return nil }

func readKind(body *spec.Node) (kind, error) {
	var k kind = &layered{}
	if given := body.Get("kind"); given != nil {
		var names []string
		for _, t := range kinds() {
			names = append(names, t.name)
		}
		i := slices.Index(names, given.Text.Value)
		if _, err := findLayer(given.Text); i < 0 && err == nil {
			return nil, diag.Errorf(given.Pos(),
				"%[1]s is a layer, not a kind; write `layers: [%[1]s]`", given.Text.Value)
		}
		if i < 0 {
			return nil, diag.Unknown(given.Pos(), "kind of plot", given.Text.Value, names)
		}
		k = kinds()[i].keys()
	} else if model := body.Get("model"); model != nil {
		return nil, diag.Errorf(model.Pos(),
			"`model` needs a `kind`, such as sigmoid, roc, calibration, effect or forest")
	}
	layerOptions := []string{"alpha", "position", "linewidth", "bins", "binwidth", "method", "se"}
	for _, entry := range body.Entries {
		if option := entry.Key.Value; body.Get("kind") == nil && slices.Contains(layerOptions, option) {
			return nil, diag.Errorf(entry.Key.Pos,
				"`%s` is an option of a layer, and goes under its name, as in `layers: [histogram: {bins: 20}]`",
				option)
		}
	}
	if calculator, ok := k.(*calculator); ok {
		if err := calculator.checkKeys(body); err != nil {
			return nil, err
		}
	}
	k.keys().pos = body.Pos()
	if err := spec.Decode(body, k); err != nil {
		return nil, err
	}
	return k, k.keys().checkSize(body)
}

// parseAt reads an expression that this package wrote, all of whose parts stand at pos.
func parseAt(pos diag.Pos, source string) (*expr.Node, error) {
	node, err := expr.Parse(diag.Text{Value: source})
	if err != nil {
		return nil, diag.Errorf(pos, "%s", diag.Problems(err)[0].Message)
	}
	var move func(*expr.Node)
	move = func(node *expr.Node) {
		node.Pos = pos
		for i, arg := range node.Args {
			node.Args[i].Pos = pos
			if arg.Node != nil {
				move(arg.Node)
			}
		}
	}
	move(node)
	return node, nil
}

// expr writes one of a preset's expressions. It fails only where an author's part of it
// is at a limit of the parser. The chart then keeps the error, and the expression is NA.
func (c *chart) expr(format string, args ...any) *expr.Node {
	if len(args) > 0 {
		format = fmt.Sprintf(format, args...)
	}
	node, err := parseAt(c.pos, format)
	if err != nil {
		c.presetErr = cmp.Or(c.presetErr, err)
		return &expr.Node{Pos: c.pos, Value: frame.Doubles(frame.NA)}
	}
	return node
}

func (c *chart) maps(format string, args ...any) *mapping {
	return &mapping{node: c.expr(format, args...)}
}

// fixed makes a mapping that is a colour, a shape or a size.
func (c *chart) fixed(word string) *mapping {
	return &mapping{typed: spec.Bare(diag.Text{Value: word, Pos: c.pos})}
}

// start gives the chart its data and position, where the author gave none.
func (c *chart) start(from *expr.Node, x, y *mapping) {
	c.From, c.X, c.Y = cmp.Or(c.From, from), cmp.Or(c.X, x), cmp.Or(c.Y, y)
}

// titles names the axes, where the author did not.
func (c *chart) titles(x, y *words) {
	c.Scales.X.Title, c.Scales.Y.Title = cmp.Or(c.Scales.X.Title, x), cmp.Or(c.Scales.Y.Title, y)
}

// beneath puts a preset's layers behind the author's.
func (c *chart) beneath(layers ...*layer) {
	c.Layers = append(slices.DeleteFunc(layers, func(l *layer) bool { return l == nil }), c.Layers...)
}

func (c *chart) layer(word string, keys geometry) *layer { return newLayer(word, c.pos, keys) }

// guide is a dashed line at one value of x or y.
func (c *chart) guide(word, at string) *layer {
	keys := &rule{layerKeys: layerKeys{Dashed: true}, vertical: word == "vline"}
	if keys.vertical {
		keys.X = c.maps("%s", at)
	} else {
		keys.Y = c.maps("%s", at)
	}
	return c.layer(word, keys)
}

func (c *chart) diagonal() *layer {
	return c.layer("abline", &abline{layerKeys: layerKeys{Dashed: true}})
}

// describe gives the chart its alt text, if the author gave none and drew nothing more.
func (c *chart) describe(text string) {
	if c.Alt == nil && len(c.Layers) == 0 {
		c.Alt = plainWords(text)
	}
}
