package frame

import (
	"slices"
	"testing"
)

func TestAPartOfALongerFrameIsReadFromItsSource(t *testing.T) {
	long := Of(Col("x", Doubles(1, 2)), Col("y", Doubles(3, 4))).Take([]int32{1, -1, 0, 1})
	long.columns[0].Vector = func() *Vector { panic("the whole column was worked out") }
	part := long.With(Col("y", Doubles(5, 6, 7, 8))).Take([]int32{3, 2, 1, -1})
	if x := part.Get("x"); !slices.Equal(x.Numbers[:2], []float64{2, 1}) || !x.IsNA(2) || !x.IsNA(3) {
		t.Errorf("x is %v", x.Numbers)
	}
	if y := part.Get("y"); !slices.Equal(y.Numbers[:3], []float64{8, 7, 6}) {
		t.Errorf("the replaced column is %v", y.Numbers)
	}
}
