// Package levels declares the models of an outcome with more than two levels: what R fits with MASS::polr and with
// nnet::multinom, but at the true maximum.
package levels

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"report/engine/base/diag"
	"report/engine/base/limit"
	"report/engine/base/lists"
	"report/engine/frame"
	"report/engine/internal/fitting"
	"report/engine/internal/fitting/design"
	"report/engine/internal/fitting/printout"
	"report/engine/internal/lang/expr"
	"report/engine/internal/lang/rcode"
	"report/engine/internal/stats/glm"
	"report/engine/internal/stats/polytomous"
)

// outcome is a model's data, all but the design matrix.
type outcome struct {
	setting *fitting.Setting
	values  *frame.Vector // in every row of the data
	levels  []string      // those that have some weight in the rows used
	data    polytomous.Data
	about   fitting.About
}

func readOutcome(env expr.Env, s *fitting.Setting) (*outcome, error) {
	left := s.Spec.Left()
	if left.Is("cbind") {
		return nil, diag.Errorf(left.Pos, "%s takes a row for each level, with the counts as `weights`; "+
			"pivot_longer() makes those rows", s.Kind.Name)
	}
	variable, err := design.Evaluate(env, left)
	if err != nil {
		return nil, err
	}
	weights, err := fitting.EvaluateAny(env, s.Spec.Weights)
	if err != nil {
		return nil, err
	}
	if err := s.KeepComplete(env, variable, weights); err != nil {
		return nil, err
	}
	o := &outcome{setting: s, values: variable.All(), data: polytomous.Data{Offset: s.Offset}}
	s.Outcome = fitting.Outcome{Name: left.String(), Title: variable.Title()}
	if err := o.weigh(weights); err != nil {
		return nil, err
	}
	return o, diag.At(left.Pos, o.findLevels(s.Sample.ByCell(variable).AsFactor()))
}

// weigh counts each cell as its rows times their weight.
func (o *outcome) weigh(weights *design.Variable) (err error) {
	s := o.setting
	o.data.Weights = lists.Map(lists.UpTo(s.Sample.Len), s.Sample.Count)
	if weights != nil {
		if s.Outcome.Weights, err = fitting.NotNegative(weights, s.Sample.ByCell(weights), "a weight"); err != nil {
			return err
		}
		if slices.ContainsFunc(s.Outcome.Weights, func(w float64) bool { return math.Abs(w-math.Round(w)) > 1e-8 }) {
			o.about.Warnings = []string{"the weights are not whole, yet the standard errors count them as rows; " +
				"they are too small if these are sampling weights"}
		}
		floats.Mul(o.data.Weights, s.Outcome.Weights)
	}
	o.about.Nobs = int(math.Round(floats.Sum(o.data.Weights)))
	return nil
}

// findLevels numbers the levels that occur. One that does not has probability 0, and no coefficient.
func (o *outcome) findLevels(factor *frame.Vector) error {
	name, occurs := o.setting.Outcome.Name, make([]bool, len(factor.Levels))
	for cell, code := range factor.Codes {
		occurs[code] = occurs[code] || o.data.Weights[cell] > 0
	}
	places := make([]int32, len(occurs))
	for code, level := range factor.Levels {
		if occurs[code] {
			places[code], o.levels = int32(len(o.levels)), append(o.levels, level)
		}
	}
	switch count := len(o.levels); {
	case count < 2:
		return errors.New("there is nothing to fit: " + name + " does not vary in the rows used")
	case count == 2:
		return errors.New(name + " has two levels in the rows used; take `family` out, for a logistic model")
	case count > limit.OutcomeLevels.Most:
		return errors.New(limit.OutcomeLevels.Exceeded().Error() + "; group " + name + " with cut()")
	}
	hasRows := func(level string) bool { return slices.Contains(o.levels, level) }
	empty := slices.DeleteFunc(slices.Clone(o.values.Levels), hasRows)
	if o.values.Kind == frame.Factor && len(empty) > 0 {
		listed := strings.Join(empty, ", ")
		o.about.Notes = []string{"Levels of the outcome with no rows, and so left out: " + listed + "."}
	}
	o.data.Y, o.data.Levels = lists.Map(factor.Codes, func(code int32) int32 { return places[code] }), len(o.levels)
	o.setting.Outcome.Y = lists.Map(o.data.Y, func(level int32) float64 { return float64(level) })
	return nil
}

