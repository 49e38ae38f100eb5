package preview

import (
	"context"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"

	"report/engine"
)

// watcher tells when an input changes. It watches folders rather than files, since many editors save by renaming a
// new file over the old. A watch belongs to a folder and not to its name, so all are set anew when a folder comes or
// goes, as when git or a sync tool puts a copy in its place.
type watcher struct {
	*fsnotify.Watcher
	// trees is the folders that are served whole, where any new document counts.
	trees []string

	mutex sync.Mutex
	// paths holds the absolute path of each input and of each folder above it.
	paths map[string]bool
	// folders holds those that are watched for an input, as they were when their watch was set.
	folders map[string]fs.FileInfo
}

func newWatcher(paths []string) (*watcher, error) {
	inner, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	w := &watcher{Watcher: inner, paths: map[string]bool{}}
	for _, path := range paths {
		path, _ = filepath.Abs(path)
		w.trees, w.paths[path] = append(w.trees, path), true
	}
	w.renew()
	return w, nil
}

// renew sets every watch on the folder that has its name at present.
func (w *watcher) renew() {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	for _, folder := range w.WatchList() {
		_ = w.Remove(folder) // it may have gone with its folder
	}
	w.folders = map[string]fs.FileInfo{}
	for _, path := range slices.Collect(maps.Keys(w.paths)) {
		if isLeaf := !isFolder(path) || slices.Contains(w.trees, path); isLeaf {
			w.addPath(path)
		}
	}
	for _, top := range w.trees {
		w.addTree(top)
	}
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func (w *watcher) addTree(top string) {
	// What cannot be listed or watched holds no document that could be built.
	_ = filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		if path != top && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules") {
			return fs.SkipDir
		}
		return w.Add(path)
	})
}

func (w *watcher) add(files []engine.File) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	done := map[engine.File]bool{} // every lesson lists its course's files
	for _, file := range files {
		if done[file] {
			continue
		}
		done[file] = true
		path, _ := filepath.Abs(file.Name())
		w.addPath(path)
		if target, err := filepath.EvalSymlinks(path); err == nil && target != path {
			w.addPath(target)
		}
	}
}

// addPath watches the nearest folder that exists, and so sees the rest being made.
func (w *watcher) addPath(path string) {
	for isWatched := false; path != filepath.Dir(path); path = filepath.Dir(path) {
		w.paths[path] = true
		isWatched = isWatched || w.watch(filepath.Dir(path))
	}
}

func (w *watcher) watch(folder string) bool {
	if w.folders[folder] != nil {
		return true
	}
	info, err := os.Stat(folder)
	if err != nil || w.Add(folder) != nil {
		return false
	}
	w.folders[folder] = info
	return true
}

// hasMoved reports whether a watched folder has lost its name. No event tells when one further up is moved.
func (w *watcher) hasMoved() bool {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	for folder, watched := range w.folders {
		if info, err := os.Stat(folder); err != nil || !os.SameFile(info, watched) {
			return true
		}
	}
	return false
}

// wait reports true once an input has changed and the writing has paused, and false when ctx is done.
func (w *watcher) wait(ctx context.Context) bool {
	const pause, betweenLooks = 10 * time.Millisecond, 500 * time.Millisecond
	var settled <-chan time.Time
	looks, isStale := time.Tick(betweenLooks), false
	for {
		select {
		case <-ctx.Done():
			return false
		case <-settled:
			if isStale {
				w.renew()
			}
			return true
		case <-looks:
			if !isStale && w.hasMoved() {
				settled, isStale = time.After(pause), true
			}
		case <-w.Errors: //nolint:errcheck // whatever the error, events were lost, so anything may have changed
			settled, isStale = time.After(pause), true
		case event, open := <-w.Events:
			if !open {
				return false
			}
			if matters, ofFolder := w.judge(event); matters {
				settled, isStale = time.After(pause), isStale || ofFolder
			}
		}
	}
}

// judge tells whether an event may change a page, and whether it is that of a folder that has come or gone.
func (w *watcher) judge(event fsnotify.Event) (matters, ofFolder bool) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	ofFolder = event.Has(fsnotify.Create) && isFolder(event.Name) ||
		event.Has(fsnotify.Remove|fsnotify.Rename) && w.folders[event.Name] != nil
	isHidden := strings.HasPrefix(filepath.Base(event.Name), ".")
	inTree := !isHidden && slices.ContainsFunc(w.trees, func(tree string) bool {
		return strings.HasPrefix(event.Name, tree+string(filepath.Separator))
	})
	extension := strings.ToLower(filepath.Ext(event.Name))
	mayBeDocument := ofFolder || slices.Contains([]string{".md", ".rmd", ".qmd", ".yaml", ".yml", ""}, extension)
	return w.paths[event.Name] || inTree && mayBeDocument, ofFolder
}
