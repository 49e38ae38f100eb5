package site

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// reaches reports whether a link in the i-th page finds a page of the plan, or a file that is already in the output
// folder. A link that leaves that folder is taken on trust.
func (r *runner) reaches(i int, link string) bool {
	from := r.pages[i].Name
	target := path.Join(path.Dir(from), link)
	if path.IsAbs(link) || !fs.ValidPath(target) {
		return true
	}
	// A server adds these endings.
	names := []string{target, target + ".html", path.Join(target, "index.html")}
	if slices.ContainsFunc(names, func(name string) bool { return r.planned[name] }) {
		return true
	}
	folder, err := os.OpenRoot(filepath.Clean(strings.TrimSuffix(r.destinations[i].Path(), filepath.FromSlash(from))))
	if err != nil {
		return false
	}
	defer folder.Close()
	return slices.ContainsFunc(names, func(name string) bool {
		info, err := folder.Stat(name)
		return err == nil && !info.IsDir()
	})
}
