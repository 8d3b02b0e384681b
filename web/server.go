// Package web serves acklab's pages, the WebSocket that keeps them live, and the RESP port.
//
// It has the server itself: the table of routes, the guards in front of them, and the answer to an
// error. The handlers and their templates are in internal/stage, internal/course and internal/classroom.
package web

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/acklab/acklab/lessons"
	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/live"
	"github.com/acklab/acklab/sim/share"
	simstage "github.com/acklab/acklab/sim/stage"
	"github.com/acklab/acklab/web/internal/classroom/gradebook"
	"github.com/acklab/acklab/web/internal/classroom/room"
	"github.com/acklab/acklab/web/internal/content"
	"github.com/acklab/acklab/web/internal/gate"
	"github.com/acklab/acklab/web/internal/request"
	"github.com/acklab/acklab/web/internal/socket"
	"github.com/acklab/acklab/web/internal/stage"
	"github.com/acklab/acklab/web/internal/stage/sandboxes"
	"github.com/acklab/acklab/web/internal/stage/stageui"
	"github.com/acklab/acklab/web/internal/store"
	"github.com/acklab/acklab/web/internal/visitor"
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

// DefaultMemory is the [Config.Memory] of a server that is given none.
const DefaultMemory = 1 << 30

const (
	defaultMaxVisitors = 2500
	// guests is the one share of the Redis clients that cannot be told apart. No cookie's secret looks like it.
	guests = "Redis clients with no password"
	// stopWithin is how long requests that are under way have to finish, once the server is told to stop.
	stopWithin = 10 * time.Second
)

// server holds what its handlers share.
type server struct {
	Config
	ctx       context.Context // ends when the server is told to stop
	origin    request.Origin
	respAddr  net.Addr
	content   *content.Current
	store     *store.Store
	auth      *visitor.Auth
	gate      *gate.Gate
	budget    *share.Budget
	sockets   *socket.Server
	sandboxes *sandboxes.Registry
	rooms     *room.Registry
	books     *gradebook.Cache
	metrics   metrics
}

func newServer(ctx context.Context, config Config, origin request.Origin, respAddr net.Addr, db *store.Store) *server {
	config.MaxVisitors = cmp.Or(config.MaxVisitors, defaultMaxVisitors)
	config.Log = cmp.Or(config.Log, slog.New(slog.DiscardHandler))
	s := &server{
		Config: config, ctx: ctx, origin: origin, respAddr: respAddr, store: db,
		content:   &content.Current{},
		auth:      &visitor.Auth{Store: db, Origin: origin},
		gate:      gate.New(config.MaxVisitors),
		budget:    newBudget(cmp.Or(config.Memory, DefaultMemory)),
		sandboxes: &sandboxes.Registry{},
		books:     &gradebook.Cache{Source: db.Gradebook},
	}
	s.metrics = s.newMetrics()
	s.sockets = &socket.Server{Lifetime: ctx, Origin: origin, Open: s.metrics.sockets}
	s.rooms = &room.Registry{Store: db, Backend: config.Backend, Log: config.Log, Content: s.content}
	s.publish(config.Library)
	return s
}

// newBudget returns the part of a server's memory that visitors' runs and sandboxes may keep.
// The rest is for the server's own data, requests under way, and garbage.
func newBudget(memory int64) *share.Budget { return share.NewBudget(memory / 16 * 7) }

// publish makes a library the one that is served.
func (s *server) publish(lib Library) {
	course := cmp.Or(lib.Course, &lessons.Course{})
	s.content.Store(&content.Snapshot{
		ID:       rand.Text(),
		Course:   course,
		Mistakes: lib.Mistakes,
		Catalogue: &stageui.Catalogue{
			Scenarios:  lib.Scenarios,
			Tasks:      lib.Tasks,
			Cases:      content.Cases(course),
			Explorable: stage.Explorable(s.ctx, slices.Concat(lib.Scenarios, lib.Tasks)),
		},
	})
	s.rooms.Reload()
}

// ErrData is wrapped by the error for a [Config.Data] or [Config.Database] that cannot be used.
var ErrData = errors.New("cannot keep progress")

func openStore(ctx context.Context, config Config) (*store.Store, error) {
	db, err := store.Open(ctx, config.Database, config.Data)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrData, err)
	}
	return db, nil
}

// Serve answers browsers on pages and Redis clients on resp, until ctx ends or a listener
// fails. It returns once the requests under way have finished and every sandbox has been removed.
// The program must have called [sim.Main].
func Serve(ctx context.Context, pages, resp net.Listener, config Config) error {
	if err := simstage.Ready(); err != nil {
		return err
	}
	if len(config.Library.Scenarios) == 0 {
		return errors.New("there are no scenarios to serve")
	}
	origin, err := request.ParseOrigin(config.PublicURL)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	db, err := openStore(ctx, config)
	if err != nil {
		if ctx.Err() != nil {
			return nil //nolint:nilerr // it was told to stop, and its database is not to blame
		}
		return err
	}
	defer db.Close()
	link, err := instructorLink(ctx, db, false)
	if err != nil {
		return fmt.Errorf("%w: %w", ErrData, err)
	}
	s := newServer(ctx, config, origin, resp.Addr(), db)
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
		respErr = live.ServeRESP(share.With(ctx, guests, s.budget), resp, s.sandboxes.WithPassword)
	})
	listeners.Go(func() { s.budget.Watch(ctx) })
	s.upkeep()
	listeners.Wait()
	s.sockets.Wait()
	s.sandboxes.Sweep(0)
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
