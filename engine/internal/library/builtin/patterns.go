package builtin

import (
	"errors"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"

	"report/engine/frame"
	"report/engine/internal/lang/expr"
)

func patternFunctions() []expr.Function {
	const options = "ignore.case = FALSE, perl = FALSE, fixed = FALSE"
	inR := expr.R{Packages: inBase.Packages, Adapt: patternInR}
	return declare("Text",
		expr.Function{
			Name: "grepl", Params: "pattern, x, " + options, R: inR,
			Doc: "Whether the text matches a regular expression, or with `fixed` contains the pattern as it stands.",
			Run: givesVector(func(c *expr.Call) *frame.Vector {
				matches := patternArg(c).matches
				if part := c.Text("pattern"); c.Bool("fixed") {
					matches = func(text string) bool { return strings.Contains(text, part) }
				}
				truth := func(text string) float64 { return frame.Truth(matches(text)) }
				return flatArg(c, "x").MeasureText(frame.Logical, 0, truth)
			}),
		},
		expr.Function{
			Name: "sub", Params: "pattern, replacement, x, " + options, R: inR,
			Doc: "Replaces the first match; `\\\\1` stands for the first group in parentheses.",
			Run: givesVector(func(c *expr.Call) *frame.Vector { return replaceMatches(c, 1) }),
		},
		expr.Function{
			Name: "gsub", Params: "pattern, replacement, x, " + options, R: inR,
			Doc: "Replaces every match.",
			Run: givesVector(func(c *expr.Call) *frame.Vector { return replaceMatches(c, -1) }),
		},
	)
}

// patternKey is all that a compiled pattern depends on.
type patternKey struct {
	dialect       dialect
	flags, source string
}

func patternArg(c *expr.Call) *pattern {
	key := patternKey{dialect: dialect(c.Bool("perl")), source: c.Text("pattern")}
	if c.Bool("fixed") {
		key.dialect, key.source = perl, regexp.QuoteMeta(key.source)
	} else if c.Bool("ignore.case") {
		key.flags = "(?i)"
	}
	return compiledPattern(c, "pattern", key)
}

func compiledPattern(c *expr.Call, param string, key patternKey) *pattern {
	compile := func() *pattern {
		compiled, err := key.dialect.compile(key.flags, key.source)
		if problem, ok := errors.AsType[*syntax.Error](err); ok {
			c.Failf(param, "is not a regular expression that can be used (%s); look-arounds and back-references "+
				"are not supported, and `fixed = TRUE` matches plain text", problem.Code)
		}
		c.Check(err)
		return compiled
	}
	return expr.Reuse(c, compile, key)
}

// patternInR asks R for what the page does. With perl = TRUE, R's classes know only ASCII unless the pattern starts
// with (*UCP). Without it, gsub() finds a word boundary before every letter.
func patternInR(c *expr.Call, r *expr.R) {
	isTrue := func(param string) bool {
		v, err := c.Env.EvalVector(c.Arg(param))
		return err == nil && slices.Equal(v.Numbers, []float64{1})
	}
	source, err := c.Env.EvalVector(c.Arg("pattern"))
	if err != nil || source.Len() != 1 || isTrue("fixed") {
		return
	}
	hasAny := func(parts ...string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(source.String(0), part) })
	}
	switch {
	case isTrue("perl") && hasAny(`\b`, `\B`, `\w`, `\W`, `\s`, `\S`, "[:"):
	case c.Node.Is("gsub") && !c.Has("perl") && hasAny(`\b`, `\B`):
		r.More = []expr.Arg{{Name: "perl", Node: &expr.Node{Value: frame.Logicals(true)}}}
	default:
		return
	}
	const unicodeClasses = "(*UCP)"
	marked := &expr.Node{Value: frame.Texts(unicodeClasses + source.String(0))}
	if given := c.Arg("pattern"); given.Kind != expr.Literal {
		marked = callOf("paste0", &expr.Node{Value: frame.Texts(unicodeClasses)}, given)
	}
	r.Call = c.With("pattern", marked)
}

func replaceMatches(c *expr.Call, most int) *frame.Vector {
	pattern, x, replacement := patternArg(c), flatArg(c, "x").AsText(), flatArg(c, "replacement")
	if replacement.Len() != 1 {
		c.Failf("replacement", "must be one piece of text")
	}
	template, fixed, changesCase := replacement.String(0), c.Bool("fixed"), c.Bool("perl")
	parts := []*frame.Vector{x}
	return textByRow(c, parts, func(row int) (string, bool) {
		text := x.String(row)
		matches := pattern.find(text, most)
		var out strings.Builder
		done := 0
		for _, match := range matches {
			out.WriteString(text[done:match[0]])
			if fixed {
				out.WriteString(template)
			} else {
				expandMatch(c, &out, template, text, match, changesCase)
			}
			done = match[1]
			checkTextSize(c, out.Len())
		}
		out.WriteString(text[done:])
		return out.String(), !x.IsNA(row) && (matches == nil || !replacement.IsNA(0))
	})
}

// expandMatch writes a replacement. If changesCase, \U and \L change the case of groups until \E.
func expandMatch(c *expr.Call, out *strings.Builder, template, text string, match []int, changesCase bool) {
	casing := byte('E')
	for {
		before, after, _ := strings.Cut(template, `\`)
		out.WriteString(before)
		if after == "" {
			return
		}
		switch mark := after[0]; {
		case mark >= '0' && mark <= '9':
			if at := 2 * int(mark-'0'); at < len(match) && match[at] >= 0 {
				out.WriteString(inCase(text[match[at]:match[at+1]], casing))
				checkTextSize(c, out.Len())
			}
		case changesCase && strings.IndexByte("ULE", mark) >= 0:
			casing = mark
		default:
			out.WriteByte(mark)
		}
		template = after[1:]
	}
}

func inCase(text string, casing byte) string {
	switch casing {
	case 'U':
		return strings.ToUpper(text)
	case 'L':
		return strings.ToLower(text)
	}
	return text
}
