package fitting

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"report/engine/frame"
	"report/engine/internal/parallel"
	"report/engine/internal/stats/glm"
)

// slope is an average marginal effect, on each level of the outcome if that has several.
type slope struct {
	term, contrast string
	effects        []linearised
}

// AverageSlopes gives the average marginal effect of each named input, or for nil of all, in the columns and order of
// marginaleffects. For a measurement it is the mean over the rows of the prediction's derivative; for a factor or a
// 0/1 variable, the mean change from its reference. The tests are from the normal distribution.
func (m *Model) AverageSlopes(ctx context.Context, inputs []string, level float64) (*frame.Frame, error) {
	if err := m.needBaseline(); err != nil {
		return nil, err
	}
	if inputs == nil {
		inputs = m.TermInputs()
	}
	d, err := m.estimableDelta(ctx, level)
	if err != nil {
		return nil, err
	}
	d.reference = Reference{}
	cells := m.cells()
	of := func(ctx context.Context, name string) ([]slope, error) { return m.slopesOf(ctx, name, cells) }
	byInput, err := parallel.Map(ctx, "averaging slopes", inputs, of)
	if err != nil {
		return nil, err
	}
	slopes := slices.Concat(byInput...)
	slices.SortStableFunc(slopes, func(a, b slope) int {
		return cmp.Or(cmp.Compare(a.term, b.term), cmp.Compare(a.contrast, b.contrast))
	})
	var estimates []Estimate
	var contrasts, groups []string
	var surprise []float64
	fit, levelled := m.Fit.(LevelPredictor)
	for _, s := range slopes {
		for k, effect := range s.effects {
			e := d.estimate(s.term, effect, glm.Identity)
			estimates, contrasts = append(estimates, e), append(contrasts, s.contrast)
			if surprise = append(surprise, OrNA(-math.Log2(e.P))); levelled {
				groups = append(groups, fit.Levels()[k])
			}
		}
	}
	columns := slices.Concat(
		EstimateColumns(estimates, "term"), []frame.Column{Texts("contrast", contrasts...)},
		EstimateColumns(estimates, "estimate", "std.error", "statistic", "p.value"),
		[]frame.Column{Doubles("s.value", surprise...)}, EstimateColumns(estimates, "conf.low", "conf.high"))
	if levelled {
		columns = slices.Insert(columns, 1, Texts("group", groups...))
	}
	f := m.deltaFrame(level, "Changes in the prediction, averaged over the rows used.", columns)
	if len(estimates) == 1 {
		f.Sentence = estimates[0].phrase(Inference{Level: level})
	}
	return f, nil
}

func (m *Model) slopesOf(ctx context.Context, name string, cells *frame.Frame) ([]slope, error) {
	if err := m.needInput(name); err != nil {
		return nil, err
	}
	if column := cells.Get(name); m.isQuantity(name) && !zerosAndOnes(column.Numbers) {
		return m.derivative(ctx, name, cells)
	}
	values, err := m.exposures(name, "give it to the model as a factor, with cut()")
	if err != nil {
		return nil, err
	}
	var slopes []slope
	var base []linearised
	for i := range values.Len() {
		means, err := m.means(ctx, name, setTo(cells, name, values, int32(i)))
		if err != nil {
			return nil, err
		}
		if i == 0 {
			base = means
			continue
		}
		for k := range means {
			means[k] = means[k].minus(base[k])
		}
		slopes = append(slopes, slope{name, values.String(i) + " - " + values.String(0), means})
	}
	return slopes, nil
}

// derivative is a central difference over a millionth of the input's range. That is short enough for log(x) near the
// least x, and leaves ten digits.
func (m *Model) derivative(ctx context.Context, name string, cells *frame.Frame) ([]slope, error) {
	column := cells.Get(name)
	step := 1e-6 * cmp.Or(floats.Max(column.Numbers)-floats.Min(column.Numbers), 1)
	moved := func(by float64) ([]linearised, error) {
		v := &frame.Vector{Kind: max(column.Kind, frame.Double), Numbers: slices.Clone(column.Numbers)}
		floats.AddConst(by, v.Numbers)
		return m.means(ctx, name, cells.With(frame.Col(name, v)))
	}
	above, errAbove := moved(step / 2)
	below, errBelow := moved(-step / 2)
	if err := cmp.Or(errAbove, errBelow); err != nil {
		return nil, fmt.Errorf("the slope in %s needs predictions just beside each row's own: %w", name, err)
	}
	for k := range above {
		above[k] = above[k].minus(below[k]).times(1 / step)
	}
	return []slope{{name, "dY/dX", above}}, nil
}

// means gives the mean prediction over all the cells, or that of each level of the outcome.
func (m *Model) means(ctx context.Context, name string, cells *frame.Frame) ([]linearised, error) {
	_, shares, _ := m.sharesBy("") // only a column can be at fault
	fit, ok := m.Fit.(LevelPredictor)
	if !ok {
		return m.averages(ctx, name, cells, shares)
	}
	rows, spread, err := m.rowsOf(ctx, cells)
	if err != nil {
		return nil, err
	}
	mean := func(byRow []float64) []float64 { return []float64{floats.Dot(shares[0], spread(byRow))} }
	return m.linearise(fit, rows, mean), nil
}
