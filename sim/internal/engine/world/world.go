// Package world holds the actors of a run, gives them their turns on the
// virtual clock, and applies faults to them. It is single-threaded.
package world

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/acklab/acklab/sim/internal/engine/fate"
	"github.com/acklab/acklab/sim/internal/engine/scenario"
	"github.com/acklab/acklab/sim/internal/redis/backend"
	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
	"github.com/acklab/acklab/sim/internal/redis/sandbox"
)

// maxEvents bounds the time and memory that a world can take until it is renewed.
const maxEvents = 500_000

// Watcher follows a world.
type Watcher interface {
	// Event is called for everything that happens.
	Event(Event)
	// Pause is called between two turns, and before the clock moves. The world
	// is consistent then, and the watcher may act on it before it returns.
	Pause(beforeClockMoves bool)
}

// World is one part of a run: a sandbox, its actors and their ledger.
type World struct {
	Sandbox *sandbox.Sandbox
	Ledger  *fate.Ledger
	// Tolerant makes a mistake in a program end that program and not the world.
	// It suits a run that was given input which its author never foresaw.
	Tolerant bool
	// Supervised leaves restarts to the caller, whatever the actors' own `restart`.
	Supervised bool
	// Saboteur, Host, Shuffle and Launch may be nil. Shuffle changes the order of each
	// round of turns. Launch may stand in for a program's code, or return nil.
	Saboteur Saboteur
	Host     Host
	Shuffle  *rand.Rand
	Launch   func(p *scenario.Program, me string, vars map[string]any) Process

	ctx       context.Context
	sc        *scenario.Scenario
	watcher   Watcher
	actors    []*Actor // in order of appearance
	started   []*Actor // in the order of their turns
	links     map[*sandbox.Conn]*link
	channels  []*Channel
	queues    []string
	idleLimit int64
	events    int
	renewed   int // the count of events at the latest Renew
	err       error
}

// Channel is what was last published to a channel.
type Channel struct {
	Name  string
	Count int // of all its messages
	Sent  []Sent
}

// Sent is a published message.
type Sent struct {
	Payload   string
	Receivers int
}

// How many of the latest queues, channels, and messages of a channel are remembered.
const (
	queuesKept   = 12
	channelsKept = 24
	sentKept     = 6
	payloadKept  = 2000 // bytes
)

// New returns an empty world, which owns store.
func New(ctx context.Context, sc *scenario.Scenario, store backend.Store, watcher Watcher) *World {
	w := &World{ctx: ctx, sc: sc, watcher: watcher, Ledger: fate.New(sc), links: map[*sandbox.Conn]*link{}}
	w.Sandbox = sandbox.New(store, w.observe)
	w.Sandbox.Context, w.Sandbox.Veto = ctx, w.veto
	return w
}

var errLedgerFull = resp.Errorf("OOM acklab limit: a sandbox remembers every message of its scenario's queues, trimmed or not, "+
	"and at most %d MiB of them; use another key, or a new sandbox", fate.MaxBytes>>20)

func (w *World) veto(args []string) resp.Value {
	if w.Ledger.Overflows(args) {
		return errLedgerFull
	}
	return resp.Nil
}

// Size is about how much memory the world takes.
func (w *World) Size() int64 {
	const actorBytes, processBytes, pushBytes = 1 << 10, 16 << 10, 256
	size := w.Sandbox.Size() + w.Ledger.Size() + resp.SizeOf(w.queues...)
	size += int64(actorBytes*len(w.actors) + processBytes*len(w.started) + sentKept*payloadKept*len(w.channels))
	for _, a := range w.started {
		for _, l := range a.links {
			size += int64(l.unread + pushBytes*len(l.inbox))
		}
	}
	return size
}

// Close stops every program and releases the store.
func (w *World) Close() error {
	for _, a := range w.started {
		if a.proc != nil {
			a.proc.Stop()
		}
	}
	return w.Sandbox.Close()
}

// Err says why the world cannot go on: a lost backend, a mistake in a program,
// a limit, or its context's end.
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

// Renew gives a world that lives for long its full number of events again.
func (w *World) Renew() { w.renewed = w.events }

// Now is the number of virtual milliseconds since the world began.
func (w *World) Now() int64 { return w.Sandbox.Now() - sandbox.Epoch }

// Actors returns those that have appeared, in that order.
func (w *World) Actors() []*Actor { return w.actors }

// Channels returns the latest that were published to, oldest first.
func (w *World) Channels() []*Channel { return w.channels }

// Queues returns the latest streams and lists that messages went to or came from, oldest first.
func (w *World) Queues() []string { return w.queues }

// IdleLimit is the largest minimum idle time of any claim so far, or else 60 s.
func (w *World) IdleLimit() int64 {
	if w.idleLimit == 0 {
		return 60_000
	}
	return w.idleLimit
}

// Verdicts returns the fate of every message now.
func (w *World) Verdicts() []fate.Verdict { return w.Ledger.Verdicts(w.Sandbox) }

func (w *World) emit(e Event) {
	if w.events++; w.events-w.renewed > maxEvents {
		w.Abort(fmt.Errorf("the run was stopped after %d events; wait for less time, or let its programs block for longer", maxEvents))
	}
	if w.Sandbox.Err() == nil {
		e.Time = w.Now()
		w.watcher.Event(e)
	}
}

// observe is told of each command that the sandbox runs, even inside EXEC.
func (w *World) observe(conn *sandbox.Conn, args []string, reply resp.Value) {
	l := w.links[conn]
	w.note(l, args, reply, !l.losing)
}

func (w *World) note(l *link, args []string, reply resp.Value, arrived bool) {
	w.Sandbox.Recording.Note(w.Now(), l.actor.Name, args[0], reply)
	if move := w.Ledger.Observe(l.actor.Name, args, reply, arrived); move.Verb != 0 {
		l.moves = append(l.moves, move)
		if move.Verb != fate.Published && !slices.Contains(w.queues, move.Key) {
			w.queues = append(w.queues[max(0, len(w.queues)-queuesKept+1):], move.Key)
		}
	}
	if reply.IsError() {
		return
	}
	switch command.Upper(args[0]) {
	case "PUBLISH", "SPUBLISH":
		w.published(args[1], Sent{resp.Abridge(args[2], payloadKept), int(reply.Int)})
	case "XREADGROUP":
		l.actor.consumer = args[command.ParseRead(args).Group+1]
	case "XCLAIM", "XAUTOCLAIM":
		l.actor.consumer = args[3]
		w.sawIdleLimit(args[4])
	case "XPENDING":
		if len(args) > 4 && strings.EqualFold(args[3], "IDLE") {
			w.sawIdleLimit(args[4])
		}
	}
}

func (w *World) sawIdleLimit(arg string) {
	if ms, err := strconv.ParseInt(arg, 10, 32); err == nil {
		w.idleLimit = max(w.idleLimit, ms)
	}
}

func (w *World) published(name string, sent Sent) {
	i := slices.IndexFunc(w.channels, func(c *Channel) bool { return c.Name == name })
	if i < 0 {
		w.channels = append(w.channels[max(0, len(w.channels)-channelsKept+1):], &Channel{Name: name})
		i = len(w.channels) - 1
	}
	channel := w.channels[i]
	channel.Count++
	channel.Sent = append(channel.Sent[max(0, len(channel.Sent)-sentKept+1):], sent)
}
