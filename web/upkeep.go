package web

import (
	"context"
	"sync"
	"time"

	"github.com/acklab/acklab/lessons"
	"github.com/acklab/acklab/web/internal/course"
	"github.com/acklab/acklab/web/internal/problem"
	"github.com/acklab/acklab/web/internal/stage/sandboxes"
)

// upkeep does what no request asks for, until the server is told to stop.
func (s *server) upkeep() {
	ctx := problem.WithLog(s.ctx, s.Log)
	var tasks sync.WaitGroup
	tasks.Go(func() { s.followReloads(ctx) })
	tasks.Go(func() { s.logOutages(ctx) })
	tasks.Go(func() { every(ctx, time.Minute, func() { s.scrub(ctx) }) })
	every(ctx, time.Minute, func() {
		s.gate.Sweep()
		s.sandboxes.Sweep(sandboxes.MaxIdle)
		s.books.Sweep()
	})
	tasks.Wait()
}

// every calls do at once, and then after each pause until ctx ends.
func every(ctx context.Context, pause time.Duration, do func()) {
	for ctx.Err() == nil {
		do()
		select {
		case <-time.After(pause):
		case <-ctx.Done():
		}
	}
}

// followReloads publishes each new library, and keeps the marks to the latest.
func (s *server) followReloads(ctx context.Context) {
	for ctx.Err() == nil {
		current, outdated := context.WithCancel(ctx)
		var marks sync.WaitGroup
		marks.Go(func() { s.keepMarks(current, s.content.Load().Course) })
		if next, ok := s.nextLibrary(ctx); ok {
			s.publish(next)
		}
		outdated()
		marks.Wait()
	}
}

// recheckEvery is when marks are looked over again. That catches an answer which was
// being graded just as its exercise changed, and any that could not be graded before.
const recheckEvery = 30 * time.Second

// keepMarks holds the stored marks to a course, until ctx ends.
func (s *server) keepMarks(ctx context.Context, taught *lessons.Course) {
	every(ctx, recheckEvery, func() {
		if err := course.RegradeAll(ctx, s.store, taught); err != nil && ctx.Err() == nil {
			_ = problem.Report(ctx, problem.Prefix("marks were not brought up to date", err))
		}
	})
}

// nextLibrary waits for one that can be served, or for the end of ctx.
func (s *server) nextLibrary(ctx context.Context) (next Library, ok bool) {
	for reloads := s.Reloads; ; {
		select {
		case next, open := <-reloads:
			if !open {
				reloads = nil
			} else if len(next.Scenarios) > 0 {
				return next, true
			}
		case <-ctx.Done():
			return Library{}, false
		}
	}
}

// logOutages writes one line when Redis goes away, and one when it is back.
func (s *server) logOutages(ctx context.Context) {
	away := false
	every(ctx, time.Second, func() {
		switch err := s.Backend.Ping(ctx); {
		case ctx.Err() != nil:
		case err != nil && !away:
			away = true
			s.Log.Warn("Redis is away", "error", err.Error())
		case err == nil && away:
			away = false
			s.Log.Warn("Redis is back")
		}
	})
}

// scrub finishes any deletion that could not wipe the database's files at the time.
func (s *server) scrub(ctx context.Context) {
	if err := s.store.Scrub(ctx); err != nil {
		_ = problem.Report(ctx, problem.Prefix("deleted progress was not wiped from the disk", err))
	}
}
