package tex

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"report/engine/base/diag"
)

// grid is an environment that sets cells in rows and columns.
type grid struct {
	// columns aligns each column by l, c or r, over and over; | is a rule.
	columns     string
	style       string // The CSS class, after "tex-".
	size        size
	left, right string
	// argument says that the columns, or a count of them, follow the name.
	argument bool
}

func environments() map[string]grid {
	matrix := func(left, right string) grid {
		return grid{columns: "c", style: "matrix", size: textSize, left: left, right: right}
	}
	aligned := grid{columns: "rl", style: "aligned", size: displaySize}
	counted := grid{columns: "rl", style: "aligned", size: displaySize, argument: true}
	centred := grid{columns: "c", style: "lines", size: displaySize}
	return map[string]grid{
		"matrix": matrix("", ""), "pmatrix": matrix("(", ")"), "bmatrix": matrix("[", "]"),
		"Bmatrix": matrix("{", "}"), "vmatrix": matrix("|", "|"), "Vmatrix": matrix("‖", "‖"),
		"aligned": aligned, "align": aligned, "split": aligned, "flalign": aligned,
		"alignat": counted, "alignedat": counted,
		"gather": centred, "gathered": centred, "multline": centred, "equation": centred, "displaymath": centred,
		"math": centred, "subequations": centred, "multlined": centred,
		"eqnarray":    {columns: "rcl", style: "eqnarray", size: displaySize},
		"cases":       {columns: "l", style: "cases", size: textSize, left: "{"},
		"dcases":      {columns: "l", style: "cases", size: displaySize, left: "{"},
		"rcases":      {columns: "l", style: "cases", size: textSize, right: "}"},
		"array":       {style: "array", size: textSize, argument: true},
		"subarray":    {style: "small", size: scriptSize, argument: true},
		"smallmatrix": {columns: "c", style: "small", size: scriptSize},
	}
}

// IsEnvironment reports whether an environment is one of math.
func IsEnvironment(name string) bool {
	_, known := builtIn().environments[strings.TrimSuffix(name, "*")]
	return known
}

// line is a row of a grid.
type line struct {
	cells                []*node
	tag                  *node
	ruleAbove, ruleBelow bool
	gapBelow             float64
}

func (p *parser) environment(t token) *node {
	name := spell(p.rawArgument(t))
	g, known := p.vocabulary.environments[strings.TrimSuffix(name, "*")]
	if !known {
		hint := diag.Hint(name, slices.Sorted(maps.Keys(p.vocabulary.environments)))
		p.fail(t, "unknown TeX environment %q%s", name, hint)
		g.columns = "c"
	}
	if g.argument {
		p.rawOption()
		if columns := p.rawArgument(t); g.columns == "" {
			g.columns = p.columns(t, columns)
		}
	}
	lines := p.lines(math.MaxInt)
	if end := p.raw(0); end.text != `\end` {
		p.fail(t, `this \begin{%s} has no \end{%s} to close it`, name, name)
	} else if closed := spell(p.rawArgument(p.take())); closed != name && known {
		p.fail(end, `\end{%s} closes \begin{%s}`, closed, name)
	}
	if g.style == "lines" && len(lines) == 1 {
		return lines[0].flat()
	}
	if g.left == "" && g.right == "" {
		return g.table(lines)
	}
	return fenced(g.left, g.table(lines), g.right)
}

// columns reads an array's columns as l, c, r and |. It writes out *{3}{c}, sets a p{2cm} as l, and passes over
// what @{…}, !{…}, >{…} and <{…} put between the columns.
func (p *parser) columns(owner token, written []token) string {
	const mostRepeats = 100
	outer := p.ahead
	defer func() {
		if !p.gaveUp {
			p.ahead = outer
		}
	}()
	p.ahead = nil
	p.push(written...)
	var columns strings.Builder
	for t := p.take(); t.text != ""; t = p.take() {
		switch t.text {
		case " ", "{", "}":
		case "*":
			count, _ := strconv.Atoi(spell(p.rawArgument(t)))
			p.push(slices.Repeat(p.rawArgument(t), min(max(count, 0), mostRepeats))...)
		case "p", "m", "b":
			p.rawArgument(t)
			columns.WriteString("l")
		case "@", "!", ">", "<":
			p.rawArgument(t)
		case ":":
			columns.WriteString("|")
		default:
			columns.WriteString(t.text)
		}
	}
	if strings.Trim(columns.String(), "lcr|") == "" && strings.Trim(columns.String(), "|") != "" {
		return columns.String()
	}
	p.pedantic(owner, `an array's columns are l, c and r, with | for a rule, as in \begin{array}{l|cc}; not %q`,
		spell(written))
	return "c"
}

