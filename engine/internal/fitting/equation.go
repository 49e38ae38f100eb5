package fitting

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"

	"report/engine/base/lists"
	"report/engine/base/number"
	"report/engine/internal/fitting/design"
	"report/engine/internal/stats/glm"
	"report/engine/internal/text/tex"
)

// Equation writes the fitted model in TeX, in a form that a reader can apply: a curve is written in powers of its
// variable, with a spline's knots. Coefficients have so many significant digits or, for 0, as many as they need.
func (m *Model) Equation(digits int) string {
	levels := m.Levels()
	sums := lists.Map(levels, m.plainSum)
	if digits == 0 {
		digits = slices.Max(lists.Map(sums, m.digitsNeeded))
	}
	var lines []string
	left := m.about.Left
	thresholds := slices.DeleteFunc(slices.Clone(m.coefs), func(c Coefficient) bool { return !c.IsThreshold() })
	if len(thresholds) > 0 {
		lines, left = []string{left + ` = {} & \zeta_k - \eta`}, `\eta`
	}
	for i, level := range levels {
		if level != "" {
			left = strings.ReplaceAll(m.about.Left, "%s", tex.Escape(level))
		}
		lines = append(lines, left+` = {} & `+m.texSum(sums[i], digits))
	}
	for _, c := range thresholds {
		value := texNumber(c.Value, max(digits, digitsBeforePoint(c.Value)+2))
		lines = append(lines, `\zeta_{`+tex.Escape(c.Name)+`} = {} & `+value)
	}
	lines = append(lines, m.definitions(sums[0])...)
	if len(lines) == 1 && !strings.Contains(lines[0], newLine) {
		return strings.Replace(lines[0], `{} & `, "", 1)
	}
	// A minus that starts a cell would be spaced as a subtraction.
	rows := strings.ReplaceAll(strings.Join(lines, ` \\ `), `= {} & -`, `= {} & {-}`)
	return `\begin{aligned} ` + rows + ` \end{aligned}`
}

const newLine = ` \\ & `

func digitsBeforePoint(x float64) int {
	if !number.IsFinite(x) || math.Abs(x) < 1 {
		return 0
	}
	return int(math.Log10(math.Abs(x))) + 1
}

// plainSum gives the linear predictor of one level of the outcome, with like summands gathered.
func (m *Model) plainSum(level string) (sum []design.Summand) {
	places := map[string]int{}
	for _, c := range m.coefs {
		removed := c.Value == 0 && !Has[Uncertain](m) // by a penalty
		if removed || c.Status == glm.Aliased || c.IsThreshold() || c.Level != level {
			continue
		}
		for _, summand := range c.Plain() {
			key := strings.Join(slices.Sorted(slices.Values(lists.Map(summand.Atoms, func(a design.Atom) string {
				return fmt.Sprint(a.Variable.Name, a.Power, a.Level)
			}))), "\x00")
			if _, seen := places[key]; !seen {
				places[key], sum = len(sum), append(sum, design.Summand{Atoms: summand.Atoms})
			}
			sum[places[key]].Weight += c.Value * summand.Weight
		}
	}
	return sum
}

// digitsNeeded gives the fewest digits, from three, with which the rounded sum stays near the true one over the data:
// within half a percent of its range, or 0.01 for a sum that is nearly flat. Three are too few where large summands
// cancel, as they do with a calendar year or with the cubes of a spline.
func (m *Model) digitsNeeded(sum []design.Summand) int {
	const least, most, mostCells = 3, 15, 1000
	sum = slices.DeleteFunc(slices.Clone(sum), func(s design.Summand) bool { return !number.IsFinite(s.Weight) })
	var rows [][]float64
	for cell := 0; cell < m.Sample.Len; cell += 1 + m.Sample.Len/mostCells {
		rows = append(rows, lists.Map(sum, func(s design.Summand) float64 { return m.Sample.Value(s.Atoms, cell) }))
	}
	rounded := func(digits int) []float64 {
		weights := lists.Map(sum, func(s design.Summand) float64 { return number.Signif(s.Weight, digits) })
		return lists.Map(rows, func(row []float64) float64 { return floats.Dot(row, weights) })
	}
	exact := rounded(most)
	tolerance := 0.005 * max(floats.Max(exact)-floats.Min(exact), min(2, floats.Norm(exact, math.Inf(1))))
	digits := least
	for digits < most && floats.Distance(rounded(digits), exact, math.Inf(1)) > tolerance {
		digits++
	}
	return digits
}

