package site

import (
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"report/engine"
	"report/engine/internal/document/compose"
)

// fragments finds the Markdown files that are parts of others. A part may be an answer, so it must not become a page
// on the day that its lab is held back or its include is commented out. That is why the files are searched as plain
// text, all of them, and not loaded as documents.
type fragments struct {
	searched map[string]bool   // folders
	partOf   map[string]string // a file that names each; both by their names in messages, the key in lower case
}

// searchAround searches the folder of a file, and those above it in its project.
func (f *fragments) searchAround(file engine.File) {
	if f.searched == nil {
		f.searched, f.partOf = map[string]bool{}, map[string]string{}
	}
	folder := engine.File{Project: file.Project, Path: path.Dir(file.Path)}
	if file.Path == "." || f.searched[folder.Name()] {
		return
	}
	f.searched[folder.Name()] = true
	entries, _ := fs.ReadDir(folder.Project.FS, folder.Path) // a folder that cannot be read has no pages either
	for _, entry := range entries {
		if name := entry.Name(); isMarkdown(name) || compose.IsSpec(name) {
			f.search(engine.File{Project: folder.Project, Path: path.Join(folder.Path, name)})
		}
	}
	f.searchAround(folder)
}

func (f *fragments) search(whole engine.File) {
	text, _ := whole.Text() // what is not text includes nothing
	for _, name := range partsNamedIn(text.Value) {
		part := locatePart(whole, name)
		if key := strings.ToLower(part.Name()); part != whole && f.partOf[key] == "" {
			f.partOf[key] = whole.Name()
			if part.Exists() {
				f.searchAround(part)
			}
		}
	}
}

// locatePart looks beside the file that names a part and then, since its document may be there, in the folders above.
func locatePart(whole engine.File, name string) engine.File {
	in := func(folder string) engine.File {
		return engine.File{Project: whole.Project, Path: path.Join(folder, strings.ReplaceAll(name, `\`, "/"))}
	}
	for folder := whole.Path; folder != "."; {
		if folder = path.Dir(folder); in(folder).Exists() {
			return in(folder)
		}
	}
	return in(path.Dir(whole.Path))
}

var (
	includeShortcode = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\{\{<\s*include\s+["']?(.*?)["']?\s*/?>\}\}`)
	})
	// A spec's `narrative` with the lines of its list, or knitr's `child` and knit_child().
	listOfParts = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\bnarrative["']?\s*:.*(?:\n[ \t#]*-.*|\n[ \t]+.*)*|child\s*[=:(].*`)
	})
	markdownName = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)[^\s"'\[(,:=#-][^\n"'\[(,:=#]*?\.(?:md|markdown|qmd|rmd)\b`)
	})
)

// partsNamedIn lists the files that Markdown or a spec takes in, also within comments.
func partsNamedIn(text string) (names []string) {
	for _, match := range includeShortcode().FindAllStringSubmatch(text, -1) {
		names = append(names, match[1])
	}
	if strings.Contains(text, "narrative") || strings.Contains(text, "child") {
		for _, list := range listOfParts().FindAllString(text, -1) {
			names = append(names, markdownName().FindAllString(list, -1)...)
		}
	}
	return names
}

// whyNoPage says why a file that was not named alone is no page, or gives "" for one that is.
func (f *fragments) whyNoPage(file engine.File, foundInFolder bool) string {
	if whole := f.partOf[strings.ToLower(file.Name())]; whole != "" {
		return "part of " + whole
	}
	if foundInFolder && isMarkdown(file.Path) {
		if text, err := file.Text(); err == nil && !compose.HasFrontMatter(text) {
			return "no front matter"
		}
	}
	return ""
}

// passedOverLines tells the user which files are no pages, and how to make them so.
func (s *search) passedOverLines() (lines []string) {
	if files := slices.Compact(slices.Sorted(slices.Values(s.passedOver))); files != nil {
		lines = append(lines, "passed over "+strings.Join(files, ", ")+
			"; such a file is a page only when it is named alone or listed in course.yaml")
	}
	if files := slices.Compact(slices.Sorted(slices.Values(s.needR))); files != nil {
		named := files[0]
		if len(files) > 1 {
			named += fmt.Sprintf(" and %d more", len(files)-1)
		}
		lines = append(lines, "passed over "+named+"; a folder's .Rmd and .qmd files are built only with --allow-r")
	}
	return lines
}
