package edition

import (
	"bytes"
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
	tableast "github.com/yuin/goldmark/extension/ast"

	"report/engine/base/diag"
	"report/engine/internal/lang/markdown"
)

// The parser refuses the wrong ways to hide an answer that we know of. This check is for the others, and does not ask
// how they came about: a mark that has worked is in a node's attributes, so one that is still in the text that a page
// is about to show has hidden nothing. It reads only what authors type, since a mark in the data is just text.

var hidingMark = sync.OnceValue(func() *regexp.Regexp {
	const class, sure = `(?:solutions?|instructors?|notes)`, `(?:solution|instructor)s?`
	return regexp.MustCompile(`(?im)` + strings.Join([]string{
		`\]\s?\{\s*\.(?:answers?|sol\w*|key)\s*\}`,                            // ]{.answer}
		`[{｛](?:[^{}]{0,80}[\s,])?\.\s?` + class + `(?:[\s,}｝)\]]|$)`,         // {.solution}
		`\]\s?\{\s*(?:#?` + class + `\s*\}|#sol-)`,                            // ]{solution}
		`\]\s?[(\[]?\.` + sure + `\b`,                                         // ].solution and ](.solution)
		`(?:^|\s)(?:\{#?` + sure + `\}|\.` + sure + `\[)`,                     // {solution} and .solution[
		`(?:^|[\s>])::+ *[{(\[]? *[.#]?(?:` + class + `\b|sol-)`,              // :: solution
		`\{(?:[^{}]{0,80}\s)?if\s*=\s*(?:["'!]|edition)`,                      // {if="…"}
		`[<{][^<>{}]{0,80}\bclass\s*=\s*["']?(?:[\w-]+ )*` + sure + `["' >}]`, // class="solution"
		`<` + sure + `>|\\begin\{` + sure + `\}`,
		`\\` + sure + `\s?\{|\\if(?:false|printanswers|` + sure + `)\b`, // \solution{ and TeX's conditionals
		`\[!` + sure + `\]|^ *(?:!!!|\?\?\?\+?) +` + sure + `\b`,        // the boxes of GitHub and of MkDocs
		`\{%-?\s*(?:if\s+)?` + sure + `\b`,                              // {% if solutions %}
	}, "|"))
})

// findMark gives the start and the end of the first mark in text that no backslash escapes, or nil.
func findMark(text string) []int {
	lower := strings.ToLower(text)
	words := []string{"solution", "instructor", "notes", "#sol-", ".sol", ".answer", ".key", "if=", "if =", `\if`}
	if !slices.ContainsFunc(words, func(word string) bool { return strings.Contains(lower, word) }) {
		return nil // the usual case, and far quicker than the pattern
	}
	for _, mark := range hidingMark().FindAllStringIndex(text, -1) {
		if !strings.HasSuffix(text[:mark[0]], `\`) {
			return mark
		}
	}
	return nil
}

func hidesNothing(pos diag.Pos, mark, remedy string) error {
	return diag.Errorf(pos, "`%s` hides nothing here, so what it marks would be shown; %s",
		strings.TrimSpace(mark), remedy)
}

const (
	inProse = "write [text]{.solution}, with \\ before any lone bracket in the text and before | in a table, " +
		"or put the text between a line `::: {.solution}` and a line `:::`"
	inKeys = "only the narrative can hide text, so move it there"
	inCode = "close the fence above it; or, to show the mark itself, open the code with ````markdown"
)

var asides = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s:<!--.*?-->)|(?m:^[ \t]*#.*)`) })

// CheckKeys refuses a mark in text that is no narrative, such as a spec or a template.
func CheckKeys(text diag.Text) error { return checkText(text, inKeys) }

func checkText(text diag.Text, remedy string) error {
	if findMark(text.Value) == nil {
		return nil
	}
	blanked := asides().ReplaceAllStringFunc(text.Value, func(aside string) string {
		if remedy != inKeys && !strings.HasPrefix(aside, "<!--") || remedy == inCode {
			return aside // the page shows it
		}
		return strings.Repeat(" ", len(aside))
	})
	if mark := findMark(blanked); mark != nil {
		return hidesNothing(text.At(mark[0]), blanked[mark[0]:mark[1]], remedy)
	}
	return nil
}

// CheckNarrative refuses whatever looks hidden in a narrative, and is not.
func CheckNarrative(file *markdown.File) error {
	var c lookalikes
	c.visit(file.Top(), false)
	c.endProse()
	return errors.Join(c.problems...)
}

type lookalikes struct {
	problems []error
	// prose is the text of the present paragraph, heading or cell, and pieces says where its parts come from.
	prose  strings.Builder
	pieces []piece
	// open holds the places in prose of the brackets that are not yet closed, and doubtful those of them that were
	// open at the start of a hidden span.
	open, doubtful []int
}

