package table

import (
	"errors"
	"html"
	"math"
	"slices"
	"strings"

	"report/engine/base/diag"
	"report/engine/base/lists"
	"report/engine/base/number"
	"report/engine/frame"
	"report/engine/internal/fitting"
	"report/engine/internal/lang/expr"
	"report/engine/internal/lang/spec"
)

// regression shows the coefficients of models as a journal would.
type regression struct {
	Model        modelList `key:"model" doc:"A model, a list of models to set side by side, or heading: model."`
	Include      picks     `key:"include" doc:"The terms to show, in order: a list, or term: label. By default, all."`
	Crude        bool      `key:"crude" doc:"Whether to show first each variable fitted alone, on the same rows."`
	Intercept    bool      `key:"intercept" doc:"Whether to show the intercept."`
	Exponentiate bool      `key:"exponentiate" doc:"false shows coefficients where the link would give ratios."`
	Level        float64   `key:"conf.level" doc:"The level of the intervals, 0.95 by default."`
	Method       string    `key:"conf.method" oneof:"profile wald" doc:"How the intervals are found; by default, from the profile likelihood."`
	Digits       *decimals `key:"digits" doc:"Decimals of the estimates and their limits."`
	tidied
	common
}

const defaultLevel = 0.95

type modelList []namedModel

type namedModel struct {
	node   *expr.Node
	header *diag.Text
}

// UnmarshalSpec reads one model, a list, or a mapping from headings.
func (l *modelList) UnmarshalSpec(node *spec.Node) error {
	var problems []error
	add := func(header *diag.Text, value *spec.Node) {
		expression, err := value.Expr()
		*l = append(*l, namedModel{expression, header})
		problems = append(problems, err)
	}
	for _, item := range node.Each() {
		if item.Shape != spec.Mapping {
			add(nil, item)
		}
		for _, entry := range item.Entries {
			add(&entry.Key, entry.Value)
		}
	}
	if *l == nil {
		return errors.New("name at least one model here")
	}
	return errors.Join(problems...)
}

// panel is the columns of one model or of the crude fits of its terms, for one level of an outcome that has several.
type panel struct {
	name   string
	header string // HTML
	node   *expr.Node
	model  *fitting.Model
	how    fitting.Inference
	level  string
	// fits holds the model itself, or one for each of its variables.
	fits []*fitting.Model
}

func (r *regression) panels(host spec.Host) ([]panel, error) {
	if r.Level <= 0 || r.Level >= 1 {
		return nil, errors.New("`conf.level` is between 0 and 1, such as 0.95")
	}
	if r.Model == nil || r.Measure != "" {
		return nil, errors.New("a regression table needs a `model`, or else `from`, which alone takes `measure`")
	}
	var panels []panel
	var problems []error
	for _, named := range r.Model {
		members, err := fitting.Members(host.Env, named.node)
		problems = append(problems, err)
		for _, member := range members {
			p, err := r.panel(host, namedModel{member.Node, named.header})
			if member.Title != "" {
				p = p.ofGroup(member.Title, named.header != nil || len(r.Model) > 1)
			}
			panels, problems = append(panels, p), append(problems, err)
		}
	}
	if r.Crude && len(panels) > len(r.Model) {
		problems = append(problems, errors.New("`crude` needs one set of rows, so not a model with `by`"))
	}
	return panels, errors.Join(problems...)
}

// ofGroup heads a panel with its group, after its own heading if that is needed too.
func (p panel) ofGroup(title string, keepsHeading bool) panel {
	if keepsHeading && p.name != p.node.String() {
		p.name, p.header = p.name+": "+title, p.header+": "+html.EscapeString(title)
	} else if !keepsHeading {
		p.name, p.header = title, html.EscapeString(title)
	}
	return p
}

