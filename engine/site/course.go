package site

import (
	"context"
	"net/url"
	"path/filepath"
	"slices"

	"report/engine/internal/document/compose"
	"report/engine/internal/document/edition"
	"report/templates"
)

// link gives a course's index its list of lessons, and each lesson's pages their neighbours.
func link(ctx context.Context, index *Page, lessons [][]*Page) {
	// A title with a mistake is reported by its own page.
	course, _, _ := index.document.Titles(ctx, index.options)
	titles := make([]string, len(lessons))
	bySource := map[string]*Page{index.document.file.Path: index}
	index.leadLinks(bySource)
	for i, pages := range lessons {
		first := pages[0]
		bySource[first.document.file.Path] = first
		lesson := templates.Lesson{}
		titles[i], lesson.Subtitle, _ = first.document.Titles(ctx, first.options)
		lesson.Link = linkTo(first, titles[i], index)
		if first.plain && first.options.Edition != edition.Student {
			lesson.Edition = first.options.Edition
		}
		for _, other := range pages[1:] {
			title := "Slides"
			if other.options.Format != compose.Slides {
				title, _, _ = other.document.Titles(ctx, other.options)
			}
			lesson.Others = append(lesson.Others, linkTo(other, title, index))
		}
		isOtherReport := func(page *Page) bool { return page.Report != first.Report }
		index.lessons = append(index.lessons, slices.DeleteFunc(slices.Clone(pages), isOtherReport))
		index.options.Navigation.Lessons = append(index.options.Navigation.Lessons, lesson)
	}
	bind(ctx, lessons)
	for i, pages := range lessons {
		for _, page := range pages {
			page.isSearched = page.Report == pages[0].Report
			page.leadLinks(bySource)
			navigation := &page.options.Navigation
			navigation.Course = linkTo(index, course, page)
			if i > 0 {
				navigation.Previous = linkTo(lessons[i-1][0], titles[i-1], page)
			}
			if i+1 < len(lessons) {
				navigation.Next = linkTo(lessons[i+1][0], titles[i+1], page)
			}
		}
	}
}

// leadLinks makes the page's links to source files lead to their pages.
func (p *Page) leadLinks(bySource map[string]*Page) {
	p.options.AddressOf = func(source string) string {
		if to := bySource[source]; to != nil {
			return linkTo(to, "", p).URL
		}
		return ""
	}
}

func linkTo(to *Page, title string, from *Page) templates.Link {
	return templates.Link{Title: title, URL: address(from.Name, to.Name)}
}

// address gives the URL by which one file links to another, or "" if that has no name.
func address(from, to string) string {
	way, err := filepath.Rel(filepath.Dir(from), to)
	if err != nil || to == "" {
		return ""
	}
	return (&url.URL{Path: filepath.ToSlash(way)}).String()
}
