package builtin

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"report/engine/base/diag"
	"report/engine/frame"
	"report/engine/internal/lang/expr"
	"report/engine/internal/lang/verbs"
)

func frameConstructors() []expr.Function {
	return declare("Frames",
		expr.Function{
			Name: "tibble", Params: "...", R: inDplyr, Run: runTibble,
			Doc: "A frame of the given columns, each seeing the earlier ones. A single value is repeated.",
		},
		expr.Function{
			Name: "tribble", Params: "...", R: inDplyr, Run: runTribble,
			Doc: "A frame written row by row: `tribble(~exposed, ~n, \"Yes\", 12, \"No\", 30)`.",
		},
		expr.Function{
			Name: "data.frame", Params: "..., check.names = TRUE, stringsAsFactors = FALSE", R: inBase,
			Run: runDataFrame,
			Doc: "A frame of the given columns. As in R, a name such as `a b` becomes `a.b` unless `check.names` is FALSE.",
		},
		expr.Function{
			Name: "expand.grid", Params: "..., stringsAsFactors = TRUE", R: inBase, Run: runExpandGrid,
			Doc: "Every combination of the given values, the first varying fastest. Text becomes a factor.",
		},
		expr.Function{
			Name: "expand_grid", Params: "...", R: inTidyr,
			Doc: "Every combination of the given values, the last varying fastest.",
			Run: func(c *expr.Call) (expr.Value, error) {
				columns := gridColumns(c)
				slices.Reverse(columns)
				grid, err := verbs.Cross(columns)
				c.Check(err)
				columns = slices.Clone(grid.Columns())
				slices.Reverse(columns)
				return checkedFrame(grid.WithColumns(columns))
			},
		},
		expr.Function{
			Name: "bind_rows", Params: "..., .id = NULL", R: inDplyr, Run: runBindRows,
			Doc: "Stacks frames, matching columns by name. `.id` names a column that tells which frame each row is from.",
		},
		expr.Function{
			Name: "bind_cols", Params: "...", R: inDplyr, Doc: "Puts frames and named vectors side by side.",
			Run: func(c *expr.Call) (expr.Value, error) { return checkedFrame(sideBySide(c)) },
		},
		expr.Function{
			Name: "as.data.frame", Params: `x, responseName = "Freq"`, R: inBase,
			Doc: "A frame as it is, or a `table` as a frame with a row for each cell.",
			Run: func(c *expr.Call) (expr.Value, error) {
				if table, ok := c.Value("x").(*verbs.Table); ok {
					return checkedFrame(table.Long(c.Text("responseName")))
				}
				return groupedBy(c.Frame("x"), nil), nil
			},
		},
		expr.Function{
			Name: "as_tibble", Params: "x", R: inDplyr,
			Doc: "As `as.data.frame`, but the counts of a `table` are named `n`.",
			Run: func(c *expr.Call) (expr.Value, error) {
				if table, ok := c.Value("x").(*verbs.Table); ok {
					return checkedFrame(table.Long("n"))
				}
				return groupedBy(c.Frame("x"), nil), nil
			},
		},
		expr.Function{
			Name: "source", Params: "d", Doc: "The name of the file that a frame comes from, or `\"simulated\"`.",
			R: expr.R{Template: "NA_character_", Adapt: sourceInR},
			Run: func(c *expr.Call) (expr.Value, error) {
				if source := c.Frame("d").Source; source != "" {
					return frame.Texts(source), nil
				}
				return frame.Texts().Missing(1), nil
			},
		},
	)
}

func runTibble(c *expr.Call) (expr.Value, error) {
	made := frame.New(0)
	var columns []frame.Column
	for _, arg := range c.NamedDots() {
		value, err := c.Env.Beside(made).Eval(arg.Node)
		c.Check(err)
		columns = append(columns, valueColumns(c, arg, value)...)
		made = recycledFrame(c, columns)
	}
	return checkedFrame(made)
}

func runTribble(c *expr.Call) (expr.Value, error) {
	cells := c.Dots()
	var names []string
	for len(cells) > 0 && cells[0].Node.Is("~") && len(cells[0].Node.Args) == 1 && cells[0].Node.Args[0].Node != nil {
		names = append(names, argumentName(cells[0].Node.Args[0]))
		cells = cells[1:]
	}
	if len(names) == 0 || len(cells)%len(names) != 0 {
		failCall(c, "needs names such as ~n and then whole rows, but has %d names and %d values",
			len(names), len(cells))
	}
	parts := make([][]*frame.Vector, len(names))
	for i, cell := range cells {
		v, err := c.Env.EvalVector(cell.Node)
		c.Check(err)
		if v.Len() != 1 {
			return nil, diag.Errorf(cell.Node.Pos, "a cell holds one value, but this is %d", v.Len())
		}
		parts[i%len(names)] = append(parts[i%len(names)], v)
	}
	columns := make([]frame.Column, len(names))
	for i, name := range names {
		v, err := verbs.Stack(name, parts[i])
		c.Check(err)
		columns[i] = frame.Col(name, v)
	}
	return checkedFrame(frame.Of(columns...))
}

