package builtin

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"report/engine/base/diag"
	"report/engine/base/limit"
	"report/engine/frame"
	"report/engine/internal/fitting"
	"report/engine/internal/lang/expr"
	"report/engine/internal/lang/rcode"
	"report/engine/internal/stats/random"
)

var (
	//go:embed r/bootstraps.R
	bootstrapsInR string
	//go:embed r/cross_validate.R
	crossValidateSource string
)

func resamplingFunctions() []expr.Function {
	return slices.Concat(
		declare("Steps", expr.Function{
			Name: "bootstraps", Params: "d, times = 1000, seed = NULL", Step: &expr.Step{}, Run: runBootstraps,
			Doc: "Stacks `times` resamples of the rows, numbered in `.replicate`: those of R's `sample(n, replace = TRUE)` in turn. A model with `by: .replicate` fits each.",
			R:   expr.R{Define: bootstrapsInR},
		}),
		declare(judgingGroup, expr.Function{
			Name: "cross_validate", Params: "m, folds = 10, seed = NULL", Run: runCrossValidate,
			Doc: "The model's rows with `.fold` and the held-out `.fitted`, which is judged as a model is. `folds` is a number, or a column such as the site. Selection and tuning are repeated in each fold.",
			R:   fitting.AdaptedR(crossValidateInR),
		}),
	)
}

// foldsOf evaluates `folds` among the model's rows.
func foldsOf(c *expr.Call, m *fitting.Model, stream func() *random.Stream) (*frame.Vector, *expr.Node, error) {
	return m.Folds(c.Env, c.Arg("folds"), func() (*random.Stream, error) {
		if m.Dependence() != "" {
			return nil, fmt.Errorf("`folds` cannot be drawn row by row, which would ignore %s; "+
				"give a column whose values keep them whole", m.Dependence())
		}
		return stream(), nil
	})
}

func runCrossValidate(c *expr.Call) (expr.Value, error) {
	m := modelArg(c, "m")
	folds, _, err := foldsOf(c, m, func() *random.Stream { return sampleStream(c) })
	c.Check(err)
	return m.CrossValidate(c.Env.In(nil), folds)
}

func crossValidateInR(c fitting.RCall) {
	template, rows := c.Model.Template(c.Model.Data()), c.Model.RowsInR()
	w := &rcode.Writer{Env: c.Call.Env}
	w.Env.Scope = withName{w.Env.Scope, fitting.EachModel, template}
	args := rcode.Args{"$m", rows, `\(` + fitting.EachRows + ") " + template.R(w, fitting.EachRows)}
	anyStream := func() *random.Stream { return random.New(0) } // the draws are not written
	if _, column, err := foldsOf(c.Call, c.Model, anyStream); err == nil && column != nil {
		args.Set("folds", rcode.Call("with", rows, w.Expr(column)))
	} else {
		args = append(args, c.Pass("folds", "seed")...)
	}
	const usual = `predict(.m, .new, type = "response")`
	source, data := usual, c.Model.Data()
	if kept := c.Model.AsNew(data); kept != data {
		source = strings.Replace(usual, ".new", ".new["+rcode.Texts(kept.Names()...)+"]", 1)
	}
	prediction, _ := expr.Parse(diag.Text{Value: source})
	w.Env.Scope = withName{w.Env.Scope, ".new", data}
	if code := w.Expr(prediction); code != strings.Replace(usual, ".new", "newdata = .new", 1) {
		args.Set("predicted", `\(.m, .new) `+code)
	}
	*c.R = nestedInR(w, crossValidateSource, rcode.Call("cross_validate", args...))
}

func runBootstraps(c *expr.Call) (expr.Value, error) {
	data, times := c.Frame("d"), c.Int("times")
	switch {
	case times < 1:
		c.Failf("times", "must be at least 1")
	case data.Rows() == 0:
		c.Failf("d", "has no rows to draw")
	case len(data.Groups) > 0:
		c.Failf("d", "is grouped, but the rows are drawn from the whole frame; ungroup() it first")
	}
	c.Check(limit.Resamples.Check(times))
	c.Check(limit.CheckFrame(times*data.Rows(), len(data.Columns())))
	drawn := data.Take(sampleStream(c).Sample(data.Rows(), times*data.Rows(), true))
	replicates := frame.Lazy(".replicate", func() *frame.Vector {
		return countVector(drawn.Rows(), func(i int) float64 { return float64(i/data.Rows() + 1) })
	})
	return checkedFrame(drawn.WithColumns(slices.Insert(drawn.Columns(), 0, replicates)))
}
