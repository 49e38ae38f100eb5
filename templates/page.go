// Package templates holds the frame of a page and of a slide deck: the HTML
// templates, the style sheets, the scripts and the math font.
package templates

import (
	"bytes"
	"html/template"
	"strings"
	"sync"
)

// Page is everything that a page or a deck shows.
type Page struct {
	Lang  string
	Theme Theme
	Style string // the document's own CSS

	PlainTitle                         string
	Title, Subtitle, Affiliation, Date template.HTML
	Description, Abstract              template.HTML
	Authors                            []template.HTML
	Logo                               template.URL
	Edition                            string // named unless it is the students'

	Contents []Entry
	Body     template.HTML
	IsDeck   bool
	// Pandoc is set where the body may use the classes of Quarto, R Markdown and xaringan.
	Pandoc bool
	Slides []Slide
	// EndsWithHeading is set where the author wrote the heading for the references.
	EndsWithHeading bool
	// ReferencesHeading is that heading, in a deck.
	ReferencesHeading template.HTML
	Footnotes         []Footnote
	References        []Reference
	Sources           []Source
	Navigation        Navigation

	// Layout, if set, replaces the arrangement of the page's Parts.
	Layout template.HTML
	// Script is one more script of the page's own, which may call the server that the page came from.
	Script string
	// Late is pairs of a mark in the HTML and what replaces it once all else is written.
	Late []string
}

// Entry is a line of the contents.
type Entry struct {
	ID, Number string
	Text       template.HTML
	Nested     bool
}

// Slide is one slide.
type Slide struct {
	Class         string
	Divider       bool
	Heading, Body template.HTML
	Footnotes     []Footnote
}

// Footnote is a note under a page or a slide.
type Footnote struct {
	Number int
	Text   template.HTML
}

// Reference is a cited work.
type Reference struct {
	ID   string
	Text template.HTML
}

// Source says where a data set came from: a File, or else a simulation.
type Source struct {
	Name, File, Rows, Checksum string
	// Account says which of the file's lines and columns were left out.
	Account string
}

// Navigation links a lesson to its course.
type Navigation struct {
	Course, Previous, Next Link
	// Lessons is set on the course's index page, and so is Texts, which it searches.
	Lessons []Lesson
	Texts   []LessonText
}

// Lesson is a line of a course's index.
type Lesson struct {
	Link
	Subtitle, Edition string
	// Others leads to the lesson's slides, or to the other reports of its batch.
	Others []Link
}

// Link leads to another page; there is none if URL is empty.
type Link struct {
	Title, URL string
}

var parsed = sync.OnceValue(func() *template.Template {
	return template.Must(template.ParseFS(files, "*.html"))
})

// Parts gives the HTML of each part that a Layout may arrange.
func (p *Page) Parts() (map[string]string, error) {
	parts := map[string]string{}
	for _, name := range []string{"header", "contents", "body", "footer"} {
		var part strings.Builder
		if err := parsed().ExecuteTemplate(&part, name, p); err != nil {
			return nil, err
		}
		parts[name] = part.String()
	}
	return parts, nil
}

// FootnotesHTML gives a list of footnotes that stands inside a block.
func FootnotesHTML(notes []Footnote) string { return string(render("footnotes", notes)) }

// render fills a template that cannot fail: it is ours, and a buffer takes any write.
func render(name string, data any) []byte {
	var out bytes.Buffer
	if err := parsed().ExecuteTemplate(&out, name, data); err != nil {
		panic(err)
	}
	return out.Bytes()
}

// HTML gives the finished file. It carries only the styles and scripts that its content uses.
func (p *Page) HTML() ([]byte, error) {
	name := "page"
	if p.IsDeck {
		name = "deck"
	}
	var head, body bytes.Buffer
	body.Grow(len(p.Body) + 8192)
	if err := parsed().ExecuteTemplate(&body, name, p); err != nil {
		return nil, err
	}
	content := body.Bytes()
	if len(p.Late) > 0 {
		content = []byte(strings.NewReplacer(p.Late...).Replace(body.String()))
	}
	styles, scripts := assetsFor(content, p)
	if err := parsed().ExecuteTemplate(&head, "head", headData{p, policy(scripts, p.Script != "")}); err != nil {
		return nil, err
	}
	pieces := append([][]byte{head.Bytes(), []byte("<style>\n")}, styles...)
	pieces = append(pieces, []byte("</style>\n</head>\n"), content)
	for _, script := range scripts {
		pieces = append(pieces, []byte("<script>"), script, []byte("</script>\n"))
	}
	return bytes.Join(append(pieces, []byte("</body>\n</html>\n")), nil), nil
}

type headData struct {
	*Page
	Policy string
}
