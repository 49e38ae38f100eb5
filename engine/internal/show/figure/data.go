package figure

import (
	"report/engine/base/lists"
	"report/engine/frame"
	"report/plots"
)

// Data is what a figure shows, apart from its look.
type Data struct {
	// Layers has the rows of each layer, with a column for each aesthetic, and then what it computed from them.
	Layers []*frame.Frame
	// Words is the titles, the annotations and the note, which may quote numbers.
	Words string
}

func dataOf(plot *plots.Plot, drawing *plots.Drawing) Data {
	data := Data{Words: plot.Title.String() + " " + plot.Subtitle.String() + " " + plot.Note}
	for i, layer := range plot.Layers {
		var columns []frame.Column
		for aesthetic, v := range layer.Data {
			switch {
			case v == nil:
			case plots.Aesthetic(aesthetic) == plots.Label && len(v.Levels) == 1: // an annotation, which is prose
				data.Words += " " + v.Levels[0]
			default:
				columns = append(columns, frame.Col(plots.Aesthetic(aesthetic).String(), v))
			}
		}
		if line, ok := layer.Geom.(plots.Line); ok && line.AsGiven {
			columns = append(columns, frame.Lazy("order", func() *frame.Vector {
				places := lists.Map(frame.Sequence(layer.Rows()), func(row int32) float64 { return float64(row) })
				return frame.Doubles(places...)
			}))
		}
		if line, ok := layer.Geom.(plots.Diagonal); ok {
			columns = []frame.Column{
				frame.Col("intercept", frame.Doubles(line.Intercept)), frame.Col("slope", frame.Doubles(line.Slope)),
			}
		}
		if columns != nil {
			data.Layers = append(data.Layers, frame.Of(columns...))
		}
		if computed := drawing.Computed(i); computed != nil {
			data.Layers = append(data.Layers, frame.Of(frame.Col("computed", frame.Doubles(computed...))))
		}
	}
	return data
}

func (d *Data) add(panel Data) {
	d.Layers, d.Words = append(d.Layers, panel.Layers...), d.Words+" "+panel.Words
}
