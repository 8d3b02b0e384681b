package world

import "slices"

// Past this many actors, one that is replaced leaves the world, so that a long run of crashes does not slow it down.
const actorsKept = 24

// Actors are those of one world. An actor appears when it is first used.
type Actors struct {
	world *World
	all   []*Actor
}

// All returns those that have appeared, in that order.
func (as *Actors) All() []*Actor { return as.all }

// Get returns the actor of that name, which appears if it had not.
func (as *Actors) Get(name string) *Actor {
	a := as.Peek(name)
	if a.holder == nil {
		a.holder = as.world.Ledger.Holder(name)
		as.all = append(as.all, a)
	}
	return a
}

// Peek is Get for a question about an actor. It leaves the world as it is, and so must the caller.
func (as *Actors) Peek(name string) *Actor {
	if i := as.index(name); i >= 0 {
		return as.all[i]
	}
	a := &Actor{world: as.world, Name: name, state: Idle, wakeAt: never, restartAt: never}
	a.runner.actor = a
	if decl := as.world.sc.Actor(name); decl != nil {
		a.decl, a.Job, a.Program = *decl, decl.Job, decl.Program
	}
	return a
}

// Has reports whether a name is that of an actor, declared or present.
func (as *Actors) Has(name string) bool { return as.world.sc.Actor(name) != nil || as.index(name) >= 0 }

// Copy returns a new actor with the job, program and vars of another.
func (as *Actors) Copy(of *Actor, name string) *Actor {
	a := as.Get(name)
	a.decl, a.Job, a.Program = of.decl, of.Job, of.Program
	a.holder.Assign(of.Job)
	if of.Process != nil {
		a.RunOn(of.Process.host)
	}
	return a
}

// Replace is Copy for an actor that takes the place of one which has died.
func (as *Actors) Replace(dead *Actor, name string) *Actor {
	a := as.Copy(dead, name)
	a.holder.Succeed(dead.holder)
	if len(as.all) > actorsKept {
		isDead := func(b *Actor) bool { return b == dead }
		as.all = slices.DeleteFunc(slices.Clone(as.all), isDead)
		as.world.Clock.order = slices.DeleteFunc(slices.Clone(as.world.Clock.order), isDead)
		as.world.Ledger.Forget(dead.Name)
	}
	return a
}

func (as *Actors) index(name string) int {
	return slices.IndexFunc(as.all, func(a *Actor) bool { return a.Name == name })
}
