package fitting

import (
	"fmt"
	"slices"

	"report/engine/base/number"
	"report/engine/internal/stats"
	"report/engine/internal/stats/glm"
)

// Line is a model link(p) = a + b x of an event, as all that its likelihood depends on.
type Line struct {
	Link           glm.Link
	Events, Others stats.Weighted // the values of x at which each outcome occurred, and how often
	LogLik         float64        // at the estimates, which maximise it
}

// Line gives the model as a Line, or says why it is none.
func (m *Model) Line() (*Line, error) {
	scores, err := m.Scores()
	if err != nil {
		return nil, fmt.Errorf("%s predicts no risk of an event; use `kind: effect`", m.Name)
	}
	link := m.Fit.(Predictor).Link() // the scores came from it
	likelihood, _ := m.Likelihood()  // without one, its Of is ""
	isFraction := func(count float64) bool { return !number.IsWhole(count) }
	const wayOut = "leave `interactive` out, or use `kind: calculator`"
	switch {
	case !Has[Deviant](m) || Has[Penalised](m):
		return nil, fmt.Errorf("%s is %s, whose estimates maximise something else; %s", m.Name, m.Kind.Name, wayOut)
	case likelihood.Of != OfProbability || m.Outcome.Measure != Probability || link == glm.Log || link == glm.Identity:
		return nil, fmt.Errorf("%s is not binomial with a logit, probit or cloglog link; %s", m.Name, wayOut)
	case m.SamplingWeights() || slices.ContainsFunc(slices.Concat(scores.Events, scores.Others), isFraction):
		return nil, fmt.Errorf("the weights of %s are not counts, so it has no likelihood; %s", m.Name, wayOut)
	case len(m.coefs) != 2 || !m.HasBaseline() || len(m.Inputs()) != 1 || len(m.offsets) > 0 || m.Rank() < 2:
		return nil, fmt.Errorf("%s has other terms than those; fit a model y ~ x, or use `kind: calculator`", m.Name)
	case m.separationCaution() != "":
		return nil, fmt.Errorf("%s has no maximum, since its outcomes are separated; leave `interactive` out", m.Name)
	}
	tally := stats.NewTally(m.byCell(m.x[1].At), scores.Events, scores.Others)
	return &Line{
		Link: link, LogLik: likelihood.LogLik,
		Events: stats.Weighted{Values: tally.Scores, Weights: tally.Events},
		Others: stats.Weighted{Values: tally.Scores, Weights: tally.Others},
	}, nil
}
