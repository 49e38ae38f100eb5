package render

import (
	"cmp"
	"html"
	"slices"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/ast"

	"report/engine/base/number"
	"report/engine/internal/document/edition"
	"report/engine/internal/lang/markdown"
	"report/templates"
)

// box is a kind of block that has a title.
type box struct{ class, title string }

var boxes = []box{
	{"solution", "Solution"}, {"instructor", "For the instructor"}, {"notes", "Speaker notes"},
	{"exercise", "Exercise"},
	{"callout-note", "Note"}, {"callout-tip", "Tip"}, {"callout-important", "Important"},
	{"callout-warning", "Warning"}, {"callout-caution", "Caution"},
}

// boxOf gives the kind of box that a block is, if it is one.
func boxOf(block markdown.Place) (box, bool) {
	attributes := block.Attributes()
	if i := slices.IndexFunc(boxes, func(b box) bool { return attributes.Has(b.class) }); i >= 0 {
		return boxes[i], true
	}
	for _, class := range attributes.Classes {
		// Quarto's extensions add callouts of their own, such as .callout-answer.
		word, isCallout := strings.CutPrefix(class, "callout")
		word = strings.Trim(word, "-")
		if block.Dialect.Foreign() && (isCallout || word == "proof" || word == "remark") {
			word = cmp.Or(word, "note")
			return box{class, html.EscapeString(strings.ToUpper(word[:1]) + word[1:])}, true
		}
	}
	return box{}, edition.IsStatement(block.Node.(*markdown.Block))
}

// isBare reports whether node is a block that adds nothing to its content.
func isBare(node ast.Node) bool {
	block, ok := node.(*markdown.Block)
	if !ok {
		return false
	}
	a := block.Attrs
	isPlain := !slices.ContainsFunc(a.Classes, func(class string) bool { return !markdown.IsCondition(class) })
	return isPlain && a.Get("style").Value == "" && !hasLayout(a) && (a.ID == "" || a.ID == "refs")
}

func (w *Writer) block(p markdown.Place) {
	if isBare(p.Node) {
		w.children(p)
		return
	}
	attributes := p.Attributes()
	switch kind, isBox := boxOf(p); {
	case edition.IsFigure(p):
		w.blockFigure(p)
	case isBox:
		w.box(p, kind)
	case attributes.Has("panel-tabset"):
		w.tabs(p)
	default:
		w.write("<div", w.common(w.attributesOf(p)), ">\n")
		w.arrange(attributes, slices.Collect(p.Children))
		w.write("</div>\n")
	}
}

// readMacros typesets the formulas of a .hidden block, which is Quarto's place for macros, and shows nothing.
func (w *Writer) readMacros(p markdown.Place) bool {
	switch p.Node.(type) {
	case *markdown.Math, *markdown.MathBlock:
		w.capture(func() { w.node(p) })
	}
	return true
}

func (w *Writer) blockFigure(p markdown.Place) {
	attributes, parts, caption := p.Attributes(), slices.Collect(p.Children), ""
	var last markdown.Place
	if end := len(parts) - 1; end > 0 && ast.IsParagraph(parts[end].Node) && images(parts[end]) == nil {
		parts, last = parts[:end], parts[end]
	}
	content := w.capture(func() { w.arrange(attributes, parts) })
	if last.Node != nil {
		caption = w.capture(func() { w.children(last) })
	}
	word, id := edition.WordFor(attributes.ID), w.Outline.ID(p)
	if caption = w.Caption(p.Node, word, caption); word == "Figure" {
		w.write(Figure(id, content, caption))
	} else {
		w.write(underCaption(id, content, caption))
	}
}

// underCaption sets a table or a listing under its caption.
func underCaption(id, content, caption string) string {
	return `<figure class="table"` + attribute("id", id) + "><figcaption>" + caption + "</figcaption>\n" +
		content + "</figure>\n"
}

// attributesOf gives a node's attributes, with the id that it has in the page.
func (w *Writer) attributesOf(p markdown.Place) markdown.Attributes {
	attributes := p.Attributes()
	attributes.ID = w.Outline.ID(p)
	return attributes
}

