package fitting

import (
	"cmp"
	"context"
	"math"
	"slices"

	"report/engine/base/diag"
	"report/engine/internal/lang/formula"
	"report/engine/internal/parallel"
	"report/engine/internal/stats/glm"
)

// leastGain is the least difference of two AICs that is not put down to rounding.
const leastGain = 1e-7

// scope bounds a stepwise search.
type scope struct {
	lower, upper []formula.Term // upper is empty where terms may not be added
	drops        bool
	k            float64
}

func newScope(spec StepSpec, start *formula.Formula) (*scope, error) {
	direction, directions := cmp.Or(spec.Direction, "both"), []string{"both", "backward", "forward"}
	if !slices.Contains(directions, direction) {
		return nil, diag.Unknown(diag.Pos{}, "direction", direction, directions)
	}
	s := &scope{drops: direction != "forward", k: cmp.Or(spec.K, 2)}
	if !(s.k > 0) || math.IsInf(s.k, 0) {
		return nil, diag.Errorf(diag.Pos{}, "`k` is the penalty for each coefficient, and must be above 0")
	}
	if spec.Lower != nil {
		lower, err := start.Update(spec.Lower)
		if err != nil {
			return nil, err
		}
		s.lower = lower.Terms
		if more := formula.Without(s.lower, start.Terms); len(more) > 0 {
			return nil, diag.Errorf(spec.Lower.Pos, "`lower` has %s, which the formula lacks", more[0].Label())
		}
	}
	switch {
	case direction == "backward":
	case spec.Upper != nil:
		upper, err := start.Update(spec.Upper)
		if err != nil {
			return nil, err
		}
		s.upper = upper.With(upper.Terms).Terms
		if more := formula.Without(start.Terms, s.upper); len(more) > 0 {
			return nil, diag.Errorf(spec.Upper.Pos, "`upper` lacks %s, which the formula has; "+
				"in `upper`, a dot stands for the formula's terms", more[0].Label())
		}
	case direction == "forward":
		return nil, diag.Errorf(diag.Pos{}, "forward selection needs `upper`, the terms that may be added, "+
			"such as upper: \"~ age + sex\"")
	case spec.Direction != "" && spec.Lower == nil: // as in R, a term that has left may then come back
		s.upper = start.Terms
	}
	return s, nil
}

// newVariables lists the variables that only the upper scope has.
func (s *scope) newVariables(start *formula.Formula) []formula.Variable {
	known := func(v formula.Variable) bool { return formula.Term(start.Variables).Has(v.Label) }
	return slices.DeleteFunc(start.With(s.upper).Variables, known)
}

// move is one model on a stepwise path.
type move struct {
	step       string // how it came from the one before
	terms      *formula.Formula
	formula    string
	deviance   float64
	residualDF int
	aic        float64
}

// search adds and drops terms, one at a time, for as long as that lowers the AIC.
func (m *Model) search(ctx context.Context) (*Model, error) {
	if m.Reference().Robust {
		return nil, m.notByLikelihood("`step`, which goes by the AIC,", "choose the terms with drop1() or waldtest()")
	}
	if m.quasi() {
		return nil, diag.Errorf(m.Spec.Pos, "a quasi family has no AIC, so `step` cannot compare its models; "+
			"select with the binomial, poisson or negative_binomial family")
	}
	path, err := m.walk(ctx)
	if err == nil && len(path) > 1 {
		m, err = m.fit(ctx, path[len(path)-1].terms) // from R's starting values, for R's standard errors
	}
	if err != nil {
		return nil, err
	}
	m.path = path
	return m, nil
}

// walk gives the path of the search.
func (m *Model) walk(ctx context.Context) ([]move, error) {
	const mostSteps = 1000
	at, err := m.trials(ctx)
	if err != nil {
		return nil, err
	}
	k, path := m.scope.k, []move{at.move("")}
	additions, floors := map[string][]glm.Column{}, map[string]float64{}
	for len(path) <= mostSteps {
		if err := parallel.Progress(ctx, "selecting terms", len(path), 0); err != nil {
			return nil, err
		}
		candidates, err := at.m.candidates(additions)
		if err == nil {
			candidates, err = at.contenders(ctx, candidates, floors)
		}
		if err != nil {
			return nil, err
		}
		best := path[len(path)-1].rank(candidates)[0]
		if best.label == "" {
			break
		}
		next, err := at.moveTo(ctx, best.terms)
		if err != nil {
			return nil, err
		}
		if next.criterion(k) >= at.criterion(k)+leastGain {
			break
		}
		for _, c := range candidates {
			if c.drops() && c.df > 0 {
				floors[c.label] = c.deviance
			}
		}
		// They hold only for models within this one. The refit is not such a model if it has changed a theta as well.
		if !best.drops() || math.Abs(next.loss(glm.Trial{Deviance: best.deviance})) > 1e-4 {
			clear(floors)
		}
		at, path = next, append(path, next.move(best.label))
	}
	return path, nil
}

// moveTo fits other terms, from where this fit ended if it can.
func (t trials) moveTo(ctx context.Context, terms []formula.Term) (trials, error) {
	var start []float64
	if t.quick != nil {
		start = t.quick.Start()
	}
	chosen, err := t.m.fitFrom(ctx, t.m.formula.With(terms), start)
	if err != nil {
		return trials{}, err
	}
	return chosen.trials(ctx)
}

func (t trials) move(step string) move {
	return move{
		step: step, terms: t.m.formula, formula: t.m.Formula(), deviance: t.deviance,
		residualDF: t.m.about.DFResidual, aic: t.criterion(t.m.scope.k),
	}
}

// rank puts the next model first, among the candidates and this one. A term that is aliased throughout never joins, and
// leaves before any other is considered. Tied candidates, such as two spellings of one model, keep their order.
func (at move) rank(candidates []candidate) []candidate {
	ranked := []candidate{{deviance: at.deviance, aic: at.aic}}
	for _, c := range slices.Backward(candidates) {
		if c.df == 0 && c.drops() {
			return []candidate{c}
		}
	}
	ranked = append(ranked, slices.DeleteFunc(slices.Clone(candidates), func(c candidate) bool { return c.df == 0 })...)
	slices.SortStableFunc(ranked, func(a, b candidate) int {
		if math.Abs(a.aic-b.aic) < leastGain {
			return 0
		}
		return cmp.Compare(a.aic, b.aic)
	})
	return ranked
}
