package expr

import (
	"slices"
	"strings"

	"report/engine/base/diag"
	"report/engine/base/lists"
	"report/engine/frame"
)

// Chooser is a Scope in which some names take one of a few words, as `edition` does.
type Chooser interface {
	// Choices gives those words, or nil for any other name.
	Choices(name string) []string
}

// checkChoices refuses to compare such a name with a word that it never is: `edition != "students"` would hold in
// every edition, and show what it was meant to hide.
func (e Env) checkChoices(node *Node) error {
	chooser, ok := e.Scope.(Chooser)
	if !ok || len(node.Args) != 2 || !slices.ContainsFunc([]string{"==", "!=", "%in%", "identical"}, node.Is) {
		return nil
	}
	for i, arg := range node.Args {
		name, recase := e.plainName(arg.Node)
		choices := chooser.Choices(name)
		if other := node.Args[1-i].Node; choices != nil && other != nil {
			return e.checkAmong(lists.Map(choices, recase), arg.Node.String(), other)
		}
	}
	return nil
}

// plainName gives the document's name that node stands for, if any, and how node changes its case.
func (e Env) plainName(node *Node) (name string, recase func(string) string) {
	switch {
	case node == nil:
	case node.Kind == Name && !node.Column && e.holder(node.Name).data == nil:
		name = node.Name
	case node.Is("$") && e.Pronoun(node) != "" && e.Pronoun(node) != DataPronoun:
		name = node.Args[1].Node.Name
	case len(node.Args) != 1:
	case node.Is("toupper"):
		name, _ = e.plainName(node.Args[0].Node)
		return name, strings.ToUpper
	case node.Is("("), node.Is("tolower"), node.Is("as.character"):
		return e.plainName(node.Args[0].Node)
	}
	return name, strings.ToLower
}

func (e Env) checkAmong(choices []string, what string, words *Node) error {
	e.Warn = nil // the comparison evaluates them again
	value, _ := e.Eval(words)
	if v, ok := value.(*frame.Vector); ok {
		for i := range v.Len() {
			if !v.IsNA(i) && !slices.Contains(choices, v.String(i)) {
				return diag.Errorf(words.Pos, "%s is never %q; it is one of %s",
					what, v.String(i), strings.Join(choices, ", "))
			}
		}
	}
	return nil
}
