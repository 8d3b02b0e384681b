package world

import (
	"slices"

	"github.com/acklab/acklab/sim/internal/engine/fate"
	"github.com/acklab/acklab/sim/internal/engine/scenario"
	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// Host runs the real processes of hosted actors. Its methods must not block, or call the world.
type Host interface {
	// Spawn is called each time that a is started.
	Spawn(a *Actor)
	// Reap is called when a stops, before its connections are closed.
	Reap(a *Actor)
}

// Outsource makes a, which has a job, a real process with any number of
// connections. It takes no turns: its requests come through Command and Perform.
func (w *World) Outsource(a *Actor) {
	a.Hosted, a.Program, a.decl.Program = true, nil, nil
	w.Ledger.Concurrent(a.Name)
}

// Alive reports whether a has been started, and has not stopped since.
func (a *Actor) Alive() bool { return a.state != Idle && !a.dead() }

func (l *link) hosted() bool { return l.number <= firstHosted }

// Attach opens connection n, counted from 0, of a hosted actor.
func (w *World) Attach(a *Actor, n int, peer Peer) { w.link(a, firstHosted-n).peer = peer }

// Detach closes that connection, if it is still open.
func (w *World) Detach(a *Actor, n int) {
	if l := a.find(firstHosted - n); l != nil {
		w.hangUp(l)
	}
}

// Command runs a command from that connection. If it meets a stall the result
// is Hold, and the caller is to bring the command again when the stall is over.
func (w *World) Command(a *Actor, n int, args []string) Sabotage {
	l := a.find(firstHosted - n)
	if l == nil {
		return Spare
	}
	sabotage := w.before(a, command.Upper(args[0]))
	switch sabotage {
	case Hold:
		return Hold
	case Slay:
		w.Kill(a)
		return Slay
	case Sever:
		a.Drop = scenario.DropRequest
	}
	w.relay(l, args)
	return sabotage
}

// Perform has a hosted actor attempt its job, and moves the clock by what that
// takes. The actor is to hear the outcome only if it was spared; Hold is as for Command.
func (w *World) Perform(a *Actor, name, key string) (fate.Outcome, Sabotage) {
	var outcome fate.Outcome
	lost := Event{Kind: LostRequest, Actor: a.Name, Name: name, Text: a.Job.Name, Args: []string{WorkName, name}, Reply: resp.Nil}
	sabotage := w.before(a, WorkName)
	if sabotage == Spare {
		if outcome = w.work(a, name, key, 0); outcome == fate.Crashed {
			return outcome, Slay
		}
		sabotage, lost.Kind = w.after(a, WorkName), LostReply
	}
	switch sabotage {
	case Slay:
		w.Kill(a)
	case Sever:
		w.emit(lost)
	case Spare:
		a.state = Working
		if w.Wait(a.Job.Takes); a.state == Working {
			a.state = Running
		}
	}
	return outcome, sabotage
}

// Exited notes that a hosted actor's process has ended by itself.
func (w *World) Exited(a *Actor, cause string) { w.crash(a, cause) }

// Scheduled reports whether some program is asleep or at work, and will go on when the clock moves.
func (w *World) Scheduled() bool {
	return slices.ContainsFunc(w.started, func(a *Actor) bool { return a.state == Sleeping || a.state == Working })
}

// SawIdleLimit reports whether some claim has named a minimum idle time.
func (w *World) SawIdleLimit() bool { return w.idleLimit > 0 }
