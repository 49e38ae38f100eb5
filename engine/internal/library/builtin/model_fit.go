package builtin

import (
	"slices"

	"report/engine/base/diag"
	"report/engine/console"
	"report/engine/frame"
	"report/engine/internal/fitting"
	"report/engine/internal/lang/expr"
)

const intervalParams = `conf.level = 0.95, conf.method = "profile"`

func modelFitFunctions() []expr.Function {
	return slices.Concat(
		declare("Models",
			expr.Function{
				Name: "tidy",
				Params: `x, conf.int = FALSE, conf.level = 0.95, exponentiate = FALSE, ` +
					`conf.method = "profile", effects = "fixed"`,
				Doc: "A model's coefficients: term, estimate, std.error, statistic, p.value, and with `conf.int` conf.low and conf.high, by \"profile\" or \"wald\". " +
					"Of a test or an `anova` table, its columns under broom's names.",
				R: expr.R{Packages: []string{"broom"}, Template: "tidy($x)", Adapt: fitting.AdaptedR(tidyInR).Adapt},
				Run: func(c *expr.Call) (expr.Value, error) {
					switch x := c.Value("x").(type) {
					case *frame.Frame:
						return checkedFrame(tidyTest(x))
					case fitting.Answerer:
						return x.Answer(c)
					}
					if c.Text("effects") != "fixed" {
						c.Failf("effects", "is only \"fixed\"; VarCorr() and ranef() give the random effects")
					}
					how := inferenceArgs(c)
					how.Exponentiate = c.Bool("exponentiate")
					if !c.Bool("conf.int") {
						how.Level = 0
					}
					return modelArg(c, "x").Tidy(c.Env.Context, how)
				},
			},
			expr.Function{
				Name: "glance", Params: "x", R: fitting.AdaptedR(glanceInR),
				Doc: "A model's measures of fit in one row: deviances, logLik, AIC, BIC and nobs, or for a linear model R² and its F test.",
				Run: func(c *expr.Call) (expr.Value, error) {
					if x, ok := c.Value("x").(fitting.Answerer); ok {
						return x.Answer(c)
					}
					return modelArg(c, "x").Glance(), nil
				},
			},
			expr.Function{
				Name: "summary", Params: "object, times = NULL, extend = FALSE", R: fitting.AdaptedR(summaryInR),
				Doc: "The summary of a model, a vector or a frame, as R prints it. `$` reaches the parts of a model's, such as coefficients and r.squared. Of survival curves, their heights at `times`, and with `extend` also beyond their ends.",
				Run: func(c *expr.Call) (expr.Value, error) {
					if x, ok := c.Value("object").(fitting.Answerer); ok {
						return x.Answer(c)
					}
					if c.Has("times") {
						c.Failf("times", "is for survival curves, as in summary(survfit(m, newdata), times = 365)")
					}
					if m, ok := c.Value("object").(*fitting.Model); ok {
						return m.Summary(c.Env.Context)
					}
					text, err := console.Summary(c.Value("object"))
					return printedSummary(text), err
				},
			},
			expr.Function{
				Name: "coef", Params: "object", R: coefInR, Run: runCoef,
				Doc: "A model's coefficients by name, or a summary's table of them.",
			},
			expr.Function{
				Name: "coefficients", Params: "object", R: coefInR, Run: runCoef,
				Doc: "Another name for coef().",
			},
			expr.Function{
				Name: "vcov", Params: "object", R: fitting.AdaptedR(vcovInR),
				Doc: "The covariance matrix of a model's coefficients, as a frame with a column `term`.",
				Run: func(c *expr.Call) (expr.Value, error) { return modelArg(c, "object").Vcov() },
			},
			expr.Function{
				Name:   "confint",
				Params: `object, parm = NULL, level = 0.95, conf.level = NULL, conf.method = "profile"`,
				R:      fitting.AdaptedR(confintInR),
				Doc:    "Profile-likelihood intervals for a model's coefficients, or for those named in `parm`: term, conf.low, conf.high.",
				Run: func(c *expr.Call) (expr.Value, error) {
					how := fitting.Inference{Level: confintLevel(c), Method: methodArg(c)}
					return modelArg(c, "object").Confint(c.Env.Context, how, chosenCoefficients(c))
				},
			},
			expr.Function{
				Name: "confint.default", Params: "object, parm = NULL, level = 0.95, conf.level = NULL",
				R:   fitting.AdaptedR(confintInR),
				Doc: "Wald intervals for a model's coefficients: term, conf.low, conf.high.",
				Run: func(c *expr.Call) (expr.Value, error) {
					return modelArg(c, "object").NormalConfint(c.Env.Context, confintLevel(c), chosenCoefficients(c))
				},
			},
			expr.Function{
				Name: "nobs", Params: "object", R: fitting.AdaptedR(nil), Doc: "The number of rows that a model used.",
				Run: func(c *expr.Call) (expr.Value, error) {
					return frame.Integers(modelArg(c, "object").Nobs()), nil
				},
			},
			expr.Function{
				Name: "df.residual", Params: "object", R: fitting.AdaptedR(nil),
				Doc: "A model's residual degrees of freedom.",
				Run: func(c *expr.Call) (expr.Value, error) { return modelArg(c, "object").Field("df.residual") },
			},
			expr.Function{
				Name: "deviance", Params: "object", R: fitting.AdaptedR(nil), Doc: "A model's residual deviance.",
				Run: func(c *expr.Call) (expr.Value, error) {
					deviance, err := modelArg(c, "object").Deviance()
					return frame.Doubles(deviance), err
				},
			},
			expr.Function{
				Name: "logLik", Params: "object", R: fitting.AdaptedR(logLikInR), Doc: "A model's log-likelihood.",
				Run: func(c *expr.Call) (expr.Value, error) {
					likelihood, err := modelArg(c, "object").Likelihood()
					return frame.Doubles(likelihood.LogLik), err
				},
			},
			expr.Function{
				Name: "formula", Params: "x", R: expr.R{Template: "deparse1(formula($x))"},
				Doc: "A model's formula as text; after stepwise selection, the one chosen.",
				Run: func(c *expr.Call) (expr.Value, error) { return frame.Texts(modelArg(c, "x").Formula()), nil },
			},
			expr.Function{
				Name: "vif", Params: "mod", R: fitting.AdaptedR(vifInR),
				Doc: "Each term's generalised variance inflation factor: term, GVIF, Df.",
				Run: func(c *expr.Call) (expr.Value, error) { return modelArg(c, "mod").VIF() },
			},
		),
		declare("Display", expr.Function{
			Name: "equation", Params: "m, digits = NULL",
			R:   expr.R{Define: equationInR, Departure: "The equation has R's own coefficients, in a plainer layout."},
			Doc: "The fitted model as TeX that a reader can apply, with a spline's knots. Coefficients have `digits` significant digits; by default three, or more if the model needs them.",
			Run: func(c *expr.Call) (expr.Value, error) {
				digits := 0
				if c.Has("digits") {
					if digits = c.Int("digits"); digits < 1 || digits > 15 {
						c.Failf("digits", "must be from 1 to 15")
					}
				}
				equation := frame.Texts(modelArg(c, "m").Equation(digits))
				equation.Shown = frame.TeX
				return equation, nil
			},
		}),
	)
}

