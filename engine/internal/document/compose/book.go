package compose

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"report/engine/internal/document/edition"
	"report/engine/internal/document/render"
	"report/engine/internal/lang/spec"
)

// Target is where a reference leads, and what it may say.
type Target = render.Target

// Finder gives what a name stands for in some page.
type Finder func(ctx context.Context, name string) (Target, bool)

// Book is what a course tells a lesson that was written as a chapter of a book.
type Book struct {
	// Chapter is the lesson's number, unless its spec has one.
	Chapter string
	// Find looks for a name in the other lessons.
	Find Finder
}

// IsChapter reports whether the document's title is its opening heading, and that is to be numbered.
func (d *Document) IsChapter(ctx context.Context, options Options) bool {
	if !d.dialect.Foreign() {
		return false
	}
	b, err := d.start(ctx, options)
	if err != nil {
		return false
	}
	_ = b.makeOutline(d.narratives) // the lesson's own build lists its mistakes
	return b.outline.Title.Node != nil && !b.outline.Title.Attributes().Has("unnumbered")
}

// numbering gives the number of the chapter, and whether sections have numbers. In a book they do by default.
func (b *build) numbering() (chapter string, sections bool) {
	inBook := b.options.Book.Chapter != "" && b.header != nil && b.header.Get("number-sections").Shape == spec.Empty
	return cmp.Or(b.Spec.Chapter, b.options.Book.Chapter), b.Spec.NumberSections || inBook
}

func (b *build) elsewhere(name string) (Target, bool) {
	if b.options.Book.Find == nil {
		return Target{}, false
	}
	return b.options.Book.Find(b.env.Context, name)
}

// Finder gives a Finder for the page that the options make. It does its work when first asked.
func (d *Document) Finder(options Options) Finder {
	options.Book.Find = nil // two headings could otherwise refer to each other for ever
	var mutex sync.Mutex
	known := map[bool]map[string]Target{}
	return func(ctx context.Context, name string) (Target, bool) {
		// Chunks make figures and tables, so only R's output tells the numbers of those.
		word := edition.WordFor(name)
		needsR := word == "Figure" || word == "Table"
		if needsR && !d.mentions(strings.TrimRight(name[len("fig-"):], "-0123456789")) {
			return Target{}, false
		}
		mutex.Lock()
		defer mutex.Unlock()
		targets := known[needsR]
		if targets == nil {
			if targets = d.targets(ctx, options, needsR); ctx.Err() == nil {
				known[needsR] = targets
			}
		}
		target, found := targets[name]
		return target, found
	}
}

// Targets lists what a Finder finds, other than what R code makes.
func (d *Document) Targets(ctx context.Context, options Options) []string {
	options.Book.Find = nil
	return slices.Collect(maps.Keys(d.targets(ctx, options, false)))
}

func (d *Document) mentions(word string) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(d.sources)), func(s source) bool {
		return path.Base(s.file.Path) != spec.CourseFile && strings.Contains(s.text.Value, word)
	})
}

// targets lists what the page names. A lesson that cannot be built names nothing, and its own build says why.
func (d *Document) targets(ctx context.Context, options Options, withR bool) map[string]Target {
	targets := map[string]Target{}
	b, err := d.start(ctx, options)
	if err == nil && withR {
		b, err = b.knitted()
	}
	if err != nil {
		return targets
	}
	_ = b.makeOutline(b.narratives)
	for name := range b.outline.Targets {
		targets[name], _ = b.writer.Target(name)
	}
	return targets
}
