package fitting

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"report/engine/base/lists"
	"report/engine/base/number"
	"report/engine/frame"
	"report/engine/internal/fitting/design"
	"report/engine/internal/stats/glm"
)

// Tabulation is a model as tables, from which sums and products alone give a linear predictor x'b and its variance
// x'Vx, wherever each input is at one of its listed values. It has nothing of the rows that were fitted.
//
// A column of the design matrix is the product of its parts, and each part depends on one variable of the formula. So
// the tables grow with the sum of the inputs' numbers of values, and not with their product.
type Tabulation struct {
	Link      string      `json:"link"`
	Variables []Tabulated `json:"variables"`
	// Columns has the parts of each element of x: the place of a variable, and a place in its row.
	Columns      [][][2]int  `json:"columns"`
	Offsets      []int       `json:"offsets"` // the places of variables to add to x'b
	Coefficients []float64   `json:"coefficients"`
	Covariance   [][]float64 `json:"covariance"` // its lower triangle; nil for a model with no standard errors
	Critical     float64     `json:"critical"`   // so many standard errors reach a confidence limit
	// Nulls spans the null space. An x that is not at right angles to it has no prediction.
	Nulls [][]float64 `json:"nulls"`
}

// Tabulated is one variable of the formula.
type Tabulated struct {
	Inputs []int `json:"inputs"`
	// Rows has its parts at each combination of its inputs' values, of which the last varies fastest. A row is nil
	// where the variable is missing or infinite.
	Rows [][]float64 `json:"rows"`
}

// ErrTooManyNumbers is the failure of Tabulate that fewer values would mend.
var ErrTooManyNumbers = errors.New("the tables have too many numbers")

// CanTabulate says why the model's predictions are not those of a Tabulation, if that is so.
func (m *Model) CanTabulate() error {
	switch {
	case !Has[Predictor](m):
		return fmt.Errorf("%s is %s, which has no single prediction for a row; use `kind: effect`", m.Name, m.Kind.Name)
	case len(m.Inputs()) == 0:
		return fmt.Errorf("%s has no predictor to set", m.Name)
	case m.separationCaution() != "":
		return fmt.Errorf("%s has %s", m.Name, m.separationCaution())
	}
	return m.needBaseline()
}

// Tabulate takes the values of each of the Inputs, and gives tables of no more than `most` numbers.
func (m *Model) Tabulate(ctx context.Context, inputs []frame.Column, level float64, most int) (*Tabulation, error) {
	nulls, err := m.nullSpace(ctx)
	if err != nil {
		return nil, err
	}
	t := &Tabulation{
		Link: m.Fit.(Predictor).Link().String(), Coefficients: m.values(), Offsets: []int{},
		Nulls: append([][]float64{}, nulls...),
	}
	if fit, ok := m.Fit.(Uncertain); ok {
		t.Covariance, t.Critical = m.lowerTriangle(fit.Covariance()), fit.Reference().critical(level)
	}
	if !number.IsFinite(floats.Sum(slices.Concat(t.Covariance...)) + t.Critical) {
		return nil, fmt.Errorf("%s has no finite standard errors; fit it with fewer terms", m.Name)
	}
	variables := m.predictors()
	for v, parts := range t.layOut(m.columns, variables, len(m.offsets)) {
		table, err := m.tabulate(ctx, variables[v], parts, inputs, most)
		if err != nil {
			return nil, err
		}
		t.Variables, most = append(t.Variables, table), most-len(table.Rows)*len(parts)
	}
	return t, m.checkTabulation(ctx, inputs)
}

// lowerTriangle has 0 for an aliased coefficient.
func (m *Model) lowerTriangle(covariance [][]float64) (triangle [][]float64) {
	for i := range m.coefs {
		triangle = append(triangle, make([]float64, i+1))
	}
	estimable := m.estimable(m.everyCoefficient())
	for k, i := range estimable {
		for _, j := range estimable[:k+1] {
			triangle[i][j] = covariance[i][j]
		}
	}
	return triangle
}

