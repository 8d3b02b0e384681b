// Package world holds the actors of a run, gives them their turns on the
// virtual clock, and applies faults to them. It is single-threaded.
//
// An [Actor] is one of four things, and the world follows each in the same way: a client that steps
// speak for, a scenario's program, a real [Client] of a playground, or a real [Process] under grading.
package world

import (
	"context"
	"slices"
	"strings"

	"github.com/acklab/acklab/sim/internal/engine/fate"
	"github.com/acklab/acklab/sim/internal/engine/program"
	"github.com/acklab/acklab/sim/internal/engine/scenario"
	"github.com/acklab/acklab/sim/internal/redis/backend"
	"github.com/acklab/acklab/sim/internal/redis/resp"
	"github.com/acklab/acklab/sim/internal/redis/sandbox"
	"github.com/acklab/acklab/sim/words/reason"
)

// maxEvents bounds the time and memory that a world can take until it is renewed.
const maxEvents = 500_000

// innerKept is the most commands of one EXEC or Lua script that an event tells of.
const innerKept = 64

// Watcher follows a world.
type Watcher interface {
	// Event is called for everything that happens.
	Event(Event)
	// Pause is called between two turns, and before the clock moves. The world
	// is consistent then, and the watcher may act on it before it returns.
	Pause(beforeClockMoves bool)
}

// Launcher starts a program.
type Launcher func(*scenario.Program, program.Env) program.Process

// AsWritten is the Launcher that runs each program as its scenario has it, and in Go where there is a choice.
func AsWritten(p *scenario.Program, env program.Env) program.Process {
	return p.In(program.Go).Start(env)
}

// World is one part of a run: a sandbox, its actors and their ledger.
type World struct {
	Sandbox  *sandbox.Sandbox
	Ledger   *fate.Ledger
	Actors   Actors
	Clock    Clock
	Redis    Redis
	Activity Activity

	ctx         context.Context
	sc          *scenario.Scenario
	watcher     Watcher
	launch      Launcher
	supervisor  Supervisor // or nil
	connections map[*sandbox.Conn]*connection
	events      int
	attempts    uint64 // at work
	commits     uint64 // to the database outside Redis
	renewedAt   int    // the count of events at the latest Renew
	err         error
}

// New returns an empty world, which owns store.
func New(ctx context.Context, sc *scenario.Scenario, store backend.Store, watcher Watcher, launch Launcher) *World {
	w := &World{ctx: ctx, sc: sc, watcher: watcher, launch: launch, Ledger: fate.New(sc), connections: map[*sandbox.Conn]*connection{}}
	w.Actors.world, w.Clock.world, w.Redis.world = w, w, w
	w.Sandbox = sandbox.New(store, sc.Epoch, w.observe)
	w.Sandbox.Context, w.Sandbox.Veto = ctx, w.veto
	return w
}

var errLedgerFull = resp.Errorf("OOM acklab limit: %v", reason.TooManyMessages.With("mib", fate.MaxBytes>>20))

func (w *World) veto(args []string) resp.Value {
	if w.Ledger.Messages.Overflows(args) {
		return errLedgerFull
	}
	return resp.Nil
}

// observe is told of each command that the sandbox runs, even inside EXEC.
func (w *World) observe(conn *sandbox.Conn, args []string, reply resp.Value) {
	c := w.connections[conn]
	if c == nil {
		return // it is no actor's, and only reads
	}
	c.note(args, reply, !c.losesReply)
	if w.supervisor != nil && c.args != nil && !strings.EqualFold(args[0], c.args[0]) && len(c.inner) < innerKept {
		c.inner = append(c.inner, Ran{slices.Clone(args), reply})
	}
}

// Size is about how much memory the world takes.
func (w *World) Size() int64 {
	const actorBytes, programBytes, pushBytes = 1 << 10, 16 << 10, 256
	size := w.Sandbox.Size() + w.Ledger.Size() + w.Activity.size()
	size += int64(actorBytes*len(w.Actors.all) + programBytes*len(w.Clock.order))
	for _, a := range w.Clock.order {
		for _, c := range a.Connections {
			size += int64(c.unread + pushBytes*len(c.inbox))
		}
	}
	return size
}

// Close stops every program and releases the store.
func (w *World) Close() error {
	for _, a := range w.Clock.order {
		a.runner.stop()
	}
	return w.Sandbox.Close()
}

// Err says why the world cannot go on: a lost backend, a limit, its context's end, or an Abort.
func (w *World) Err() error {
	if w.err == nil {
		w.err = w.Sandbox.Err()
	}
	if w.err == nil {
		w.err = w.ctx.Err()
	}
	return w.err
}

// Abort makes err the world's Err, so that every loop in it ends.
func (w *World) Abort(err error) {
	if w.Err() == nil {
		w.err = err
	}
}

// Events counts what has happened.
func (w *World) Events() int { return w.events }

// Changes grows with all that changes Redis or the outside world. Polls that find nothing leave it alone.
func (w *World) Changes() uint64 { return w.visibleChanges() + w.attempts }

// visibleChanges counts those that another program could read.
func (w *World) visibleChanges() uint64 { return w.Sandbox.Changes() + w.commits + w.Redis.changes }

// Renew gives a world that lives for long its full number of events again.
func (w *World) Renew() { w.renewedAt = w.events }

// Now is the number of virtual milliseconds since the world began.
func (w *World) Now() int64 { return w.Sandbox.Now() - w.sc.Epoch }

// Verdicts returns the fate of every message now.
func (w *World) Verdicts() []fate.Verdict { return w.Ledger.Verdicts(w.Sandbox) }

// Heal stops a job from failing.
func (w *World) Heal(job *scenario.Job) {
	w.Ledger.Heal(job)
	w.emit(Event{Kind: Heal, Text: job.Name})
}

// Abandon tells each step whose command is still parked that no reply will come.
func (w *World) Abandon() {
	for _, a := range w.Actors.all {
		if c := a.Connections.find(forSteps); c != nil {
			c.finish(resp.Nil, false)
		}
	}
}

func (w *World) emit(e Event) {
	if w.events++; w.events-w.renewedAt > maxEvents {
		w.Abort(reason.TooManyEvents.With("count", maxEvents))
	}
	if w.Sandbox.Err() == nil {
		e.Time = w.Now()
		w.watcher.Event(e)
	}
}

// deliver hands out the replies of parked commands, and the published messages.
func (w *World) deliver() {
	for _, woken := range w.Sandbox.Woken() {
		if c := w.connections[woken.Conn]; c != nil {
			c.answered(Reply, woken.Reply, woken.Reply.IsNil())
		}
	}
	for _, a := range w.Actors.all {
		for _, c := range a.Connections {
			c.takePushes()
		}
		if slices.ContainsFunc(a.Connections, (*connection).overflowed) {
			a.crash(reason.TooMuchUnread.With("mib", sandbox.MaxInbox>>20))
		}
	}
}
