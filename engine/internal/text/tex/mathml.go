package tex

import (
	"html"
	"strconv"
	"strings"
	"unicode/utf8"
)

// writer writes a tree as MathML.
type writer struct{ strings.Builder }

// context is what a node's surroundings decide about it.
type context struct {
	size size
	// before and after are the spaces in mu that the node's core mo is to make.
	before, after int
	// between says that the node has neighbours on both sides.
	between bool
}

func (w *writer) write(parts ...string) {
	for _, part := range parts {
		w.WriteString(part)
	}
}

func (w *writer) formula(n *node, display bool) {
	if display {
		w.write(`<math display="block">`)
		w.row(n.children, displaySize, nil)
		w.write("</math>")
		return
	}
	breaks := lineBreaks(n.children)
	if mayOverflow(n.children, breaks) { // it shrinks or scrolls, as a displayed formula does
		w.write(`<span class="formula in-line" tabindex="0" role="group" aria-label="Formula">`)
		defer w.write("</span>")
	}
	w.write("<math>")
	w.row(n.children, textSize, breaks)
	w.write("</math>")
}

// mayOverflow tells whether a piece of a formula, between two breaks, may be wider than a column of text.
func mayOverflow(items []*node, breaks []bool) bool {
	const fitsColumn = 40
	piece := 0
	for i, item := range items {
		if piece += item.length(); piece > fitsColumn {
			return true
		}
		if breaks != nil && breaks[i] {
			piece = 0
		}
	}
	return false
}

// lineBreaks marks the items after which a long formula in a sentence may break:
// its relations and binary signs. A browser never breaks within a math element.
func lineBreaks(items []*node) []bool {
	const fitsAnyLine, shortestPiece = 24, 8
	left := row(items...).length()
	if left <= fitsAnyLine {
		return nil
	}
	breaks, piece := make([]bool, len(items)), 0
	for i, item := range items {
		length := item.length()
		piece, left = piece+length, left-length
		if piece >= shortestPiece && left > 2 && carriesSpace(item) && endsOperand(items[max(i-1, 0)].class) {
			breaks[i], piece = true, 0
		}
	}
	return breaks
}

// row writes items with TeX's spaces. Signs carry the space beside them, and
// where there is no sign an mspace does. A new math element starts at each break.
func (w *writer) row(items []*node, s size, breaks []bool) {
	spaces := gaps(items, s == scriptSize)
	for i, item := range items {
		endsPiece := breaks != nil && breaks[i]
		c := context{size: s, between: 0 < i && i < len(items)-1 && !endsPiece && (breaks == nil || !breaks[i-1])}
		if item.core() != nil {
			c.before = spaces[i]
			if i+1 < len(items) && (carriesSpace(item) || items[i+1].core() == nil) {
				c.after, spaces[i+1] = spaces[i+1], 0
			}
		} else if spaces[i] > 0 {
			w.space(float64(spaces[i]) / muPerEm)
		}
		w.node(item, c)
		if endsPiece {
			w.write("</math><wbr/><math>")
		}
	}
}

func carriesSpace(n *node) bool {
	return n.class == binary || n.class == relation || n.class == punctuation
}

func (w *writer) node(n *node, c context) {
	switch n.tag {
	case "mi", "mn", "mtext":
		w.token(n)
	case "mo":
		w.sign(n, c)
	case "mspace":
		w.space(n.width)
	case "mrow", "mtd", "msqrt", "mphantom", "mpadded":
		w.group(n, c)
	default:
		w.layout(n, c)
	}
}

func (w *writer) group(n *node, c context) {
	if only := n.alone(); only != n && only.core() == nil {
		w.node(only, context{size: c.size})
		return
	}
	items := n.children
	if len(items) == 1 && items[0].isPlainRow() {
		items = items[0].children
	}
	inside := w.open(n.tag, n, c.size)
	w.row(items, inside, nil)
	w.write("</", n.tag, ">")
}

