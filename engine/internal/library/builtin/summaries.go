package builtin

import (
	"math"
	"slices"

	"report/engine/base/number"
	"report/engine/frame"
	"report/engine/internal/lang/expr"
	"report/engine/internal/stats"
)

func summaryStatistics() []expr.Function {
	const several, one = "..., na.rm = FALSE", "x, na.rm = FALSE"
	return declare("Summaries",
		expr.Function{
			Name: "sum", Params: several, R: inBase, Run: givesVector(runSum),
			Doc: "The total. TRUE counts as 1.",
		},
		expr.Function{
			Name: "prod", Params: several, R: inBase, Run: givesVector(runProd),
			Doc: "The product.",
		},
		expr.Function{
			Name: "mean", Params: "x, trim = 0, na.rm = FALSE", R: inBase, Run: givesVector(runMean),
			Doc: "The mean; of a condition, the share for which it holds.",
		},
		expr.Function{
			Name: "weighted.mean", Params: "x, w = 1, na.rm = FALSE", R: inBase, Run: givesVector(runWeightedMean),
			Doc: "The mean with weights `w`.",
		},
		expr.Function{
			Name: "median", Params: one, R: inBase,
			Doc: "The middle value.",
			Run: givesVector(func(c *expr.Call) *frame.Vector {
				return centreOf(c, func(xs []float64) float64 { return stats.Quantile(xs, 0.5)[0] })
			}),
		},
		spreadFunction("var", "The sample variance.", stats.Variance),
		spreadFunction("sd", "The sample standard deviation.", func(xs []float64) float64 {
			return math.Sqrt(stats.Variance(xs))
		}),
		spreadFunction("IQR", "The distance between the quartiles.", func(xs []float64) float64 {
			quartiles := stats.Quantile(xs, 0.25, 0.75)
			return quartiles[1] - quartiles[0]
		}),
		expr.Function{
			Name: "min", Params: several, R: inBase,
			Doc: "The least value.",
			Run: givesVector(func(c *expr.Call) *frame.Vector { return extremeOf(c, pooledDots(c), -1) }),
		},
		expr.Function{
			Name: "max", Params: several, R: inBase,
			Doc: "The greatest value.",
			Run: givesVector(func(c *expr.Call) *frame.Vector { return extremeOf(c, pooledDots(c), 1) }),
		},
		expr.Function{
			Name: "range", Params: several, R: inBase,
			Doc: "The least and the greatest value.",
			Run: givesVector(func(c *expr.Call) *frame.Vector {
				x := pooledDots(c)
				return concatenated(c, extremeOf(c, x, -1), extremeOf(c, x, 1))
			}),
		},
		expr.Function{
			Name: "quantile", R: inBase,
			Params: "x, probs = c(0, 0.25, 0.5, 0.75, 1), na.rm = FALSE, names = TRUE, type = 7",
			Doc:    "Quantiles, by any of R's nine rules.",
			Run:    givesVector(runQuantile),
		},
		expr.Function{
			Name: "any", Params: several, R: inBase,
			Doc: "Whether at least one value is TRUE.",
			Run: givesVector(func(c *expr.Call) *frame.Vector { return decidedBy(c, true) }),
		},
		expr.Function{
			Name: "all", Params: several, R: inBase,
			Doc: "Whether every value is TRUE.",
			Run: givesVector(func(c *expr.Call) *frame.Vector { return decidedBy(c, false) }),
		},
		expr.Function{
			Name: "n_distinct", Params: several, R: inDplyr, Run: givesVector(runCountDistinct),
			Doc: "The number of different values, or of different combinations.",
		},
	)
}

// removingNA drops the missing values of x if the call says `na.rm`.
func removingNA(c *expr.Call, x *frame.Vector) *frame.Vector {
	if c.Bool("na.rm") {
		return presentValues(x)
	}
	return x
}

func pooledDots(c *expr.Call) *frame.Vector { return removingNA(c, concatenated(c, flatDots(c)...)) }

func pooledNumbers(c *expr.Call) *frame.Vector {
	x := pooledDots(c)
	_, err := x.AsNumbers()
	c.Check(err)
	return x
}

func runSum(c *expr.Call) *frame.Vector {
	x := pooledNumbers(c)
	if x.Kind == frame.Double {
		return frame.Doubles(stats.Sum(x.Numbers))
	}
	total := frame.Integers(0)
	sum := 0.0 // whole numbers add exactly
	for _, n := range x.Numbers {
		sum += n
	}
	if total.Numbers[0] = sum; math.Abs(sum) > math.MaxInt32 {
		total.Kind = frame.Double
	}
	return total
}

func runProd(c *expr.Call) *frame.Vector {
	product := 1.0
	for _, x := range pooledNumbers(c).Numbers {
		product *= x
	}
	return frame.Doubles(product)
}

// measuredArg gives `x`, which must be numbers or times, without the values that `na.rm` drops.
func measuredArg(c *expr.Call) *frame.Vector {
	if x := flatArg(c, "x"); !x.Coded() {
		return removingNA(c, x)
	}
	return numericArg(c, "x")
}

func centreOf(c *expr.Call, centre func([]float64) float64) *frame.Vector {
	x := measuredArg(c)
	result := &frame.Vector{Kind: max(x.Kind, frame.Double), Numbers: []float64{frame.NA}, Zone: x.Zone}
	if x.Shown == frame.Days {
		result.Shown = frame.Days
	}
	if !x.HasNA() && (x.Len() > 0 || c.Node.Name == "mean") {
		result.Numbers[0] = centre(x.Numbers)
	}
	return result
}

