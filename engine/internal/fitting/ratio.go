package fitting

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"report/engine/base/diag"
	"report/engine/base/lists"
	"report/engine/base/number"
	"report/engine/frame"
	"report/engine/internal/fitting/design"
	"report/engine/internal/lang/expr"
)

// RatioOf asks for the ratio for a change of Per units in a coefficient, or in a variable that has just one.
type RatioOf struct {
	Ratio Ratio
	Term  string
	Per   float64
	By    string // a predictor within whose values it is wanted, or ""
}

// Function gives the name of the function that gives such a ratio.
func (r Ratio) Function() string {
	return map[Ratio]string{
		OddsRatio: "odds_ratio", RiskRatio: "risk_ratio", RateRatio: "rate_ratio", HazardRatio: "hazard_ratio",
	}[r]
}

// AskRatio gives a ratio with its interval, from a model whose slopes are the logarithms of such ratios.
func (m *Model) AskRatio(ctx context.Context, ask RatioOf, how Inference) (*frame.Frame, error) {
	if err := m.needRatio(ask); err != nil {
		return nil, err
	}
	if _, err := Need[Uncertain](m, "intervals; tidy() with exponentiate = TRUE gives its ratios"); err != nil {
		return nil, err
	}
	ratios := m.ratioOfCoefficient
	if ask.By != "" {
		ratios = m.ratioByGroup
	}
	how.Exponentiate = true
	f, err := ratios(ctx, ask, how)
	if err == nil && ask.Per != 1 {
		f.Notes = append(f.Notes, "Per "+number.Exact(ask.Per)+" units.")
	}
	return f, err
}

func (m *Model) needRatio(ask RatioOf) error {
	own, instead := m.Ratio(), fmt.Sprintf("tidy(%s, conf.int = TRUE) has its coefficients", m.Name)
	if own == ask.Ratio {
		return nil
	}
	gives := "has coefficients on the " + m.about.Scale + " scale"
	if own.Function() != "" {
		gives, instead = "gives "+own.Long+"s", "use "+own.Function()+"()"
	}
	switch {
	case ask.Ratio == OddsRatio:
		gives += ", and only the logit link gives odds ratios"
	case ask.Ratio == RiskRatio && m.Outcome.Binary() && !m.Kind.NoIntercept:
		gives, instead = gives+", not risk ratios", instead+", or risk() for a standardised risk ratio"
	default:
		gives += ", not " + ask.Ratio.Long + "s"
	}
	return fmt.Errorf("%s %s; %s", m.Name, gives, instead)
}

func (m *Model) ratioOfCoefficient(ctx context.Context, ask RatioOf, how Inference) (*frame.Frame, error) {
	coefs, err := m.FindCoefficient(ask.Term)
	if err != nil {
		return nil, err
	}
	for _, part := range m.coefs[coefs[0]].Parts {
		if err := m.needAlone(part.Variable); err != nil {
			return nil, err
		}
	}
	partners := m.partners(coefs[0])
	for _, partner := range partners {
		if curve := partner.Variable; curve.IsCurve() {
			return nil, fmt.Errorf("the effect of %s changes along %s; contrast() gives it at chosen values of %s",
				ask.Term, curve.Name, Enumerate(curve.Inputs))
		}
	}
	estimates, err := m.estimates(ctx, Inference{Level: how.Level, Method: how.Method}, coefs)
	if err != nil {
		return nil, err
	}
	for i := range estimates {
		estimates[i].exponentiate(ask.Per)
	}
	notes := slices.Concat(m.Notes(), m.MethodNotes(how), m.Disagreements(estimates, how))
	f, where := Noted(notes, EstimateColumns(estimates, "term", "estimate", "conf.low", "conf.high", "p.value")...), ""
	if conditions := sentences(lists.Map(partners, condition)); conditions != nil {
		where = " at " + Enumerate(conditions)
		f.Notes = append(f.Notes, "Because of an interaction, this holds only"+where+".")
	}
	if len(estimates) == 1 {
		f.Sentence = estimates[0].phrase(how) + where
	}
	return f, nil
}

// needAlone refuses a variable that cannot change while the rest of the model stands still: a curve, or one that is
// made from the same data as another, as age is with I(age^2).
func (m *Model) needAlone(v *design.Variable) error {
	for _, input := range v.Inputs {
		users := m.termUsers(input)
		if len(users) == 1 && !v.IsCurve() {
			continue
		}
		names := lists.Map(users, func(v *design.Variable) string { return v.Name })
		return fmt.Errorf("%s acts through %s, so its effect is no single ratio; compare two values with "+
			"contrast(%s, tibble(%[4]s = ...), tibble(%[4]s = ...), exponentiate = TRUE)",
			input, Enumerate(names), m.Name, expr.QuoteName(input))
	}
	return nil
}

// FindCoefficient gives the place of the named coefficient, or of the only one of the named term. There is one for
// each level of the outcome that has coefficients.
func (m *Model) FindCoefficient(name string) ([]int, error) {
	named := func(candidate string) bool { return candidate == name || candidate == expr.QuoteName(name) }
	found := slices.DeleteFunc(m.everyCoefficient(), func(j int) bool {
		return !named(m.coefs[j].Name) && !named(m.coefs[j].FullName())
	})
	if len(found) > 0 {
		return found, nil
	}
	for _, term := range m.Terms() {
		only := term.Variables[0]
		ofColumn := len(term.Variables) == 1 && slices.Equal(only.Inputs, []string{name})
		if only.IsCurve() && (ofColumn || named(term.Name)) {
			return nil, m.needAlone(only)
		}
		if !named(term.Name) && (!ofColumn || !only.IsFactor()) {
			continue
		}
		names := sentences(lists.Map(term.Columns, func(j int) string { return m.coefs[j].Name }))
		if len(names) == 1 {
			return term.Columns, nil
		}
		return nil, fmt.Errorf("%s has %d coefficients; name one of %s", name, len(names), design.Listed(names))
	}
	return nil, diag.Unknown(diag.Pos{}, "term", name, m.Names())
}

