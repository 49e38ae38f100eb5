package site

import (
	"fmt"
	"strings"

	"report/engine"
	"report/engine/base/lists"

	"report/engine/base/number"
	"report/engine/internal/document/results"
)

// Summary counts a run's pages.
type Summary struct {
	Total, Failed, Unchanged int
	// Withheld is the most blocks that any page left out.
	Withheld int
	Results  []results.Report
	// Warnings holds those of the run itself, and each warning of a batch once, with the reports that it is about.
	Warnings []*engine.Problem
	// Removed lists the pages that a course has withdrawn, and Indexes those that Run.Index has added.
	Removed, Indexes []string

	plan *Plan
}

// Lines says what a user should know at the end of the run.
func (s Summary) Lines() (lines []string) {
	if s.plan != nil {
		lines = s.plan.found.passedOverLines()
	}
	for _, path := range s.Removed {
		lines = append(lines, "removed "+path+", which the course has withdrawn")
	}
	for _, path := range s.Indexes {
		lines = append(lines, "listed them in "+path)
	}
	if s.Withheld > 0 {
		where := ""
		if s.Total > 1 {
			where = " at most from a page"
		}
		lines = append(lines, "left out "+number.Counted(s.Withheld, "block")+where+
			"; --edition solutions, instructor or all builds the fuller editions")
	}
	if s.Total == 1 {
		return lines
	}
	line := fmt.Sprintf("%s of %s built", number.Count(s.Total-s.Failed), number.Counted(s.Total, "page"))
	if s.Unchanged > 0 {
		line += " (" + number.Count(s.Unchanged) + " unchanged)"
	}
	if s.Failed > 0 {
		line += ", " + number.Count(s.Failed) + " failed"
	}
	return append(lines, line)
}

// batchWarnings gives each warning of a batch's pages once, and ends it with the pages that have it.
func batchWarnings(outcomes []Outcome) (distinct []*engine.Problem) {
	about, pages := map[engine.Problem][]*Page{}, map[*document]int{}
	for _, outcome := range outcomes {
		if outcome.Page == nil || !outcome.Page.InBatch() {
			continue
		}
		pages[outcome.Page.document]++
		for _, warning := range outcome.Warnings {
			if about[*warning] == nil {
				distinct = append(distinct, new(*warning))
			}
			about[*warning] = append(about[*warning], outcome.Page)
		}
	}
	for _, warning := range distinct {
		const fewEnoughToList = 5
		own := about[*warning]
		if len(own) > fewEnoughToList && len(own) == pages[own[0].document] {
			warning.Message += " (in all " + number.Counted(len(own), "page") + ")"
		} else {
			warning.Message += " (in " + strings.Join(lists.Map(own, (*Page).Label), ", ") + ")"
		}
	}
	return distinct
}