// printedSummary is the summary of a vector or a frame, which can only be printed.
type printedSummary string

func (s printedSummary) Describe() string { return "a summary" }
func (s printedSummary) Console() string  { return string(s) }

func modelArg(c *expr.Call, param string) *fitting.Model {
	return expr.As[*fitting.Model](c, param, "a model")
}

func intervalLevel(c *expr.Call, param string) float64 {
	level := c.Number(param)
	if level <= 0 || level >= 1 {
		c.Failf(param, "must be between 0 and 1, such as 0.95")
	}
	return level
}

// inferenceArgs reads intervalParams.
func inferenceArgs(c *expr.Call) fitting.Inference {
	return fitting.Inference{Level: intervalLevel(c, "conf.level"), Method: methodArg(c)}
}

func methodArg(c *expr.Call) string {
	if !c.Has("conf.method") {
		return ""
	}
	return c.Choice("conf.method", "profile", "wald")
}

// confintLevel takes R's name for the level, or the name that every other function has for it.
func confintLevel(c *expr.Call) float64 {
	if c.Has("conf.level") {
		return intervalLevel(c, "conf.level")
	}
	return intervalLevel(c, "level")
}

// chosenCoefficients gives the places of the coefficients that `parm` names or numbers.
func chosenCoefficients(c *expr.Call) []int {
	var parm *frame.Vector
	if c.Has("parm") {
		parm = c.Vector("parm")
	}
	places, err := modelArg(c, "object").Choose(parm)
	c.Check(diag.At(c.Pos("parm"), err))
	return places
}

func runCoef(c *expr.Call) (expr.Value, error) {
	if summary, ok := c.Value("object").(*fitting.Summary); ok {
		return summary.Coefficients(), nil
	}
	return modelArg(c, "object").Coef(), nil
}
