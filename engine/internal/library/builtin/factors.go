package builtin

import (
	"math"
	"slices"
	"strconv"

	"report/engine/base/diag"
	"report/engine/frame"
	"report/engine/internal/lang/expr"
)

func factorFunctions() []expr.Function {
	const levelParams = "x, levels = NULL, labels = NULL, exclude = NA"
	inR := expr.R{Packages: inBase.Packages, Adapt: factorInR}
	return declare("Vectors",
		expr.Function{
			Name: "factor", Params: levelParams + ", ordered = NULL", R: inR,
			Doc: "A categorical variable. `levels` lists the values in order, the reference first, and `labels` renames them. Any other value becomes NA.",
			Run: givesVector(func(c *expr.Call) *frame.Vector {
				factor := makeFactor(c)
				if c.Has("ordered") {
					factor.Ordered = c.Bool("ordered")
				}
				return factor
			}),
		},
		expr.Function{
			Name: "ordered", Params: levelParams, R: inR,
			Doc: "A factor whose levels have an order.",
			Run: givesVector(func(c *expr.Call) *frame.Vector {
				factor := makeFactor(c)
				factor.Ordered = true
				return factor
			}),
		},
		expr.Function{
			Name: "as.factor", Params: "x", R: inBase,
			Doc: "A factor with sorted levels; a factor stays as it is.",
			Run: givesVector(func(c *expr.Call) *frame.Vector { return c.Vector("x").Categories() }),
		},
		expr.Function{
			Name: "droplevels", Params: "x", R: inBase,
			Doc: "A factor without the levels that do not occur.",
			Run: givesVector(func(c *expr.Call) *frame.Vector { return declaredFactor(c).AsFactor() }),
		},
		expr.Function{
			Name: "relevel", Params: "x, ref", R: inBase, Run: givesVector(runRelevel),
			Doc: "Makes `ref` the first level, which models take as the reference.",
		},
		expr.Function{
			Name: "fct_relevel", Params: ".f, ..., after = 0", R: expr.R{Packages: []string{"forcats"}},
			Doc: "Moves the named levels to the front, or to just after a position.",
			Run: givesVector(func(c *expr.Call) *frame.Vector {
				moved := concatenated(c, flatDots(c)...).Strings()
				return moveLevels(c, c.Vector(".f").Categories(), moved, c.Number("after"))
			}),
		},
		expr.Function{
			Name: "levels", Params: "x", R: inBase,
			Doc: "A factor's levels.",
			Run: givesVector(func(c *expr.Call) *frame.Vector { return eachLevel(declaredFactor(c)).AsText() }),
		},
		expr.Function{
			Name: "nlevels", Params: "x", R: inBase,
			Doc: "The number of a factor's levels.",
			Run: givesVector(func(c *expr.Call) *frame.Vector { return frame.Integers(len(declaredFactor(c).Levels)) }),
		},
	)
}

func declaredFactor(c *expr.Call) *frame.Vector {
	x := c.Vector("x")
	if x.Kind != frame.Factor {
		c.Failf("x", "must be a factor, but is %s; wrap it in factor()", x.Describe())
	}
	return x
}

// eachLevel gives a factor's levels, once each and in order, as a factor like it.
func eachLevel(x *frame.Vector) *frame.Vector {
	return &frame.Vector{Kind: frame.Factor, Ordered: x.Ordered, Levels: x.Levels, Codes: frame.Sequence(len(x.Levels))}
}

// recoded gives a factor with the levels of another, whose value i is what level i becomes.
func recoded(x, becomes *frame.Vector) *frame.Vector {
	factor := *x
	factor.Levels, factor.Codes = becomes.Levels, becomes.Take(x.Codes).Codes
	return &factor
}

func makeFactor(c *expr.Call) *frame.Vector {
	x := flatArg(c, "x")
	if c.Has("levels") {
		x = asTheLevelsAre(x, flatArg(c, "levels"))
	}
	factor := x.AsFactor()
	if c.Has("levels") || c.Has("exclude") || givenAsNull(c, "exclude") {
		factor = withChosenLevels(c, x, factor)
	}
	if c.Has("labels") {
		return withLabels(c, factor, len(factor.Levels), flatArg(c, "labels"))
	}
	return factor
}

// asTheLevelsAre gives a condition as 0 and 1 if the levels are written so, and zeros and ones as a condition if the
// levels are FALSE and TRUE. R matches the two as text, and makes every value NA.
func asTheLevelsAre(x, levels *frame.Vector) *frame.Vector {
	if !x.Numeric() || levels.Untyped() {
		return x
	}
	names := func(texts ...string) bool {
		return slices.ContainsFunc(texts, func(text string) bool { return slices.Contains(levels.Strings(), text) })
	}
	isOther := func(n float64) bool { return n != 0 && n != 1 && !math.IsNaN(n) }
	converted := *x
	switch {
	case x.Kind == frame.Logical && names("0", "1") && !names("FALSE", "TRUE"):
		converted.Kind = frame.Integer
	case x.Kind != frame.Logical && levels.Kind == frame.Logical && !slices.ContainsFunc(x.Numbers, isOther):
		converted.Kind = frame.Logical
	}
	return &converted
}

