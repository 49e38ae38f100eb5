package fitting

import (
	"context"
	"math"
	"slices"
	"strings"

	"report/engine/base/lists"
	"report/engine/internal/fitting/design"
	"report/engine/internal/stats/glm"
)

// candidate is a model one term away from another, or with no label that model itself.
type candidate struct {
	neighbour
	label    string // "- age", "+ age:sex"
	df       int    // the coefficients lost or gained
	deviance float64
	aic      float64
}

func (c candidate) drops() bool { return strings.HasPrefix(c.label, "-") }

// candidates lists the models that are one step away. The columns of a term that may be added are kept in additions
// from step to step.
func (m *Model) candidates(additions map[string][]glm.Column) ([]candidate, error) {
	var candidates []candidate
	if terms := m.Terms(); m.scope.drops {
		for _, i := range m.formula.Droppable(m.scope.lower) {
			candidates = append(candidates, candidate{label: "- " + terms[i].Name, neighbour: m.without(i, terms[i])})
		}
	}
	for _, term := range m.formula.Addable(m.scope.upper) {
		terms := append(slices.Clone(m.formula.Terms), term)
		columns, err := m.Sample.TermColumns(m.formula.With(terms), term, len(m.columns))
		if err != nil {
			return nil, err
		}
		key := strings.Join(lists.Map(columns, design.Column.Key), "\x01")
		if additions[key] == nil {
			additions[key] = m.Sample.Matrix(columns)
		}
		larger := neighbour{terms, glm.Change{Add: additions[key]}}
		candidates = append(candidates, candidate{label: "+ " + term.Label(), neighbour: larger})
	}
	return candidates, nil
}

// weigh fits some candidates, and gives them with their numbers.
func (t trials) weigh(ctx context.Context, candidates []candidate) ([]candidate, error) {
	tried, err := t.try(ctx, lists.Map(candidates, func(c candidate) neighbour { return c.neighbour }))
	weighed, rank := slices.Clone(candidates), t.m.Rank()
	for i, trial := range tried {
		c := &weighed[i]
		c.df = max(trial.Rank-rank, rank-trial.Rank)
		c.deviance, c.aic = trial.Deviance, t.criterionOf(trial, t.m.scope.k)
	}
	return weighed, err
}

// contenders weighs the candidates that might have the least AIC. It fits the most promising one first, and passes
// over those whose AIC is proved to be above that one's, or above the model's own.
func (t trials) contenders(ctx context.Context, all []candidate, floors map[string]float64) ([]candidate, error) {
	const margin = 0.01 // far more than any fit is short of its maximum
	least, mark := t.leastCriteria(all, floors), t.criterion(t.m.scope.k)
	promising, promise := -1, mark
	for i, aic := range least {
		if aic < promise {
			promising, promise = i, aic
		}
	}
	if promising >= 0 {
		first, err := t.weigh(ctx, all[promising:promising+1])
		if err != nil {
			return nil, err
		}
		mark = min(mark, first[0].aic)
	}
	left := slices.DeleteFunc(lists.UpTo(len(all)), func(i int) bool { return least[i] > mark+margin })
	return t.weigh(ctx, lists.Pick(all, left))
}

// leastCriteria gives an AIC that each candidate cannot be below, or NaN. A fit may have bounds of its own. Failing
// those, floors has the deviances that were found for dropping the same terms from a larger model.
func (t trials) leastCriteria(candidates []candidate, floors map[string]float64) []float64 {
	bounds := slices.Repeat([]glm.Trial{{Deviance: math.NaN()}}, len(candidates))
	if t.quick != nil {
		bounds = t.quick.Bound(lists.Map(candidates, func(c candidate) glm.Change { return c.change }))
	}
	for i, c := range candidates {
		if floor, ok := floors[c.label]; ok && math.IsNaN(bounds[i].Deviance) {
			bounds[i] = glm.Trial{Deviance: floor, Rank: t.m.Rank() - len(c.change.Drop)}
		}
	}
	return lists.Map(bounds, func(bound glm.Trial) float64 { return t.criterionOf(bound, t.m.scope.k) })
}
