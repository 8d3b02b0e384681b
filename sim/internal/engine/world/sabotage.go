package world

import (
	"slices"

	"github.com/acklab/acklab/sim/internal/engine/scenario"
)

// Sabotage is what is done to a request that is under way.
type Sabotage uint8

// The kinds of Sabotage.
const (
	Spare Sabotage = iota
	Slay           // the actor is killed
	Sever          // its connection is lost
	Hold           // the Saboteur has stalled it; only before a request
)

// Saboteur injects faults into requests. name is a command's, in upper case, or "work".
type Saboteur interface {
	// Before is asked of each command and each work.
	Before(a *Actor, name string) Sabotage
	// After is asked of each work, and of each command that changed something.
	After(a *Actor, name string) Sabotage
}

// WorkName stands for work where a command's name is expected.
const WorkName = scenario.UntilWork

func (w *World) before(a *Actor, name string) Sabotage {
	if w.Saboteur == nil {
		return Spare
	}
	return w.Saboteur.Before(a, name)
}

func (w *World) after(a *Actor, name string) Sabotage {
	if w.Saboteur == nil {
		return Spare
	}
	return w.Saboteur.After(a, name)
}

// Understudy returns the actor of that name, with the job, program and vars of another.
func (w *World) Understudy(of *Actor, name string) *Actor {
	a := w.Actor(name)
	a.decl, a.Job, a.Program = of.decl, of.Job, of.Program
	w.Ledger.Assign(name, of.Job)
	if of.Hosted {
		w.Outsource(a)
	}
	return a
}

// Taken reports whether a name is that of an actor, declared or present.
func (w *World) Taken(name string) bool {
	return w.sc.Actor(name) != nil || slices.ContainsFunc(w.actors, func(a *Actor) bool { return a.Name == name })
}

// Retire ends a program as if it had reached its end.
func (w *World) Retire(a *Actor) {
	w.halt(a, Finished)
	w.emit(Event{Kind: Exit, Actor: a.Name})
}
