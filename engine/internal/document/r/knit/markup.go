package knit

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

type markupPatterns struct{ label, caption, htmlCaption, pipes, tag, colour, widget, script *regexp.Regexp }

var tablePatterns = sync.OnceValue(func() markupPatterns {
	const label = `\(\\?#tab:([^)\n]*)\) ?` // as knitr marks a caption for bookdown
	return markupPatterns{
		label:       regexp.MustCompile(label),
		caption:     regexp.MustCompile(`(?m)^Table: ` + label + `((?:.+\n)*.*)`),
		htmlCaption: regexp.MustCompile(`(?s)<caption[^>]*>\s*(?:<[^>]*>\s*)*` + label + `(.*?)</caption>`),
		pipes:       regexp.MustCompile(`^\s*(\|.*\|\n?)+\s*$`),
		tag:         regexp.MustCompile(`(?i)<table\b|</table>`),
		colour:      regexp.MustCompile(`(?i)color *[:=]|background *:`),
		widget:      regexp.MustCompile(`<div[^>]*\bhtml-widget\b[^>]*>\s*</div>`),
		script:      regexp.MustCompile(`(?s)<script type="application/[^>]*data-for.*?</script>`),
	}
})

// markup writes what a chunk gave as Markdown or HTML: a table, a widget, or what it printed with results = "asis".
func (e *Edition) markup(i int, piece *Piece) string {
	p, told := tablePatterns(), e.run.events[i]
	text := told.fields["text"]
	if p.widget.MatchString(text) {
		e.Warn(piece.Pos, "this chunk gives a widget, which needs a script, and a page runs only its own; "+
			"it shows a note instead, so draw a figure or a table")
		const note = `<p class="result-notes">An interactive widget is left out here.</p>`
		return p.script.ReplaceAllString(p.widget.ReplaceAllString(text, note), "")
	}
	if !isTable(text) {
		return e.captioned(text, told.fields["label"], "")
	}
	table := e.table(i)
	if table == "" {
		return ""
	}
	before, after := told.margin()
	return before + table + after
}

func isTable(text string) bool {
	p := tablePatterns()
	return p.pipes.MatchString(text) || p.tag.MatchString(text) || p.caption.MatchString(text)
}

// table writes the i-th event, which is a table. As in Quarto, each of a chunk's tables has its own caption if there
// are enough, and otherwise they share a block and a caption. That block stands where the last was printed.
func (e *Edition) table(i int) string {
	field := e.run.events[i].fields
	tables := slices.DeleteFunc(slices.Clone(e.events[e.run.events[i].piece]), func(j int) bool {
		other := e.run.events[j]
		return other.kind != "markup" || other.fields["label"] != field["label"] || !isTable(other.fields["text"])
	})
	label, captions := field["label"], strings.Split(field["caption"], "\n")
	part := func(index int, captions []string) string {
		caption := ""
		if index < len(captions) {
			caption = strings.TrimPrefix(captions[index], "TRUE")
		}
		return e.captioned(e.run.events[tables[index]].fields["text"], label+"-"+strconv.Itoa(index+1), caption)
	}
	switch {
	case len(tables) == 1 || field["caption"]+field["subcaption"]+field["columns"] == "":
		return e.captioned(field["text"], label, captions[0])
	case len(captions) > 1:
		return part(slices.Index(tables, i), captions)
	case i != tables[len(tables)-1]:
		return ""
	}
	attributes := strings.TrimSpace(e.id("tbl-", label, captions[0]) + pair("layout-ncol", field["columns"]))
	written := "\n\n::: {" + cmp.Or(attributes, ".tables") + "}\n\n"
	for index := range tables {
		written += part(index, strings.Split(field["subcaption"], "\n")) + "\n\n"
	}
	return written + captions[0] + "\n:::\n\n"
}

// captioned writes markup with the caption that its chunk gives it, or else with its own.
func (e *Edition) captioned(text, label, caption string) string {
	p := tablePatterns()
	if p.caption.MatchString(text) {
		text = p.caption.ReplaceAllStringFunc(text, func(line string) string {
			match := p.caption.FindStringSubmatch(line)
			return e.captionLine(match[1], cmp.Or(caption, oneLine(match[2]))) + "\n"
		})
		return framed(text)
	}
	if match := p.htmlCaption.FindStringSubmatch(text); match != nil {
		label, caption = match[1], cmp.Or(caption, oneLine(match[2]))
		text = strings.Replace(text, match[0], "", 1)
	}
	switch text = framed(text); {
	case !isTable(text) || caption == "" && !strings.HasPrefix(label, "tbl-"):
		return text
	case p.pipes.MatchString(text): // A caption between two tables is the second's.
		return "\n\n" + e.captionLine(label, caption) + "\n\n" + strings.Trim(text, "\n") + "\n\n"
	}
	if id := e.id("tbl-", label, caption); id != "" {
		return "\n\n::: {" + id + "}\n" + text + "\n\n" + caption + "\n:::\n\n"
	}
	return "\n\n" + caption + "\n\n" + text
}

func (e *Edition) captionLine(label, caption string) string {
	if id := e.id("tbl-", label, caption); id != "" {
		caption += " {" + id + "}"
	}
	return "Table: " + caption
}

// bootstrapStyles gives our names to the styles that kableExtra leaves to Bootstrap.
var bootstrapStyles = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer(" table-striped", " striped", " table-hover", " hover", " table-condensed", " compact")
})

// framed puts each HTML table in a frame that scrolls. A plain one takes our look there. One with colours of its
// own keeps them, and stands on white in dark mode too. What htmltools writes, as for gt, has its own frame.
func framed(text string) string {
	if strings.Contains(text, "{=html}") {
		return text
	}
	var written strings.Builder
	done, start, depth := 0, 0, 0
	for _, tag := range tablePatterns().tag.FindAllStringIndex(text, -1) {
		if text[tag[0]+1] != '/' {
			if depth++; depth == 1 {
				start = tag[0]
			}
			continue
		}
		if depth--; depth != 0 {
			depth = max(depth, 0)
			continue
		}
		table, frame := text[start:tag[1]], `class="table-wrap"`
		if strings.Contains(table, "lightable") {
			frame = `data-r="lightable"`
		} else if tablePatterns().colour.MatchString(table) {
			frame += ` data-r="coloured"`
		}
		table = bootstrapStyles().Replace(table)
		written.WriteString(text[done:start] + "\n<div " + frame + ` role="group" tabindex="0" aria-label="Table">`)
		// An empty line would end the HTML, and an indent after it start a block of code.
		for line := range strings.Lines(table) {
			written.WriteString(strings.TrimLeft(line, " \t\n"))
		}
		written.WriteString("</div>\n")
		done = tag[1]
	}
	return written.String() + text[done:]
}