// lines reads rows of at most so many cells. There is always at least one row.
func (p *parser) lines(mostCells int) []line {
	var lines []line
	for {
		var l line
		for p.peek().text == `\hline` {
			p.take()
			l.ruleAbove = true
		}
		l.cells = p.cells(mostCells)
		l.tag, p.tag = p.tag, nil
		if p.raw(0).text == `\\` {
			if end := p.take(); p.raw(0).text == "[" {
				l.gapBelow = p.length(end, spell(p.rawUntil(p.take(), "]")))
			}
			lines = append(lines, l)
			continue
		}
		if len(lines) == 0 || len(l.cells) > 1 || !l.cells[0].isEmpty() || l.tag != nil {
			return append(lines, l)
		}
		lines[len(lines)-1].ruleBelow = l.ruleAbove
		return lines
	}
}

func (p *parser) cells(most int) []*node {
	cells := []*node{p.list()}
	for p.raw(0).text == "&" {
		if t := p.take(); len(cells) == most {
			p.pedantic(t, `& aligns only within an environment such as \begin{aligned}; write \& for the sign`)
		}
		cells = append(cells, p.list())
	}
	return cells
}

func (p *parser) equationTag(t token) *node {
	starred := p.accept("*")
	label := inText(roman)(p, t)
	if !starred {
		label = row(&node{tag: "mtext", text: "("}, label, &node{tag: "mtext", text: ")"})
	}
	p.tag = styled("tex-tag", label)
	return nil
}

// flat gives a line that stands alone.
func (l line) flat() *node {
	content := l.cells[0]
	for _, cell := range l.cells[1:] {
		content.children = append(content.children, cell.children...)
	}
	if l.tag != nil {
		content.children = append(content.children, l.tag)
	}
	return content
}

// columnClasses gives the CSS classes of each column that g.columns names.
func (g grid) columnClasses() []string {
	var classes []string
	for _, c := range strings.TrimLeft(g.columns, "|") {
		if c == '|' {
			classes[len(classes)-1] = classes[len(classes)-1][:len("tex-c")] + " tex-rule-right"
		} else {
			classes = append(classes, "tex-"+string(c))
		}
	}
	if g.columns[0] == '|' {
		classes[0] += " tex-rule-left"
	}
	return classes
}

// A \tag goes in the last column, after empty cells. Their number is bounded, or many tagged rows under one very wide
// row would take quadratic time.
const mostColumnsBeforeTag = 20

func (g grid) table(lines []line) *node {
	table := &node{tag: "mtable", attributes: ` class="tex-` + g.style + `"`, size: g.size}
	classes, width := g.columnClasses(), 0
	for _, l := range lines {
		width = max(width, len(l.cells))
	}
	for _, l := range lines {
		tr := element("mtr", l.attributes())
		for i, cell := range l.cells {
			// An empty group beside the & lets a leading = or + keep its spaces.
			if g.columns == "rl" && i%2 == 1 {
				cell.children = slices.Insert(cell.children, 0, row())
			}
			if g.columns == "rl" && i%2 == 0 && endsInRelation(cell) {
				cell.children = append(cell.children, row())
			}
			tr.children = append(tr.children, element("mtd", ` class="`+classes[i%len(classes)]+`"`, cell))
		}
		if l.tag != nil {
			for len(tr.children) < min(width, mostColumnsBeforeTag) {
				tr.children = append(tr.children, element("mtd", ""))
			}
			tr.children = append(tr.children, element("mtd", ` class="tex-r"`, l.tag))
		}
		table.children = append(table.children, tr)
	}
	return table
}

func endsInRelation(cell *node) bool {
	return len(cell.children) > 0 && cell.children[len(cell.children)-1].class == relation
}

func (l line) attributes() string {
	// The page allows no style attribute, so gaps come in the style sheet's steps.
	const gapStep, gapSteps = 0.3, 8
	var classes []string
	if l.ruleAbove {
		classes = append(classes, "tex-rule-above")
	}
	if l.ruleBelow {
		classes = append(classes, "tex-rule-below")
	}
	if steps := min(int(math.Round(l.gapBelow/gapStep)), gapSteps); steps > 0 {
		classes = append(classes, "tex-gap"+strconv.Itoa(steps))
	}
	if classes == nil {
		return ""
	}
	return ` class="` + strings.Join(classes, " ") + `"`
}
