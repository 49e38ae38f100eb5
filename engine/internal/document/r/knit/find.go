// Package knit has the user's own R run a document's chunks and inline code, through knitr.
//
// It works from text to text, as R Markdown does. [Find] lists the pieces of R in a file, a [Runner] gives
// knitr those pieces alone, so that prose can change without another run, and [Edition.Splice] puts the Markdown
// that one edition may hold in their places.
package knit

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"

	"report/engine/base/diag"
	"report/engine/internal/lang/markdown"
)

// Kind is a kind of piece.
type Kind int

// The kinds of pieces.
const (
	Chunk  Kind = iota // a fenced chunk, in any of knitr's engines
	Inline             // `r code`
	Frame              // the `r` of a data set
)

// Piece is something that R runs.
type Piece struct {
	Kind Kind
	// Text is the piece as it is written, and Start its offset in the text where it was found.
	diag.Text
	Start int
	// Name is a Frame's data set.
	Name string

	// inMath is set for inline code within a formula, and isOwn for a piece of one of our own narratives.
	inMath, isOwn bool
}

// End is the offset after the piece.
func (p *Piece) End() int { return p.Start + len(p.Value) }

// The patterns are knitr's own for Markdown (knitr::all_patterns$md), with Quarto's `{r} code`.
var patterns = sync.OnceValue(func() (p struct{ opening, inline, dollars *regexp.Regexp }) {
	p.opening = regexp.MustCompile("^([\t >]*```+)\\s*\\{([a-zA-Z0-9_]+)(?: *[ ,].*)?\\}\\s*$")
	// The first branch is no code, but a fence within a line, as in a chunk whose lines are each commented out.
	p.inline = regexp.MustCompile("``+\\{r\\}|`(?:r[ #]|\\{r\\} )[^`]+`")
	p.dollars = regexp.MustCompile(`\\[$\\]|\$\$?|\\[][()]|\\(?:begin|end)\{|\n[ \t>]*\n`)
	return p
})

// Find lists the chunks and the inline code of a text that has been parsed as file, in order. In another tool's
// file they count wherever they stand, as for knitr. In our own, code and comments may quote them.
func Find(text diag.Text, file *markdown.File) []*Piece {
	if !MayHold(text.Value) {
		return nil
	}
	return find(text, file.Dialect, quotations(file))
}

// find is Find for text that is not parsed. It passes over the quoted stretches.
func find(text diag.Text, dialect markdown.Dialect, quoted []markdown.Extent) (pieces []*Piece) {
	s := search{dialect, quoted}
	prose, rest, offset := text, text, 0
	for rest.Value != "" {
		length := s.chunkLength(rest)
		if length > 0 {
			before := prose.Slice(0, len(prose.Value)-len(rest.Value))
			pieces = append(pieces, s.inlines(before, offset-len(before.Value))...)
			pieces = append(pieces, s.piece(Chunk, rest.Slice(0, length), offset))
			prose = rest.Slice(length, len(rest.Value))
		} else {
			length = len(firstLine(rest.Value))
		}
		rest, offset = rest.Slice(length, len(rest.Value)), offset+length
	}
	return append(pieces, s.inlines(prose, offset-len(prose.Value))...)
}

// quotations lists the stretches of one of our own files that show their text, or drop it.
func quotations(file *markdown.File) (quoted []markdown.Extent) {
	if file.Dialect.Foreign() {
		return nil
	}
	file.Top().Walk(func(p markdown.Place) bool {
		switch node := p.Node.(type) {
		case *markdown.Include:
			return false
		case *ast.HTMLBlock:
			if node.HTMLBlockType != ast.HTMLBlockType2 {
				return false
			}
		case *markdown.Code, *markdown.Directive, *markdown.Value, *ast.CodeBlock, *ast.CodeSpan:
		case *ast.RawHTML:
			if !strings.HasPrefix(p.Lines(node.Segments).Value, "<!--") {
				return false
			}
		default:
			return true
		}
		quoted = append(quoted, p.Extent())
		return false
	})
	return quoted
}

type search struct {
	dialect markdown.Dialect
	quoted  []markdown.Extent
}

