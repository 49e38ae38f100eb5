// Package project opens the files that a document may read: those under its
// root that are not hidden, however a path or a link leads there.
package project

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"

	"report/engine/base/diag"
	"report/engine/base/limit"
)

var errHidden = errors.New("a document never reads a hidden file")

// Project is a tree of files.
type Project struct {
	FS fs.FS
	// Show gives a file's name as messages have it. Without it, names are paths in FS.
	Show func(name string) string
	// Snapshot, if set, refuses a file that has changed since it was first looked at.
	Snapshot *Snapshot
}

// File is a file that may be read.
type File struct {
	Project *Project
	Path    string // in the project's FS
}

// Name is the file's name in messages.
func (f File) Name() string {
	if f.Project.Show == nil {
		return f.Path
	}
	return f.Project.Show(f.Path)
}

// Beside gives the file that a path written in f leads to, if f may read it.
// It need not exist.
func (f File) Beside(written string) (File, error) {
	if written == "" {
		return File{}, errors.New("a file's name is needed here")
	}
	written = strings.ReplaceAll(written, `\`, "/")
	if strings.Contains(written, "://") {
		return File{}, fmt.Errorf("%s is an address, and a build opens no connection; "+
			"save the file in the project", written)
	}
	other := File{f.Project, path.Join(path.Dir(f.Path), written)}.asStored()
	target, err := followLinks(f.Project.FS, other.Path)
	if err != nil || path.IsAbs(written) || strings.HasPrefix(written, "~/") || strings.Contains(written, ":/") {
		return File{}, fmt.Errorf("%s is outside the project's root, or is not a relative path; "+
			"move it inside, or widen the root with --root", written)
	}
	if isHidden(other.Path, f.Path) || isHidden(target, f.Path) {
		return File{}, fmt.Errorf("%s is hidden (a name on its path starts with a dot), and %w", written, errHidden)
	}
	return other, nil
}

// asStored gives the file under the Unicode form of its name that exists. An editor writes "á" as one character, and a
// Mac may store it as "a" and an accent. The Mac finds the file by either, but a copy of its folder on Linux does not.
func (f File) asStored() File {
	for _, form := range []norm.Form{norm.NFC, norm.NFD} {
		if other := (File{f.Project, form.String(f.Path)}); other != f && !f.Exists() && other.Exists() {
			return other
		}
	}
	return f
}

// isHidden looks only at the part of name that leaves the reader's own folder.
func isHidden(name, reader string) bool {
	parts, own := strings.Split(name, "/"), strings.Split(path.Dir(reader), "/")
	for len(parts) > 1 && len(own) > 0 && parts[0] == own[0] {
		parts, own = parts[1:], own[1:]
	}
	return slices.ContainsFunc(parts, func(part string) bool { return len(part) > 1 && part[0] == '.' })
}

// followLinks gives the path without symbolic links, or an error if it leaves fsys.
func followLinks(fsys fs.FS, name string) (string, error) {
	const mostLinks = 40
	done, rest := ".", strings.Split(name, "/")
	for links := 0; len(rest) > 0; {
		next := path.Join(done, rest[0])
		if !fs.ValidPath(next) || links > mostLinks {
			return "", fs.ErrPermission
		}
		target, err := fs.ReadLink(fsys, next)
		switch {
		case err != nil: // not a link
			done, rest = next, rest[1:]
		case path.IsAbs(target):
			return "", fs.ErrPermission
		default:
			links++
			rest = append(strings.Split(target, "/"), rest[1:]...)
		}
	}
	return done, nil
}

// Stat describes the file, which must be an ordinary one.
func (f File) Stat() (fs.FileInfo, error) {
	info, err := fs.Stat(f.Project.FS, f.Path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("there is no file %s%s", f.Name(), f.nearest())
	case err != nil:
		return nil, fmt.Errorf("cannot read %s: %w", f.Name(), cause(err))
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not an ordinary file", f.Name())
	}
	return info, f.checkVersion(info)
}

// Exists reports whether there is an ordinary file of this name.
func (f File) Exists() bool {
	info, err := fs.Stat(f.Project.FS, f.Path)
	return err == nil && info.Mode().IsRegular()
}

func (f File) nearest() string {
	entries, _ := fs.ReadDir(f.Project.FS, path.Dir(f.Path))
	var names []string
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".") {
			names = append(names, entry.Name())
		}
	}
	if near := diag.Nearest(path.Base(f.Path), names); near != "" {
		return fmt.Sprintf("; did you mean %q?", near)
	}
	return ""
}

// Open opens the file and gives its size.
func (f File) Open() (fs.File, int64, error) {
	info, err := f.Stat()
	if err != nil {
		return nil, 0, err
	}
	file, err := f.Project.FS.Open(f.Path)
	if err != nil {
		return nil, 0, fmt.Errorf("cannot read %s: %w", f.Name(), cause(err))
	}
	return file, info.Size(), nil
}

// Bytes reads the file, if it is within the limit.
func (f File) Bytes(most limit.Limit) ([]byte, error) {
	file, size, err := f.Open()
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if err := most.Check(int(size)); err != nil {
		return nil, fmt.Errorf("%s: %w", f.Name(), err)
	}
	content := make([]byte, size)
	if _, err = io.ReadFull(file, content); err == nil {
		_, err = f.Stat() // it may have changed while it was read
	}
	return content, err
}

// Text reads a file that an author typed, with Unix line ends.
func (f File) Text() (diag.Text, error) {
	// A lesson or a course.yaml is found by its name, and so has not been through Beside.
	if target, err := followLinks(f.Project.FS, f.Path); err == nil && isHidden(target, f.Path) {
		return diag.Text{}, fmt.Errorf("%s is a link to a file that is hidden, and %w", f.Name(), errHidden)
	}
	content, err := f.Bytes(limit.SourceBytes)
	if err != nil {
		return diag.Text{}, err
	}
	content, _, err = transform.Bytes(unicode.BOMOverride(encoding.UTF8Validator), content)
	lines := strings.ReplaceAll(strings.ReplaceAll(string(content), "\r\n", "\n"), "\r", "\n")
	text := diag.Text{Value: lines, Pos: diag.Pos{File: f.Name(), Line: 1, Column: 1}}
	if err != nil {
		firstBad := text.At(len(lines))
		return diag.Text{}, diag.Errorf(firstBad, "this is not UTF-8 text; save the file with that encoding")
	}
	return text, nil
}

// cause strips the operation and the path, which the message already has.
func cause(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}
