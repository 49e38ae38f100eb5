package tex

import (
	"encoding/xml"
	"errors"
	"io"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/unicode/norm"
	"pgregory.net/rapid"

	"report/engine/base/diag"
	"report/engine/base/law"
)

func typeset(source string, display bool) (string, error) {
	return new(Macros).MathML(diag.Text{Value: source, Pos: diag.Pos{File: "a.md", Line: 3, Column: 5}}, display)
}

// characters gives the text of well-formed MathML.
func characters(t interface{ Fatalf(string, ...any) }, mathML string) string {
	var text strings.Builder
	for decoder := xml.NewDecoder(strings.NewReader(mathML)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return text.String()
		}
		if err != nil {
			t.Fatalf("%v in %s", err, mathML)
		}
		if data, ok := token.(xml.CharData); ok {
			text.Write(data)
		}
	}
}

func TestMarkup(t *testing.T) {
	for source, want := range map[string]string{
		`x_i^2`:                 `<msubsup><mi>x</mi><mi>i</mi><mn>2</mn></msubsup>`,
		`x^23`:                  `<msup><mi>x</mi><mn>2</mn></msup><mn>3</mn>`,
		`x²`:                    `<msup><mi>x</mi><mn>2</mn></msup>`,
		`\frac12`:               `<mfrac><mn>1</mn><mn>2</mn></mfrac>`,
		`{a \over b}`:           `<mfrac><mi>a</mi><mi>b</mi></mfrac>`,
		`20{,}413.5`:            `<mn>20,413.5</mn>`,
		`a-b`:                   `<mi>a</mi><mo>−</mo><mi>b</mi>`,
		`a=-b`:                  `<mo>=</mo><mo lspace="0" rspace="0">−</mo>`,
		`e^{a+b}`:               `<mo lspace="0" rspace="0">+</mo>`,
		`\log x`:                `<mi>log</mi><mspace width="0.167em"></mspace><mi>x</mi>`,
		`\log(x)`:               `<mi>log</mi><mo stretchy="false">(</mo>`,
		`\left(\frac ab\right)`: `<mo>(</mo><mfrac>`,
		`P(Y|x)`:                `<mi>Y</mi><mi>|</mi><mi>x</mi>`,
		`Y\mid x`:               `lspace="0.278em" rspace="0.278em">∣</mo>`,
		`\Sigma`:                `<mi mathvariant="normal">Σ</mi>`,
		`\mathrm{SE}`:           `<mi>SE</mi>`,
		`\mathbb{R}\mathbf x`:   `<mi>ℝ</mi><mi>𝐱</mi>`,
		`\boldsymbol\beta`:      `<mi>𝜷</mi>`,
		`\lim_n`:                `<msub><mi>lim</mi>`,
		`\displaystyle\lim_n`:   `<munder><mi>lim</mi>`,
		`\sum\limits_i`:         `<munder><mo movablelimits="false"`,
		`a\not=b`:               `<mo>≠</mo>`,
		`\text{a <b> $x$}`:      "<mtext>a\u00a0&lt;b&gt;\u00a0</mtext><mi>x</mi>",
		`\textcolor{#0a0}1`:     `<mrow mathcolor="#0a0"><mn>1</mn></mrow>`,
		`\textcolor{#0a0}{x}`:   `<mrow mathcolor="#0a0"><mi>x</mi></mrow>`,
		"a % note\n b":          `<mi>a</mi><mi>b</mi>`,

		`\begin{aligned}a&=1\\[6pt]b&=2\\\end{aligned}`: `<mtr class="tex-gap2"><mtd class="tex-r"><mi>a</mi></mtd>` +
			`<mtd class="tex-l"><mrow></mrow><mo>=</mo>`,
		`\begin{eqnarray}a&=&1\end{eqnarray}`: `"tex-eqnarray" displaystyle="true"><mtr><mtd class="tex-r">` +
			`<mi>a</mi></mtd><mtd class="tex-c"><mo lspace="0" rspace="0">=</mo></mtd>`,
		`\begin{array}{l|r}a&b\\\hline\end{array}`: `<mtr class="tex-rule-below"><mtd class="tex-l tex-rule-right">`,

		`a_1 b_1 c_1 d_1 e_1 = a_2 b_2 c_2 d_2 e_2 f_2 g_2 h_2`: `rspace="0.278em">=</mo></math><wbr/><math>`,
	} {
		if got, err := typeset(source, false); err != nil || !strings.Contains(got, want) {
			t.Errorf("%s\n got %s, %v\nwant %s", source, got, err, want)
		}
	}
}

