package fitting_test

import (
	"maps"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"report/engine/base/diag"
	"report/engine/frame"
	"report/engine/internal/files/read"
	"report/engine/internal/fitting"
	"report/engine/internal/fitting/kinds"
	"report/engine/internal/lang/expr"
	"report/engine/internal/lang/spec"
	"report/engine/internal/library/builtin"
)

// session holds the data sets bw and mel, and the models that a test fits.
type session struct {
	*testing.T
	names    map[string]expr.Value
	warnings []string
}

func newSession(t *testing.T) *session {
	s := &session{T: t, names: map[string]expr.Value{}}
	for name, file := range map[string]string{"bw": "birthwt", "mel": "melanoma"} {
		content, err := os.ReadFile("../../../testdata/data/" + file + ".csv")
		s.check(err)
		s.names[name], err = read.CSVText(diag.Text{Value: string(content)}, read.Options{})
		s.check(err)
	}
	return s
}

func (s *session) Lookup(name string, _ diag.Pos) (expr.Value, error) { return s.names[name], nil }
func (s *session) Names() []string                                    { return slices.Sorted(maps.Keys(s.names)) }

func (s *session) env() expr.Env {
	warn := func(warning *diag.Problem) { s.warnings = append(s.warnings, warning.Message) }
	return expr.Env{Context: s.Context(), Functions: builtin.Library(), Scope: s, Warn: warn}
}

func (s *session) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func placed(text string) diag.Text {
	return diag.Text{Value: text, Pos: diag.Pos{File: "test", Line: 1, Column: 1}}
}

func (s *session) try(source string) (expr.Value, error) {
	node, err := expr.Parse(placed(source))
	s.check(err)
	return s.env().Eval(node)
}

func (s *session) eval(source string) expr.Value {
	s.Helper()
	value, err := s.try(source)
	if err != nil {
		s.Fatalf("%s: %v", source, err)
	}
	return value
}

// spec reads a model's keys from YAML.
func (s *session) spec(name, keys string) fitting.Spec {
	s.Helper()
	node, err := spec.Parse(placed(keys))
	s.check(err)
	wanted := fitting.Spec{Name: name}
	s.check(spec.Decode(node, &wanted.Model))
	wanted.Formula, err = wanted.Model.Formula.Expr()
	s.check(err)
	wanted.Data, err = s.env().EvalFrame(wanted.Model.Data)
	s.check(err)
	if step := wanted.Model.Step; step != nil {
		wanted.Step = &fitting.StepSpec{Direction: step.Direction}
		if step.Upper != nil {
			wanted.Step.Upper, err = step.Upper.Expr()
			s.check(err)
		}
	}
	return wanted
}

func (s *session) fit(name, keys string) *fitting.Model {
	s.Helper()
	m, err := kinds.Fit(s.env(), s.spec(name, keys))
	s.check(err)
	s.names[name] = m
	return m
}

// numbers gives a vector, or a frame's numbers column by column.
func (s *session) numbers(source string) (numbers []float64) {
	s.Helper()
	value := s.eval(source)
	if v, ok := value.(*frame.Vector); ok {
		return v.Numbers
	}
	for _, column := range value.(*frame.Frame).Columns() {
		numbers = append(numbers, column.Vector().Numbers...)
	}
	return numbers
}

// same checks that each pair of expressions gives the same numbers.
func (s *session) same(pairs map[string]string) {
	s.Helper()
	near := func(x, y float64) bool {
		return x == y || math.Abs(x-y) <= 1e-5*math.Abs(y)+1e-9 || math.IsNaN(x) && math.IsNaN(y)
	}
	for one, other := range pairs {
		if got, want := s.numbers(one), s.numbers(other); len(got) == 0 || !slices.EqualFunc(got, want, near) {
			s.Errorf("%s is %v, but %s is %v", one, got, other, want)
		}
	}
}

// refuses checks that each expression fails with the given words.
func (s *session) refuses(cases map[string]string) {
	s.Helper()
	for source, want := range cases {
		if _, err := s.try(source); err == nil || !strings.Contains(err.Error(), want) {
			s.Errorf("%s: got %v, want an error with %q", source, err, want)
		}
	}
}

// notes checks that each frame has a note with the given words.
func (s *session) notes(cases map[string]string) {
	s.Helper()
	for source, want := range cases {
		if got := strings.Join(s.eval(source).(*frame.Frame).Notes, " "); !strings.Contains(got, want) {
			s.Errorf("%s has the notes %q, want %q", source, got, want)
		}
	}
}
