package compose

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"report/engine/base/diag"
	"report/engine/base/lists"
	"report/engine/frame"
	"report/engine/internal/document/edition"
	"report/engine/internal/document/render"
	"report/engine/internal/document/scope"
	"report/engine/internal/lang/expr"
	"report/engine/internal/lang/markdown"
	"report/engine/internal/text/tex"
)

// Visible text may use the value of a name whose code its edition must not hold, as in "aim for an AIC of
// {{ AIC(best) }}". Such a name is sealed. It is one that a hidden block defines, or one whose code chooses by
// `edition`, and so holds what the other editions get.

// checkMarks refuses whatever looks hidden and is not, in all that the author has typed.
func (d *Document) checkMarks(specText diag.Text) error {
	problems := []error{edition.CheckKeys(specText), edition.CheckKeys(d.layout)}
	for _, file := range d.narratives {
		problems = append(problems, edition.CheckNarrative(file))
	}
	return errors.Join(problems...)
}

// hiddenBlocks lists what this build leaves out of the narrative.
func (b *build) hiddenBlocks() (blocks []markdown.Place) {
	for _, file := range b.outline.Files {
		file.Top().Walk(func(p markdown.Place) bool {
			if b.outline.Hides(p.Node) {
				blocks = append(blocks, p)
			}
			return !b.outline.Hides(p.Node)
		})
	}
	return blocks
}

// isHidden reports whether a block that this edition lacks defines the name.
func (b *build) isHidden(name string) bool {
	if b.hidden == nil {
		b.hidden = map[string]bool{}
		for _, block := range slices.DeleteFunc(b.hiddenBlocks(), isOfOtherFormat) {
			block.Walk(func(p markdown.Place) bool {
				at, ok := p.Node.(*markdown.Directive)
				if ok && defines(at) {
					b.hidden[at.Name.Value] = true
				}
				return true
			})
		}
	}
	return b.hidden[name] && b.options.Edition != edition.Instructor
}

// isOfOtherFormat reports whether the same readers see all of a hidden block in the slides, or on the page.
func isOfOtherFormat(block markdown.Place) bool {
	condition, err := expr.Parse(block.Attributes().Get("if"))
	isOpen := err == nil && slices.Equal(condition.Names(), []string{scope.Format}) &&
		!slices.ContainsFunc(block.Attributes().Classes, markdown.IsEditionClass)
	block.Walk(func(p markdown.Place) bool {
		isOpen = isOpen && (p == block || !p.Attributes().Hides())
		return isOpen
	})
	return isOpen
}

// usesOf lists the names that a definition has looked up, if this build has computed it.
func (b *build) usesOf(name string) []string {
	if result := b.resolver.Resolved(name); result != nil {
		return result.Uses()
	}
	return nil
}

// reach lists names and all that they were computed from, looking behind only those that enter accepts.
func (b *build) reach(names []string, enter func(*scope.Definition) bool) []string {
	reached, seen := slices.Clone(names), map[string]bool{}
	for i := 0; i < len(reached); i++ {
		if definition := b.names.Get(reached[i]); definition != nil && !seen[reached[i]] && enter(definition) {
			seen[reached[i]] = true
			reached = append(reached, b.usesOf(reached[i])...)
		}
	}
	return reached
}

func anyDefinition(*scope.Definition) bool { return true }

// choosesByEdition reports whether code that uses these names may hold what a fuller edition gets.
func (b *build) choosesByEdition(uses []string) bool {
	isValue := func(d *scope.Definition) bool { return d.Value != nil }
	return b.options.Edition != edition.Instructor && slices.Contains(b.reach(uses, isValue), scope.Edition)
}

func (b *build) isSealed(name string) bool {
	return b.isHidden(name) || b.choosesByEdition(b.usesOf(name))
}

// needsSealed reports whether code that uses these names is itself not to be seen, or cannot run without such code.
func (b *build) needsSealed(uses ...string) bool {
	return b.choosesByEdition(uses) || slices.ContainsFunc(b.reach(uses, anyDefinition), b.isSealed)
}

// hiddenModels lists the models of hidden blocks that these names were computed from.
func (b *build) hiddenModels(uses []string) []string {
	return slices.DeleteFunc(b.reach(uses, anyDefinition), func(name string) bool {
		return !b.isHidden(name) || b.names.Get(name) == nil || b.names.Get(name).Model == nil
	})
}

// namesIn lists the document's names that an expression may look up.
func (b *build) namesIn(node *expr.Node) (names []string) {
	switch {
	case node == nil:
	case node.Kind == expr.Name:
		return []string{node.Name}
	case b.env.Pronoun(node) != "":
		if name, err := b.env.Reached(node); err == nil {
			return []string{name.Name}
		}
	case node.Is("$"):
		return b.namesIn(node.Args[0].Node)
	default:
		for _, arg := range node.Args {
			names = append(names, b.namesIn(arg.Node)...)
		}
	}
	return names
}

