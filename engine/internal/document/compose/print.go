package compose

import (
	"html"
	"strings"

	"report/engine/base/diag"
	"report/engine/console"
	"report/engine/internal/document/render"
	"report/engine/internal/lang/expr"
	"report/engine/internal/lang/markdown"
	"report/engine/internal/lang/rcode"
	"report/engine/internal/lang/spec"
)

var printKind = directiveKind{
	name: "print", bare: true, read: readPrint,
	reference: describe("print",
		"Prints a value as base R's console would. The body may be the expression alone.", printDirective{}),
}

type printDirective struct {
	spec.Piped
	spec.Coded
}

func readPrint(_ *Document, _ *markdown.Directive, body *spec.Node) (directive, error) {
	read := &printDirective{}
	err := spec.Decode(body.Under("from"), read)
	problems := diag.Problems(err)
	if body.Shape == spec.Scalar && len(problems) > 0 && followsExpression(body.Text, problems[0].Pos) {
		err = diag.Errorf(problems[0].Pos,
			"a {print} shows one expression; give this one a block of its own, or end the line above with its operator")
	}
	return read, err
}

// followsExpression reports whether the lines of text above a place are a whole expression.
func followsExpression(text diag.Text, at diag.Pos) bool {
	lines := strings.SplitAfter(text.Value, "\n")
	text.Value = strings.Join(lines[:min(max(0, at.Line-text.Pos.Line), len(lines))], "")
	_, err := expr.Parse(text)
	return err == nil
}

func (p *printDirective) html(b *build) (string, error) {
	value, err := p.Eval(b.env)
	if err != nil {
		return "", err
	}
	var notes []string
	if noted, ok := value.(interface{ Notes() []string }); ok {
		notes = noted.Notes()
	}
	text, err := console.PrintContext(b.env.Context, value)
	if err != nil {
		return "", err
	}
	return b.printed(text, notes), nil
}

// printed records what a console shows, with our notes beneath it, and gives the HTML.
func (b *build) printed(text string, notes []string) string {
	b.recordPrinted(text)
	if len(notes) == 0 {
		return render.ConsoleHTML(text)
	}
	said := strings.Join(notes, " ")
	b.recordNotes(said, nil)
	return render.ConsoleHTML(text) + `<p class="result-notes">` + html.EscapeString(said) + "</p>\n"
}

func (p *printDirective) R(host spec.Host, w *rcode.Writer) (string, error) {
	node, err := p.Steps.Pipe(p.From, host.Env.Functions)
	if err != nil {
		return "", err
	}
	return w.Print(node), nil
}
