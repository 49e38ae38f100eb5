package expr

import (
	"context"
	"fmt"
	"slices"

	"report/engine/base/diag"
	"report/engine/frame"
	"report/engine/internal/stats/random"
)

// Env is where an expression is evaluated. It is passed by value and changed by
// copying. A Value must not keep an Env: values outlive the build that made them.
type Env struct {
	Context   context.Context
	Functions *Library
	Scope     Scope          // the document's names; may be nil
	Data      *frame.Frame   // columns, which hide the document's names; may be nil
	Random    *random.Stream // nil where no seed was given, and a draw is then an error
	Warn      func(*diag.Problem)
	Notes     *Notes // nil unless a table or a figure is being made
	// Invariants, if set, holds values that need not be computed again among these columns.
	Invariants *Invariants
	Quoted     func(Quote) // hears of each inline value; may be nil

	outer []enclosing // the steps that this one lies within, the outermost first
}

// enclosing has the columns of a step that holds another, as mutate does in mutate(k = nrow(filter(e, z > first(id)))).
type enclosing struct {
	data   *frame.Frame
	varies bool // invariants are being sought, and must not read these columns
}

// Quote is a value that a page shows within its text.
type Quote struct {
	Node  *Node
	Value Value
	Text  string // as it reads
}

// Scope gives the values of a document's names.
type Scope interface {
	// Lookup gives nil, nil for a name that is not defined.
	Lookup(name string, at diag.Pos) (Value, error)
	Names() []string
}

// In gives the same environment with the columns of data in scope, before any that already are. With nil, none are.
func (e Env) In(data *frame.Frame) Env {
	if data == nil {
		e.outer = nil
	} else if e.Data != nil {
		e = e.within(enclosing{data: e.Data})
	}
	e.Data, e.Invariants = data, nil
	return e
}

// Beside is In for columns that make no step of their own, as tibble's: n() still counts the rows of the step around.
func (e Env) Beside(data *frame.Frame) Env {
	switch {
	case e.Data != nil:
		return e.In(e.Data.WithColumns(slices.Concat(data.Columns(), e.Data.Columns())))
	case len(e.outer) > 0: // invariants are being sought, and the step's rows are unknown
		return e.within(enclosing{data: data})
	}
	return e.In(data)
}

// within gives an environment with no step of its own, inside the given one.
func (e Env) within(step enclosing) Env {
	e.Data, e.Invariants, e.outer = nil, nil, append(slices.Clip(e.outer), step)
	return e
}

// holder gives the innermost step that has a column of this name, or one without data.
func (e Env) holder(name string) enclosing {
	if e.Data != nil && e.Data.Index(name) >= 0 {
		return enclosing{data: e.Data}
	}
	for _, step := range slices.Backward(e.outer) {
		if step.data.Index(name) >= 0 {
			return step
		}
	}
	return enclosing{}
}

// Warnf gives a warning at pos, if anyone listens.
func (e Env) Warnf(pos diag.Pos, format string, args ...any) {
	if e.Warn != nil {
		e.Warn(&diag.Problem{Pos: pos, Message: fmt.Sprintf(format, args...), Warning: true})
	}
}
