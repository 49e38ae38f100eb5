package expr

import (
	"reflect"
	"slices"

	"report/engine/frame"
)

// reuser is a call and the type of what it prepares.
type reuser struct {
	node *Node
	kind reflect.Type
}

type reused struct {
	inputs []any
	value  any
}

// Reuse gives what prepare makes of some inputs, which must be all that it depends on. In a grouped step, a call that
// has the same inputs as in the last group gets the same result, which it must not change. So work on a pattern, or on
// a factor's thousand levels, is done once and not for every few rows. Inputs are lists of strings, or are compared
// with ==, so that a vector must be the very same.
func Reuse[T any](c *Call, prepare func() T, inputs ...any) T {
	if c.Env.Invariants == nil {
		return prepare()
	}
	all, key := &c.Env.Invariants.reused, reuser{c.Node, reflect.TypeFor[T]()}
	if last, ok := all.Load(key); ok && slices.EqualFunc(last.(reused).inputs, inputs, sameInput) {
		return last.(reused).value.(T)
	}
	value := prepare()
	all.Store(key, reused{slices.Clone(inputs), value})
	return value
}

func sameInput(a, b any) bool {
	if texts, ok := a.([]string); ok {
		return frame.SameLevels(texts, b.([]string))
	}
	return a == b
}
