package site

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"report/engine/base/diag"
	"report/engine/base/lists"
	"report/engine/internal/document/edition"
)

// A key that is withdrawn from a course must leave the published folder, and nothing else there may be touched. So each
// page that a plain build of a course makes carries its own proof of that: a stamp in its head, with digests of its
// lesson and edition, of its path within the course, and of all its other bytes. A list beside the pages would not do:
// shards would each write part of it, and tools that upload a site skip hidden files.

const (
	headTag     = "<head>\n"
	stampFormat = `<meta name="report-published" content="%16s %16s %16s">` + "\n"
)

type stamp struct{ lesson, place, content string }

func (s stamp) tag() []byte { return fmt.Appendf(nil, stampFormat, s.lesson, s.place, s.content) }

// on gives a page with the stamp, and in it the digest of the page.
func (s stamp) on(html []byte) []byte {
	at := bytes.Index(html, []byte(headTag)) + len(headTag)
	s.content = digest(html)
	return slices.Concat(html[:at], s.tag(), html[at:])
}

func digest(content []byte) string { return fmt.Sprintf("%.8x", sha256.Sum256(content)) }

// release stands for a lesson in the edition that its course publishes.
func (d *document) release() string { return d.releaseOf(d.Edition()) }

func (d *document) releaseOf(edition string) string {
	return digest([]byte(d.Lesson() + " " + edition))
}

// withdrawnReleases stands for the lesson in each edition that shows more than its course publishes.
func (d *document) withdrawnReleases() []string {
	editions := edition.Editions()
	return lists.Map(editions[slices.Index(editions, d.Edition())+1:], d.releaseOf)
}

// isPublished reports whether a plain build of its course would make this page under this name, whatever asked for it.
func (p *Plan) isPublished(ctx context.Context, page *Page, name string) bool {
	d, options := page.document, page.options
	isOwnFormat := options.Format == "" || slices.Contains(d.Formats(), options.Format)
	if d.Lesson() == "" || options.Edition != d.Edition() || !isOwnFormat || p.request.Each != "" {
		return false
	}
	if len(options.Params) == len(page.set) {
		return true
	}
	options.Params = page.set
	plainName, err := d.OutputName(ctx, options, page.set)
	return err == nil && plainName == name
}

// stamped gives the page's HTML as it is written.
func (p *Page) stamped(html []byte) []byte {
	if p.published == "" {
		return html
	}
	return stamp{lesson: p.document.release(), place: digest([]byte(p.published))}.on(html)
}

// stampOf reads the stamp of a file, or gives the zero one.
func stampOf(folder fs.FS, name string) (found stamp) {
	file, err := folder.Open(name)
	if err != nil {
		return stamp{}
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, 512))
	_, head, _ := strings.Cut(string(start), headTag)
	if _, err := fmt.Sscanf(head, stampFormat, &found.lesson, &found.place, &found.content); err != nil {
		return stamp{}
	}
	return found
}

// withdraw removes, from the output of each course, the pages that an earlier plain build published and this one does
// not. It runs before any page is written, so that a key leaves even if the build then fails.
func (p *Plan) withdraw(output string, summary *Summary) error {
	if p.request.Edition != "" {
		return nil
	}
	// Where the plan lacks some pages of a lesson, those of its present edition stay.
	current, incomplete := map[string]bool{}, map[string]bool{}
	for _, page := range p.Pages {
		current[p.destination(page, output, false).Path()] = true
		isNarrowed := p.request.Format != "" || p.request.Each != "" || p.setsParamOf(page.document)
		if page.err != nil || isNarrowed {
			incomplete[page.document.release()] = true
		}
	}
	var problems []error
	for _, g := range p.found.groups {
		if g.index == nil {
			continue
		}
		folder := p.destination(&Page{document: g.index, Name: g.index.folder}, output, false).Path()
		removed := len(summary.Removed)
		problems = append(problems, withdrawFrom(folder, summary, current, incomplete))
		if len(summary.Removed) > removed { // the index has their text
			problems = append(problems, forgetLessons(folder))
		}
	}
	return errors.Join(problems...)
}

func (p *Plan) setsParamOf(d *document) bool { return len(applicable(p, d, p.request.Params)) > 0 }

func withdrawFrom(folder string, summary *Summary, current, incomplete map[string]bool) error {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return nil //nolint:nilerr // nothing is published there, and writing will say what is wrong
	}
	defer root.Close()
	return fs.WalkDir(root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		shown := filepath.Join(folder, filepath.FromSlash(name))
		switch {
		case err != nil, entry.IsDir() && name != "." && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case !entry.Type().IsRegular() || path.Ext(name) != ".html" || current[shown]:
			return nil
		}
		proof := stampOf(root.FS(), name)
		if proof.place != digest([]byte(name)) || incomplete[proof.lesson] {
			return nil
		}
		content, err := root.ReadFile(name)
		if err == nil && digest(bytes.Replace(content, proof.tag(), nil, 1)) != proof.content {
			summary.Warnings = append(summary.Warnings, &diag.Problem{Pos: diag.Pos{File: shown}, Warning: true,
				Message: "the course does not publish this page, but it has been edited; remove it yourself"})
			return nil
		}
		if err = root.Remove(name); err == nil {
			summary.Removed = append(summary.Removed, shown)
		} else if !errors.Is(err, fs.ErrNotExist) { // another shard may have been quicker
			return fmt.Errorf("%s is withdrawn, but cannot be removed: %w", shown, err)
		}
		return nil
	})
}
