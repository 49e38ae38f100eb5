package fitting

import (
	_ "embed"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"report/engine/base/diag"
	"report/engine/base/limit"
	"report/engine/base/lists"
	"report/engine/base/number"
	"report/engine/console"
	"report/engine/frame"
	"report/engine/internal/lang/expr"
	"report/engine/internal/lang/rcode"
	"report/engine/internal/lang/verbs"
)

// Grouped is one definition of a model, fitted to each group of some columns. It never changes.
type Grouped struct {
	Spec Spec
	// Keys has a row for each of the Models, in sorted order. A group that could not be fitted has neither.
	Keys   *frame.Frame
	Models []*Model
	// Notes counts and names the groups that were not fitted, or not as the others were.
	Notes []string

	skipped []int // the places, from 1, of the groups that were not fitted
}

// FitGroups fits a spec to each group of its `by`. No fit sees the columns of `by`, so a dot leaves them out.
func FitGroups(env expr.Env, spec Spec, fit func(expr.Env, Spec) (*Model, error)) (*Grouped, error) {
	keys, rest, err := spec.byColumns()
	if err != nil {
		return nil, err
	}
	groups := frame.Group(rest.Rows(), frame.Vectors(keys.Columns())...)
	if err := limit.FittedGroups.Check(groups.Len()); err != nil {
		return nil, diag.At(spec.By[0].Pos, err)
	}
	all, rows := &Grouped{Spec: spec, Keys: keys.Take(groups.First)}, groups.Rows()
	attempts, err := Repeat(env, "fitting "+spec.Name, groups.Len(), func(env expr.Env, i int) (*Model, error) {
		own := spec
		own.By, own.Rows, own.Data = nil, nil, rest.Take(rows[i])
		own.Name, own.DataName = all.member(i).String(), all.rowsInR(i)
		return fit(env, own)
	})
	if err != nil {
		return nil, err
	}
	g := &Grouped{Spec: spec}
	var fitted []int32
	for i, attempt := range attempts {
		if attempt.Err != nil {
			g.skipped = append(g.skipped, i+1)
		} else {
			g.Models, fitted = append(g.Models, attempt.Value), append(fitted, int32(i))
		}
	}
	if fitted == nil {
		return nil, attempts[0].Err
	}
	g.Keys = all.Keys.Take(fitted)
	failed, warned := Troubles(attempts, "group", all.Title)
	g.Notes = sentences([]string{failed, g.otherReferences()})
	for _, trouble := range sentences(append([]string{warned}, g.Notes...)) {
		env.Warnf(spec.Pos, "model %s: %s", spec.Name, trouble)
	}
	for _, m := range g.Models {
		m.about.Notes = append(slices.Clip(m.about.Notes), g.Notes...)
	}
	return g, g.checkEvents()
}

// byColumns splits the rows to be fitted into the columns of `by` and the rest.
func (s Spec) byColumns() (keys, rest *frame.Frame, err error) {
	data := s.Data
	if s.Rows != nil {
		places, err := s.Rows.placesIn(data)
		if err != nil {
			return nil, nil, err
		}
		data = data.Take(places)
	}
	if data.Rows() == 0 {
		return nil, nil, diag.Errorf(s.Pos, "the data has no rows to fit")
	}
	used := slices.Concat(s.Formula.Names(), s.Weights.Names(), s.Cluster.Names())
	var columns []frame.Column
	for i, name := range s.By {
		v, err := data.Need(name.Value, name.Pos)
		switch {
		case err != nil:
			return nil, nil, err
		case slices.Contains(used, name.Value):
			return nil, nil, diag.Errorf(name.Pos, "%s has one value in each group, so the model cannot use it too; "+
				"take it out of the model, or out of `by`", name.Value)
		case slices.Index(s.byNames(), name.Value) < i:
			return nil, nil, diag.Errorf(name.Pos, "`by` names %s twice", name.Value)
		}
		columns = append(columns, frame.Col(name.Value, v))
	}
	return frame.New(data.Rows(), columns...), s.withoutKeys(data), nil
}

func (s Spec) byNames() []string {
	return lists.Map(s.By, func(name diag.Text) string { return name.Value })
}

