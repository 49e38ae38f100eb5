package builtin

import (
	"slices"

	"report/engine/frame"
	"report/engine/internal/lang/expr"
)

func sortingFunctions() []expr.Function {
	return declare("Vectors",
		expr.Function{
			Name: "sort", Params: "x, decreasing = FALSE", R: inBase,
			Doc: "The values in order, without the missing ones. Text sorts as in a dictionary.",
			Run: givesVector(func(c *expr.Call) *frame.Vector {
				x := presentValues(sortable(c, flatArg(c, "x")))
				return x.Take(frame.Order(frame.SortKey{Vector: x, Descending: c.Bool("decreasing")}))
			}),
		},
		expr.Function{
			Name: "order", Params: "..., decreasing = FALSE", R: inBase, Run: givesVector(runOrder),
			Doc: "The positions that put the rows in order; later vectors break ties.",
		},
		expr.Function{
			Name: "rev", Params: "x", R: inBase,
			Doc: "The values from last to first.",
			Run: givesVector(func(c *expr.Call) *frame.Vector {
				x := flatArg(c, "x")
				places := frame.Sequence(x.Len())
				slices.Reverse(places)
				return x.Take(places)
			}),
		},
		expr.Function{
			Name: "unique", Params: "x", Doc: "The different values, or rows, in order of appearance.", R: inBase,
			Run: func(c *expr.Call) (expr.Value, error) {
				_, firsts := distinctOfArg(c)
				if table, ok := c.Value("x").(*frame.Frame); ok {
					return table.Take(firsts), nil
				}
				return flatArg(c, "x").WithNames(nil).Take(firsts), nil
			},
		},
		expr.Function{
			Name: "duplicated", Params: "x", R: inBase,
			Doc: "Whether each value, or row, has occurred before.",
			Run: givesVector(func(c *expr.Call) *frame.Vector {
				ids, firsts := distinctOfArg(c)
				repeated := countVector(len(ids), func(i int) float64 { return frame.Truth(int(firsts[ids[i]]) != i) })
				repeated.Kind = frame.Logical
				return repeated
			}),
		},
		expr.Function{
			Name: "match", Params: "x, table", R: inBase,
			Doc: "The first position of each value in `table`.",
			Run: givesVector(func(c *expr.Call) *frame.Vector {
				return positionsOf(c.Env.Match(flatArg(c, "x"), flatArg(c, "table")))
			}),
		},
		expr.Function{
			Name: "which", Params: "x", R: inBase,
			Doc: "The positions at which a condition holds.",
			Run: givesVector(func(c *expr.Call) *frame.Vector {
				x := conditionOf(c, c.Arg("x"))
				return namedPositions(x, x.Where())
			}),
		},
		expr.Function{
			Name: "which.max", Params: "x", R: inBase,
			Doc: "The first position of the greatest value.",
			Run: givesVector(func(c *expr.Call) *frame.Vector { return whichExtreme(c, 1) }),
		},
		expr.Function{
			Name: "which.min", Params: "x", R: inBase,
			Doc: "The first position of the least value.",
			Run: givesVector(func(c *expr.Call) *frame.Vector { return whichExtreme(c, -1) }),
		},
		expr.Function{
			Name: "rank", Params: `x, na.last = TRUE, ties.method = "average"`, R: inBase, Run: givesVector(runRank),
			Doc: "Each value's place in order. Ties get their `average`, `min`, `max`, `first` or `last` place.",
		},
		expr.Function{
			Name: "min_rank", Params: "x", R: inDplyr,
			Doc: "Ranks in which ties share the lowest place.",
			Run: givesVector(func(c *expr.Call) *frame.Vector { return ranksOf(sortable(c, flatArg(c, "x")), "min") }),
		},
		expr.Function{
			Name: "dense_rank", Params: "x", R: inDplyr, Run: givesVector(runDenseRank),
			Doc: "Ranks with no gaps after ties.",
		},
		expr.Function{
			Name: "ntile", Params: "x, n", R: inDplyr, Run: givesVector(runNtile),
			Doc: "Splits the values by rank into `n` groups of nearly one size, the larger groups first.",
		},
	)
}

