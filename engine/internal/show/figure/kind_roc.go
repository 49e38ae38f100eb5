package figure

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"report/engine/base/diag"
	"report/engine/base/lists"
	"report/engine/base/number"
	"report/engine/internal/lang/expr"
	"report/engine/internal/lang/spec"
	"report/engine/internal/library/performance"
)

// judging holds the keys of the kinds that judge predicted risks.
type judging struct {
	Model   models     `key:"model" required:"true" doc:"A model or its cross_validate(), a list of them, or title: model for each."`
	NewData *expr.Node `key:"newdata" doc:"Data to judge the models on, in place of their own."`
}

// args writes the arguments that roc() and its kin start with.
func (j judging) args(m fitted) string {
	if j.NewData == nil {
		return m.node.String()
	}
	return m.node.String() + ", newdata = " + j.NewData.String()
}

// titled starts a sentence about one of several models with its title.
func titled(m fitted, count int, sentence string) string {
	if count == 1 {
		return sentence
	}
	return m.title + ": " + sentence
}

// colored gives each of several models a colour and a place in the legend.
func colored(c *chart, title string, count int) *mapping {
	if count == 1 {
		return nil
	}
	c.Scales.Color.Order = append(slices.Clip(c.Scales.Color.Order), title)
	return c.maps("%s", expr.QuoteText(title))
}

type roc struct {
	chart
	judging
	Best        bool       `key:"best" doc:"Marks the threshold with the greatest sensitivity + specificity."`
	Threshold   *expr.Node `key:"threshold" doc:"Marks this threshold, or each of a list."`
	Interactive bool       `key:"interactive" doc:"Adds a slider that moves the threshold, and a confusion table that follows it."`
}

// operating is a marked point of a curve.
type operating struct {
	from                                *expr.Node
	threshold, sensitivity, specificity float64
	shown                               string // the threshold
	isBest                              bool
}

func (k *roc) preset(c *chart, host spec.Host) error {
	all, err := k.Model.evalJudged(host, c.pos)
	if err != nil {
		return err
	}
	if k.Interactive && (len(all) > 1 || c.Facet != nil) {
		return diag.Errorf(c.pos, "`interactive` is for one curve; for several, use `panels`")
	}
	layers, sentences := []*layer{c.diagonal()}, []string{"ROC curve: sensitivity against 1 − specificity"}
	var notes []*layer
	for i, m := range all {
		subject, err := performance.For(host.Env, m.node, k.NewData)
		if err != nil {
			return err
		}
		groups, err := k.subgroups(c, k.Facet, host, m)
		if err != nil {
			return err
		}
		marks, err := k.marks(c, host, m, subject, groups)
		if err != nil {
			return err
		}
		auc := "AUC " + number.Proportion(subject.Tally.AUC())
		color := colored(c, m.title, len(all))
		keys := layerKeys{mappings: mappings{Color: color}, LineWidth: 0.85}
		if from := k.judged(c, m, groups, "roc"); i == 0 {
			c.start(from, c.maps("1 - specificity"), c.maps("sensitivity"))
		} else {
			keys.From = from
		}
		layers = append(layers, c.layer("path", &line{layerKeys: keys, asGiven: true}))
		if groups != nil {
			areas, sentence := areasOf(c, groups, color, len(all)-1-i)
			notes, sentences = append(notes, areas), append(sentences, titled(m, len(all), sentence))
			for _, mark := range marks {
				notes = append(notes, mark.inPanels(c, color)...)
			}
			continue
		}
		sentences = append(sentences, titled(m, len(all), auc))
		if len(all) > 1 {
			c.Scales.Color.name(m.title, m.title+" ("+auc+")")
		} else {
			notes = append(notes, c.note(0.98, 0.03, 1, 0, k.summary(auc, marks), "3.9"))
		}
		for _, mark := range marks {
			notes, sentences = append(notes, mark.layers(c, color)...), append(sentences, mark.sentence())
		}
		if k.Interactive {
			c.controls = newSlider(subject, marks[0].threshold)
			notes[1].class, notes[2].class = "roc-mark", "roc-note"
		}
	}
	c.square, c.Scales.X.limits, c.Scales.Y.limits = true, []float64{0, 1}, []float64{0, 1}
	c.titles(plainWords("1 − specificity"), plainWords("Sensitivity"))
	c.describe(strings.Join(sentences, ". ") + ".")
	c.beneath(append(layers, notes...)...)
	return nil
}

