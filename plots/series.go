package plots

import (
	"math"
	"slices"

	"report/engine/base/lists"
	"report/engine/base/number"
	"report/engine/frame"
)

// series is the marks of one layer that share a panel and a look. Its columns
// hold positions. They may be the data's own slices, so a geom replaces them and
// never writes to them.
type series struct {
	panel int
	slot  int // the series's rank among the layer's groups, the same in every panel
	codes [Aesthetics]int32
	look
	columns [YMax + 1][]float64
	weights []float64
	rows    []int32 // each mark's row in the layer's data; nil where they are all there, in order

	amounts   []float64  // what a label without text shows: its y before it was moved
	quartiles [2]float64 // of a box
	outliers  []float64
	outline   []float64 // of a violin: its share of the full width at even steps from ymin to ymax
	count     int       // and its rows
}

func (s *series) len() int { return max(len(s.columns[X]), len(s.columns[XMin]), len(s.columns[Y])) }

func (s *series) weight(i int) float64 {
	if s.weights == nil {
		return 1
	}
	return s.weights[i]
}

// take keeps the marks at some places, in their order.
func (s *series) take(places []int32) {
	for a, column := range s.columns {
		s.columns[a] = lists.Pick(column, places)
	}
	s.weights = lists.Pick(s.weights, places)
	if s.rows != nil {
		places = lists.Pick(s.rows, places)
	}
	s.rows = places
}

func (s *series) sortByX() {
	if !slices.IsSorted(s.columns[X]) {
		s.take(frame.Order(frame.SortKey{Vector: frame.Doubles(s.columns[X]...)}))
	}
}

// split divides the layer's rows into series.
func (l *layer) split(facets *levels) {
	whole := series{look: l.baseLook()}
	along, rising := l.axes(0)
	for a := range YMax + 1 {
		if v := l.Data[l.turned(a)]; v != nil && a < Y {
			whole.columns[a] = along.positions(v)
		} else if v != nil {
			whole.columns[a] = rising.positions(v)
		}
	}
	if l.Data[Weight] != nil {
		whole.weights = l.Data[Weight].Numbers
	}
	usable := l.usable(&whole)
	codes, keys := l.groupKeys()
	var panels []int32
	if l.Data[Facet] != nil {
		panels = facets.codes(l.Data[Facet])
	}
	if len(keys) == 0 && panels == nil && usable == nil {
		l.addSeries(whole, nil)
		return
	}
	slots := frame.Group(l.Rows(), keys...)
	groups := slots
	if panels != nil {
		groups = frame.Group(l.Rows(), codeVector(panels, facets.count()), codeVector(slots.Of, slots.Len()))
	}
	for group, rows := range groups.Rows() {
		if usable != nil {
			rows = slices.DeleteFunc(rows, func(row int32) bool { return !usable[row] })
		}
		if len(rows) == 0 {
			continue
		}
		part, first := whole, groups.First[group]
		part.slot = int(slots.Of[first])
		part.take(rows)
		for _, a := range keyed {
			if codes[a] != nil {
				part.codes[a] = codes[a][first]
				l.scene.codings[a].dress(l, &part.look, int(part.codes[a]))
			}
		}
		if panels != nil {
			part.panel = int(panels[first])
		}
		l.addSeries(part, panels)
	}
	slices.SortStableFunc(l.series, func(a, b *series) int { return a.panel - b.panel })
}

// addSeries puts a series in its panel or, if the layer has no facets, in all.
func (l *layer) addSeries(s series, panels []int32) {
	for i := range l.scene.panels {
		if s.len() > 0 && (panels == nil || i == s.panel) {
			added := s
			added.panel = i
			l.series = append(l.series, &added)
		}
	}
}

func (l *layer) groupKeys() (codes [Aesthetics][]int32, keys []*frame.Vector) {
	for _, a := range keyed {
		if l.Data[a] != nil {
			coding := l.scene.codings[a]
			codes[a] = coding.codes(l.Data[a])
			keys = append(keys, codeVector(codes[a], coding.count()))
		}
	}
	if l.Data[Group] != nil {
		keys = append(keys, l.Data[Group])
	}
	return codes, keys
}

func codeVector(codes []int32, count int) *frame.Vector {
	return &frame.Vector{Kind: frame.Factor, Codes: codes, Levels: make([]string, count)}
}

// usable tells which rows can be drawn, or gives nil if all can. It counts the others.
func (l *layer) usable(s *series) (usable []bool) {
	drop := func(column []float64, bad func(float64) bool) {
		for i, x := range column {
			if number.IsFinite(x) || !bad(x) {
				continue
			}
			if usable == nil {
				usable = slices.Repeat([]bool{true}, len(column))
			}
			if usable[i] {
				usable[i] = false
				l.dropped++
			}
		}
	}
	needs := l.needs
	if l.grounded && s.columns[Y] != nil {
		needs = []Aesthetic{X, Y}
	}
	for _, a := range needs {
		switch {
		case a > YMax, l.gaps && a >= Y:
		case l.unbounded && (a >= Y || l.guide):
			drop(s.columns[a], math.IsNaN)
		default:
			drop(s.columns[a], func(float64) bool { return true })
		}
	}
	drop(s.weights, func(float64) bool { return true })
	return usable
}

// byPanel gives the layer's series panel by panel.
func (l *layer) byPanel() [][]*series {
	panels := make([][]*series, len(l.scene.panels))
	for _, s := range l.series {
		panels[s.panel] = append(panels[s.panel], s)
	}
	return panels
}

// span gives the extent of a column over some series.
func span(list []*series, a Aesthetic) (low, high float64) {
	low, high = extent(nil)
	for _, s := range list {
		least, most := extent(s.columns[a])
		low, high = min(low, least), max(high, most)
	}
	return low, high
}

// spanAlong gives the extent of x over the series that share a panel's axis.
func (l *layer) spanAlong() func(panel int) (low, high float64) {
	extents := map[*axis][2]float64{}
	for panel, list := range l.byPanel() {
		along, _ := l.axes(panel)
		low, high := span(list, X)
		if known, ok := extents[along]; ok {
			low, high = min(low, known[0]), max(high, known[1])
		}
		extents[along] = [2]float64{low, high}
	}
	return func(panel int) (low, high float64) {
		along, _ := l.axes(panel)
		return extents[along][0], extents[along][1]
	}
}

// resolution gives the least distance between distinct values of a column, as
// ggplot2 does to size bars and jitter: 1 for levels and for a constant.
func (l *layer) resolution(a Aesthetic) float64 {
	if v := l.Data[l.turned(a)]; v == nil || Discrete(v) {
		return 1
	}
	const plenty = 5000 // more values than these are closer than a pixel
	distinct := map[float64]bool{}
	var values []float64
	for _, s := range l.series {
		for _, x := range s.columns[a] {
			if len(values) < plenty && number.IsFinite(x) && !distinct[x] {
				distinct[x] = true
				values = append(values, x)
			}
		}
	}
	if least := leastGap(values); number.IsFinite(least) {
		return least
	}
	return 1
}

// leastGap sorts values, and gives the least distance between two that differ, or +Inf.
func leastGap(values []float64) float64 {
	slices.Sort(values)
	least := math.Inf(1)
	for i := 1; i < len(values); i++ {
		if gap := values[i] - values[i-1]; gap > 1e-12*math.Abs(values[i]) {
			least = min(least, gap)
		}
	}
	return least
}

func marks(list []*series) (count int) {
	for _, s := range list {
		count += s.len()
	}
	return count
}
