package builtin

import (
	"fmt"
	"math"
	"regexp"
	"strings"
	"sync"

	"report/engine/base/number"
	"report/engine/console"
	"report/engine/frame"
	"report/engine/internal/lang/expr"
)

func formatFunctions() []expr.Function {
	return declare("Text",
		expr.Function{
			Name: "sprintf", Params: "fmt, ...", R: inBase, Run: givesVector(runSprintf),
			Doc: "Fills a pattern's `%s`, `%d`, `%f`, `%e` and `%g` with the values, as in `sprintf(\"%.1f%%\", x)`.",
		},
		expr.Function{
			Name: "format", R: inBase,
			Params: `x, format = NULL, digits = 7, nsmall = 0, big.mark = "", scientific = NULL, trim = FALSE`,
			Doc:    "Writes values to one width as R's console does, and dates in a `format` such as `%d %B %Y`. For a page, `fmt` is simpler.",
			Run:    givesVector(runFormat),
		},
	)
}

// sprintfField matches a field such as %-8.2f. The groups are the flags, the width, the precision and the letter.
var sprintfField = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`%([-+ 0#]*)(\d{0,3})(\.\d{1,3})?(.?)`)
})

func runSprintf(c *expr.Call) *frame.Vector {
	pattern, parts := c.Text("fmt"), flatDots(c)
	fields := expr.Reuse(c, func() [][]string { return sprintfField().FindAllStringSubmatch(pattern, -1) }, pattern)
	between := expr.Reuse(c, func() []string { return sprintfField().Split(pattern, -1) }, pattern)
	return textByRow(c, parts, func(row int) (string, bool) {
		var out strings.Builder
		used := 0
		for i, text := range between {
			switch out.WriteString(text); {
			case i == len(fields):
			case fields[i][0] == "%%":
				out.WriteByte('%')
			case used == len(parts):
				c.Failf("fmt", "has more fields than there are values; a percent sign is written %%%%")
			default:
				out.WriteString(fillField(c, fields[i], parts[used], row))
				used++
			}
		}
		return out.String(), true
	})
}

func fillField(c *expr.Call, field []string, v *frame.Vector, row int) string {
	flags, width, precision, letter := field[1], field[2], field[3], field[4]
	asText := func(precision, text string) string {
		return fmt.Sprintf("%"+strings.Repeat("-", strings.Count(flags, "-"))+width+precision+"s", text)
	}
	switch {
	case letter == "s":
		return asText(precision, v.String(row))
	case !strings.ContainsAny(letter, "difeEgG"):
		c.Failf("fmt", "has the unknown field %s; a percent sign is written %%%%", field[0])
	case !v.Numeric():
		c.Failf("fmt", "has %s for %s; write %%s", field[0], v.Describe())
	}
	switch x := v.Numbers[row]; {
	case !number.IsFinite(x):
		return asText("", console.Format(frame.Doubles(x), 1)[0])
	case letter == "d" || letter == "i":
		if x != math.Trunc(x) || math.Abs(x) > 1<<53 {
			c.Failf("fmt", "has %s for %v, which is not a whole number; write %%f", field[0], x)
		}
		return fmt.Sprintf("%"+flags+width+precision+"d", int64(x))
	case precision == "":
		return fmt.Sprintf("%"+flags+width+".6"+letter, x)
	default:
		return fmt.Sprintf(field[0], x)
	}
}

func runFormat(c *expr.Call) *frame.Vector {
	x := flatArg(c, "x")
	if x.Kind >= frame.Date {
		return formatTimes(c, x)
	}
	cells, pad := x.Strings, console.PadRight
	if x.Numeric() {
		cells, pad = func() []string { return formatNumbers(c, x) }, console.PadLeft
	}
	text, width := frame.Texts(cells()...), 0
	if !x.Numeric() || !c.Bool("trim") {
		for _, cell := range text.Levels {
			width = max(width, console.Width(cell))
		}
	}
	checkTextSize(c, width*len(text.Levels))
	return text.MapText(func(cell string) string { return pad(cell, width) }).WithNames(x.Names)
}

func formatNumbers(c *expr.Call, x *frame.Vector) []string {
	digits, least, mark := c.Int("digits"), c.Int("nsmall"), c.Text("big.mark")
	if digits < 1 || digits > 22 || least < 0 || least > 20 || len(mark) > 4 {
		failCall(c, "takes `digits` from 1 to 22, `nsmall` from 0 to 20 and one character as `big.mark`")
	}
	cells := console.Format(x, digits)
	style := number.Layout(x.Numbers, digits)
	if c.Has("scientific") {
		style.Scientific = c.Bool("scientific")
	} else if x.Kind != frame.Double {
		style.Scientific = false
	}
	if x.Kind == frame.Double {
		style.Decimals = max(style.Decimals, least)
	}
	for i, value := range x.Numbers {
		if x.Kind == frame.Logical || math.IsNaN(value) {
			continue
		}
		cells[i] = style.Write(value)
		if mark != "" && !style.Scientific && !math.IsInf(value, 0) {
			cells[i] = number.Grouped(cells[i], mark)
		}
	}
	return cells
}
