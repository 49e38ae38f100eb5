package elasticnet

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"report/engine/internal/stats/linear"
)

// curvature is that of the slopes once the intercept is minimised over: H = G − g·g'/g₀, where G is X'·W·X and g is
// its row for the intercept.
//
// Among the columns of one factor G is diagonal. So where a factor makes up most of the design, its own block of H is
// never formed, and work and memory grow with the number of levels, not with its square.
type curvature struct {
	from, to  int         // the columns of that factor, if there is one
	intercept []float64   // g
	diagonal  []float64   // of G, in the factor's columns
	rows      [][]float64 // of H; a level's row lacks the factor's columns
}

func newCurvature(design *linear.Design, weights []float64) *curvature {
	const fewestLevels = 50 // with fewer, a whole H that can learn is quicker
	p := len(design.Columns)
	gram := design.ArrowGram(weights, max(fewestLevels, 3*p/4))
	c := &curvature{from: gram.From, to: gram.To, diagonal: gram.Diagonal}
	others := linear.Matrix(len(gram.Corner), p)
	for j, row := range others {
		copy(row[c.from:c.to], gram.Border[j])
		for k, value := range gram.Corner[j] {
			row[c.column(k)], others[k][c.column(j)] = value, value
		}
	}
	c.intercept = slices.Clone(others[0])
	levels := linear.Matrix(c.to-c.from, len(others))
	for j, row := range others {
		floats.AddScaled(row, -c.intercept[c.column(j)]/c.intercept[0], c.intercept)
		row[0] = 0 // but for rounding
		for level, own := range levels {
			own[j] = row[c.from+level]
		}
	}
	c.rows = slices.Insert(others, c.from, levels...)
	return c
}

// column gives the place of the jth column outside the factor.
func (c *curvature) column(j int) int {
	if j < c.from {
		return j
	}
	return j + c.to - c.from
}

func (c *curvature) isLevel(j int) bool { return c.from <= j && j < c.to }

// own gives Hⱼⱼ.
func (c *curvature) own(j int) float64 {
	if c.isLevel(j) {
		return c.diagonal[j-c.from] - c.intercept[j]*c.intercept[j]/c.intercept[0]
	}
	return c.rows[j][j]
}

// rowSum is a vector to which rows of H are added.
type rowSum struct {
	*curvature
	values []float64
	shared float64 // the multiple of g that each level's value has yet to take
}

func (s *rowSum) add(multiple float64, j int) {
	row := s.rows[j]
	if !s.isLevel(j) {
		floats.AddScaled(s.values, multiple, row)
		return
	}
	floats.AddScaled(s.values[:s.from], multiple, row[:s.from])
	floats.AddScaled(s.values[s.to:], multiple, row[s.from:])
	s.values[j] += multiple * s.diagonal[j-s.from]
	s.shared -= multiple * s.intercept[j] / s.intercept[0]
}

func (s *rowSum) at(j int) float64 {
	if s.isLevel(j) {
		return s.values[j] + s.shared*s.intercept[j]
	}
	return s.values[j]
}

// times gives H·v.
func (c *curvature) times(v []float64) []float64 {
	sum := rowSum{curvature: c, values: make([]float64, len(v))}
	for j, value := range v {
		sum.add(value, j)
	}
	floats.AddScaled(sum.values[c.from:c.to], sum.shared, c.intercept[c.from:c.to])
	return sum.values
}

// gramTimes gives G·v.
func (c *curvature) gramTimes(v []float64) []float64 {
	product := c.times(v)
	floats.AddScaled(product, floats.Dot(c.intercept, v)/c.intercept[0], c.intercept)
	return product
}

// learn corrects H along a step d, over which the score fell by y. This is the BFGS update,
// H + y·y'/(y'·d) − H·d·d'·H/(d'·H·d). A step too short or too long to measure a curvature teaches nothing.
func (c *curvature) learn(step, fall []float64, shortest float64) {
	expected := c.times(step)
	seen, assumed := floats.Dot(fall, step), floats.Dot(expected, step)
	if assumed < shortest || !(seen > assumed/2 && seen < 2*assumed) {
		return
	}
	for j, row := range c.rows {
		floats.AddScaled(row, fall[j]/seen, fall)
		floats.AddScaled(row, -expected[j]/assumed, expected)
	}
}
