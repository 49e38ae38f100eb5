package survival

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"report/engine/internal/parallel"
	"report/engine/internal/stats/linear"
	"report/engine/internal/stats/newton"
)

// partial is Cox's (1972) partial likelihood at some coefficients.
//
// A row has the risk r = w·exp(η). At a time with d events of mean weight w̄, the log-likelihood gains
//
//	Σ w·η over the events − w̄·Σₖ log Dₖ,   Dₖ = (1 − k/d)·R + (k/d)·A,   k = 0 … d−1,
//
// where R is the total risk of the risk set and A that of its survivors. This is Efron's (1977) approximation for ties,
// in which the events leave the risk set a part at a time. Breslow's (1974) has Dₖ = R throughout.
//
// Each node holds its sums in units of the greatest exp(η) among its rows, so nothing overflows, however far apart the
// linear predictors are.
type partial struct {
	*Cox
	eta     []float64
	logUnit []float64   // of each node
	convert []float64   // the factor from the units of each node's parent to its own, at most 1
	risk    []float64   // of each attachment
	totals  []float64   // Σ r, at each node
	moments [][]float64 // Σ r·x, for each column at each node
	shares  []shares    // at each event time
	logLik  float64
}

// shares holds the sums over k from which all derivatives at one time follow. With f = k/d and a = convert·f, they are
// w̄ times the sums of (1 − f)/Dₖ and a/Dₖ, and of the products of two of those.
type shares struct{ all, survivors, all2, both, survivors2 float64 }

func (c *Cox) partialAt(coef []float64) *partial {
	p := &partial{Cox: c, eta: c.design.Product(c.offset, coef), moments: make([][]float64, len(coef))}
	p.findRisks()
	parallel.Each(len(coef)+1, func(j int) {
		if j == len(coef) {
			p.totals = p.sumDown(linear.Column{})
		} else {
			p.moments[j] = p.sumDown(c.design.Columns[j])
		}
	})
	p.shares = make([]shares, len(c.eventTimes))
	p.logLik = floats.Dot(c.observed, p.eta) - linear.SumRows(len(p.shares), p.share)
	return p
}

func (p *partial) findRisks() {
	eta, weights := p.byAttachment(p.eta), p.byAttachment(p.Weights)
	p.logUnit, p.convert = slices.Repeat([]float64{-math.MaxFloat64}, len(p.parent)), make([]float64, len(p.parent))
	for k, node := range p.attachedNode {
		if eta[k] > p.logUnit[node] {
			p.logUnit[node] = eta[k]
		}
	}
	for node, parent := range slices.Backward(p.parent) {
		if parent >= 0 {
			p.logUnit[node] = max(p.logUnit[node], p.logUnit[parent])
			p.convert[node] = math.Exp(p.logUnit[parent] - p.logUnit[node])
		}
	}
	p.risk = make([]float64, len(eta))
	linear.EachBlock(len(eta), func(b *linear.Block) {
		risk, eta := b.Of(p.risk), b.Of(eta)
		for k, node := range p.attachedNode[b.From:b.To] {
			risk[k] = math.Exp(eta[k] - p.logUnit[node])
		}
		floats.Mul(risk, b.Of(weights))
	})
}

// sumDown gives Σ r·x at each node, over its own rows and its ancestors'.
func (p *partial) sumDown(x linear.Column) []float64 {
	sums := make([]float64, len(p.parent))
	switch {
	case p.attachedRow != nil:
		for k, node := range p.attachedNode {
			sums[node] += p.risk[k] * x.At(int(p.attachedRow[k]))
		}
	case x.Codes == nil && x.Values != nil: // the usual case, and twice as quick without At
		risk, values := p.risk[:len(p.attachedNode)], x.Values[:len(p.attachedNode)]
		for row, node := range p.attachedNode {
			sums[node] += risk[row] * values[row]
		}
	default:
		for row, node := range p.attachedNode {
			sums[node] += p.risk[row] * x.At(row)
		}
	}
	for node, parent := range slices.Backward(p.parent) {
		if parent >= 0 {
			sums[node] += p.convert[node] * sums[parent]
		}
	}
	return sums
}

// sumUp is the transpose of sumDown. Given an amount for the risk set and one for the survivors at each time, it gives
// for each row the sum of r times the amounts of all the sets that it is in.
func (p *partial) sumUp(amounts func(t int) (all, survivors float64)) []float64 {
	sums := make([]float64, len(p.parent))
	for t := range p.eventTimes {
		sums[2*t], sums[2*t+1] = amounts(t)
	}
	for node, parent := range p.parent {
		if parent >= 0 {
			sums[parent] += p.convert[node] * sums[node]
		}
	}
	terms := make([]float64, len(p.risk))
	linear.EachBlock(len(terms), func(b *linear.Block) {
		terms, risk := b.Of(terms), b.Of(p.risk)
		for k, node := range p.attachedNode[b.From:b.To] {
			terms[k] = risk[k] * sums[node]
		}
	})
	return p.byRow(terms)
}

