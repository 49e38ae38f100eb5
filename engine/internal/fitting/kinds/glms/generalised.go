// Package glms declares the kinds of model that package glm fits: the generalised linear model, and three that differ
// from it in part: the linear model, the negative binomial and Firth's logistic regression.
package glms

import (
	"context"
	"errors"
	"fmt"
	"math"

	"report/engine/base/diag"
	"report/engine/frame"
	"report/engine/internal/fitting"
	"report/engine/internal/fitting/design"
	"report/engine/internal/lang/expr"
	"report/engine/internal/stats/glm"
)

// Generalised declares what R fits with glm. It is the kind of any spec that asks for no other.
func Generalised() *fitting.Kind {
	return declare("a generalised linear model", func(fitting.Spec) bool { return true },
		func(_ context.Context, g *generalised) (fitting.Fit, error) { return g, nil })
}

// variant makes a kind's own fit of a generalised one.
type variant func(ctx context.Context, g *generalised) (fitting.Fit, error)

func declare(name string, chosen func(fitting.Spec) bool, finish variant) *fitting.Kind {
	return &fitting.Kind{
		Name: name, Chosen: chosen, MergesRows: true,
		Keys: []string{"link", "weights", "event", "method", "vcov", "cluster", "step", "separation"},
		Read: func(env expr.Env, s *fitting.Setting) (fitting.Fitter, error) {
			r := reading{setting: s, finish: finish}
			err := r.read(env)
			return r.estimate, err
		},
	}
}

// reading is a model's data, all but the design matrix.
type reading struct {
	setting  *fitting.Setting
	response *fitting.Response
	problem  glm.Problem
	finish   variant
	warning  string
}

func (r *reading) read(env expr.Env) error {
	s, spec := r.setting, r.setting.Spec
	asked, err := Options(spec)
	if err != nil {
		return err
	}
	if r.response, err = fitting.NewResponse(env, spec.Left(), spec, asked.Family); err != nil {
		return err
	}
	var cluster *design.Variable
	if spec.Cluster != nil {
		if cluster, err = design.Evaluate(env, spec.Cluster); err != nil {
			return err
		}
	}
	if err := s.KeepComplete(env, append(r.response.Variables(), cluster)...); err != nil {
		return err
	}
	p, err := r.response.Settle(s)
	if err != nil {
		return err
	}
	p.Link, p.Firth, p.Errors, p.Unchecked = asked.Link, asked.Firth, asked.Errors, asked.Unchecked
	if cluster != nil {
		clusters := s.Sample.ByCell(cluster).AsFactor()
		if p.Clusters = clusters.Codes; len(clusters.Levels) < 2 {
			return diag.Errorf(cluster.Pos(),
				"%s has one value, and clustered errors need at least two clusters", cluster.Name)
		}
	}
	r.problem, r.warning = p, r.response.Doubt(p)
	return nil
}

func (r reading) estimate(ctx context.Context, d fitting.Design) (fitting.Fit, error) {
	problem := r.problem
	problem.X, problem.Start = d.X, d.Start
	fit, err := glm.Estimate(ctx, problem)
	if err != nil {
		return nil, r.explain(err)
	}
	return r.finish(ctx, &generalised{reading: r, design: d, fit: fit})
}

// explain adds the way out to a failure of the fit.
func (r reading) explain(err error) error {
	if !errors.Is(err, glm.ErrNotConverged) && !errors.Is(err, glm.ErrBoundary) {
		return err
	}
	advice := "try fewer terms, or look for extreme values"
	switch p := r.problem; {
	case fitting.IsBinomial(p.Family) && p.Link == glm.Log:
		advice = "for risk ratios use `family: poisson` with `vcov: HC0`"
	case fitting.IsBinomial(p.Family) && p.Link == glm.Identity:
		advice = "for risk differences use `family: gaussian` with `vcov: HC0`"
	case p.Family == glm.NegativeBinomial:
		advice = "if the counts are not overdispersed, use `family: poisson`"
	}
	return diag.Errorf(r.setting.Spec.Pos, "model %s: %v; %s", r.setting.Spec.Name, err, advice)
}

