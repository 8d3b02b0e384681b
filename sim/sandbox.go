package sim

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/acklab/acklab/sim/internal/sandbox"
	"github.com/acklab/acklab/sim/internal/scenario"
	"github.com/acklab/acklab/sim/internal/share"
	"github.com/acklab/acklab/sim/internal/world"
)

// maxJump is the longest wait that one action may ask of a sandbox, which
// serves nobody else meanwhile.
const maxJump = time.Hour

// Sandbox is a run with no script, whose clock keeps pace with the wall's. It
// is safe for concurrent use, and [ServeRESP] opens it to any Redis client.
//
// The wall clock only decides how long each wait is. The waits and all else that
// happens are kept as a journal. A sandbox that has rested, or has lost its Redis, is
// rebuilt from that at its next use, and gives [ErrLost] if it does not come out the same.
type Sandbox struct {
	ctx    context.Context
	origin func(*sandbox.Recording) (*Run, error) // makes the run on which the journal starts

	// These need no lock, which a busy sandbox holds for long.
	opened   time.Time
	lastUsed atomic.Int64 // a time.Duration since opened
	clients  atomic.Int32
	worked   atomic.Bool

	mu       sync.Mutex
	run      *Run  // nil while broken
	broken   error // why there is no run
	lastSize int64 // of the run that was given up
	journal  journal
	outbox   []delivery
	tick     time.Time // the wall time that the virtual clock stands for; zero while paused
	timer    *time.Timer
	changed  chan struct{} // nil while nobody waits
}

var blank = &Scenario{spec: &scenario.Scenario{}}

// Open returns a sandbox in which a scenario's set-up has run and its actors
// are ready to be started. With a nil scenario it is blank.
func Open(ctx context.Context, sc *Scenario, backend *Backend) (*Sandbox, error) {
	if sc == nil {
		sc = blank
	}
	return open(ctx, func(recording *sandbox.Recording) (*Run, error) {
		r, err := newRun(ctx, sc, Options{Backend: backend, History: true, recording: recording})
		if err == nil {
			r.script(r.sc.Setup())
			r.cast(r.sc.Steps, true)
			r.world.Actor(scenario.You)
		}
		return r, err
	})
}

// OpenAt returns a sandbox that goes on from a frame of a run, without the rest of its script.
func OpenAt(ctx context.Context, sc *Scenario, opts Options, frame int) (*Sandbox, error) {
	if opts.Workers.Source != "" {
		return nil, errors.New("an edited program cannot run in a live sandbox; run it as a client of one")
	}
	opts.History = true
	return open(ctx, func(recording *sandbox.Recording) (*Run, error) {
		opts.recording = recording
		r, err := Start(ctx, sc, opts)
		if err == nil {
			opts.graded = r.replay // so that its trial is not run again for a rebuild
		}
		for more := err == nil; more && r.Index() < frame; {
			more, _ = r.Next()
		}
		return r, err
	})
}

func open(ctx context.Context, origin func(*sandbox.Recording) (*Run, error)) (*Sandbox, error) {
	s := &Sandbox{ctx: ctx, origin: origin, opened: time.Now(), tick: time.Now()}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.journal.account = share.Open(ctx, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.journal.discard(journalEvicted)
	})
	if err := s.begin(); err != nil {
		s.journal.account.Close()
		return nil, err
	}
	s.timer = time.AfterFunc(0, func() { _ = s.do(nil) }) // a failure stays in s.broken
	return s, nil
}

// do brings the clock up to date, and then calls change unless it is nil.
func (s *Sandbox) do(change func() error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.doLocked(change)
}

func (s *Sandbox) doLocked(change func() error) (err error) {
	if s.broken != nil {
		return s.broken
	}
	// A bug that some input finds must end one sandbox's run, and not the server.
	defer func() {
		if bug := recover(); bug != nil && s.broken == nil {
			s.fail(fmt.Errorf("%w, and undid the last action: %v\n%s", ErrInternal, bug, debug.Stack()))
			err = s.broken
		}
	}()
	w, now := s.run.world, time.Now()
	events := w.Events()
	if !s.tick.IsZero() {
		// After the machine has slept, the clock does not race through all of that time.
		elapsed := now.Sub(s.tick).Truncate(time.Millisecond)
		s.tick = s.tick.Add(elapsed)
		if due, ok := w.Due(); elapsed > 0 || ok && due == 0 {
			s.apply(entry{kind: waitEntry, millis: min(elapsed, maxJump).Milliseconds()})
		}
	}
	if change != nil && w.Err() == nil {
		err = change()
	}
	if w.Err() != nil {
		s.fail(w.Err())
		return s.broken
	}
	if due, ok := w.Due(); ok && !s.tick.IsZero() {
		s.timer.Reset(duration(min(due, maxJump.Milliseconds())) - now.Sub(s.tick))
	}
	if w.Events() != events {
		s.announce()
	}
	return err
}

