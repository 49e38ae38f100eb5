package expr

import (
	"math"
	"slices"
	"strings"

	"report/engine/base/diag"
	"report/engine/base/limit"
	"report/engine/frame"
)

// Eval gives the value of node.
func (e Env) Eval(node *Node) (Value, error) {
	value, err := e.eval(node)
	if err != nil {
		return value, err
	}
	// Whoever asked is about to work on the value, so this one check serves every function and operator.
	switch value := value.(type) {
	case *frame.Vector:
		err = limit.RoomFor(value.Len())
	case *frame.Frame:
		err = limit.RoomFor(value.Rows())
	}
	if err != nil {
		return nil, diag.At(node.Pos, err)
	}
	return value, nil
}

func (e Env) eval(node *Node) (Value, error) {
	if e.Invariants != nil {
		if value := e.Invariants.values[node]; value != nil {
			return value, nil
		}
	}
	switch node.Kind {
	case Literal:
		return node.Value, nil
	case Name:
		return e.lookup(node)
	}
	if err := e.Context.Err(); err != nil {
		return nil, err
	}
	if e.Data != nil && e.Functions.CheckInStep != nil {
		if err := e.Functions.CheckInStep(e, node); err != nil {
			return nil, err
		}
	}
	if err := e.checkChoices(node); err != nil {
		return nil, err
	}
	if isOperator(node.Name) {
		value, err := e.operate(node)
		if err != nil {
			return nil, diag.At(node.Pos, err)
		}
		return value, nil
	}
	function, call, err := e.Bind(node)
	if err != nil {
		return nil, err
	}
	return call.run(function)
}

// EvalVector is Eval for an expression that must give a vector.
func (e Env) EvalVector(node *Node) (*frame.Vector, error) {
	value, err := e.Eval(node)
	return narrow[*frame.Vector](cellsIfTable(value), err, node, "a vector")
}

// EvalFrame is Eval for an expression that must give a frame.
func (e Env) EvalFrame(node *Node) (*frame.Frame, error) {
	value, err := e.Eval(node)
	if framer, ok := value.(Framer); ok {
		return framer.Frame(), nil
	}
	return narrow[*frame.Frame](value, err, node, "a frame")
}

// EvalAs is Eval for an expression that must give a T, which a message calls what.
func EvalAs[T Value](e Env, node *Node, what string) (T, error) {
	value, err := e.Eval(node)
	return narrow[T](value, err, node, what)
}

func narrow[T Value](value Value, err error, node *Node, what string) (T, error) {
	narrowed, ok := value.(T)
	if err == nil && !ok {
		err = diag.Errorf(node.Pos, "%s is needed here, but this is %s", what, value.Describe())
	}
	return narrowed, err
}

func (e Env) lookup(node *Node) (Value, error) {
	if node.Column {
		return e.column(node)
	}
	if value, err := e.find(node); value != nil || err != nil {
		return value, err
	}
	if err := lonePronoun(node.Name); err != nil {
		return nil, diag.At(node.Pos, err)
	}
	var known []string
	if e.Data != nil {
		known = e.Data.Names()
	}
	if e.Scope != nil {
		known = slices.Concat(known, e.Scope.Names())
	}
	if upper := strings.ToUpper(node.Name); constants[upper] != nil && diag.Nearest(node.Name, known) == "" {
		known = []string{upper}
	}
	return nil, diag.Unknown(node.Pos, "name", node.Name, known)
}

// find looks for a name among the columns, then in the document, then among R's own. It gives nil if there is none.
func (e Env) find(node *Node) (Value, error) {
	if step := e.holder(node.Name); step.varies {
		return nil, errVaries
	} else if step.data != nil {
		column := step.data.Get(node.Name)
		return column, diag.At(node.Pos, column.Refusal())
	}
	if e.Scope != nil {
		if value, err := e.Scope.Lookup(node.Name, node.Pos); value != nil || err != nil {
			return value, err
		}
	}
	if value := builtIn(node.Name); value != nil {
		return value, nil
	}
	return nil, nil
}

// builtIn gives R's own variables, which any column or name of the document hides.
func builtIn(name string) *frame.Vector {
	const alphabet = "abcdefghijklmnopqrstuvwxyz"
	switch name {
	case "pi":
		return frame.Doubles(math.Pi)
	case "T", "F":
		return frame.Logicals(name == "T")
	case "letters":
		return frame.Texts(strings.Split(alphabet, "")...)
	case "LETTERS":
		return frame.Texts(strings.Split(strings.ToUpper(alphabet), "")...)
	}
	return nil
}