// with gives the data for one set of terms.
func (o *outcome) with(d fitting.Design) polytomous.Data {
	data := o.data
	data.X = d.X
	return data
}

// predicting is a model of package polytomous.
type predicting interface {
	Predict(x []glm.Column, offset []float64, rows int) polytomous.Prediction
}

// fit is all that the two kinds share once they are fitted.
type fit struct {
	*outcome
	maximum *polytomous.Fit
	model   predicting
	coefs   []fitting.Coefficient
}

func (f *fit) Coefficients() []fitting.Coefficient { return f.coefs }
func (f *fit) Covariance() [][]float64             { return f.maximum.Cov }
func (f *fit) Levels() []string                    { return f.levels }
func (f *fit) deviance() float64                   { return -2 * f.maximum.LogLik }

func (f *fit) PredictLevels(rows fitting.Rows) polytomous.Prediction {
	return f.model.Predict(rows.X, rows.Offset, rows.Len)
}

func (f *fit) Likelihood() fitting.Likelihood {
	return fitting.Likelihood{
		LogLik: f.maximum.LogLik, Parameters: f.maximum.Rank, N: f.about.Nobs, Of: fitting.OfProbability,
	}
}

func (f *fit) Profile(ctx context.Context, level float64, coefs []int) ([]glm.Interval, error) {
	return f.maximum.Intervals(ctx, level, coefs)
}

func (f *fit) Fields(*fitting.Model) fitting.Fields {
	return fitting.Fields{
		"deviance": fitting.Number(f.deviance()), "edf": fitting.Whole(f.maximum.Rank),
		"lev": func() expr.Value { return frame.Texts(f.levels...) },
	}
}

func (f *fit) printDeviance() string {
	return "\nResidual Deviance: " + printout.Number(f.deviance(), 7) + " \nAIC: " +
		printout.Number(f.Likelihood().AIC(2), 7) + " \n"
}

// compare gives the table of likelihood-ratio tests that both of R's packages print.
func compare(title string, models []*fitting.Model) *frame.Frame {
	return fitting.RatioTable{Title: title, DFHeader: "   Df", Measures: devianceColumns}.Of(models)
}

func devianceColumns(models []*fitting.Model, residualDF frame.Column) []frame.Column {
	deviances := lists.Map(models, func(m *fitting.Model) float64 {
		deviance, _ := m.Deviance() // both kinds have a likelihood
		return deviance
	})
	return []frame.Column{residualDF, fitting.Doubles("Resid. Dev", deviances...)}
}

// callInR writes a fit in R, whose functions want a factor with no empty level.
func (f *fit) callInR(w *rcode.Writer, m *fitting.Model, function, data string, more ...string) string {
	if slices.Contains(f.maximum.Status, glm.Infinite) || slices.Contains(f.maximum.Status, glm.Undetermined) {
		w.Depart("The outcome is separated: R stops at large estimates, where this page shows their infinite limits.")
	}
	left := w.Expr(m.Spec.Left())
	if f.values.Kind != frame.Factor || len(f.values.Levels) != len(f.levels) {
		left = rcode.Call("factor", left, "levels = "+rcode.Texts(f.levels...))
	}
	args := []string{m.FormulaInR(w, left), rcode.Arg("data", data), rcode.Arg("weights", w.Expr(m.Spec.Weights))}
	return rcode.Call(function, append(args, more...)...)
}

// classesInR writes augment(), which broom has for only one of the two, and without the other columns.
func classesInR(c fitting.RCall) {
	c.AugmentWith(func(rows string) string { return rcode.Call("predict", c.Name, rows) })
}

func probabilitiesInR(c fitting.RCall) {
	c.Template, c.AsFrame = "fitted("+c.Name+")", "as.data.frame()"
}
