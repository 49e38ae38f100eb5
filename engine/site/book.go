package site

import (
	"context"
	"strconv"
	"sync"

	"report/engine"
)

// book finds what a course's lessons name, for the references between them.
type book struct {
	pages   []*Page // the first of each lesson
	finders []engine.Finder

	listed sync.Once
	// owners has, for each name that is known without running R, the lessons that have it.
	owners map[string][]int
}

// bind numbers the lessons that are chapters of a book, and lets each page refer to what the other lessons name.
func bind(ctx context.Context, lessons [][]*Page) {
	b, chapters := &book{owners: map[string][]int{}}, 0
	for i, pages := range lessons {
		first, chapter := pages[0], ""
		if first.document.IsChapter(ctx, first.options) {
			chapters++
			chapter = strconv.Itoa(chapters)
		}
		for _, page := range pages {
			page.options.Book = engine.Book{Chapter: chapter}
			page.options.Book.Find = func(ctx context.Context, name string) (engine.Target, bool) {
				return b.find(ctx, name, i, page)
			}
		}
		b.pages, b.finders = append(b.pages, first), append(b.finders, first.document.Finder(first.options))
	}
}

// find looks for a name on behalf of a page of some lesson: where it is known to be, and else in all the others.
func (b *book) find(ctx context.Context, name string, lesson int, from *Page) (target engine.Target, found bool) {
	b.listed.Do(func() {
		for i, page := range b.pages {
			for _, name := range page.document.Targets(ctx, page.options) {
				b.owners[name] = append(b.owners[name], i)
			}
		}
	})
	isIn := func(other int) bool {
		if other != lesson {
			if target, found = b.finders[other](ctx, name); found {
				target.Address = address(from.Name, b.pages[other].Name) + target.Address
			}
		}
		return found
	}
	for _, other := range b.owners[name] {
		if isIn(other) {
			return target, true
		}
	}
	for other := range b.pages {
		if isIn(other) {
			break
		}
	}
	return target, found
}
