package builtin

import (
	"math"
	"slices"

	"report/engine/base/lists"
	"report/engine/frame"
	"report/engine/internal/lang/expr"
	"report/engine/internal/stats"
)

func windowFunctions() []expr.Function {
	return declare("Vectors",
		expr.Function{
			Name: "cumsum", Params: "x", R: inBase,
			Doc: "The running total.",
			Run: givesVector(func(c *expr.Call) *frame.Vector { return accumulated(c, stats.RunningSums) }),
		},
		expr.Function{
			Name: "cumprod", Params: "x", R: inBase,
			Doc: "The running product.",
			Run: givesVector(func(c *expr.Call) *frame.Vector {
				times := func(product, x float64) float64 { return product * x }
				return frame.Doubles(accumulated(c, running(times, 1)).Numbers...)
			}),
		},
		expr.Function{
			Name: "cummax", Params: "x", R: inBase,
			Doc: "The greatest value so far.",
			Run: givesVector(func(c *expr.Call) *frame.Vector {
				greater := func(soFar, x float64) float64 { return max(soFar, x) }
				return accumulated(c, running(greater, math.Inf(-1)))
			}),
		},
		expr.Function{
			Name: "cummin", Params: "x", R: inBase,
			Doc: "The least value so far.",
			Run: givesVector(func(c *expr.Call) *frame.Vector {
				lesser := func(soFar, x float64) float64 { return min(soFar, x) }
				return accumulated(c, running(lesser, math.Inf(1)))
			}),
		},
		expr.Function{
			Name: "diff", Params: "x, lag = 1", R: inBase, Run: givesVector(runDiff),
			Doc: "Each value minus the one `lag` places before it.",
		},
		expr.Function{
			Name: "lag", Params: "x, n = 1, default = NA", R: inDplyr,
			Doc: "The value `n` rows earlier.",
			Run: givesVector(func(c *expr.Call) *frame.Vector { return shiftedBy(c, -lengthArg(c, "n")) }),
		},
		expr.Function{
			Name: "lead", Params: "x, n = 1, default = NA", R: inDplyr,
			Doc: "The value `n` rows later.",
			Run: givesVector(func(c *expr.Call) *frame.Vector { return shiftedBy(c, lengthArg(c, "n")) }),
		},
		expr.Function{
			Name: "first", Params: "x, na_rm = FALSE", R: inDplyr,
			Doc: "The first value.",
			Run: givesVector(func(c *expr.Call) *frame.Vector { return nthValue(c, 1) }),
		},
		expr.Function{
			Name: "last", Params: "x, na_rm = FALSE", R: inDplyr,
			Doc: "The last value.",
			Run: givesVector(func(c *expr.Call) *frame.Vector { return nthValue(c, -1) }),
		},
		expr.Function{
			Name: "nth", Params: "x, n, na_rm = FALSE", R: inDplyr,
			Doc: "The value at position `n`; a negative one counts from the end.",
			Run: givesVector(func(c *expr.Call) *frame.Vector { return nthValue(c, c.Int("n")) }),
		},
	)
}

// accumulated gives the running results for `x`, which are integers if its values are and they fit.
func accumulated(c *expr.Call, accumulate func([]float64) []float64) *frame.Vector {
	x := numericArg(c, "x")
	results := &frame.Vector{Kind: frame.Double, Numbers: accumulate(x.Numbers), Names: x.Names}
	overflows := func(result float64) bool { return math.Abs(result) > math.MaxInt32 }
	if x.Kind != frame.Double && !slices.ContainsFunc(results.Numbers, overflows) {
		results.Kind = frame.Integer
	}
	return results
}

// running accumulates by a step, whose result is missing from the first missing value on.
func running(step func(soFar, x float64) float64, start float64) func([]float64) []float64 {
	return func(xs []float64) []float64 {
		results, soFar := lists.Long[float64](len(xs)), start
		for i, x := range xs {
			if math.IsNaN(x) || math.IsNaN(soFar) {
				soFar += x
			} else {
				soFar = step(soFar, x)
			}
			results[i] = soFar
		}
		return results
	}
}

func runDiff(c *expr.Call) *frame.Vector {
	x := flatArg(c, "x")
	if c.Int("lag") < 1 {
		c.Failf("lag", "must be at least 1")
	}
	places, lag := frame.Sequence(x.Len()), min(c.Int("lag"), x.Len())
	return operated(c, "-", x.Take(places[lag:]), x.Take(places[:len(places)-lag]))
}

func shiftedBy(c *expr.Call, offset int) *frame.Vector {
	x, filler := c.Vector("x"), c.Vector("default")
	if filler.Len() != 1 {
		c.Failf("default", "must be one value")
	}
	places := make([]int32, x.Len())
	for i := range places {
		places[i] = int32(i + offset)
		if places[i] < 0 || int(places[i]) >= len(places) {
			places[i] = int32(len(places))
		}
	}
	return concatenated(c, ofOneType(c, []*frame.Vector{x, filler})...).WithNames(nil).Take(places)
}

func nthValue(c *expr.Call, position int) *frame.Vector {
	x := c.Vector("x").WithNames(nil)
	if c.Bool("na_rm") {
		x = presentValues(x)
	}
	if position < 0 {
		position += x.Len() + 1
	}
	if position < 1 || position > x.Len() {
		return x.Missing(1)
	}
	return x.Take([]int32{int32(position - 1)})
}
