package render

import (
	"cmp"
	"html"
	"strings"

	"report/engine/internal/lang/markdown"
	"report/engine/internal/text/highlight"
)

// CodeHTML gives a highlighted block of code.
func CodeHTML(code, language string) string {
	highlighted := highlight.HTML(strings.TrimRight(code, "\n"), language)
	return `<div class="code"><pre tabindex="0"><code>` + highlighted + "</code></pre></div>\n"
}

// ConsoleHTML gives a block of what R's console would print.
func ConsoleHTML(printed string) string {
	escaped := html.EscapeString(strings.Trim(printed, "\n"))
	return `<pre class="console" tabindex="0"><samp>` + escaped + "</samp></pre>\n"
}

// printedHTML gives a chunk's output or, in a quieter style, its message, warning or error.
func printedHTML(printed, kind string) string {
	if kind == "output" {
		return ConsoleHTML(printed)
	}
	const class = `class="console"`
	return strings.Replace(ConsoleHTML(printed), class, class+` data-r="`+html.EscapeString(kind)+`"`, 1)
}

// listing writes a block of code, under its caption if it has one.
func (w *Writer) listing(p markdown.Place) {
	code := p.Node.(*markdown.Code)
	caption := w.Caption(code, "Listing", w.Line(code.Attrs.Get("lst-cap")))
	if caption == "" {
		w.code(code)
		return
	}
	w.write(underCaption(w.Outline.ID(p), w.capture(func() { w.code(code) }), caption))
}

func (w *Writer) code(code *markdown.Code) {
	if format, isRaw := strings.CutPrefix(code.Language, "="); isRaw {
		if format == "html" {
			w.write(w.Raw(code.Body, nil))
		}
		return
	}
	if kind, isPrinted := code.Printed(); isPrinted {
		w.write(printedHTML(code.Body.Value, kind))
		return
	}
	if code.Attrs.Has("fold-hide") || code.Attrs.Has("fold-show") {
		open := map[bool]string{true: " open"}[code.Attrs.Has("fold-show")]
		summary := cmp.Or(w.Line(code.Attrs.Get("code-summary")), "Code")
		w.write(`<details class="folded-code"`, open, "><summary>", summary, "</summary>\n")
		defer w.write("</details>\n")
	}
	if title := cmp.Or(code.Attrs.Get("title").Value, code.Attrs.Get("filename").Value); title != "" {
		w.write(`<p class="code-title">`, html.EscapeString(title), "</p>\n")
	}
	w.write(CodeHTML(code.Body.Value, code.Language))
}
