package engine

import (
	"context"

	"report/engine/internal/document/compose"
)

type (
	// Book is what a course tells a lesson that was written as a chapter of a book, in Options.Book.
	Book = compose.Book
	// Finder gives what a name stands for in some page.
	Finder = compose.Finder
	// Target is where a reference leads, and what it may say.
	Target = compose.Target
)

// IsChapter reports whether the document is an R Markdown or Quarto file whose title is its numbered opening heading.
func (d *Document) IsChapter(ctx context.Context, options Options) bool {
	defer guard(new(error)) // a build reports it
	return d.loaded.IsChapter(ctx, options)
}

// Finder finds the sections, figures, tables and equations of the page that the options make.
func (d *Document) Finder(options Options) Finder { return d.loaded.Finder(options) }

// Targets lists the names that such a Finder finds, other than those of the figures and tables that R code makes.
func (d *Document) Targets(ctx context.Context, options Options) []string {
	defer guard(new(error)) // a build reports it
	return d.loaded.Targets(ctx, options)
}
