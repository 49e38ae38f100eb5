// Package console prints values as base R's console does.
package console

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"report/engine/base/number"
	"report/engine/frame"
	"report/engine/internal/lang/expr"
	"report/engine/internal/lang/verbs"
)

const (
	defaultDigits = 7
	// A page is no place for a whole data set, so longer values are cut.
	mostValues, mostRows, longestText = 2000, 500, 20_000
)

// PrintContext is Print that can be cancelled. Printing a stepwise selection fits every candidate.
func PrintContext(ctx context.Context, value expr.Value) (string, error) {
	if table, ok := value.(*frame.Frame); ok && table.ConsoleContext != nil {
		return table.ConsoleContext(ctx)
	}
	return Print(value), nil
}

// Print gives what R's console shows for a value, ending in a newline.
func Print(value expr.Value) string {
	switch value := value.(type) {
	case expr.Printer:
		return value.Console()
	case *verbs.Table:
		return printTable(value)
	case *frame.Vector:
		return Vector(value, defaultDigits)
	case *frame.Frame:
		return printFrame(value)
	case expr.Framer:
		return printFrame(value.Frame())
	}
	return value.Describe() + "\n"
}

// Format writes values without quotes or padding. Numbers share the decimals that
// give each of them so many significant digits.
func Format(v *frame.Vector, digits int) []string {
	if v.Kind == frame.Double && v.Shown != frame.Clock {
		cells := number.Console(v.Numbers, digits)
		for i, x := range v.Numbers {
			if frame.IsComputedNaN(x) {
				cells[i] = "NaN"
			}
		}
		return cells
	}
	cells := v.Strings()
	for i := range cells {
		if v.IsNA(i) && !v.Numeric() {
			cells[i] = "<NA>"
		} else if len(cells[i]) > longestText {
			cells[i] = strings.ToValidUTF8(cells[i][:longestText], "") + "…"
		}
	}
	return cells
}

// Vector prints a vector to so many significant digits.
func Vector(v *frame.Vector, digits int) string {
	var text string
	shown := v.Take(frame.Sequence(min(v.Len(), mostValues)))
	cells := Format(shown, digits)
	for i := range cells {
		switch {
		case v.Kind == frame.Factor:
			cells[i] = escaped(cells[i])
		case v.Numeric():
		case v.IsNA(i):
			cells[i] = "NA"
		case v.Kind == frame.DateTime:
			zone, _ := time.Unix(int64(v.Numbers[i]), 0).In(v.Location()).Zone()
			cells[i] = strconv.Quote(cells[i] + " " + zone)
		default:
			cells[i] = strconv.QuoteToGraphic(cells[i])
		}
	}
	switch {
	case v.Len() == 0:
		text = [...]string{
			"logical(0)", "integer(0)", "numeric(0)", "character(0)", "factor(0)",
			"Date of length 0", "POSIXct of length 0",
		}[v.Kind] + "\n"
	case v.Names != nil:
		text = Named(shown.Names, cells)
	default:
		text = numbered(cells, !v.Numeric())
	}
	text += omitted(v.Len()-len(cells), "values")
	if v.Kind == frame.Factor {
		text += levelsLine(v)
	}
	return text
}

func omitted(count int, what string) string {
	if count == 0 {
		return ""
	}
	return fmt.Sprintf(" [ %s more %s not shown ]\n", number.Count(count), what)
}

// escaped spells out control characters and backslashes, as R does even without quotes.
func escaped(text string) string {
	quoted := strconv.QuoteToGraphic(text)
	return strings.ReplaceAll(quoted[1:len(quoted)-1], `\"`, `"`)
}

// numbered starts each line with the position of its first cell.
func numbered(cells []string, left bool) string {
	width, labelWidth := widest(cells), len(strconv.Itoa(len(cells)))+2
	perLine := max(1, (lineWidth-labelWidth)/(width+1))
	var out strings.Builder
	for i, cell := range cells {
		if i%perLine == 0 {
			out.WriteString(PadLeft("["+strconv.Itoa(i+1)+"]", labelWidth))
		}
		if left {
			out.WriteString(" " + PadRight(cell, width))
		} else {
			out.WriteString(" " + PadLeft(cell, width))
		}
		if (i+1)%perLine == 0 || i+1 == len(cells) {
			out.WriteByte('\n')
		}
	}
	return out.String()
}

// Named prints cells under their names, all in columns of one width.
func Named(names, cells []string) string {
	width := max(widest(names), widest(cells))
	perLine := max(1, lineWidth/(width+1))
	var out strings.Builder
	for start := 0; start < len(cells); start += perLine {
		for _, line := range [][]string{names, cells} {
			for _, text := range line[start:min(len(cells), start+perLine)] {
				out.WriteString(PadLeft(text, width) + " ")
			}
			out.WriteByte('\n')
		}
	}
	return out.String()
}

// levelsLine lists a factor's levels, leaving out the middle ones if they do not fit.
func levelsLine(v *frame.Vector) string {
	const heading = "Levels: "
	separator := " "
	if v.Ordered {
		separator = " < "
	}
	levels := make([]string, len(v.Levels))
	room, used, fitting := lineWidth-len("... ")-len("99 ")-len(heading), 0, 0
	for i, level := range v.Levels {
		levels[i] = escaped(level)
		used += Width(levels[i]) + len(separator)
		if used <= room {
			fitting++
		}
	}
	if len(levels) <= 1 || fitting == len(levels) {
		return heading + strings.Join(levels, separator) + "\n"
	}
	kept := append(slices.Clone(levels[:max(1, fitting-1)]), "...")
	if fitting > 1 {
		kept = append(kept, levels[len(levels)-1])
	}
	return strconv.Itoa(len(levels)) + " " + heading + strings.Join(kept, separator) + "\n"
}

func printFrame(table *frame.Frame) string {
	switch {
	case table.Console != nil:
		return table.Console()
	case len(table.Columns()) == 0:
		return fmt.Sprintf("data frame with 0 columns and %d rows\n", table.Rows())
	case table.Rows() == 0:
		return numbered(table.Names(), true) + "<0 rows> (or 0-length row.names)\n"
	}
	shown := table.Take(frame.Sequence(min(table.Rows(), mostRows)))
	var grid Grid
	for i := range shown.Rows() {
		grid.RowNames = append(grid.RowNames, strconv.Itoa(i+1))
	}
	for j, column := range shown.Columns() {
		cells := Format(column.Vector(), defaultDigits)
		for i, cell := range cells {
			cells[i] = escaped(cell)
		}
		if j == 0 && table.RowNames && column.Name == "term" && len(shown.Columns()) > 1 {
			grid.RowNames = cells
		} else {
			grid.Header = append(grid.Header, column.Name)
			grid.Columns = append(grid.Columns, cells)
		}
	}
	return grid.String() + omitted(table.Rows()-shown.Rows(), "rows")
}
