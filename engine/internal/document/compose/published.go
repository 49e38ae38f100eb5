package compose

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/ast"
	extensionast "github.com/yuin/goldmark/extension/ast"

	"report/engine/internal/document/scope"
	"report/engine/internal/lang/markdown"
)

// published lists the definitions that belong to this edition: those that its page
// shows the use of, and those that nothing uses. What is sealed is left out, and so is
// what only a hidden block or sealed code mentions, with whatever that needs.
func (b *build) published() []*scope.Definition {
	secret := map[string]bool{}
	mention := func(text string) { b.mention(secret, text, anyDefinition) }
	if b.reloading != nil {
		mention(b.reloading.hiddenCode)
	}
	shown := slices.Clone(b.chunkUses)
	noteUse := func(code string, uses []string) {
		if b.choosesByEdition(uses) {
			mention(code)
		} else {
			shown = append(shown, uses...)
		}
	}
	for at, uses := range b.uses {
		if at.Command.Value != checkKind.name {
			noteUse(at.Body.Value, uses)
		}
	}
	for _, quote := range b.quotes {
		noteUse(quote.Node.String(), b.namesIn(quote.Node))
	}
	for _, definition := range b.names.All {
		if b.isSealed(definition.Name.Value) {
			mention(definition.Source)
		}
	}
	shown = b.reach(shown, func(d *scope.Definition) bool { return !b.isSealed(d.Name.Value) })
	for _, hidden := range b.hiddenBlocks() {
		hidden.Walk(func(p markdown.Place) bool {
			mention(codeIn(p))
			return true
		})
	}
	for _, file := range b.narratives {
		file.Top().Walk(func(p markdown.Place) bool {
			mention(asideIn(p))
			return true
		})
	}
	return slices.DeleteFunc(slices.Clone(b.names.All), func(definition *scope.Definition) bool {
		name := definition.Name.Value
		// A name that needs backticks cannot be told from the words around it.
		uncertain := len(b.outline.Withheld) > 0 && strings.ContainsFunc(name, isBetweenNames)
		isShown := (definition.Default != nil || b.resolver.Resolved(name) != nil) && slices.Contains(shown, name)
		return b.isSealed(name) || (secret[name] || uncertain) && !isShown
	})
}

// findAnswerNames gives the names that only solutions and answers mention, directly or through named values. A report
// is named before it is built, and alike in all editions, so this goes by the text alone.
func (d *Document) findAnswerNames() map[string]bool {
	hidden, shown := map[string]bool{}, map[string]bool{}
	isValue := func(definition *scope.Definition) bool { return definition.Value != nil }
	var visit func(names map[string]bool, p markdown.Place)
	visit = func(names map[string]bool, p markdown.Place) {
		if isForFullerEditions(p) {
			names = hidden
		}
		d.mention(names, codeIn(p), isValue)
		for child := range p.Children {
			visit(names, child)
		}
	}
	d.mention(shown, d.Spec.Title.Value+" "+d.Spec.Subtitle.Value, isValue)
	for _, file := range d.narratives {
		visit(shown, file.Top())
	}
	maps.DeleteFunc(hidden, func(name string, _ bool) bool { return shown[name] })
	return hidden
}

// mention adds the document's names that stand in text, and those in each definition that it may enter.
func (d *Document) mention(names map[string]bool, text string, enter func(*scope.Definition) bool) {
	for word := range strings.FieldsFuncSeq(text, isBetweenNames) {
		if definition := d.names.Get(word); definition != nil && !names[word] {
			if names[word] = true; enter(definition) {
				d.mention(names, definition.Source, enter)
			}
		}
	}
}

func isForFullerEditions(p markdown.Place) bool {
	at, isDirective := p.Node.(*markdown.Directive)
	return isDirective && at.Command.Value == answerKind.name ||
		slices.ContainsFunc(p.Attributes().Classes, markdown.IsEditionClass) ||
		strings.Contains(p.Attributes().Get("if").Value, scope.Edition)
}

func isBetweenNames(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '.'
}

// asideIn gives the code that a page may pass over wherever it stands: that in a
// comment, and that in a footnote, whose mark may be hidden.
func asideIn(p markdown.Place) (code string) {
	switch node := p.Node.(type) {
	case *ast.HTMLBlock:
		return p.HTMLBlock(node).Value
	case *ast.RawHTML:
		return p.Lines(node.Segments).Value
	case *extensionast.Footnote:
		p.Walk(func(within markdown.Place) bool {
			code += " " + codeIn(within)
			return true
		})
	}
	return code
}

// codeIn gives the text in which a node may use the document's names.
func codeIn(p markdown.Place) string {
	switch node := p.Node.(type) {
	case *markdown.Directive:
		return node.Name.Value + " " + node.Body.Value
	case *markdown.Value:
		return node.Expr.String()
	case *markdown.Math:
		return node.TeX.Value
	case *markdown.MathBlock:
		return node.TeX.Value
	}
	return p.Attributes().Get("title").Value
}
