package scope

import (
	"fmt"
	"slices"
	"strings"

	"report/engine/base/diag"
	"report/engine/frame"
	"report/engine/internal/files/project"
	"report/engine/internal/files/read"
	"report/engine/internal/lang/expr"
	"report/engine/internal/lang/rcode"
)

// PathOf gives the path by which a script finds a file.
type PathOf func(project.File) string

// Code is the R that defines a name.
type Code struct {
	rcode.Chunk
	Uses []string
	// Frames holds a data set before and after its steps.
	Frames []*frame.Frame
}

// Within gives an environment that has only the given names, so that writing
// R computes nothing that the page did not.
func (r *Resolver) Within(names []string) expr.Env {
	env, _ := r.Trace()
	env.Scope, env.Warn = only{env.Scope, r, names}, nil
	return env
}

type only struct {
	expr.Scope
	resolver *Resolver
	names    []string
}

func (o only) Lookup(name string, at diag.Pos) (expr.Value, error) {
	if !slices.Contains(o.names, name) {
		return nil, nil
	}
	return o.Scope.Lookup(name, at)
}

// Definition gives the expression of a value, or nil for any other name.
func (o only) Definition(name string) (*expr.Node, expr.Env) {
	d, result := o.resolver.set.Get(name), o.resolver.resolved[name]
	if d == nil || result == nil || !slices.Contains(o.names, name) {
		return nil, expr.Env{}
	}
	return d.Value, o.resolver.Within(result.Uses())
}

// fitted is a model, or one for each group.
type fitted interface {
	R(w *rcode.Writer, data string) string
}

// R writes the definition of a name, or gives nil if there is none. The script
// finds a file at the path that pathOf gives.
func (r *Resolver) R(name string, pathOf PathOf) (*Code, error) {
	value, err := r.lookup(name, diag.Pos{})
	if value == nil || err != nil {
		return nil, err
	}
	d, made := r.set.Get(name), r.resolved[name]
	if made == nil || d.Data == nil || made.Input != nil || d.Data.R.Pos.Line > 0 {
		return r.write(name, value, pathOf)
	}
	// Writing a computed data set works out its columns again, for their types. Its code has no path and nothing from
	// R, so it holds for as long as the data set does.
	written := r.Remember("R of "+name+"="+d.Source, d.Name.Pos, func(env expr.Env, result *Result) {
		_, _ = env.Scope.Lookup(name, d.Name.Pos) // which has succeeded above
		result.Value, result.Err = r.write(name, value, pathOf)
	})
	code, _ := written.Value.(*Code)
	return code, written.Err
}

func (r *Resolver) write(name string, value expr.Value, pathOf PathOf) (code *Code, err error) {
	code, d := &Code{}, r.set.Get(name)
	if result := r.resolved[name]; result != nil {
		code.Uses = result.Uses()
	}
	code.Chunk, err = rcode.Write(r.Within(code.Uses), func(w *rcode.Writer) (written string, err error) {
		if d != nil {
			d, _ = d.filled(w.Env) // computing it has done the same
		}
		switch {
		case d == nil || d.Default != nil:
			written = w.Expr(&expr.Node{Value: value})
		case d.Data != nil:
			var source *frame.Frame
			written, source, err = r.dataSetR(w, d, pathOf)
			code.Frames = []*frame.Frame{source, value.(*frame.Frame)}
		case d.Model != nil:
			written = value.(fitted).R(w, w.Frame(d.Model.Data))
		default:
			written = w.Expr(d.Value)
		}
		return rcode.Assign(name, written), err
	})
	return code, err
}

// dataSetR writes a data set's R, and gives the data set as it is before its steps.
func (r *Resolver) dataSetR(w *rcode.Writer, d *Definition, pathOf PathOf) (string, *frame.Frame, error) {
	env := w.Env
	var err error
	if env.Random, err = seeded(env, d.Data.Seed); err != nil {
		return "", nil, err
	}
	source := r.resolved[d.Name.Value].source
	if env.Random != nil {
		seed, _ := Seed(d.Data.Seed) // seeded has read it
		w.Seed(seed)
	}
	code, err := r.sourceR(w, d, pathOf)
	if err != nil {
		return "", nil, err
	}
	pipe, err := d.Data.Steps.Pipe(w.Standing(source, code), env.Functions)
	return w.Frame(pipe), source, err
}

func (r *Resolver) sourceR(w *rcode.Writer, d *Definition, pathOf PathOf) (string, error) {
	file, options, err := r.fileOf(w.Env, d)
	switch {
	case err != nil:
		return "", err
	case file.Project != nil:
		return r.fileR(w, d, file, pathOf(file), options)
	case d.Data.CSV.Pos.Line > 0:
		return read.CSVTextR(w, d.Data.CSV, options)
	case d.Data.From != nil:
		return w.Frame(d.Data.From), nil
	case d.Data.R.Pos.Line > 0 && r.CodeFromR != nil:
		return r.CodeFromR(d.Name.Value), nil
	case d.Data.R.Pos.Line > 0:
		// Braces keep several statements, or an operator, from taking the steps that follow for their own.
		code := strings.TrimSpace(d.Data.R.Value)
		if strings.Contains(code, "\n") || d.Data.Steps != nil {
			code = "{\n  " + rcode.Indent(code) + "\n}"
		}
		return code, nil
	}
	columns, err := Columns(d)
	return w.Expr(columns), err
}

// fileR writes the R that reads a file. That takes a second look at the file, which all reports share.
func (r *Resolver) fileR(
	w *rcode.Writer, d *Definition, file project.File, path string, options read.Options,
) (string, error) {
	key := fmt.Sprintf("R %s %v", d.Name.Value, options)
	result := r.Remember(key, diag.Pos{File: file.Name() + " as " + path}, func(env expr.Env, result *Result) {
		own := &rcode.Writer{}
		code, err := withFile(file, func(opened read.File) (string, error) {
			return read.R(env.Context, own, path, opened, options)
		})
		result.Value, result.Err = rcode.Chunk{Needs: own.Needs, Code: code}, err
		result.Input = r.resolved[d.Name.Value].Input
	})
	chunk := result.Value.(rcode.Chunk)
	w.Use(chunk.Packages...)
	for _, source := range chunk.Defines {
		w.Define(source)
	}
	for _, sentence := range chunk.Departures {
		w.Depart(sentence)
	}
	return chunk.Code, result.Err
}
