package plots

import (
	"cmp"
	"math"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"report/plots/svg"
)

// The size of a figure whose author set none.
const (
	DefaultWidth  = 680
	defaultHeight = 420
	squareWidth   = 480
)

// measures is the room that text may need. The reader's font may be wider than
// the one measured, and on a phone, where a wide figure is shown at half its
// size, the style sheet enlarges its text.
type measures struct {
	em, line vg.Length
	heading  vg.Length // the size of the title
	class    string
}

func measuresFor(width vg.Length) measures {
	const widestOnPhone, growth, slack = 520, 19.0 / 14, 1.1
	if width <= widestOnPhone {
		return measures{em: svg.Em * (slack + 0.03), line: svg.Em * svg.LineHeight, heading: 15, class: "plot"}
	}
	const em = svg.Em * growth
	return measures{em: em * slack, line: em * svg.LineHeight, heading: 18, class: "plot wide"}
}

// layout is where everything goes.
type layout struct {
	measures
	width, height                          vg.Length
	title, subtitle, xTitle, yTitle, notes []svg.Label
	legends                                []entry
	strips                                 [][]svg.Label
	xRulers, yRulers                       map[*axis]*ruler

	tally       []tallyRow
	tallyIndent vg.Length // from the end of its labels to the panel
	yTitleShift vg.Length // what those labels add to the left margin

	legendSize  vg.Point
	legendRoom  margins // what the legends take of the margins
	stripHeight vg.Length
	margins     // of all panels together
	tiles       draw.Tiles
}

type margins struct{ left, right, top, bottom vg.Length }

// roomFor gives the margin that legends of this size need at a place.
func roomFor(place Place, size vg.Point) margins {
	const gap = 8
	switch {
	case size.Y == 0:
	case place == Top:
		return margins{top: size.Y}
	case place == Bottom:
		return margins{bottom: size.Y + gap/2}
	case place == Left:
		return margins{left: size.X + gap}
	case place == Right:
		return margins{right: size.X + gap}
	}
	return margins{}
}

const (
	titleRoom  = 1.25 // in ems, for bold letters and for a line
	noteSize   = tickSize
	edge       = 3 // kept clear all round
	facetGap   = 18
	leastPanel = 60
	margin     = 0.04 // the share of an axis's range that is added at each end
)

func (s *scene) layOut(budget int) *layout {
	l := &layout{width: vg.Length(cmp.Or(s.Width, DefaultWidth)), tiles: s.grid()}
	if s.Square && s.Width == 0 && len(s.panels) == 1 {
		l.width = squareWidth
	}
	l.measures = measuresFor(l.width)
	inner := l.width - 2*edge
	l.title, _ = s.Title.Wrap(titleRoom*l.heading, inner, 4)
	l.subtitle, _ = s.Subtitle.Wrap(l.em, inner, 4)
	l.notes, _ = svg.Plain(s.notes(budget)).Wrap(noteSize*l.em, inner, 4)
	l.legends, l.legendSize = s.setLegends(l.measures, inner)
	l.legendRoom = roomFor(s.Legend, l.legendSize)
	l.top = l.titlesHeight() + l.legendRoom.top + 8

	// Labels depend on the panels' size and that on the labels, so start from a guess.
	rows, columns := vg.Length(l.tiles.Rows), vg.Length(l.tiles.Cols)
	free := l.width - l.legendRoom.left - l.legendRoom.right
	labelWidth := s.labelWidth(l, free)
	panel := vg.Point{X: max(leastPanel, (free-70)/columns-facetGap)}
	l.tally = s.tallyRows()
	l.bottom = 2.5*l.line + l.tallyHeight()
	s.settleAxes(l, vg.Point{})
	panel.Y = s.panelHeight(l, panel.X, labelWidth)
	s.settleAxes(l, panel)
	s.fitLeft(l, panel.Y, labelWidth)
	s.fitTally(l)
	panel.X = l.panelWidth()
	s.settleAxes(l, panel)
	panel.X = s.fitBottom(l)
	s.fitStrips(l, panel.X)
	final := s.panelHeight(l, panel.X, labelWidth)
	l.height = vg.Length(math.Round(float64(l.top + l.bottom + rows*final + (rows-1)*l.tiles.PadY)))
	return l
}

// labelWidth gives the room for the labels of a vertical axis: 40% of the width or,
// if that would break a level's name on a full screen, up to 55%.
func (s *scene) labelWidth(l *layout, width vg.Length) vg.Length {
	if s.Facet.FreeY {
		return 0.4 * width / vg.Length(l.tiles.Cols)
	}
	var longest vg.Length
	if y := s.panels[0].y; y.levels != nil {
		for _, t := range y.ticks(0) {
			longest = max(longest, t.label.Width(tickSize*measuresFor(0).em))
		}
	}
	return max(0.4*width, min(longest, 0.55*width))
}

