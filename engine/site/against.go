package site

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"report/engine"
	"report/engine/base/diag"
	"report/engine/base/lists"
	"report/engine/base/number"
	"report/engine/internal/document/results"
)

// ResultsVersion is the format of the results files that this release writes. It reads every earlier one.
const ResultsVersion = results.Version

// StoredResults is a results file, against which a later run is checked.
type StoredResults struct {
	name string
	file results.File
}

// ReadResults reads a file that Run.ResultsFile has named.
func ReadResults(file string) (*StoredResults, error) {
	content, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	stored, err := results.Decode(content)
	return &StoredResults{file, stored}, diag.At(diag.Pos{File: file}, err)
}

// Compare lists what has moved in a run that asked for Results, and sums that up in a verdict.
func (s *StoredResults) Compare(summary Summary, _ Run) (differences []*engine.Problem, verdict string) {
	expected := s.file
	stored := summary.plan.renamed(s.file.Reports)
	expected.Reports = slices.DeleteFunc(stored, summary.plan.leavesAside(summary.Results))
	for _, difference := range expected.Compare(summary.Results) {
		differences = append(differences, &engine.Problem{Pos: diag.Pos{File: s.name}, Message: difference})
	}
	var lines []string
	aside := len(s.file.Reports) - len(expected.Reports)
	sameEdition := func(report results.Report) bool { return report.Edition == summary.Results[0].Edition }
	switch {
	case aside > 0 && len(summary.Results) > 0 && !slices.ContainsFunc(s.file.Reports, sameEdition):
		lines = append(lines, fmt.Sprintf("%s was stored with --edition %s; give check the same",
			s.name, s.file.Reports[0].Edition))
	case aside > 0:
		lines = append(lines, "not compared: "+number.Counted(aside, "stored report")+" that this call leaves out")
	}
	covered := "number"
	if s.file.Version == 1 {
		covered = "number of a model or a named table"
		lines = append(lines, s.name+" has format 1, which does not cover inline values, prints, tables without "+
			"a name, figures or downloads; to cover them, store it again with `report build --results`")
	}
	if len(differences) == 0 {
		return nil, strings.Join(append(lines, "no "+covered+" has moved since "+s.name), "\n")
	}
	return differences, strings.Join(append(lines, number.Counted(len(differences), "difference")+
		"; if that is intended, store the results again with `report build --results`"), "\n")
}

// renamed gives the stored reports of a batch their present names. A name follows from the parameters that the text
// shows, so it can change while the report stays the same one.
func (p *Plan) renamed(stored []results.Report) []results.Report {
	key := func(document, edition, name string, params map[string]string) string {
		return fmt.Sprintf("%q %s %t %q", document, edition, strings.HasSuffix(name, "-slides.html"), params)
	}
	names, isPlanned := map[string]string{}, map[string]bool{}
	for _, page := range p.Pages {
		if isPlanned[page.Name] = true; page.InBatch() {
			for _, document := range []string{page.document.file.Path, ""} { // format 1 does not say which
				names[key(document, page.options.Edition, page.Name, page.options.Params)] = page.Name
			}
		}
	}
	return lists.Map(stored, func(report results.Report) results.Report {
		name := names[key(report.Document, report.Edition, report.Output, report.Params)]
		if name != "" && !isPlanned[report.Output] {
			report.Output = name
		}
		return report
	})
}

// leavesAside gives the test for a stored report that was not built only because the call did not ask for it: it is
// another shard's, or of another edition, format, row or document. Any other that was not built is gone.
func (p *Plan) leavesAside(built []results.Report) func(results.Report) bool {
	isBuilt, isPlanned, editions := map[string]bool{}, map[string]bool{}, map[string]bool{}
	documents := map[string]*document{}
	for _, report := range built {
		isBuilt[report.Output] = true
	}
	for _, page := range p.Pages {
		isPlanned[page.Name], editions[page.options.Edition] = true, true
		documents[page.document.file.Path] = page.document
	}
	first := p.Pages[0].document
	return func(stored results.Report) bool {
		own := documents[stored.Document]
		switch {
		case isPlanned[stored.Output]:
			return !isBuilt[stored.Output]
		case !editions[stored.Edition], p.request.Format != "" && stored.Format != p.request.Format:
			return true
		case own == nil && stored.Document != "":
			file := engine.File{Project: first.file.Project, Path: stored.Document}
			return !p.found.hasFolder && file.Exists()
		case own == nil && !p.found.hasFolder && len(p.Pages) == 1 && !p.Pages[0].InBatch():
			return true // format 1 does not say which document it is of
		}
		return !cmp.Or(own, first).agrees(stored.Params, p.request.Params)
	}
}
