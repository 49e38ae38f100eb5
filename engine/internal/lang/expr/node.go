// Package expr parses R's expressions and evaluates them over vectors and frames.
// It knows the operators; it is handed every function.
package expr

import (
	"slices"

	"report/engine/base/diag"
	"report/engine/frame"
)

// Value is what an expression gives: a *frame.Vector, a *frame.Frame, Null, or
// a type that a function makes, such as a model.
type Value interface {
	// Describe names the type for a message: "a frame".
	Describe() string
}

// Null is R's NULL.
type Null struct{}

// Describe names the type for a message.
func (Null) Describe() string { return "NULL" }

// Fielder is a value other than a frame that `$` can look into.
type Fielder interface {
	Field(name string) (Value, error)
}

// Printer is a value that knows how R's console prints it.
type Printer interface {
	Console() string
}

// Framer is a value that can stand in for a frame, as table(a, b) can.
type Framer interface {
	Frame() *frame.Frame
}

// NodeKind tells the forms of expression apart.
type NodeKind uint8

// The forms.
const (
	Literal NodeKind = iota // Value
	Name                    // Name
	Apply                   // Name applied to Args
)

// Node is a parsed expression. As in R, an operator is a function applied to its
// operands: "+", "~", "%in%", "$", "[", "[[" and "(" are Names of Apply nodes,
// and `d |> f(x)` is f(d, x) with Piped set. Nodes are not changed after parsing.
type Node struct {
	Kind  NodeKind
	Pos   diag.Pos
	Name  string
	Value Value
	Args  []Arg
	Piped bool
	// Column marks a Name that was written .data$name. It is a column wherever a plain name can be one, and never
	// a name of the document.
	Column bool
}

// Arg is an argument. Node is nil for an empty one, as in d[1, ].
type Arg struct {
	Name string
	Pos  diag.Pos
	Node *Node
}

// Is reports whether n applies the named function or operator.
func (n *Node) Is(function string) bool { return n != nil && n.Kind == Apply && n.Name == function }

// Renamed gives n with one name in the place of some others, except after `$` and
// within a one-sided formula, whose names are its own. Parts without those names are not copied,
// so that they are still known as invariants.
func (n *Node) Renamed(to string, from ...string) *Node {
	isOld := func(name string) bool { return slices.Contains(from, name) }
	if n.Is("~") && len(n.Args) == 1 || !slices.ContainsFunc(n.Names(), isOld) {
		return n
	}
	renamed := *n
	if n.Kind == Name && !n.Column {
		renamed.Name = to
	}
	renamed.Args = slices.Clone(n.Args)
	for i, arg := range n.Args {
		if i == 0 || !n.Is("$") {
			renamed.Args[i].Node = arg.Node.Renamed(to, from...)
		}
	}
	return &renamed
}

// Names lists the names that an expression reads, each once, in order.
func (n *Node) Names() []string {
	var names []string
	var visit func(*Node)
	visit = func(node *Node) {
		switch {
		case node == nil:
		case node.Kind == Name && !slices.Contains(names, node.Name):
			names = append(names, node.Name)
		case node.Is("$"):
			visit(node.Args[0].Node)
		default:
			for _, arg := range node.Args {
				visit(arg.Node)
			}
		}
	}
	visit(n)
	return names
}