type piece struct {
	start  int // in prose
	file   *markdown.File
	offset int
}

func (c *lookalikes) fail(err error) { c.problems = append(c.problems, err) }

func (c *lookalikes) visit(p markdown.Place, inLine bool) {
	if p.Node.Type() != ast.TypeInline && !inLine {
		c.endProse()
	}
	c.checkAttributes(p)
	switch node := p.Node.(type) {
	case *ast.Text:
		c.addProse(p.File, node)
	case *ast.String: // typographic quotes
		if bytes.HasSuffix(node.Value, []byte("quo;")) {
			c.prose.WriteByte('"')
		}
	case *ast.CodeSpan:
		c.checkCodeSpan(p)
		return
	case *ast.Link:
		c.fail(checkText(diag.Text{Value: "](" + string(node.Destination), Pos: p.Pos(node.Pos())}, inProse))
	case *ast.RawHTML:
		c.checkHTML(p, p.Lines(node.Segments))
	case *ast.HTMLBlock:
		c.checkHTML(p, p.HTMLBlock(node))
	case *ast.CodeBlock:
		c.fail(checkText(p.Lines(node.Lines()), inCode))
	case *markdown.Code:
		c.checkCode(node)
	case *markdown.Directive:
		c.fail(checkText(node.Body, inKeys))
	case *markdown.Math:
		c.fail(checkText(node.TeX, "put the whole formula in the span, as in [$x = 1$]{.solution}"))
	case *markdown.MathBlock:
		c.fail(checkText(node.TeX, "put the whole formula between a line `::: {.solution}` and a line `:::`"))
	case *markdown.Value:
		c.fail(checkText(diag.Text{Value: node.Expr.String(), Pos: node.Expr.Pos}, inProse))
	case *markdown.Citation:
		for _, item := range node.Items {
			c.fail(checkText(diag.Text{Value: item.Before + item.After, Pos: item.Key.Pos}, inProse))
		}
	case *markdown.Styled:
		c.checkStart(node)
	case *tableast.TableRow, *tableast.TableHeader:
		c.checkDroppedCells(p)
	}
	for child := range p.Children {
		c.visit(child, inLine || p.Node.Type() == ast.TypeInline)
	}
}

func (c *lookalikes) addProse(file *markdown.File, node *ast.Text) {
	start := c.prose.Len()
	c.pieces = append(c.pieces, piece{start, file, node.Segment.Start})
	c.prose.Write(node.Segment.Value(file.Source))
	if node.SoftLineBreak() || node.HardLineBreak() {
		c.prose.WriteByte('\n')
	}
	// Either kind of bracket closes the other, as in the interval [0, 1).
	for text, i := c.prose.String(), start; i < len(text); i++ {
		switch {
		case i > 0 && text[i-1] == '\\':
		case text[i] == '[' || text[i] == '(':
			c.open = append(c.open, i)
		case (text[i] == ']' || text[i] == ')') && len(c.open) > 0:
			c.open = c.open[:len(c.open)-1]
		}
	}
}

func (c *lookalikes) posOf(offset int) diag.Pos {
	after, _ := slices.BinarySearchFunc(c.pieces, offset+1, func(p piece, offset int) int { return p.start - offset })
	from := c.pieces[max(0, after-1)]
	return from.file.Pos(from.offset + offset - from.start)
}

func (c *lookalikes) endProse() {
	if mark := findMark(c.prose.String()); mark != nil && c.pieces != nil {
		c.fail(hidesNothing(c.posOf(mark[0]), c.prose.String()[mark[0]:mark[1]], inProse))
	}
	for _, bracket := range c.doubtful {
		if _, isOpen := slices.BinarySearch(c.open, bracket); isOpen {
			c.refuseBracket(bracket)
		}
	}
	*c = lookalikes{problems: c.problems}
}

// checkStart looks for a span that starts later than its author meant: in `[it is in [0, 1)]{.solution}` the
// brackets pair up so that only the interval is hidden.
func (c *lookalikes) checkStart(span *markdown.Styled) {
	if !span.Attrs.Hides() {
		return
	}
	content, text := string(span.Content.Source), c.prose.String()
	for _, bracket := range slices.Backward(c.open) {
		if text[bracket] != '[' {
			continue
		}
		if strings.Count(content, ")") > strings.Count(content, "(") {
			c.refuseBracket(bracket)
		}
		c.doubtful = append(c.doubtful, bracket)
		return
	}
}

func (c *lookalikes) refuseBracket(offset int) {
	c.fail(diag.Errorf(c.posOf(offset), "the hidden span starts at a later [ than this one, so the text between "+
		"would be shown; write \\[ for a bracket that is only text"))
}

