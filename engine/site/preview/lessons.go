package preview

import (
	"context"
	"time"
)

// A course's index holds the text of its lessons and shows their mistakes, and so needs them all built. With large
// data or R that takes long. So they are built in the background, while other pages are served, and an index that is
// asked for too early comes without them; it reloads when they are ready.

// reading is the building of an index's lessons, for one plan.
type reading struct {
	done chan struct{}
	err  error
}

// awaitLessons waits, if the page is a course's index, until its lessons are built or ctx is done.
func (s *Server) awaitLessons(ctx context.Context, name string) {
	if own := s.startReading(name); own != nil {
		select {
		case <-own.done:
		case <-ctx.Done():
		}
	}
}

// awaitLessonsBriefly spares a small course the reload.
func (s *Server) awaitLessonsBriefly(ctx context.Context, name string) {
	ctx, cancel := context.WithTimeout(ctx, 50*time.Millisecond)
	defer cancel()
	s.awaitLessons(ctx, name)
}

func (s *Server) startReading(name string) *reading {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	index := s.page(name)
	if index == nil || !index.IsIndex() || s.readings[index] != nil {
		return s.readings[index]
	}
	own, planned := &reading{done: make(chan struct{})}, s.planned
	s.readings[index] = own
	go func() {
		defer close(own.done)
		inputs, err := index.ReadLessons(planned, &s.cache)
		s.watcher.add(inputs)
		s.mutex.Lock()
		defer s.mutex.Unlock()
		if own.err = err; s.views[name] != nil {
			s.views[name].generation = 0
		}
	}()
	return own
}