var altText = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`aria-label="([^"]*)"`) })

// readable gives the words of a result's HTML, with those that only a screen reader says.
func readable(html string) string {
	text := render.PlainText(strings.ReplaceAll(html, "<", " <"))
	for _, label := range altText().FindAllStringSubmatch(html, -1) {
		text += " " + label[1]
	}
	return text
}

// refuseTerms stops a visible result from giving away a term of a model that a hidden block defines. Shown is the
// result's text, and typed is the author's code for it. A term is no secret if the author has named it there, or if
// the result also gets it from a model or a data set that is not hidden.
func (b *build) refuseTerms(shown, typed string, uses []string) error {
	isOpen := func(d *scope.Definition) bool { return !b.isHidden(d.Name.Value) }
	for _, name := range b.reach(uses, func(d *scope.Definition) bool { return isOpen(d) && d.Model == nil }) {
		if definition := b.names.Get(name); definition != nil && isOpen(definition) {
			typed += " " + definition.Source
			if data, ok := b.valueOf(name).(*frame.Frame); ok && len(b.hiddenModels([]string{name})) == 0 {
				typed += " " + strings.Join(data.Names(), " ")
			}
		}
	}
	for _, model := range b.hiddenModels(uses) {
		for _, spellings := range b.termsOf(model) {
			isIn := func(text string) bool {
				return slices.ContainsFunc(spellings, func(word string) bool { return hasWord(text, word) })
			}
			if isIn(shown) && !isIn(typed) {
				return fmt.Errorf("this would show the term %s of %s, a model that the %s edition leaves out; "+
					"hide this too or, if readers may see its terms, define %[2]s outside the hidden block, "+
					"with `show: false` and `code: none`", spellings[0], model, b.options.Edition)
			}
		}
	}
	return nil
}

func (b *build) valueOf(name string) expr.Value {
	if result := b.resolver.Resolved(name); result != nil {
		value, _ := result.Value.(expr.Value)
		return value
	}
	return nil
}

// termsOf lists the ways in which each of a model's predictors may read: its name, its label and its coefficients.
func (b *build) termsOf(model string) (terms [][]string) {
	quiet, _ := b.resolver.Trace()
	quiet.Warn = nil
	keys := b.names.Get(model).Model
	data, dataErr := quiet.EvalFrame(keys.Data)
	coefficients, err := quiet.EvalFrame(call("tidy", nameAt(b.names.Get(model).Name)))
	if dataErr != nil || err != nil || coefficients.Get("term") == nil {
		return nil // the model has failed, and its uses with it
	}
	_, predictors, _ := strings.Cut(keys.Formula.Text.Value, "~")
	for _, column := range data.Columns() {
		if !hasWord(predictors, column.Name) && !strings.ContainsAny(predictors, ".{") {
			continue
		}
		spellings := []string{column.Name, column.Vector().Label, asTypeset(column.Vector().Label)}
		for _, level := range column.Vector().Levels {
			spellings = append(spellings, column.Name+level)
		}
		isFitted := func(term string) bool {
			return hasWord(term, column.Name) || slices.Contains(spellings, term)
		}
		if hasWord(predictors, column.Name) || slices.ContainsFunc(coefficients.Get("term").Levels, isFitted) {
			terms = append(terms, append(spellings, column.Name+"TRUE"))
		}
	}
	for _, term := range coefficients.Get("term").Levels {
		if strings.Index(term, "(") > 0 && strings.HasSuffix(term, ")") { // to name x is not to name log(x)
			terms = append(terms, []string{term})
		}
	}
	return terms
}

// asTypeset gives a label as it reads in a figure, where its $math$ is set as text.
func asTypeset(label string) string {
	runs, _ := tex.Runs(label) // a label that is no math is shown as it is
	return strings.Join(lists.Map(runs, func(run tex.Run) string { return run.Text }), "")
}

// hasWord reports whether text holds word, and not as a part of a longer name.
func hasWord(text, word string) bool {
	isInName := func(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }
	for from := 0; word != ""; {
		at := strings.Index(text[from:], word)
		if at < 0 {
			break
		}
		before, _ := utf8.DecodeLastRuneInString(text[:from+at])
		from += at + len(word)
		if after, _ := utf8.DecodeRuneInString(text[from:]); !isInName(before) && !isInName(after) {
			return true
		}
	}
	return false
}

func nameAt(name diag.Text) *expr.Node {
	return &expr.Node{Kind: expr.Name, Name: name.Value, Pos: name.Pos}
}

func call(function string, argument *expr.Node, more ...expr.Arg) *expr.Node {
	args := append([]expr.Arg{{Node: argument, Pos: argument.Pos}}, more...)
	return &expr.Node{Kind: expr.Apply, Name: function, Pos: argument.Pos, Args: args}
}
