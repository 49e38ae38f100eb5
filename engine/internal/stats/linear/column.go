// Package linear is the linear algebra that every kind of regression shares: a design matrix that knows its factors,
// sums over its rows in blocks on all cores, and a Cholesky factor that reveals aliased columns.
package linear

import (
	"math"

	"report/engine/base/lists"
)

// Column is one column of a design matrix. Row i is Values[i], or 1 without
// Values; with Codes it is 0 except where Codes[i] is Level. The zero Column is
// the intercept. Neighbouring columns that share their slices and have rising
// levels cost little more than one column.
type Column struct {
	Values []float64
	Codes  []int32
	Level  int32
}

// At gives the value in a row.
func (c Column) At(row int) float64 {
	if c.Codes != nil && c.Codes[row] != c.Level {
		return 0
	}
	if c.Values == nil {
		return 1
	}
	return c.Values[row]
}

// Span is the range of a column's values, or their size if they are all the same.
func (c Column) Span(rows int) float64 {
	low, high := c.At(0), c.At(0)
	for i := range rows {
		low, high = min(low, c.At(i)), max(high, c.At(i))
	}
	if low == high {
		return math.Abs(low)
	}
	return high - low
}

// Expanded gives the same column without codes.
func (c Column) Expanded() Column {
	if c.Codes == nil {
		return c
	}
	values := make([]float64, len(c.Codes))
	for i := range values {
		values[i] = c.At(i)
	}
	return Column{Values: values}
}

// PickRows gives some rows of the columns. Those of one factor still share their slices.
func PickRows(columns []Column, rows []int32) []Column {
	var picked []Column
	for len(columns) > 0 {
		run := indicatorRun(columns)
		values, codes := lists.Pick(columns[0].Values, rows), lists.Pick(columns[0].Codes, rows)
		for _, c := range columns[:run] {
			picked = append(picked, Column{values, codes, c.Level})
		}
		columns = columns[run:]
	}
	return picked
}
