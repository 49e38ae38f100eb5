package edition

import (
	"slices"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/ast"

	"report/engine/base/diag"
	"report/engine/internal/lang/markdown"
)

// Target is something that has a name to be referred to by.
type Target struct {
	markdown.Place
	Word string // "Figure"; "" for what is not numbered
}

// WordFor gives the word that a name's prefix stands for, as "Figure" for fig-x, or "".
func WordFor(name string) string {
	switch prefix, _, _ := strings.Cut(name, "-"); prefix {
	case name:
		return ""
	case "fig":
		return "Figure"
	case "tbl":
		return "Table"
	case "lst":
		return "Listing"
	case "sec":
		return "Section"
	case "eq":
		return "Equation"
	case "exr":
		return "Exercise"
	case "def":
		return "Definition"
	case "thm":
		return "Theorem"
	case "lem":
		return "Lemma"
	case "exm":
		return "Example"
	case "cor":
		return "Corollary"
	case "prp":
		return "Proposition"
	case "cnj":
		return "Conjecture"
	}
	return ""
}

// prefixOf gives the prefix of the names that number this node, or "".
func prefixOf(p markdown.Place) string {
	switch node := p.Node.(type) {
	case *ast.Heading:
		return "sec-"
	case *ast.Image:
		return "fig-"
	case *markdown.Caption:
		return "tbl-"
	case *markdown.Code:
		if p.Dialect.Foreign() {
			return "lst-"
		}
	case *markdown.Math, *markdown.MathBlock:
		return "eq-"
	case *markdown.Label:
		if !isFormula(node.Parent()) {
			return node.ID.Value[:len("fig-")]
		}
		return "eq-"
	case *markdown.Directive:
		return map[string]string{"plot": "fig-", "table": "tbl-"}[node.Command.Value]
	case *markdown.Block:
		if node.Attrs.Has("exercise") {
			return "exr-"
		}
		if IsFigure(p) || IsStatement(node) {
			return node.Attrs.ID[:len("fig-")]
		}
	}
	return ""
}

// IsFigure reports whether a block is Quarto's `::: {#fig-x}`, `#tbl-x` or `#lst-x`, whose last paragraph is its
// caption.
func IsFigure(block markdown.Place) bool {
	attributes := block.Attributes()
	word := WordFor(attributes.ID)
	if block.Dialect.Foreign() {
		return word == "Figure" || word == "Table" || word == "Listing"
	}
	return len(attributes.Classes) == 0 && (word == "Figure" || word == "Table")
}

func isFormula(node ast.Node) bool {
	_, isInline := node.(*markdown.Math)
	_, isBlock := node.(*markdown.MathBlock)
	return isInline || isBlock
}

// name numbers a node that has a name or is an exercise, and makes it a target of references.
func (o *Outline) name(p markdown.Place, attributes markdown.Attributes) {
	id := attributes.ID
	_, isDirective := p.Node.(*markdown.Directive)
	if id == "" && !attributes.Has("exercise") || isDirective && prefixOf(p) == "" {
		return
	}
	word := o.wordOf(p, attributes)
	if whole := o.figureAround(p, word); whole != nil {
		o.counts[o.numbers[whole]+word]++
		o.letters[p.Node] = "(" + string(rune('a'+(o.counts[o.numbers[whole]+word]-1)%26)) + ")"
		o.numbers[p.Node] = o.numbers[whole] + "\u00a0" + o.letters[p.Node]
	} else if word != "" && word != "Section" {
		o.counts[word]++
		o.numbers[p.Node] = o.inChapter(strconv.Itoa(o.counts[word]))
	}
	switch first, taken := o.Targets[id]; {
	case taken && p.Dialect.Foreign():
		o.Env.Warnf(attributes.Pos,
			"%s already names something at %s, to which references lead", id, first.Attributes().Pos)
		o.ids[p.Node] = ""
	case taken:
		o.problems = append(o.problems, diag.Errorf(attributes.Pos,
			"%s already names something at %s; choose another name", id, first.Attributes().Pos))
	case id != "":
		o.Targets[id] = Target{p, word}
	}
}

// wordOf gives the word that a named node is numbered with, or "".
func (o *Outline) wordOf(p markdown.Place, attributes markdown.Attributes) string {
	word, prefix := WordFor(attributes.ID), prefixOf(p)
	_, isLabel := p.Node.(*markdown.Label)
	switch {
	case attributes.Has("exercise") && !attributes.Has("unnumbered") && (word == "" || word == "Exercise"):
		return "Exercise"
	case isLabel || prefix == "sec-" && p.Dialect.Foreign(): // any name will do for these
		return WordFor(prefix)
	case word == "" || word == WordFor(prefix):
		return word
	// These are also common starts of other names, such as cor-matrix.
	case !p.Dialect.Foreign() && !slices.Contains([]string{"Corollary", "Proposition", "Conjecture", "Listing"}, word):
		o.problems = append(o.problems, diag.Errorf(attributes.Pos,
			"a name like %s is kept for a numbered %s, which this is not; call it %sx",
			attributes.ID, strings.ToLower(word), prefix))
		return word
	}
	return ""
}

// figureAround gives the figure or table of a foreign file that p is a lettered part of, or nil.
func (o *Outline) figureAround(p markdown.Place, word string) ast.Node {
	for parent := p.Node.Parent(); parent != nil && p.Dialect.Foreign(); parent = parent.Parent() {
		whole := markdown.Place{File: p.File, Node: parent}
		_, isBlock := parent.(*markdown.Block)
		if isBlock && IsFigure(whole) && WordFor(whole.Attributes().ID) == word {
			return parent
		}
	}
	return nil
}

// Letter gives the "(a)" of a part of a figure or a table, or "".
func (o *Outline) Letter(node ast.Node) string { return o.letters[node] }

// IsStatement reports whether block is a definition, a theorem or the like, as the prefix of its name shows.
func IsStatement(block *markdown.Block) bool {
	words := []string{"Definition", "Theorem", "Lemma", "Example", "Corollary", "Proposition", "Conjecture"}
	return slices.Contains(words, WordFor(block.Attrs.ID))
}

func (o *Outline) inChapter(number string) string {
	if o.Chapter == "" {
		return number
	}
	return o.Chapter + "." + number
}

// IsSection reports whether a heading starts a section, rather than naming a tab or a part of a box.
func IsSection(heading *ast.Heading) bool {
	for parent := heading.Parent(); parent != nil; parent = parent.Parent() {
		block, ok := parent.(*markdown.Block)
		if ok && (IsStatement(block) || slices.ContainsFunc(block.Attrs.Classes, isBox)) {
			return false
		}
	}
	return true
}

func isBox(class string) bool {
	return strings.HasPrefix(class, "callout") || class == "panel-tabset" || class == "exercise" ||
		markdown.IsEditionClass(class)
}

func (o *Outline) numberSections() {
	var counts []int
	for _, section := range o.sections {
		if !o.NumberSections || section.Attributes().Has("unnumbered") {
			continue
		}
		depth := min(section.Node.(*ast.Heading).Level-o.TopLevel, len(counts))
		counts = append(counts, 0)[:depth+1]
		counts[depth]++
		parts := make([]string, len(counts))
		for i, count := range counts {
			parts[i] = strconv.Itoa(count)
		}
		o.numbers[section.Node] = o.inChapter(strings.Join(parts, "."))
	}
}
