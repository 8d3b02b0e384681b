package world

import (
	"cmp"
	"math"
	"slices"

	"github.com/acklab/acklab/sim/internal/engine/fate"
	"github.com/acklab/acklab/sim/internal/engine/program"
	"github.com/acklab/acklab/sim/internal/engine/scenario"
	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
	"github.com/acklab/acklab/sim/words/reason"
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

	// The states of a real client that is not Blocked or Killed.
	Connected    State = "connected"
	Disconnected State = "disconnected"
)

// ended reports whether an actor in this state has been started, and has stopped.
func (s State) ended() bool { return s == Killed || s == Crashed || s == Finished }

// never is the time of a timer that is not set.
const never = math.MaxInt64

// Actor is anything that sends commands and does work.
type Actor struct {
	Name        string
	Job         *scenario.Job     // or nil
	Program     *scenario.Program // the one that it last ran or would run, or nil
	Client      *Client           // nil unless a real client has, or had, its name
	Process     *Process          // nil unless it is a real process
	Connections Connections

	Drops   string         // what its next command will lose, or ""
	Cause   error          // of its crash
	Mistake *program.Error // if that was one in its program

	world    *World
	holder   *fate.Holder // nil until it appears
	decl     scenario.Actor
	state    State
	runner   runner
	prepared bool

	wakeAt, thawAt, restartAt int64
}

// State returns what a is doing now, and for how many more milliseconds if that is known.
func (a *Actor) State() (state State, left int64) {
	now := a.world.Now()
	state, until := a.state, min(a.wakeAt, a.restartAt)
	switch {
	case a.thawAt > now:
		state, until = Stalled, a.thawAt
	case a.state == Running && a.runner.spin.spinning:
		state = Spinning
	case !a.runner.running() && a.Connections.Blocked():
		state = Blocked
	}
	if until == never {
		return state, 0
	}
	return state, until - now
}

// Alive reports whether a has been started, and has not stopped since.
func (a *Actor) Alive() bool { return a.state != Idle && !a.state.ended() }

// Line is the line that a's program is at, or where it stopped; 0 if none.
func (a *Actor) Line() int { return a.runner.request.Line }

// Next names the request that a's program is at: a command, [WorkName], a call of the database, or "" for any other.
func (a *Actor) Next() string {
	switch request := &a.runner.request; {
	case request.Kind == program.Work:
		return WorkName
	case request.Kind == program.Database:
		return request.Name
	case request.Kind == program.Command && request.Args != nil:
		return command.Upper(request.Args[0])
	}
	return ""
}

// Prepare shows the program that an actor is going to be started with, unless one was named already.
func (a *Actor) Prepare(p *scenario.Program) {
	if !a.prepared {
		a.prepared, a.Program = true, cmp.Or(p, a.Program)
	}
}

// Start runs a program from its top: p, or if that is nil the actor's own.
// An actor without a program just comes back to life.
func (a *Actor) Start(p *scenario.Program) {
	w := a.world
	a.halt(Idle)
	a.Program, a.Cause, a.Mistake, a.runner.request = cmp.Or(p, a.decl.Program), nil, nil, program.Request{}
	if a.Program == nil {
		if a.Process != nil {
			a.state, a.Process.terminated = Running, false
			a.Process.host.Spawn(a)
		}
		w.emit(Event{Kind: Start, Actor: a.Name})
		return
	}
	w.Clock.putLast(a)
	a.holder.Program = true
	a.runner.coroutine = w.launch(a.Program, program.Env{Me: a.Name, Vars: a.decl.Vars, Now: func() int64 { return w.sc.Epoch + w.Now() }})
	w.emit(Event{Kind: Start, Actor: a.Name, Text: a.Program.Name})
	a.runner.resume(resp.Nil)
}

// Kill stops an actor and closes its connections.
func (a *Actor) Kill() {
	a.halt(Killed)
	a.world.emit(Event{Kind: Kill, Actor: a.Name, Line: a.Line()})
}

// Finish ends a program as if it had reached its end.
func (a *Actor) Finish() {
	a.halt(Finished)
	a.world.emit(Event{Kind: Exit, Actor: a.Name})
}

func (a *Actor) crash(cause error) {
	a.halt(Crashed)
	a.Cause = cause
	a.world.emit(Event{Kind: Crash, Actor: a.Name, Line: a.Line(), Cause: cause})
}

// halt stops a's program or process, and closes its connections.
func (a *Actor) halt(state State) {
	a.runner.stop()
	if a.Process != nil && a.Alive() {
		a.Process.host.Reap(a)
	}
	for _, c := range slices.Clone(a.Connections) {
		c.close()
	}
	a.holder.Died()
	a.state, a.runner.coroutine, a.runner.spin = state, nil, spin{}
	a.wakeAt, a.thawAt, a.restartAt = never, 0, never
	if state.ended() {
		a.Drops = ""
	}
	if a.decl.Restarts && a.world.supervisor == nil && (state == Killed || state == Crashed) {
		// Even with no delay, a program that dies at once must let the clock move.
		a.restartAt = a.world.Now() + max(a.decl.Restart, 1)
	}
}

// Stall freezes an actor for that much of the coming time.
func (a *Actor) Stall(millis int64) {
	a.thawAt = max(a.thawAt, a.world.Now()+millis)
	a.world.emit(Event{Kind: Stall, Actor: a.Name, Line: a.Line(), Millis: millis})
}

// Drop makes an actor lose its next request, or that request's reply.
func (a *Actor) Drop(what string) {
	a.Drops = what
	a.world.emit(Event{Kind: Drop, Actor: a.Name, Text: what})
}

// Ready says why a step cannot speak for an actor now, if it cannot.
func (a *Actor) Ready() error {
	if c := a.Connections.find(forSteps); c != nil && c.conn.Parked() {
		return reason.StillBlocked.With("actor", a.Name, "command", resp.Join(c.args))
	}
	if left := a.thawAt - a.world.Now(); left > 0 {
		return reason.StillStalled.With("actor", a.Name, "time", scenario.Duration(left))
	}
	return nil
}

// Send speaks for an actor that is Ready. typed marks the command's events as
// someone's own. answer is called now or later.
func (a *Actor) Send(args []string, typed bool, answer Answer) {
	a.revive()
	c := a.connection(forSteps)
	c.typed, c.answer = typed, answer
	c.send(args)
}

// Work has a Ready actor attempt its job for a message. The clock does not move.
func (a *Actor) Work(message, key string) {
	a.revive()
	a.attempt(message, key, 0)
}

// revive brings back a killed actor that only steps speak for.
func (a *Actor) revive() {
	if a.Program == nil && a.Client == nil && a.Process == nil {
		a.state, a.restartAt = Idle, never
	}
}

func (a *Actor) attempt(message, key string, line int) fate.Outcome {
	w := a.world
	outcome := a.holder.Work(message, key)
	w.attempts++
	w.Sandbox.Recording.Note(w.Now(), a.Name, message, resp.Status(string(outcome)))
	w.emit(Event{Kind: Work, Actor: a.Name, Line: line, Text: a.Job.Name, Name: message, Key: key, Outcome: outcome, Quiet: a.runner.spin.tedious()})
	if outcome == fate.Crashed {
		a.crash(reason.KilledByMessage.With("message", message))
	}
	return outcome
}
