package templates

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// LessonText is what a course's index can find of one lesson.
type LessonText struct {
	// Key tells the lesson from the others, for ReplaceLessonTexts.
	Key      string    `json:"-"`
	Title    string    `json:"title"`
	Passages []Passage `json:"passages"`
}

// Passage is the text under one heading, or on one slide.
type Passage struct {
	// Page is the address of its page, and ID the fragment that leads to it there.
	Page    string `json:"page"`
	ID      string `json:"id,omitempty"`
	Slide   int    `json:"slide,omitempty"`
	Heading string `json:"heading,omitempty"`
	// Lines has the text of each paragraph, item, row and the like.
	Lines []string `json:"lines,omitempty"`
}

// ReadText gives the title and the passages of a finished page or deck. Since it reads nothing else, it cannot give
// away what the page's edition has left out.
func ReadText(page []byte) LessonText {
	_, title, _ := bytes.Cut(page, []byte("<title>"))
	title, body, _ := bytes.Cut(title, []byte("</title>"))
	_, body, _ = bytes.Cut(body, []byte("</style>\n</head>\n"))
	body, _, _ = bytes.Cut(body, []byte("<script>"))
	r := textReader{passages: []Passage{{}}}
	if tree, err := html.Parse(bytes.NewReader(withoutDrawings(body))); err == nil {
		r.read(tree)
	}
	isEmpty := func(p Passage) bool { return p.Heading == "" && p.Lines == nil }
	return LessonText{Title: html.UnescapeString(string(title)), Passages: slices.DeleteFunc(r.passages, isEmpty)}
}

// withoutDrawings cuts out the SVG, which is most of a page's markup and has only the labels of axes to find.
func withoutDrawings(markup []byte) (rest []byte) {
	for len(markup) > 0 {
		before, drawing, _ := bytes.Cut(markup, []byte("<svg"))
		rest = append(rest, before...)
		_, markup, _ = bytes.Cut(drawing, []byte("</svg>"))
	}
	return rest
}

type textReader struct {
	passages []Passage
	line     strings.Builder
	slides   int
}

func (r *textReader) read(node *html.Node) {
	if node.Type == html.TextNode {
		r.line.WriteString(node.Data)
	}
	if node.Type == html.TextNode || isNoText(node) {
		return
	}
	id, isBlock := attribute(node, "id"), slices.Contains(blocks, node.DataAtom)
	isHeading := slices.Contains(headings, node.DataAtom) && (id != "" || node.DataAtom == atom.H1)
	switch {
	case node.DataAtom == atom.Section && hasClass(node, "slide"):
		r.slides++
		r.start(strconv.Itoa(r.slides))
	case isHeading || strings.HasPrefix(id, "note:"):
		r.start(id)
	case isBlock:
		r.endLine()
	}
	before, after := signsAround(node)
	r.line.WriteString(before)
	for child := range node.ChildNodes() {
		r.read(child)
	}
	r.line.WriteString(after)
	switch {
	case isHeading:
		r.passages[len(r.passages)-1].Heading = r.takeLine()
	case isBlock:
		r.endLine()
	case slices.Contains(spaced, node.Data):
		r.line.WriteByte(' ')
	}
}

// signsAround gives what one types around a part of a formula, so that x² is not read as x2.
func signsAround(node *html.Node) (before, after string) {
	if node.Namespace != "math" {
		return "", ""
	}
	place := 0
	for sibling := node.PrevSibling; sibling != nil && place < 2; sibling = sibling.PrevSibling {
		place++
	}
	signs, hasSigns := mathSigns[node.Parent.Data]
	switch {
	case node.Data == "msqrt":
		return signs[place] + "√(", ")"
	case hasSigns && node.Data == "mrow" && node.FirstChild != node.LastChild:
		return signs[place] + "(", ")"
	}
	return signs[place], ""
}

// mathSigns has the sign before each child of these elements of MathML.
var mathSigns = map[string][3]string{
	"mfrac": {"", "/"}, "msub": {"", "_"}, "msup": {"", "^"}, "msubsup": {"", "_", "^"},
}

var (
	headings = []atom.Atom{atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6}
	blocks   = append([]atom.Atom{
		atom.Body, atom.Div, atom.P, atom.Li, atom.Dt, atom.Dd, atom.Tr, atom.Pre, atom.Summary, atom.Figcaption,
		atom.Caption, atom.Blockquote, atom.Section,
	}, headings...)
	spaced = []string{"td", "th", "br", "img", "mtd", "mspace"}
)

// isNoText reports whether an element is hidden, or is a control or a part of the frame that every lesson has.
func isNoText(node *html.Node) bool {
	switch node.Data {
	case "nav", "dialog", "style", "template", "button", "label", "select", "annotation", "mphantom":
		return true
	case "summary":
		return hasClass(node.Parent, "folded-code")
	}
	isHidden := slices.ContainsFunc(node.Attr, func(a html.Attribute) bool { return a.Key == "hidden" })
	isHidden = isHidden || strings.Contains(strings.ReplaceAll(attribute(node, "style"), " ", ""), "display:none")
	return isHidden || hasClass(node, "course", "byline", "closing", "footnote-mark", "back")
}

func attribute(node *html.Node, key string) string {
	if i := slices.IndexFunc(node.Attr, func(a html.Attribute) bool { return a.Key == key }); i >= 0 {
		return node.Attr[i].Val
	}
	return ""
}

func hasClass(node *html.Node, anyOf ...string) bool {
	for class := range strings.FieldsSeq(attribute(node, "class")) {
		if slices.Contains(anyOf, class) {
			return true
		}
	}
	return false
}

// start begins a passage. The title has no id, and takes that of its slide.
func (r *textReader) start(id string) {
	r.endLine()
	r.passages = append(r.passages, Passage{ID: cmp.Or(id, r.passages[len(r.passages)-1].ID), Slide: r.slides})
}

func (r *textReader) takeLine() string {
	defer r.line.Reset()
	return strings.Join(strings.Fields(r.line.String()), " ")
}

func (r *textReader) endLine() {
	if line, last := r.takeLine(), &r.passages[len(r.passages)-1]; line != "" {
		last.Lines = append(last.Lines, line)
	}
}

// ReplaceLessonTexts gives a finished index with what change makes of the key of each lesson: another text, or nil for
// the one that it has.
func ReplaceLessonTexts(index []byte, change func(key string) *LessonText) (changed []byte) {
	for line := range bytes.Lines(index) {
		if rest, isText := bytes.CutPrefix(line, []byte(`<script type="application/json" data-lesson="`)); isText {
			key, _, _ := bytes.Cut(rest, []byte(`"`))
			if text := change(string(key)); text != nil {
				line = render("lesson text", text)
			}
		}
		changed = append(changed, line...)
	}
	return changed
}
