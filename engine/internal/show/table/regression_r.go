package table

import (
	"errors"
	"slices"
	"strconv"

	"report/engine/base/diag"
	"report/engine/internal/fitting"
	"report/engine/internal/lang/expr"
	"report/engine/internal/lang/rcode"
	"report/engine/internal/lang/spec"
)

func (r *regression) r(host spec.Host, w *rcode.Writer) (string, error) {
	if r.From != nil {
		return r.tidiedCode(host, w)
	}
	panels, err := r.panels(host)
	if err != nil {
		return "", err
	}
	var tables, names []string
	var problems []error
	for _, p := range panels {
		if r.Crude && p.model == fullest(panels).model && !slices.Contains(names, "Crude") {
			crude, err := r.crudeCode(host, p, w.Expr(p.node))
			tables = slices.Insert(tables, 0, crude)
			names = slices.Insert(names, 0, "Crude")
			problems = append(problems, err)
		}
		table, err := r.modelCode(host, p, w.Expr(p.node))
		tables = append(tables, table)
		names = append(names, p.name)
		problems = append(problems, err)
		departures(w, p.model)
	}
	code := tables[0]
	if len(tables) > 1 {
		code = rcode.Call("tbl_merge", listCode(tables), rcode.Arg("tab_spanner", rcode.Texts(names...)))
	}
	code, err = r.gtsummary(host, w, code)
	return code, errors.Join(append(problems, err)...)
}

func departures(w *rcode.Writer, m *fitting.Model) {
	if len(m.Cautions()) > 0 {
		w.Depart("gtsummary shows R's own estimates; the page's note says where its numbers are found in another way.")
	}
	if slices.ContainsFunc(m.Terms(), fitting.Term.IsCurve) {
		w.Depart("gtsummary shows each component of a curve, where the page has one row with their joint test.")
	}
}

// optionsCode writes the arguments that tbl_regression and tbl_uvregression share.
func (r *regression) optionsCode(p panel) (options rcode.Args) {
	if p.how.Exponentiate {
		options.Set("exponentiate", "TRUE")
	}
	if r.Level != defaultLevel {
		options.SetNumber("conf.level", r.Level)
	}
	if vcov := p.model.Dialect().Vcov; vcov != nil && p.model.Reference().Robust {
		tidied := rcode.Call("broom.helpers::tidy_parameters", "x", "vcov = "+vcov("x"), "...")
		options.Set("tidy_fun", `\(x, ...) `+tidied)
	} else if p.how.Wald() {
		options.Set("tidy_fun", `\(x, ...) broom.helpers::tidy_parameters(x, ci_method = "wald", ...)`)
	}
	if r.Digits != nil {
		options.Set("estimate_fun", "label_style_number(digits = "+strconv.Itoa(int(*r.Digits))+")")
	}
	return options
}

// shownTerms gives the terms of m that the table shows, by R's names for them.
func (r *regression) shownTerms(m *fitting.Model) (shown picks, labels map[string]string) {
	labels = map[string]string{}
	for _, term := range m.Terms() {
		if len(term.Variables) == 1 {
			labels[term.Name] = term.Variables[0].Label
		}
		i := slices.IndexFunc(r.Include, func(p pick) bool { return isNamed(term, p.name.Value) })
		if r.Include == nil || i >= 0 {
			picked := pick{name: diag.Text{Value: term.Name}}
			if i >= 0 {
				picked.header = r.Include[i].header
			}
			shown = append(shown, picked)
		}
	}
	return shown, labels
}

func (r *regression) modelCode(host spec.Host, p panel, name string) (string, error) {
	shown, labels := r.shownTerms(p.model)
	label, err := labelsCode(host, shown, func(term string) string { return labels[term] })
	args := append(rcode.Args{name}, r.optionsCode(p)...)
	if r.Intercept {
		args.Set("intercept", "TRUE")
	}
	if r.Include != nil {
		args.Set("include", rcode.Texts(shown.names()...))
	}
	args.Set("label", label)
	return rcode.Chain("|>", rcode.Call("tbl_regression", args...), "bold_p()"), err
}

// crudeCode takes the rows, the outcome and the family from the fitted model.
func (r *regression) crudeCode(host spec.Host, p panel, name string) (string, error) {
	shown, labels := r.shownTerms(p.model)
	variables := slices.DeleteFunc(shown, func(term pick) bool {
		_, isVariable := labels[term.name.Value]
		return !isVariable
	})
	// tbl_merge matches rows by their labels.
	label, err := labelsCode(host, variables, func(term string) string { return labels[term] })
	rows, outcome := "model.frame("+name+")", "1"
	if p.model.Kind.Surveyed {
		rows, outcome = name+"$survey.design", expr.QuoteText(p.model.Outcome.Name)
	}
	args := []string{rows, "y = " + outcome, rcode.Arg("include", rcode.Texts(variables.names()...))}
	if crude := p.model.Dialect().Crude; crude != nil {
		args = append(args, crude(name)...)
	}
	args = slices.Concat(args, r.optionsCode(p), []string{rcode.Arg("label", label), "hide_n = TRUE"})
	return rcode.Chain("|>", rcode.Call("tbl_uvregression", args...), "bold_p()"), err
}
