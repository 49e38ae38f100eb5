package fitting

import (
	"context"
	"slices"

	"report/engine/base/lists"
	"report/engine/frame"
	"report/engine/internal/stats/glm"
)

// LevelColumn names the column that says which level of the outcome a row is about.
const LevelColumn = "y.level"

// values gives the coefficients, with 0 for one that is aliased.
func (m *Model) values() []float64 {
	return lists.Map(m.coefs, func(c Coefficient) float64 {
		if c.Status == glm.Aliased {
			return 0
		}
		return c.Value
	})
}

// Probabilities gives a column for each level of the outcome, for new data or, if that is nil, the rows used.
func (m *Model) Probabilities(ctx context.Context, data *frame.Frame) (*frame.Frame, error) {
	fit, err := Need[LevelPredictor](m, "probability for each level of its outcome")
	if err != nil {
		return nil, err
	}
	rows, spread, err := m.rowsOf(ctx, data)
	if err != nil {
		return nil, err
	}
	var columns []frame.Column
	for k, probabilities := range fit.PredictLevels(rows).Probabilities {
		columns = append(columns, Doubles(fit.Levels()[k], spread(lists.Map(probabilities, OrNA))...))
	}
	return frame.Of(columns...), nil
}

// Classes gives each row's most probable level; the first, on a tie.
func (m *Model) Classes(ctx context.Context, data *frame.Frame) (*frame.Vector, error) {
	probabilities, err := m.Probabilities(ctx, data)
	if err != nil {
		return nil, err
	}
	codes := slices.Repeat([]int32{frame.NACode}, probabilities.Rows())
	highest := make([]float64, len(codes))
	for k, column := range probabilities.Columns() {
		for i, p := range column.Vector().Numbers {
			if p > highest[i] {
				codes[i], highest[i] = int32(k), p
			}
		}
	}
	return &frame.Vector{Kind: frame.Factor, Codes: codes, Levels: probabilities.Names()}, nil
}

// linearise gives, level by level, the numbers that a linear function makes of the rows' probabilities, each with its
// gradient. The gradient in a coefficient that is infinite or undetermined is missing.
func (m *Model) linearise(fit LevelPredictor, rows Rows, f func(byRow []float64) []float64) (all []linearised) {
	p, derivative := fit.PredictLevels(rows), make([]float64, rows.Len)
	constant := func(value float64) linearised { return linearised{value, make([]float64, len(m.coefs))} }
	for k, probabilities := range p.Probabilities {
		own := lists.Map(f(probabilities), constant)
		for j, slopes := range p.Slopes(k) {
			var column glm.Column
			if c := m.coefs[j]; !c.IsThreshold() {
				column = rows.X[c.Index]
			}
			for row, slope := range slopes {
				derivative[row] = slope * column.At(row)
			}
			for i, value := range f(derivative) {
				if own[i].gradient[j] = value; m.separated(j) {
					own[i].gradient[j] = frame.NA
				}
			}
		}
		all = append(all, own...)
	}
	return all
}

// levelEffect repeats a grid for each level of the outcome, with that level's probability at the rows of data. The
// limits are by the delta method, on the logit scale.
func (m *Model) levelEffect(
	ctx context.Context, fit LevelPredictor, grid, data *frame.Frame, level float64,
) (*frame.Frame, error) {
	rows, spread, err := m.rowsOf(ctx, data)
	if err != nil {
		return nil, err
	}
	d, err := m.delta(level)
	if err != nil {
		return nil, err
	}
	probabilities := m.linearise(fit, rows, spread)
	estimates := lists.Map(probabilities, func(p linearised) Estimate { return d.estimate("", p, glm.Logit) })
	levels := &frame.Vector{Kind: frame.Factor, Levels: fit.Levels()}
	for k := range levels.Levels {
		levels.Codes = append(levels.Codes, slices.Repeat([]int32{int32(k)}, grid.Rows())...)
	}
	effect := grid.Take(slices.Repeat(frame.Sequence(grid.Rows()), len(levels.Levels)))
	columns := EstimateColumns(estimates, "estimate", "conf.low", "conf.high")
	columns[0].Name = "predicted"
	outcome := frame.Col(LevelColumn, levels.WithLabel(m.Outcome.Title))
	return effect.WithColumns(slices.Concat(effect.Columns(), []frame.Column{outcome}, columns)), nil
}

// Levels lists the levels of the outcome that have coefficients of their own, or gives "" alone.
func (m *Model) Levels() []string {
	if levels := sentences(lists.Map(m.coefs, func(c Coefficient) string { return c.Level })); levels != nil {
		return levels
	}
	return []string{""}
}
