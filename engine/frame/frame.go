package frame

import (
	"context"
	"slices"
	"sync"

	"report/engine/base/diag"
)

// Column is a named vector that is worked out when it is first used, so that a
// wide file costs only the columns that a document reads.
type Column struct {
	Name   string
	Vector func() *Vector
}

// Col makes a column of a finished vector.
func Col(name string, v *Vector) Column {
	return Column{Name: name, Vector: func() *Vector { return v }}
}

// Lazy makes a column whose vector is computed at most once.
func Lazy(name string, compute func() *Vector) Column {
	return Column{Name: name, Vector: sync.OnceValue(compute)}
}

// Frame is a table of columns with distinct names and one length.
type Frame struct {
	About
	// Sentence is how this frame reads in prose, and Console how R prints it,
	// for the results that have a form of their own. Derived frames have neither.
	Sentence string
	Console  func() string
	// ConsoleContext is set beside a Console that takes long, and can be cancelled.
	ConsoleContext func(context.Context) (string, error)
	// Laid is how a table lays this frame out, where that differs from its columns.
	Laid *Frame
	// Formulas names the rows of a table that has one for each of several models.
	Formulas []string

	columns []Column
	rows    int
	lineage *Lineage
	places  func() []int32
}

// About is what a frame passes on to the frames made from it.
type About struct {
	Source string   // a file's name, or Simulated, or ""
	Groups []string // the columns named in group_by
	Notes  []string // what a table of this frame should say beneath it
	// Account says what of the file was left out, and how the rest was taken, a sentence each.
	Account []string
	// NoteColumn gives, for a note that explains just one column, that column's name.
	NoteColumn map[string]string
	// HeldOut is, in the result of a cross-validation, the model whose held-out predictions `.fitted` holds.
	HeldOut any
	// Survey is set for the rows of a survey whose design was declared.
	Survey *Survey
	// RowNames says that a first column `term` stands for R's row names, as in
	// confint(m), so that columns are counted from the one after it.
	RowNames bool
}

// Simulated is the Source of data drawn at random.
const Simulated = "simulated"

// Lineage stands for a set of rows. Frames that were filtered, sorted or extended
// from one frame share its lineage.
type Lineage struct{ origin string }

// Same reports whether both stand for the same rows.
func (l *Lineage) Same(other *Lineage) bool {
	return l == other || l.origin != "" && l.origin == other.origin
}

// WithOrigin names where new rows came from, so that two readings of one file have the same rows.
func (f *Frame) WithOrigin(origin string) *Frame {
	named := *f
	named.lineage = &Lineage{origin}
	return &named
}

// New makes a frame of new rows. Each column must have that many values.
func New(rows int, columns ...Column) *Frame {
	return &Frame{
		columns: columns, rows: rows, lineage: &Lineage{},
		places: sync.OnceValue(func() []int32 { return Sequence(rows) }),
	}
}

// Of makes a frame as long as its first column.
func Of(columns ...Column) *Frame {
	if len(columns) == 0 {
		return New(0)
	}
	return New(columns[0].Vector().Len(), columns...)
}

// Describe names the type for a message.
func (f *Frame) Describe() string { return "a frame" }

// Rows gives the number of rows.
func (f *Frame) Rows() int { return f.rows }

// Columns gives the columns in order. The caller must not change the slice.
func (f *Frame) Columns() []Column { return slices.Clip(f.columns) }

// Names gives the columns' names in order.
func (f *Frame) Names() []string {
	names := make([]string, len(f.columns))
	for i, column := range f.columns {
		names[i] = column.Name
	}
	return names
}

// Index gives the place of the named column, or -1.
func (f *Frame) Index(name string) int {
	return slices.IndexFunc(f.columns, func(column Column) bool { return column.Name == name })
}

// Get gives the named column, or nil.
func (f *Frame) Get(name string) *Vector {
	if i := f.Index(name); i >= 0 {
		return f.columns[i].Vector()
	}
	return nil
}

// Need gives the named column, or an error at pos that suggests the nearest name.
func (f *Frame) Need(name string, pos diag.Pos) (*Vector, error) {
	if v := f.Get(name); v != nil {
		return v, diag.At(pos, v.Refusal())
	}
	return nil, diag.Unknown(pos, "column", name, f.Names())
}

// Identity tells which rows these are: their lineage, and each row's place in it.
func (f *Frame) Identity() (*Lineage, []int32) { return f.lineage, f.places() }

// WithColumns gives the same rows with these columns in place of the old.
func (f *Frame) WithColumns(columns []Column) *Frame {
	return &Frame{About: f.About, columns: columns, rows: f.rows, lineage: f.lineage, places: f.places}
}

// With gives the same rows with a column added, or replaced where it stands.
func (f *Frame) With(column Column) *Frame {
	columns := slices.Clone(f.columns)
	if i := f.Index(column.Name); i >= 0 {
		columns[i] = column
	} else {
		columns = append(columns, column)
	}
	return f.WithColumns(columns)
}

// Take gives the rows at the given places, which it keeps; a negative place
// gives a row of missing values.
func (f *Frame) Take(places []int32) *Frame {
	columns := make([]Column, len(f.columns))
	for i, column := range f.columns {
		columns[i] = Lazy(column.Name, func() *Vector { return column.Vector().Take(places) })
	}
	taken := f.WithColumns(columns)
	taken.rows, taken.Survey = len(places), f.Survey.Take(places)
	before := f.places
	taken.places = sync.OnceValue(func() []int32 { return gather(before(), places, -1) })
	return taken
}