func factorInR(c *expr.Call, r *expr.R) {
	levels, err := c.Env.EvalVector(c.Arg("levels"))
	if err != nil {
		return
	}
	x, err := c.Env.EvalVector(c.Arg("x"))
	if err != nil {
		return
	}
	if kind := asTheLevelsAre(x, levels).Kind; kind != x.Kind {
		r.Call = c.With("x", callOf("as."+kind.String(), c.Arg("x")))
	}
}

// withChosenLevels applies `levels` and `exclude` to the plain factor of x.
func withChosenLevels(c *expr.Call, x, plain *frame.Vector) *frame.Vector {
	found := frame.Texts(plain.Levels...)
	if x.HasNA() {
		found.Codes = append(found.Codes, frame.NACode)
	}
	given, exclude := found, c.Value("exclude")
	if c.Has("levels") {
		given = flatArg(c, "levels")
	}
	levels := expr.Reuse(c, func() levelSet { return chooseLevels(c, x.Kind, given) }, x.Kind, given, exclude)
	renumbered := levels.index.Match(found)
	if c.Has("levels") && len(plain.Levels) > 0 && slices.Max(renumbered[:len(plain.Levels)]) < 0 {
		c.Warnf("no value is among the `levels`, so all become NA; the values are such as %q, "+
			"and new names go in `labels`", plain.Levels[0])
	}
	factor := &frame.Vector{Kind: frame.Factor, Ordered: x.Ordered, Names: x.Names, Label: x.Label}
	factor.Levels, factor.Codes = levels.names, make([]int32, x.Len())
	for i, code := range plain.Codes {
		if code == frame.NACode {
			code = int32(len(plain.Levels))
		}
		factor.Codes[i] = renumbered[code]
	}
	return factor
}

// levelSet is a factor's levels, and an index in which a missing value may be one of them.
type levelSet struct {
	names []string
	index *frame.Index
}

// chooseLevels gives the levels that are not excluded, for values of the given kind.
func chooseLevels(c *expr.Call, kind frame.Kind, given *frame.Vector) levelSet {
	// 100000L and 1e5 are written differently, so levels are written as the values would be.
	asWritten := func(v *frame.Vector) *frame.Vector {
		isFraction := func(n float64) bool { return math.Abs(n-float64(int64(n))) > 0 }
		bothNumbers := min(kind, v.Kind) == frame.Integer && max(kind, v.Kind) == frame.Double
		if bothNumbers && !slices.ContainsFunc(v.Numbers, isFraction) {
			return (&frame.Vector{Kind: kind, Numbers: v.Numbers}).AsText()
		}
		return v.AsText()
	}
	levels := asWritten(given)
	excluded := frame.Match(levels, asWritten(flatArg(c, "exclude")))
	levels = levels.Take(placesWhere(levels.Len(), func(i int) bool { return excluded[i] < 0 }))
	names := frame.Texts(levels.Strings()...).Levels
	if len(names) < levels.Len() {
		c.Failf("levels", "lists a value twice; to merge levels, repeat a label instead")
	}
	return levelSet{names, frame.NewIndex(levels)}
}

// withLabels names a factor's levels, of which there are count, merging those that get one label.
func withLabels(c *expr.Call, factor *frame.Vector, count int, given *frame.Vector) *frame.Vector {
	rename := func() *frame.Vector {
		labels := given.Strings()
		if len(labels) == 1 && count > 1 {
			labels = slices.Repeat(labels, count)
			for i := range labels {
				labels[i] += strconv.Itoa(i + 1)
			}
		}
		if len(labels) != count {
			c.Failf("labels", "has %d values for %d levels; say which values they name with `levels`",
				len(labels), count)
		}
		return frame.Texts(labels...)
	}
	labelled := recoded(factor, expr.Reuse(c, rename, given, count))
	labelled.Stray = nil
	return labelled
}

func runRelevel(c *expr.Call) *frame.Vector {
	x, ref := declaredFactor(c), c.Vector("ref")
	if x.Ordered {
		c.Failf("x", "is ordered, and so has no reference level; make it with factor(x, ordered = FALSE)")
	}
	if ref.Coded() {
		return moveLevels(c, x, []string{c.Text("ref")}, 0)
	}
	position := c.Int("ref")
	if position < 1 || position > len(x.Levels) {
		c.Failf("ref", "must be a level in quotes, or a position from 1 to %d", len(x.Levels))
	}
	return moveLevels(c, x, x.Levels[position-1:position], 0)
}

func moveLevels(c *expr.Call, x *frame.Vector, moved []string, after float64) *frame.Vector {
	move := func() *frame.Vector {
		old, movers := eachLevel(x), frame.Texts(moved...)
		if i := slices.Index(frame.Match(movers, old), -1); i >= 0 {
			c.Check(diag.Unknown(c.Node.Pos, "level", moved[i], x.Levels))
		}
		moving := frame.Match(old, movers)
		staying := old.Take(placesWhere(old.Len(), func(i int) bool { return moving[i] < 0 })).Strings()
		levels := slices.Insert(staying, int(min(max(after, 0), float64(len(staying)))), movers.Levels...)
		return &frame.Vector{Kind: frame.Factor, Levels: levels, Codes: frame.Match(old, frame.Texts(levels...))}
	}
	return recoded(x, expr.Reuse(c, move, x.Levels, moved, after))
}
