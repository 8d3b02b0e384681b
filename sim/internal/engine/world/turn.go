package world

import (
	"github.com/acklab/acklab/sim/internal/engine/fate"
	"github.com/acklab/acklab/sim/internal/engine/program"
	"github.com/acklab/acklab/sim/internal/engine/scenario"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// runnable reports whether a could take a turn now.
func (w *World) runnable(a *Actor) bool {
	switch {
	case a.proc == nil || a.thawAt > w.Now():
		return false
	case a.state == Blocked:
		return a.request.Kind == program.Receive && len(w.link(a, a.request.Conn).inbox) > 0
	case a.state == Spinning:
		return a.spin.stirred(w.Sandbox.Changes())
	}
	return a.state == Running
}

// turn carries out one request of a runnable actor.
func (w *World) turn(a *Actor) {
	request := a.request
	if w.rests(a) || w.sabotaged(a) {
		return
	}
	e := Event{Actor: a.Name, Line: request.Line, Quiet: true}
	switch request.Kind {
	case program.Command:
		w.send(w.link(a, request.Conn), request.Args)
	case program.Work:
		w.programWork(a, request)
	case program.Receive:
		w.receive(a, request)
	case program.Sleep:
		e.Kind, e.Millis = Sleep, request.Millis
		w.emit(e)
		w.wait(a, Sleeping, request.Millis, resp.Nil)
	case program.Print:
		e.Kind, e.Text, e.Quiet = Print, request.Name, a.spin.tedious()
		w.emit(e)
		w.resume(a, resp.Nil)
	case program.Hangup:
		w.hangUp(w.link(a, request.Conn))
		w.resume(a, resp.Nil)
	}
}

// sabotaged reports whether a fault has kept a's request from being made.
func (w *World) sabotaged(a *Actor) bool {
	if w.Saboteur == nil || a.Next() == "" {
		return false
	}
	switch sabotage := w.Saboteur.Before(a, a.Next()); {
	case sabotage == Spare:
		return false
	case sabotage == Sever && a.request.Kind == program.Command:
		a.Drop = scenario.DropRequest
		return false
	default:
		w.strike(a, sabotage)
		return true
	}
}

// strike ends a program by a kill, or by a connection that is not one to Redis.
func (w *World) strike(a *Actor, sabotage Sabotage) {
	switch sabotage {
	case Slay:
		w.Kill(a)
	case Sever:
		w.crash(a, connectionLost)
	}
}

// wait holds a's program for millis, which may be never, and then gives it reply.
func (w *World) wait(a *Actor, state State, millis int64, reply resp.Value) {
	if millis == 0 {
		w.resume(a, reply)
		return
	}
	a.state, a.held, a.wakeAt = state, reply, never
	if millis != never {
		a.wakeAt = w.Now() + millis
	}
	a.spin.waited()
}

func (w *World) programWork(a *Actor, request program.Request) {
	if a.Job == nil {
		w.blunder(a, &program.Error{Line: request.Line, Col: 1, Msg: a.Name + " calls work() but has no job; give it a `job` under `actors`"})
		return
	}
	outcome := w.work(a, request.Name, request.Key, request.Line)
	if outcome == fate.Crashed {
		return
	}
	succeeded := 0
	if outcome != fate.Failed {
		succeeded = 1
		a.spin.worked()
	}
	if sabotage := w.after(a, WorkName); sabotage != Spare {
		w.resumeThen(a, resp.Int(succeeded), sabotage)
	} else {
		w.wait(a, Working, a.Job.Takes, resp.Int(succeeded))
	}
}

// resumeThen lets a program that is to be killed reach its next request, which shows where it died.
func (w *World) resumeThen(a *Actor, reply resp.Value, sabotage Sabotage) {
	if sabotage != Sever {
		w.resume(a, reply)
	}
	if !a.dead() {
		w.strike(a, sabotage)
	}
}

// Work has a Ready actor perform its job for a message. The clock does not move.
func (w *World) Work(a *Actor, name, key string) {
	a.revive()
	w.work(a, name, key, 0)
}

func (w *World) work(a *Actor, name, key string, line int) fate.Outcome {
	outcome := w.Ledger.Work(a.Name, name, key)
	w.Sandbox.Recording.Note(w.Now(), a.Name, name, resp.Status(string(outcome)))
	w.emit(Event{Kind: Work, Actor: a.Name, Line: line, Text: a.Job.Name, Name: name, Outcome: outcome, Quiet: a.spin.tedious()})
	if outcome == fate.Crashed {
		w.crash(a, name+" killed it")
	}
	return outcome
}

func (w *World) receive(a *Actor, request program.Request) {
	l := w.link(a, request.Conn)
	w.Ledger.Listens(a.Name)
	e := Event{Kind: Message, Actor: a.Name, Line: request.Line, Quiet: true}
	switch {
	case len(l.inbox) > 0:
		e.Reply, l.inbox = l.inbox[0], l.inbox[1:]
		l.unread -= messageBytes(e.Reply)
		if channel, payload, ok := published(e.Reply); ok {
			w.Ledger.Took(a.Name, channel, payload)
			e.Moves, e.Quiet = heard(e.Reply), a.spin.tedious()
		}
		a.spin.worked()
		w.emit(e)
		w.resume(a, e.Reply)
	case request.Millis == 0:
		w.emit(e)
		w.resume(a, resp.Nil)
	default:
		e.Kind = Block
		w.emit(e)
		if request.Millis == program.Forever {
			request.Millis = never
		}
		w.wait(a, Blocked, request.Millis, resp.Nil)
	}
}
