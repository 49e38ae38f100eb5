package fitting

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"report/engine/base/lists"
	"report/engine/base/number"
	"report/engine/internal/fitting/design"
	"report/engine/internal/stats/glm"
)

// Notes gives what a reader must know to read the coefficients, in short sentences:
// the event, the reference levels, the rows left out, and what could not be estimated.
func (m *Model) Notes() []string {
	return sentences(append([]string{m.Outcome.Note, referenceNote(m.columns)}, m.TableNotes()...))
}

// TableNotes is Notes for a table that shows the reference levels as rows.
func (m *Model) TableNotes() []string {
	return sentences(slices.Concat([]string{m.Outcome.Note}, m.RowNotes(), m.about.Notes, m.Cautions()))
}

// Cautions names the coefficients that are separated or aliased.
func (m *Model) Cautions() []string {
	return sentences(lists.Map([]string{m.separationCaution(), m.aliasCaution()}, func(caution string) string {
		if caution == "" {
			return ""
		}
		return strings.ToUpper(caution[:1]) + caution[1:] + "."
	}))
}

func (m *Model) warnings() []string {
	return sentences(append([]string{m.separationCaution()}, m.about.Warnings...))
}

// sentences leaves out the empty and the repeated.
func sentences(notes []string) []string {
	var kept []string
	for _, note := range notes {
		if note != "" && !slices.Contains(kept, note) {
			kept = append(kept, note)
		}
	}
	return kept
}

func referenceNote(columns []design.Column) string {
	var levels []string
	for _, column := range columns {
		for _, part := range column.Parts {
			if part.Coding == design.Treatment {
				levels = append(levels, part.Variable.Title()+" = "+part.Variable.Levels[0])
			}
		}
	}
	levels = sentences(levels)
	if levels == nil {
		return ""
	}
	return plural(len(levels), "Reference level: ", "Reference levels: ") + strings.Join(levels, "; ") + "."
}

// RowNotes counts the rows that were left out.
func (m *Model) RowNotes() []string {
	if m.Dropped() > 0 && m.Spec.Rows != nil {
		return []string{number.Counted(m.Dropped(), "row") + " dropped, to match the rows of " + m.Spec.Rows.Name + "."}
	}
	return DroppedNotes(m.Dropped(), m.Sample.Rows)
}

// DroppedNotes counts the rows that were left out for missing values, if any were.
func DroppedNotes(dropped, used int) []string {
	if dropped <= 0 {
		return nil
	}
	return []string{number.Counted(dropped, "row") + " dropped for missing values; " + number.Count(used) + " used."}
}

func (m *Model) namesWith(statuses ...glm.Status) []string {
	var names []string
	for _, coef := range m.coefs {
		if slices.Contains(statuses, coef.Status) {
			names = append(names, coef.FullName())
		}
	}
	return names
}

func (m *Model) separationCaution() string {
	names := m.namesWith(glm.Infinite, glm.Undetermined)
	if names == nil {
		return ""
	}
	return "separation: the outcome is predicted perfectly in some rows, so there is no finite estimate for " +
		Enumerate(names) + "; " + cmp.Or(m.about.Remedy, "merge sparse levels or drop the term")
}

func (m *Model) aliasCaution() string {
	names := m.namesWith(glm.Aliased)
	if names == nil {
		return ""
	}
	return "not estimable, being aliased with earlier terms: " + Enumerate(names)
}

// MethodNotes says how the p-values and any intervals were found.
func (m *Model) MethodNotes(how Inference) []string {
	if !Has[Uncertain](m) {
		return sentences([]string{m.about.Estimator})
	}
	test := "Wald tests"
	switch {
	case Has[Penalised](m) && !how.Wald():
		test = "penalised likelihood-ratio tests"
	case m.Reference().IntervalDF != 0:
		test = "t tests"
	}
	notes := []string{m.about.Estimator}
	if m.Stepwise() {
		notes = append(notes, "The terms were selected stepwise, so the p-values are too small and the intervals "+
			"too narrow.")
	}
	if how.Level > 0 {
		notes = append(notes, strings.TrimSuffix(m.intervalNote(how), ".")+"; p-values from "+test+".")
	} else if Has[Penalised](m) {
		notes = append(notes, "P-values from "+test+".")
	}
	return sentences(notes)
}

// Disagreements explains the estimates whose interval and p-value fall on different sides of significance.
func (m *Model) Disagreements(estimates []Estimate, how Inference) []string {
	noEffect := 0.0
	if how.Exponentiate {
		noEffect = 1
	}
	var names []string
	for _, e := range estimates {
		excludes := e.Low > noEffect || e.High < noEffect
		known := !slices.ContainsFunc([]float64{e.P, e.Low, e.High}, math.IsNaN)
		if known && excludes != (e.P < 1-how.Level) {
			names = append(names, e.FullName())
		}
	}
	if names == nil {
		return nil
	}
	why := "the interval is from the normal distribution, and the p-value from Student's t"
	if m.profiled(how) {
		why = "the interval follows the likelihood, and the Wald p-value only approximates it, so trust the interval"
	}
	return []string{"For " + Enumerate(names) + " the interval and the p-value disagree: " + why + "."}
}

// TermNotes warns of the variables that act through more than one term, such as age and I(age^2).
func (m *Model) TermNotes() []string {
	var notes []string
	for _, input := range m.Inputs() {
		if users := m.termUsers(input); len(users) > 1 {
			names := lists.Map(users, func(v *design.Variable) string { return v.Name })
			notes = append(notes, Enumerate(names)+" change together with "+input+", "+
				"so none of their rows is its effect.")
		}
	}
	return notes
}

// termUsers lists the variables of the terms that read an input.
func (m *Model) termUsers(input string) []*design.Variable {
	return slices.DeleteFunc(m.users(input), func(v *design.Variable) bool { return slices.Contains(m.offsets, v) })
}

func (m *Model) intervalNote(how Inference) string {
	method := "profile-likelihood"
	switch {
	case m.Reference().IntervalDF != 0:
		method = "t"
	case !m.profiled(how):
		return m.waldNote(how.Level)
	case Has[Penalised](m):
		method = "penalised profile-likelihood"
	}
	return percent(how.Level) + " " + method + " intervals."
}

func (m *Model) waldNote(level float64) string {
	if Has[Profiler](m) && slices.ContainsFunc(m.everyCoefficient(), m.separated) {
		return percent(level) + " Wald intervals, but profile-likelihood where there is no finite estimate."
	}
	return percent(level) + " Wald intervals."
}

func percent(level float64) string { return number.Exact(100*level) + "%" }

func plural(n int, one, several string) string {
	if n == 1 {
		return one
	}
	return several
}

// Enumerate joins the first few names as a sentence does.
func Enumerate(names []string) string {
	const most = 8
	if len(names) > most {
		names = append(slices.Clone(names[:most-1]), fmt.Sprintf("%d more", len(names)-most+1))
	}
	last := len(names) - 1
	if last <= 0 {
		return strings.Join(names, "")
	}
	return strings.Join(names[:last], ", ") + " and " + names[last]
}
