package builtin

import (
	"slices"
	"strings"

	"report/engine/base/diag"
	"report/engine/frame"
	"report/engine/internal/fitting/kinds/surveys"
	"report/engine/internal/lang/expr"
	"report/engine/internal/stats/random"
)

// This file keeps the library from taking a survey's rows for a simple random sample.

const (
	unweightedSummaries = "mean median quantile IQR sd var cor colMeans colSums summary"
	// rowMakers repeat, merge or draw rows, after which no design describes them.
	rowMakers = "inner_join left_join right_join full_join bind_rows bind_cols pivot_longer pivot_wider " +
		"uncount distinct"
	useEstimates = "use survey_mean() or survey_total() in summarise(), or a table of kind summary"
)

func isAmong(names, name string) bool { return strings.Contains(" "+names+" ", " "+name+" ") }

// insteadForSurveys gives what to do in place of a function that would ignore a design, or "" for any other.
func insteadForSurveys(function expr.Function) string {
	switch name := function.Name; {
	case function.Group == "Tests":
		return "use a model, or the test of a table of kind summary or crosstab"
	case isAmong(unweightedSummaries, name):
		return useEstimates
	case isAmong(rowMakers, name):
		return "do this before as_survey_design()"
	case name == "count" || name == "table":
		return "use survey_total() or n() in summarise(), or a table of kind crosstab"
	case name == "bootstraps" || name == "slice_sample":
		return "use the design's own standard errors"
	case name == "survfit" || name == "survdiff":
		return "use R's package survey in an R chunk"
	}
	return ""
}

// guardingSurveys makes those functions refuse a survey, and adapts the few that must handle its design.
func guardingSurveys(functions []expr.Function) []expr.Function {
	for i, function := range functions {
		if instead := insteadForSurveys(function); instead != "" {
			functions[i].Run = func(c *expr.Call) (expr.Value, error) {
				if slices.ContainsFunc(c.Node.Args, func(arg expr.Arg) bool { return fromSurvey(c.Env, arg.Node) }) {
					return nil, surveys.Refusal(c.Node.Name+"()", instead)
				}
				return function.Run(c)
			}
		}
		switch function.Name {
		case "as_tibble", "as.data.frame":
			functions[i].Run, functions[i].R = droppingDesign(function.Run), forSurveys(function.R, dropDesignInR)
		case "select", "transmute", "mutate":
			functions[i].R = forSurveys(function.R, keepDesignInR)
		case "summarise", "summarize":
			functions[i].R = forSurveys(function.R, surveys.SummariseInR)
		}
	}
	return functions
}

// fromSurvey reports whether an argument is a survey's frame, or is worked out from its columns, as log(d$x) is. A
// vector does not know where it came from, so this reads the expression. Only a part that names a survey is evaluated.
func fromSurvey(env expr.Env, node *expr.Node) bool {
	if node == nil || node.Is("~") || node.Kind == expr.Name && env.Data != nil && env.Data.Index(node.Name) >= 0 {
		return false
	}
	if node.Kind == expr.Apply && !node.Is("as_survey_design") {
		args, function := node.Args, env.Functions.Get(node.Name)
		if node.Is("$") || node.Is("pull") || function != nil && function.Step != nil { // the rest name columns
			args = args[:min(1, len(args))]
		}
		if !slices.ContainsFunc(args, func(arg expr.Arg) bool { return fromSurvey(env, arg.Node) }) {
			return false
		}
	}
	env.Warn, env.Notes, env.Random = nil, nil, random.New(0) // this look must leave no trace
	value, err := env.Eval(node)
	if data, ok := value.(*frame.Frame); ok {
		return data.Survey != nil
	}
	return node.Kind == expr.Apply && err == nil
}

// checkSurveySummary refuses, within summarise() of a survey, a statistic that would not use its weights.
func checkSurveySummary(c *expr.Call, data *frame.Frame, node *expr.Node) {
	if node == nil || node.Is("survey_mean") || node.Is("survey_total") {
		return
	}
	isFunction := node.Kind == expr.Apply || node.Kind == expr.Name && data.Index(node.Name) < 0 // as across() takes
	if function := c.Env.Functions.Get(node.Name); isFunction && function != nil {
		if isAmong(unweightedSummaries, node.Name) || node.Name == "sum" || function.Group == "Tests" {
			c.Check(diag.At(node.Pos, surveys.Refusal(node.Name+"()", "use survey_mean() or survey_total()")))
		}
	}
	for _, arg := range node.Args {
		checkSurveySummary(c, data, arg.Node)
	}
}

func droppingDesign(run func(*expr.Call) (expr.Value, error)) func(*expr.Call) (expr.Value, error) {
	return func(c *expr.Call) (expr.Value, error) {
		value, err := run(c)
		if data, ok := value.(*frame.Frame); ok && data.Survey != nil {
			plain := data.WithColumns(data.Columns())
			plain.Survey = nil
			return plain, err
		}
		return value, err
	}
}

// forSurveys adapts a function's R further where its first argument is a survey.
func forSurveys(usual expr.R, adapt func(*expr.Call, *expr.R, *frame.Survey)) expr.R {
	adapted := usual
	adapted.Adapt = func(c *expr.Call, r *expr.R) {
		if usual.Adapt != nil {
			usual.Adapt(c, r)
		}
		if c.Node.Is("mutate") && !c.Has(".keep") { // it keeps every column, so its source need not be evaluated
			return
		}
		if data, err := c.Env.EvalFrame(c.Arg(paramsOf(c)[0])); err == nil && data.Survey != nil {
			adapt(c, r, data.Survey)
		}
	}
	return adapted
}

func keepDesignInR(_ *expr.Call, r *expr.R, _ *frame.Survey) {
	r.More = append(r.More, nameArguments([]string{surveys.ColumnInR})...)
}

func dropDesignInR(c *expr.Call, r *expr.R, _ *frame.Survey) {
	*r = expr.R{Template: "dplyr::select($" + paramsOf(c)[0] + ", !" + surveys.ColumnInR + ")"}
}
