package builtin

import (
	"fmt"
	"runtime"
	"slices"
	"testing"

	"report/engine/frame"
)

// smallGroups has groups of four rows, and a factor of a thousand levels.
func smallGroups(t testing.TB, rows int) testScope {
	d := testScope{}.eval(t, fmt.Sprintf(`tibble(id = 1:%d, g = (id - 1) %%/%% 4, name = paste0("p", id),
f = factor((id * 7919) %%%% 1000), o = ordered(f), other = factor((id * 31) %%%% 1500))`, rows)).(*frame.Frame)
	return testScope{"d": d, "doses": d.Get("id").WithNames(d.Get("name").Strings())}
}

var groupedSteps = []string{
	"mutate(p = lag(f))", "mutate(p = if_else(id > 9, f, NA))", "mutate(p = n_distinct(f))", "mutate(p = max(o))",
	"mutate(p = coalesce(lead(f), f))", "mutate(p = duplicated(f))", `mutate(p = o > "500")`, "mutate(p = o > lag(o))",
	"mutate(p = nlevels(droplevels(f)))", "filter(id %in% d$id)", "filter(any(name %in% unique(d$name)))",
	"mutate(p = match(id, rev(d$id)))", "mutate(p = doses[name] - mean(d$id))",
	"filter(id %in% pull(filter(d, id > 309), id))", "mutate(p = match(table = doses, x = id))",
	"filter(if_all(id, ~ .x %in% unique(d$id)))", "mutate(p = match(f, rev(levels(f))))",
	`mutate(p = if_else(id > 310, f, factor("none")))`, "mutate(p = coalesce(lag(f), other))",
	`mutate(p = relevel(lag(f), "7"))`, `mutate(p = fct_relevel(f, "7", "3", after = 2))`,
	"mutate(p = factor(id, levels = d$id, labels = d$name))", "mutate(p = factor(name, labels = 'n'))",
	"mutate(p = cut(id, 0:1000 * 3))", "mutate(p = as.integer(cut(id, 2)))", "mutate(p = o > as.character(lag(o)))",
	"mutate(p = name > lag(name))", "mutate(p = n_distinct(lag(name)))", `mutate(p = if_else(id > 310, name, "none"))`,
	"filter(id %in% tibble(a = d$id, b = a + 1)$b)",
	`mutate(p = grepl("1", name) | grepl(first(name), name))`,
}

// Spare levels and values that are computed once must change no result.
func TestGroupsGiveWhatEachWouldAlone(t *testing.T) {
	scope := smallGroups(t, 2000)
	for _, step := range groupedSteps {
		grouped := scope.eval(t, "d |> group_by(g) |> "+step+" |> filter(g == 77)").(*frame.Frame)
		alone := scope.eval(t, "d |> filter(g == 77) |> "+step).(*frame.Frame)
		for _, name := range alone.Names() {
			if got, want := grouped.Get(name).Strings(), alone.Get(name).Strings(); !slices.Equal(got, want) {
				t.Errorf("%s: %s is %v, want %v", step, name, got, want)
			}
		}
	}
	wantValues(t, testScope{"d": scope["d"], "g": frame.Integers(100)}, map[string]string{
		// The column hides the document's name, but not within another frame's step or after a pronoun.
		`summarise(tibble(g = 1:2), k = sum(g) + .env$g + max(pull(d, g)), .by = g)$k`: "600 601",
		`summarise(tibble(g = 1:2), k = tibble(a = g)$a, .by = g)$k`:                   "1 2",
	})
	wantValues(t, scope, map[string]string{
		`levels(droplevels(factor(c(900, 3, NA, 3), 1000:1)))`:            "900 3",
		`count(tibble(f = factor(c(NA, 3, 900, 3), 1000:1)), f)$n`:        "1 2 1",
		`summarise(tibble(g = c(1, 1, 2)), k = n() + nrow(d), .by = g)$k`: "2002 2001",
	})
}

// The values are dplyr's.
func TestAStepWithinAnotherSeesItsColumns(t *testing.T) {
	scope := testScope{"y": frame.Integers(0)}
	scope["d"] = scope.eval(t, "tibble(g = c(1, 1, 2), x = c(1, 2, 4), y = c(1, 2, 3))")
	scope["e"] = scope.eval(t, "tibble(x = 1:5, h = x %% 2)")
	wantValues(t, scope, map[string]string{
		`summarise(d, k = nrow(filter(e, x > max(y))), .by = g)$k`:                "3 2",
		`summarise(d, k = nrow(filter(e, x > max(y), .by = h)), .by = g)$k`:       "3 2",
		`summarise(d, k = nrow(filter(e, x > max(g))))$k`:                         "3",
		`summarise(d, across(y, ~ nrow(filter(e, x > max(.x)))), .by = g)$y`:      "3 2",
		`summarise(d, k = sum(mutate(e, across(x, ~ .x * max(y)))$x), .by = g)$k`: "30 45",
		`summarise(d, tibble(n = n()), .by = g)$n`:                                "2 1",
		`summarise(d, k = sum(tibble(a = 1, r = a * row_number())$r), .by = g)$k`: "3 1",
		`summarise(d, k = ncol(tibble(pick(everything()))), .by = g)$k`:           "2 2",
	})
}

func BenchmarkSmallGroups(b *testing.B) {
	scope := smallGroups(b, 100_000)
	for _, step := range groupedSteps {
		b.Run(step, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				scope.eval(b, "d |> group_by(g) |> "+step)
			}
		})
	}
}

// A step's allocations stand for its work, and unlike its time they are the same in every run.
func TestGroupsCostNoMoreThanTheirRows(t *testing.T) {
	allocated := func(scope testScope, step string) uint64 {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		scope.eval(t, "d |> group_by(g) |> "+step)
		runtime.ReadMemStats(&after)
		return after.TotalAlloc - before.TotalAlloc
	}
	const rows, bytesEach = 4000, 3000
	scope := smallGroups(t, rows)
	for _, step := range groupedSteps {
		if got := allocated(scope, step) / rows; got > bytesEach {
			t.Errorf("%s allocates %d bytes for each row", step, got)
		}
	}
}
