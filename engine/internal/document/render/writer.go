// Package render writes the HTML of what an edition keeps of a narrative.
package render

import (
	"bytes"
	"errors"
	"html"
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	extensionast "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/renderer"
	goldmarkhtml "github.com/yuin/goldmark/renderer/html"

	"report/engine/base/diag"
	"report/engine/base/limit"
	"report/engine/internal/document/edition"
	"report/engine/internal/files/project"
	"report/engine/internal/lang/expr"
	"report/engine/internal/lang/markdown"
	"report/engine/internal/text/bib"
	"report/engine/internal/text/tex"
	"report/templates"
)

// Writer writes one page. It goes on after a problem, so that all are found at once.
type Writer struct {
	Env     expr.Env
	Outline *edition.Outline
	Slides  bool
	Deck    Deck
	// Dialect is that of the text being written, and between narratives that of the document.
	Dialect markdown.Dialect
	// Metadata gives the value of a key of the document's header.
	Metadata func(key string) diag.Text
	// Coloured is set once the author's text has chosen a colour.
	Coloured bool
	Works    map[string]*bib.Entry // nil without a bibliography
	Classes  []string              // those that the document's style sheets define
	Locate   func(diag.Text) (project.File, error)
	// Address, if set, gives the address of the page that a linked source file becomes, or "".
	Address func(diag.Text) string
	// Elsewhere, if set, finds a name in the other lessons of the course.
	Elsewhere func(name string) (Target, bool)
	// Directive gives the HTML of a directive.
	Directive func(*markdown.Directive) (string, error)

	out        buffer
	problems   []error
	reported   map[string]bool         // their messages
	warned     map[*markdown.File]bool // those whose own warnings have been given
	anyForeign bool
	macros     tex.Macros
	contents   []templates.Entry
	ids        map[string]int
	footnotes  footnotes
	cited      []*bib.Entry
	carried    int // bytes of images and fonts
	// quoting is set while a heading is repeated inside a link, where no link or footnote may stand.
	quoting        bool
	inLink, inText bool // the second within a (ref:name)
	// openTags lists the elements of raw HTML that the present block has left open.
	openTags []string
	// levels lists those of the headings that the text stands under.
	levels []int
}

// buffer is the writer that goldmark's own renderers need.
type buffer struct{ bytes.Buffer }

func (*buffer) Buffered() int { return 0 }
func (*buffer) Flush() error  { return nil }

// Err gives every problem so far.
func (w *Writer) Err() error { return errors.Join(w.problems...) }

func (w *Writer) fail(err error) {
	if err == nil || w.reported[err.Error()] {
		return
	}
	if w.reported == nil {
		w.reported = map[string]bool{}
	}
	w.reported[err.Error()] = true
	w.problems = append(w.problems, err)
}

func (w *Writer) write(parts ...string) {
	for _, part := range parts {
		w.out.WriteString(part)
	}
}

// capture gives what write writes, and leaves it out of the page.
func (w *Writer) capture(write func()) string {
	start := w.out.Len()
	write()
	written := string(w.out.Bytes()[start:])
	w.out.Truncate(start)
	return written
}

// excuse is fail for a problem that in a foreign file is only a warning.
func (w *Writer) excuse(err error) {
	if !w.Dialect.Foreign() {
		w.fail(err)
		return
	}
	for _, problem := range diag.Problems(err) {
		w.Env.Warnf(problem.Pos, "%s", problem.Message)
	}
}

// enter takes on a file's dialect, and gives the one that held before.
func (w *Writer) enter(file *markdown.File) (outer markdown.Dialect) {
	if len(file.Warnings) > 0 && !w.warned[file] {
		if w.warned == nil {
			w.warned = map[*markdown.File]bool{}
		}
		w.warned[file] = true
		for _, warning := range file.Warnings {
			w.Env.Warnf(warning.Pos, "%s", warning.Message)
		}
	}
	w.anyForeign = w.anyForeign || file.Dialect.Foreign()
	outer, w.Dialect = w.Dialect, file.Dialect
	return outer
}

// inlines writes a file that is one line.
func (w *Writer) inlines(file *markdown.File) {
	for paragraph := range file.Top().Children {
		w.children(paragraph)
	}
}