// testdata/temml.js writes the characters that Temml gives for each formula.
func TestCharactersAgreeWithTemml(t *testing.T) {
	cases, err := os.ReadFile("testdata/temml.tsv")
	if err != nil {
		t.Fatal(err)
	}
	// The two differ in where they put spaces, and in the code points of accents and bars.
	marks := regexp.MustCompile(`[\s\pZ\pM\p{Cf}\p{Sk}ˆˇ~‾→_|∣]`)
	for line := range strings.Lines(string(cases)) {
		source, want, _ := strings.Cut(line, "\t")
		mathML, err := typeset(source, true)
		got := characters(t, mathML)
		if err != nil || marks.ReplaceAllString(got, "") != marks.ReplaceAllString(norm.NFC.String(want), "") {
			t.Errorf("%s\n got %s, %v\nwant %s", source, got, err, want)
		}
	}
}

func TestMacrosPersist(t *testing.T) {
	var macros Macros
	definitions := `\newcommand{\p}[2][2]{#2^#1} \def\b#1{\beta_#1}
		\DeclareMathOperator{\logit}{logit} \providecommand{\log}{x}`
	if got, err := macros.MathML(diag.Text{Value: definitions}, true); got != "" || err != nil {
		t.Fatalf("definitions gave %q, %v", got, err)
	}
	got, err := macros.MathML(diag.Text{Value: `\p x \p[3]{y} \b0 \logit p \log q`}, false)
	if want, _ := typeset(`x^2 y^3 \beta_0 \operatorname{logit} p \log q`, false); got != want || err != nil {
		t.Errorf("got %s, %v\nwant %s", got, err, want)
	}
}

func TestFormsThatMeanTheSame(t *testing.T) {
	for source, same := range map[string]string{
		`\begin{array}{*{20}{c}} a & b \end{array}`:           `\begin{array}{cc} a & b \end{array}`,
		`\begin{array}{@{}l*2{|r}@{\,}} a & b & c\end{array}`: `\begin{array}{l|r|r} a & b & c \end{array}`,
		`\begin{array}{p{2cm}>{x}c} a & b \end{array} x`:      `\begin{array}{lc} a & b \end{array} x`,
		`\def\a{1}\let\b=\a \def\a{2} \b\a`:                   `1 2`,
		`\multicolumn{1}{c}{x}\index{x}`:                      `{x}`,
		`\textcolor[HTML]{00aa00}{x}`:                         `\textcolor{#00aa00}{x}`,
	} {
		got, err := typeset(source, false)
		if want, _ := typeset(same, false); got != want || err != nil {
			t.Errorf("%s\n got %s, %v\nwant %s", source, got, err, want)
		}
	}
}

func TestLenienceTakesWhatIsPlainlyMeant(t *testing.T) {
	for source, meant := range map[string]string{
		`95% \text{ or 5%} #`: `95\% \text{ or 5\%} \#`,
		`a &= b \\ &= c`:      `\begin{aligned} a &= b \\ &= c \end{aligned}`,
		`\color{red}{a} b`:    `\textcolor{red}{a} b`,
	} {
		got, err := (&Macros{Lenient: true}).MathML(diag.Text{Value: source}, true)
		if want, _ := typeset(meant, true); got != want || err != nil {
			t.Errorf("%s\n got %s, %v\nwant %s", source, got, err, want)
		}
	}
}