func runMean(c *expr.Call) *frame.Vector {
	trim := c.Number("trim")
	if trim < 0 || trim > 0.5 { // R would take mean(1, 2) for the mean of 1
		c.Failf("trim", "must be a share from 0 to 0.5; "+
			"several values go inside c(), and missing ones are left out by `na.rm = TRUE`")
	}
	return centreOf(c, func(xs []float64) float64 {
		if trim > 0 && len(xs) > 0 {
			cut := min(int(float64(len(xs))*trim), (len(xs)-1)/2)
			xs = stats.Sorted(xs)[cut : len(xs)-cut]
		}
		return stats.Mean(xs)
	})
}

func runWeightedMean(c *expr.Call) *frame.Vector {
	x, w := numericArg(c, "x"), numericArg(c, "w")
	if w = w.Recycle(x.Len()); w.Len() != x.Len() {
		c.Failf("w", "must have one weight for each value of `x`")
	}
	skipMissing := c.Bool("na.rm")
	var total, weight stats.Total
	for i, value := range x.Numbers {
		if w.Numbers[i] != 0 && (!skipMissing || !math.IsNaN(value)) {
			total.Add(float64(value * w.Numbers[i]))
			weight.Add(w.Numbers[i])
		}
	}
	return frame.Doubles(total.Value() / weight.Value())
}

func spreadFunction(name, doc string, spread func([]float64) float64) expr.Function {
	return expr.Function{
		Name: name, Params: "x, na.rm = FALSE", R: inBase,
		Doc: doc,
		Run: givesVector(func(c *expr.Call) *frame.Vector {
			if table, ok := c.Value("x").(*frame.Frame); ok && len(table.Columns()) > 1 {
				c.Failf("x", "must be a vector, but is a frame; take one column with `$`")
			}
			x := measuredArg(c)
			if x.HasNA() || x.Len() == 0 || x.Len() == 1 && name != "IQR" {
				return frame.Doubles(frame.NA)
			}
			return frame.Doubles(spread(x.Numbers))
		}),
	}
}

// orderedKeys is SortKeys for a vector whose values must have an order.
func orderedKeys(c *expr.Call, x *frame.Vector) []float64 {
	if x.Kind == frame.Factor && !x.Ordered {
		failCall(c, "needs values with an order, but this is a factor; make it with ordered()")
	}
	return sortable(c, x).SortKeys()
}

// extremePlace gives the first place of the greatest of keys times sign, or -1 if all are missing.
func extremePlace(keys []float64, sign float64) int32 {
	place, best := int32(-1), math.Inf(-1)
	for i, key := range keys {
		if key *= sign; key > best || place < 0 && key == best {
			place, best = int32(i), key
		}
	}
	return place
}

func extremeOf(c *expr.Call, x *frame.Vector, sign float64) *frame.Vector {
	keys := orderedKeys(c, x)
	switch {
	case x.Len() == 0 && x.Numeric():
		c.Warnf("%s() has no values here, and gives %s", c.Node.Name, number.Character(math.Inf(-int(sign))))
		return frame.Doubles(math.Inf(-int(sign)))
	case x.HasNA():
		x = x.Missing(1)
	default:
		x = x.WithNames(nil).Take([]int32{extremePlace(keys, sign)})
	}
	x.Kind, x.Label = max(x.Kind, frame.Integer), ""
	return x
}

func runQuantile(c *expr.Call) *frame.Vector {
	x, probs, rule := measuredArg(c), c.Numbers("probs"), c.Int("type")
	if x.HasNA() {
		c.Failf("x", "has missing values; to leave them out, add `na.rm = TRUE`")
	}
	if rule < 1 || rule > 9 {
		c.Failf("type", "must be from 1 to 9")
	}
	result := &frame.Vector{Kind: max(x.Kind, frame.Double), Zone: x.Zone}
	for _, p := range probs {
		if !(p >= 0 && p <= 1) {
			c.Failf("probs", "must lie between 0 and 1")
		}
		if c.Bool("names") {
			result.Names = append(result.Names, number.Console([]float64{100 * p}, 7)[0]+"%")
		}
	}
	switch {
	case x.Len() == 0:
		result.Numbers = result.Missing(len(probs)).Numbers
	case rule == 7:
		result.Numbers = stats.Quantile(x.Numbers, probs...)
	default:
		sorted := stats.Sorted(x.Numbers)
		result.Numbers = frame.Map(probs, func(p float64) float64 { return stats.QuantileByRule(sorted, p, rule) })
	}
	return result
}

// decidedBy gives the deciding value if any value has it, else NA if any is missing, else its opposite.
func decidedBy(c *expr.Call, deciding bool) *frame.Vector {
	result := frame.Logicals(!deciding)
	for _, x := range pooledNumbers(c).Numbers {
		if math.IsNaN(x) {
			result.Numbers[0] = frame.NA
		} else if (x != 0) == deciding {
			return frame.Logicals(deciding)
		}
	}
	return result
}

func runCountDistinct(c *expr.Call) *frame.Vector {
	vectors := flatDots(c)
	if len(vectors) == 1 && vectors[0].Kind == frame.Double { // hashing measurements would miss the cache at each
		present := slices.Compact(stats.Sorted(presentValues(vectors[0]).Numbers))
		return frame.Integers(len(present) + int(frame.Truth(!c.Bool("na.rm") && vectors[0].HasNA())))
	}
	_, firsts := distinctRows(sharedLength(c, vectors...), vectors)
	if !c.Bool("na.rm") {
		return frame.Integers(len(firsts))
	}
	count := 0
	for _, first := range firsts {
		complete := true
		for _, v := range vectors {
			complete = complete && !v.IsNA(recycledAt(int(first), v.Len()))
		}
		if complete {
			count++
		}
	}
	return frame.Integers(count)
}