// sideBySide joins the call's frames and vectors. The result keeps the lineage of the first frame that is not
// recycled, so that models of the two are known to have the same rows.
func sideBySide(c *expr.Call) *frame.Frame {
	var columns []frame.Column
	var frames []*frame.Frame
	for _, arg := range c.NamedDots() {
		value := c.Eval(arg.Node)
		if data, ok := value.(*frame.Frame); ok {
			frames = append(frames, data)
		}
		columns = append(columns, valueColumns(c, arg, value)...)
	}
	joined := recycledFrame(c, columns)
	if i := slices.IndexFunc(frames, func(data *frame.Frame) bool { return data.Rows() == joined.Rows() }); i >= 0 {
		joined = frames[i].WithColumns(joined.Columns())
	}
	joined.About = verbs.MergeAbout(frames...)
	return joined
}

func runDataFrame(c *expr.Call) (expr.Value, error) {
	data := sideBySide(c)
	columns := slices.Clone(data.Columns())
	for i, column := range columns {
		if c.Bool("check.names") {
			columns[i].Name = syntacticName(column.Name)
		}
		if c.Bool("stringsAsFactors") && column.Vector().Kind == frame.Text {
			columns[i] = frame.Col(columns[i].Name, column.Vector().AsFactor())
		}
	}
	return checkedFrame(groupedBy(data.WithColumns(columns), nil))
}

// syntacticName is R's make.names.
func syntacticName(name string) string {
	if expr.QuoteName(name) == name {
		return name
	}
	first := []rune(name + "  ")
	if !unicode.IsLetter(first[0]) && (first[0] != '.' || unicode.IsDigit(first[1])) {
		name = "X" + name
	}
	name = strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' {
			return r
		}
		return '.'
	}, name)
	if expr.QuoteName(name) != name {
		name += "." // a reserved word
	}
	return name
}

func gridColumns(c *expr.Call) []frame.Column {
	var columns []frame.Column
	for i, arg := range c.NamedDots() {
		v, err := c.Env.EvalVector(arg.Node)
		c.Check(err)
		name := argumentName(arg)
		if arg.Name == "" && c.Node.Is("expand.grid") {
			name = "Var" + strconv.Itoa(i+1)
		}
		columns = append(columns, frame.Col(name, v))
	}
	return columns
}

func runExpandGrid(c *expr.Call) (expr.Value, error) {
	columns := gridColumns(c)
	for i, column := range columns {
		if v := column.Vector(); v.Kind == frame.Text && c.Bool("stringsAsFactors") {
			// The levels are in order of appearance.
			_, firsts := v.Distinct()
			levels := presentValues(v.Take(firsts))
			factor := &frame.Vector{Kind: frame.Factor, Levels: levels.Strings(), Codes: frame.Match(v, levels)}
			columns[i] = frame.Col(column.Name, factor)
		}
	}
	grid, err := verbs.Cross(columns)
	c.Check(err)
	return checkedFrame(grid)
}

func runBindRows(c *expr.Call) (expr.Value, error) {
	// As in dplyr, the frames' names tell them apart only if all have one.
	named := !slices.ContainsFunc(c.NamedDots(), func(arg expr.Arg) bool { return arg.Name == "" })
	var frames []*frame.Frame
	for _, arg := range c.NamedDots() {
		data := frameToBind(c, arg.Node)
		if data == nil {
			continue
		}
		if c.Has(".id") {
			if !named {
				arg.Name = strconv.Itoa(len(frames) + 1)
			}
			id := frame.Col(c.Text(".id"), frame.Texts(arg.Name).Recycle(data.Rows()))
			if data.Index(id.Name) >= 0 {
				c.Failf(".id", "is %q, but a frame has such a column already", id.Name)
			}
			data = data.WithColumns(append([]frame.Column{id}, data.Columns()...))
		}
		frames = append(frames, data)
	}
	return verbs.BindRows(frames)
}

// frameToBind reads a named vector as one row, and gives nil for NULL.
func frameToBind(c *expr.Call, node *expr.Node) *frame.Frame {
	value := c.Eval(node)
	if value == (expr.Null{}) {
		return nil
	}
	if v, ok := value.(*frame.Vector); ok && v.Names != nil && !slices.Contains(v.Names, "") {
		row := frame.New(1)
		for i, name := range v.Names {
			row = row.With(frame.Col(name, verbs.Cut(v, i, i+1)))
		}
		return row
	}
	data, err := c.Env.EvalFrame(&expr.Node{Pos: node.Pos, Value: value})
	c.Check(err)
	return data
}
