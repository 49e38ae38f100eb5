package compose

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"unicode"

	"report/engine/base/diag"
	"report/engine/internal/document/edition"
	"report/engine/internal/document/render"
	"report/engine/internal/files/project"
	"report/engine/internal/lang/expr"
	"report/engine/internal/lang/inline"
	"report/engine/internal/lang/markdown"
	"report/engine/internal/lang/spec"
)

// Each gives the parameter sets of a batch: those in file or, if that is nil,
// those that the spec lists. A document that is no batch has none.
func (d *Document) Each(ctx context.Context, file *project.File) (sets []map[string]string, err error) {
	switch {
	case d.specErr != nil: // a build will list it
	case file != nil:
		sets, err = d.names.EachIn(ctx, *file)
	case d.Spec.Each != nil:
		sets, err = d.names.Each(ctx, d.Spec.Each)
	}
	return sets, diag.Join(d.explain(err))
}

// OutputName gives the path, within the output folder, that a build with these
// options is to have. Without `output`, the parameters of set tell a batch's reports apart, but for those
// that would give an answer away.
func (d *Document) OutputName(ctx context.Context, options Options, set map[string]string) (string, error) {
	b, err := d.start(ctx, options)
	name := ""
	if err == nil {
		name, err = b.outputName(set)
	}
	return name, d.whyStopped(ctx, diag.At(d.Spec.Output.Pos, err))
}

func (b *build) outputName(set map[string]string) (string, error) {
	name := stem(b.File.Path)
	if b.isIndex() {
		name = "index"
	} else if course, _ := b.File.Beside(spec.CourseFile); name == "index" && b.dialect.Foreign() && course.Exists() {
		name = "preface" // a book's first page makes way for the course's
	}
	for _, param := range slices.Sorted(maps.Keys(set)) {
		if !b.answerNames()[param] {
			name += "-" + set[param]
		}
	}
	isSafe := !strings.ContainsAny(name, `/\`)
	if b.Spec.Output.Value != "" {
		var err error
		isSafe = true
		name, err = inline.Fill(b.Spec.Output, func(node *expr.Node) (string, error) {
			text, err := inline.Character(b.env, node)
			isSafe = isSafe && !strings.ContainsAny(text, `/\`)
			return text, err
		})
		if err != nil {
			return "", err
		}
		name = strings.TrimSuffix(strings.TrimPrefix(name, "./"), ".html")
		isSafe = isSafe && !strings.HasPrefix(name, ".") && !strings.Contains(name, "/.")
	}
	isSafe = isSafe && name != "" && fs.ValidPath(name)
	if !isSafe || strings.ContainsAny(name, `\<>:"|?*`) || strings.ContainsFunc(name, unicode.IsControl) {
		return "", fmt.Errorf("%s cannot be an output's name: it must stay in the output folder, not be hidden, "+
			"and hold none of \\ < > : \" | ? *, nor a value with /; clean such a value with gsub() in `output`",
			expr.QuoteText(name+".html"))
	}
	return name + Suffix(b.options, true, slices.Contains(b.Formats(), Page)) + ".html", nil
}

// Suffix gives the end of a file's name, such as "-solutions-slides", that tells an output from the report's other
// editions and formats, where it stands among them. The student edition and the page have none.
func Suffix(options Options, amongEditions, amongFormats bool) (suffix string) {
	if amongEditions && options.Edition != edition.Student {
		suffix = "-" + options.Edition
	}
	if amongFormats && options.Format == Slides {
		suffix += "-" + Slides
	}
	return suffix
}

// Titles gives the title and the subtitle as plain text, for a link to the page.
func (d *Document) Titles(ctx context.Context, options Options) (title, subtitle string, err error) {
	b, err := d.start(ctx, options)
	if err == nil && d.hasRInTitle() {
		b, err = b.knitted()
		d = b.Document
	}
	if err == nil {
		// The narrative's conditions may take long, and only a value or a reference depends on them.
		var narratives []*markdown.File
		if strings.ContainsAny(d.Spec.Title.Value+d.Spec.Subtitle.Value, "{@") || d.dialect.Foreign() {
			narratives = d.narratives
		}
		err = b.makeOutline(narratives)
		title = render.PlainText(b.writer.Title(d.Spec.Title))
		subtitle = render.PlainText(b.writer.HeaderLine(d.Spec.Subtitle))
		err = errors.Join(err, b.writer.Err())
	}
	return cmp.Or(title, stem(d.File.Path)), subtitle, diag.Join(d.explain(err))
}