// checkAttributes refuses what is nearly an edition's class, even where a style sheet or another tool would allow it.
func (c *lookalikes) checkAttributes(p markdown.Place) {
	a, conditions := p.Attributes(), 0
	near := slices.DeleteFunc(slices.Clone(a.Classes), markdown.IsEditionClass)
	switch node := p.Node.(type) {
	case *markdown.Code:
		near = append(near, node.Language)
	case *markdown.Directive:
		if class, isClass := strings.CutPrefix(a.ID, "."); isClass {
			near = append(near, class)
		}
	case *markdown.Block, *markdown.Styled:
		if !a.Hides() {
			near = append(append(near, a.ID), strings.Fields(a.Get("class").Value)...)
		}
	}
	if _, isSpan := p.Node.(*markdown.Styled); isSpan && !a.Hides() && strings.HasPrefix(a.ID, "sol-") {
		c.fail(hidesNothing(a.Pos, "#"+a.ID, "write {.solution}"))
	}
	for _, word := range near {
		meant := strings.TrimSuffix(strings.TrimRight(strings.ToLower(word), "-_0123456789"), "s") // as in #solution-1
		if meant == "solution" || meant == "instructor" {
			at := cmp.Or(a.Pos, p.Pos(p.Node.Pos()))
			c.fail(hidesNothing(at, word, "write {."+meant+"}, on a block or a span"))
		}
	}
	for _, pair := range a.Pairs {
		c.fail(checkText(pair.Value, inKeys))
		if pair.Key == "if" {
			conditions++
		}
	}
	if conditions > 1 {
		c.fail(diag.Errorf(a.Pos, "there is more than one `if` here; join the conditions with &"))
	}
}

// unseenTag matches a tag that a browser does not display and that has no id or class for anything to reveal it by.
// It matches comments too, so that a tag within one is passed over.
var unseenTag = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?is)<!--.*?-->|(<(?:div|span|p|section)\s+(?:hidden(?:=["'\w]*)?|` +
		`style\s*=\s*["']?\s*(?:display\s*:\s*none|visibility\s*:\s*hidden)[^<>=]*)\s*>)`)
})

// checkHTML also refuses text that only the page's source would show. Other tools' files keep their macros so.
func (c *lookalikes) checkHTML(p markdown.Place, html diag.Text) {
	c.fail(checkText(html, inProse))
	for _, match := range unseenTag().FindAllStringSubmatchIndex(html.Value, -1) {
		if start, end := match[2], match[3]; start >= 0 && !p.Dialect.Foreign() {
			c.fail(diag.Errorf(html.At(start), "`%s` leaves its text in the page's source, for anyone to read; %s",
				html.Value[start:end], inProse))
		}
	}
}

// checkCodeSpan lets code name a mark, but not swallow a span between two stray backticks.
func (c *lookalikes) checkCodeSpan(p markdown.Place) {
	var code strings.Builder
	for child := range p.Children {
		if text, ok := child.Node.(*ast.Text); ok {
			code.Write(text.Segment.Value(p.Source))
		}
	}
	if strings.IndexAny(strings.TrimSpace(code.String()), "[]{:.<\\") != 0 {
		c.fail(checkText(diag.Text{Value: code.String(), Pos: p.Pos(p.Node.Pos())}, "close the backticks before it"))
	}
}

// checkCode lets a block of Markdown or of plain text show a mark, unless it also holds the start of another block
// of code without its end: its own fence was then left open, and closed by that block's.
func (c *lookalikes) checkCode(code *markdown.Code) {
	if _, isPrinted := code.Printed(); isPrinted {
		return
	}
	languages := []string{"text", "txt", "markdown", "md", "qmd", "quarto", "rmd", "rmarkdown"}
	holdsOpenFence := false
	for line := range strings.Lines(code.Body.Value) {
		if line = strings.TrimSpace(line); strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~") {
			holdsOpenFence = strings.Trim(line, "`~") != ""
		}
	}
	if holdsOpenFence || !slices.Contains(languages, cmp.Or(strings.ToLower(code.Language), "text")) {
		c.fail(checkText(code.Body, inCode))
	}
}

// checkDroppedCells reads what follows a row's last cell. A bar within a span starts a cell that the table has no
// column for, and that takes the mark with it.
func (c *lookalikes) checkDroppedCells(row markdown.Place) {
	last := row.Node.LastChild()
	if last == nil || last.Lines().Len() == 0 {
		return
	}
	end := last.Lines().At(last.Lines().Len() - 1).Stop
	rest, _, _ := bytes.Cut(row.Source[end:], []byte("\n"))
	c.fail(checkText(diag.Text{Value: string(rest), Pos: row.Pos(end)}, inProse))
}
