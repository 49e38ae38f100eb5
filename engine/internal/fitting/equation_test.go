package fitting_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"report/engine/internal/text/tex"

	"gonum.org/v1/gonum/floats"
)

// asArithmetic reads the first sum of an equation as a reader would, and writes it as an expression.
func asArithmetic(equation string) string {
	_, sum, _ := strings.Cut(equation, " = ")
	sum, _, _ = strings.Cut(strings.ReplaceAll(sum, `\\ & `, ""), `\\`)
	for _, rule := range [][2]string{
		{`\\end\{aligned\}|\{\} &|\{,\}|\\qquad`, ""}, {`\{-\}`, "-"},
		{`\\ensuremath\{\\text\{([^}]*)\}\}`, "$1"}, {`\\ensuremath\{(\d)\}`, "$1"}, {`\\times`, "*"},
		{` \\cdot 10\^\{(-?\d+)\}`, "e$1"}, {`\(([^()]*)\)_\{\+\}`, "pmax($1, 0)"},
		{`((?:factor|ordered)\(\w+\))_\{(\d)\}`, `(as.character($1) == "$2")`}, {`\^\{(\d)\}`, "^$1"},
	} {
		sum = regexp.MustCompile(rule[0]).ReplaceAllString(sum, rule[1])
	}
	return sum
}

func TestAReaderCanApplyTheEquation(t *testing.T) {
	s := newSession(t)
	for _, right := range []string{
		"age + factor(sex)", "year + thickness", "ns(age, df = 4)", "ns(year, df = 5) * factor(sex)", "poly(year, 3)",
		"poly(age, 2, raw = TRUE)", "ns(age, knots = c(40, 40, 60))", "0 + ns(age, df = 3, intercept = TRUE)",
		"ordered(band) * thickness", "ns(thickness, df = 3) + offset(age / 50)",
	} {
		m := s.fit("m", "data: mutate(mel, band = age %/% 35)\nformula: ulcer ~ "+right)
		exact := s.numbers("predict(m)")
		span := max(2, slices.Max(exact)-slices.Min(exact))
		for digits, tolerance := range map[int]float64{0: 0.005 * span, 15: 1e-4} {
			sum := asArithmetic(m.Equation(digits))
			byHand := s.numbers("mutate(mel, band = age %/% 35, sum = " + sum + ")$sum")
			floats.Sub(byHand, exact)
			if gap := max(slices.Max(byHand), -slices.Min(byHand)); !(gap <= tolerance) {
				t.Errorf("%s is up to %g from the model of %s", sum, gap, right)
			}
		}
	}
}

func TestTheEquationGivesTheConstantsThatATermTookFromTheData(t *testing.T) {
	s := newSession(t)
	m := s.fit("m", "{formula: low ~ scale(age) + I(lwt - mean(lwt)), data: bw}")
	for _, want := range []string{"(age - 23.2381)/5.298678", "lwt - 129.8148"} { // from R's mean and sd
		if got := m.Equation(0); !strings.Contains(got, tex.Escape(want)) {
			t.Errorf("%s lacks %s", got, want)
		}
	}
}

func TestAnInteractionOfLongNamesTakesTwoLines(t *testing.T) {
	const weight, smoking = "weight_at_the_last_menstrual_period", "smoked_at_any_time_in_the_pregnancy"
	m := newSession(t).fit("m", "data: mutate(bw, "+weight+" = lwt, "+smoking+" = smoke)\n"+
		"formula: low ~ "+weight+":"+smoking)
	if got, want := m.Equation(0), tex.Escape(weight)+` \\ & \qquad \times `; !strings.Contains(got, want) {
		t.Errorf("%s lacks %s", got, want)
	}
}

func TestANegativeInterceptHasASignAndNoSubtraction(t *testing.T) {
	m := newSession(t).fit("m", "{formula: low ~ smoke + ht + ui + ptl + ftv + factor(race), data: bw}")
	if got := m.Equation(0); !strings.Contains(got, `= {} & {-}`) {
		t.Errorf("got %s", got)
	}
}
