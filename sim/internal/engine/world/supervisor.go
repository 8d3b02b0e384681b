package world

import "github.com/acklab/acklab/sim/internal/engine/scenario"

// Supervisor injects faults into requests. A request's name is a command's, in upper case, [WorkName], or that of a call of the database.
// A real process's Lua scripts each have a name of their own: see [RequestName].
type Supervisor interface {
	// Before is asked of each request.
	Before(a *Actor, request string) Interruption
	// After is asked of each too, but for a command that changed nothing.
	After(a *Actor, request string) Interruption
}

// WorkName stands for work where a command's name is expected.
const WorkName = scenario.UntilWork

// Interruption is what keeps a request from being made, or from being answered.
type Interruption uint8

// The kinds of Interruption.
const (
	Uninterrupted    Interruption = iota
	ByKill                        // of the actor
	ByLostConnection              // to Redis, or to where the work is done
	ByStall                       // which the supervisor has begun; only before a request
	BySignal                      // SIGTERM to a real process: before its work, or after a command
)

// Supervise puts the world under a supervisor, or with nil ends that.
// Meanwhile no actor restarts by itself, since restarts are the supervisor's too.
func (w *World) Supervise(s Supervisor) { w.supervisor = s }

func (w *World) before(a *Actor, request string) Interruption {
	if w.supervisor == nil {
		return Uninterrupted
	}
	return w.supervisor.Before(a, request)
}

func (w *World) after(a *Actor, request string) Interruption {
	if w.supervisor == nil {
		return Uninterrupted
	}
	return w.supervisor.After(a, request)
}