func (s *scene) grid() draw.Tiles {
	n, columns := len(s.panels), s.Facet.Columns
	if columns == 0 {
		columns = int(math.Ceil(math.Sqrt(float64(n))))
	}
	if n == 3 && s.Facet.Columns == 0 {
		columns = 3
	}
	columns = min(columns, n)
	return draw.Tiles{Cols: columns, Rows: (n + columns - 1) / columns, PadX: facetGap, PadY: facetGap / 2}
}

func (l *layout) titlesHeight() vg.Length {
	return edge + vg.Length(len(l.title))*titleRoom*l.heading + vg.Length(len(l.subtitle))*l.line
}

// panelHeight fills the figure's height, and adds to it where many levels or rows of facets need more.
func (s *scene) panelHeight(l *layout, width, labelWidth vg.Length) vg.Length {
	rows := vg.Length(l.tiles.Rows)
	share := func(total vg.Length) vg.Length { return (total - l.top - l.bottom - (rows-1)*l.tiles.PadY) / rows }
	switch {
	case s.Height > 0:
		return max(leastPanel, share(vg.Length(s.Height)))
	case s.Square:
		return width
	}
	usual := vg.Length(defaultHeight)
	if l.width < DefaultWidth {
		usual = 200 + (defaultHeight-200)*l.width/DefaultWidth
	}
	height := max(min(share(usual+l.tallyHeight()*3/4), 1.2*width), min(0.7*width, 0.55*usual, 400/rows+40))
	for _, p := range s.panels {
		if p.y.levels != nil && l.tiles.Rows == 1 {
			height = min(height, vg.Length(len(p.y.shown)+1)*60)
		}
	}
	for _, p := range s.panels {
		height = max(height, neededLength(p.y, l.measures, labelWidth))
	}
	if s.Legend > Bottom {
		height = max(height, l.legendSize.Y/rows)
	}
	return height
}

// settleAxes fixes the axes' ranges, with room for the labels in panels of about this size.
func (s *scene) settleAxes(l *layout, size vg.Point) {
	for _, p := range s.panels {
		p.x.settle(margin)
		p.y.settle(margin)
	}
	for _, layer := range s.layers {
		if text, ok := layer.Geom.(Text); ok && size.Y > 0 {
			for _, list := range layer.byPanel() {
				text.makeRoom(layer, list, l.em, size)
			}
		}
	}
}

func (s *scene) fitLeft(l *layout, height, labelWidth vg.Length) {
	l.yRulers = map[*axis]*ruler{}
	var depth vg.Length
	for _, p := range s.panels {
		if l.yRulers[p.y] == nil {
			l.yRulers[p.y] = verticalRuler(p.y, l.measures, height, labelWidth)
			depth = max(depth, l.yRulers[p.y].depth)
		}
	}
	l.yTitle, _ = s.Scales[Y].Title.Wrap(l.em, height*vg.Length(l.tiles.Rows)+2*l.line, 3)
	l.left = edge + l.legendRoom.left + vg.Length(len(l.yTitle))*l.line + 2 + depth
	l.right = edge + l.legendRoom.right + 8
	if s.Facet.FreeY {
		l.tiles.PadX += depth - tickGap
	}
}

func (l *layout) panelWidth() vg.Length {
	columns := vg.Length(l.tiles.Cols)
	return max(leastPanel/4, (l.width-l.left-l.right-(columns-1)*l.tiles.PadX)/columns)
}

// fitBottom gives the panels' width.
func (s *scene) fitBottom(l *layout) vg.Length {
	var depth vg.Length
	for settled, round := false, 0; !settled && round < 3; round++ {
		l.xRulers, depth = map[*axis]*ruler{}, 0
		length := l.panelWidth()
		for _, p := range s.panels {
			if l.xRulers[p.x] == nil {
				r := horizontalRuler(p.x, l.measures, length)
				l.xRulers[p.x], depth = r, max(depth, r.depth)
				l.left, l.right = max(l.left, r.before+edge), max(l.right, r.after+edge+l.legendRoom.right)
				if r.angle == 0 {
					l.tiles.PadX = max(l.tiles.PadX, r.before+r.after+tickGap)
				}
			}
		}
		settled = length-l.panelWidth() < 2
	}
	l.xTitle, _ = s.Scales[X].Title.Wrap(l.em, min(l.width-l.left+l.right, l.width-2*edge), 3)
	l.bottom = depth + vg.Length(len(l.xTitle))*l.line + l.tallyHeight() + l.legendRoom.bottom + l.notesHeight() + edge
	if s.Facet.FreeX {
		l.tiles.PadY += depth
	}
	return l.panelWidth()
}

func (l *layout) notesHeight() vg.Length { return vg.Length(len(l.notes)) * l.line }

func (s *scene) fitStrips(l *layout, width vg.Length) {
	for _, p := range s.panels {
		lines, _ := p.title.Wrap(l.em, width+facetGap/2, 3)
		l.strips, l.stripHeight = append(l.strips, lines), max(l.stripHeight, vg.Length(len(lines))*l.line)
	}
	l.top += l.stripHeight
	l.tiles.PadY += l.stripHeight
}
