package fitting

import (
	"context"
	"math"
	"strings"

	"report/engine/base/diag"
	"report/engine/base/lists"
	"report/engine/base/number"
	"report/engine/frame"
	"report/engine/internal/fitting/printout"
	"report/engine/internal/stats/glm"
)

// Selection gives the path of the stepwise selection. Printed, it is R's trace.
func (m *Model) Selection() (*frame.Frame, error) {
	if m.path == nil {
		return nil, diag.Errorf(diag.Pos{}, "%s was not selected stepwise; "+
			"give it a `step`, such as step: {direction: backward}", m.Name)
	}
	f := m.pathFrame()
	var trace memo[struct{}, string]
	f.ConsoleContext = func(ctx context.Context) (string, error) {
		return trace.only(func() (string, error) { return m.trace(ctx) })
	}
	f.Console = func() string {
		text, _ := f.ConsoleContext(context.Background()) // only a cancellation is an error
		return text
	}
	return f, nil
}

func (m *Model) pathFrame() *frame.Frame {
	dfs := lists.Map(m.path, func(at move) float64 { return float64(at.residualDF) })
	deviances := lists.Map(m.path, func(at move) float64 { return at.deviance })
	return Noted(m.RowNotes(),
		Texts("Step", lists.Map(m.path, func(at move) string { return at.step })...),
		Doubles("Df", lists.Map(Falls(dfs), func(fall float64) float64 { return OrNA(0 - fall) })...),
		Doubles("Deviance", lists.Map(Falls(deviances), math.Abs)...),
		Doubles("Resid. Df", dfs...), Doubles("Resid. Dev", deviances...),
		Doubles("AIC", lists.Map(m.path, func(at move) float64 { return at.aic })...))
}

func (m *Model) trace(ctx context.Context) (string, error) {
	var trace strings.Builder
	title, additions := "Start", map[string][]glm.Column{}
	for _, at := range m.path {
		aic := printout.Number(number.Round(at.aic, 2), 7)
		trace.WriteString(title + ":  AIC=" + aic + "\n" + printout.Wrap(at.formula) + "\n\n")
		table, err := m.traceTable(ctx, at, additions)
		if ctx.Err() != nil {
			return "", context.Cause(ctx)
		}
		if err != nil {
			table = "No table of candidates: " + reasonOf(err) + "\n"
		}
		trace.WriteString(table)
		title = "\nStep"
	}
	return trace.String(), nil
}

// traceTable fits all the candidates of a step, of which the search fitted only those that could win.
func (m *Model) traceTable(ctx context.Context, at move, additions map[string][]glm.Column) (string, error) {
	from, err := m.fit(ctx, at.terms)
	if err != nil {
		return "", err
	}
	t, err := from.trials(ctx)
	if err != nil {
		return "", err
	}
	candidates, err := from.candidates(additions)
	if err != nil || len(candidates) == 0 {
		return "", err
	}
	if candidates, err = t.weigh(ctx, candidates); err != nil {
		return "", err
	}
	ranked := at.rank(candidates)
	if ranked[0].drops() && ranked[0].df == 0 {
		return "", nil
	}
	table := m.candidateTable(ranked, at.deviance)
	return printout.Anova(table.terms, table.columns), nil
}