// generalised is a fitted generalised linear model.
type generalised struct {
	reading
	design fitting.Design
	fit    *glm.Fit
}

func (g *generalised) Coefficients() []fitting.Coefficient {
	return g.design.Coefficients(g.fit.Coef, g.fit.SE, g.fit.Status)
}

func (g *generalised) About() fitting.About {
	about := Describe(g.setting, g.fit.Family, g.fit.Link)
	about.Nobs, about.DFResidual, about.Warnings = g.fit.Nobs, g.fit.DFResidual, []string{g.warning}
	about.Remedy = "merge sparse levels or drop the term; `method: firth` gives finite estimates for a logistic model"
	if g.fit.Family == glm.Binomial && g.fit.Link == glm.Logit {
		about.Remedy = "`method: firth` gives finite ones"
	}
	if spec := g.setting.Spec; spec.Cluster != nil {
		about.Estimator = "Robust standard errors, clustered by " + spec.Cluster.String() + "."
	} else if g.robust() {
		about.Estimator = "Robust standard errors (" + spec.Vcov + ")."
	}
	return about
}

// Describe gives what follows from a family and a link: the Family, Scale, Ratio and Left.
func Describe(s *fitting.Setting, family glm.Family, link glm.Link) fitting.About {
	about := fitting.About{Family: fmt.Sprint(family, " ", link), Scale: link.String(), Left: s.Outcome.LinkInTeX(link)}
	switch {
	case link == glm.Logit:
		about.Scale, about.Ratio = "log-odds", fitting.OddsRatio
	case link == glm.CLogLog:
		about.Ratio = fitting.HazardRatio
	case link == glm.Identity:
		about.Scale = "outcome's"
	case link != glm.Log:
	case s.Outcome.Binary():
		about.Ratio = fitting.RiskRatio
	case family == glm.Gaussian:
		about.Ratio = fitting.MeanRatio
	default:
		about.Ratio = fitting.RateRatio
	}
	return about
}

func (g *generalised) robust() bool { return g.fit.Errors != glm.ModelBased || g.fit.Clusters != nil }

func (g *generalised) Covariance() [][]float64 { return g.fit.Cov() }

func (g *generalised) Reference() fitting.Reference {
	reference := fitting.Reference{Robust: g.robust(), Profile: !g.robust()}
	if g.fit.Family.EstimatesDispersion() && !g.robust() {
		reference.TestDF = g.residualDF()
	}
	return reference
}

// residualDF gives the degrees of freedom of Student's t. With none there is no such distribution.
func (g *generalised) residualDF() float64 {
	if g.fit.DFResidual == 0 {
		return frame.NA
	}
	return float64(g.fit.DFResidual)
}

func (g *generalised) Profile(ctx context.Context, level float64, coefs []int) ([]glm.Interval, error) {
	return g.fit.Intervals(ctx, level, coefs)
}

// Likelihood counts rows of weight 0 in the BIC, as R does for a glm.
func (g *generalised) Likelihood() fitting.Likelihood {
	l := fitting.Likelihood{LogLik: fitting.OrNA(g.fit.LogLik), Parameters: g.fit.Parameters, N: g.setting.Sample.Rows}
	switch g.fit.Family {
	case glm.QuasiBinomial, glm.QuasiPoisson:
	case glm.Gaussian:
		l.Of = fitting.OfDensity
	default:
		l.Of = fitting.OfProbability
	}
	return l
}

func (g *generalised) Deviance() fitting.Deviance {
	return fitting.Deviance{
		Residual: g.fit.Deviance, Null: g.fit.NullDeviance, DFNull: g.fit.DFNull,
		Dispersion: g.fit.Dispersion, Estimated: g.fit.Family.EstimatesDispersion(),
		Title: g.familyName() + ", link: " + g.fit.Link.String(),
	}
}

func (g *generalised) Try(ctx context.Context, changes []glm.Change) ([]glm.Trial, error) {
	trials, err := g.fit.Try(ctx, changes)
	return trials, g.explain(err)
}

func (g *generalised) Bound(changes []glm.Change) []glm.Trial { return g.fit.Bound(changes) }

