package builtin

import (
	"fmt"
	"math"
	"slices"

	"report/engine/base/diag"
	"report/engine/base/lists"
	"report/engine/base/number"
	"report/engine/frame"
	"report/engine/internal/lang/expr"
	"report/engine/internal/library/performance"
	"report/engine/internal/stats"
)

const judgingGroup = "Judging a model"

func rocFunctions() []expr.Function {
	return declare(judgingGroup,
		expr.Function{
			Name: "roc", Params: judgeParams(""),
			R: curveInR("%s |>\n  pROC::coords(\"all\")", ""),
			Doc: "The ROC curve of a model, of a model on new data, or of `roc(outcome, score)`: threshold, specificity, sensitivity. " +
				"A higher score always stands for the event.",
			Run: func(c *expr.Call) (expr.Value, error) {
				s := judgedArgs(c).subject()
				return noted(s, curveFrame(len(s.Tally.Scores)+1, s.Tally.Curve)), nil
			},
		},
		expr.Function{
			Name: "auc", Params: judgeParams(""),
			R:   curveInR("as.numeric(pROC::auc(%s))", ""),
			Doc: "The area under the ROC curve; takes what `roc` takes. Tied scores count a half.",
			Run: func(c *expr.Call) (expr.Value, error) {
				return frame.Doubles(judgedArgs(c).subject().Tally.AUC()), nil
			},
		},
		expr.Function{
			Name: "auc_ci", Params: judgeParams("conf.level = 0.95, "),
			R: curveInR("auc_ci(%s)", aucIntervalInR, "conf.level"), Run: runAUCInterval,
			Doc: "The AUC with DeLong's interval: auc, conf.low, conf.high. In a sentence, `0.825 (95% CI 0.784 to 0.866)`.",
		},
		expr.Function{
			Name: "best_threshold", Params: judgeParams(""),
			R:   curveInR("%s |>\n  pROC::coords(\"best\") |>\n  head(1)", ""),
			Doc: "The row of `roc` with the greatest sensitivity + specificity (Youden's); the lowest threshold on a tie.",
			Run: func(c *expr.Call) (expr.Value, error) {
				s := judgedArgs(c).subject()
				return noted(s, curveFrame(1, slices.All([]stats.Point{s.Tally.Best()}))), nil
			},
		},
		expr.Function{
			Name: "confusion", Params: judgeParams("threshold = 0.5, "),
			R: risksInR("confusion", confusionInR, "threshold"), Run: runConfusion,
			Doc: "Calls a score at or above `threshold` positive: tp, fp, fn, tn, sensitivity, specificity, ppv, npv, accuracy, lr_pos, lr_neg.",
		},
		expr.Function{
			Name: "roc_test", Params: "m1, m2, newdata = NULL, conf.level = 0.95",
			R: expr.R{Packages: []string{"base"}, AsFrame: testInR.AsFrame, Adapt: rocTestInR}, Run: runROCTest,
			Doc: "DeLong's test of the AUCs of two models on their own rows, on `newdata` or cross-validated, which must be the same rows for both: both AUCs, statistic, p.value and the interval of their difference.",
		},
	)
}

func curveFrame(rows int, points func(yield func(int, stats.Point) bool)) *frame.Frame {
	column := lists.Long[float64]
	threshold, specificity, sensitivity := column(rows), column(rows), column(rows)
	for i, point := range points {
		threshold[i], specificity[i], sensitivity[i] = point.Threshold, point.Specificity, point.Sensitivity
	}
	return frame.Of(
		frame.Col("threshold", frame.Doubles(threshold...)),
		frame.Col("specificity", frame.Doubles(specificity...)),
		frame.Col("sensitivity", frame.Doubles(sensitivity...)),
	)
}

func runAUCInterval(c *expr.Call) (expr.Value, error) {
	j := judgedArgs(c)
	level := intervalLevel(c, j.option("conf.level"))
	s := j.subject()
	auc, low, high, err := s.AUCInterval(level)
	result := measureRow(namedMeasure{"auc", auc}, namedMeasure{"conf.low", low}, namedMeasure{"conf.high", high})
	result.Sentence = fmt.Sprintf("%s (%s%% CI %s to %s)",
		number.Proportion(auc), number.Exact(100*level), number.Proportion(low), number.Proportion(high))
	return noted(s, result), err
}

func runConfusion(c *expr.Call) (expr.Value, error) {
	j := judgedArgs(c)
	param := j.option("threshold")
	threshold := c.Number(param)
	if j.model != nil && (threshold < 0 || threshold > 1) && !math.IsInf(threshold, 0) {
		c.Check(diag.Errorf(c.Pos(param),
			"a model's threshold is a risk between 0 and 1, but this is %s", number.Character(threshold)))
	}
	s := j.subject()
	calls := s.Tally.Confusion(threshold)
	return noted(s, measureRow([]namedMeasure{
		{"tp", calls.TP}, {"fp", calls.FP}, {"fn", calls.FN}, {"tn", calls.TN},
		{"sensitivity", calls.Sensitivity()}, {"specificity", calls.Specificity()},
		{"ppv", calls.PPV()}, {"npv", calls.NPV()}, {"accuracy", calls.Accuracy()},
		{"lr_pos", calls.PositiveLR()}, {"lr_neg", calls.NegativeLR()},
	}...)), nil
}

// rocTestLevel gives the parameter that holds the level. As in confusion(m, 0.3), it may stand in newdata's place.
func rocTestLevel(c *expr.Call) string {
	if _, shifted := valueForR(c, "newdata").(*frame.Vector); shifted {
		return "newdata"
	}
	return "conf.level"
}

func runROCTest(c *expr.Call) (expr.Value, error) {
	var newData *expr.Node
	if c.Has("newdata") && rocTestLevel(c) != "newdata" {
		newData = c.Arg("newdata")
	}
	level := intervalLevel(c, rocTestLevel(c))
	a, err := performance.For(c.Env, c.Arg("m1"), newData)
	c.Check(err)
	b, err := performance.For(c.Env, c.Arg("m2"), newData)
	c.Check(err)
	test, err := performance.Compare(a, b, level)
	return htest{
		Test: test, method: "DeLong's test for two correlated ROC curves",
		data:      fmt.Sprintf("%s and %s", c.Arg("m1"), c.Arg("m2")),
		statistic: "Z", alternative: "two.sided", null: "difference in AUC", level: level,
		estimates:      frame.Doubles(a.Tally.AUC(), b.Tally.AUC()).WithNames([]string{"AUC of roc1", "AUC of roc2"}),
		withoutOverall: true, // broom gives no difference for this test
	}.frame(), err
}
