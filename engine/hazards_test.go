package engine_test

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"testing/fstest"

	"report/engine"
	"report/engine/frame"
)

const followUp = `time,status,died,fate,x,arm,set,w
5,1,1,dead,0.3,a,1,1
8,2,0,alive,1.2,a,1,0
9,1,1,dead,0.9,a,2,1
12,3,0,alive,-1,b,2,1.5
15,2,0,alive,0.1,b,3,1
16,1,1,dead,NA,a,3,1
17,1,1,dead,-0.4,a,4,1
20,2,0,alive,2,b,4,1
`

// askHazards evaluates an expression beside the model m, whose keys are given.
func askHazards(t *testing.T, formula, keys, expression string) (engine.Value, string, error) {
	spec := fmt.Sprintf("data:\n  d: {file: d.csv}\nmodels:\n  m: {formula: %q, data: d, %s}\n", formula, keys)
	files := fstest.MapFS{"m.yaml": {Data: []byte(spec)}, "d.csv": {Data: []byte(followUp)}}
	document, err := engine.Load(files, "m.yaml")
	if err != nil {
		return nil, "", err
	}
	value, warnings, err := document.Eval(t.Context(), expression, engine.Options{})
	return value, fmt.Sprint(warnings), err
}

func TestSurvivalRefusesWhatWouldMislead(t *testing.T) {
	const plain = "Surv(time, died) ~ x"
	for _, c := range [][4]string{
		{"Surv(time, status) ~ x", "", "m", "which value of status is the event?"},
		{"Surv(time, died + 1) ~ x", "", "m", "as in (died + 1) == …"},
		{"Surv(time, factor(fate)) ~ x", "", "m", "is the event?"},
		{plain, "", "survfit(Surv(time, status) ~ 1, d)", "which value of status is the event?"},
		{plain, "", "survdiff(Surv(time, status) ~ arm, d)", "which value of status is the event?"},
		{"Surv(time, status) ~ x", "event: 4", "m", "is not a value of status"},
		{plain, "", `confint(m, conf.method = "profile")`, "has Wald intervals"},
		{"Surv(time, status == 4) ~ x", "", "m", "no row used has the event"},
		{"Surv(arm, died) ~ x", "", "m", "a time in Surv() is a number"},
		{"Surv(time * 0 + 9, time, died) ~ x", "", "m", "in row 1 it is not"},
		{"Surv(time, died) ~ x:strata(arm)", "", "m", "strata() is added with +"},
		{plain, "weights: w", "m", "in row 2 it is 0"},
		{plain, "family: poisson", "m", "has no `family`"},
		{plain, "method: firth", "m", "takes no `method`"},
		{"died ~ x", "ties: breslow", "m", "takes no `ties`"},
		{plain, "cluster: set", "cox.zph(m)", "has robust errors"},
		{plain, "", "survfit(m)", "needs `newdata`"},
		{plain, "", "quantile(survfit(Surv(time, died) ~ 1, d))", "is a set of survival curves"},
		{
			plain + " + strata(arm)", "",
			`contrast(m, tibble(x = 1, arm = "a"), tibble(x = 0, arm = "b"))`, "agree in that",
		},
		{plain, "", "auc(m)", "predicts no risk"},
		{plain, "", `odds_ratio(m, "x")`, "hazard_ratio"},
		{plain, "", "survfit(Surv(time, died) ~ 1, filter(d, w > 0), weights = w)", "must be whole numbers"},
		{"died ~ x", "family: conditional", "m", "strata(set)"},
		{"died ~ x + strata(time)", "family: conditional", "m", "no set has both a case and a control"},
		{"died ~ x + strata(set)", "family: conditional", "cox.zph(m)", "has no baseline hazard"},
	} {
		if _, _, err := askHazards(t, c[0], c[1], c[2]); err == nil || !strings.Contains(err.Error(), c[3]) {
			t.Errorf("%q: got the error %v", c, err)
		}
	}
}

func TestALevelWithoutDeathsHasAHazardRatioOfZero(t *testing.T) {
	value, warnings, err := askHazards(t, "Surv(time, status) ~ arm", "event: 1", `hazard_ratio(m, "arm")`)
	if err != nil {
		t.Fatal(err)
	}
	ratio := value.(*frame.Frame)
	high := ratio.Get("conf.high").Numbers[0]
	oneSided := high > 0 && !math.IsInf(high, 0)
	if ratio.Get("estimate").Numbers[0] != 0 || !oneSided || !strings.Contains(warnings, "monotone") {
		t.Errorf("got %v, with the warnings %s", ratio.Sentence, warnings)
	}
}

func TestRowsAndSetsThatAddNothingAreCounted(t *testing.T) {
	for _, c := range [][4]string{
		{"died ~ x + strata(set)", "family: conditional", "tidy(m)", "4 matched sets; 1 of them (1 row) had only"},
		{"Surv(time, died) ~ x", "", "cox.zph(m)$table", "1 row dropped"},
		{"Surv(time, died) ~ x", "", "tidy(survfit(Surv(time, died) ~ x > 0, d))", "1 row dropped"},
	} {
		value, _, err := askHazards(t, c[0], c[1], c[2])
		if err != nil {
			t.Fatal(err)
		}
		if notes := strings.Join(value.(*frame.Frame).Notes, " "); !strings.Contains(notes, c[3]) {
			t.Errorf("%q: got the notes %s", c, notes)
		}
	}
}