// texSum breaks a long sum into lines.
func (m *Model) texSum(sum []design.Summand, digits int) string {
	const lineWidth = 56 // in characters as read
	var text string
	width := 0
	add := func(sign, summand string, size int) {
		switch {
		case text == "":
			text = strings.TrimPrefix(sign, "+") + summand
		case width+size > lineWidth:
			text, width = text+newLine+sign+" "+summand, 0
		default:
			text += " " + sign + " " + summand
		}
		width += size
	}
	for _, summand := range sum {
		sign, product, size := "+", texNumber(math.Abs(summand.Weight), digits), digits+6
		if summand.Weight < 0 {
			sign = "-"
		}
		for i, atom := range summand.Atoms {
			written, read := m.texAtom(atom)
			if size += read; i > 0 && size > lineWidth { // an interaction of long labels
				product += newLine + `\qquad`
			}
			product += ` \times ` + written
		}
		add(sign, product, size)
	}
	for _, offset := range m.formula.Offsets {
		source := offset.Node.Args[0].Node.String()
		add("+", tex.Escape(source), len(source))
	}
	for _, random := range m.about.Random {
		add("+", random, len(random)/4)
	}
	return cmp.Or(text, "0")
}

// texAtom gives an atom in TeX, and about how many characters it reads as.
func (m *Model) texAtom(atom design.Atom) (written string, read int) {
	v := atom.Variable
	if v.IsFactor() {
		level := v.Levels[atom.Level]
		return tex.Escape(v.Title()) + "_{" + tex.Escape(level) + "}", len(v.Title()) + len(level)
	}
	name := v.Operand(m.Sample.Data)
	written, read = tex.Escape(name), len(name)
	if atom.Origin != 0 || atom.Truncated {
		origin := "- " + strconv.FormatFloat(number.Signif(math.Abs(atom.Origin), 7), 'f', -1, 64)
		if atom.Origin < 0 {
			origin = "+" + origin[1:]
		}
		written, read = "("+written+" "+origin+")", read+len(origin)+3
	}
	if atom.Truncated {
		written += "_{+}"
	}
	if atom.Degree > 1 {
		written += "^{" + strconv.Itoa(atom.Degree) + "}"
	}
	return written, read
}

// definitions gives the lines that say what the less usual parts of a sum mean.
func (m *Model) definitions(sum []design.Summand) (lines []string) {
	truncated := ""
	for _, summand := range sum {
		for _, atom := range summand.Atoms {
			if definition := atom.Variable.Definition(); definition != "" {
				lines = append(lines, tex.Escape(atom.Variable.Title())+` = {} & `+tex.Escape(definition))
			}
			if atom.Truncated {
				truncated = `(u)_{+} = {} & \max(u, 0)`
			}
		}
	}
	return sentences(append(lines, truncated))
}

// LinkInTeX writes the left side of the equation of a model with a link.
func (o Outcome) LinkInTeX(link glm.Link) string {
	mean := `\widehat{` + tex.Escape(o.Title) + `}`
	if o.Binary() {
		mean = `\hat{p}`
	}
	switch link {
	case glm.Logit:
		return `\log\frac{\hat{p}}{1 - \hat{p}}`
	case glm.Probit:
		return `\Phi^{-1}(\hat{p})`
	case glm.CLogLog:
		return `\log(-\log(1 - \hat{p}))`
	case glm.Log:
		return `\log(` + mean + `)`
	}
	return mean
}

func texNumber(x float64, digits int) string {
	switch {
	case math.IsNaN(x):
		return tex.Escape("?")
	case math.IsInf(x, 1):
		return `\infty`
	case math.IsInf(x, -1):
		return `-\infty`
	}
	mantissa, exponent, scientific := strings.Cut(number.Significant(x, digits), "e")
	if power, err := strconv.Atoi(exponent); scientific && err == nil {
		return mantissa + ` \cdot 10^{` + strconv.Itoa(power) + `}`
	}
	return strings.ReplaceAll(mantissa, ",", "{,}")
}
