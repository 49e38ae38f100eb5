package site

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"report/engine"
	"report/engine/base/diag"
	"report/engine/base/lists"
	"report/engine/internal/document/edition"
	"report/engine/internal/parallel"
	"report/templates"
)

// A course's index holds the text of its lessons, to search it. That text is read from the finished pages that the
// index links to, so it has nothing that their editions leave out. The first report of a batch stands for them all.

const indexName = "index.html"

// reading is what the build of a lesson's page leaves for the index.
type reading struct {
	text   templates.LessonText
	inputs []engine.File
	err    error
}

// IsIndex reports whether the page is the index of a course.
func (p *Page) IsIndex() bool { return p.lessons != nil }

// ReadLessons builds, in memory, the pages that an index searches and that are not yet built. It gives the inputs and
// the mistakes of all of them. An index that is built before this has only the text of the lessons built so far.
func (p *Page) ReadLessons(ctx context.Context, cache *engine.Cache) (inputs []engine.File, err error) {
	pages := slices.Concat(p.lessons...)
	parallel.Each(len(pages), func(i int) {
		if pages[i].read.Load() == nil && ctx.Err() == nil {
			_, _ = pages[i].Build(ctx, engine.Options{Cache: cache}) // which keeps what it has read
		}
	})
	var problems []error
	for _, page := range pages {
		if read := page.read.Load(); read != nil {
			inputs, problems = append(inputs, read.inputs...), append(problems, read.err)
		}
	}
	return inputs, errors.Join(problems...)
}

// searchedTexts gives an index the text of each lesson.
func (p *Page) searchedTexts() []templates.LessonText {
	return lists.Map(p.lessons, func(pages []*Page) templates.LessonText {
		return lessonText(pages, p.options.Edition, func(page *Page) string { return address(p.Name, page.Name) })
	})
}

// lessonText joins the text of a lesson's page and slides, for an index of this edition. Of the slides it keeps only
// what the page lacks.
func lessonText(pages []*Page, indexEdition string, addressOf func(*Page) string) templates.LessonText {
	key := pages[0].document.releaseOf(pages[0].options.Edition)
	text, known := templates.LessonText{Key: key}, map[string]bool{}
	isKnown := func(line string) bool { return known[line] }
	for _, page := range pages {
		read := page.read.Load()
		// A course can release solutions, but an instructor's page in its list is more likely a slip.
		if read == nil || page.options.Edition == edition.Instructor && indexEdition != edition.Instructor {
			continue
		}
		text.Title = cmp.Or(text.Title, read.text.Title)
		for _, passage := range read.text.Passages {
			passage.Page = addressOf(page)
			passage.Lines = slices.DeleteFunc(slices.Clone(passage.Lines), isKnown)
			if len(passage.Lines) > 0 || passage.Heading != "" && !isKnown(passage.Heading) {
				text.Passages = append(text.Passages, passage)
			}
		}
		for _, passage := range read.text.Passages {
			known[passage.Heading] = true
			for _, line := range passage.Lines {
				known[line] = true
			}
		}
	}
	return text
}

// amendIndexes gives the text of the lessons that were written to their published index, where that was not: they were
// built alone, or it has failed. It would otherwise keep an answer that has since been put in a solution.
func (r *runner) amendIndexes() error {
	if r.Output == Stdout || r.Shards > 1 { // another shard may be writing the index
		return nil
	}
	lessonsOf := map[string]map[string][]*Page{} // by the index's path, then by key
	for i, page := range r.pages {
		outcome := r.outcomes[i]
		if page.published == "" || outcome.Err != nil {
			continue
		}
		folder, isInPlace := strings.CutSuffix(outcome.Path, filepath.FromSlash(page.published))
		index, key := folder+indexName, page.document.release()
		switch {
		case !isInPlace:
		case page.IsIndex(): // which follows its lessons
			delete(lessonsOf, index)
		case page.isSearched && lessonsOf[index] == nil:
			lessonsOf[index] = map[string][]*Page{key: {page}}
		case page.isSearched:
			lessonsOf[index][key] = append(lessonsOf[index][key], page)
		}
	}
	var problems []error
	for index, lessons := range lessonsOf {
		problems = append(problems, r.amendIndex(index, lessons))
	}
	return errors.Join(problems...)
}

// amendIndex puts each lesson's text in place of that of its own edition, or of a fuller one that has been withdrawn.
func (r *runner) amendIndex(index string, lessons map[string][]*Page) error {
	withdrawn := map[string][]*Page{}
	for _, pages := range lessons {
		for _, key := range pages[0].document.withdrawnReleases() {
			withdrawn[key] = pages
		}
	}
	inCourse := func(page *Page) string { return address(indexName, page.published) }
	return amend(index, func(key string) *templates.LessonText {
		pages := lessons[key]
		if withdrawn[key] != nil {
			pages = withdrawn[key]
			message := "a withdrawn edition of " + pages[0].Source() + " is still listed; build the course to remove it"
			warning := &diag.Problem{Pos: diag.Pos{File: index}, Warning: true, Message: message}
			r.summary.Warnings = append(r.summary.Warnings, warning)
		}
		if pages == nil {
			return nil
		}
		text := lessonText(pages, edition.Student, inCourse)
		text.Key = key // which says what the index lists
		return &text
	})
}

// forgetLessons empties the search of the index in a folder, until that is built again.
func forgetLessons(folder string) error {
	empty := func(key string) *templates.LessonText { return &templates.LessonText{Key: key} }
	return amend(filepath.Join(folder, indexName), empty)
}

// amend changes the lessons' texts in a file, if that is a course's published index.
func amend(index string, change func(key string) *templates.LessonText) error {
	to := DestinationOf(index)
	proof := stampOf(os.DirFS(to.Folder), to.Name)
	if proof.place != digest([]byte(indexName)) {
		return nil
	}
	html, err := os.ReadFile(index)
	if err == nil {
		html = templates.ReplaceLessonTexts(bytes.Replace(html, proof.tag(), nil, 1), change)
		_, err = to.Save(proof.on(html))
	}
	return err
}
