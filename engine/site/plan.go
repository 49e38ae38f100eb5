package site

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	"report/engine"
	"report/engine/internal/document/edition"
	"report/templates"
)

// AllEditions is the edition that asks for each of them.
const AllEditions = "all"

// Request says what to make of the documents.
type Request struct {
	Paths    []string // documents, or folders of them
	Edition  string   // by default each document's own
	Format   string   // by default each document's own
	Profiles []string // Quarto's
	Params   map[string]string
	Data     map[string]string // data set: file
	Each     string            // a data file with a set of parameters a row
	Timeout  time.Duration     // for each page; by default none
	// AllowR, if set, lets R code run, and makes pages of a folder's .Rmd and .qmd files.
	AllowR *engine.R
}

// options gives what a request asks of each of its documents.
func (d *Disk) options(request Request) engine.Options {
	params := map[string]string{}
	maps.Copy(params, request.Params)
	return engine.Options{
		Params: params, Data: d.DataFiles(request.Data), Edition: request.Edition, Format: request.Format,
		Timeout: request.Timeout, AllowR: request.AllowR, Profiles: request.Profiles,
	}
}

// Page is one output.
type Page struct {
	// Name is its path within an output folder.
	Name string
	// Report counts, from 0, the documents and the reports of batches. The
	// editions and formats of one report share a number.
	Report int

	document *document
	set      map[string]string
	options  engine.Options
	// plain is set where nobody chose the edition on the command line.
	plain bool
	// overridden is set where --set has changed its parameters from those of its row.
	overridden bool
	// published is its path within its course, if a plain build of that course makes it.
	published string
	// err is why the page cannot be built, where that is known in advance.
	err error

	// lessons has, for a course's index, the pages of each lesson that it searches.
	lessons [][]*Page
	// isSearched is set for those pages, whose builds leave their text in read.
	isSearched bool
	read       atomic.Pointer[reading]
}

// Plan is every page that a request makes.
type Plan struct {
	Pages []*Page

	disk    *Disk
	request Request
	options engine.Options
	reports int
	found   *search
	// defined holds those names of --set and --data that some document defines.
	defined map[string]bool
}

// Plan loads the documents and lists their pages, building nothing.
func (d *Disk) Plan(ctx context.Context, request Request) (*Plan, error) {
	found, err := d.find(request.Paths, request.AllowR != nil)
	if err != nil {
		return nil, err
	}
	plan := &Plan{disk: d, request: request, options: d.options(request), found: found, defined: map[string]bool{}}
	overrides := slices.AppendSeq(slices.Collect(maps.Keys(request.Params)), maps.Keys(request.Data))
	for _, g := range found.groups {
		for _, name := range overrides {
			defines := func(d document) bool { return d.Defines(name) }
			plan.defined[name] = plan.defined[name] || slices.ContainsFunc(g.documents, defines)
		}
	}
	for _, g := range found.groups {
		plan.addGroup(ctx, g)
	}
	return plan, ctx.Err()
}

func (p *Plan) editions() []string {
	if p.request.Edition == AllEditions {
		return edition.Editions()
	}
	return []string{p.request.Edition}
}

func (p *Plan) addGroup(ctx context.Context, g group) {
	// For each edition asked for, each document's pages.
	lessons := make([][][]*Page, len(p.editions()))
	for i := range g.documents {
		for edition, pages := range p.addDocument(ctx, &g.documents[i]) {
			lessons[edition] = append(lessons[edition], pages)
		}
	}
	if g.index == nil {
		return
	}
	for i, edition := range p.editions() {
		index := p.addPage(ctx, g.index, nil, edition, "")
		link(ctx, index, lessons[i])
	}
	p.reports++
}

func (p *Plan) addDocument(ctx context.Context, d *document) [][]*Page {
	chosen, err := p.disk.batchOf(ctx, d, p.request)
	formats := d.Formats()
	if p.request.Format != "" {
		formats = []string{p.request.Format}
	}
	byEdition := make([][]*Page, len(p.editions()))
	for row, set := range chosen.sets {
		for i, edition := range p.editions() {
			for _, format := range formats {
				page := p.addPage(ctx, d, set, edition, format)
				if page.overridden = chosen.overridden; page.overridden {
					page.published = ""
				}
				page.isSearched = row == 0 && d.Lesson() != ""
				page.err, byEdition[i] = cmp.Or(err, page.err), append(byEdition[i], page)
			}
		}
		p.reports++
	}
	return byEdition
}

func (p *Plan) addPage(ctx context.Context, d *document, set map[string]string, edition, format string) *Page {
	page := &Page{Report: p.reports, document: d, set: set, options: p.options, plain: edition == ""}
	page.options.Params, page.options.Data = applicable(p, d, p.options.Params), applicable(p, d, p.options.Data)
	page.options.Edition, page.options.Format = cmp.Or(edition, d.Edition()), format
	maps.Copy(page.options.Params, set)
	var name string
	name, page.err = d.OutputName(ctx, page.options, set)
	if page.err == nil {
		page.Name = path.Join(d.folder, name)
		if p.isPublished(ctx, page, name) {
			page.published = path.Join(path.Dir(d.Lesson()), name)
		}
	}
	p.Pages = append(p.Pages, page)
	return page
}

// applicable leaves out the overrides that are meant for other documents. One that
// no document defines stays, and so is reported.
func applicable[T any](p *Plan, d *document, overrides map[string]T) map[string]T {
	kept := map[string]T{}
	for name, value := range overrides {
		if d.Defines(name) || !p.defined[name] {
			kept[name] = value
		}
	}
	return kept
}

// InBatch reports whether the page is made from a row of a batch.
func (p *Page) InBatch() bool { return p.set != nil }

// Source names the file of the page's document.
func (p *Page) Source() string { return p.document.file.Name() }

// SameAs reports whether a page of another plan is the same report in the same edition and format, whatever its name.
func (p *Page) SameAs(other *Page) bool {
	return p.Source() == other.Source() && maps.Equal(p.set, other.set) &&
		p.options.Edition == other.options.Edition && p.options.Format == other.options.Format
}

// Label names the page in messages.
func (p *Page) Label() string {
	if p.Name != "" {
		return filepath.FromSlash(p.Name)
	}
	label := p.Source()
	for _, name := range slices.Sorted(maps.Keys(p.set)) {
		label += fmt.Sprintf(" %s=%q", name, p.set[name])
	}
	return label
}

// Build makes the page in memory. Of options it takes Cache, Results, Index, Reaches and Script.
func (p *Page) Build(ctx context.Context, options engine.Options) (*engine.Output, error) {
	own := p.options
	own.Cache, own.Results, own.Index, own.Script = options.Cache, options.Results, options.Index, options.Script
	own.Reaches = options.Reaches
	own.Navigation.Texts = p.searchedTexts()
	output, err := p.build(ctx, own)
	if p.isSearched && ctx.Err() == nil {
		p.read.Store(&reading{templates.ReadText(output.HTML), output.Inputs, err})
	}
	return output, err
}

func (p *Page) build(ctx context.Context, own engine.Options) (*engine.Output, error) {
	if p.err == nil {
		return p.document.Build(ctx, own)
	}
	if p.set != nil {
		return &engine.Output{Inputs: p.document.Sources()}, p.err
	}
	// Building finds the document's other mistakes too.
	output, err := p.document.Build(ctx, own)
	output.HTML = nil
	return output, errors.Join(p.err, err)
}
