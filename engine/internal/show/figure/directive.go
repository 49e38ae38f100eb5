// Package figure is the {plot} directive. It reads the keys, lets a kind fill in
// its preset of layers, and evaluates the mappings into a plan; the figure and the
// ggplot2 code are both written from that plan, so that they agree.
package figure

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"report/engine/base/diag"
	"report/engine/base/limit"
	"report/engine/internal/lang/rcode"
	"report/engine/internal/lang/spec"
	"report/plots"
)

// Directive is what a {plot} block asks for.
type Directive struct {
	spec.Shown
	kind   kind
	panels []kind
}

// Figure is a drawn plot.
type Figure struct {
	HTML string
	Data Data
}

// Read reads the body of a {plot} block.
func Read(body *spec.Node) (*Directive, error) {
	if body.Get("panels") == nil {
		k, err := readKind(body)
		if err != nil {
			return nil, err
		}
		return &Directive{Shown: k.keys().Shown, kind: k}, nil
	}
	own, lent := divide(body)
	whole := &layered{}
	problems := []error{spec.Decode(own, whole)}
	d := &Directive{Shown: whole.Shown, kind: whole}
	if n := len(whole.Panels); n == 0 || n > limit.Panels.Most {
		return nil, diag.Errorf(body.Get("panels").Pos(),
			"`panels` is a list of plots, from 1 to the limit of %d", limit.Panels.Most)
	}
	for _, panel := range whole.Panels {
		k, err := readPanel(panel, lent)
		d.panels = append(d.panels, k)
		problems = append(problems, err)
	}
	if err := errors.Join(problems...); err != nil {
		return nil, err
	}
	return d, whole.checkSize(body)
}

// divide parts the keys of the whole figure from those that it lends to each panel.
func divide(body *spec.Node) (own *spec.Node, lent []spec.Entry[*spec.Node]) {
	own = &spec.Node{Shape: spec.Mapping, Text: body.Text}
	ofWhole := []string{"panels", "title", "subtitle", "caption", "code", "alt", "width", "height"}
	for _, entry := range body.Entries {
		if slices.Contains(ofWhole, entry.Key.Value) {
			own.Entries = append(own.Entries, entry)
		} else {
			lent = append(lent, entry)
		}
	}
	return own, lent
}

func readPanel(panel *spec.Node, lent []spec.Entry[*spec.Node]) (kind, error) {
	for _, key := range []string{"panels", "caption", "code"} {
		if found := panel.Get(key); found != nil {
			return nil, diag.Errorf(found.Pos(),
				"`%s` belongs to the whole figure, not to one panel; a panel may have a `title`", key)
		}
	}
	merged := *panel
	merged.Entries = slices.Clone(panel.Entries)
	for _, entry := range lent {
		if key := entry.Key.Value; panel.Get(key) == nil && (key != "steps" || panel.Get("from") == nil) {
			merged.Entries = append(merged.Entries, entry)
		}
	}
	k, err := readKind(&merged)
	if _, isCalculator := k.(*calculator); isCalculator {
		return nil, diag.Errorf(panel.Pos(), "a calculator cannot be a panel; give it a block of its own")
	}
	return k, err
}

// Draw computes the figure.
func (d *Directive) Draw(host spec.Host) (*Figure, error) {
	if d.panels == nil {
		return drawKind(d.kind, host, func(*plots.Plot) {})
	}
	whole := d.kind.keys()
	head, err := whole.heading(host)
	problems := []error{err}
	columns := min(len(d.panels), 2)
	if len(d.panels)%3 == 0 {
		columns = 3
	}
	figure, widest := &Figure{}, 0.0
	alt, err := whole.Alt.fill(host)
	problems = append(problems, err)
	for i, k := range d.panels {
		panel, err := drawKind(k, host, func(plot *plots.Plot) {
			plot.MaxBytes = plots.MaxBytes / len(d.panels)
			plot.Width = cmp.Or(plot.Width, max(250, cmp.Or(whole.Width, plots.DefaultWidth)/float64(columns)))
			plot.Height, widest = cmp.Or(plot.Height, whole.Height), max(widest, plot.Width)
			if i == 0 && len(alt) > 0 && k.keys().Alt == nil {
				plot.Alt = alt.String()
			}
		})
		problems = append(problems, err)
		if err == nil {
			figure.HTML += panel.HTML
			figure.Data.add(panel.Data)
		}
	}
	// Paper and slides put no more panels in a row than can be read at their width.
	const panels = `%s<div class="plot-panels of-%d" style="--panel: %.0fpx">%s</div>`
	figure.HTML = fmt.Sprintf(panels, head, columns, widest, figure.HTML)
	return figure, errors.Join(problems...)
}