// partners lists the parts of the other variables that a coefficient's term interacts with.
func (m *Model) partners(j int) (parts []design.Part) {
	if m.coefs[j].Term < 0 {
		return nil
	}
	own := m.formula.Terms[m.coefs[j].Term]
	for _, column := range m.columns {
		if column.Term >= 0 && own.Within(m.formula.Terms[column.Term]) {
			parts = append(parts, column.Parts...)
		}
	}
	return slices.DeleteFunc(parts, func(part design.Part) bool { return own.Has(part.Variable.Name) })
}

// condition says at which value of a partner a coefficient holds.
func condition(partner design.Part) string {
	switch v := partner.Variable; {
	case partner.Coding == design.Polynomial:
		return "the average over the levels of " + v.Title()
	case v.IsFactor():
		return v.Title() + " = " + v.Levels[0]
	}
	return partner.Variable.Title() + " = 0"
}

// Within is the rows whose contrasts are a variable's effect within each group.
type Within struct {
	Pairs
	Terms []string // what each row's contrast is called
	Scale float64  // takes a contrast to the asked number of units
}

// WithinGroups takes a variable's values from rows of the data: for a factor its reference and each other level, and
// for a number its least and greatest. That serves however the variable is made and its interaction is coded.
func (m *Model) WithinGroups(ask RatioOf) (w Within, err error) {
	v, levels, err := m.findVariable(ask.Term)
	if err = cmp.Or(err, m.needInput(ask.By)); err != nil {
		return w, err
	}
	if err := m.needAlone(v); err != nil {
		return w, err
	}
	if slices.Contains(v.Inputs, ask.By) {
		return w, fmt.Errorf("`by` must be another predictor than %s", ask.By)
	}
	groups, err := m.Groups(ask.By)
	if err != nil {
		return w, err
	}
	var reference int
	var exposed []int
	names := []string{v.Name}
	if w.Scale = ask.Per; v.IsFactor() {
		codes := m.Sample.Codes(v)
		reference = slices.Index(codes, 0)
		exposed = lists.Map(levels, func(level int) int { return slices.Index(codes, int32(level)) })
		names = lists.Map(levels, func(level int) string { return v.Name + v.Levels[level] })
	} else {
		xs := m.Sample.Numbers(v)
		reference, exposed = floats.MinIdx(xs), []int{floats.MaxIdx(xs)}
		w.Scale /= xs[exposed[0]] - xs[reference]
	}
	if reference < 0 || slices.Contains(exposed, -1) || slices.Contains(exposed, reference) {
		return w, fmt.Errorf("%s has one value in the rows used", v.Name)
	}
	var ones, others, of []int32
	for g := range groups.Len() {
		for i, cell := range exposed {
			ones = append(ones, int32(m.Sample.FirstRow(cell)))
			others = append(others, int32(m.Sample.FirstRow(reference)))
			of, w.Terms = append(of, int32(g)), append(w.Terms, names[i])
		}
	}
	side := func(rows []int32) *frame.Frame {
		columns := []frame.Column{frame.Col(ask.By, groups.Take(of))}
		for _, input := range v.Inputs {
			columns = append(columns, frame.Col(input, m.Sample.Data.Get(input).Take(rows)))
		}
		return frame.Of(columns...)
	}
	w.Pairs = Pairs{side(ones), side(others)}
	return w, nil
}

// findVariable gives the variable that a name stands for and, for a factor, the levels that it asks about.
func (m *Model) findVariable(name string) (*design.Variable, []int, error) {
	var known []string
	for _, term := range m.Terms() {
		for _, v := range term.Variables {
			known = append(known, v.Name)
			whole := v.IsFactor() || v.IsCurve()
			if v.Name == name || v.Name == expr.QuoteName(name) || whole && slices.Equal(v.Inputs, []string{name}) {
				return v, lists.UpTo(len(v.Levels), 0), nil
			}
			if i := slices.IndexFunc(v.Levels, func(level string) bool { return v.Name+level == name }); i > 0 {
				return v, []int{i}, nil
			}
		}
	}
	return nil, nil, diag.Unknown(diag.Pos{}, "term", name, sentences(known))
}

func (m *Model) ratioByGroup(ctx context.Context, ask RatioOf, how Inference) (*frame.Frame, error) {
	w, err := m.WithinGroups(ask)
	if err != nil {
		return nil, err
	}
	differences, err := m.differences(ctx, w.Pairs)
	if err != nil {
		return nil, err
	}
	estimates, err := m.levelled(ctx, differences, how.Level)
	if err != nil {
		return nil, err
	}
	for i := range estimates {
		estimates[i].Name = w.Terms[i%len(w.Terms)]
		estimates[i].exponentiate(w.Scale)
	}
	what := "Each estimate is the " + m.Ratio().Long + " within a value of " + ask.By + "."
	interacts := slices.ContainsFunc(m.Terms(), func(term Term) bool {
		reads := design.Inputs(term.Variables)
		return slices.Contains(reads, ask.By) && slices.Contains(reads, w.One.Names()[1])
	})
	if !interacts {
		what += " The model has no such interaction, so it makes them equal."
	}
	return m.pairsFrame(w.One, []string{ask.By}, estimates, how, what), nil
}