// open writes a start tag, and gives the size that holds within it.
func (w *writer) open(tag string, n *node, outer size) size {
	w.write("<", tag, n.attributes)
	switch n.size {
	case inherited:
		w.write(">")
		return outer
	case displaySize:
		w.write(` displaystyle="true"`)
	case textSize, scriptSize:
		w.write(` displaystyle="false"`)
	}
	if n.size == scriptSize {
		w.write(` scriptlevel="1"`)
	} else if outer == scriptSize {
		w.write(` scriptlevel="0"`)
	}
	w.write(">")
	return n.size
}

// layout writes an element whose children have fixed roles.
func (w *writer) layout(n *node, c context) {
	tag := n.tag
	if n.limits == stackedInDisplay && c.size != displaySize {
		tag = strings.Replace(strings.Replace(tag, "under", "sub", 1), "over", "sup", 1)
	}
	inside := w.open(tag, n, c.size)
	for i, child := range n.children {
		switch {
		case tag == "mfrac":
			w.node(child, context{size: min(inside+1, scriptSize)})
		case i == 0 && n.core() != nil:
			w.node(child, c)
		case i == 0, tag == "mtable", tag == "mtr":
			w.node(child, context{size: inside})
		default:
			w.node(child, context{size: scriptSize})
		}
	}
	w.write("</", tag, ">")
}

func (w *writer) token(n *node) {
	text, attributes := n.text, n.attributes
	if n.tag == "mtext" {
		// A browser drops plain spaces at the ends.
		text = strings.ReplaceAll(text, " ", "\u00a0")
		attributes = textClasses[n.font]
	} else if n.font > roman {
		text = strings.Map(n.font.letter, text)
	}
	// A browser slants a lone letter unless it is told not to.
	if first, size := utf8.DecodeRuneInString(text); n.tag == "mi" && size == len(text) && !n.slants() &&
		(first < 0x400 && first >= 'A' && first != '|' || first == '∇' || first == '∂') {
		attributes += ` mathvariant="normal"`
	}
	w.write("<", n.tag, attributes, ">", html.EscapeString(text), "</", n.tag, ">")
}

var textClasses = [len(alphabets)]string{
	italic: ` class="tex-it"`, bold: ` class="tex-bf"`, sans: ` class="tex-sf"`, mono: ` class="tex-tt"`,
}

func (w *writer) sign(n *node, c context) {
	w.write("<mo", n.attributes)
	if n.limits == stacked && n.class == operator {
		w.write(` movablelimits="false"`)
	}
	if !browserSpaces(n.text, c) {
		w.write(` lspace="`, ems(float64(c.before)/muPerEm), `" rspace="`, ems(float64(c.after)/muPerEm), `"`)
	}
	w.write(">", html.EscapeString(n.text), "</mo>")
}

// browserSpaces says whether MathML's operator dictionary gives the commonest
// signs the spaces wanted, which then need not be written.
func browserSpaces(text string, c context) bool {
	switch text {
	case "(", ")", "[", "]", "{", "}":
		return c.before == 0 && c.after == 0
	case "=", "<", ">", "≤", "≥", "≠", "≈":
		return c.between && c.before == 5 && c.after == 5
	case "+", "−":
		return c.between && c.before == 4 && c.after == 4
	case ",":
		return c.between && c.before == 0 && c.after == 3
	}
	return false
}

func (w *writer) space(width float64) {
	if width >= 0 {
		w.write(`<mspace width="`, ems(width), `"></mspace>`)
		return
	}
	// A negative width is ignored, so the style sheet pulls back, a thin space at a time.
	const thin, mostSteps = 3.0 / muPerEm, 12
	steps := min(int(-width/thin+0.5), mostSteps)
	w.write("<mrow>", strings.Repeat(`<mspace class="tex-back"></mspace>`, steps), "</mrow>")
}

func ems(width float64) string {
	if width == 0 {
		return "0"
	}
	return strconv.FormatFloat(float64(int(width*1000+0.5))/1000, 'f', -1, 64) + "em"
}