// areasOf writes each subgroup's AUC in the corner of its panel, so many lines up, and words them.
func areasOf(c *chart, groups []subgroup, color *mapping, line int) (areas *layer, sentence string) {
	auc := func(g subgroup) string { return "AUC " + number.Proportion(g.subject.Tally.AUC()) }
	from := stacked(c, groups, func(g subgroup) string { return "tibble(label = " + expr.QuoteText(auc(g)) + ")" })
	keys := layerKeys{source: source{From: from}}
	keys.X, keys.Y = c.maps("0.98"), c.maps("%.2f", 0.03+0.11*float64(line))
	keys.Label, keys.Color = c.maps("label"), color
	areas = c.layer("text", &text{layerKeys: keys, lettering: lettering{HJust: new(1.0), VJust: new(0.0)}})
	return areas, strings.Join(lists.Map(groups, func(g subgroup) string { return g.title + ", " + auc(g) }), "; ")
}

// thresholds gives those that the author marks, or else the one at which a slider starts.
func (k *roc) thresholds(host spec.Host) (thresholds []float64, err error) {
	if k.Threshold != nil {
		v, err := host.Env.EvalVector(k.Threshold)
		if err != nil {
			return nil, err
		}
		thresholds = v.Numbers
		if !v.Numeric() || v.Len() > 20 || v.Len() == 0 && k.Interactive {
			return nil, diag.Errorf(k.Threshold.Pos, "`threshold` is a number, or a list of up to 20")
		}
	} else if k.Interactive && !k.Best {
		thresholds = []float64{0.5}
	}
	if slices.ContainsFunc(thresholds, func(p float64) bool { return !(p >= 0 && p <= 1) }) {
		return nil, diag.Errorf(k.Threshold.Pos, "a threshold is a probability, from 0 to 1")
	}
	return thresholds, nil
}

func (k *roc) marks(
	c *chart, host spec.Host, m fitted, subject *performance.Subject, groups []subgroup,
) (marks []operating, err error) {
	thresholds, err := k.thresholds(host)
	if err != nil {
		return nil, err
	}
	for _, threshold := range thresholds {
		from := k.judged(c, m, groups, "confusion", "threshold = "+strconv.FormatFloat(threshold, 'g', -1, 64))
		marks = append(marks, operating{from: from, threshold: threshold})
	}
	if k.Best {
		from := k.judged(c, m, groups, "best_threshold")
		marks = append(marks, operating{from: from, threshold: subject.Tally.Best().Threshold, isBest: true})
	}
	for i, mark := range marks {
		calls := subject.Tally.Confusion(mark.threshold)
		marks[i].sensitivity, marks[i].specificity = calls.Sensitivity(), calls.Specificity()
		_, marks[i].shown = subject.Threshold(mark.threshold)
	}
	return marks, nil
}

// summary is written in the corner that a curve leaves empty. A slider's table has the rest.
func (k *roc) summary(auc string, marks []operating) string {
	if len(marks) != 1 || k.Interactive {
		return auc
	}
	return "Sensitivity " + number.Proportion(marks[0].sensitivity) +
		"\nSpecificity " + number.Proportion(marks[0].specificity) + "\n" + auc
}

func (o operating) sentence() string {
	return "At threshold " + o.shown + ", sensitivity is " + number.Proportion(o.sensitivity) +
		" and specificity " + number.Proportion(o.specificity)
}

// layers gives the mark and its label, which lies below and to the right, where a curve leaves room.
func (o operating) layers(c *chart, color *mapping) []*layer {
	text := o.shown
	if color == nil {
		text = "Threshold " + text
	}
	label := c.note(1-o.specificity+0.025, o.sensitivity-0.02, 0, 1, text, "")
	label.shared().Color = color
	return []*layer{o.dot(c, color), label}
}

// inPanels is layers for a mark in each panel, where the best threshold is the panel's own.
func (o operating) inPanels(c *chart, color *mapping) []*layer {
	keys := layerKeys{source: source{From: o.from}}
	keys.Label, keys.Color = c.maps("%s", expr.QuoteText(o.shown)), color
	if o.isBest {
		keys.Label = c.maps("signif(threshold, 3)")
	}
	label := &text{layerKeys: keys, lettering: lettering{HJust: new(-0.25), VJust: new(1.5)}}
	return []*layer{o.dot(c, color), c.layer("text", label)}
}

func (o operating) dot(c *chart, color *mapping) *layer {
	keys := layerKeys{source: source{From: o.from}}
	keys.Color, keys.Size = cmp.Or(color, c.fixed(accent)), c.fixed("3.4")
	return c.layer("point", &point{keys})
}

// accent is the colour of a mark that stands out.
const accent = "#d55e00"

// note writes text at a place.
func (c *chart) note(x, y, hjust, vjust float64, text, size string) *layer {
	keys := &annotate{lettering: lettering{HJust: &hjust, VJust: &vjust}, ready: plainWords(text)}
	keys.X, keys.Y = c.maps("%.3f", x), c.maps("%.3f", y)
	if size != "" {
		keys.Size = c.fixed(size)
	}
	return c.layer("annotate", keys)
}
