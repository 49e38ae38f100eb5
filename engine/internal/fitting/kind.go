// Package fitting fits a formula to a frame and answers questions about the fit in R's terms: coefficients,
// predictions, tests and selection.
//
// What all models share is here and in package design: the formula, the rows, the design matrix and new data. What
// differs is declared as a Kind, whose Fit offers as many of the small interfaces in this file as it can. Everything
// else is written once against those, and refuses a model that lacks the one that it needs.
package fitting

import (
	"context"
	"math"

	"report/engine/frame"
	"report/engine/internal/fitting/design"
	"report/engine/internal/lang/expr"
	"report/engine/internal/lang/formula"
	"report/engine/internal/stats/glm"
	"report/engine/internal/stats/polytomous"
)

// Kind declares a kind of model. Package kinds lists them.
type Kind struct {
	Name   string          // for a message: "a Cox model"
	Chosen func(Spec) bool // whether a spec asks for this kind
	// Keys lists the keys of a spec that it takes, of those that not every kind does.
	Keys []string
	// Special picks the summands of a formula that are not predictors, such as strata(sex) or (1 | id).
	Special func(*expr.Node) bool
	// NoIntercept codes factors as if there were an intercept, and leaves its column out.
	NoIntercept bool
	// MergesRows lets rows that agree in every variable become one cell, with its count in Sample.Counts.
	MergesRows bool
	// Surveyed says that it uses the design of a survey. Any other kind refuses one.
	Surveyed bool
	// Read evaluates what the kind needs beside the predictors, calls s.KeepComplete with it, and sets s.Outcome.
	Read func(env expr.Env, s *Setting) (Fitter, error)
	// Functions are those of the library that belong to this kind.
	Functions []expr.Function
}

// Fitter fits one set of terms to the rows that were read. Tests, selection and crude estimates call it again with
// other terms or with none, from several goroutines.
type Fitter func(ctx context.Context, d Design) (Fit, error)

// Design is the predictors of one fit, with a row for each cell of the sample.
type Design struct {
	Formula *formula.Formula
	Columns []design.Column
	X       []glm.Column
	Start   []float64 // a like fit's linear predictor, given only where the new fit's standard errors are not shown
}

// Coefficients pairs each column with its estimate. The errors may be nil.
func (d Design) Coefficients(values, errors []float64, statuses []glm.Status) []Coefficient {
	coefs := make([]Coefficient, len(d.Columns))
	for j, column := range d.Columns {
		coefs[j] = Coefficient{Column: column, Index: j, Value: values[j], SE: frame.NA, Status: statuses[j]}
		if errors != nil {
			coefs[j].SE = errors[j]
		}
	}
	return coefs
}

// Coefficient is one estimated number of a model.
type Coefficient struct {
	design.Column
	Index     int    // of its column in the Design; -1 for a threshold
	Level     string // the outcome's level, in a model that has coefficients for each
	Value, SE float64
	Status    glm.Status
}

// Threshold makes the coefficient that cuts an ordered outcome between two levels.
func Threshold(name string, value, se float64, status glm.Status) Coefficient {
	return Coefficient{Column: design.Column{Name: name, Term: -1}, Index: -1, Value: value, SE: se, Status: status}
}

// Fit is what every fitted model offers. It never changes, and is safe for concurrent use.
type Fit interface {
	Coefficients() []Coefficient
	About() About
	// Glance gives the measures of fit, in broom's columns.
	Glance() []frame.Column
	// Console and Summary give R's print(m) and summary(m).
	Console(m *Model) string
	Summary(ctx context.Context, m *Model) (*Summary, error)
	// Dialect says how R fits the model and asks things of it.
	Dialect(m *Model) Dialect
}

// About describes a fit.
type About struct {
	Nobs, DFResidual int
	// Family is equal for fits that can be nested, as in "poisson log". Limit is another Family that is nested in
	// this one, as the Poisson is in the negative binomial.
	Family, Limit string
	Scale         string   // of the coefficients: "log-odds"
	Ratio         Ratio    // what an exponentiated slope is
	Left          string   // the left side of the equation in TeX, with %s for a coefficient's Level
	Random        []string // the summands of the equation that have no coefficient, in TeX
	Estimator     string   // a sentence on how the estimates or their errors were found, unless that is the usual way
	Remedy        string   // what to do about an infinite estimate
	Response      string   // what anova() prints before the outcome's name, if not "Response: "
	Notes         []string
	Warnings      []string
}

// Ratio names an exponentiated slope. The zero value says that it is no ratio.
type Ratio struct{ Short, Long string }

// The ratios.
var (
	OddsRatio   = Ratio{"OR", "odds ratio"}
	RiskRatio   = Ratio{"RR", "risk ratio"}
	RateRatio   = Ratio{"IRR", "incidence rate ratio"}
	HazardRatio = Ratio{"HR", "hazard ratio"}
	MeanRatio   = Ratio{"Ratio", "ratio of means"}
)

// Uncertain is a fit with standard errors, and so with intervals, p-values and contrasts.
type Uncertain interface {
	Covariance() [][]float64 // NaN for a coefficient that is not finite
	Reference() Reference
}

