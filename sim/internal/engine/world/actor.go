package world

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/acklab/acklab/sim/internal/engine/program"
	"github.com/acklab/acklab/sim/internal/engine/scenario"
	"github.com/acklab/acklab/sim/internal/redis/backend"
	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// State is what an actor is doing.
type State string

// The states of an actor.
const (
	Idle     State = "idle" // it runs no program, or has not been started
	Running  State = "running"
	Blocked  State = "blocked"
	Working  State = "working"
	Sleeping State = "sleeping"
	Spinning State = "spinning"
	Stalled  State = "stalled"
	Killed   State = "killed"
	Crashed  State = "crashed"
	Finished State = "finished"

	// The states of an outside client that is not Blocked or Killed.
	Connected    State = "connected"
	Disconnected State = "disconnected"
)

const never = math.MaxInt64

// Process is a program that is running, as a [program.Process] is.
type Process interface {
	Resume(reply resp.Value) (program.Request, bool)
	Err() error
	Stop()
}

// Actor is a program's process, or a client that steps speak for.
type Actor struct {
	Name    string
	Job     *scenario.Job     // or nil
	Program *scenario.Program // the one that it last ran or would run, or nil
	Drop    string            // what its next command will lose, or ""
	Outside bool              // a real client has, or had, its connection
	Hosted  bool              // it is a real process, which the world's Host runs
	Cause   string            // of its crash
	Mistake *program.Error    // if that was one in its program

	decl     scenario.Actor
	state    State
	proc     Process
	request  program.Request // the next one, or the one that it waits in
	held     resp.Value      // the reply that it gets at wakeAt
	links    []*link
	prepared bool
	consumer string // the name under which it last read a group

	wakeAt, thawAt, restartAt int64
	spin                      spin
}

// Actor returns the actor of that name, which appears if it had not.
func (w *World) Actor(name string) *Actor {
	a := w.peek(name)
	if !slices.Contains(w.actors, a) {
		w.actors = append(w.actors, a)
	}
	return a
}

// peek is Actor for a question about it, which must leave the world as it is.
func (w *World) peek(name string) *Actor {
	if i := slices.IndexFunc(w.actors, func(a *Actor) bool { return a.Name == name }); i >= 0 {
		return w.actors[i]
	}
	a := &Actor{Name: name, state: Idle, wakeAt: never, restartAt: never}
	if decl := w.sc.Actor(name); decl != nil {
		a.decl, a.Job, a.Program = *decl, decl.Job, decl.Program
	}
	return a
}

// Prepare shows the program that an actor is going to be started with, unless one was named already.
func (a *Actor) Prepare(p *scenario.Program) {
	if !a.prepared {
		a.prepared, a.Program = true, cmp.Or(p, a.Program)
	}
}

// State returns what a is doing now, and for how many more milliseconds if that is known.
func (w *World) State(a *Actor) (state State, left int64) {
	state, until := a.state, min(a.wakeAt, a.restartAt)
	switch {
	case a.thawAt > w.Now():
		state, until = Stalled, a.thawAt
	case a.state == Running && a.spin.on:
		state = Spinning
	case a.proc == nil && a.Waits():
		state = Blocked
	}
	if until == never {
		return state, 0
	}
	return state, until - w.Now()
}

// Line is the line that a's program is at, or where it stopped; 0 if none.
func (a *Actor) Line() int { return a.request.Line }

// Next names the request that a's program is at: a command, "work", or "" for any other.
func (a *Actor) Next() string {
	switch {
	case a.request.Kind == program.Work:
		return WorkName
	case a.request.Kind == program.Command && a.request.Args != nil:
		return command.Upper(a.request.Args[0])
	}
	return ""
}

// Subscriptions returns what a hears on all of its connections.
func (a *Actor) Subscriptions() []backend.Subscription {
	var all []backend.Subscription
	for _, l := range a.links {
		all = append(all, l.conn.Subscriptions()...)
	}
	return all
}

// Waits reports whether one of a's connections is in a blocking command.
func (a *Actor) Waits() bool {
	return slices.ContainsFunc(a.links, func(l *link) bool { return l.conn.Parked() })
}

func (a *Actor) dead() bool { return a.state == Killed || a.state == Crashed || a.state == Finished }