// nested writes a file within a file. A lone paragraph is written as its words.
func (w *Writer) nested(file *markdown.File) {
	defer w.closeTags(w.suspendTags())
	if file.Root.ChildCount() == 1 && ast.IsParagraph(file.Root.FirstChild()) {
		w.inlines(file)
	} else {
		w.children(file.Top())
	}
}

func (w *Writer) children(p markdown.Place) {
	for child := range p.Children {
		w.node(child)
	}
}

func (w *Writer) node(p markdown.Place) {
	if w.Outline.Hides(p.Node) && holdsMacros(p) {
		p.Walk(w.readMacros)
	}
	// More mistakes would not be listed, and the search for each one's hint takes time.
	if w.Outline.Hides(p.Node) || len(w.problems) > limit.Mistakes.Most {
		return
	}
	outer := w.enter(p.File)
	defer func() { w.Dialect = outer }()
	switch node := p.Node.(type) {
	case *ast.Heading:
		w.heading(p, w.levelOf(node))
	case *ast.Paragraph:
		if !isPause(p) {
			w.paragraph(p)
		}
	case *ast.Image:
		w.image(p)
	case *ast.Link:
		w.link(p)
	case *ast.HTMLBlock:
		w.write(w.Raw(p.HTMLBlock(node), nil))
	case *ast.RawHTML:
		w.write(w.Raw(p.Lines(node.Segments), nil))
	case *ast.CodeBlock:
		w.write(CodeHTML(p.Lines(node.Lines()).Value, ""))
	case *markdown.Code:
		w.listing(p)
	case *markdown.Block:
		w.block(p)
	case *markdown.Styled:
		w.styled(node)
	case *markdown.Value:
		w.write(w.value(node.Expr))
	case *markdown.Math:
		w.math(p, node.Formula)
	case *markdown.MathBlock:
		w.math(p, node.Formula)
	case *ast.List:
		w.list(p)
	case *ast.AutoLink:
		w.autoLink(p)
	case *markdown.Nested:
		w.nested(node.Content)
	case *markdown.Reference:
		w.reference(node)
	case *markdown.Label:
		w.label(p)
	case *markdown.TextReference:
		w.textReference(node)
	case *markdown.Metadata:
		w.metadata(node.Key)
	case *markdown.Slide:
		w.slideOnPage(p)
	case *markdown.Citation:
		w.citation(node)
	case *markdown.FootnoteMark:
		w.footnoteMark(p)
	case *extensionast.Table:
		w.table(p)
	case *markdown.Directive:
		written, err := w.Directive(node)
		w.fail(err)
		w.write(written)
	case *extensionast.Footnote, *markdown.Caption, *markdown.Trailing: // written with what they belong to
	default:
		w.standard(p)
	}
}

// standard leaves a CommonMark node to goldmark.
func (w *Writer) standard(p markdown.Place) {
	render := standardRenderers()[p.Node.Kind()]
	if render == nil {
		w.children(p)
		return
	}
	// goldmark's renderers fail only if the writer does, and a buffer does not.
	if status, _ := render(&w.out, p.Source, p.Node, true); status != ast.WalkSkipChildren {
		w.children(p)
	}
	_, _ = render(&w.out, p.Source, p.Node, false)
}

type rendererTable map[ast.NodeKind]renderer.NodeRendererFunc

func (t rendererTable) Register(kind ast.NodeKind, render renderer.NodeRendererFunc) {
	t[kind] = render
}

var standardRenderers = sync.OnceValue(func() rendererTable {
	table := rendererTable{}
	goldmarkhtml.NewRenderer().RegisterFuncs(table)
	extension.NewStrikethroughHTMLRenderer().RegisterFuncs(table)
	extension.NewDefinitionListHTMLRenderer().RegisterFuncs(table)
	return table
})

// PlainText gives the text of HTML that this package wrote.
func PlainText(markup string) string {
	var text strings.Builder
	for markup != "" {
		before, after, _ := strings.Cut(markup, "<")
		text.WriteString(before)
		if strings.HasPrefix(after, "annotation") || strings.HasPrefix(after, `sup class="footnote`) {
			_, after, _ = strings.Cut(after, "</")
		}
		_, markup, _ = strings.Cut(after, ">")
	}
	return strings.Join(strings.Fields(html.UnescapeString(text.String())), " ")
}

// attribute writes name="value", or nothing for an empty value.
func attribute(name, value string) string {
	if value == "" {
		return ""
	}
	return " " + name + `="` + html.EscapeString(value) + `"`
}