// Reference says how an estimate is judged against its standard error.
type Reference struct {
	// TestDF and IntervalDF are the degrees of freedom of Student's t, or 0 for the normal distribution.
	TestDF, IntervalDF float64
	// Robust errors come from a sandwich or a survey's design. The likelihood then gives no valid test.
	Robust bool
	// Profile asks for a Profiler's intervals by default.
	Profile bool
}

// Profiler is a fit with profile-likelihood intervals. An infinite coefficient always takes its limit from them.
type Profiler interface {
	Profile(ctx context.Context, level float64, coefs []int) ([]glm.Interval, error)
}

// Likely is a fit with a likelihood, and so with AIC, likelihood-ratio tests and stepwise selection.
type Likely interface{ Likelihood() Likelihood }

// Likelihood is the maximised likelihood.
type Likelihood struct {
	LogLik     float64
	Parameters int
	N          int // the sample size of the BIC
	// Of says what it is, as in "a density" or "a partial likelihood". Only those of one sort can be compared. It is
	// "" for a quasi-likelihood, which cannot be compared at all.
	Of string
}

// The sorts of likelihood that several kinds have.
const (
	OfDensity     = "a density"
	OfProbability = "the probabilities of events or counts"
)

// AIC is Akaike's criterion, -2 log L + k p.
func (l Likelihood) AIC(k float64) float64 { return OrNA(-2*l.LogLik + k*float64(l.Parameters)) }

// BIC is Schwarz's criterion, -2 log L + p log n.
func (l Likelihood) BIC() float64 { return l.AIC(math.Log(float64(l.N))) }

// Restricted is a fit whose likelihood depends on its predictors, as REML's does. Its tests are made on other fits.
type Restricted interface{ Unrestricted() Fitter }

// Penalised is a fit whose tests hold coefficients at 0 and keep the penalty of the whole model, as Firth's do.
type Penalised interface {
	PenalisedTest(ctx context.Context, coefs []int) (chisq float64, err error)
}

// Deviant is a Likely fit with an analysis of deviance, and a way to try other terms that is quicker than its Fitter.
type Deviant interface {
	Deviance() Deviance
	Try(ctx context.Context, changes []glm.Change) ([]glm.Trial, error)
	// Bound gives for each change a deviance that Try's cannot be below, or NaN, and the least rank.
	Bound(changes []glm.Change) []glm.Trial
	// Start is the Design's Start for a model with other terms.
	Start() []float64
	// Criterion is the AIC that R's step and drop1 show, which may differ from AIC's by a constant.
	Criterion(k float64) float64
	// Loss is the likelihood-ratio statistic against a smaller model with the given deviance.
	Loss(deviance float64) float64
}

// Deviance is what an analysis of deviance starts from.
type Deviance struct {
	Residual, Null float64
	DFNull         int
	Dispersion     float64
	Estimated      bool   // the dispersion is not fixed at 1
	SumOfSquares   bool   // so the analysis is one of variance
	Title          string // "binomial, link: logit"
}

// Comparer is a fit with a table of its own for anova() of nested models.
type Comparer interface {
	Compare(models []*Model) *frame.Frame
}

// Rows is the predictors of the cells that were fitted, or of the complete rows of new data.
type Rows struct {
	X      []glm.Column
	Offset []float64 // may be nil
	Len    int
	// Data gives those rows of the new data, with all their columns. It is nil for the cells that were fitted.
	Data func() *frame.Frame
}

// Predictor is a fit with one linear predictor for each row, and a link from that to the outcome's mean.
type Predictor interface {
	Link() glm.Link
	Predict(rows Rows) ([]float64, error)
	Fitted() []float64 // the mean of each cell
}

// PredictionErrors is a Predictor whose standard errors are not simply the root of x'Vx.
type PredictionErrors interface{ PredictSE(rows Rows) []float64 }

// LevelPredictor is a fit that gives a probability for each level of its outcome.
type LevelPredictor interface {
	Levels() []string
	PredictLevels(rows Rows) polytomous.Prediction
}

// NormalErrors is a fit whose outcome is its mean plus normal error, so a new observation has an interval.
type NormalErrors interface{ Sigma() float64 }

// Residualer is a fit with residuals.
type Residualer interface {
	ResidualTypes() []string // R's names for them, the default first
	Residuals(kind string) []float64
}

// Influential is a fit whose rows have leverages. Its residuals include "deviance" and "pearson".
type Influential interface {
	Deviant
	Residualer
	Leverages() []float64
}

// Deleter is a fit that can tell, for each coefficient and each cell, how much the estimate falls without one row.
type Deleter interface{ Dfbeta() [][]float64 }

// Reweighter is a fit of an event that a bootstrap can repeat, with other counts of events and non-events in each cell.
type Reweighter interface {
	Reweighted(events, others []float64) Fitter
}

// Fielder is a fit that has more parts for m$name.
type Fielder interface{ Fields(m *Model) Fields }

// Answerer is a value that one of a kind's Functions gives, such as a survival curve, and that has its own tidy(),
// glance() and summary(). The call's name says which is asked for.
type Answerer interface {
	expr.Value
	Answer(c *expr.Call) (expr.Value, error)
	AnswerInR(c *expr.Call, r *expr.R)
}