// heading writes the title of a set of panels, which lies outside their pictures.
func (c *chart) heading(host spec.Host) (html string, err error) {
	for i, line := range []*words{c.Title, c.Subtitle} {
		if line != nil {
			text, problem := host.Markdown(line.text)
			html += `<p class="` + [...]string{"plot-title", "plot-subtitle"}[i] + `">` + text + "</p>"
			err = errors.Join(err, problem)
		}
	}
	return html, err
}

func drawKind(k kind, host spec.Host, adjust func(*plots.Plot)) (*Figure, error) {
	if calculator, ok := k.(*calculator); ok {
		return calculator.draw(host)
	}
	p, err := makePlan(k, host)
	if err != nil {
		return nil, err
	}
	if p.controls != nil {
		p.plot.MaxBytes = plots.MaxBytes - p.controls.bytes()
	}
	adjust(&p.plot)
	drawing, err := p.plot.Draw(host.Env.Context)
	if err != nil {
		return nil, p.place(err)
	}
	html := framed(drawing)
	if p.controls != nil {
		html = p.controls.around(html, drawing)
	}
	return &Figure{HTML: html, Data: dataOf(&p.plot, drawing)}, nil
}

// framed lets a figure scroll sideways if a phone would make its text too small.
func framed(drawing *plots.Drawing) string {
	const phoneWidth = 390
	if drawing.LeastWidth <= phoneWidth {
		return `<div class="plot-frame">` + drawing.SVG + "</div>"
	}
	const frame = `<div class="plot-frame overwide" style="--least-width: %.0fpx" tabindex="0">%s</div>`
	return fmt.Sprintf(frame, drawing.LeastWidth, drawing.SVG)
}

// R writes the ggplot2 code that draws the same figure.
func (d *Directive) R(host spec.Host, w *rcode.Writer) (string, error) {
	if d.panels == nil {
		return kindCode(d.kind, host, w, "")
	}
	var chunks, names []string
	title, err := d.kind.keys().Title.fill(host)
	problems := []error{err}
	for i, k := range d.panels {
		names = append(names, "panel_"+strconv.Itoa(i+1))
		code, err := kindCode(k, host, w, names[i]+" <- ")
		chunks = append(chunks, code)
		problems = append(problems, err)
	}
	if len(title) > 0 {
		names = append(names, rcode.Arg("top", rcode.Texts(title.String())))
	}
	rows := strconv.Itoa((len(d.panels) + 2) / 3)
	arranged := rcode.Call("gridExtra::grid.arrange", append(names, "nrow = "+rows)...)
	return strings.Join(append(chunks, arranged), "\n"), errors.Join(problems...)
}

func kindCode(k kind, host spec.Host, w *rcode.Writer, assignment string) (string, error) {
	if calculator, ok := k.(*calculator); ok {
		return calculator.code(host, w)
	}
	p, err := makePlan(k, host)
	if err != nil {
		return "", err
	}
	definitions, figure := p.code(w)
	return definitions + assignment + figure, nil
}

// Reference describes the keys of the directive, of its scales and facets, and of each kind and layer.
func Reference() []spec.Section {
	shared := spec.Describe("plot", "Layers over shared data, mappings and scales.", layered{})
	marks := spec.Describe("plot layer", "The keys that every layer takes.", layerKeys{})
	sections := []spec.Section{
		shared,
		spec.Describe("plot scale", "One of the entries of `scales`. Text alone is its title.", scale{}),
		spec.Describe("plot facet", "A panel for each value of `by`. An expression alone is `by`.", facet{}),
	}
	for _, k := range kinds() {
		sections = append(sections, without(shared, spec.Describe("plot: "+k.name, k.doc, k.keys())))
	}
	sections = append(sections, marks)
	for _, l := range layerTypes() {
		sections = append(sections, without(marks, spec.Describe("plot layer: "+l.name, l.doc, l.keys())))
	}
	return sections
}

// without leaves a section only the keys that are its own.
func without(shared, section spec.Section) spec.Section {
	section.Keys = slices.DeleteFunc(section.Keys, func(key spec.Key) bool {
		isSame := func(other spec.Key) bool { return other.Name == key.Name && other.Doc == key.Doc }
		return slices.ContainsFunc(shared.Keys, isSame)
	})
	return section
}
