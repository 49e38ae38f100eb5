package expr

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"report/engine/frame"
)

func compare(operator string, x, y *frame.Vector) (*frame.Vector, error) {
	if x.Untyped() || y.Untyped() {
		n, err := frame.CommonLength(x, y)
		return frame.Logicals().Missing(n), err
	}
	ordering := operator != "==" && operator != "!="
	xs, ys, err := comparableNumbers(x, y, ordering)
	if err != nil {
		return nil, err
	}
	// outcomes is indexed by 0 for equal, 1 for less and 2 for greater.
	outcomes := [4]float64{
		frame.Truth(operator == "==" || operator == "<=" || operator == ">="),
		frame.Truth(operator == "!=" || operator[0] == '<'),
		frame.Truth(operator == "!=" || operator[0] == '>'),
	}
	return &frame.Vector{Kind: frame.Logical, Numbers: frame.Zip(xs, ys, func(a, b float64) float64 {
		if math.IsNaN(a) || math.IsNaN(b) {
			return frame.NA
		}
		return outcomes[int(frame.Truth(a < b))+2*int(frame.Truth(a > b))]
	})}, nil
}

// comparableNumbers gives numbers that compare as the values of x and y do.
func comparableNumbers(x, y *frame.Vector, ordering bool) (xs, ys []float64, err error) {
	switch {
	case !x.Coded() && y.Coded(), !x.Ordered && y.Ordered:
		ys, xs, err = comparableNumbers(y, x, ordering)
		return xs, ys, err
	case x.Numeric() && y.Kind >= frame.Date, x.Kind >= frame.Date && y.Numeric():
		return nil, nil, fmt.Errorf("this compares a date with a number, which R would take for days since 1970; " +
			`write a date such as "2020-01-01", or take the year with as.numeric(format(x, "%%Y"))`)
	case x.Numeric() && y.Numeric():
		return x.Numbers, y.Numbers, nil
	case ordering && y.Stray != nil && !y.Ordered:
		return nil, nil, y.Stray.Err()
	case x.Coded() && y.Kind >= frame.Date:
		xs, err = Times(x, y.Kind)
		return y.FromClock(xs), y.Numbers, err
	case x.Stray != nil && !x.Ordered && (ordering || y.Numeric()):
		return nil, nil, x.Stray.Err()
	case ordering && x.Ordered:
		ys, err = levelNumbers(y, x)
		return x.SortKeys(), ys, err
	case ordering && (x.Kind == frame.Factor || y.Kind == frame.Factor):
		return nil, nil, fmt.Errorf("a factor's levels have no order to compare by; " +
			"make it with ordered(), or use %%in%%")
	case ordering && x.Coded() && y.Numeric():
		return nil, nil, fmt.Errorf("this compares text with a number; convert the text with as.numeric()")
	case x.Coded() && y.Len() == 1 && !y.IsNA(0):
		wanted, order := y.String(0), strings.Compare
		if ordering {
			order = frame.CompareTexts
		}
		side := func(text string) float64 { return float64(order(text, wanted)) }
		return x.MeasureText(frame.Integer, frame.NA, side).Numbers, []float64{0}, nil
	case x.Coded():
		x, y = x.AsText(), y.AsText()
	}
	unified, err := frame.Unify(x, y)
	if err != nil {
		return nil, nil, err
	}
	if x.Coded() && !ordering { // to test equality, the shared codes will do, so skip the collation
		unified[0].Kind, unified[1].Kind = frame.Factor, frame.Factor
	} else if x.Coded() {
		both := *unified[0]
		both.Codes = slices.Concat(both.Codes, unified[1].Codes)
		ranks := both.SortKeys()
		return ranks[:x.Len()], ranks[x.Len():], nil
	}
	return unified[0].SortKeys(), unified[1].SortKeys(), nil
}

// levelNumbers gives the places, from 1, of v's values among the levels of an ordered factor.
func levelNumbers(v, ordered *frame.Vector) ([]float64, error) {
	if v.Kind == frame.Factor && frame.SameLevels(v.Levels, ordered.Levels) {
		return v.SortKeys(), nil
	}
	if v.Kind == frame.Factor {
		return nil, fmt.Errorf("these factors have different levels, so they cannot be put in order")
	}
	placeOf := func(text string) float64 { return float64(slices.Index(ordered.Levels, text) + 1) }
	if v.Len() > 16 { // for fewer, as in every group of filter(stage > "II"), hashing the levels would not pay
		levels := frame.NewIndex(frame.Texts(ordered.Levels...))
		placeOf = func(text string) float64 { return float64(levels.Find(text) + 1) }
	}
	numbers := v.MeasureText(frame.Integer, frame.NA, placeOf).Numbers
	if i := slices.Index(numbers, 0); i >= 0 {
		return nil, unknown("level", v.String(i), ordered.Levels)
	}
	return numbers, nil
}

// Times reads text as the numbers of a Date or a DateTime. Empty text is missing.
func Times(text *frame.Vector, kind frame.Kind) ([]float64, error) {
	if text.Stray != nil {
		return nil, text.Stray.Err()
	}
	parsed := text.MeasureText(kind, frame.NA, func(s string) float64 { return frame.ParseTime(s, kind) })
	for i := range parsed.Numbers {
		if parsed.IsNA(i) && !text.IsNA(i) && text.String(i) != "" {
			return nil, fmt.Errorf("%q is not a date of the form 2024-03-31", text.String(i))
		}
	}
	return parsed.Numbers, nil
}
