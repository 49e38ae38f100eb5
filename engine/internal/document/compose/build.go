package compose

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"report/engine/base/diag"
	"report/engine/frame"
	"report/engine/internal/document/edition"
	"report/engine/internal/document/r/knit"
	"report/engine/internal/document/r/script"
	"report/engine/internal/document/render"
	"report/engine/internal/document/scope"
	"report/engine/internal/files/project"
	"report/engine/internal/lang/expr"
	"report/engine/internal/lang/inline"
	"report/engine/internal/lang/markdown"
	"report/engine/internal/lang/spec"
	"report/templates"
)

// The formats.
const (
	Page   = "page"
	Slides = "slides"
)

// Options says which of a document's possible outputs is wanted. The zero value
// asks for what the spec says.
type Options struct {
	Params  map[string]string       // values for parameters, as typed
	Data    map[string]project.File // replacements for the sources of data sets
	Edition string
	Format  string // by default a page, unless the spec lists only slides
	// Profiles turns on Quarto's profiles, for blocks with when-profile or unless-profile.
	Profiles []string
	// Results asks for Output.Results.
	Results bool
	// Index asks for Output.Listed.
	Index bool
	// Timeout, if set, fails a build that takes longer.
	Timeout time.Duration
	// AllowR, if set, lets the document's R code run, with all the rights of this program.
	AllowR *knit.Runner
	// Cache, if set, shares work with other builds that use it.
	Cache      *scope.Cache
	Navigation templates.Navigation
	Book       Book
	// AddressOf, if set, gives the address of the page that a project's file becomes, or "".
	AddressOf func(path string) string
	// Reaches, if set beside AddressOf, reports whether another link of a .Rmd or .qmd file will find something.
	Reaches func(link string) bool
	// Script is added to the page, and may call the server that the page comes from.
	Script string
}

// Output is what a build gives. One that fails still has its Warnings and Inputs.
type Output struct {
	HTML     []byte
	Warnings []*diag.Problem
	// Withheld is the number of blocks that a fuller edition would show.
	Withheld int
	// Inputs is every file that the page depends on.
	Inputs  []project.File
	Results []Result
	// Listed has the values of the spec's `index`, and WithheldParams the parameters that only hidden blocks use.
	Listed         []Listed
	WithheldParams []string
}

// build is one evaluation of a document.
type build struct {
	*Document
	options  Options
	resolver *scope.Resolver
	env      expr.Env
	outline  *edition.Outline
	writer   *render.Writer
	embedded []project.File
	script   *script.Script // the R shown so far
	toFold   []string       // its statements that await a fold
	isExport bool
	filled   map[*markdown.Directive]directive // those that have awaited their parameters

	// What the page has shown so far: its directives' results, its inline values, and the names that each directive
	// has looked up.
	shown  []Result
	quotes []expr.Quote
	uses   map[*markdown.Directive][]string
	hidden map[string]bool // the names that hidden blocks define, once isHidden has looked

	knitting  *knitting
	first     *build   // of the first load, if this is of the second
	chunkUses []string // the names that the edition's R code has used
}

// start prepares to evaluate the document's names.
func (d *Document) start(ctx context.Context, options Options) (*build, error) {
	options.Edition = cmp.Or(options.Edition, d.Edition())
	options.Format = cmp.Or(options.Format, d.Formats()[0])
	options.Cache = cmp.Or(options.Cache, &scope.Cache{})
	overrides := scope.Overrides{Params: options.Params, Data: options.Data}
	resolver, err := d.names.NewResolver(ctx, overrides, options.Cache)
	b := &build{Document: d, options: options, resolver: resolver, uses: map[*markdown.Directive][]string{}}
	b.filled = map[*markdown.Directive]directive{}
	b.env, _ = resolver.Trace()
	b.env.Quoted = func(quote expr.Quote) { b.quotes = append(b.quotes, quote) }
	resolver.Choose(scope.Edition, options.Edition, edition.Editions())
	resolver.Choose(scope.Format, options.Format, []string{Page, Slides})
	resolver.FromR = b.frameFromR
	if _, stop := errors.AsType[unreadable](d.specErr); stop {
		return b, d.specErr
	}
	if !slices.Contains(edition.Editions(), options.Edition) {
		err = errors.Join(err, diag.Unknown(diag.Pos{}, "edition", options.Edition, edition.Editions()))
	}
	if options.Format != Page && options.Format != Slides {
		err = errors.Join(err, diag.Unknown(diag.Pos{}, "format", options.Format, []string{Page, Slides}))
	}
	if err != nil {
		return b, errors.Join(d.specErr, diag.At(diag.Pos{File: d.File.Name()}, err))
	}
	return b, nil
}

// Edition gives the edition that a plain build makes.
func (d *Document) Edition() string {
	if !slices.Contains(edition.Editions(), d.Spec.Edition) {
		return edition.Student
	}
	return d.Spec.Edition
}

// Formats lists what a plain build makes.
func (d *Document) Formats() []string {
	unwanted := func(format string) bool { return !slices.Contains(d.Spec.Format, format) }
	formats := slices.DeleteFunc([]string{Page, Slides}, unwanted)
	if len(formats) == 0 {
		return []string{Page}
	}
	return formats
}