// Start runs a program from its top: p, or if that is nil the actor's own.
// An actor without a program just comes back to life.
func (w *World) Start(a *Actor, p *scenario.Program) {
	if p == nil {
		p = a.decl.Program
	}
	w.halt(a, Idle)
	a.Program, a.Cause, a.Mistake, a.request = p, "", nil, program.Request{}
	if p == nil {
		if a.Hosted {
			a.state = Running
		}
		if a.Hosted && w.Host != nil {
			w.Host.Spawn(a)
		}
		w.emit(Event{Kind: Start, Actor: a.Name})
		return
	}
	w.started = append(slices.DeleteFunc(slices.Clone(w.started), func(b *Actor) bool { return b == a }), a)
	if w.Launch != nil {
		a.proc = w.Launch(p, a.Name, a.decl.Vars)
	}
	if a.proc == nil {
		a.proc = p.Code.Start(a.Name, a.decl.Vars)
	}
	w.emit(Event{Kind: Start, Actor: a.Name, Text: p.Name})
	w.resume(a, resp.Nil)
}

// resume answers a's request, and runs its program up to the next one.
func (w *World) resume(a *Actor, reply resp.Value) {
	a.state, a.wakeAt = Running, never
	request, ok := a.proc.Resume(reply)
	if ok {
		a.request = request
		return
	}
	var mistake *program.Error
	switch err := a.proc.Err(); {
	case err == nil:
		a.request = program.Request{}
		w.Retire(a)
	case errors.As(err, &mistake):
		w.blunder(a, mistake)
	default:
		w.crash(a, err.Error())
	}
}

func (w *World) blunder(a *Actor, mistake *program.Error) {
	a.request.Line, a.Mistake = mistake.Line, mistake
	w.crash(a, mistake.Msg)
	if !w.Tolerant {
		w.Abort(a.Program.Locate(mistake))
	}
}

// halt stops a's program and closes its connections.
func (w *World) halt(a *Actor, state State) {
	if a.proc != nil {
		a.proc.Stop()
	}
	if a.Hosted && a.Alive() && w.Host != nil {
		w.Host.Reap(a)
	}
	for _, l := range slices.Clone(a.links) {
		w.hangUp(l)
	}
	w.Ledger.Died(a.Name)
	a.state, a.proc, a.spin = state, nil, spin{}
	a.wakeAt, a.thawAt, a.restartAt = never, 0, never
	if a.dead() {
		a.Drop = ""
	}
	if a.decl.Restarts && !w.Supervised && (state == Killed || state == Crashed) {
		// Even with no delay, a program that dies at once must let the clock move.
		a.restartAt = w.Now() + max(a.decl.Restart, 1)
	}
}

func (w *World) crash(a *Actor, cause string) {
	w.halt(a, Crashed)
	a.Cause = cause
	w.emit(Event{Kind: Crash, Actor: a.Name, Line: a.Line(), Text: cause})
}

// Kill stops an actor and closes its connections.
func (w *World) Kill(a *Actor) {
	w.halt(a, Killed)
	w.emit(Event{Kind: Kill, Actor: a.Name, Line: a.Line()})
}

// Stall freezes an actor for that much of the coming time.
func (w *World) Stall(a *Actor, millis int64) {
	a.thawAt = max(a.thawAt, w.Now()+millis)
	w.emit(Event{Kind: Stall, Actor: a.Name, Line: a.Line(), Millis: millis})
}

// Drop makes an actor lose its next request, or that request's reply.
func (w *World) Drop(a *Actor, what string) {
	a.Drop = what
	w.emit(Event{Kind: Drop, Actor: a.Name, Text: what})
}

// Drops reports whether the actor of that name will lose its next request or reply.
func (w *World) Drops(name string) bool { return w.peek(name).Drop != "" }

// Heal stops a job from failing.
func (w *World) Heal(job *scenario.Job) {
	w.Ledger.Heal(job)
	w.emit(Event{Kind: Heal, Text: job.Name})
}

// Ready says why a step cannot speak for an actor now, if it cannot.
func (w *World) Ready(name string) error {
	a := w.peek(name)
	if l := a.find(byHand); l != nil && l.conn.Parked() {
		return fmt.Errorf("%s is still blocked in %s; move the clock, give it something to read, or kill it", a.Name, resp.Join(l.args))
	}
	if left := a.thawAt - w.Now(); left > 0 {
		return fmt.Errorf("%s is stalled for %s more; move the clock first", a.Name, Duration(left))
	}
	return nil
}

// revive brings back a killed client when a step speaks for it.
func (a *Actor) revive() {
	if a.Program == nil && !a.Outside && !a.Hosted {
		a.state, a.restartAt = Idle, never
	}
}
