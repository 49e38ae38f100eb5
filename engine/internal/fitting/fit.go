package fitting

import (
	"context"
	"errors"
	"slices"

	"report/engine/base/diag"
	"report/engine/frame"
	"report/engine/internal/fitting/design"
	"report/engine/internal/lang/expr"
	"report/engine/internal/lang/formula"
	"report/engine/internal/stats/newton"
)

// Setting is what the models of one definition share, whichever terms they have: the rows, the outcome and the
// manner of fitting.
type Setting struct {
	Kind      *Kind
	Spec      Spec
	Specials  []*expr.Node       // the summands that Kind.Special picked
	Others    []formula.Variable // predictors of the specials, such as a random slope; Read may set them
	Groupings []*design.Variable // of the specials: what parts the rows into strata, sets or groups; Read sets them

	// KeepComplete sets these two.
	Sample *design.Sample
	Offset []float64 // by cell; nil without one

	Outcome Outcome

	start   *formula.Formula
	scope   *scope // nil without stepwise selection
	offsets []*design.Variable
	fitter  Fitter
	cluster *design.Variable // nil without one
}

// Fit fits a model of this kind. Doubts about a fit that stands, such as separation, go to env as warnings.
func (k *Kind) Fit(env expr.Env, spec Spec) (*Model, error) {
	m, err := k.fit(env, spec)
	if err != nil {
		if cancelled := env.Context.Err(); cancelled != nil {
			return nil, cancelled
		}
		return nil, diag.At(spec.Pos, err)
	}
	for _, warning := range m.warnings() {
		env.Warnf(spec.Pos, "model %s: %s", m.Name, warning)
	}
	return m, nil
}

// RefitOn fits the model's definition to other rows, and repeats any selection or tuning.
func (m *Model) RefitOn(env expr.Env, data *frame.Frame) (*Model, error) {
	spec := m.Spec
	spec.Data, spec.Rows = data, nil
	return m.Kind.Fit(env, spec)
}

func (k *Kind) fit(env expr.Env, spec Spec) (m *Model, err error) {
	s := &Setting{Kind: k, Spec: spec}
	var predictors *expr.Node
	predictors, s.Specials = spec.split(k.Special)
	if s.start, err = formula.Expand(predictors, spec.Data.Names()); err != nil {
		return nil, err
	}
	s.start.Intercept = s.start.Intercept || k.NoIntercept
	if spec.Step != nil {
		if s.scope, err = newScope(*spec.Step, s.start); err != nil {
			return nil, err
		}
	}
	env.Data = spec.Data
	if spec.Rows != nil {
		places, err := spec.Rows.placesIn(spec.Data)
		if err != nil {
			return nil, err
		}
		env.Data = spec.Data.Take(places)
	}
	if s.fitter, err = k.Read(env, s); err != nil {
		return nil, err
	}
	return s.estimate(env.Context)
}

// EvaluateAny evaluates an optional key, such as `weights`, and gives nil where the spec leaves it out.
func EvaluateAny(env expr.Env, node *expr.Node) (*design.Variable, error) {
	if node == nil {
		return nil, nil
	}
	return design.Evaluate(env, node)
}

// Explain adds the way out to a fit that did not converge.
func (s *Setting) Explain(err error) error {
	if errors.Is(err, newton.ErrNotConverged) {
		return diag.Errorf(s.Spec.Pos, "model %s: %v; try fewer terms, or look for extreme values", s.Spec.Name, err)
	}
	return err
}

// KeepComplete evaluates the predictors, and keeps the rows in which they and the other variables are all present.
// A nil variable is passed over.
func (s *Setting) KeepComplete(env expr.Env, others ...*design.Variable) (err error) {
	widest := *s.start
	if s.scope != nil {
		widest.Variables = slices.Concat(s.start.Variables, s.scope.newVariables(s.start))
	}
	for _, other := range s.Others {
		if !formula.Term(widest.Variables).Has(other.Label) {
			widest.Variables = append(slices.Clip(widest.Variables), other)
		}
	}
	others = slices.DeleteFunc(slices.Clone(others), func(v *design.Variable) bool { return v == nil })
	if s.Sample, err = design.NewSample(env, &widest, others, s.Kind.MergesRows); err != nil {
		return err
	}
	if lost := env.Data.Rows() - s.Sample.Rows; lost > 0 && s.Spec.Rows != nil {
		return diag.Errorf(s.Spec.Pos, "%d of the rows of %s have missing values in this model; "+
			"put `rows` on the model with fewer variables, or drop_na first", lost, s.Spec.Rows.Name)
	}
	for _, v := range others {
		if s.Spec.Cluster != nil && v.Name == s.Spec.Cluster.String() {
			s.cluster = v
		}
	}
	for _, offset := range widest.Offsets {
		s.offsets = append(s.offsets, s.Sample.Variable(offset.Label))
	}
	s.Offset = s.Sample.Sum(s.offsets)
	return nil
}

// estimate fits the starting formula, and selects from it if the spec says to.
func (s *Setting) estimate(ctx context.Context) (*Model, error) {
	m, err := s.fit(ctx, s.start)
	if err != nil || s.scope == nil {
		return m, err
	}
	return m.search(ctx)
}

// fit fits one formula.
func (s *Setting) fit(ctx context.Context, f *formula.Formula) (*Model, error) {
	return s.fitFrom(ctx, f, nil)
}

// fitFrom is fit with a Start for the Design.
func (s *Setting) fitFrom(ctx context.Context, f *formula.Formula, start []float64) (*Model, error) {
	columns, err := s.Sample.Columns(f)
	if err != nil {
		return nil, err
	}
	if s.Kind.NoIntercept {
		columns = columns[1:]
	}
	x := s.Sample.Matrix(columns)
	fit, err := s.fitter(ctx, Design{Formula: f, Columns: columns, X: x, Start: start})
	if err != nil {
		return nil, err
	}
	return &Model{
		Name: s.Spec.Name, Setting: s, Fit: fit,
		formula: f, columns: columns, x: x, coefs: fit.Coefficients(), about: fit.About(),
	}, nil
}

// with gives the same rows and outcome, to be fitted in another way.
func (s *Setting) with(fitter Fitter) *Setting {
	changed := *s
	changed.fitter = fitter
	return &changed
}
