package expr

import (
	"errors"
	"sync"

	"report/engine/base/diag"
	"report/engine/frame"
)

// Invariants holds the parts of an expression that are the same in every group of a step, such as unique(d$id) in
// filter(id %in% unique(d$id)). Each is evaluated once and hashed once, where once for each group would be quadratic.
type Invariants struct {
	values  map[*Node]Value
	indexes map[*frame.Vector]indexes
	reused  sync.Map // from reuser to reused; a call may do its work on several cores
}

type indexes struct{ ofValues, ofNames func() *frame.Index }

func newIndexes(v *frame.Vector) indexes {
	return indexes{
		ofValues: sync.OnceValue(func() *frame.Index { return frame.NewIndex(v) }),
		ofNames:  sync.OnceValue(func() *frame.Index { return frame.NewIndex(frame.Texts(v.Names...)) }),
	}
}

// errVaries ends the evaluation of what turns out to be no invariant.
var errVaries = errors.New("this differs from group to group")

// InvariantsOf finds the largest parts of node that have a value without the columns of e.Data or random numbers. That
// rules out n() and runif(), and leaves a part that fails or warns to do so in its own place. The parts are tried,
// since their names do not tell: in pull(d, id), `id` is a column of d.
func (e Env) InvariantsOf(node *Node) *Invariants {
	found := &Invariants{values: map[*Node]Value{}, indexes: map[*frame.Vector]indexes{}}
	outside := e.within(enclosing{data: e.Data, varies: true})
	outside.Random, outside.Invariants = nil, found
	var visit func(node *Node)
	visit = func(node *Node) {
		if isLevelsOfName(node) && found.try(e, node) || found.try(outside, node) {
			return
		}
		for i, arg := range node.Args {
			// A name by itself may be no value at all, as with the function in across(), so it is not looked up.
			if arg.Node != nil && (arg.Node.Kind == Apply || isLookedIn(node, i)) {
				visit(arg.Node)
			}
		}
		found.try(outside, node) // it may have lacked only levels, as rev(levels(f)) does
	}
	visit(node)
	return found
}

// isLevelsOfName recognises levels(f). Each group's part of a factor has all the levels of the column.
func isLevelsOfName(node *Node) bool {
	return node.Is("levels") && len(node.Args) == 1 && node.Args[0].Node != nil && node.Args[0].Node.Kind == Name
}

// isLookedIn reports whether argument i of the call may be a table in which values or names are looked up.
func isLookedIn(call *Node, i int) bool {
	return call.Is("%in%") || call.Is("match") || i == 0 && (call.Is("[") || call.Is("[["))
}

// try keeps the value that node has in env, and reports whether it has one.
func (found *Invariants) try(env Env, node *Node) bool {
	warned := false
	env.Warn = func(*diag.Problem) { warned = true }
	value, err := env.Eval(node)
	if err != nil || warned {
		return false
	}
	found.values[node] = value
	if v, ok := value.(*frame.Vector); ok {
		found.indexes[v] = newIndexes(v)
	}
	return true
}

func (e Env) indexesOf(v *frame.Vector) indexes {
	if e.Invariants != nil {
		if known, ok := e.Invariants.indexes[v]; ok {
			return known
		}
	}
	return newIndexes(v)
}

// Match is frame.Match, but hashes an invariant table only once.
func (e Env) Match(x, table *frame.Vector) []int32 { return e.indexesOf(table).ofValues().Match(x) }
