package compose

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"report/engine/base/diag"
	"report/engine/base/limit"
	"report/engine/internal/document/r/script"
	"report/engine/internal/document/render"
	"report/engine/internal/files/project"
	"report/engine/internal/lang/expr"
	"report/engine/internal/lang/inline"
	"report/engine/internal/lang/markdown"
	"report/engine/internal/lang/rcode"
	"report/engine/internal/lang/spec"
)

// The values of `code` that show it.
const (
	codeOpen   = "r"
	codeFolded = "r-folded"
)

// coded is a directive with the key `code`. Only {check} lacks it, since a check has no R.
type coded interface{ Shows() string }

// computing is a directive whose R gives a result, besides defining the names that it uses.
type computing interface {
	R(host spec.Host, w *rcode.Writer) (string, error)
}

// tracedHTML runs a directive, and lists the names that it looked up.
func (b *build) tracedHTML(read directive) (written string, uses []string, err error) {
	outer := b.env
	env, trace := b.resolver.Trace()
	env.Quoted = outer.Quoted
	b.env = env
	defer func() { b.env = outer }()
	defer limit.CatchNoRoom(&err)
	written, err = read.html(b)
	return written, trace.Uses(), err
}

func (b *build) newScript() *script.Script {
	return &script.Script{Names: &b.names, Resolver: b.resolver, PathOf: b.pathFromHere, IsSealed: b.isSealed}
}

// pathFromHere gives a file's path from the document's folder.
func (d *Document) pathFromHere(file project.File) string {
	from, to := d.File.Path, file.Path
	if file.Project != d.File.Project {
		// Only the names that users gave relate two projects. Abs fails only without a working folder.
		from, _ = filepath.Abs(d.File.Name())
		to, _ = filepath.Abs(file.Name())
	}
	relative, err := filepath.Rel(filepath.Dir(from), to)
	if err != nil {
		relative = to
	}
	return filepath.ToSlash(relative)
}

// passage writes the R of a directive that has been run.
func (b *build) passage(read directive, uses []string, inQuarto bool) (*script.Passage, error) {
	result, ok := read.(computing)
	if !ok {
		return b.script.Define(uses...)
	}
	quiet := b.env
	quiet.Warn = nil
	chunk, err := rcode.Write(b.resolver.Within(uses), func(w *rcode.Writer) (string, error) {
		w.InQuarto = inQuarto
		return result.R(spec.Host{
			Env:      w.Env,
			Label:    func(text diag.Text) (string, error) { return inline.Label(quiet, withoutComments(text)) },
			Markdown: func(diag.Text) (string, error) { return "", nil },
		}, w)
	})
	if err != nil {
		return nil, err
	}
	if chunk.Code == "" { // it only defines a name
		return b.script.Define(uses...)
	}
	return b.script.Add(chunk, uses)
}

func withoutComments(text diag.Text) diag.Text {
	var kept strings.Builder
	for rest := text.Value; rest != ""; {
		before, comment, _ := strings.Cut(rest, "<!--")
		kept.WriteString(before)
		_, rest, _ = strings.Cut(comment, "-->")
	}
	text.Value = kept.String()
	return text
}

// codeShown gives a directive's `code`, or "" where none is shown. The R for a model's tables and figures may spell
// out its terms, so there is none where the model is hidden.
func (b *build) codeShown(read directive, uses []string) string {
	keys, ok := read.(coded)
	if !ok || b.isExport {
		return ""
	}
	shown := cmp.Or(keys.Shows(), b.Spec.Code)
	if shown != codeOpen && shown != codeFolded || b.choosesByEdition(uses) || len(b.hiddenModels(uses)) > 0 {
		return ""
	}
	return shown
}

// shownPassage is a directive's R on the page, where that of a download tells how to start from its file.
func (b *build) shownPassage(read directive, uses []string) (*script.Passage, error) {
	if download, ok := read.(*downloadDirective); ok {
		if hint := download.hint(b.env); hint != "" {
			p, err := b.script.Offer(download.From.Name)
			p.Result = hint
			return p, err
		}
	}
	return b.passage(read, uses, false)
}

// withCode puts a directive's code above its result. Folded code that has no result waits for a directive that comes
// right after it, so that two folds never stand on each other.
func (b *build) withCode(at *markdown.Directive, read directive, uses []string, result string) (string, error) {
	open, err := b.writeCode(read, uses)
	next, isFollowed := at.NextSibling().(*markdown.Directive)
	if open+result == "" && isFollowed && !b.outline.Hides(next) {
		return "", err
	}
	fold := foldedCode("R code", b.toFold)
	b.toFold = nil
	return fold + open + result, err
}

// writeCode gives a directive's open code as HTML, or adds its folded code to what awaits a fold.
func (b *build) writeCode(read directive, uses []string) (string, error) {
	shown := b.codeShown(read, uses)
	if shown == "" {
		return "", nil
	}
	if b.script == nil {
		b.script = b.newScript()
	}
	b.script.Folded = shown == codeFolded
	p, err := b.shownPassage(read, uses)
	if err != nil {
		return "", err
	}
	setup := slices.Concat(p.Setup, b.script.Attach(p.Optional))
	own := slices.Concat(p.Definitions, []string{p.Result})
	if shown == codeFolded {
		b.toFold = slices.Concat(b.toFold, setup, p.Helpers, own)
		return "", nil
	}
	var fold string
	if b.options.Format == Slides { // a function would fill the slide
		fold, p.Helpers = foldedCode("R functions and settings for the code below", p.Helpers), nil
	}
	code := script.Join(slices.Concat(setup, p.Helpers, own)...)
	if code == "" {
		return fold, nil
	}
	return fold + render.CodeHTML(code, "r"), nil
}

func foldedCode(summary string, statements []string) string {
	code := script.Join(statements...)
	if code == "" {
		return ""
	}
	return `<details class="folded-code"><summary>` + summary + "</summary>\n" +
		render.CodeHTML(code, "r") + "</details>\n"
}

// lookUp repeats the look-ups of a cached result, so that the current trace records them too.
func lookUp(env expr.Env, names []string) {
	for _, name := range names {
		_, _ = env.Scope.Lookup(name, diag.Pos{}) // the result has any error
	}
}