// common writes an element's id, classes and style.
func (w *Writer) common(attributes markdown.Attributes, classes ...string) string {
	style := w.Style(attributes.Get("style"))
	if side := attributes.Get("align").Value; slices.Contains([]string{"center", "right"}, side) {
		style = "text-align:" + side + ";" + style
	}
	for _, side := range []string{"height", "width"} {
		size := attributes.Get(side).Value
		if _, err := strconv.ParseFloat(size, 64); err == nil {
			size += "px"
		}
		if size != "" {
			style = side + ":" + size + ";" + style
		}
	}
	classes = append(classes, attributes.Classes...)
	return attribute("id", attributes.ID) + classAttribute(classes) + attribute("style", style)
}

func classAttribute(classes []string) string { return attribute("class", strings.Join(classes, " ")) }

func (w *Writer) box(p markdown.Place, kind box) {
	attributes := p.Attributes()
	content := slices.Collect(p.Children)
	title := w.Line(attributes.Get("title"))
	// As in Quarto, a heading that opens a callout or a statement is its title.
	isStatement := edition.IsStatement(p.Node.(*markdown.Block))
	opensWithHeading := len(content) > 0 && content[0].Node.Kind() == ast.KindHeading
	if title == "" && opensWithHeading && (isStatement || strings.HasPrefix(kind.class, "callout")) {
		title, content = w.capture(func() { w.children(content[0]) }), content[1:]
	}
	if kind.class == "exercise" {
		title = w.exerciseTitle(p, title)
	} else if isStatement {
		title = w.numbered(p, edition.WordFor(attributes.ID), title)
	}
	collapse := strings.ToLower(attributes.Get("collapse").Value)
	if kind.class == "solution" && w.Slides {
		collapse = cmp.Or(collapse, "true")
	}
	outer, heading, open := "div", "p", ""
	if collapse != "" {
		outer, heading = "details", "summary"
	}
	if collapse == "false" {
		open = " open"
	}
	w.write("<", outer, w.common(w.attributesOf(p), "box"), open, ">")
	w.write("<", heading, ` class="box-title">`, cmp.Or(title, kind.title), "</", heading, ">\n")
	earlier := len(w.footnotes.waiting)
	w.arrange(attributes, content)
	// The box keeps its own footnotes: at the foot of the slide, they would give away what it hides.
	if w.Slides && (kind.class == "solution" || kind.class == "notes") {
		w.write(templates.FootnotesHTML(w.takeFootnotes(earlier)))
	}
	w.write("</", outer, ">\n")
}

// numbered puts a box's number, if it has one, before its title.
func (w *Writer) numbered(p markdown.Place, word, title string) string {
	if count := w.Outline.Number(p.Node); count != "" {
		return strings.TrimSuffix(word+" "+html.EscapeString(count)+". "+title, ". ")
	}
	return title
}

func (w *Writer) exerciseTitle(p markdown.Place, title string) string {
	title = w.numbered(p, "Exercise", title)
	points, err := strconv.ParseFloat(p.Attributes().Get("points").Value, 64)
	if err != nil {
		return title
	}
	unit := " points"
	if points == 1 {
		unit = " point"
	}
	title = "<span>" + cmp.Or(title, "Exercise") + "</span>"
	return title + ` <span class="points">` + number.Exact(points) + unit + "</span>"
}

// tabs writes each tab as a titled panel, which the page's script turns into a tab list.
func (w *Writer) tabs(p markdown.Place) {
	w.write("<div", w.common(w.attributesOf(p)), ">\n")
	level, outer := 0, w.suspendTags()
	for _, child := range w.appendFlow(nil, p) {
		heading, ok := child.Node.(*ast.Heading)
		if !ok || level != 0 && heading.Level != level {
			w.node(child)
			continue
		}
		w.closeTags(nil)
		if level != 0 {
			w.write("</div>\n")
		}
		level = heading.Level
		w.write(`<div class="tab"`, attribute("id", w.Outline.ID(child)), ">")
		w.write(`<p class="tab-title">`, w.quote(child), "</p>\n")
	}
	w.closeTags(outer)
	if level != 0 {
		w.write("</div>\n")
	}
	w.write("</div>\n")
}

func (w *Writer) styled(span *markdown.Styled) {
	w.write("<", span.Tag, w.common(span.Attrs), ">")
	w.nested(span.Content)
	w.write("</", span.Tag, ">")
}
