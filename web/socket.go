package web

import (
	"errors"
	"net/http"
	"time"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/web/internal/player"
	"github.com/acklab/acklab/web/internal/problem"
	"github.com/acklab/acklab/web/internal/store"
	"github.com/acklab/acklab/web/internal/view"
)

const (
	// heartbeat is how often the backend is checked, and a live clock is redrawn.
	heartbeat = time.Second
	// dropAfter is when a run that nobody moves gives up its sandbox. The next request replays it.
	dropAfter = 2 * time.Minute

	// After it has drawn a change that it did not ask for, a page rests for at
	// least minRest, and for restFactor times as long as the drawing took. So it
	// takes a bounded share of a busy sandbox's time, however large that grows.
	minRest    = 100 * time.Millisecond
	restFactor = 10
)

// visit keeps one stage up to date.
type visit struct {
	*line
	server *server
	open   func() (*show, error)
	show   *show // nil until it could be opened
	shown  map[string]string
	away   bool // the page has been told of an outage
}

func (s *server) socket(open opener) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		s.answer(w, r, func(l *line) {
			v := &visit{line: l, server: s, open: func() (*show, error) { return open(r.WithContext(l.ctx)) }}
			if v.serve(); v.show != nil {
				v.show.Close()
			}
		})
	}
}

func (v *visit) serve() {
	beats, pings, unused := time.Tick(heartbeat), time.Tick(pingEvery), time.NewTimer(dropAfter)
	var resting <-chan time.Time
	for err := v.send("", v.refresh()); err == nil; {
		var changed <-chan struct{}
		if v.show != nil && resting == nil && !v.away {
			changed = v.show.Changed()
		}
		redraw := false
		select {
		case <-v.ctx.Done():
			return
		case req := <-v.requests:
			err = v.handle(req)
			unused.Reset(dropAfter)
		case <-unused.C:
			if v.show != nil && v.show.drop != nil {
				v.show.drop()
			}
		case <-resting:
			resting = nil
		case <-changed:
			redraw = true
		case <-pings:
			err = v.ping()
		case <-beats:
			redraw, err = v.watch()
			redraw = redraw || changed != nil && !v.away
		}
		if redraw && err == nil {
			start := time.Now()
			failure := v.refresh()
			resting = time.After(max(minRest, restFactor*time.Since(start)))
			err = v.send("", failure)
		}
	}
}

func (v *visit) refresh() (err error) {
	if v.show != nil {
		return v.show.Refresh()
	}
	v.show, err = v.open()
	return err
}

// watch tells the page when Redis goes away, and reports when it is back.
func (v *visit) watch() (back bool, err error) {
	outage := player.Problem(v.server.Backend.Ping(v.ctx))
	if outage != nil && !v.away {
		return false, v.send("", outage)
	}
	return outage == nil && v.away, nil
}

func (v *visit) handle(req request) error {
	defer func(start time.Time) { v.server.metrics.frameTimes.Observe(time.Since(start).Seconds()) }(time.Now())
	err := req.err
	if err == nil && (v.show == nil || v.away) {
		err = v.refresh()
	}
	if err == nil {
		err = v.show.do(v.ctx, req.Request)
	}
	return v.send(req.Op, err)
}

// send brings the page up to date. failure is what went wrong on the way, or nil.
func (v *visit) send(op string, failure error) error {
	if v.ctx.Err() != nil {
		return v.ctx.Err()
	}
	u := view.Update{Op: op}
	if v.away = errors.Is(failure, sim.ErrUnavailable); v.away {
		u.Outage = problem.Of(failure).Message // the server logs an outage once, and not for each page
	} else if failure != nil {
		u.Error = problem.Report(v.ctx, failure).Message
	}
	// One who is no longer the instructor is told that, and nothing more. So is one whose class has been deleted.
	if errors.Is(failure, errNotInstructor) || errors.Is(failure, store.ErrGone) {
		u.Final = true
		return errors.Join(failure, v.write(u))
	}
	if v.show != nil {
		page := v.show.page()
		regions, err := view.Regions(v.ctx, page, v.shown)
		if err != nil {
			return problem.Report(v.ctx, err)
		}
		u.Regions = view.Changes(v.shown, regions)
		v.shown, u.Place = regions, new(page.Place())
	}
	return v.write(u)
}