func (s Spec) withoutKeys(data *frame.Frame) *frame.Frame {
	isKey := func(column frame.Column) bool { return slices.Contains(s.byNames(), column.Name) }
	rest := data.WithColumns(slices.DeleteFunc(slices.Clone(data.Columns()), isKey))
	rest.Groups = nil
	return rest
}

// otherReferences names the groups in which a factor has another reference level than in most, because that one does
// not occur. Their coefficients have the same names as the others', and another meaning.
func (g *Grouped) otherReferences() string {
	type reference struct{ factor, level string }
	references := func(m *Model) (all []reference) {
		for _, v := range m.predictors() {
			if v.IsFactor() {
				all = append(all, reference{v.Name, v.Levels[0]})
			}
		}
		return all
	}
	uses, usual := map[reference]int{}, map[string]reference{}
	for _, m := range g.Models {
		for _, r := range references(m) {
			if uses[r]++; uses[r] > uses[usual[r.factor]] {
				usual[r.factor] = r
			}
		}
	}
	var titles []string
	for i, m := range g.Models {
		if slices.ContainsFunc(references(m), func(r reference) bool { return r != usual[r.factor] }) {
			titles = append(titles, g.Title(i))
		}
	}
	if titles == nil {
		return ""
	}
	return "For want of some levels, a factor has another reference level in " + number.Counted(len(titles), "group") +
		" (" + Enumerate(titles) + ") than in the rest, so their coefficients cannot be compared."
}

// checkEvents refuses groups that have settled on different events, as they may where an outcome has three values.
func (g *Grouped) checkEvents() error {
	first := g.Models[0].Outcome
	for i, m := range g.Models {
		if !strings.EqualFold(m.Outcome.Event, first.Event) {
			return diag.Errorf(g.Spec.Pos, "the event is %q where %s, but %q where %s; name one with `event`",
				first.Event, g.Title(0), m.Outcome.Event, g.Title(i))
		}
	}
	return nil
}

// Describe names the type for a message.
func (g *Grouped) Describe() string {
	return "a model for each group; tidy() and glance() take them all, and " + g.member(0).String() + " is one of them"
}

// Title names group i for a reader: "race = White".
func (g *Grouped) Title(i int) string { return GroupTitle(g.Keys, i) }

// GroupTitle names the group whose keys are in row i.
func GroupTitle(keys *frame.Frame, i int) string {
	describe := func(key frame.Column) string { return key.Name + " = " + key.Vector().String(i) }
	return strings.Join(lists.Map(keys.Columns(), describe), ", ")
}

// label is the name by which `$` finds group i.
func (g *Grouped) label(i int) string {
	value := func(key frame.Column) string { return key.Vector().String(i) }
	return strings.Join(lists.Map(g.Keys.Columns(), value), ", ")
}

func (g *Grouped) member(i int) *expr.Node {
	return memberOf(&expr.Node{Kind: expr.Name, Pos: g.Spec.Pos, Name: g.Spec.Name}, g.label(i))
}

func memberOf(grouped *expr.Node, label string) *expr.Node {
	name := &expr.Node{Kind: expr.Name, Pos: grouped.Pos, Name: label}
	return &expr.Node{Kind: expr.Apply, Pos: grouped.Pos, Name: "$", Args: []expr.Arg{{Node: grouped}, {Node: name}}}
}

// Field gives one group's model, as in each$White.
func (g *Grouped) Field(name string) (expr.Value, error) {
	labels := lists.Map(lists.UpTo(len(g.Models)), g.label)
	if i := slices.Index(labels, name); i >= 0 {
		return g.Models[i], nil
	}
	return nil, diag.Unknown(diag.Pos{}, "fitted group", name, labels)
}

// Member is an expression for one model, with the title of its group if it is one of a Grouped.
type Member struct {
	Node  *expr.Node
	Title string
}

