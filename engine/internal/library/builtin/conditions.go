package builtin

import (
	"math"
	"slices"

	"report/engine/base/diag"
	"report/engine/base/lists"
	"report/engine/base/number"
	"report/engine/frame"
	"report/engine/internal/lang/expr"
)

func conditionalFunctions() []expr.Function {
	return declare("Vectors",
		expr.Function{
			Name: "ifelse", Params: "test, yes, no", R: expr.R{Packages: []string{"base"}, Adapt: ifelseInR},
			Doc: "`yes` where `test` holds, `no` where it does not, and NA where it is missing. Factors and dates keep their type.",
			Run: givesVector(runIfelse),
		},
		expr.Function{
			Name: "if_else", Params: "condition, true, false, missing = NA", R: inDplyr,
			Doc: "Like `ifelse`, with a value for a missing condition; the values must be of one type.",
			Run: givesVector(func(c *expr.Call) *frame.Vector {
				values := []*frame.Vector{flatArg(c, "true"), flatArg(c, "false"), flatArg(c, "missing")}
				condition := conditionOf(c, c.Arg("condition"))
				return chooseValues(c, branchesOf(condition), ofOneType(c, values))
			}),
		},
		expr.Function{
			Name: "case_when", Params: "..., .default = NA", R: inDplyr,
			Doc: "For each row, the value of the first `condition ~ value` whose condition holds.",
			Run: givesVector(func(c *expr.Call) *frame.Vector {
				return firstCase(c, func(node *expr.Node) *frame.Vector { return conditionOf(c, node) })
			}),
		},
		expr.Function{
			Name: "case_match", Params: ".x, ..., .default = NA", R: inDplyr,
			Doc: "Recodes `.x` by `old values ~ new value`.",
			Run: givesVector(func(c *expr.Call) *frame.Vector {
				matches := func(old *expr.Node) *frame.Vector {
					return operated(c, "%in%", flatArg(c, ".x"), flatNode(c, old))
				}
				return firstCase(c, matches)
			}),
		},
		expr.Function{
			Name: "coalesce", Params: "...", R: inDplyr,
			Doc: "For each row, the first value that is not missing.",
			Run: givesVector(func(c *expr.Call) *frame.Vector { return firstPresent(c, flatDots(c)) }),
		},
		expr.Function{
			Name: "replace_na", Params: "data, replace", R: inTidyr,
			Doc: "Puts `replace` in place of a vector's missing values.",
			Run: givesVector(func(c *expr.Call) *frame.Vector {
				return firstPresent(c, []*frame.Vector{c.Vector("data"), c.Vector("replace")})
			}),
		},
		expr.Function{
			Name: "na_if", Params: "x, y", R: inDplyr, Run: givesVector(runNaIf),
			Doc: "Makes `x` missing where it equals `y`.",
		},
		expr.Function{
			Name: "between", Params: "x, left, right", R: inDplyr,
			Doc: "Whether `x` lies from `left` to `right`, both included.",
			Run: givesVector(func(c *expr.Call) *frame.Vector {
				x := flatArg(c, "x")
				above, below := operated(c, ">=", x, flatArg(c, "left")), operated(c, "<=", x, flatArg(c, "right"))
				return operated(c, "&", above, below)
			}),
		},
		expr.Function{
			Name: "xor", Params: "x, y", R: inBase,
			Doc: "Whether exactly one of two conditions holds.",
			Run: givesVector(func(c *expr.Call) *frame.Vector {
				differ := func(x, y float64) float64 { return frame.Truth((x != 0) != (y != 0)) }
				result := zipWithArg(c, numericArg(c, "x"), "y", differ)
				result.Kind = frame.Logical
				return result
			}),
		},
		expr.Function{
			Name: "isTRUE", Params: "x", R: inBase,
			Doc: "Whether `x` is one TRUE.",
			Run: givesVector(func(c *expr.Call) *frame.Vector {
				v, ok := c.Value("x").(*frame.Vector)
				return frame.Logicals(ok && v.Kind == frame.Logical && slices.Equal(v.Numbers, []float64{1}))
			}),
		},
		valueTest("is.na", "Whether each value is missing.", true, math.IsNaN),
		valueTest("is.nan", "Whether each value is the result of a computation such as 0/0.", false,
			frame.IsComputedNaN),
		valueTest("is.finite", "Whether each value is a number other than NA, Inf and -Inf.", false, number.IsFinite),
		valueTest("is.infinite", "Whether each value is Inf or -Inf.", false,
			func(x float64) bool { return math.IsInf(x, 0) }),
		expr.Function{
			Name: "pmin", Params: "..., na.rm = FALSE", R: inBase,
			Doc: "For each row, the least of the values.",
			Run: givesVector(func(c *expr.Call) *frame.Vector { return rowExtreme(c, -1) }),
		},
		expr.Function{
			Name: "pmax", Params: "..., na.rm = FALSE", R: inBase,
			Doc: "For each row, the greatest of the values.",
			Run: givesVector(func(c *expr.Call) *frame.Vector { return rowExtreme(c, 1) }),
		},
	)
}

