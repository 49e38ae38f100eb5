// Package plots draws statistical figures as SVG, in the manner of ggplot2: a plot
// is layers of marks over shared scales, repeated in facets.
//
// Draw works in four passes. The scales learn their levels; each layer's rows are
// split into series, one for each panel and look; a layer's Geom turns its series
// into what is drawn, such as counts or a fitted curve; and the layout places
// panels, axes and legends on a gonum/plot canvas.
package plots

import (
	"context"
	"errors"
	"slices"

	"gonum.org/v1/plot/vg"

	"report/engine/frame"
	"report/plots/svg"
)

// Plot describes a figure.
type Plot struct {
	Title, Subtitle svg.Label
	Alt             string // written from the data if empty
	Note            string // said beneath the figure
	Tally           Tally
	Layers          []Layer
	Scales          [Aesthetics]Scale // XMin and the like use those of X and Y
	Facet           Facets
	Legend          Place
	Width, Height   float64 // CSS pixels; 0 leaves the choice to the layout
	Square          bool    // panels as tall as they are wide, unless Height is set
	MaxBytes        int     // the most SVG to write; 0 means MaxBytes
}

// MaxBytes bounds the size of a figure, however many rows it shows.
const MaxBytes = 140_000

// Aesthetic is a property of a mark that can follow the data.
type Aesthetic uint8

// The aesthetics.
const (
	X Aesthetic = iota
	XMin
	XMax
	Y
	YMin
	YMax
	Color
	Fill
	Shape
	LineType
	Size
	Group
	Facet
	Label
	Weight
	Aesthetics // how many there are
)

// String gives ggplot2's name.
func (a Aesthetic) String() string {
	return [...]string{
		"x", "xmin", "xmax", "y", "ymin", "ymax",
		"color", "fill", "shape", "linetype", "size", "group", "facet", "label", "weight",
	}[a]
}

// Layer is one kind of mark drawn from one table.
type Layer struct {
	Geom Geom
	// Data holds vectors of one length, and nil for what is not mapped. A layer
	// without a Facet appears in every panel.
	Data     [Aesthetics]*frame.Vector
	Style    Style
	Position Position
	Class    string // set on the layer's SVG group, for a script to find
}

// Style holds what is the same for all of a layer's marks. A zero field has the geom's default.
type Style struct {
	Color, Fill *svg.Paint
	Alpha       float64
	Size        float64 // of points and text, in ggplot2's millimetres
	LineWidth   float64 // likewise
	LineType    Dash
	Shape       svg.Shape
}

// Scale adjusts an axis or a legend.
type Scale struct {
	Title  svg.Label
	Limits []float64 // none, or two, of which a NaN is left to the data; they zoom and drop no row
	Breaks []float64
	// Labels names the Breaks, or else the levels, in order; Rename names levels by their text.
	Labels  []svg.Label
	Rename  map[string]svg.Label
	Format  Format
	Log     bool
	Reverse bool
	Order   []string // levels that come first
	// Values colours the levels in order, or a gradient from end to end; ByLevel colours them by their text.
	Values  []svg.Paint
	ByLevel map[string]svg.Paint
	Hidden  bool // no legend
}

// Facets arranges the panels that the Facet aesthetic makes.
type Facets struct {
	Columns      int
	FreeX, FreeY bool
}

// Drawing is a finished figure.
type Drawing struct {
	SVG string
	// Panel is where the first panel lies in the SVG, whose y runs downwards.
	Panel vg.Rectangle
	// LeastWidth is the width below which its smallest text, as a phone shows it, has less than 11 px.
	LeastWidth float64

	scene *scene
}

// Place gives the coordinates in the SVG of two amounts in the first panel.
func (d *Drawing) Place(x, y float64) (left, top float64) {
	p, size := d.scene.panels[0], d.Panel.Size()
	return float64(d.Panel.Min.X) + float64(size.X)*p.x.share(p.x.position(x)),
		float64(d.Panel.Max.Y) - float64(size.Y)*p.y.share(p.y.position(y))
}

// Error is a fault in one layer, or, where Layer is negative, in one scale.
type Error struct {
	Layer int
	Scale Aesthetic
	error
}

// Draw lays the plot out and writes it.
func (p *Plot) Draw(ctx context.Context) (*Drawing, error) {
	scene, err := p.build(ctx)
	if err != nil {
		return nil, err
	}
	budget := p.MaxBytes
	if budget == 0 {
		budget = MaxBytes
	}
	const bytesPerMark, fewestMarks = 17, 200
	for marks := budget / bytesPerMark; marks >= fewestMarks; marks = marks * 3 / 5 {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if drawing := scene.draw(marks); len(drawing.SVG) <= budget {
			drawing.scene = scene
			return drawing, nil
		}
	}
	return nil, errors.New("this figure has too many parts to draw; " +
		"summarise the data first, or use fewer groups, facets or layers")
}

// Rows gives the length of the layer's vectors.
func (l *Layer) Rows() int {
	if i := slices.IndexFunc(l.Data[:], func(v *frame.Vector) bool { return v != nil }); i >= 0 {
		return l.Data[i].Len()
	}
	return 0
}

// Horizontal reports whether the layer lies on its side, as bars do whose categories are on y.
func (l *Layer) Horizontal() bool {
	data := &l.Data
	switch {
	case !l.Geom.traits().turns:
		return false
	case l.Geom.traits().ranged:
		return data[XMin] != nil && data[YMin] == nil
	case data[Y] == nil:
		return false
	}
	return data[X] == nil || Discrete(data[Y]) && !Discrete(data[X])
}

// Discrete reports whether a vector holds categories rather than amounts.
func Discrete(v *frame.Vector) bool { return v.Coded() || v.Kind == frame.Logical }