func (s search) isQuoted(pos diag.Pos) bool {
	return slices.ContainsFunc(s.quoted, func(extent markdown.Extent) bool { return extent.Holds(pos) })
}

func (s search) piece(kind Kind, text diag.Text, start int) *Piece {
	return &Piece{Kind: kind, Text: text, Start: start, isOwn: !s.dialect.Foreign()}
}

// MayHold is the quick test that spares a text without R the search.
func MayHold(text string) bool {
	return strings.Contains(text, "`r") || strings.Contains(text, "`{") || strings.Contains(text, "` {")
}

func firstLine(text string) string {
	for line := range strings.Lines(text) {
		return line
	}
	return ""
}

// chunkLength measures the chunk that text starts with, up to the end of its closing fence, or gives 0.
// As in knitr, the next opening fence or the end of the text ends a chunk that is not closed.
func (s search) chunkLength(text diag.Text) int {
	first := firstLine(text.Value)
	if !strings.Contains(first, "```") {
		return 0
	}
	match := patterns().opening.FindStringSubmatch(first)
	if match == nil || !s.dialect.IsEngine(match[2]) || s.isQuoted(text.At(len(match[1]))) {
		return 0
	}
	fence, length := strings.TrimLeft(match[1], "\t >"), len(first)
	for line := range strings.Lines(text.Value[length:]) {
		if strings.HasPrefix(line, match[1]+"{") {
			break
		}
		length += len(line)
		if bare := strings.Trim(line, "\t >\n"); bare == fence {
			break
		}
	}
	return len(strings.TrimSuffix(text.Value[:length], "\n"))
}

func (s search) inlines(prose diag.Text, start int) (pieces []*Piece) {
	rest, done, inMath := prose, 0, false
	for _, match := range patterns().inline.FindAllStringIndex(prose.Value, -1) {
		inMath = endsInMath(prose.Value[done:match[0]], inMath)
		rest = rest.Slice(match[0]-done, len(rest.Value))
		piece := s.piece(Inline, rest.Slice(0, match[1]-match[0]), start+match[0])
		piece.inMath = inMath
		rest, done = rest.Slice(len(piece.Value), len(rest.Value)), match[1]
		before := prose.Value[:match[0]]
		opensFence := before == "``" || strings.HasSuffix(before, "\n``") || strings.HasPrefix(piece.Value, "``")
		if !opensFence && !s.isQuoted(piece.Pos) {
			pieces = append(pieces, piece)
		}
	}
	return pieces
}

// endsInMath follows the signs that open and close a formula. No formula outlasts its paragraph.
func endsInMath(text string, inMath bool) bool {
	for _, sign := range patterns().dollars.FindAllString(text, -1) {
		switch sign {
		case "$", "$$":
			inMath = !inMath
		case `\(`, `\[`, `\begin{`:
			inMath = true
		case `\$`, `\\`, `\end{`:
		default:
			inMath = false
		}
	}
	return inMath
}

// indent gives what stands before each line of a chunk, within a list or a quotation.
func (p *Piece) indent() string { return p.Value[:len(p.Value)-len(strings.TrimLeft(p.Value, "\t >"))] }

// Lines gives a chunk's lines, with both fences and without their indent.
func (p *Piece) Lines() []string {
	lines, indent := strings.Split(p.Value, "\n"), p.indent()
	for i, line := range lines {
		lines[i] = strings.TrimPrefix(strings.TrimPrefix(line, indent), strings.TrimRight(indent, " \t"))
	}
	return lines
}

// Code gives the R of inline code or of a frame, or what stands between a chunk's fences.
func (p *Piece) Code() string {
	switch p.Kind {
	case Inline:
		return p.Value[strings.IndexAny(p.Value, " #")+1 : len(p.Value)-1]
	case Chunk:
		lines := p.Lines()[1:]
		if last := len(lines) - 1; last >= 0 && strings.Trim(lines[last], "`\t >") == "" {
			lines = lines[:last]
		}
		return strings.Join(lines, "\n")
	}
	return p.Value
}

// Engine gives the language of a piece, in small letters.
func (p *Piece) Engine() string {
	if p.Kind != Chunk {
		return "r"
	}
	return strings.ToLower(patterns().opening.FindStringSubmatch(firstLine(p.Value))[2])
}
