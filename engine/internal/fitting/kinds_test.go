package fitting_test

import (
	"strings"
	"testing"

	"report/engine/internal/lang/rcode"
)

func TestFrequencyWeightsCountInTheSizeOfEveryKind(t *testing.T) {
	s := newSession(t)
	for keys, want := range map[string]float64{
		`formula: "Surv(time, status == 1) ~ age"`:            410,
		`formula: "Surv(time, status == 1) ~ age", vcov: HC0`: 205,
		`formula: status ~ age, family: ordinal`:              410,
		`formula: status ~ age, family: multinomial`:          410,
		`formula: time ~ age, family: gaussian`:               205,
	} {
		if got := s.fit("m", "{data: mel, weights: 2 + 0 * age, "+keys+"}").Size().N; got != want {
			t.Errorf("%s: N is %v, want %v", keys, got, want)
		}
	}
}

func TestAContrastStaysWithinAStratumOrGroup(t *testing.T) {
	s := newSession(t)
	s.fit("cox", `{formula: "Surv(time, status == 1) ~ ulcer + age + strata(sex, age > 50)", data: mel}`)
	s.fit("mixed", `{formula: "bwt ~ smoke + (1 | race)", data: bw, family: gaussian}`)
	s.same(map[string]string{
		"contrast(cox, tibble(age = 41, sex = 1), tibble(age = 40, sex = 1))$estimate": "coef(cox)[2]",
	})
	s.refuses(map[string]string{
		"contrast(cox, tibble(ulcer = 1, sex = 1), tibble(ulcer = 0, sex = 0))":       "each value of sex",
		"contrast(cox, tibble(age = 60), tibble(age = 40))":                           "each value of age > 50",
		"contrast(mixed, tibble(smoke = 1, race = 1:2), tibble(smoke = 0, race = 1))": "each value of race",
	})
}

func TestAnEquationHasWhatItsKindEstimates(t *testing.T) {
	s := newSession(t)
	for _, c := range []struct{ keys, has, lacks string }{
		{`formula: "bwt ~ smoke + (1 | race)", family: gaussian`, `+ u_{`, `\zeta`},
		{`formula: race ~ smoke, family: ordinal`, `\le k) = {} & \zeta_k`, `\zeta_j`},
		{`formula: low ~ ptl + ftv, penalty: {lambda: 0.05}`, "{ptl}", "{ftv}"},
	} {
		text := s.fit("m", "{data: bw, "+c.keys+"}").Equation(0)
		if !strings.Contains(text, c.has) || strings.Contains(text, c.lacks) {
			t.Errorf("%s: got %s", c.keys, text)
		}
	}
}

func TestTheLassoKeepsNoSlopeAtTheStartOfItsPath(t *testing.T) {
	s := newSession(t)
	for _, predictor := range []string{"age", "lwt", "smoke", "ptl", "ht", "ui", "race", "bwt"} {
		keys := "{formula: low ~ ftv + " + predictor + ", data: bw, penalty: {lambda: "
		s.fit("path", keys+"0.01}}")
		s.fit("first", keys+"max(shrinkage(path)$lambda)}}")
		s.same(map[string]string{"glance(first)$nzero": "0"})
	}
}

func TestAPlainModelIsTestedAgainstAMixedOneInEitherOrder(t *testing.T) {
	s := newSession(t)
	s.fit("plain", `{formula: bwt ~ smoke, data: bw, family: gaussian}`)
	s.fit("mixed", `{formula: "bwt ~ smoke + (1 | race)", data: bw, family: gaussian}`)
	s.same(map[string]string{"anova(plain, mixed)$Chisq": "anova(mixed, plain)$Chisq"})
}

func TestAMixedModelIsCrossValidatedOnGroupsThatItHasNotSeen(t *testing.T) {
	s := newSession(t)
	s.fit("whole", `{formula: "thickness ~ ulcer + (1 | year)", data: mel, family: gaussian}`)
	s.fit("early", `{formula: "thickness ~ ulcer + (1 | year)", data: "filter(mel, year <= 1970)", family: gaussian}`)
	const heldOut = "filter(cross_validate(whole, year > 1970), .fold)$.fitted"
	s.same(map[string]string{
		heldOut: "predict(early, select(filter(mel, year > 1970), ulcer))",
	})
}

func TestRIsGivenAStartOnlyUnderWeightsThatWouldMakeItDiverge(t *testing.T) {
	s := newSession(t)
	for weights, want := range map[string]bool{"age": false, "1000 * age": true} {
		m := s.fit("m", "{formula: low ~ smoke, data: bw, weights: "+weights+"}")
		if code := m.Dialect().Fit(&rcode.Writer{Env: s.env()}, "bw"); strings.Contains(code, "mustart") != want {
			t.Errorf("got %s", code)
		}
	}
}

func TestTheErrorsOfALevelsProbabilityDoNotDependOnAnOrigin(t *testing.T) {
	s := newSession(t)
	for _, family := range []string{"ordinal", "multinomial"} {
		s.fit("near", "{formula: status ~ sex + age, data: mel, family: "+family+"}")
		s.fit("far", "{formula: status ~ sex + age, data: 'mutate(mel, age = age + 20000)', family: "+family+"}")
		s.same(map[string]string{
			"avg_slopes(far)$std.error":         "avg_slopes(near)$std.error",
			"effect(far, age = 20060)$conf.low": "effect(near, age = 60)$conf.low",
		})
	}
}