func distinctOfArg(c *expr.Call) (ids, firsts []int32) {
	table, ok := c.Value("x").(*frame.Frame)
	if !ok {
		return flatArg(c, "x").Distinct()
	}
	return distinctRows(table.Rows(), frame.Vectors(table.Columns()))
}

// sortable refuses a column that was meant as numbers or dates but would sort as text.
func sortable(c *expr.Call, x *frame.Vector) *frame.Vector {
	if x.Stray != nil && x.Kind == frame.Text {
		c.Check(x.Stray.Err())
	}
	return x
}

func runOrder(c *expr.Call) *frame.Vector {
	vectors := flatDots(c)
	if len(vectors) == 0 {
		return frame.Integers()
	}
	n := sharedLength(c, vectors...)
	keys := make([]frame.SortKey, len(vectors))
	for i, v := range vectors {
		keys[i] = frame.SortKey{Vector: sortable(c, v).Recycle(n), Descending: c.Bool("decreasing")}
	}
	return positionsOf(frame.Order(keys...))
}

func namedPositions(x *frame.Vector, places []int32) *frame.Vector {
	if x.Names == nil {
		return positionsOf(places)
	}
	return positionsOf(places).WithNames(x.Take(places).Names)
}

func whichExtreme(c *expr.Call, sign float64) *frame.Vector {
	x := flatArg(c, "x")
	if place := extremePlace(orderedKeys(c, x), sign); place >= 0 {
		return namedPositions(x, []int32{place})
	}
	return frame.Integers()
}

// ranksOf leaves missing values missing.
func ranksOf(x *frame.Vector, ties string) *frame.Vector {
	keys := frame.Doubles(x.SortKeys()...)
	order := frame.Order(frame.SortKey{Vector: keys})
	sorted := presentValues(keys.Take(order)).Numbers
	ranks := frame.Integers().Missing(x.Len()).WithNames(x.Names)
	for start, end := 0, 0; start < len(sorted); start = end {
		for end < len(sorted) && sorted[end] == sorted[start] {
			end++
		}
		rank, step := float64(start+1), 0.0
		switch ties {
		case "average":
			rank, ranks.Kind = float64(start+1+end)/2, frame.Double
		case "max":
			rank = float64(end)
		case "first":
			step = 1
		case "last":
			rank, step = float64(end), -1
		}
		for i, place := range order[start:end] {
			ranks.Numbers[place] = rank + step*float64(i)
		}
	}
	return ranks
}

func runRank(c *expr.Call) *frame.Vector {
	ranks := ranksOf(sortable(c, flatArg(c, "x")), c.Choice("ties.method", "average", "min", "max", "first", "last"))
	if c.Vector("na.last").Coded() && c.Choice("na.last", "keep") != "" {
		return ranks
	}
	if !c.Bool("na.last") {
		c.Failf("na.last", `must be TRUE or "keep"`)
	}
	next := presentValues(ranks).Len()
	for i := range ranks.Numbers {
		if ranks.IsNA(i) {
			next++
			ranks.Numbers[i] = float64(next)
		}
	}
	return ranks
}

func runDenseRank(c *expr.Call) *frame.Vector {
	x := sortable(c, flatArg(c, "x"))
	groups := frame.Group(x.Len(), x)
	return countVector(x.Len(), func(i int) float64 {
		if x.IsNA(i) {
			return frame.NA
		}
		return float64(groups.Of[i] + 1)
	}).WithNames(x.Names)
}

func runNtile(c *expr.Call) *frame.Vector {
	ranks, groups := ranksOf(sortable(c, flatArg(c, "x")), "first"), c.Int("n")
	if groups < 1 {
		c.Failf("n", "must be at least 1")
	}
	count := presentValues(ranks).Len()
	size, larger := count/groups, count%groups
	return &frame.Vector{Kind: frame.Integer, Numbers: frame.Map(ranks.Numbers, func(rank float64) float64 {
		before := int(rank) - 1
		if before < larger*(size+1) {
			return float64(before/(size+1) + 1)
		}
		return float64((before-larger)/size + 1)
	})}
}
