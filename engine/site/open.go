// Package site builds documents from and to the disk: single ones, folders,
// courses and batches.
package site

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"report/engine"
	"report/engine/internal/files/project"
	"report/engine/internal/lang/spec"
)

// Disk opens the files that a user names. Close it when its documents are no longer used.
type Disk struct {
	// Root, if set, is the project root of every document.
	Root string

	projects map[string]opened // by folder
	named    map[string]engine.File
	snapshot project.Snapshot
}

type opened struct {
	project *project.Project
	root    *os.Root
}

// Close releases the project roots.
func (d *Disk) Close() {
	for _, known := range d.projects {
		known.root.Close()
	}
}

// InProject gives a file or a folder as a part of its project: the nearest folder
// above it with course.yaml or .git, and else its own folder.
func (d *Disk) InProject(name string) (engine.File, error) {
	info, err := os.Stat(name)
	if err != nil {
		_, err = Named(name).Stat() // says it better
		return engine.File{}, err
	}
	absolute, err := physical(name)
	if err != nil {
		return engine.File{}, err
	}
	folder := absolute
	if !info.IsDir() {
		folder = filepath.Dir(absolute)
	}
	root := nearestRoot(folder)
	if d.Root != "" {
		if root, err = physical(d.Root); err != nil {
			return engine.File{}, fmt.Errorf("--root: %w", err)
		}
	}
	within, err := filepath.Rel(root, absolute)
	if err != nil || !filepath.IsLocal(within) {
		return engine.File{}, fmt.Errorf(
			"%s is not under --root %s; name a folder that holds both the document and its files", name, d.Root)
	}
	tree, err := d.project(root)
	return engine.File{Project: tree, Path: filepath.ToSlash(within)}, err
}

func physical(name string) (string, error) {
	absolute, err := filepath.Abs(name)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(absolute)
}

func nearestRoot(folder string) string {
	for above := folder; ; above = filepath.Dir(above) {
		for _, marker := range []string{spec.CourseFile, ".git"} {
			if _, err := os.Lstat(filepath.Join(above, marker)); !errors.Is(err, fs.ErrNotExist) {
				return above
			}
		}
		if above == filepath.Dir(above) {
			return folder
		}
	}
}

func (d *Disk) project(folder string) (*project.Project, error) {
	if known, isOpen := d.projects[folder]; isOpen && isAt(known.root, folder) {
		return known.project, nil
	} else if isOpen {
		known.root.Close()
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return nil, err
	}
	here, err := physical(".")
	if err != nil {
		return nil, err
	}
	// Names in messages lead to the file from the working folder, and so serve as paths too.
	show := func(name string) string {
		absolute := filepath.Join(folder, filepath.FromSlash(name))
		relative, err := filepath.Rel(here, absolute)
		if err == nil && (filepath.IsLocal(relative) || len(relative) < len(absolute)) {
			return relative
		}
		return absolute
	}
	if d.projects == nil {
		d.projects = map[string]opened{}
	}
	d.projects[folder] = opened{&project.Project{FS: root.FS(), Show: show, Snapshot: &d.snapshot}, root}
	return d.projects[folder].project, nil
}

// isAt reports whether a root is still the folder of this name. It stays with one that is moved or removed.
func isAt(root *os.Root, folder string) bool {
	held, _ := root.Stat(".")
	named, _ := os.Stat(folder)
	return os.SameFile(held, named)
}

// Named gives a file that the user has named, which may be anywhere.
func Named(name string) engine.File {
	folder := filepath.Dir(name)
	show := func(base string) string { return filepath.Join(folder, base) }
	return engine.File{Project: &project.Project{FS: os.DirFS(folder), Show: show}, Path: filepath.Base(name)}
}

// file is Named, but gives the same File each time, so that a cache knows it.
func (d *Disk) file(name string) engine.File {
	if d.named == nil {
		d.named = map[string]engine.File{}
	}
	if _, known := d.named[name]; !known {
		d.named[name] = Named(name)
		d.named[name].Project.Snapshot = &d.snapshot
	}
	return d.named[name]
}

// DataFiles gives the files of a request's Data.
func (d *Disk) DataFiles(data map[string]string) map[string]engine.File {
	files := map[string]engine.File{}
	for dataSet, name := range data {
		files[dataSet] = d.file(name)
	}
	return files
}

// Load loads the one document that a file, or a folder, stands for.
func (d *Disk) Load(name string) (*engine.Document, error) {
	found, err := d.findOne(name)
	return found.Document, err
}
