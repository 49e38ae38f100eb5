package preview

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"time"

	"report/engine"
	"report/engine/site"
	"report/templates"
)

// view is what an address shows: the last page that built, under the problems of the latest try.
type view struct {
	page []byte
	templates.Overlay
	// source is the document that has made the page.
	source string
	// built is the page of the plan that it last built from.
	built      *site.Page
	isMissing  bool
	generation int
}

func (v *view) html() []byte { return slices.Concat(v.page, v.HTML()) }

// view gives what an address shows now.
func (s *Server) view(ctx context.Context, name string) *view {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	before := s.views[name]
	if before != nil && before.generation == s.generation {
		return before
	}
	started := time.Now()
	now := s.pageView(ctx, name, cmp.Or(before, &view{}))
	if now == nil {
		now = s.listView(ctx, name)
	}
	now.generation, now.Version = s.generation, fmt.Sprintf("%x", sha256.Sum256(now.html()))
	if now.isMissing { // the last page is kept for its return
		return now
	}
	s.views[name] = now
	if s.Built != nil && (before == nil || before.Version != now.Version) {
		s.Built(name, time.Since(started), now.Problems)
	}
	return now
}

// pageView builds the page that has this name. It gives nil if there is none, unless a mistake may be the reason.
func (s *Server) pageView(ctx context.Context, name string, before *view) *view {
	// A mistake in `format`, `output` or the YAML changes the names of a document's pages, or leaves them none.
	page := cmp.Or(s.page(name), s.find(func(page *site.Page) bool { return page.Source() == before.source }))
	now, output, err := &view{source: before.source, built: before.built}, &engine.Output{}, s.planErr
	if page != nil {
		now.source = page.Source()
		output, err = s.build(ctx, page)
	}
	if now.source == "" || err == nil && s.page(name) == nil {
		return nil
	}
	if err == nil {
		now.built = page
	}
	now.page, now.Problems = output.HTML, append(engine.Problems(err), output.Warnings...)
	switch lessons := s.readings[page]; {
	case err != nil && before.page != nil:
		now.page = before.page // so that the reader keeps their place
	case err != nil:
		now.page, _ = blankPage(name).HTML()
	case lessons != nil && lessons.err != nil:
		now.Problems, now.OfOthers = append(engine.Problems(lessons.err), now.Problems...), true
	}
	return now
}

// newName gives the name of the page that an address showed, if that has changed: a deck leaves its name to the page
// when `format` asks for both.
func (s *Server) newName(name string) string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if shown := s.views[name]; shown != nil && shown.built != nil {
		if page := s.find(shown.built.SameAs); page != nil && page.Name != name {
			return page.Name
		}
	}
	return ""
}

// listView lists the pages, for the bare address or in the place of one that does not exist.
func (s *Server) listView(ctx context.Context, name string) *view {
	list, problems := blankPage("Pages"), []error{s.planErr}
	if name != "" {
		list = blankPage("No such page")
		list.Title, list.Body = "No such page", templates.MissingPage(name)
	}
	for _, page := range s.pages {
		if page.Name == "" {
			_, err := s.build(ctx, page)
			problems = append(problems, err)
			continue
		}
		link := templates.Link{Title: page.Name, URL: (&url.URL{Path: "/" + page.Name}).String()}
		list.Navigation.Lessons = append(list.Navigation.Lessons, templates.Lesson{Link: link})
	}
	now := &view{isMissing: name != ""}
	now.page, _ = list.HTML()
	now.Problems, now.OfOthers = engine.Problems(errors.Join(problems...)), list.Navigation.Lessons != nil
	return now
}

func (s *Server) page(name string) *site.Page {
	return s.find(func(page *site.Page) bool { return name != "" && page.Name == name })
}

func (s *Server) find(isWanted func(*site.Page) bool) *site.Page {
	if i := slices.IndexFunc(s.pages, isWanted); i >= 0 {
		return s.pages[i]
	}
	return nil
}

func (s *Server) build(ctx context.Context, page *site.Page) (*engine.Output, error) {
	const sweepEvery = 20 // saves; a definition that was edited away is dropped by then
	output, err := page.Build(ctx, engine.Options{Cache: &s.cache, Script: templates.PreviewScript()})
	s.watcher.add(output.Inputs)
	if s.generation >= s.swept+sweepEvery {
		s.swept = s.generation
		s.cache.Sweep()
	}
	return output, err
}

func blankPage(title string) *templates.Page {
	return &templates.Page{Lang: "en", PlainTitle: title, Script: templates.PreviewScript()}
}
