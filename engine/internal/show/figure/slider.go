package figure

import (
	"fmt"
	"html"
	"math"
	"slices"
	"strings"

	"report/engine/base/number"
	"report/engine/internal/library/performance"
	"report/engine/internal/stats"
	"report/plots"
)

// slider is the thresholds that a reader can move through, with the calls at each.
type slider struct {
	outcome    string
	subject    *performance.Subject
	thresholds []float64
	calls      []stats.Confusion
	start      int
}

func newSlider(subject *performance.Subject, marked float64) *slider {
	tally := subject.Tally
	marked, _ = subject.Threshold(marked)
	// About a hundred round steps cover the risks, however rare the event.
	highest, steps := max(slices.Max(tally.Scores), 1e-9), 100.0
	for i := 0; highest*steps < 40; i++ {
		steps *= [...]float64{2, 2.5, 2}[i%3]
	}
	s := &slider{outcome: midSentence(subject.Model.Outcome.Title), subject: subject, thresholds: []float64{marked}}
	for i := 0.0; i <= min(math.Floor(highest*steps)+1, steps); i++ {
		s.thresholds = append(s.thresholds, i/steps)
	}
	slices.Sort(s.thresholds)
	s.thresholds = slices.Compact(s.thresholds)
	s.start = slices.Index(s.thresholds, marked)
	for _, threshold := range s.thresholds {
		s.calls = append(s.calls, tally.Confusion(threshold))
	}
	return s
}

// cells gives what the table shows at one threshold, in the order of its data-cell elements.
func (s *slider) cells(i int) []string {
	calls := s.calls[i]
	_, threshold := s.subject.Threshold(s.thresholds[i])
	return []string{
		threshold, number.Amount(calls.TP), number.Amount(calls.FP),
		number.Amount(calls.FN), number.Amount(calls.TN),
		number.Proportion(calls.Sensitivity()), number.Proportion(calls.Specificity()),
	}
}

func (*slider) bytes() int { return 10_000 }

// around puts the slider and its table beside a picture. All numbers are written
// here, so the script only chooses among them; it also reveals the slider.
func (s *slider) around(picture string, drawing *plots.Drawing) string {
	steps := make([]string, len(s.thresholds))
	place := func(i int) (x, y float64) { return drawing.Place(1-s.calls[i].Specificity(), s.calls[i].Sensitivity()) }
	startX, startY := place(s.start)
	for i := range s.calls {
		x, y := place(i)
		steps[i] = strings.Join(append(s.cells(i), fmt.Sprintf("%.1f %.1f", x-startX, y-startY)), "|")
	}
	shown := s.cells(s.start)
	return fmt.Sprintf(`<div class="roc" data-steps="%s">%s<div class="roc-controls">`+
		`<label hidden>Threshold <input type="range" min="0" max="%d" value="%d" autocomplete="off"></label>`+
		`<table><caption>Predicting %s at threshold <b data-cell>%s</b></caption>`+
		`<thead><tr><th scope="col">Predicted</th><th scope="col">Event</th><th scope="col">No event</th></tr></thead>`+
		`<tbody><tr><th scope="row">Positive</th><td data-cell>%s</td><td data-cell>%s</td></tr>`+
		`<tr><th scope="row">Negative</th><td data-cell>%s</td><td data-cell>%s</td></tr></tbody></table>`+
		`<dl><dt>Sensitivity</dt><dd data-cell>%s</dd><dt>Specificity</dt><dd data-cell>%s</dd></dl></div></div>`,
		strings.Join(steps, ";"), picture, len(steps)-1, s.start, html.EscapeString(s.outcome),
		shown[0], shown[1], shown[2], shown[3], shown[4], shown[5], shown[6])
}
