package stage

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/web/internal/problem"
	"github.com/acklab/acklab/web/internal/respond"
	"github.com/acklab/acklab/web/internal/socket"
	"github.com/acklab/acklab/web/internal/stage/player"
	"github.com/acklab/acklab/web/internal/stage/stageui"
	"github.com/acklab/acklab/web/internal/store"
	"github.com/acklab/acklab/web/internal/visitor"
)

const (
	// heartbeat is how often the backend is checked, and a live clock is redrawn.
	heartbeat = time.Second
	// idleAfter is how long a page asks for nothing before its source is told.
	idleAfter = 2 * time.Minute

	// After it has drawn a change that it did not ask for, a page rests for at
	// least minRest, and for restFactor times as long as the drawing took. So it
	// takes a bounded share of a busy sandbox's time, however large that grows.
	minRest    = 100 * time.Millisecond
	restFactor = 10
)

// Updates answers the socket of a stage. static/js/socket.js has the other end.
type Updates struct {
	Sockets    *socket.Server
	Backend    *sim.Backend
	FrameTimes prometheus.Observer // gets the seconds that each request takes
}

// Socket carries a page's requests to a source, and sends back the regions that have changed.
func (h *Updates) Socket(open Opener) respond.Handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		h.Sockets.Serve(w, r, func(conn *socket.Conn) {
			ctx := conn.Context()
			u := &updater{
				ctx: ctx, conn: conn, backend: h.Backend, frameTimes: h.FrameTimes,
				open: func() (Source, error) { return open(r.WithContext(ctx)) },
			}
			u.serve()
			if u.source != nil {
				u.source.Close()
			}
		})
		return nil
	}
}

// updater keeps one page up to date.
type updater struct {
	ctx        context.Context
	conn       *socket.Conn
	backend    *sim.Backend
	frameTimes prometheus.Observer
	open       func() (Source, error)

	source   Source // nil until it could be opened
	screen   stageui.Screen
	inOutage bool // the page has been told that Redis is away
}

func (u *updater) serve() {
	var (
		pings, idle    = time.Tick(socket.PingEvery), time.NewTimer(idleAfter)
		beats, resting <-chan time.Time
		message        []byte
		err            error
	)
	socket.NewTask(func() { err = u.send("", u.refresh()) }).Do()
	// A run on embedded Redis has no outage and no clock of its own.
	if u.backend != nil || u.source == nil || u.source.Changed() != nil {
		beats = time.Tick(heartbeat)
	}
	answer := socket.NewTask(func() { err = u.handle(message) })
	for err == nil {
		var changed <-chan struct{}
		if u.source != nil && resting == nil && !u.inOutage {
			changed = u.source.Changed()
		}
		redraw := false
		select {
		case <-u.ctx.Done():
			return
		case message = <-u.conn.Messages():
			answer.Do()
			idle.Reset(idleAfter)
		case <-idle.C:
			if u.source != nil {
				u.source.Idle()
			}
		case <-resting:
			resting = nil
		case <-changed:
			redraw = true
		case <-pings:
			err = u.conn.Ping()
		case <-beats:
			var recovered bool
			recovered, err = u.checkBackend()
			changesByItself := changed != nil && !u.inOutage
			redraw = recovered || changesByItself
		}
		if redraw && err == nil {
			start := time.Now()
			failure := u.refresh()
			resting = time.After(max(minRest, restFactor*time.Since(start)))
			err = u.send("", failure)
		}
	}
}

func (u *updater) refresh() (err error) {
	if u.source != nil {
		return u.source.Refresh()
	}
	u.source, err = u.open()
	return err
}

// checkBackend tells the page when Redis goes away, and reports when it is back.
func (u *updater) checkBackend() (recovered bool, err error) {
	outage := problem.FromEngine(u.backend.Ping(u.ctx))
	if outage != nil && !u.inOutage {
		return false, u.send("", outage)
	}
	return outage == nil && u.inOutage, nil
}

// handle answers one request of the page's.
func (u *updater) handle(message []byte) error {
	start := time.Now()
	defer func() { u.frameTimes.Observe(time.Since(start).Seconds()) }()
	req, err := player.ParseRequest(message)
	if err == nil && (u.source == nil || u.inOutage) {
		err = u.refresh()
	}
	if err == nil {
		err = u.source.Do(req)
	}
	return u.send(req.Op, err)
}

// send brings the page up to date. failure is what went wrong on the way, or nil.
func (u *updater) send(op string, failure error) error {
	if u.ctx.Err() != nil {
		return u.ctx.Err()
	}
	update := stageui.Update{Op: op}
	if u.inOutage = errors.Is(failure, sim.ErrUnavailable); u.inOutage {
		update.Outage = problem.Of(failure).Message // the server logs an outage once, and not for each page
	} else if failure != nil {
		update.Error = problem.Report(u.ctx, failure).Message
	}
	// A presenter whose link has been replaced, or whose class has been deleted, is told that and nothing more.
	if errors.Is(failure, visitor.ErrNotInstructor) || errors.Is(failure, store.ErrGone) {
		update.Final = true
		return errors.Join(failure, u.conn.Write(update))
	}
	if u.source == nil {
		return u.conn.Write(update)
	}
	page := u.source.Page()
	var writing error
	drawing := u.screen.Show(u.ctx, page, func(changed map[string]stageui.Patch) {
		update.Regions, update.Place = changed, new(page.Place())
		writing = u.conn.Write(update)
	})
	if drawing != nil {
		return problem.Report(u.ctx, drawing)
	}
	return writing
}
