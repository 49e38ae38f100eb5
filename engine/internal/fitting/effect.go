package fitting

import (
	"context"
	"slices"
	"strings"

	"report/engine/base/lists"
	"report/engine/base/number"
	"report/engine/frame"
	"report/engine/internal/fitting/design"
)

// Effect adds predicted, conf.low and conf.high to a grid of values of some of the
// model's inputs. The other numbers are held at their means over the rows used,
// and the other factors at their reference levels.
func (m *Model) Effect(ctx context.Context, grid *frame.Frame, level float64) (*frame.Frame, error) {
	inputs := m.Inputs()
	for _, name := range grid.Names() {
		if err := m.needInput(name); err != nil {
			return nil, err
		}
	}
	grid = grid.WithColumns(lists.Map(grid.Columns(), m.likeData))
	data, held := grid, []string(nil)
	for _, name := range inputs {
		if grid.Index(name) >= 0 {
			continue
		}
		typical := m.Typical(name)
		data = data.With(frame.Col(name, typical.Take(make([]int32, grid.Rows()))))
		shown := typical.String(0)
		if typical.Kind == frame.Double {
			shown = number.Prose(typical.Numbers[0])
		}
		held = append(held, name+" = "+shown)
	}
	effect, err := m.predictOver(ctx, grid, data, level)
	if err != nil {
		return nil, err
	}
	notes := []string{m.Outcome.Note}
	if Has[Uncertain](m) {
		notes = append(notes, m.intervalNote(Inference{Level: level, Method: "wald"}))
	}
	if held != nil {
		notes = append(notes, "Held at "+strings.Join(held, "; ")+".")
	}
	effect.Notes = sentences(slices.Concat(notes, m.RowNotes(), m.Cautions()))
	return effect, nil
}

// predictOver adds to a grid the predictions for data, which has the grid's rows and every input.
func (m *Model) predictOver(ctx context.Context, grid, data *frame.Frame, level float64) (*frame.Frame, error) {
	if fit, ok := m.Fit.(LevelPredictor); ok {
		return m.levelEffect(ctx, fit, grid, data, level)
	}
	prediction, err := m.Predict(ctx, data)
	if err != nil {
		return nil, err
	}
	low, high := prediction.Band(level)
	effect := grid.With(Doubles("predicted", prediction.Values(true)...))
	return effect.With(Doubles("conf.low", low...)).With(Doubles("conf.high", high...)), nil
}

// likeData gives a column of a grid the label and the order of levels that it has in the data.
func (m *Model) likeData(column frame.Column) frame.Column {
	own, v := m.Sample.Data.Get(column.Name), column.Vector()
	if own.Kind == frame.Factor && v.Coded() {
		factor := *own
		factor.Codes, factor.Names = frame.Match(v, frame.Texts(own.Levels...)), nil
		if !slices.Contains(factor.Codes, frame.NACode) { // an unknown level is for the prediction to report
			v = &factor
		}
	}
	return frame.Col(column.Name, v.WithLabel(own.Label))
}

// users lists the variables that read an input.
func (m *Model) users(name string) []*design.Variable {
	return slices.DeleteFunc(m.predictors(), func(v *design.Variable) bool { return !slices.Contains(v.Inputs, name) })
}

// isQuantity reports whether an input acts as a number, and not only through its levels.
func (m *Model) isQuantity(name string) bool {
	column := m.Sample.Data.Get(name)
	isNumber := func(v *design.Variable) bool { return !v.IsFactor() }
	return !column.Coded() && column.Kind != frame.Logical && slices.ContainsFunc(m.users(name), isNumber)
}

// Typical gives the one value at which Effect holds an input.
func (m *Model) Typical(name string) *frame.Vector {
	column := m.Sample.Data.Get(name)
	if m.isQuantity(name) {
		return m.mean(column)
	}
	for _, v := range m.users(name) {
		if !v.IsFactor() {
			continue
		}
		if cell := slices.Index(m.Sample.Codes(v), 0); cell >= 0 {
			return column.Take([]int32{int32(m.Sample.FirstRow(cell))})
		}
	}
	used := column.Take(m.Sample.Places())
	return used.Take([]int32{int32(slices.Index(used.AsFactor().Codes, 0))})
}

// mean counts weights as frequencies.
func (m *Model) mean(column *frame.Vector) *frame.Vector {
	var sum, total float64
	var weights []float64
	if m.Outcome.Weights != nil {
		weights = m.Weights()
	}
	for i, place := range m.Sample.Places() {
		weight := 1.0
		if weights != nil {
			weight = weights[i]
		}
		if !column.IsNA(int(place)) {
			sum, total = sum+weight*column.Numbers[place], total+weight
		}
	}
	return &frame.Vector{Kind: max(column.Kind, frame.Double), Numbers: []float64{sum / total}}
}
