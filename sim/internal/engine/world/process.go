package world

import (
	"crypto/sha1"
	"errors"
	"fmt"
	"strings"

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
	// Terminate asks a's process to stop, as a deploy does.
	Terminate(a *Actor)
}

// Process is an actor as a real process, with any number of connections.
// It takes no turns: whoever hosts it brings its requests.
type Process struct {
	actor *Actor
	host  Host

	terminated bool // in its present life
}

// RunOn makes a real process of a.
func (a *Actor) RunOn(host Host) {
	a.Process, a.Program, a.decl.Program = &Process{actor: a, host: host}, nil, nil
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
	interruption := a.world.before(a, RequestName(args))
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
// is to hear the outcome only if it was uninterrupted. [ByStall] and [BySignal] are as ByStall is for Send.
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
	case BySignal:
		p.terminate()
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

// Performed notes that the process is known to have done its job for a message, at some time up to now. It may be dead.
func (p *Process) Performed(message string) { p.actor.attempt(message, "", 0) }

func (p *Process) terminate() {
	p.terminated = true
	p.host.Terminate(p.actor)
	p.actor.world.emit(Event{Kind: Terminate, Actor: p.actor.Name})
}

// Exited notes that the process has ended by itself, with that status. For a worker that nobody asked to stop, that is a crash.
func (p *Process) Exited(status string) {
	if p.terminated || p.actor.Job == nil {
		p.actor.Finish()
	} else {
		p.actor.crash(errors.New(status))
	}
}

// ScriptPrefix starts the name of a real process's request that runs a Lua script.
const ScriptPrefix = "EVAL."

// RequestName names a real process's command. That of a Lua script has the start of its digest, however it is sent.
func RequestName(args []string) string {
	const digits = 8
	name := command.Upper(args[0])
	switch {
	case name == "EVAL" && len(args) > 1:
		return ScriptPrefix + fmt.Sprintf("%x", sha1.Sum([]byte(args[1])))[:digits]
	case name == "EVALSHA" && len(args) > 1 && len(args[1]) > digits:
		return ScriptPrefix + strings.ToLower(args[1][:digits])
	}
	return name
}
