package plots

import (
	"math"
	"slices"

	"gonum.org/v1/plot/vg"

	"report/engine/base/number"
	"report/plots/svg"
)

// Line joins each group's rows in the order of x. A missing y breaks it.
type Line struct {
	AsGiven bool // in the order of the rows instead
	Step    Step
}

// Step is how a line goes from one point to the next.
type Step uint8

// The steps, as ggplot2's hv, vh and mid.
const (
	Straight Step = iota
	AcrossFirst
	UpFirst
	Midway
)

// pointsPerLine is the fewest points worth spending on a line; it bounds how many lines are drawn.
const pointsPerLine = 24

func (Line) traits() traits {
	return traits{name: "line", needs: []Aesthetic{X, Y}, key: lineKey, paint: primary, gaps: true}
}

func (g Line) compute(l *layer) error {
	for _, s := range l.series {
		if !g.AsGiven {
			s.sortByX()
		}
		g.Step.square(s)
	}
	return nil
}

func (g Line) draw(p *pen, list []*series) {
	list = some(list, p.budget/pointsPerLine)
	for _, s := range list {
		var path vg.Path
		var lone []vg.Point
		for _, run := range some(p.curves(s.columns[X], s.columns[Y], p.budget/len(list)), p.budget/len(list)) {
			if len(run) == 1 && p.Contains(run[0]) {
				lone = append(lone, run[0])
			}
			p.trace(&path, run...)
		}
		p.stroke(s.color.Faded(s.alpha), s.width, s.dash, path)
		p.svg.Marks(s.color.Faded(s.alpha), svg.Circle, 2*s.width, lone)
	}
}

// turn gives the x at which a step rises or falls.
func (step Step) turn(from, to float64) float64 {
	return [...]float64{AcrossFirst: to, UpFirst: from, Midway: (from + to) / 2}[step]
}

func (g Line) note(l *layer, budget int) string {
	shown := 0
	for _, list := range l.byPanel() {
		shown += min(len(list), budget/pointsPerLine)
		if g.AsGiven && marks(list) > 2*budget && slices.ContainsFunc(list, (*series).doublesBack) {
			return "The path joins an even sample of its " + number.Count(marks(l.series)) + " points."
		}
	}
	if shown == len(l.series) {
		return ""
	}
	return number.Count(shown) + " of " + number.Count(len(l.series)) + " lines are shown."
}

func (s *series) doublesBack() bool {
	var rises, falls bool
	for i, xs := 1, s.columns[X]; i < len(xs); i++ {
		rises, falls = rises || xs[i] > xs[i-1], falls || xs[i] < xs[i-1]
	}
	return rises && falls
}

func (Line) describe(l *layer) string { return l.describeCourses("line") }

// Ribbon shades the band between ymin and ymax.
type Ribbon struct {
	Step Step // how its edges go from one x to the next
}

const bandAlpha = 0.2

func (Ribbon) traits() traits {
	return traits{
		name: "ribbon", needs: []Aesthetic{X, YMin, YMax}, key: areaKey, paint: primary, alpha: bandAlpha,
		turns: true, ranged: true, gaps: true,
	}
}

func (g Ribbon) compute(l *layer) error {
	for _, s := range l.series {
		s.columns[Y] = nil
		s.sortByX()
		g.Step.square(s)
	}
	return nil
}

// square adds the corners of the steps to a line or a band. A row with a missing
// value then ends it at its own x, as the last time of a survival curve does.
func (step Step) square(s *series) {
	if step == Straight || s.len() == 0 {
		return
	}
	xs := s.columns[X]
	rows, corners := []int32{0}, []float64{xs[0]}
	for i := 1; i < len(xs); i++ {
		turn := step.turn(xs[i-1], xs[i])
		rows, corners = append(rows, int32(i-1), int32(i), int32(i)), append(corners, turn, turn, xs[i])
	}
	s.take(rows)
	s.columns[X] = corners
}

func (Ribbon) draw(p *pen, list []*series) {
	list = some(list, p.budget/pointsPerLine)
	for _, s := range list {
		p.band(s, s.fill.Faded(s.alpha), p.budget/len(list))
	}
}

func (Ribbon) describe(l *layer) string { return "A band, " + l.ranges(X, YMin, YMax) }

// band fills from a series's ymin to its ymax, wherever it has both.
func (p *pen) band(s *series, paint svg.Paint, budget int) {
	lows, highs := slices.Clone(s.columns[YMin]), slices.Clone(s.columns[YMax])
	for i := range lows {
		if math.IsNaN(lows[i]) || math.IsNaN(highs[i]) {
			lows[i], highs[i] = math.NaN(), math.NaN()
		}
	}
	below, above := p.curves(s.columns[X], lows, budget/2), p.curves(s.columns[X], highs, budget/2)
	below, above = some(below, budget/pointsPerLine), some(above, budget/pointsPerLine)
	for i, outline := range above {
		slices.Reverse(below[i])
		p.shade(paint, append(outline, below[i]...))
	}
}

// shade fills the part of a polygon that lies in the panel.
func (p *pen) shade(paint svg.Paint, outline []vg.Point) {
	if !p.holds(outline) {
		outline = p.ClipPolygonXY(outline)
	}
	p.FillPolygon(paint, outline)
}