func (r *regression) panel(host spec.Host, named namedModel) (panel, error) {
	m, err := expr.EvalAs[*fitting.Model](host.Env, named.node, "a model")
	if err != nil {
		return panel{}, err
	}
	ratio := m.Ratio().Short
	p := panel{
		name: named.node.String(), node: named.node, model: m, fits: []*fitting.Model{m},
		how: fitting.Inference{Level: r.Level, Method: r.Method, Exponentiate: r.Exponentiate && ratio != ""},
	}
	if r.Crude && len(r.Model) == 1 {
		p.name = "Adjusted"
	}
	p.header = html.EscapeString(p.name)
	if named.header == nil {
		return p, nil
	}
	if p.name, err = host.Label(*named.header); err != nil {
		return p, err
	}
	p.header, err = host.Markdown(*named.header)
	return p, err
}

// fullest gives the panel whose model has the most terms, and so gives the crude fits.
func fullest(panels []panel) panel {
	return slices.MaxFunc(panels, func(a, b panel) int { return len(a.model.Terms()) - len(b.model.Terms()) })
}

func crudePanel(env expr.Env, of panel) (panel, error) {
	fits, err := of.model.Alone(env.Context)
	// An interaction means nothing without its variables.
	fits = slices.DeleteFunc(fits, func(m *fitting.Model) bool { return len(m.Terms()[0].Variables) > 1 })
	return panel{name: "Crude", header: "Crude", model: of.model, how: of.how, fits: fits}, err
}

func (r *regression) build(host spec.Host) (*Table, error) {
	if r.From != nil {
		return r.buildTidied(host)
	}
	panels, err := r.panels(host)
	if err != nil {
		return nil, err
	}
	if r.Crude {
		crude, err := crudePanel(host.Env, fullest(panels))
		if err != nil {
			return nil, err
		}
		panels = slices.Insert(panels, 0, crude)
	}
	notes := regressionNotes(panels, r.Crude)
	panels = byLevel(panels)
	blocks, err := r.blocks(host, panels)
	if err != nil {
		return nil, err
	}
	t := r.headers(panels)
	for _, b := range blocks {
		t.rows = append(t.rows, b.rows(func(i int, e entry) []cell { return panels[i].trim(r.cells(e)) })...)
	}
	t.totals, t.data = sizeRows(panels), estimatesFrame(panels, blocks)
	t.note(append(notes, rowNotes(panels, blocks)...)...)
	return t, nil
}

// byLevel gives each level of an outcome that has its own coefficients a panel.
func byLevel(panels []panel) (all []panel) {
	for _, whole := range panels {
		for _, level := range whole.model.Levels() {
			p := whole
			if p.level = level; level != "" && len(panels) == 1 {
				p.name, p.header = level, html.EscapeString(level)
			} else if level != "" {
				p.name, p.header = p.name+": "+level, p.header+": "+html.EscapeString(level)
			}
			all = append(all, p)
		}
	}
	return all
}

// width gives the number of columns: the estimate, and its interval and p-value if the model has them.
func (p panel) width() int {
	if fitting.Has[fitting.Uncertain](p.model) {
		return 3
	}
	return 1
}

// trim keeps as many of three cells as the panel has columns.
func (p panel) trim(cells []cell) []cell {
	cells[0].span = min(cells[0].span, p.width()-1)
	return cells[:p.width()]
}

func (r *regression) headers(panels []panel) *Table {
	t := &Table{spanners: []spanner{{"", 1}}}
	t.columns = []column{{header: "Characteristic", align: left, namesRows: true}}
	for _, p := range panels {
		short, _ := p.measure()
		for _, header := range []string{short, number.Exact(100*r.Level) + "% CI", pHeader}[:p.width()] {
			t.columns = append(t.columns, column{header: header, align: center})
		}
		t.spanners = append(t.spanners, spanner{p.header, p.width()})
	}
	if len(panels) == 1 && r.Model[0].header == nil {
		t.spanners = nil
	}
	return t
}

// measure gives the header of the estimates and, for a ratio, its meaning.
func (p panel) measure() (short, long string) {
	short, long = p.model.Ratio().Short, p.model.Ratio().Long
	switch {
	case short == "":
		return "Beta", ""
	case !p.how.Exponentiate:
		return "log(" + short + ")", "log " + long
	}
	return short, long
}

