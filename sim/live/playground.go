// Package live keeps playgrounds: sandboxes whose clock runs by itself, and which real Redis clients can join.
// It is for acklab's own server, and is not promised to other programs.
package live

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"sync"
	"time"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/internal/engine/journal"
	"github.com/acklab/acklab/sim/internal/engine/play"
	"github.com/acklab/acklab/sim/internal/engine/scenario"
	"github.com/acklab/acklab/sim/internal/redis/sandbox"
	"github.com/acklab/acklab/sim/share"
	"github.com/acklab/acklab/sim/stage"
	"github.com/acklab/acklab/sim/words/reason"
)

// maxJump is the longest wait that one action may ask of a sandbox, which
// serves nobody else meanwhile.
const maxJump = time.Hour

// Playground is a run with no script, whose clock keeps pace with the wall's. It
// is safe for concurrent use, and [ServeRESP] opens it to any Redis client.
//
// The wall clock only decides where the clock starts, and how long each wait is. The waits and all else that
// happens are kept as a journal. A sandbox that has rested, or has lost its Redis, is
// rebuilt from that at its next use, and gives [ErrLost] if it does not come out the same.
type Playground struct {
	// Workers are those of the run that it was opened at.
	Workers sim.Workers

	ctx    context.Context
	origin origin
	blank  bool   // it has no scenario
	server string // the settings of a blank one, as a file has them
	usage  usage

	mu       sync.Mutex
	run      *stage.Unscripted // nil while broken
	broken   error             // why there is no run
	lastSize int64             // of the run that was given up
	journal  record
	outbox   outbox
	pace     pace
	timer    *time.Timer
	changed  chan struct{} // nil while nobody waits
}

// origin makes the run on which a playground's journal starts.
type origin func(*sandbox.Recording) (*stage.Unscripted, error)

// Open returns a playground in which a scenario's set-up has run and its actors
// are ready to be started. With a nil scenario it is blank.
//
// Its clock starts at the time of day, unless the scenario names times on its own.
func Open(ctx context.Context, sc *sim.Scenario, backend *sim.Backend) (*Playground, error) {
	if sc == nil {
		return OpenBlank(ctx, nil, backend)
	}
	return setUp(ctx, &Playground{}, *sc.Spec, backend)
}

// OpenBlank returns a playground with no scenario. Its Redis has some settings, as a scenario's `server` would give them.
func OpenBlank(ctx context.Context, settings map[string]string, backend *sim.Backend) (*Playground, error) {
	s := &Playground{blank: true, server: scenario.WriteServer(settings)}
	if s.server == "" {
		return setUp(ctx, s, scenario.Scenario{}, backend)
	}
	read, err := scenario.Parse("settings", []byte(s.server+"title: Settings\nsteps:\n"+noSteps))
	if err != nil {
		return nil, err
	}
	return setUp(ctx, s, scenario.Scenario{Server: read.Server, AboutServer: true}, backend)
}

func setUp(ctx context.Context, s *Playground, spec scenario.Scenario, backend *sim.Backend) (*Playground, error) {
	s.ctx, s.pace = ctx, pace{tick: time.Now()}
	if !spec.NamesTimes {
		s.pace = timeOfDay()
		spec.Epoch = s.pace.tick.UnixMilli()
	}
	return open(s, func(recording *sandbox.Recording) (*stage.Unscripted, error) {
		return stage.SetUp(ctx, &spec, play.Config{Backend: backend.Engine(), Recording: recording})
	})
}

// OpenAt returns a playground that goes on from a frame of a run, on that run's clock, without the rest of its script.
func OpenAt(ctx context.Context, sc *sim.Scenario, opts stage.Options, frame int) (*Playground, error) {
	if opts.Workers.Source != "" {
		return nil, reason.EditIsNotLive
	}
	return open(&Playground{Workers: opts.Workers, ctx: ctx, pace: pace{tick: time.Now()}}, func(recording *sandbox.Recording) (*stage.Unscripted, error) {
		return stage.LeaveAt(ctx, sc, &opts, frame, recording)
	})
}

func open(s *Playground, origin origin) (*Playground, error) {
	s.origin, s.usage.opened = origin, time.Now()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.journal.account = share.Open(s.ctx, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.journal.discard(reason.JournalEvicted)
	})
	if err := s.begin(); err != nil {
		s.journal.account.Close()
		return nil, err
	}
	s.timer = time.AfterFunc(0, func() { _ = s.do(nil) }) // a failure stays in s.broken
	return s, nil
}

// do brings the clock up to date, and then calls change unless it is nil.
func (s *Playground) do(change func() error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.doLocked(change)
}

