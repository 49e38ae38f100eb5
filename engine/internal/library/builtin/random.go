package builtin

import (
	"math"

	"report/engine/base/diag"
	"report/engine/base/limit"
	"report/engine/base/lists"
	"report/engine/frame"
	"report/engine/internal/lang/expr"
	"report/engine/internal/stats/random"
)

func randomDraws() []expr.Function {
	return declare("Random",
		expr.Function{
			Name: "sample", Params: "x, size = NULL, replace = FALSE, prob = NULL", R: inBase, Run: runSample,
			Doc: "Draws `size` of the values of `x`, or shuffles them all. As in R, a single number `x` stands for `1:x`.",
		},
		expr.Function{
			Name: "sample.int", Params: "n, size = NULL, replace = FALSE, prob = NULL", R: inBase,
			Doc: "Draws `size` of the whole numbers from 1 to `n`.",
			Run: func(c *expr.Call) (expr.Value, error) { return sampleUpTo(c, "n"), nil },
		},
	)
}

func seededStream(c *expr.Call) *random.Stream {
	if c.Env.Random == nil {
		c.Check(diag.Errorf(c.Node.Pos, "%s() needs a seed, so that every build draws the same numbers; "+
			"draw in a data set that has `seed:` with any whole number", c.Node.Name))
	}
	return c.Env.Random
}

// sampler draws one number from a distribution with two parameters.
type sampler func(stream *random.Stream, first, second float64) float64

// drawing makes the function for a distribution with these two parameters.
func drawing(kind frame.Kind, first, second string, draw sampler) func(*expr.Call) (expr.Value, error) {
	return func(c *expr.Call) (expr.Value, error) {
		stream, n := seededStream(c), c.Vector("n").Len()
		if n == 1 {
			n = lengthArg(c, "n")
		}
		as, bs := drawParameter(c, first, n), drawParameter(c, second, n)
		drawn := &frame.Vector{Kind: kind, Numbers: lists.Long[float64](n)}
		impossible := false
		for i := range n {
			a, b := as[min(i, len(as)-1)], bs[min(i, len(bs)-1)]
			x := draw(stream, a, b)
			if math.IsNaN(x) {
				x, impossible = frame.NA, impossible || !math.IsNaN(a) && !math.IsNaN(b)
			} else if x > math.MaxInt32 {
				drawn.Kind = frame.Double
			}
			drawn.Numbers[i] = x
		}
		if impossible {
			c.Warnf("%s() gives NA where its parameters are out of range", c.Node.Name)
		}
		return drawn, nil
	}
}

func drawParameter(c *expr.Call, param string, n int) []float64 {
	values := c.Numbers(param)
	if len(values) != 1 && len(values) != n {
		c.Failf(param, "must have one value, or one for each of the %d draws, but has %d", n, len(values))
	}
	return values
}

func runSample(c *expr.Call) (expr.Value, error) {
	if _, isFrame := c.Value("x").(*frame.Frame); isFrame {
		c.Failf("x", "must be a vector; to draw rows of a frame, use slice_sample()")
	}
	x := c.Vector("x")
	if x.Len() == 1 && x.Numeric() && x.Kind != frame.Logical && x.Numbers[0] >= 1 {
		return sampleUpTo(c, "x"), nil
	}
	return x.Take(samplePlaces(c, x.Len())), nil
}

func sampleUpTo(c *expr.Call, param string) *frame.Vector {
	n := c.Int(param)
	if n < 0 || n > math.MaxInt32 {
		c.Failf(param, "must be between 0 and %d", math.MaxInt32)
	}
	places := samplePlaces(c, n)
	drawn := &frame.Vector{Kind: frame.Integer, Numbers: make([]float64, len(places))}
	for i, place := range places {
		drawn.Numbers[i] = float64(place + 1)
	}
	return drawn
}

func samplePlaces(c *expr.Call, n int) []int32 {
	stream, size := seededStream(c), n
	if c.Has("size") {
		size = lengthArg(c, "size")
	}
	c.Check(limit.Length.Check(size))
	replace := c.Bool("replace")
	switch {
	case n == 0 && size > 0:
		c.Failf("size", "is %d, but there is nothing to draw from", size)
	case size > n && !replace:
		c.Failf("size", "is %d, but there are only %d values to draw; add replace = TRUE", size, n)
	case !c.Has("prob"):
		return stream.Sample(n, size, replace)
	}
	weights := c.Numbers("prob")
	if len(weights) != n {
		c.Failf("prob", "must have one value for each of the %d to draw from, but has %d", n, len(weights))
	}
	places, err := stream.Weighted(weights, size, replace)
	c.Check(diag.At(c.Pos("prob"), err))
	return places
}