// operated applies a binary operator to two vectors.
func operated(c *expr.Call, operator string, x, y *frame.Vector) *frame.Vector {
	result, err := c.Env.Binary(operator, x, y)
	c.Check(err)
	return result.(*frame.Vector)
}

// valueTest declares a test of each value of a vector or a frame. Text fails the test, except that
// missing text passes it if ofMissingText is set.
func valueTest(name, doc string, ofMissingText bool, test func(float64) bool) expr.Function {
	apply := func(v *frame.Vector) *frame.Vector {
		passed := &frame.Vector{Kind: frame.Logical, Numbers: lists.Long[float64](v.Len()), Names: v.Names}
		frame.InBlocks(len(v.Numbers), func(start, end int) {
			for i := start; i < end; i++ {
				passed.Numbers[i] = frame.Truth(test(v.Numbers[i]))
			}
		})
		for i, code := range v.Codes {
			passed.Numbers[i] = frame.Truth(ofMissingText && code == frame.NACode)
		}
		return passed
	}
	return expr.Function{
		Name: name, Params: "x", Doc: doc, R: inBase,
		Run: func(c *expr.Call) (expr.Value, error) {
			table, ok := c.Value("x").(*frame.Frame)
			if !ok {
				return apply(flatArg(c, "x")), nil
			}
			columns := slices.Clone(table.Columns())
			for i, column := range columns {
				columns[i] = frame.Col(column.Name, apply(column.Vector()))
			}
			return table.WithColumns(columns), nil
		},
	}
}

func conditionOf(c *expr.Call, node *expr.Node) *frame.Vector {
	condition := flatNode(c, node)
	if condition.Kind != frame.Logical {
		c.Check(diag.Errorf(node.Pos, "a condition must be TRUE or FALSE, but this is %s", condition.Describe()))
	}
	return condition
}

// branchesOf gives 0 where a condition holds, 1 where it does not, and 2 where it is missing.
func branchesOf(condition *frame.Vector) []int32 {
	branches := make([]int32, condition.Len())
	for i, x := range condition.Numbers {
		branches[i] = int32(frame.Truth(x == 0)) + 2*int32(frame.Truth(math.IsNaN(x)))
	}
	return branches
}

// ofOneType refuses text beside numbers, as dplyr does.
func ofOneType(c *expr.Call, values []*frame.Vector) []*frame.Vector {
	text := slices.IndexFunc(values, (*frame.Vector).Coded)
	other := slices.IndexFunc(values, func(v *frame.Vector) bool { return !v.Coded() && !v.Untyped() })
	if text >= 0 && other >= 0 {
		if stray := values[text].Stray; stray != nil {
			c.Check(stray.Err())
		}
		first, second := values[min(text, other)], values[max(text, other)]
		failCall(c, "cannot give %s in one case and %s in another", first.Describe(), second.Describe())
	}
	return values
}

// chooseValues gives row i of values[choices[i]] for each i.
func chooseValues(c *expr.Call, choices []int32, values []*frame.Vector) *frame.Vector {
	for _, v := range values {
		if v.Len() != 1 && v.Len() != len(choices) {
			failCall(c, "has a condition of length %d and values of length %d; "+
				"to choose a whole column by one condition, use case_when()", len(choices), v.Len())
		}
	}
	values, err := frame.Unify(withSharedLevels(c, values)...)
	c.Check(err)
	chosen := values[0].Missing(0)
	if chosen.Coded() {
		chosen.Codes = pickFrom(choices, values, func(v *frame.Vector) []int32 { return v.Codes })
	} else {
		chosen.Numbers = pickFrom(choices, values, func(v *frame.Vector) []float64 { return v.Numbers })
	}
	return chosen
}

// pickFrom gives element i of the storage of values[choices[i]]. A value of length one serves every row.
func pickFrom[T any](choices []int32, values []*frame.Vector, storage func(*frame.Vector) []T) []T {
	sources, steps := make([][]T, len(values)), make([]int, len(values))
	for i, v := range values {
		sources[i], steps[i] = storage(v), min(1, v.Len()-1)
	}
	picked := make([]T, len(choices))
	for i, choice := range choices {
		picked[i] = sources[choice][i*steps[choice]]
	}
	return picked
}

