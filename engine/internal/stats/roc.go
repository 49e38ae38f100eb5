package stats

import (
	"math"
	"sort"

	"report/engine/base/limit"
	"report/engine/base/lists"
	"report/engine/internal/parallel"
)

// Tally holds how many events and others have each distinct score, in ascending
// order of score. It is the one sort behind ROC curves, AUC and calibration. A higher
// score always stands for an event: the direction is never guessed.
type Tally struct {
	Scores, Events, Others []float64
	AllEvents, AllOthers   float64
}

// NewTally gathers scores, none NaN, with the frequencies of events and others at each.
func NewTally(scores, events, others []float64) *Tally {
	limit.MustHaveRoom(3 * len(scores)) // three columns, and as much again to sort
	sorted := ordered(scores, false)
	// Gathering first lets the processor wait for many scattered reads at once.
	counts := [2][]float64{events, others}
	parallel.Each(len(counts), func(i int) { counts[i] = lists.Pick(counts[i], sorted.places) })
	t := &Tally{Scores: lists.Long[float64](len(scores)), Events: counts[0], Others: counts[1]}
	kept := 0
	for from, to := range sorted.runs {
		var e, o float64
		for i := from; i < to; i++ {
			e, o = e+t.Events[i], o+t.Others[i]
		}
		if e+o > 0 {
			t.Scores[kept], t.Events[kept], t.Others[kept] = keyValue(sorted.keys[from]), e, o
			t.AllEvents, t.AllOthers = t.AllEvents+e, t.AllOthers+o
			kept++
		}
	}
	t.Scores, t.Events, t.Others = t.Scores[:kept], t.Events[:kept], t.Others[:kept]
	return t
}

// Ranking is scores in order, so that one sort gives the AUC for several sets of frequencies.
type Ranking struct{ sorted sortable }

// NewRanking sorts scores, none NaN.
func NewRanking(scores []float64) Ranking { return Ranking{ordered(scores, false)} }

// AUC is that of a Tally of these frequencies, without the cost of making one.
func (r Ranking) AUC(events, others []float64) float64 {
	var pairs, allEvents, below float64
	for from, to := range r.sorted.runs {
		var e, o float64
		for _, place := range r.sorted.places[from:to] {
			e, o = e+events[place], o+others[place]
		}
		pairs, allEvents, below = pairs+e*(below+o/2), allEvents+e, below+o
	}
	return pairs / (allEvents * below)
}

// Point is a point of an ROC curve.
type Point struct{ Threshold, Specificity, Sensitivity float64 }

// Curve yields the ROC curve's len(Scores) + 1 points, as pROC's coords: thresholds
// lie midway between scores and rise from -Inf to Inf.
func (t *Tally) Curve(yield func(i int, point Point) bool) {
	var missed, cleared float64
	point := Point{math.Inf(-1), 0, 1}
	for i, score := range t.Scores {
		if !yield(i, point) {
			return
		}
		missed, cleared = missed+t.Events[i], cleared+t.Others[i]
		point = Point{math.Inf(1), cleared / t.AllOthers, (t.AllEvents - missed) / t.AllEvents}
		if i+1 < len(t.Scores) {
			// Where no number lies between two scores, the upper one still parts them.
			point.Threshold = score/2 + t.Scores[i+1]/2
			if !(point.Threshold > score) {
				point.Threshold = t.Scores[i+1]
			}
		}
	}
	yield(len(t.Scores), point)
}

// Best gives the point with the greatest sensitivity + specificity (Youden's), and
// of several the one with the lowest threshold.
func (t *Tally) Best() (best Point) {
	for _, point := range t.Curve {
		if point.Sensitivity+point.Specificity > best.Sensitivity+best.Specificity+4*epsilon {
			best = point
		}
	}
	return best
}

// AUC is the chance that an event outscores a non-event, a tie counting a half.
func (t *Tally) AUC() float64 {
	var pairs, below float64
	for i, others := range t.Others {
		pairs += t.Events[i] * (below + others/2)
		below += others
	}
	return pairs / (t.AllEvents * t.AllOthers)
}

// Confusion counts right and wrong calls at a threshold.
type Confusion struct{ TP, FP, FN, TN float64 }

// Confusion calls a score at or above the threshold positive.
func (t *Tally) Confusion(threshold float64) Confusion {
	at := sort.SearchFloat64s(t.Scores, threshold)
	return Confusion{TP: Sum(t.Events[at:]), FP: Sum(t.Others[at:]), FN: Sum(t.Events[:at]), TN: Sum(t.Others[:at])}
}

// Sensitivity is the share of events called positive.
func (c Confusion) Sensitivity() float64 { return c.TP / (c.TP + c.FN) }

// Specificity is the share of non-events called negative.
func (c Confusion) Specificity() float64 { return c.TN / (c.TN + c.FP) }

// PPV is the share of positive calls that are right.
func (c Confusion) PPV() float64 { return c.TP / (c.TP + c.FP) }

// NPV is the share of negative calls that are right.
func (c Confusion) NPV() float64 { return c.TN / (c.TN + c.FN) }

// Accuracy is the share of calls that are right.
func (c Confusion) Accuracy() float64 { return (c.TP + c.TN) / (c.TP + c.FP + c.FN + c.TN) }

// PositiveLR is the likelihood ratio of a positive call.
func (c Confusion) PositiveLR() float64 { return c.Sensitivity() / (1 - c.Specificity()) }

// NegativeLR is the likelihood ratio of a negative call.
func (c Confusion) NegativeLR() float64 { return (1 - c.Sensitivity()) / c.Specificity() }

// NetBenefit gives, for each threshold t, the true positives less the false ones weighted by the odds t/(1 - t), for
// each person (Vickers and Elkin 2006, Medical Decision Making 26). It also gives that of calling everyone positive.
func (t *Tally) NetBenefit(thresholds []float64) (benefit, treatAll []float64) {
	eventsFrom, othersFrom := make([]float64, len(t.Scores)+1), make([]float64, len(t.Scores)+1)
	for i := len(t.Scores) - 1; i >= 0; i-- {
		eventsFrom[i], othersFrom[i] = eventsFrom[i+1]+t.Events[i], othersFrom[i+1]+t.Others[i]
	}
	for _, threshold := range thresholds {
		from := func(at int) float64 {
			return (eventsFrom[at] - othersFrom[at]*threshold/(1-threshold)) / (t.AllEvents + t.AllOthers)
		}
		benefit, treatAll = append(benefit, from(sort.SearchFloat64s(t.Scores, threshold))), append(treatAll, from(0))
	}
	return benefit, treatAll
}
