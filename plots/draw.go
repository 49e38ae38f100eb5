package plots

import (
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"report/engine/base/lists"
	"report/plots/svg"
)

// draw writes the figure with about so many marks to a layer.
func (s *scene) draw(marks int) *Drawing {
	budget := max(marks/len(s.panels), 2*pointsPerLine)
	notes, l := s.notes(budget), s.layOut(budget)
	c := svg.New(l.width, l.height, l.class, s.alt())
	area := draw.Crop(draw.NewCanvas(c, l.width, l.height), l.left, -l.right, l.bottom, -l.top)
	drawTitles(c, l)
	if s.Legend == Top {
		s.drawLegends(c, l, area)
	}
	byLayer := lists.Map(s.layers, (*layer).byPanel)
	drawing := &Drawing{LeastWidth: l.leastWidth()}
	for i, p := range s.panels {
		tile := l.tiles.At(area, i%l.tiles.Cols, i/l.tiles.Cols)
		s.drawAxes(c, l, tile, i)
		for j, layer := range s.layers {
			c.Push()
			if layer.Class != "" {
				c.Group(layer.Class)
			}
			pen := &pen{Canvas: tile, svg: c, layer: layer, x: p.x, y: p.y, em: l.em, budget: budget}
			layer.Geom.draw(pen, byLayer[j][i])
			c.Pop()
		}
		if i == 0 {
			drawing.Panel.Min = vg.Point{X: tile.Min.X, Y: l.height - tile.Max.Y}
			drawing.Panel.Max = vg.Point{X: tile.Max.X, Y: l.height - tile.Min.Y}
		}
	}
	if s.notes(budget) != notes { // labels were left out, and the note that says so needs room
		return s.draw(marks)
	}
	if s.Legend != Top {
		s.drawLegends(c, l, area)
	}
	if s.empty() {
		style := svg.TextStyle{Role: "label", Paint: muted, Anchor: svg.Middle, VJust: 0.5}
		c.Text(style, area.Center(), svg.Plain(noData))
	}
	drawFoot(c, l, area)
	s.drawTally(c, l, area)
	drawing.SVG = c.Finish()
	return drawing
}

func (l *layout) leastWidth() float64 {
	const legible, grown, steady = 11, 20.7, 14.5 // the last two are plots.css's
	for _, r := range l.xRulers {
		if r.steady {
			return float64(l.width) * legible / steady
		}
	}
	return float64(l.width) * legible / (tickSize * grown)
}

func drawTitles(c *svg.Canvas, l *layout) {
	at := vg.Point{X: edge, Y: l.height - edge}
	c.Text(svg.TextStyle{Role: "words heading", Paint: ink, VJust: 1}, at.Sub(vg.Point{Y: 2}), l.title...)
	at.Y -= vg.Length(len(l.title)) * titleRoom * l.heading
	c.Text(svg.TextStyle{Role: "words", Paint: muted, VJust: 1}, at.Sub(vg.Point{Y: 2}), l.subtitle...)
}

func drawFoot(c *svg.Canvas, l *layout, area draw.Canvas) {
	const descent = 5
	style := svg.TextStyle{Role: "words", Paint: ink, Anchor: svg.Middle}
	half := svg.Widest(l.em, l.xTitle) / 2
	baseline := edge + l.notesHeight() + l.legendRoom.bottom + l.tallyHeight() + descent
	c.Text(style, vg.Point{X: min(area.Center().X, l.width-half), Y: baseline}, l.xTitle...)
	style.Angle, style.VJust, half = 90, 1, svg.Widest(l.em, l.yTitle)/2
	middle := max(half, min(area.Center().Y, l.height-half))
	c.Text(style, vg.Point{X: edge + l.legendRoom.left + l.yTitleShift + 1, Y: middle}, l.yTitle...)
	style = svg.TextStyle{Role: "words", Paint: muted, Size: noteSize, Anchor: svg.End}
	c.Text(style, vg.Point{X: l.width - edge, Y: descent}, l.notes...)
}

// drawAxes draws a panel's grid and title, and the labels of those axes that it does not leave to a neighbour.
func (s *scene) drawAxes(c *svg.Canvas, l *layout, tile draw.Canvas, i int) {
	p := s.panels[i]
	below, beside := l.xRulers[p.x], l.yRulers[p.y]
	var grid vg.Path
	line := func(from, to vg.Point) {
		grid.Move(from)
		grid.Line(to)
	}
	blank := s.empty()
	for j, t := range below.ticks {
		x := tile.X(p.x.share(t.at))
		if p.x.levels == nil || !p.y.grounded {
			line(vg.Point{X: x, Y: tile.Min.Y}, vg.Point{X: x, Y: tile.Max.Y})
		}
		style := svg.TextStyle{Role: "words", Paint: muted, Size: tickSize, Anchor: svg.Middle, VJust: 1}
		if below.angle != 0 {
			style.Anchor, style.Angle, style.VJust = svg.End, below.angle, 0.5+(90-below.angle)/150
		}
		if below.steady {
			style.Role = "words steady"
		}
		if !blank && (s.Facet.FreeX || i+l.tiles.Cols >= len(s.panels)) {
			c.Text(style, vg.Point{X: x, Y: tile.Min.Y - tickGap - 1}, below.lines[j]...)
		}
	}
	for j, t := range beside.ticks {
		y := tile.Y(p.y.share(t.at))
		if p.y.levels == nil || !p.x.grounded {
			line(vg.Point{X: tile.Min.X, Y: y}, vg.Point{X: tile.Max.X, Y: y})
		}
		if !blank && (s.Facet.FreeY || i%l.tiles.Cols == 0) {
			beside.drawBeside(c, j, vg.Point{X: tile.Min.X - tickGap, Y: y})
		}
	}
	tile.SetLineStyle(draw.LineStyle{Color: rule, Width: 1})
	tile.Stroke(grid)
	above := vg.Point{X: tile.Center().X, Y: tile.Max.Y + 7}
	c.Text(svg.TextStyle{Role: "words", Paint: ink, Anchor: svg.Middle}, above, l.strips[i]...)
}

// drawBeside writes a label of a vertical axis. One that a phone's larger text breaks
// in another way is written twice, and the style sheet shows the one that suits.
func (r *ruler) drawBeside(c *svg.Canvas, i int, at vg.Point) {
	style := svg.TextStyle{Role: "words", Paint: muted, Size: tickSize, Anchor: svg.End, VJust: 0.5}
	if !slices.EqualFunc(r.onScreen[i], r.lines[i], slices.Equal) {
		style.Role = "words on-screen"
		c.Text(style, at, r.onScreen[i]...)
		style.Role = "words on-phone"
	}
	c.Text(style, at, r.lines[i]...)
}