func sizeRows(panels []panel) []row {
	rows := []row{{cells: []cell{textCell("N")}}, {cells: []cell{textCell("Events")}}}
	shown := 1
	for _, p := range panels {
		size, events := p.model.Size(), ""
		if !math.IsNaN(size.Events) {
			events, shown = number.Amount(size.Events), 2
		}
		for i, count := range []string{number.Amount(size.N), events} {
			rows[i].cells = append(rows[i].cells, p.trim([]cell{{lead: count, span: 2}, {}, {}})...)
		}
	}
	return rows[:shown]
}

// rowNotes explains the rows that are shown: a joint test, and an interval that disagrees with its p-value.
func rowNotes(panels []panel, blocks []*block) (notes []string) {
	disagreements := make([][]string, len(panels))
	for i, p := range panels {
		var shown []fitting.Estimate
		for _, b := range blocks {
			for _, l := range b.lines {
				if e := l.entries[i].estimate; e != nil {
					shown = append(shown, *e)
				}
			}
		}
		disagreements[i] = p.model.Disagreements(shown, p.how)
	}
	if slices.ContainsFunc(blocks, func(b *block) bool { return b.term.IsCurve() }) {
		notes = append(notes, "A curve has no single estimate; its p-value tests all its coefficients together.")
	}
	names := lists.Map(panels, func(p panel) string { return p.name })
	if notes = append(notes, fitting.Attributed(names, disagreements)...); notes == nil {
		return nil
	}
	return []string{strings.Join(notes, " ")}
}

func regressionNotes(panels []panel, crude bool) []string {
	var names, abbreviations []string
	var facts [][]string
	for i, p := range panels {
		if short, long := p.measure(); long != "" && !slices.Contains(abbreviations, short+" = "+long) {
			abbreviations = append(abbreviations, short+" = "+long)
		}
		var own []string
		for _, m := range p.fits {
			own = append(own, m.TableNotes()...)
		}
		own = append(own, p.model.MethodNotes(p.how)...)
		own = append(own, p.model.Size().Note)
		if !crude || i > 0 {
			own = slices.Concat(own, interactionNote(p), p.model.TermNotes(), baselineNote(p))
		}
		names = append(names, p.name)
		facts = append(facts, own)
	}
	if slices.ContainsFunc(panels, func(p panel) bool { return p.width() > 1 }) {
		abbreviations = append(abbreviations, "CI = confidence interval")
	}
	key := strings.Join(abbreviations, "; ") + "."
	if crude {
		key += " Crude estimates are for each variable alone, on the same rows."
	}
	return []string{strings.TrimPrefix(key, "."), strings.Join(fitting.Attributed(names, facts), " ")}
}

// baselineNote keeps odds from being read as odds ratios.
func baselineNote(p panel) []string {
	if p.model.HasBaseline() {
		return nil
	}
	return []string{"With no intercept, a factor that has no reference level shows each level’s own baseline, " +
		"not a comparison."}
}

func interactionNote(p panel) []string {
	if !slices.ContainsFunc(p.model.Terms(), func(term fitting.Term) bool { return len(term.Variables) > 1 }) {
		return nil
	}
	change := "add"
	if p.how.Exponentiate {
		change = "multiply by"
	}
	return []string{"The rows of a variable that interacts (×) hold where its partners are at their reference " +
		"level or 0; elsewhere, " + change + " the interaction’s rows."}
}

func estimatesFrame(panels []panel, blocks []*block) *frame.Frame {
	var models, terms []string
	var values, lows, highs, ps []float64
	for i, p := range panels {
		for _, b := range blocks {
			for _, l := range b.lines {
				if e := l.entries[i].estimate; e != nil {
					models = append(models, p.name)
					terms = append(terms, e.Name)
					values = append(values, e.Value)
					lows = append(lows, e.Low)
					highs = append(highs, e.High)
					ps = append(ps, e.P)
				}
			}
		}
	}
	return frame.Of(
		fitting.Texts("model", models...), fitting.Texts("term", terms...), fitting.Doubles("estimate", values...),
		fitting.Doubles("conf.low", lows...), fitting.Doubles("conf.high", highs...), fitting.Doubles("p.value", ps...),
	)
}
