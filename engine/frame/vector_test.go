package frame

import (
	"cmp"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"report/engine/base/law"
	"report/engine/base/lists"
)

// drawVector draws numbers, text or a factor, with repeated and missing values.
func drawVector(t *rapid.T, n int) *Vector {
	sparse := Doubles(lists.Map(Sequence(500), func(i int32) float64 { return float64(i * 7 % 500) })...).AsFactor()
	pool := rapid.SampledFrom([]*Vector{
		Doubles(-1.5, 0, 3, 1e9), Integers(2, 10, 1, 0), Texts("b", "A", "é", "10"),
		Texts("z", "b", "a", "2").AsFactor(), Integers(7, -3, 1000, 2), sparse, sparse.AsText(),
	}).Draw(t, "pool")
	return pool.Take(rapid.SliceOfN(rapid.Int32Range(-1, 3), n, n).Draw(t, "places"))
}

func TestOrderIsStableWithMissingLast(t *testing.T) {
	law.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(0, 60).Draw(t, "n")
		major, minor := drawVector(t, n), drawVector(t, n)
		majorKeys, minorKeys := major.SortKeys(), minor.SortKeys()
		want := Sequence(n)
		// cmp.Compare puts NaN first, so both comparisons are made backwards.
		slices.SortStableFunc(want, func(a, b int32) int {
			return cmp.Or(cmp.Compare(-majorKeys[b], -majorKeys[a]), cmp.Compare(minorKeys[b], minorKeys[a]))
		})
		if got := Order(SortKey{major, false}, SortKey{minor, true}); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestConversionsKeepEachValue(t *testing.T) {
	law.Check(t, func(t *rapid.T) {
		v := drawVector(t, rapid.IntRange(0, 20).Draw(t, "n"))
		ids, firsts := v.Distinct()
		for name, same := range map[string]*Vector{
			"AsFactor": v.AsFactor(), "Compact": v.Compact(), "Distinct": v.Take(firsts).Take(ids),
			"Match": v.Take(Match(v, v)),
		} {
			if !slices.Equal(same.Strings(), v.Strings()) {
				t.Fatalf("%s gives %v for %v", name, same.Strings(), v.Strings())
			}
		}
	})
}

func TestConcatKeepsEachValue(t *testing.T) {
	law.Check(t, func(t *rapid.T) {
		a, b := drawVector(t, 5), drawVector(t, 2)
		joined, err := Concat(a, b)
		if refused := a.Kind == Factor && b.Numeric() || b.Kind == Factor && a.Numeric(); refused != (err != nil) {
			t.Fatalf("%s and %s give %v", a.Kind, b.Kind, err)
		}
		if err == nil && !slices.Equal(joined.Strings(), append(a.Strings(), b.Strings()...)) {
			t.Fatalf("%v and %v give %v", a.Strings(), b.Strings(), joined.Strings())
		}
	})
}

func TestUnifyGivesEachLevelOnceAndAFactorsInOrderOfAppearance(t *testing.T) {
	words := rapid.SliceOfN(rapid.StringMatching("[a-f]"), 0, 8)
	law.Check(t, func(t *rapid.T) {
		var parts []*Vector
		var declared []string
		for _, texts := range rapid.SliceOfN(words, 1, 4).Draw(t, "parts") {
			part := Texts(texts...)
			part.Kind = rapid.SampledFrom([]Kind{Factor, Factor, Text}).Draw(t, "kind")
			parts, declared = append(parts, part, part.Missing(1)), append(declared, part.Levels...)
		}
		unified, err := Unify(parts...)
		if err != nil {
			t.Fatal(err)
		}
		for i, v := range unified {
			if !slices.Equal(v.Strings(), parts[i].Strings()) || !slices.Equal(v.Levels, Texts(v.Levels...).Levels) ||
				v.Kind == Factor && !slices.Equal(v.Levels, Texts(declared...).Levels) {
				t.Fatalf("%v becomes %v, with levels %v", parts[i].Strings(), v.Strings(), v.Levels)
			}
		}
	})
}

func TestLevelsSortAsInADictionary(t *testing.T) {
	want := []string{"<15", "15-39", "école", "non-Hispanic other race", "non-Hispanic White", "Zebra"}
	if got := Texts(want...).Take([]int32{5, 4, 3, 2, 1, 0}).AsFactor().Levels; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestRowsKeepTheirIdentity(t *testing.T) {
	whole := Of(Col("x", Integers(10, 20, 30)))
	part := whole.Take([]int32{2, 0}).With(Col("y", Texts("a", "b"))).Take([]int32{0, -1})
	lineage, _ := whole.Identity()
	if same, places := part.Identity(); same != lineage || !slices.Equal(places, []int32{2, -1}) {
		t.Errorf("the rows are at %v", places)
	}
	if got := part.Get("x").Strings(); !slices.Equal(got, []string{"30", "NA"}) {
		t.Errorf("x is %v", got)
	}
}
