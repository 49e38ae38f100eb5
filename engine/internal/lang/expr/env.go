package expr

import (
	"context"
	"fmt"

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

	// varying is set while invariants are sought: it has the columns that they must not read.
	varying *frame.Frame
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

// In gives the same environment with the columns of data in scope.
func (e Env) In(data *frame.Frame) Env {
	e.Data, e.Invariants = data, nil
	return e
}

// Warnf gives a warning at pos, if anyone listens.
func (e Env) Warnf(pos diag.Pos, format string, args ...any) {
	if e.Warn != nil {
		e.Warn(&diag.Problem{Pos: pos, Message: fmt.Sprintf(format, args...), Warning: true})
	}
}
