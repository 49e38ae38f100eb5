// Package script puts a document's R in order, so that from top to bottom each
// package, function and name comes before its first use, and again only for a reader who may have passed it over.
package script

import (
	"errors"
	"slices"
	"strings"

	"report/engine/frame"
	"report/engine/internal/document/scope"
	"report/engine/internal/files/project"
	"report/engine/internal/lang/expr"
	"report/engine/internal/lang/rcode"
)

// Script is the R of one build, as far as it has been written.
type Script struct {
	Names    *scope.Set
	Resolver *scope.Resolver
	// PathOf gives a data file's path from the script's folder.
	PathOf func(project.File) string
	// IsSealed, if set, tells the names whose code the edition must not hold.
	IsSealed func(name string) bool
	// Folded is set while passages go into folds.
	Folded bool

	written map[string]place // packages, functions and names, each with a prefix
	renamed map[string]string
	frames  []*frame.Frame
	offered bool // a download stands above
}

// place is where something was last written. The later in this list, the surer it is that the reader has it.
type place int

const (
	nowhere place = iota
	beforeDownload
	inFold
	inOpen
	inDownload
)

// Passage is the R for one place in a document.
type Passage struct {
	// Setup attaches packages, Helpers defines functions, and Definitions the
	// document's names: those that Result needs and no earlier passage has.
	Setup, Helpers, Definitions []string
	Result                      string
	// Names lists what Definitions defines.
	Names []string
	// Optional names a package that Result needs, and that may not be installed.
	Optional string
}

// Add writes the passage for chunk, whose evaluation looked up the given names.
func (s *Script) Add(chunk rcode.Chunk, uses []string) (*Passage, error) {
	p := &Passage{Optional: chunk.Optional}
	// A chunk may be a name's definition, written so that it prints.
	isDefined := func(name string) bool { return strings.HasPrefix(chunk.Code, rcode.Assign(name, "")) }
	if i := slices.IndexFunc(uses, isDefined); i >= 0 {
		definition, err := s.Resolver.R(uses[i], s.PathOf)
		if err != nil {
			return nil, err
		}
		s.isNew("name", uses[i])
		chunk.Needs, uses = definition.Needs, definition.Uses
	}
	var err error
	p.Result, err = s.prepare(p, chunk, uses)
	return p, err
}

// Define writes the passage that defines these names.
func (s *Script) Define(wanted ...string) (*Passage, error) {
	p := &Passage{}
	var problems []error
	for _, name := range wanted {
		problems = append(problems, s.define(p, name))
	}
	return p, errors.Join(problems...)
}

// Offer writes the passage above the download of a data set. A reader may start from the file, so later passages
// repeat all else that they need.
func (s *Script) Offer(name string) (p *Passage, err error) {
	p = &Passage{}
	if s.written["name "+name] == nowhere {
		err = s.define(p, name)
	}
	for key, at := range s.written {
		if at != inDownload {
			s.written[key] = beforeDownload
		}
	}
	s.written["name "+name], s.offered = inDownload, true
	return p, err
}

// has tells whether the current passage can count on something. A reader may leave a fold shut, so open code repeats
// what it needs of one. Above any download that spares definitions, or a data set's long making could not be folded.
func (s *Script) has(kind, name string) bool {
	at := s.written[kind+" "+name]
	return at > inFold || at == inFold && (s.Folded || kind == "name" && !s.offered)
}

func (s *Script) isNew(kind, name string) bool {
	if s.has(kind, name) {
		return false
	}
	if s.written == nil {
		s.written, s.renamed = map[string]place{}, map[string]string{}
	}
	s.written[kind+" "+name] = inOpen
	if s.Folded {
		s.written[kind+" "+name] = inFold
	}
	return true
}

// prepare adds to p what chunk needs, and gives its code. A name that was looked
// up only for a caption or a formula's text is not in the code, and is left out.
func (s *Script) prepare(p *Passage, chunk rcode.Chunk, uses []string) (string, error) {
	words := map[string]bool{}
	for _, word := range rcode.Words(chunk.Code) {
		words[word] = true
	}
	var problems []error
	for _, name := range uses {
		if words[expr.QuoteName(name)] {
			problems = append(problems, s.define(p, name))
		}
	}
	for _, name := range chunk.Packages {
		if s.isNew("package", name) {
			p.Setup = append(p.Setup, "library("+name+")")
		}
	}
	s.addHelpers(p, chunk.Defines)
	if !s.has("setting", "collation") && s.sortsByLocale(words) {
		s.isNew("setting", "collation")
		s.addHelpers(p, []string{rcode.DictionaryOrder})
	}
	return s.withoutPrefixes(s.withRenamedCalls(chunk.Code)), errors.Join(problems...)
}

func (s *Script) define(p *Passage, name string) error {
	if !s.isNew("name", name) {
		return nil
	}
	if s.IsSealed != nil && s.IsSealed(name) {
		p.Definitions = append(p.Definitions, rcode.Comment("This edition leaves out the code that makes "+name+"."))
		return nil
	}
	definition, err := s.Resolver.R(name, s.PathOf)
	if definition == nil || err != nil {
		return err
	}
	s.frames = append(s.frames, definition.Frames...)
	code, err := s.prepare(p, definition.Chunk, definition.Uses)
	p.Definitions, p.Names = append(p.Definitions, code), append(p.Names, name)
	return err
}

// Attach gives the lines that attach the optional package, the first time that it is asked for.
func (s *Script) Attach(optional string) []string {
	if optional == "" || !s.isNew("package", optional) {
		return nil
	}
	return []string{"library(" + optional + ")"}
}

// Join lays statements out: a blank line sets off each that has several lines.
func Join(statements ...string) string {
	var code strings.Builder
	last := ""
	for _, statement := range slices.DeleteFunc(slices.Clone(statements), func(s string) bool { return s == "" }) {
		if last != "" {
			code.WriteString("\n")
			sameSort := strings.HasPrefix(last, "library(") == strings.HasPrefix(statement, "library(")
			if strings.Contains(last+statement, "\n") || !sameSort {
				code.WriteString("\n")
			}
		}
		code.WriteString(statement)
		last = statement
	}
	return code.String()
}
