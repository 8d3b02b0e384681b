// Package web serves acklab's pages, the WebSocket that keeps them live, and the RESP port.
package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/acklab/acklab/lessons"
	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/live"
	"github.com/acklab/acklab/sim/share"
	"github.com/acklab/acklab/sim/stage"
	"github.com/acklab/acklab/web/internal/gate"
	"github.com/acklab/acklab/web/internal/lab"
	"github.com/acklab/acklab/web/internal/room"
	"github.com/acklab/acklab/web/internal/store"
)

// Library is the scenarios and lessons that a server offers.
type Library struct {
	// Scenarios are offered in this order. There must be at least one.
	Scenarios []*sim.Scenario
	// Tasks are scenarios that are offered as a worker to be written. Each opens with its program called starter.
	Tasks []*sim.Scenario
	// Course may be nil. Its lessons use these Scenarios and Tasks.
	Course *lessons.Course
	// Mistakes are those of files that did not load. The course map shows them.
	Mistakes []error
}

// Config says what to serve, and how.
type Config struct {
	Library Library
	// Reloads, if it is not nil, brings each Library that is to replace the last.
	Reloads <-chan Library

	Backend *sim.Backend
	// Host is a name that browsers may use for the server, besides localhost and IP addresses.
	Host string
	// PublicURL is where browsers reach the server, as in https://lab.example.edu, or "". With https, cookies are secure.
	PublicURL string
	// Database is the URL of a PostgreSQL database for progress and classes, which several servers may share.
	Database string
	// Data is the folder in which they are kept otherwise. With neither they last only until Serve returns, and pages say so.
	Data string
	// MaxVisitors is how many may use the server at once. 0 means 2500.
	MaxVisitors int
	// Memory is the bytes that the server may use, of which visitors' runs and sandboxes get a fair share each.
	// 0 means [DefaultMemory]. Serve leaves the garbage collector alone: give [runtime/debug.SetMemoryLimit] three quarters of this.
	Memory int64
	// Log may be nil. It gets each request at the level Info, and the server's own failures at Warn.
	Log *slog.Logger
	// Ready, if it is not nil, is called once the server is sure to start. On the
	// first start it gets the path of the instructor's link, and later "".
	Ready func(instructorLink string)
}

const (
	defaultMaxVisitors = 2500
	// stopWithin is how long requests that are under way have to finish, once the server is told to stop.
	stopWithin = 10 * time.Second
)

type server struct {
	Config
	ctx      context.Context // ends when the server is told to stop
	edition  atomic.Pointer[edition]
	store    *store.Store
	gate     *gate.Gate
	budget   *share.Budget
	hall     *room.Hall
	lab      lab.Lab
	metrics  metrics
	marking  marking
	respAddr net.Addr
	sockets  sync.WaitGroup
}

// ErrData is wrapped by the error for a [Config.Data] or [Config.Database] that cannot be used.
var ErrData = errors.New("cannot keep progress")

func openStore(ctx context.Context, config Config) (*store.Store, error) {
	kept, err := store.Open(ctx, config.Database, config.Data)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrData, err)
	}
	return kept, nil
}

// Serve answers browsers on pages and Redis clients on resp, until ctx ends or a listener
// fails. It returns once the requests under way have finished and every sandbox has been removed.
// The program must have called [sim.Main].
func Serve(ctx context.Context, pages, resp net.Listener, config Config) (err error) {
	if err := stage.Ready(); err != nil {
		return err
	}
	if len(config.Library.Scenarios) == 0 {
		return errors.New("there are no scenarios to serve")
	}
	if config.PublicURL, err = publicOrigin(config.PublicURL); err != nil {
		return err
	}
	config.MaxVisitors, config.Log = cmp.Or(config.MaxVisitors, defaultMaxVisitors), cmp.Or(config.Log, slog.New(slog.DiscardHandler))
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	kept, err := openStore(ctx, config)
	if err != nil {
		if ctx.Err() != nil {
			return nil //nolint:nilerr // it was told to stop, and its database is not to blame
		}
		return err
	}
	defer kept.Close()
	link, err := instructorLink(ctx, kept, false)
	if err != nil {
		return fmt.Errorf("%w: %w", ErrData, err)
	}
	s := &server{Config: config, ctx: ctx, store: kept, gate: gate.New(config.MaxVisitors), respAddr: resp.Addr()}
	s.budget = newBudget(cmp.Or(config.Memory, DefaultMemory))
	s.hall, s.metrics = &room.Hall{Store: kept, Backend: config.Backend, Log: config.Log, Resolve: s.resolve}, s.newMetrics()
	s.marking = newMarking(kept)
	s.publish(config.Library)
	if config.Ready != nil {
		config.Ready(link)
	}
	s.Log.Info("started", "address", pages.Addr().String(), "backend", s.Backend.String())
	defer s.Log.Info("stopped")

	var listeners sync.WaitGroup
	var pagesErr, respErr error
	listeners.Go(func() {
		defer cancel()
		pagesErr = s.servePages(pages)
	})
	listeners.Go(func() {
		defer cancel()
		respErr = live.ServeRESP(share.With(ctx, guests, s.budget), resp, s.lab.Unlock)
	})
	listeners.Go(func() { s.budget.Watch(ctx) })
	s.tend()
	listeners.Wait()
	s.sockets.Wait()
	s.lab.Sweep(0)
	return errors.Join(pagesErr, respErr)
}

func (s *server) servePages(l net.Listener) error {
	// A browser keeps spare connections on which it has sent nothing, and Shutdown would wait them out.
	var spare sync.Map
	pages := &http.Server{
		Handler:           s.handler(),
		ErrorLog:          slog.NewLogLogger(s.Log.Handler(), slog.LevelError),
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       time.Minute,
		IdleTimeout:       2 * time.Minute,
		ConnState: func(conn net.Conn, state http.ConnState) {
			if state == http.StateNew {
				spare.Store(conn, nil)
			} else {
				spare.Delete(conn)
			}
		},
	}
	pages.RegisterOnShutdown(func() {
		for conn := range spare.Range {
			conn.(net.Conn).Close()
		}
	})
	failure := make(chan error, 1)
	go func() { failure <- pages.Serve(l) }()
	var err error
	select {
	case err = <-failure:
	case <-s.ctx.Done():
	}
	grace, stop := context.WithTimeout(context.WithoutCancel(s.ctx), stopWithin)
	defer stop()
	if pages.Shutdown(grace) != nil {
		_ = pages.Close() // its listener is closed already
	}
	return err
}
