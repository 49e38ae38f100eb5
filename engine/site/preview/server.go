// Package preview serves built pages on the loopback interface, and rebuilds
// them as their inputs change.
package preview

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"report/engine"
	"report/engine/site"
)

// Server previews the pages of a request. It serves nothing else from their folder.
type Server struct {
	Disk    *site.Disk
	Request site.Request
	// Built hears of each page that is built, with its problems and warnings.
	Built func(name string, took time.Duration, problems []*engine.Problem)

	watcher *watcher
	cache   engine.Cache
	// home is the name of the working folder, from which the request's paths lead.
	home string

	mutex    sync.Mutex
	pages    []*site.Page
	planErr  error
	views    map[string]*view
	readings map[*site.Page]*reading
	// generation counts the plans, and tells a stale view.
	generation, swept int
	// planned lasts as long as the plan: outdate ends it when the inputs change.
	planned context.Context
	outdate context.CancelFunc
}

// Listen opens a port on the loopback interface; port 0 is any free one.
func Listen(port int) (net.Listener, error) {
	return net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", port))
}

// Serve answers on listener until ctx is done.
func (s *Server) Serve(ctx context.Context, listener net.Listener) (err error) {
	if s.home, err = os.Getwd(); err != nil {
		return err
	}
	if s.watcher, err = newWatcher(s.Request.Paths); err != nil {
		return err
	}
	defer s.watcher.Close()
	s.views, s.outdate = map[string]*view{}, func() {}
	s.replan(ctx)
	server := &http.Server{
		Handler:           http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { s.answer(ctx, w, r) }),
		ReadHeaderTimeout: 10 * time.Second,
	}
	go func() {
		for s.watcher.wait(ctx) {
			s.replan(ctx)
		}
		server.Close()
	}()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// replan reads the documents again. Their pages are built when a browser asks.
func (s *Server) replan(ctx context.Context) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.outdate()
	s.planned, s.outdate = context.WithCancel(ctx)
	s.generation++
	s.pages, s.readings = nil, map[*site.Page]*reading{}
	// A process stays in its working folder when that is moved away, and a copy takes its name.
	if s.planErr = os.Chdir(s.home); s.planErr != nil {
		s.planErr = fmt.Errorf("there is no folder %s; the preview goes on when it is back", s.home)
		return
	}
	var plan *site.Plan
	if plan, s.planErr = s.Disk.Plan(ctx, s.Request); s.planErr == nil {
		s.pages = plan.Pages
		s.watcher.add(plan.Sources())
	}
}

func (s *Server) answer(ctx context.Context, w http.ResponseWriter, r *http.Request) {
	// Another site could reach this port by pointing its own name at 127.0.0.1.
	if host := (&url.URL{Host: r.Host}).Hostname(); !slices.Contains([]string{"localhost", "127.0.0.1", "::1"}, host) {
		http.Error(w, "the preview answers only at localhost", http.StatusForbidden)
		return
	}
	w.Header().Set("Cache-Control", "no-store")
	name := strings.TrimPrefix(r.URL.Path, "/")
	if r.URL.Query().Has("changes") {
		s.stream(ctx, w, r, name)
		return
	}
	if first := s.firstPage(); name == "" && first != "" {
		http.Redirect(w, r, (&url.URL{Path: "/" + first}).String(), http.StatusFound)
		return
	}
	s.awaitLessonsBriefly(r.Context(), name)
	shown := s.view(ctx, name)
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	if shown.isMissing {
		w.WriteHeader(http.StatusNotFound)
	}
	_, _ = w.Write(shown.html()) // a browser that has left needs no answer
}

// firstPage gives the page that the bare address leads to, or "" where it lists them.
func (s *Server) firstPage() string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if len(s.pages) == 1 {
		return s.pages[0].Name
	}
	if index := cmp.Or(s.page("index-"+s.Request.Edition+".html"), s.page("index.html")); index != nil {
		return index.Name
	}
	return ""
}

// stream sends the page's version now, and after each change. The browser reloads when it differs from its own.
// A page that has taken another name sends that instead.
func (s *Server) stream(ctx context.Context, w http.ResponseWriter, r *http.Request, name string) {
	w.Header().Set("Content-Type", "text/event-stream")
	for cmp.Or(ctx.Err(), r.Context().Err()) == nil {
		planned := s.planContext()
		if s.awaitLessons(r.Context(), name); planned.Err() != nil {
			continue
		}
		if renamed := s.newName(name); renamed != "" {
			fmt.Fprintf(w, "event: moved\ndata: %s\n\n", &url.URL{Path: "/" + renamed})
			return
		}
		fmt.Fprintf(w, "retry: 500\ndata: %s\n\n", s.view(ctx, name).Version)
		if http.NewResponseController(w).Flush() != nil {
			return
		}
		select {
		case <-planned.Done():
		case <-r.Context().Done():
		}
	}
}

func (s *Server) planContext() context.Context {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.planned
}