func runIfelse(c *expr.Call) *frame.Vector {
	test := numericArg(c, "test")
	branches := branchesOf(test)
	missing := frame.Logicals().Missing(1)
	values := []*frame.Vector{missing, missing, missing}
	for branch, param := range []string{"yes", "no"} {
		if slices.Contains(branches, int32(branch)) { // as in R, a branch that no row takes is not evaluated
			values[branch] = flatArg(c, param)
		}
	}
	return chooseValues(c, branches, values).WithNames(test.Names)
}

// ifelseInR turns to dplyr where R's ifelse would give the bare numbers of a factor or a date.
func ifelseInR(c *expr.Call, r *expr.R) {
	for _, param := range []string{"yes", "no"} {
		if v, err := c.Env.EvalVector(c.Arg(param)); err == nil && v.Kind > frame.Text {
			r.Packages, r.Template = []string{"dplyr"}, "if_else($test, $yes, $no)"
		}
	}
}

// firstCase gives each row the value of the first case whose left side holds, or else the default.
func firstCase(c *expr.Call, holds func(*expr.Node) *frame.Vector) *frame.Vector {
	var conditions, values []*frame.Vector
	for _, arg := range c.Dots() {
		if !arg.Node.Is("~") || len(arg.Node.Args) != 2 {
			c.Check(diag.Errorf(arg.Pos, "each case of %s() is written with `~`, as in `age < 18 ~ \"child\"`",
				c.Node.Name))
		}
		conditions = append(conditions, holds(arg.Node.Args[0].Node))
		values = append(values, flatNode(c, arg.Node.Args[1].Node))
	}
	if values == nil {
		failCall(c, "needs at least one case")
	}
	values = append(values, flatArg(c, ".default"))
	if givenAsNull(c, ".default") {
		values[len(conditions)] = frame.Logicals().Missing(1)
	}
	n := sharedLength(c, slices.Concat(conditions, values)...)
	choices := slices.Repeat([]int32{int32(len(conditions))}, n)
	for k, condition := range slices.Backward(conditions) {
		for i, x := range condition.Recycle(n).Numbers {
			// This sets the choice to k where the condition holds, with no branch to mispredict.
			choices[i] += int32(frame.Truth(x == 1)) * (int32(k) - choices[i])
		}
	}
	return chooseValues(c, choices, ofOneType(c, values))
}

func firstPresent(c *expr.Call, values []*frame.Vector) *frame.Vector {
	if len(values) == 0 {
		failCall(c, "needs at least one vector")
	}
	choices := make([]int32, sharedLength(c, values...))
	for i := range choices {
		k := 0
		for k < len(values)-1 && values[k].IsNA(recycledAt(i, values[k].Len())) {
			k++
		}
		choices[i] = int32(k)
	}
	return chooseValues(c, choices, ofOneType(c, values)).WithLabel(values[0].Label)
}

func runNaIf(c *expr.Call) *frame.Vector {
	x := flatArg(c, "x")
	equal := operated(c, "==", x, flatArg(c, "y"))
	if equal.Len() != x.Len() {
		c.Failf("y", "must be one value, or one for each value of `x`")
	}
	marked := *x
	if x.Coded() {
		marked.Codes = replacedWhere(equal, x.Codes, frame.NACode)
	} else {
		marked.Numbers = replacedWhere(equal, x.Numbers, frame.NA)
	}
	return &marked
}

// replacedWhere gives the values with a replacement wherever a condition is TRUE.
func replacedWhere[T any](condition *frame.Vector, values []T, replacement T) []T {
	replaced := slices.Clone(values)
	for i, holds := range condition.Numbers {
		if holds == 1 {
			replaced[i] = replacement
		}
	}
	return replaced
}

// rowExtreme is pmax for a sign of 1, and pmin for -1.
func rowExtreme(c *expr.Call, sign float64) *frame.Vector {
	values, skipMissing := flatDots(c), c.Bool("na.rm")
	if len(values) == 0 {
		failCall(c, "needs at least one vector")
	}
	n := sharedLength(c, values...)
	if !slices.ContainsFunc(values, (*frame.Vector).Coded) { // dates and date-times must share a unit
		var err error
		values, err = frame.Unify(values...)
		c.Check(err)
	}
	best := &frame.Vector{Kind: frame.Integer, Numbers: values[0].Numbers}
	for i, v := range values {
		if v.Coded() {
			_, err := v.AsNumbers()
			c.Check(diag.At(c.Dots()[i].Pos, err))
		}
		best.Kind = max(best.Kind, v.Kind)
		if i > 0 {
			best.Numbers = frame.Zip(best.Numbers, v.Numbers, func(a, b float64) float64 {
				if sign*b > sign*a || skipMissing && math.IsNaN(a) || !skipMissing && math.IsNaN(b) {
					return b
				}
				return a
			})
		}
	}
	if len(values[0].Names) == n {
		best.Names = values[0].Names
	}
	return best
}