func TestAPreambleOnlyDefines(t *testing.T) {
	var macros Macros
	macros.Define(diag.Text{Value: `\usepackage{bm} \def\bad#1.{x} % \def\E{F}
		\newcommand{\E}{E} \begin{document}`})
	if got, err := macros.MathML(diag.Text{Value: `\E`}, false); got != "<math><mi>E</mi></math>" || err != nil {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestMistakes(t *testing.T) {
	for source, want := range map[string]string{
		`\bta + \alhpa`:               "mean \\beta?\na.md:3:12: unknown TeX command \\alhpa; did you mean \\alpha?",
		"α +\n  \\frac{1}":            `a.md:4:3: \frac lacks an argument`,
		`\E[X]`:                       `define it with \newcommand{\E}`,
		`\def\a{\oops} x \a`:          `a.md:3:21: unknown TeX command \oops`,
		`{x`:                          `a.md:3:5: this { has no }`,
		`x}`:                          `a.md:3:6: this } has no {`,
		`\left( x`:                    `this \left has no \right`,
		`\left{ x \right.`:            `needs its backslash`,
		`x^a^b`:                       `a second ^`,
		`a & b`:                       `& aligns only within`,
		`95% CI`:                      `write \% for a percent sign`,
		`\text{95% CI}`:               `write \% for a percent sign`,
		`\begin{alined}\end{alined}`:  `did you mean "aligned"`,
		`\begin{cases}\end{matrix}`:   `\end{matrix} closes \begin{cases}`,
		`a \\[wide] b`:                `is not a length`,
		`\color{" onload="x} y`:       `unknown colour`,
		`\def\a{\a}\a`:                "limit",
		`\def\a#1{\a{#1#1}}\a x`:      "limit",
		strings.Repeat("{", 500):      "limit",
		strings.Repeat(`\hat`, 500):   "limit",
		strings.Repeat(`\text{`, 500): "limit",
		strings.Repeat("x", 200_000):  "limit",
	} {
		if _, err := typeset(source, false); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s\n got %v\nwant %s", source, err, want)
		}
	}
}

func TestShortCallsOfAHugeMacroRunOut(t *testing.T) {
	macros := Macros{borrowed: sharedTokens - 10_000}
	_, err := macros.MathML(diag.Text{Value: `\def\a{` + strings.Repeat("x", 1000) + `}`}, false)
	calls := 0
	for ; err == nil && calls < 100; calls++ {
		_, err = macros.MathML(diag.Text{Value: `\a`}, false)
	}
	if calls < 2 || err == nil || !strings.Contains(err.Error(), "limit") {
		t.Errorf("after %d calls: %v", calls, err)
	}
}

func TestInlineEnd(t *testing.T) {
	for s, want := range map[string]int{
		`$x$ and`: 3, `$15,000-$25,000`: -1, `$ x$`: -1, `$x $`: -1, `$5 and $x$`: -1,
		`$\$5$`: 5, `$\text{$x$} y$`: 14, `$x`: -1, `$$x$$`: -1, `$x\`: -1,
	} {
		if got := InlineEnd(s); got != want {
			t.Errorf("InlineEnd(%q) = %d, want %d", s, got, want)
		}
	}
}

func TestEscapedNumbersReadAsMath(t *testing.T) {
	for source, same := range map[string]string{
		"p " + Escape("<0.001"):                    "p < 0.001",
		"a " + Escape("-0.5"):                      "a - 0.5",
		"e^" + Escape("-12.5"):                     "e^{-12.5}",
		`\frac` + Escape("20,413") + Escape("95%"): `\frac{20{,}413}{95\%}`,
		Escape("1.2\u00a0×\u00a010⁻⁷"):             `1.2 \times 10^{-7}`,
		`\def\s#1{x_#1}\s` + Escape("12"):          "x_{12}",
	} {
		got, err := typeset(source, false)
		if want, _ := typeset(same, false); got != want || err != nil {
			t.Errorf("%s\n got %s, %v\nwant %s", source, got, err, want)
		}
	}
}

func TestEscapedWordsStayText(t *testing.T) {
	law.Check(t, func(t *rapid.T) {
		text := "a" + rapid.StringOf(rapid.RuneFrom([]rune("\\{}$%&#_^~<>\"'`-[]19,bé²β"))).Draw(t, "text")
		for _, source := range []string{Escape(text), `\text{` + Escape(text) + `}`} {
			mathML, err := typeset(source, false)
			if got := characters(t, mathML); got != text || err != nil {
				t.Fatalf("%s shows %q, %v", source, got, err)
			}
		}
	})
}

func TestRuns(t *testing.T) {
	got, err := Runs(`\$5 for $\hat\beta_1 = e^{-x}$`)
	want := []Run{
		{Text: "$5 for "}, {Text: "β\u0302", Italic: true}, {Text: "1", Shift: -1}, {Text: " = "},
		{Text: "e", Italic: true}, {Text: "−", Shift: 1}, {Text: "x", Italic: true, Shift: 1},
	}
	if !reflect.DeepEqual(got, want) || err != nil {
		t.Errorf("got %+v, %v", got, err)
	}
	for label, want := range map[string]string{
		`$\frac{p}{1-p}$`: "p/(1 − p)", `$\frac{1}{2a}$`: "1/(2a)", `$\frac12 x$`: "(1/2)x", `$\sqrt{n}$`: "√n",
		`$\frac{a+b}{f(x+1)}$`: "(a + b)/f(x + 1)", `$\Pr(Y=1)$`: "Pr(Y = 1)", `$5 to $10`: "$5 to $10",
	} {
		runs, err := Runs(label)
		text := ""
		for _, run := range runs {
			text += run.Text
		}
		if text != want || err != nil {
			t.Errorf("%s reads %q, %v; want %q", label, text, err, want)
		}
	}
}

func TestLabelHTML(t *testing.T) {
	got := LabelHTML(`<b> $x$ $\oops<$ \$y\$`)
	if want := `&lt;b&gt; <math><mi>x</mi></math> $\oops&lt;$ $y$`; got != want {
		t.Errorf("got %s", got)
	}
}

func checkSafe(t interface{ Fatalf(string, ...any) }, source string) {
	mathML, err := typeset(source, len(source)%2 == 0)
	if err == nil {
		characters(t, strings.Map(func(r rune) rune {
			if r < ' ' || r >= 0xFFFD && r <= 0xFFFF {
				return ' '
			}
			return r
		}, mathML))
	}
	_, _ = Runs("$" + source + "$")
}

func TestAnySequenceOfCommandsIsWellFormedOrRefused(t *testing.T) {
	names := builtIn().names()
	slices.Sort(names)
	syntax := strings.Fields(`{ } {x} {} x 1 ^ _ ' & \\ ( [ ] $ . {red} {cases} {1em} ²`)
	piece := rapid.OneOf(rapid.SampledFrom(names), rapid.SampledFrom(syntax))
	law.Check(t, func(t *rapid.T) {
		checkSafe(t, strings.Join(rapid.SliceOfN(piece, 1, 8).Draw(t, "pieces"), " "))
	})
}

func FuzzMathML(f *testing.F) {
	cases, err := os.ReadFile("testdata/temml.tsv")
	if err != nil {
		f.Fatal(err)
	}
	for line := range strings.Lines(string(cases)) {
		source, _, _ := strings.Cut(line, "\t")
		f.Add(source)
	}
	f.Fuzz(func(t *testing.T, source string) { checkSafe(t, source) })
}

func BenchmarkMathML(b *testing.B) {
	for b.Loop() {
		const logit = `\log\left(\frac{p}{1-p}\right) = \beta_0 + \beta_1 x_1 + \cdots + \beta_k x_k`
		if _, err := typeset(logit, true); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkStartUp(b *testing.B) {
	for b.Loop() {
		symbols()
		commands()
		shorthands()
		environments()
	}
}
