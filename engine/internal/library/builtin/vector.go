package builtin

import (
	"fmt"
	"slices"
	"strings"

	"report/engine/base/diag"
	"report/engine/base/lists"
	"report/engine/frame"
	"report/engine/internal/lang/expr"
)

// givesVector runs a function whose result is always a vector.
func givesVector(run func(*expr.Call) *frame.Vector) func(*expr.Call) (expr.Value, error) {
	return func(c *expr.Call) (expr.Value, error) { return run(c), nil }
}

// flatArg gives an argument as a vector: NULL as an empty one, and a frame of numbers as R's matrix would be.
func flatArg(c *expr.Call, param string) *frame.Vector {
	v, err := expr.Flatten(c.Value(param))
	c.Check(diag.At(c.Pos(param), err))
	return v
}

func flatNode(c *expr.Call, node *expr.Node) *frame.Vector {
	v, err := expr.Flatten(c.Eval(node))
	c.Check(diag.At(node.Pos, err))
	return v
}

func flatDots(c *expr.Call) []*frame.Vector {
	return lists.Map(c.Dots(), func(arg expr.Arg) *frame.Vector { return flatNode(c, arg.Node) })
}

// numericArg is flatArg for an argument that must be numeric.
func numericArg(c *expr.Call, param string) *frame.Vector {
	v := flatArg(c, param)
	_, err := v.AsNumbers()
	c.Check(diag.At(c.Pos(param), err))
	return v
}

func concatenated(c *expr.Call, parts ...*frame.Vector) *frame.Vector {
	if len(parts) == 1 {
		return parts[0]
	}
	joined, err := frame.Concat(withSharedLevels(c, parts)...)
	c.Check(err)
	return joined
}

// withSharedLevels gives the factors among the parts the levels that frame.Unify would, so that it finds nothing to
// merge. They are merged once for all the groups of a step.
func withSharedLevels(c *expr.Call, parts []*frame.Vector) []*frame.Vector {
	places := placesWhere(len(parts), func(i int) bool { return parts[i].Kind == frame.Factor })
	if len(places) < 2 {
		return parts
	}
	merge := func() []*frame.Vector {
		merged, err := frame.Unify(lists.Map(places, func(i int32) *frame.Vector { return eachLevel(parts[i]) })...)
		c.Check(err)
		return merged
	}
	var inputs []any
	for _, i := range places {
		inputs = append(inputs, parts[i].Levels, parts[i].Ordered)
	}
	merged := expr.Reuse(c, merge, inputs...)
	parts = slices.Clone(parts)
	for k, i := range places {
		parts[i] = recoded(parts[i], merged[k])
		parts[i].Ordered = merged[k].Ordered
	}
	return parts
}

func sharedLength(c *expr.Call, vectors ...*frame.Vector) int {
	n, err := frame.CommonLength(vectors...)
	c.Check(err)
	return n
}

// recycledAt gives the place of value i in a vector of that length, which may be one.
func recycledAt(i, length int) int {
	if length == 1 {
		return 0
	}
	return i
}

// placesWhere gives the places from 0 to n-1 that are wanted.
func placesWhere(n int, wanted func(i int) bool) []int32 {
	places := make([]int32, 0, n)
	for i := range n {
		if wanted(i) {
			places = append(places, int32(i))
		}
	}
	return places
}

func presentValues(v *frame.Vector) *frame.Vector {
	if !v.HasNA() {
		return v
	}
	return v.Take(placesWhere(v.Len(), func(i int) bool { return !v.IsNA(i) }))
}

// countVector makes an integer vector of n values.
func countVector(n int, value func(i int) float64) *frame.Vector {
	v := &frame.Vector{Kind: frame.Integer, Numbers: lists.Long[float64](n)}
	for i := range v.Numbers {
		v.Numbers[i] = value(i)
	}
	return v
}

// positionsOf gives places as R counts them, from 1, with NA for a negative one.
func positionsOf(places []int32) *frame.Vector {
	return countVector(len(places), func(i int) float64 {
		if places[i] < 0 {
			return frame.NA
		}
		return float64(places[i] + 1)
	})
}

// givenAsNull reports whether the call spells out NULL for an argument whose default is something else.
func givenAsNull(c *expr.Call, param string) bool { return c.Value(param) == expr.Null{} }

// failCall ends the call with a problem that belongs to no single argument.
func failCall(c *expr.Call, format string, args ...any) {
	c.Check(diag.Errorf(c.Node.Pos, "%s() %s", c.Node.Name, fmt.Sprintf(format, args...)))
}

// distinctRows numbers the combinations of vectors that have n values or one, and gives the first row of each.
func distinctRows(n int, vectors []*frame.Vector) (of, firsts []int32) {
	long := slices.DeleteFunc(slices.Clone(vectors), func(v *frame.Vector) bool { return v.Len() != n })
	if n <= 1 {
		return frame.Sequence(n), frame.Sequence(n)
	}
	if len(long) == 1 {
		return long[0].Distinct()
	}
	groups := frame.Distinct(n, long...)
	return groups.Of, groups.First
}

// abbreviatedChoice is Choice for an argument that R lets one abbreviate.
func abbreviatedChoice(c *expr.Call, param string, choices ...string) string {
	for _, choice := range choices {
		if text := c.Text(param); text != "" && strings.HasPrefix(choice, text) {
			return choice
		}
	}
	return c.Choice(param, choices...)
}

// callOf gives the expression that applies a function to some others.
func callOf(function string, args ...*expr.Node) *expr.Node {
	unnamed := func(node *expr.Node) expr.Arg { return expr.Arg{Node: node} }
	return &expr.Node{Kind: expr.Apply, Name: function, Args: lists.Map(args, unnamed)}
}
