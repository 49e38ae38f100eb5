// Package compose loads a document, runs its directives and assembles its page.
package compose

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"
	"sync"

	"report/engine/base/diag"
	"report/engine/internal/document/render"
	"report/engine/internal/document/scope"
	"report/engine/internal/files/project"
	"report/engine/internal/lang/header"
	"report/engine/internal/lang/markdown"
	"report/engine/internal/lang/spec"
	"report/engine/internal/text/bib"
)

// Document is a spec and its narrative, parsed. It is not changed once it is
// loaded, so any number of builds may use it at once.
type Document struct {
	File project.File
	Spec spec.Document

	dialect     markdown.Dialect
	frontMatter diag.Text
	header      *header.Header // of an R Markdown or Quarto file
	preamble    []diag.Text    // TeX or HTML that may define macros

	names      scope.Set
	narratives []*markdown.File
	directives map[*markdown.Directive]directive
	works      map[string]*bib.Entry
	styles     []diag.Text
	classes    []string
	layout     diag.Text
	lesson     string

	answerNames func() map[string]bool // findAnswerNames, once

	r         rCode
	reloading *reloading // set in the second load of a document with R code

	sources     map[string]source // by the name that messages use
	sourceBytes int
	overLimit   error
	// Mistakes wait for a build, which reports them with those that only it can find.
	specErr, narrativeErr error
	warnings              []*diag.Problem
}

// source is a file that an author typed. Its text is empty if it could not be read.
type source struct {
	file project.File
	text diag.Text
}

// Load reads a YAML spec, or a Markdown file whose front matter is the spec.
// Its mistakes are reported by what is then asked of it.
func Load(file project.File) *Document { return loadFor(file, nil) }

func loadFor(file project.File, again *reloading) *Document {
	prepare()
	d := &Document{File: file, sources: map[string]source{}, directives: map[*markdown.Directive]directive{}}
	d.dialect, d.reloading = markdown.DialectOf(file.Path), again
	d.names.Project, d.names.Locate = file.Project, d.locate
	d.answerNames = sync.OnceValue(d.findAnswerNames)
	text, err := d.read(file)
	if err != nil {
		d.specErr = unreadable{err}
		return d
	}
	specText, body := split(text, IsSpec(file.Path))
	d.specErr = d.readSpec(specText)
	if !IsSpec(file.Path) && body.Pos.Line == 0 {
		unclosed := diag.Errorf(text.Pos, "this front matter is never closed; end it with a line `---`")
		d.specErr = errors.Join(d.specErr, unclosed)
	}
	d.readPreamble()
	d.readTitlesR()
	d.narrativeErr = errors.Join(
		d.readNarratives(body), d.excuse(d.readStyles()), d.excuse(d.readBibliography()), d.readLayout())
	for _, file := range d.narratives {
		d.narrativeErr = errors.Join(d.narrativeErr, render.Check(file, d.classes), d.readDirectives(file))
	}
	_, indexErr := d.indexEntries()
	d.narrativeErr = errors.Join(d.narrativeErr, indexErr, d.checkMarks(specText))
	return d
}

// IsSpec reports whether a file's name is that of a YAML spec.
func IsSpec(name string) bool {
	return slices.Contains([]string{".yaml", ".yml"}, strings.ToLower(path.Ext(name)))
}

func (d *Document) readSpec(text diag.Text) error {
	course, courseErr := d.readCourse()
	node, err := d.parseSpec(text)
	if node == nil {
		d.Spec.Edition = course.edition
		return unreadable{err}
	}
	if d.isIndex() {
		node = indexSpec(node)
	}
	decodeErr := spec.Decode(node.WithDefaults(course.defaults), &d.Spec)
	d.Spec.Edition = cmp.Or(course.edition, d.Spec.Edition)
	return errors.Join(err, courseErr, decodeErr, d.names.AddSpec(&d.Spec))
}

// unreadable is a spec that cannot be read at all. A build then stops, since every
// name in the narrative would be one more unknown name.
type unreadable struct{ error }

func (u unreadable) Unwrap() []error { return []error{u.error} }

func (d *Document) read(file project.File) (diag.Text, error) {
	text, err := file.Text()
	if d.reloading != nil && d.reloading.first.sources[file.Name()].text.Value != "" {
		text, err = d.reloading.first.sources[file.Name()].text, nil // it may have been saved since
	}
	d.sources[file.Name()] = source{file, text}
	return text, err
}

func (d *Document) readNamed(name diag.Text) (diag.Text, error) {
	file, err := d.locate(name)
	if err != nil {
		return diag.Text{}, err
	}
	text, err := d.read(file)
	return text, diag.At(name.Pos, err)
}

// locate looks beside the file where a path is written and then, as Quarto does
// for an included file, beside the document.
func (d *Document) locate(name diag.Text) (project.File, error) {
	writtenIn := d.File
	if source, ok := d.sources[name.Pos.File]; ok {
		writtenIn = source.file
	}
	// In Quarto and blogdown, a path that starts with a slash starts at the project's root.
	if fromRoot, ok := strings.CutPrefix(name.Value, "/"); ok && d.dialect.Foreign() {
		writtenIn.Path, name.Value = path.Base(writtenIn.Path), fromRoot
	}
	file, err := writtenIn.Beside(name.Value)
	if path.Dir(writtenIn.Path) != path.Dir(d.File.Path) && (err != nil || !file.Exists()) {
		if other, err := d.File.Beside(name.Value); err == nil && other.Exists() {
			return other, nil
		}
	}
	return file, diag.At(name.Pos, err)
}

// Defines reports whether the document has a parameter, data set, model or value of this name.
func (d *Document) Defines(name string) bool { return d.names.Get(name) != nil }

// SameParam reports whether two texts give a parameter one value.
func (d *Document) SameParam(name, a, b string) bool { return d.names.SameParam(name, a, b) }

// Sources lists the files that were read to load the document, or that it names
// but lacks, and the data files whose names do not depend on a parameter.
func (d *Document) Sources() []project.File {
	var files []project.File
	for _, source := range d.sources {
		files = append(files, source.file)
	}
	written := []diag.Text{}
	if each := d.Spec.Each; each != nil && each.Shape == spec.Scalar {
		written = append(written, each.Text)
	}
	for _, definition := range d.names.All {
		if definition.Data != nil && !strings.Contains(definition.Data.File.Value, "{{") {
			written = append(written, definition.Data.File)
		}
	}
	for _, name := range written {
		if file, err := d.locate(name); err == nil {
			files = append(files, file)
		}
	}
	return distinctFiles(files)
}

func distinctFiles(files []project.File) []project.File {
	slices.SortFunc(files, func(a, b project.File) int { return strings.Compare(a.Path, b.Path) })
	return slices.Compact(files)
}