// Members gives the models that node stands for in a table or a plot: one for each group, or else node itself.
func Members(env expr.Env, node *expr.Node) ([]Member, error) {
	value, _ := env.Eval(node) // whoever asks for the model will hear of an error
	g, ok := value.(*Grouped)
	if !ok {
		return []Member{{Node: node}}, nil
	}
	if len(g.Models) > limit.Colours.Most {
		return nil, diag.Errorf(node.Pos, "%s has %s models, and at most %d can stand side by side; use tidy(%[1]s)",
			node, number.Count(len(g.Models)), limit.Colours.Most)
	}
	return lists.Map(lists.UpTo(len(g.Models)), func(i int) Member {
		return Member{memberOf(node, g.label(i)), g.Title(i)}
	}), nil
}

// Share gives each group's rows of a frame that has the columns of `by`, without those columns, and counts the rows
// of no fitted group. It gives nil for any other frame.
func (g *Grouped) Share(data *frame.Frame) (shares []*frame.Frame, others int, err error) {
	var keys []frame.Column
	for _, name := range g.Spec.byNames() {
		if data.Index(name) < 0 {
			return nil, 0, nil
		}
		keys = append(keys, data.Columns()[data.Index(name)])
	}
	matches, err := verbs.Match(g.Keys.Columns(), keys)
	if err != nil {
		return nil, 0, err
	}
	rest, others := g.Spec.withoutKeys(data), data.Rows()
	for i := range int32(len(g.Models)) {
		shares, others = append(shares, rest.Take(matches.Of(i))), others-len(matches.Of(i))
	}
	return shares, others, nil
}

// Console prints the coefficients of the first groups.
func (g *Grouped) Console() string {
	const most = 20
	var text strings.Builder
	for i, m := range g.Models[:min(most, len(g.Models))] {
		fmt.Fprintf(&text, "%s\n%s\n", g.Title(i), console.Print(m.Coef()))
	}
	if len(g.Models) > most {
		fmt.Fprintf(&text, "and %s\n", number.Counted(len(g.Models)-most, "other group"))
	}
	return text.String()
}

func (g *Grouped) rowsInR(i int) string {
	conditions := lists.Map(g.Keys.Columns(), func(key frame.Column) string {
		value := key.Vector().Take([]int32{int32(i)})
		return expr.QuoteName(key.Name) + " %in% " + (&expr.Node{Value: value}).String()
	})
	return "subset(" + g.Spec.DataName + ", " + strings.Join(conditions, " & ") + ")"
}

// In the R for a model that is fitted many times, these stand for one fit and its rows.
const (
	EachModel = ".m"
	EachRows  = ".rows"
)

// Template gives the model for writing R in which it stands for its fit to any part of the whole data. Other parts
// may have gaps where its own had none, so the rows used are those without a gap that occurs anywhere.
func (m *Model) Template(whole *frame.Frame) *Model {
	gappy := slices.DeleteFunc(m.Sample.Inputs(), func(name string) bool { return !whole.Get(name).HasNA() })
	setting := *m.Setting
	setting.Spec.Data, setting.Spec.DataName, setting.Spec.Rows = m.Data(), EachRows, nil
	if len(gappy) > 0 {
		args := append([]string{EachRows}, lists.Map(gappy, expr.QuoteName)...)
		setting.Spec.DataName = rcode.Call("tidyr::drop_na", args...)
	}
	return &Model{
		Name: EachModel, Setting: &setting, Fit: m.Fit,
		formula: m.formula, columns: m.columns, x: m.x, coefs: m.coefs, about: m.about, path: m.path,
	}
}

//go:embed fit_by.R
var fitByInR string

// R writes the R that fits the same models, given the R for their data.
func (g *Grouped) R(w *rcode.Writer, data string) string {
	w.Define(fitByInR)
	if rows := g.Spec.Rows; rows != nil {
		places, _ := rows.placesIn(g.Spec.Data) // they were found when the models were fitted
		data = rcode.Call("dplyr::slice", append([]string{data}, ranges(places)...)...)
	}
	template := g.Models[0].Template(g.Spec.Data)
	fit := template.R(w, template.Spec.DataName)
	args := rcode.Args{data, rcode.Texts(g.Spec.byNames()...), `\(` + EachRows + ") " + fit}
	if g.skipped != nil {
		w.Depart("The groups in `skip` have no fit on the page.")
		args.Set("skip", rcode.Vector(lists.Map(g.skipped, strconv.Itoa)...))
	}
	return rcode.Call("fit_by", args...)
}
