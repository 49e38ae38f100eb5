package builtin

import (
	"report/engine/base/lists"
	"report/engine/internal/fitting"
	"report/engine/internal/lang/expr"
)

// modelEffectFunctions give the effect of a predictor.
func modelEffectFunctions() []expr.Function {
	return declare("Models",
		ratioFunction(fitting.OddsRatio, "The odds ratio of a coefficient, for a change of `per` units: "+
			"term, estimate, conf.low, conf.high, p.value. In a sentence it reads 3.13 (95% CI 2.45 to 4.09). "+
			"With `by`, a row for each value of that predictor."),
		ratioFunction(fitting.RiskRatio, "As odds_ratio(), for a model of an event with the log link."),
		ratioFunction(fitting.RateRatio, "As odds_ratio(), for a model of counts or of a rate with the log link."),
		ratioFunction(fitting.HazardRatio, "As odds_ratio(), for a Cox model or the cloglog link."),
		expr.Function{
			Name: "contrast", Params: "m, one, other, exponentiate = FALSE, conf.level = 0.95",
			Doc: "Each row of the frame `one` against `other`, on the scale of the link or as a ratio: estimate, std.error, conf.low, conf.high, p.value. A predictor that cancels may be left out.",
			R:   fitting.AdaptedR(contrastInR),
			Run: func(c *expr.Call) (expr.Value, error) {
				pairs := fitting.Pairs{One: c.Frame("one"), Other: c.Frame("other")}
				how := fitting.Inference{Level: intervalLevel(c, "conf.level"), Exponentiate: c.Bool("exponentiate")}
				return modelArg(c, "m").Contrast(c.Env.Context, pairs, how)
			},
		},
		expr.Function{
			Name: "reri", Params: "m, a, b, conf.level = 0.95", R: fitting.AdaptedR(reriInR),
			Doc: "The relative excess risk due to the interaction of two exposures, which is 0 where their effects add: estimate, std.error, conf.low, conf.high, p.value.",
			Run: func(c *expr.Call) (expr.Value, error) {
				return modelArg(c, "m").RERI(c.Env.Context, c.Text("a"), c.Text("b"), intervalLevel(c, "conf.level"))
			},
		},
		expr.Function{
			Name: "avg_slopes", Params: "model, variables = NULL, conf_level = 0.95", R: fitting.AdaptedR(slopesInR),
			Doc: "Average marginal effects on the scale of the response: term, contrast, estimate, std.error, statistic, p.value, s.value, conf.low, conf.high.",
			Run: func(c *expr.Call) (expr.Value, error) {
				var inputs []string
				if c.Has("variables") {
					variables := c.Vector("variables")
					inputs = lists.Map(lists.UpTo(variables.Len()), variables.String)
				}
				return modelArg(c, "model").AverageSlopes(c.Env.Context, inputs, intervalLevel(c, "conf_level"))
			},
		},
	)
}

func ratioFunction(ratio fitting.Ratio, doc string) expr.Function {
	return expr.Function{
		Name: ratio.Function(), Params: "m, term, per = 1, " + intervalParams + ", by = NULL", Doc: doc,
		R: fitting.AdaptedR(ratioInR),
		Run: func(c *expr.Call) (expr.Value, error) {
			ask := fitting.RatioOf{Ratio: ratio, Term: c.Text("term"), Per: c.Number("per"), By: optionalText(c, "by")}
			if ask.Per == 0 {
				c.Failf("per", "cannot be 0")
			}
			how := inferenceArgs(c)
			if ask.By != "" && how.Method == "profile" {
				c.Failf("conf.method", `must be "wald" with by`)
			}
			return modelArg(c, "m").AskRatio(c.Env.Context, ask, how)
		},
	}
}