// apply carries out an entry. Clients hear of it only once it is in the journal,
// so whatever they were told is there after a rebuild.
func (s *Sandbox) apply(e entry) {
	if s.journal.perform(e, s.run) {
		s.deliver()
	}
}

// fail hangs up on every client, and gives up the run.
func (s *Sandbox) fail(err error) {
	r := s.run
	s.run, s.broken, s.lastSize = nil, err, r.size()
	s.withdrawReplies()
	for _, a := range r.world.Actors() {
		if a.Peer() != nil {
			r.world.Disconnect(a)
		}
	}
	s.deliver()
	s.timer.Stop()
	_ = r.Close() // what an outage leaves behind is swept when its lease ends
	s.announce()
}

// recovered is do, but it rebuilds a run that is broken, or that turns out to have lost its Redis.
func (s *Sandbox) recovered(change func() error) error {
	s.markUsed()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.broken == nil {
		if err := s.doLocked(change); !errors.Is(s.broken, ErrUnavailable) {
			return err
		}
	}
	if err := s.rebuild(); err != nil {
		return err
	}
	return s.doLocked(change)
}

func (s *Sandbox) markUsed() { s.lastUsed.Store(int64(time.Since(s.opened))) }

func (s *Sandbox) announce() {
	if s.changed != nil {
		close(s.changed)
		s.changed = nil
	}
}

// Changed returns a channel that is closed when something next happens, other than the passing of time.
func (s *Sandbox) Changed() <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.changed == nil {
		s.changed = make(chan struct{})
	}
	return s.changed
}

// Act takes a step, given as in an [Action]. If it cannot be taken, the error says why.
func (s *Sandbox) Act(fields map[string]string) error {
	return s.recovered(func() error {
		step, err := s.run.admit(fields)
		if err != nil {
			return err
		}
		if step.Kind == scenario.Wait && duration(step.Millis) > maxJump {
			return fmt.Errorf("one wait in a live sandbox is at most %s", world.Duration(maxJump.Milliseconds()))
		}
		s.worked.Store(true)
		s.apply(entry{kind: stepEntry, step: &step})
		s.announce()
		return nil
	})
}

// Frame reads the present state back from the backend.
func (s *Sandbox) Frame() (f Frame, err error) {
	err = s.recovered(func() (err error) {
		s.run.scene.shown = moment{loud: s.run.trace.last()}
		s.run.observe(true)
		f, err = s.run.Frame()
		f.Paused = s.tick.IsZero()
		return err
	})
	return f, err
}

// Pause stops the clock, or lets it go on. While it is stopped only actions move it.
func (s *Sandbox) Pause(paused bool) error {
	return s.recovered(func() error {
		if paused {
			s.tick = time.Time{}
		} else if s.tick.IsZero() {
			s.tick = time.Now()
		}
		s.announce()
		return nil
	})
}

// Idle is how long the sandbox has gone without a client, an action or a look.
func (s *Sandbox) Idle() time.Duration {
	if s.clients.Load() > 0 {
		return 0
	}
	return time.Since(s.opened) - time.Duration(s.lastUsed.Load())
}

// Untouched reports whether the sandbox has never had a client or an action, so that closing it loses nobody's work.
func (s *Sandbox) Untouched() bool { return !s.worked.Load() }

var errResting = errors.New("the sandbox is resting")

// Rest gives up the sandbox's store, unless it has a client or could not be rebuilt.
// Its clock stands still until its next use, which replays the journal.
func (s *Sandbox) Rest() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.broken == nil && s.clients.Load() == 0 && s.journal.gap == "" {
		s.fail(errResting)
	}
}

// Close hangs up on every client, and removes what the sandbox holds.
func (s *Sandbox) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.broken == nil {
		s.fail(errClosed)
	}
	s.broken = errClosed
	s.journal.discard(errClosed.Error())
}
