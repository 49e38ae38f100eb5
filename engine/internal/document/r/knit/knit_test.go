package knit

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"report/engine/base/diag"
	"report/engine/base/law"
	"report/engine/internal/lang/markdown"
)

func piecesIn(dialect markdown.Dialect, source string) (diag.Text, []*Piece) {
	text := diag.Text{Value: source, Pos: diag.Pos{File: "a", Line: 1, Column: 1}}
	file, _ := dialect.Parse(text)
	return text, Find(text, file)
}

func TestFind(t *testing.T) {
	const quoted = "````\n```{r}\na\n```\n````\n\n`` `r b` `` <!-- `r c` -->\n"
	for _, c := range []struct {
		dialect      markdown.Dialect
		source, want string
	}{
		{markdown.Own, "x `r a` y `{r} b`\n\n```{r one}\nc\n```\n", "1:3 a|1:11 b|3:1 c"},
		{markdown.Own, quoted, ""},
		{markdown.RMarkdown, quoted, "2:1 a|7:4 b|7:18 c"},
		{markdown.Own, "```{theorem}\na\n```\n```{bash}\nb\n```\n", "4:1 b"},
		{markdown.Quarto, "```{fit} m\na\n```\n```{mermaid}\nb\n```\n```{{r}}\nc\n```\n```{sql}\nd\n```\n", "10:1 d"},
		{markdown.RMarkdown, "- x\n\n  ```{r}\n  a\n    b\n  ```\n\n> ```{r}\n> c\n>\n> ```\n", "3:1 a\n  b|8:1 c\n"},
		{markdown.RMarkdown, "````{r}\n'\n```\n'\n````\n", "1:1 '\n```\n'"},
		{markdown.RMarkdown, "```{r}\na\n```{r}\n`r b`\n", "1:1 a|3:1 `r b`"},
		{markdown.RMarkdown, "<!-- ```{r} -->\n<!-- a -->\n<!-- ``` -->\n", ""},
		{markdown.Quarto, "Type ```{r} and `r a``{r} b`", "1:17 a|1:22 b"},
		{markdown.RMarkdown, "```r \na\n```\n", ""},
	} {
		var found []string
		_, pieces := piecesIn(c.dialect, c.source)
		for _, piece := range pieces {
			found = append(found, fmt.Sprintf("%d:%d %s", piece.Pos.Line, piece.Pos.Column, piece.Code()))
		}
		if got := strings.Join(found, "|"); got != c.want {
			t.Errorf("%q: found %q, want %q", c.source, got, c.want)
		}
	}
}

// Whatever R writes, each line of prose keeps its own number.
func TestSpliceKeepsTheLinesOfProse(t *testing.T) {
	law.Check(t, func(t *rapid.T) {
		source := ""
		forms := []string{"prose on line %d\n", "```{r}\n%d\n\n```\n", "so `r %d +\n1` and\n"}
		for _, form := range rapid.SliceOf(rapid.SampledFrom(forms)).Draw(t, "forms") {
			source += fmt.Sprintf(form, strings.Count(source, "\n")+1)
		}
		text, pieces := piecesIn(markdown.RMarkdown, source)
		spliced, origins := Splice(text, pieces, func(*Piece) string {
			return strings.Repeat("output\n", rapid.IntRange(0, 4).Draw(t, "lines"))
		})
		for i, line := range strings.Split(spliced.Value, "\n") {
			at := diag.Pos{Line: i + 1}
			if strings.HasPrefix(line, "prose") && line != fmt.Sprintf("prose on line %d", origins.Of(at).Line) {
				t.Fatalf("%q is put at line %d", line, origins.Of(at).Line)
			}
			if strings.Contains(line, "output") && !origins.IsOutput(at) {
				t.Fatalf("%q is taken for the author's", line)
			}
		}
	})
}

func TestInlineValues(t *testing.T) {
	e := &Edition{figures: strings.NewReplacer()}
	for _, c := range []struct {
		dialect             markdown.Dialect
		source, value, want string
	}{
		{markdown.Own, "`r x`", "-1.5 *a* <b>", `-1.5 \*a\* \<b\>`},
		{markdown.Own, "`r x`", "1. first", `1\. first`},
		{markdown.Own, "$a = `r x`$", `\beta_{{1}}`, `\beta_{ {1}}`},
		{markdown.Own, "It costs $5.\n\n`r x`", "a_b", `a\_b`},
		{markdown.RMarkdown, "`r x`", "*a*", "*a*"},
		{markdown.Quarto, "`{r} x`", "*a*", `\*a\*`},
		{markdown.RMarkdown, "`r x`", `1.5\times 10^{7}`, `$1.5\times 10^{7}$`},
		{markdown.RMarkdown, "$$\nn = `r x`\n$$", `10^{7}`, `10^{7}`},
	} {
		_, pieces := piecesIn(c.dialect, c.source)
		if got := e.inline(c.value, pieces[0], false); got != c.want {
			t.Errorf("%q with %q: got %q, want %q", c.source, c.value, got, c.want)
		}
	}
}

func TestBorrowedCodeLosesHiddenChunks(t *testing.T) {
	_, pieces := piecesIn(markdown.Own,
		"```{r}\nfit()\nsummary(m)\n```\n```{r}\nsummary(m)\n```\n```{r}\n#| echo: true\n# why\nkey()\n\nmore()\n```\n")
	var c codes
	for i, piece := range pieces {
		c.addWritten(piece, i > 0)
	}
	for listed, want := range map[string]string{
		"fit()\nsummary(m)":                         "fit()\nsummary(m)",
		"fit()\nsummary(m)\nsummary(m)":             "fit()\nsummary(m)",
		"own()\n# why\nkey()\n\nmore()\nown()":      "own()\nown()",
		"own()\n## # why\n## key()\n## \n## more()": "own()",
	} {
		if got := c.withoutHidden(listed); got != want {
			t.Errorf("%q: got %q, want %q", listed, got, want)
		}
	}
}

func TestShortenedKeepsHundredths(t *testing.T) {
	got := string(shortened([]byte(` d="M 12.345678 -0.5 L 100 7.019999 Z"`)))
	if got != ` d="M 12.34 -0.5 L 100 7.01 Z"` {
		t.Error(got)
	}
}
