package fitting_test

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"report/engine/base/lists"
	"report/engine/console"
	"report/engine/frame"
)

// The trace fits every candidate, and the search only those that its bounds leave.
func TestEachStepIsTheBestOfAllItsCandidates(t *testing.T) {
	s := newSession(t)
	firstRows := regexp.MustCompile(`(?m)AIC\n([-+] \S+|<none>)`)
	const terms = "(age + lwt + factor(race) + smoke + ht)^2 + ui + ftv"
	for _, keys := range []string{
		`formula: "low ~ %s"`, `formula: "low ~ %s", link: probit`, `formula: "bwt ~ %s", family: gaussian`,
		`formula: "ptl ~ %s", family: poisson`, `formula: "bwt ~ %s", family: negative_binomial`,
		`formula: "Surv(bwt, ptl == 0) ~ %s"`,
	} {
		for _, direction := range []string{"backward", "both"} {
			s.fit("m", fmt.Sprintf("{data: bw, step: {direction: %s}, "+keys+"}", direction, terms))
			path := s.eval("selection(m)").(*frame.Frame)
			found := firstRows.FindAllStringSubmatch(path.Console(), -1)
			best := lists.Map(found, func(m []string) string { return m[1] })
			taken := path.Get("Step").Strings()[1:]
			if len(taken) < 3 || !slices.Equal(best, append(taken, "<none>")) {
				t.Errorf("%s, %s: took %q, but the best were %q", keys, direction, taken, best)
			}
		}
	}
}

// Beside age, lwt and their sum give the same model, whose two AICs differ only by rounding.
func TestTheFirstOfTiedTermsJoins(t *testing.T) {
	s := newSession(t)
	for _, link := range []string{"logit", "probit", "cloglog"} {
		for _, tied := range [][2]string{{"lwt", "I(lwt + age)"}, {"I(lwt + age)", "lwt"}} {
			s.fit("m", fmt.Sprintf(`{data: bw, formula: low ~ age, link: %s, `+
				`step: {direction: forward, upper: "~ . + %s + %s"}}`, link, tied[0], tied[1]))
			taken := s.eval("selection(m)").(*frame.Frame).Get("Step").Strings()[1:]
			if !slices.Equal(taken, []string{"+ " + tied[0]}) {
				t.Errorf("%s: of %q, took %q", link, tied, taken)
			}
		}
	}
}

func TestPrintingASelectionCanBeCancelled(t *testing.T) {
	s := newSession(t)
	s.fit("m", "{data: bw, formula: low ~ age + lwt + smoke, step: {direction: backward}}")
	path := s.eval("selection(m)")
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if text, err := console.PrintContext(cancelled, path); !errors.Is(err, context.Canceled) {
		t.Errorf("got %q, %v", text, err)
	}
	if text := console.Print(path); !strings.Contains(text, "<none>") {
		t.Errorf("after a cancellation, got %q", text)
	}
}
