package glm

import (
	"math"
	"slices"

	"report/engine/base/lists"
	"report/engine/internal/stats/linear"

	"gonum.org/v1/gonum/floats"
)

// likelihood judges linear predictors against the outcome.
type likelihood struct {
	family Family
	link   Link
	theta  float64
	y      []float64
	trials []float64 // for the starting values
	weight []float64 // prior weight times frequency; nil for ones
	binary bool      // logistic, with outcomes of 0 and 1 only
	// observed allows the observed information in place of the expected, for a fit that gives no standard errors.
	observed bool
}

func newLikelihood(p *Problem) likelihood {
	l := likelihood{family: p.Family, link: p.Link, y: p.Y, trials: p.Trials, weight: p.Weights}
	if p.Trials == nil {
		l.trials = p.Weights
	}
	if p.Weights == nil {
		l.weight = p.Freq
	} else if p.Freq != nil {
		l.weight = floats.MulTo(make([]float64, len(p.Y)), p.Weights, p.Freq)
	}
	l.binary = p.Family.isBinomial() && p.Link == Logit &&
		!slices.ContainsFunc(p.Y, func(y float64) bool { return y*(1-y) != 0 })
	return l
}

// evaluate gives the deviance of a block at eta, or NaN if a mean is out of range.
// It leaves the rows' working weights and scores in the block.
func (l *likelihood) evaluate(b *linear.Block, eta []float64) float64 {
	if l.binary && l.weight == nil {
		return evaluateLogistic(b.Of(l.y), eta, b.Weight, b.Score)
	}
	if l.binary {
		return evaluateWeightedLogistic(b.Of(l.y), b.Of(l.weight), eta, b.Weight, b.Score)
	}
	if l.observed && l.link == CLogLog && l.family.isBinomial() {
		return evaluateCLogLog(b.Of(l.y), b.Of(l.weight), eta, b.Weight, b.Score)
	}
	deviance := 0.0
	for i, y := range b.Of(l.y) {
		weight := valueOr(l.weight, b.From+i, 1)
		if weight == 0 {
			b.Weight[i], b.Score[i] = 0, 0
			continue
		}
		mu, slope := l.link.mean(eta[i])
		if !l.family.allows(mu) {
			deviance = math.NaN()
		}
		scale := weight * slope / l.family.variance(mu, l.theta)
		b.Weight[i], b.Score[i] = scale*slope, scale*(y-mu)
		deviance += weight * l.family.deviance(y, mu, l.theta)
	}
	return deviance
}

// evaluateCLogLog is evaluate with Newton's weights and no clamp on the mean. With h = exp(η), a non-event costs 2h,
// and its curvature grows with it, while the expected information h²·exp(−h)/μ goes to 0. So a refit that forces a
// risk near 1 on such a row would stall under Fisher scoring, above its minimum, and its interval would be too narrow.
func evaluateCLogLog(y, prior, eta, weight, score []float64) float64 {
	deviance := 0.0
	for i, events := range y {
		h, others := math.Exp(min(max(eta[i], -700), 300)), 1-events
		mu := -math.Expm1(-h)
		pull := h * math.Exp(-h) / mu // d log μ/dη
		score[i] = prior[i] * (events*pull - others*h)
		weight[i] = prior[i] * max(events*pull*(h+pull-1)+others*h, epsilon)
		deviance += 2 * prior[i] * (logRatio(events, mu) + timesLog(others, others) + others*h)
	}
	return deviance
}

// startingEta gives R's starting point, which depends on the outcome alone. A mild start takes each row as one trial,
// so that it stays away from 0 and 1 whatever the weights.
func (l *likelihood) startingEta(mild bool) []float64 {
	trials := l.trials
	if mild {
		trials = nil
	}
	eta := lists.Long[float64](len(l.y))
	start := func(y, trials float64) float64 { return l.link.Apply(l.family.startingMean(y, trials)) }
	ends := [2]float64{start(0, 1), start(1, 1)}
	linear.EachRow(len(eta), func(i int) {
		if l.binary && trials == nil {
			eta[i] = ends[int(l.y[i])]
		} else {
			eta[i] = start(l.y[i], valueOr(trials, i, 1))
		}
	})
	return eta
}

func (l *likelihood) totalWeight() float64 {
	if l.weight == nil {
		return float64(len(l.y))
	}
	return floats.Sum(l.weight)
}

func (l *likelihood) meanOutcome() float64 {
	if l.weight == nil {
		return floats.Sum(l.y) / float64(len(l.y))
	}
	return floats.Dot(l.weight, l.y) / floats.Sum(l.weight)
}

// without gives the likelihood of all but some rows.
func (l likelihood) without(rows []int) likelihood {
	if l.weight == nil {
		l.weight = filled(len(l.y), 1)
	} else {
		l.weight = slices.Clone(l.weight)
	}
	for _, i := range rows {
		l.weight[i] = 0
	}
	return l
}

func filled(n int, value float64) []float64 { return slices.Repeat([]float64{value}, n) }
