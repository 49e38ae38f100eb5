package project

import (
	"fmt"
	"io/fs"
	"os"
	"sync"
)

// Snapshot holds a build of many pages to one version of each file: the one that it first saw. Otherwise a data file
// that is saved during a batch would give some reports the old rows and some the new. The zero value is ready.
type Snapshot struct {
	versions, derived sync.Map // by a file's name
}

// Reset starts another build.
func (s *Snapshot) Reset() {
	s.versions.Clear()
	s.derived.Clear()
}

// checkVersion refuses a file that differs from what the project's snapshot, if it has one, first saw of it.
func (f File) checkVersion(now fs.FileInfo) error {
	if f.Project.Snapshot == nil {
		return nil
	}
	first, _ := f.Project.Snapshot.versions.LoadOrStore(f.Name(), now)
	if !SameVersion(first.(fs.FileInfo), now) {
		return fmt.Errorf("%s changed during the build, so its reports would not agree; build again", f.Name())
	}
	return nil
}

// SameVersion reports whether a file has been neither written nor replaced between two looks at it.
func SameVersion(before, after fs.FileInfo) bool {
	isOnDisk := os.SameFile(before, before) // other file systems give a file no identity
	return before.Size() == after.Size() && before.ModTime().Equal(after.ModTime()) &&
		(!isOnDisk || os.SameFile(before, after))
}

// Derived gives what derive makes of a file: once in a snapshot, and without one afresh. A file has one such meaning.
func Derived[T any](file File, derive func() T) T {
	if file.Project.Snapshot == nil {
		return derive()
	}
	type key struct {
		project *Project
		path    string
	}
	once, _ := file.Project.Snapshot.derived.LoadOrStore(key{file.Project, file.Path}, sync.OnceValue(derive))
	return once.(func() T)()
}