func (g *generalised) Start() []float64 { return g.fit.Eta }

func (g *generalised) Criterion(k float64) float64 {
	return g.Likelihood().AIC(2) + (k-2)*float64(g.fit.Rank)
}

func (g *generalised) Loss(deviance float64) float64 {
	if g.fit.Family == glm.Gaussian {
		return float64(g.setting.Sample.Rows) * math.Log(deviance/g.fit.Deviance)
	}
	return (deviance - g.fit.Deviance) / g.fit.Dispersion
}

func (g *generalised) Link() glm.Link    { return g.fit.Link }
func (g *generalised) Fitted() []float64 { return g.fit.Mu }

func (g *generalised) Predict(rows fitting.Rows) ([]float64, error) {
	if rows.Data == nil {
		return g.fit.Eta, nil
	}
	return g.fit.Predict(rows.X, rows.Offset, rows.Len), nil
}

func (g *generalised) PredictSE(rows fitting.Rows) []float64 {
	return g.fit.PredictSE(rows.X, rows.Len)
}

func (g *generalised) ResidualTypes() []string {
	return []string{"deviance", "pearson", "working", "response"}
}

func (g *generalised) Residuals(kind string) []float64 {
	return g.fit.Residuals(ResidualNamed(kind))
}

// ResidualNamed gives the sort of residual that R has a name for.
func ResidualNamed(kind string) glm.Residual {
	return map[string]glm.Residual{
		"deviance": glm.DevianceResidual, "pearson": glm.PearsonResidual,
		"working": glm.WorkingResidual, "response": glm.ResponseResidual,
	}[kind]
}

func (g *generalised) Leverages() []float64 { return g.fit.Leverages() }

func (g *generalised) Dfbeta() [][]float64 { return g.fit.Dfbeta() }

func (g *generalised) Reweighted(events, others []float64) fitting.Fitter {
	resampled := g.reading
	p := &resampled.problem
	p.Weights, p.Freq, p.Errors, p.Clusters = nil, nil, glm.ModelBased, nil
	fitting.SetProportions(p, events, others)
	if !fitting.IsBinomial(p.Family) {
		p.Trials = nil
	}
	return resampled.estimate
}

func (g *generalised) Resampler() func(events, others []float64) ([]float64, bool) {
	refit := g.fit.Resampler()
	return func(events, others []float64) ([]float64, bool) {
		var p glm.Problem
		fitting.SetProportions(&p, events, others)
		return refit(p.Y, p.Weights)
	}
}

func (g *generalised) Glance() []frame.Column {
	null := []frame.Column{
		fitting.Doubles("null.deviance", g.fit.NullDeviance), fitting.Integers("df.null", g.fit.DFNull),
	}
	return append(null, g.measures(g.Likelihood())...)
}

// measures gives the columns that end a glance.
func (g *generalised) measures(l fitting.Likelihood) []frame.Column {
	return []frame.Column{
		fitting.Doubles("logLik", l.LogLik), fitting.Doubles("AIC", l.AIC(2)), fitting.Doubles("BIC", l.BIC()),
		fitting.Doubles("deviance", g.fit.Deviance),
		fitting.Integers("df.residual", g.fit.DFResidual), fitting.Integers("nobs", g.fit.Nobs),
	}
}

func (g *generalised) Fields(m *fitting.Model) fitting.Fields {
	return fitting.Fields{
		"fitted.values":     m.CellField(g.Fitted),
		"fitted":            m.CellField(g.Fitted),
		"linear.predictors": m.CellField(func() []float64 { return g.fit.Eta }),
		"residuals":         m.CellField(func() []float64 { return g.Residuals("working") }),
		"y":                 m.CellField(func() []float64 { return g.fit.Y }),
		"deviance":          fitting.Number(g.fit.Deviance),
		"null.deviance":     fitting.Number(g.fit.NullDeviance),
		"aic":               fitting.Number(g.Likelihood().AIC(2)),
		"df.null":           fitting.Whole(g.fit.DFNull),
		"iter":              fitting.Whole(g.fit.Iterations),
	}
}