func (s *Playground) doLocked(change func() error) (err error) {
	if s.broken != nil {
		return s.broken
	}
	// A bug that some input finds must end one sandbox's run, and not the server.
	defer func() {
		if bug := recover(); bug != nil && s.broken == nil {
			s.fail(fmt.Errorf("%w, and undid the last action: %v\n%s", sim.ErrInternal, bug, debug.Stack()))
			err = s.broken
		}
	}()
	w, now := s.run.Player.World, time.Now()
	events := w.Events()
	s.pace.keep(w, now, s.apply)
	if change != nil && w.Err() == nil {
		err = change()
	}
	if w.Err() != nil {
		s.fail(w.Err())
		return s.broken
	}
	if due, ok := w.Clock.Due(); ok && !s.pace.paused() {
		s.timer.Reset(duration(min(due, maxJump.Milliseconds())) - now.Sub(s.pace.tick))
	}
	if w.Events() != events {
		s.announce()
	}
	return err
}

// apply carries out an entry. Clients hear of it only once it is in the journal,
// so whatever they were told is there after a rebuild.
func (s *Playground) apply(e journal.Entry) {
	if s.journal.perform(e, s.run) {
		s.outbox.deliver()
	}
}

// fail hangs up on every client, and gives up the run.
func (s *Playground) fail(err error) {
	r := s.run
	s.run, s.broken, s.lastSize = nil, err, r.Player.Meter.Size()
	s.outbox.withdrawReplies()
	for _, a := range r.Player.World.Actors.All() {
		if a.Client.Peer() != nil {
			a.Client.Disconnect()
		}
	}
	s.outbox.deliver()
	s.timer.Stop()
	_ = r.Player.Close() // what an outage leaves behind is swept when its lease ends
	s.announce()
}

// recovered is do, but it rebuilds a run that is broken, or that turns out to have lost its Redis.
func (s *Playground) recovered(change func() error) error {
	s.usage.mark()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.broken == nil {
		if err := s.doLocked(change); !errors.Is(s.broken, sim.ErrUnavailable) {
			return err
		}
	}
	if err := s.rebuild(); err != nil {
		return err
	}
	return s.doLocked(change)
}

func (s *Playground) announce() {
	if s.changed != nil {
		close(s.changed)
		s.changed = nil
	}
}

// Changed returns a channel that is closed when something next happens, other than the passing of time.
func (s *Playground) Changed() <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.changed == nil {
		s.changed = make(chan struct{})
	}
	return s.changed
}

// Act takes a step, given as in a [stage.Action]. If it cannot be taken, the error says why.
func (s *Playground) Act(fields map[string]string) error {
	return s.recovered(func() error {
		step, err := s.run.Player.Admit(fields)
		if err != nil {
			return err
		}
		if step.Kind == scenario.Wait && duration(step.Millis) > maxJump {
			return reason.WaitTooLong.With("time", scenario.Duration(maxJump.Milliseconds()))
		}
		s.usage.worked.Store(true)
		s.apply(journal.Entry{Kind: journal.Step, Step: &step})
		s.announce()
		return nil
	})
}

// Frame reads the present state back from the backend.
func (s *Playground) Frame() (f stage.Frame, err error) {
	err = s.recovered(func() (err error) {
		f, err = s.run.Frame()
		f.Paused = s.pace.paused()
		return err
	})
	return f, err
}

// History returns what has happened in the sandbox.
func (s *Playground) History() (h stage.History, err error) {
	err = s.recovered(func() (err error) {
		h, err = s.run.History()
		return err
	})
	return h, err
}

// Pause stops the clock, or lets it go on. While it is stopped only actions move it.
func (s *Playground) Pause(paused bool) error {
	return s.recovered(func() error {
		s.pace.pause(paused)
		s.announce()
		return nil
	})
}

// Idle is how long the sandbox has gone without a client, an action or a look.
func (s *Playground) Idle() time.Duration { return s.usage.idle() }

// Untouched reports whether the sandbox has never had a client or an action, so that closing it loses nobody's work.
func (s *Playground) Untouched() bool { return !s.usage.worked.Load() }

// Rest gives up the sandbox's store, unless it has a client or could not be rebuilt.
// Its next use replays the journal.
func (s *Playground) Rest() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.broken == nil && s.usage.clients.Load() == 0 && s.journal.discarded == nil {
		s.fail(reason.Resting)
	}
}

// Close hangs up on every client, and removes what the sandbox holds.
func (s *Playground) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.broken == nil {
		s.fail(reason.Closed)
	}
	s.broken = reason.Closed
	s.journal.discard(reason.Closed)
}

func duration(millis int64) time.Duration { return time.Duration(millis) * time.Millisecond }
