package figure

import (
	"cmp"
	"slices"
	"strings"

	"report/engine/base/diag"
	"report/engine/base/number"
	"report/engine/internal/fitting"
	"report/engine/internal/lang/expr"
	"report/engine/internal/lang/spec"
)

// curve is the kinds sigmoid, logit and odds, which differ in the scale of y.
type curve struct {
	chart
	Model *expr.Node `key:"model" doc:"A model of an event. With several predictors, name one in x; color gives a curve for each level of another."`
	grid
	Bins int `key:"bins" doc:"For logit and odds, the number of groups of x; by default 10."`

	scale riskScale
}

type riskScale uint8

const (
	probability riskScale = iota
	logOdds
	odds
)

// of writes a probability on this scale.
func (s riskScale) of(p string) string {
	return [...]string{p, "qlogis(" + p + ")", p + " / (1 - " + p + ")"}[s]
}

func (k *curve) preset(c *chart, host spec.Host) error {
	if k.Model == nil {
		return k.function(c, host)
	}
	m, err := evalModel(host, k.Model)
	if err != nil {
		return err
	}
	if !m.Outcome.Binary() {
		return diag.Errorf(k.Model.Pos, "`kind: %s` is for a model of an event, "+
			"but %s predicts no risk; use `kind: effect`", c.Kind, m.Name)
	}
	over, err := k.cross(c, m, host)
	if err != nil {
		return err
	}
	if over.levels {
		return diag.Errorf(c.X.pos(),
			"`kind: %s` needs numbers on x, but %s holds categories; use `kind: effect`", c.Kind, over.x)
	}
	band, fit := over.curve(c, k.scale)
	c.band, c.movable = band, fit
	c.titles(nil, m.predicted([...]string{"Probability of", "Log-odds of", "Odds of"}[k.scale]))
	if k.scale == probability {
		c.start(c.expr("augment(%s)", m.node), nil, &mapping{node: m.outcome(c)})
		scatter := &jitter{Width: new(0.0), Height: new(0.035)}
		if m.Outcome.Event == "" {
			scatter.Height = new(0.0) // shares of events are not all at 0 and 1
		}
		c.beneath(c.layer("jitter", scatter), band, fit)
		return nil
	}
	if k.Bins < 0 {
		return diag.Errorf(c.pos, "`bins` is at least 1")
	}
	if c.remark != "" { // other predictors are held fixed
		c.remark += " The points are not adjusted."
	}
	observed := [...]string{logOdds: "log(odds)", odds: "odds"}[k.scale]
	c.start(over.empirical(c, m, cmp.Or(k.Bins, 10)), nil, c.maps("%s", observed))
	c.beneath(band, fit, c.layer("point", &point{layerKeys{mappings: mappings{Size: c.fixed("2.4")}}}))
	return nil
}

// function draws the mathematical function, over the x limits if there are any.
func (k *curve) function(c *chart, host spec.Host) error {
	if c.From != nil || c.X != nil {
		return diag.Errorf(c.pos, "`kind: %s` shows data only through a `model`; "+
			"without one, use `layers: [jitter, smooth: glm]`", c.Kind)
	}
	graph := k.scale.graph()
	if limits := c.Scales.X.Limits; limits != nil && k.scale == probability {
		given, err := limits.eval(host.Env)
		if err != nil {
			return err
		}
		if len(given) == 2 && number.IsFinite(given[0]-given[1]) {
			graph.ends = [2]float64(given)
		}
	}
	if c.Scales.X.Title != nil {
		graph.yTitle, _, _ = strings.Cut(graph.yTitle, ",") // the formula's letter may not be the axis's
	}
	from, to := number.Character(graph.ends[0]), number.Character(graph.ends[1])
	points := c.expr("data.frame(%s = seq(%s, %s, length.out = 199))", graph.x, from, to)
	c.start(points, c.maps("%s", graph.x), c.maps("%s", graph.y))
	c.titles(variableWords(graph.xTitle), variableWords(graph.yTitle))
	c.describe(graph.alt)
	c.movable = c.layer("line", &line{layerKeys: layerKeys{LineWidth: 1}})
	c.beneath(c.guide("vline", graph.centre[0]), c.guide("hline", graph.centre[1]), c.movable)
	return nil
}

// graph is the picture of a mathematical function.
type graph struct {
	x, y           string // expressions
	xTitle, yTitle string
	ends           [2]float64
	centre         [2]string // where the guides cross
	alt            string
}

func (s riskScale) graph() graph {
	return [...]graph{
		probability: {
			x: "x", y: "plogis(x)", xTitle: "Log-odds, $x$", yTitle: "Probability, $1/(1+e^{-x})$",
			ends: [2]float64{-6, 6}, centre: [2]string{"0", "0.5"},
			alt: "The logistic function: an S-shaped curve that rises from 0 to 1, " +
				"and passes probability 0.5 where the log-odds are 0.",
		},
		logOdds: {
			x: "p", y: logOdds.of("p"), xTitle: "Probability, $p$", yTitle: `Log-odds, $\log(p/(1-p))$`,
			ends: [2]float64{0.005, 0.995}, centre: [2]string{"0.5", "0"},
			alt: "The logit function: log-odds rise with probability, pass 0 at probability 0.5, " +
				"and grow without bound towards 0 and 1.",
		},
		odds: {
			x: "p", y: odds.of("p"), xTitle: "Probability, $p$", yTitle: "Odds, $p/(1-p)$",
			ends: [2]float64{0, 0.95}, centre: [2]string{"0.5", "1"},
			alt: "Odds against probability: 0 at probability 0, 1 at probability 0.5, " +
				"and growing without bound towards 1.",
		},
	}[s]
}

type effect struct {
	chart
	oneModel
	grid
}

// showLevels tells the levels of an outcome apart by colour or, if that is taken, by panel.
func showLevels(c *chart, m fitted) {
	levels := c.maps(fitting.LevelColumn)
	switch {
	case c.Color == nil:
		c.Color = levels
		setDefault(&c.Scales.Color.Title, variableWords(m.Outcome.Title))
	case c.Facet == nil:
		c.Facet = &facet{By: []*mapping{levels}, pos: c.pos}
	default:
		both := *c.Facet
		both.By = append(slices.Clip(both.By), levels)
		c.Facet = &both
	}
}

func (k *effect) preset(c *chart, host spec.Host) error {
	m, err := evalModel(host, k.Model)
	if err != nil {
		return err
	}
	over, err := k.cross(c, m, host)
	if err != nil {
		return err
	}
	if fitting.Has[fitting.LevelPredictor](m.Model) {
		showLevels(c, m)
	}
	c.start(over.effect, nil, c.maps("predicted"))
	c.titles(nil, m.predicted(m.measure()))
	interval := layerKeys{mappings: mappings{YMin: c.maps("conf.low"), YMax: c.maps("conf.high")}}
	uncertain := func(l *layer) *layer {
		if !fitting.Has[fitting.Uncertain](m.Model) {
			return nil
		}
		return l
	}
	if !over.levels {
		fit := c.layer("line", &line{layerKeys: layerKeys{LineWidth: 0.85}})
		c.beneath(uncertain(c.layer("ribbon", &ribbon{interval})), fit)
		return nil
	}
	if c.Color != nil {
		interval.Position = "dodge"
	}
	dots := layerKeys{Position: interval.Position, mappings: mappings{Size: c.fixed("2.6")}}
	c.beneath(uncertain(c.layer("errorbar", &errorbar{layerKeys: interval})), c.layer("point", &point{dots}))
	return nil
}
