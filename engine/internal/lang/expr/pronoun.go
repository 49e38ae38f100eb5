package expr

import (
	"errors"
	"slices"

	"report/engine/base/diag"
)

// Within a step, a column hides a name of the document. A pronoun says which of the two is meant:
// .data$site is the column, and params$site or .env$site is the document's name.
const (
	DataPronoun   = ".data"
	EnvPronoun    = ".env"
	ParamsPronoun = "params"
)

// Pronoun gives the pronoun that node takes a name from, as in params$site or .env[["site"]], or else "".
// A document that defines `params` for itself keeps it.
func (e Env) Pronoun(node *Node) string {
	if !node.Is("$") && !node.Is("[[") || len(node.Args) != 2 || node.Args[1].Node == nil {
		return ""
	}
	left := node.Args[0].Node
	if left.Kind != Name || !slices.Contains([]string{DataPronoun, EnvPronoun, ParamsPronoun}, left.Name) {
		return ""
	}
	if own, err := e.find(left); own != nil || err != nil {
		return ""
	}
	return left.Name
}

// Reached gives the name that follows the pronoun in node. Between [[ ]] it is computed.
func (e Env) Reached(node *Node) (*Node, error) {
	name := node.Args[1].Node
	if node.Is("$") {
		return name, nil
	}
	text, err := e.EvalVector(name)
	if err != nil {
		return nil, err
	}
	if !text.Coded() || text.Len() != 1 || text.IsNA(0) {
		return nil, diag.Errorf(name.Pos, "%s[[ ]] takes one name, as text", node.Args[0].Node)
	}
	return &Node{Kind: Name, Pos: name.Pos, Name: text.String(0)}, nil
}

func (e Env) throughPronoun(pronoun string, node *Node) (Value, error) {
	name, err := e.Reached(node)
	switch {
	case err != nil:
		return nil, err
	case pronoun == DataPronoun:
		return e.column(name)
	}
	return e.In(nil).lookup(name)
}

func (e Env) column(name *Node) (Value, error) {
	if e.Data == nil {
		return nil, diag.Errorf(name.Pos, "`.data` stands for the columns of a step, a model or a plot; "+
			"here, name the data set, as in d$%s", QuoteName(name.Name))
	}
	return e.Data.Need(name.Name, name.Pos)
}

// lonePronoun explains a pronoun that no name follows, and gives nil for any other name.
func lonePronoun(name string) error {
	switch name {
	case DataPronoun, EnvPronoun, ParamsPronoun:
		return errors.New("a name must follow " + name + ", as in " + name + "$site")
	}
	return nil
}