// layOut sets Columns and Offsets, and gives the parts that they take from each variable. The offsets come last.
func (t *Tabulation) layOut(columns []design.Column, variables []*design.Variable, offsets int) [][]design.Part {
	parts := make([][]design.Part, len(variables))
	for _, column := range columns {
		t.Columns = append(t.Columns, make([][2]int, len(column.Parts)))
		for i, part := range column.Parts {
			v := slices.Index(variables, part.Variable)
			same := func(other design.Part) bool { return other.Coding == part.Coding && other.Suffix == part.Suffix }
			if !slices.ContainsFunc(parts[v], same) {
				parts[v] = append(parts[v], part)
			}
			t.Columns[len(t.Columns)-1][i] = [2]int{v, slices.IndexFunc(parts[v], same)}
		}
	}
	for v := len(variables) - offsets; v < len(variables); v++ {
		t.Offsets, parts[v] = append(t.Offsets, v), []design.Part{{Variable: variables[v]}}
	}
	return parts
}

func (m *Model) tabulate(
	ctx context.Context, v *design.Variable, parts []design.Part, inputs []frame.Column, most int,
) (tabulated Tabulated, err error) {
	combinations := frame.New(1)
	for i, input := range inputs {
		if !slices.Contains(v.Inputs, input.Name) {
			continue
		}
		n := input.Vector().Len()
		if combinations.Rows()*n*len(parts) > most {
			return tabulated, ErrTooManyNumbers
		}
		rows := frame.Sequence(combinations.Rows() * n)
		values := input.Vector().Take(lists.Map(rows, func(row int32) int32 { return row % int32(n) }))
		combinations = combinations.Take(lists.Map(rows, func(row int32) int32 { return row / int32(n) }))
		combinations, tabulated.Inputs = combinations.With(frame.Col(input.Name, values)), append(tabulated.Inputs, i)
	}
	table, err := m.Sample.On(ctx, combinations, []*design.Variable{v})
	if err != nil {
		return tabulated, err
	}
	columns := lists.Map(parts, func(part design.Part) []float64 {
		column := table.Matrix([]design.Column{{Parts: []design.Part{part}}})[0]
		return table.Spread(lists.Map(lists.UpTo(table.Len), column.At))
	})
	tabulated.Rows = make([][]float64, combinations.Rows())
	for i := range tabulated.Rows {
		row := lists.Map(columns, func(column []float64) float64 { return column[i] })
		if number.IsFinite(floats.Sum(row)) {
			tabulated.Rows[i] = row
		}
	}
	return tabulated, nil
}

// checkTabulation holds x'b and x'Vx to the model's own predictions, at values spread over each input. A fit may have
// more to its predictions than that, and x'Vx loses its digits where huge columns nearly cancel, as raw powers of a
// calendar year do.
func (m *Model) checkTabulation(ctx context.Context, inputs []frame.Column) error {
	const probes, tolerance = 32, 1e-5
	p, err := m.Predict(ctx, frame.Of(lists.Map(inputs, func(input frame.Column) frame.Column {
		last := int32(input.Vector().Len() - 1)
		places := lists.Map(frame.Sequence(probes), func(i int32) int32 { return i * last / (probes - 1) })
		return frame.Col(input.Name, input.Vector().Take(places))
	})...))
	if err != nil {
		return err
	}
	etas := glm.Combine(p.rows.X, p.rows.Offset, m.values(), p.rows.Len)
	d, _ := m.delta(0) // without standard errors, it has no covariance
	for i, se := range p.linkSE() {
		apart := math.Abs(etas[i]-p.eta[i]) > tolerance*max(1, math.Abs(p.eta[i]))
		if apart || d.covariance != nil && math.Abs(d.se(m.gradientAt(p.rows, i))-se) > tolerance*se {
			return fmt.Errorf("the coefficients of %s and their covariance do not give back its predictions; "+
				"if it has powers of a large number, centre that or use poly()", m.Name)
		}
	}
	return nil
}

// PredictionNotes says what the reader of a prediction must know, beyond the notes of Effect.
func (m *Model) PredictionNotes() []string {
	notes := []string{m.about.Estimator}
	if len(m.about.Random) > 0 {
		notes = append(notes, "For a typical group, whose random effects are 0.")
	}
	return sentences(notes)
}
