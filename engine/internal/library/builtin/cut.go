package builtin

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"report/engine/base/limit"
	"report/engine/frame"
	"report/engine/internal/lang/expr"
	"report/engine/internal/stats"
)

func cutFunctions() []expr.Function {
	return declare("Vectors", expr.Function{
		Name: "cut", R: inBase,
		Params: "x, breaks, labels = NULL, include.lowest = FALSE, right = TRUE, dig.lab = 3, ordered_result = FALSE",
		Doc:    "Groups numbers into the intervals between `breaks`, or into that many intervals of one width. A value outside them becomes NA.",
		Run:    givesVector(runCut),
	})
}

func runCut(c *expr.Call) *frame.Vector {
	x := numericArg(c, "x")
	given, right, closed := numericArg(c, "breaks"), c.Bool("right"), c.Bool("include.lowest")
	breaks := expr.Reuse(c, func() []float64 { return sortedBreaks(c, given.Numbers) }, given)
	if len(breaks) == 1 {
		c.Check(limit.Bins.Check(int(min(breaks[0], math.MaxInt32))))
		breaks = sortedBreaks(c, equalBreaks(c, presentValues(x).Numbers, int(breaks[0])))
	}
	factor := &frame.Vector{Kind: frame.Factor, Codes: make([]int32, x.Len()), Label: x.Label}
	factor.Ordered = c.Bool("ordered_result")
	frame.InBlocks(x.Len(), func(start, end int) {
		for i := start; i < end; i++ {
			factor.Codes[i] = intervalOf(x.Numbers[i], breaks, right, closed)
		}
	})
	if !c.Has("labels") {
		digits := c.Int("dig.lab")
		name := func() []string { return intervalNames(breaks, digits, right, closed) }
		factor.Levels = expr.Reuse(c, name, &breaks[0], digits, right, closed)
		return factor
	}
	labels := flatArg(c, "labels")
	if labels.Kind == frame.Logical && slices.Equal(labels.Numbers, []float64{0}) {
		return positionsOf(factor.Codes)
	}
	if labels.Len() != len(breaks)-1 {
		c.Failf("labels", "has %d values for %d intervals", labels.Len(), len(breaks)-1)
	}
	return withLabels(c, factor, labels.Len(), labels)
}

func intervalOf(x float64, breaks []float64, right, closed bool) int32 {
	above, onBreak := slices.BinarySearch(breaks, x)
	if onBreak && !right {
		above++
	}
	if onBreak && closed {
		above = min(max(above, 1), len(breaks)-1)
	}
	if math.IsNaN(x) || above == 0 || above == len(breaks) {
		return frame.NACode
	}
	return int32(above - 1)
}

func sortedBreaks(c *expr.Call, given []float64) []float64 {
	breaks := stats.Sorted(presentValues(frame.Doubles(given...)).Numbers)
	if len(breaks) == 0 || len(breaks) == 1 && breaks[0] < 2 {
		c.Failf("breaks", "must be two or more cut points, or a number of intervals from 2")
	}
	if len(slices.Compact(slices.Clone(breaks))) < len(breaks) {
		c.Failf("breaks", "has a cut point twice; wrap it in unique()")
	}
	return breaks
}

// equalBreaks spans xs, with the outer breaks moved out by a thousandth of the range.
func equalBreaks(c *expr.Call, xs []float64, intervals int) []float64 {
	if len(xs) == 0 || math.IsInf(slices.Min(xs), 0) || math.IsInf(slices.Max(xs), 0) {
		c.Failf("x", "needs a finite range to be cut into a number of intervals")
	}
	least, most := slices.Min(xs), slices.Max(xs)
	if least == most {
		margin := math.Abs(least+frame.Truth(least == 0)) / 1000
		return evenlySpaced(least-margin, most+margin, intervals+1)
	}
	breaks := evenlySpaced(least, most, intervals+1)
	breaks[0], breaks[intervals] = least-(most-least)/1000, most+(most-least)/1000
	return breaks
}

// intervalNames adds digits, up to twelve, until the breaks can be told apart.
func intervalNames(breaks []float64, digits int, right, closed bool) []string {
	ends := make([]string, len(breaks))
	distinct := false
	for digits = min(max(digits, 1), 17); !distinct; digits++ {
		for i, x := range breaks {
			ends[i] = strings.TrimPrefix(strconv.FormatFloat(x+0, 'g', digits, 64), "+")
		}
		distinct = len(slices.Compact(slices.Clone(ends))) == len(ends)
		if digits >= 12 {
			break
		}
	}
	last := len(ends) - 1
	if ends[0] == "-Inf" && ends[last] == "Inf" { // R pads the one to the width of the other
		ends[last] = " Inf"
	}
	names := make([]string, last)
	for i := range names {
		opening, closing := "(", ")"
		if !right || closed && i == 0 {
			opening = "["
		}
		if right || closed && i == last-1 {
			closing = "]"
		}
		names[i] = opening + ends[i] + "," + ends[i+1] + closing
		if !distinct {
			names[i] = "Range_" + strconv.Itoa(i+1)
		}
	}
	return names
}