// eachPart visits each k at a time, with w̄, Dₖ, and the multiples of the two nodes' moments that make up x̄ₖ.
func (p *partial) eachPart(t int, visit func(weight, denominator, all, survivors float64)) {
	parts := float64(p.eventTimes[t].events)
	if p.breslow {
		parts = 1
	}
	weight, fraction := p.eventTimes[t].weight/parts, 1/parts
	for k := 0.0; k < parts; k++ {
		all, survivors := (parts-k)*fraction, p.convert[2*t]*k*fraction
		denominator := all*p.totals[2*t] + survivors*p.totals[2*t+1]
		visit(weight, denominator, all/denominator, survivors/denominator)
	}
}

// share fills in the shares of a time, and gives w̄·Σₖ log Dₖ.
func (p *partial) share(t int) float64 {
	s, logs := &p.shares[t], 0.0
	p.eachPart(t, func(weight, denominator, all, survivors float64) {
		logs += weight * math.Log(denominator)
		s.all += weight * all
		s.survivors += weight * survivors
		s.all2 += weight * all * all
		s.both += weight * all * survivors
		s.survivors2 += weight * survivors * survivors
	})
	return logs + p.eventTimes[t].weight*p.logUnit[2*t]
}

// expected gives each row's expected number of events, r times the cumulative hazard over its span, with the hazard
// at each time multiplied by g.
func (p *partial) expected(g func(t int) float64) []float64 {
	return p.sumUp(func(t int) (all, survivors float64) {
		return g(t) * p.shares[t].all, g(t) * p.shares[t].survivors
	})
}

func one(int) float64 { return 1 }

// derivatives gives the score and the information, with the terms of each time multiplied by g. Observed holds w·g for
// the rows with an event.
//
// The information is Σ w̄·Vₖ, where Vₖ is the covariance of x among those at risk, weighted by r: the mean of x·x' less
// x̄ₖ·x̄ₖ'. The first parts add up to X'·diag(expected)·X, and the score is X'·(observed − expected), so both take one
// pass over the rows. Each x̄ₖ mixes the moments of two nodes, so the second parts make a Gram matrix of the nodes.
func (p *partial) derivatives(observed []float64, g func(t int) float64) newton.Point {
	expected := p.expected(g)
	rows := p.design.Moments(0, func(b *linear.Block) float64 {
		copy(b.Weight, b.Of(expected))
		floats.SubTo(b.Score, b.Of(observed), b.Weight)
		return 0
	})
	means := p.squaredMeans(g)
	for j, row := range rows.Gram {
		gross := row[j]
		floats.Sub(row, means[j])
		if math.Abs(row[j]) < 1e-13*gross { // x is constant within every risk set, and only rounding is left
			row[j] = 0
		}
	}
	return newton.Point{LogLik: p.logLik, Score: rows.Score, Information: rows.Gram}
}

// squaredMeans gives Σ g·w̄·x̄ₖ·x̄ₖ'. For the moments u and v of the two nodes of a time, completing the square turns
// all2·uu' + both·(uv' + vu') + survivors2·vv' into two outer products. With a wide factor it is quicker to take
// X' times each column's expectedMeans, which is the same sum, since the moments are dense where X is not.
func (p *partial) squaredMeans(g func(t int) float64) [][]float64 {
	nodes := 2 * len(p.shares)
	if p.quickerByRow(nodes) {
		means := make([][]float64, len(p.moments))
		parallel.Each(len(means), func(j int) { means[j] = p.design.Cross(p.expectedMeans(j, g))[:j+1] })
		return means
	}
	weights, columns := make([]float64, nodes), make([]linear.Column, len(p.moments))
	for t, s := range p.shares {
		weights[2*t], weights[2*t+1] = g(t)*s.all2, g(t)*(s.survivors2-s.both*s.both/s.all2)
	}
	parallel.Each(len(columns), func(j int) {
		values := slices.Clone(p.moments[j][:nodes])
		for t, s := range p.shares {
			values[2*t] += s.both / s.all2 * values[2*t+1]
		}
		columns[j].Values = values
	})
	return linear.NewDesign(nodes, columns).Gram(0, weights)
}

// quickerByRow compares what a column costs in the two ways of squaredMeans.
func (p *partial) quickerByRow(nodes int) bool {
	const overhead = 30 // of a row, in products
	return len(p.eta)*(p.design.Entries()+overhead) < nodes*len(p.moments)/2
}

// expectedMeans is expected with the hazard at each time multiplied by g and by a column's mean x̄ₖ.
func (p *partial) expectedMeans(column int, g func(t int) float64) []float64 {
	moment := p.moments[column]
	return p.sumUp(func(t int) (all, survivors float64) {
		s, u, v := p.shares[t], g(t)*moment[2*t], g(t)*moment[2*t+1]
		return s.all2*u + s.both*v, s.both*u + s.survivors2*v
	})
}
