package world

import (
	"errors"

	"github.com/acklab/acklab/sim/internal/engine/fate"
	"github.com/acklab/acklab/sim/internal/engine/scenario"
	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// Host runs real processes. Its methods must not block, or call the world.
type Host interface {
	// Spawn is called each time that a is started.
	Spawn(a *Actor)
	// Reap is called when a stops, before its connections are closed.
	Reap(a *Actor)
}

// Process is an actor as a real process, with any number of connections.
// It takes no turns: whoever hosts it brings its requests.
type Process struct {
	actor *Actor
	host  Host
}

// RunOn makes a real process of a, which has a job.
func (a *Actor) RunOn(host Host) {
	a.Process, a.Program, a.decl.Program = &Process{a, host}, nil, nil
	a.holder.Concurrent = true
}

// Connect opens connection n, counted from 0.
func (p *Process) Connect(n int, peer Peer) { p.actor.connection(address{aProcess, n}).peer = peer }

// Disconnect closes that connection, if it is still open.
func (p *Process) Disconnect(n int) {
	if c := p.actor.Connections.find(address{aProcess, n}); c != nil {
		c.close()
	}
}

// Send runs a command from that connection. After [ByStall], the caller is to
// bring the command again when the stall is over.
func (p *Process) Send(n int, args []string) Interruption {
	a := p.actor
	c := a.Connections.find(address{aProcess, n})
	if c == nil {
		return Uninterrupted
	}
	interruption := a.world.before(a, command.Upper(args[0]))
	switch interruption {
	case Uninterrupted:
		c.relay(args)
	case ByKill:
		a.Kill()
	case ByLostConnection:
		a.Drops = scenario.DropRequest
		c.relay(args)
	}
	return interruption
}

// Work has the process attempt its job, and moves the clock by what that takes. The process
// is to hear the outcome only if it was uninterrupted. [ByStall] is as for Send.
func (p *Process) Work(message, key string) (fate.Outcome, Interruption) {
	a, w := p.actor, p.actor.world
	var outcome fate.Outcome
	lost := LostRequest
	interruption := w.before(a, WorkName)
	if interruption == Uninterrupted {
		if outcome = a.attempt(message, key, 0); outcome == fate.Crashed {
			return outcome, ByKill
		}
		interruption, lost = w.after(a, WorkName), LostReply
	}
	switch interruption {
	case ByKill:
		a.Kill()
	case ByLostConnection:
		w.emit(Event{Kind: lost, Actor: a.Name, Name: message, Text: a.Job.Name, Args: []string{WorkName, message}, Reply: resp.Nil})
	case Uninterrupted:
		a.state = Working
		if w.Clock.Wait(a.Job.Takes); a.state == Working {
			a.state = Running
		}
	}
	return outcome, interruption
}

// Exited notes that the process has ended by itself, with that status.
func (p *Process) Exited(status string) { p.actor.crash(errors.New(status)) }