func (b *build) makeOutline(narratives []*markdown.File) (err error) {
	chapter, numberSections := b.numbering()
	b.outline, err = edition.New(narratives, edition.Options{
		Edition: b.options.Edition, Chapter: chapter, NumberSections: numberSections, Env: b.env,
		Audience: b.audience(), TakeTitle: b.dialect.Foreign() && b.Spec.Title.Value == "",
	})
	b.resolver.Give(scope.TotalPoints, frame.Doubles(b.outline.Points))
	b.writer = &render.Writer{
		Env: b.env, Outline: b.outline, Slides: b.options.Format == Slides, Works: b.works, Classes: b.classes,
		Directive: b.directiveHTML, Address: b.address,
		Dialect: b.dialect, Deck: b.deck(), Metadata: b.metadata, Elsewhere: b.elsewhere,
		Locate: func(name diag.Text) (project.File, error) {
			file, err := b.locate(name)
			if err == nil {
				b.embedded = append(b.embedded, file)
			}
			return file, err
		},
	}
	return errors.Join(err, b.checkFilters(narratives))
}

// Build makes one page or deck. The error lists every mistake.
func (d *Document) Build(ctx context.Context, options Options) (*Output, error) {
	b, err := d.start(ctx, options)
	output := &Output{}
	if err == nil {
		b, err = b.knitted()
	}
	if err == nil {
		b.resolver.EarlyChecksums = true
		err = errors.Join(d.specErr, b.makeOutline(b.narratives), b.write(output))
	}
	if err = b.finish(output, errors.Join(err, b.narrativeMistakes())); err != nil {
		output.HTML, output.Results = nil, nil
	}
	return output, err
}

func (b *build) write(output *Output) error {
	page, err := b.page()
	if err = errors.Join(err, b.writer.Err(), b.reviewQuotes(), checkAnswers(b.answers())); err != nil {
		return err
	}
	output.Withheld = len(b.outline.Withheld)
	if b.options.Results {
		if output.Results, err = b.results(); err != nil {
			return err
		}
	}
	if b.options.Results || b.options.Index {
		if err := b.list(output); err != nil {
			return err
		}
	}
	if b.options.Results && output.Listed != nil {
		output.Results = append(output.Results, indexResult(output.Listed))
	}
	if output.HTML, err = page.HTML(); err != nil {
		return err
	}
	return b.outline.CheckPage(output.HTML)
}

// finish notes what the build used and warned of, and puts its problems in order.
func (b *build) finish(output *Output, err error) error {
	output.Inputs = distinctFiles(slices.Concat(b.Sources(), b.resolver.Files, b.embedded))
	output.Warnings = b.explain(diag.Join(slices.Concat(b.warnings, b.resolver.Warnings)))
	if first := b.first; first != nil {
		output.Inputs = distinctFiles(slices.Concat(output.Inputs, first.embedded))
		output.Warnings = append(first.explain(diag.Join(first.resolver.Warnings)), output.Warnings...)
	}
	return b.whyStopped(b.env.Context, err)
}

func (b *build) directiveHTML(at *markdown.Directive) (string, error) {
	read := b.directives[at]
	if read == nil { // its mistake is already listed
		return "", nil
	}
	earlier := len(b.shown)
	written, uses, err := b.tracedHTML(read)
	b.uses[at], read = uses, b.directive(at)
	if err == nil {
		err = b.review(at, written, b.shown[earlier:])
	}
	if err == nil {
		written, err = b.withCode(at, read, uses, written)
	}
	return written, diag.At(at.Command.Pos, err)
}

// shared is a table or a figure, with what went into its words.
type shared[T any] struct {
	made   T
	typed  []string // the author's own labels and notes, as they read
	quotes []expr.Quote
}

// share gives what a table or a figure makes, from an earlier build if it used nothing that has changed.
func share[T any](
	b *build, source string, at *markdown.Directive, compute func(spec.Host) (T, error),
) (*shared[T], error) {
	result := b.resolver.Remember(source, at.Command.Pos, func(env expr.Env, result *scope.Result) {
		own := &shared[T]{}
		env.Quoted = func(quote expr.Quote) { own.quotes = append(own.quotes, quote) }
		result.Value = own
		own.made, result.Err = compute(spec.Host{
			Env: env,
			Label: func(text diag.Text) (string, error) {
				label, err := inline.Label(env, withoutComments(text))
				own.typed = append(own.typed, label)
				return label, err
			},
			Markdown: func(text diag.Text) (string, error) {
				// Text with values, references or macros depends on its page, so it cannot be cached.
				result.Unshared = result.Unshared || strings.ContainsAny(text.Value, "{@[$\\<`")
				html := b.writer.Line(text)
				own.typed = append(own.typed, render.PlainText(html))
				return html, nil
			},
		})
	})
	lookUp(b.env, result.Uses())
	own := result.Value.(*shared[T])
	b.quotes = append(b.quotes, own.quotes...)
	return own, result.Err
}

// address turns a link to a lesson's source into a link to its page, whose name depends on the edition released.
func (b *build) address(link diag.Text) string {
	if b.options.AddressOf == nil {
		return ""
	}
	address := ""
	if file, err := b.locate(link); err == nil {
		address = b.options.AddressOf(file.Path)
	}
	// Quarto and bookdown copy a linked file into their site, so their authors count on that.
	if address == "" && b.dialect.Foreign() && b.options.Reaches != nil && !b.options.Reaches(link.Value) {
		b.env.Warnf(link.Pos, "the site has no %s, so this link leads nowhere; link to a lesson in course.yaml, "+
			"or, if readers may have the file, copy it into the output folder before the build", link.Value)
	}
	return address
}
