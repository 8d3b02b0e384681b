package play

import (
	"github.com/acklab/acklab/sim/internal/engine/fate"
	"github.com/acklab/acklab/sim/internal/engine/scenario"
	"github.com/acklab/acklab/sim/internal/engine/world"
	"github.com/acklab/acklab/sim/words/reason"
)

// Sequel is what came of an exercise's `then` steps, which let the world run on once its goal is reached.
type Sequel struct {
	Taken []scenario.Step // up to the first that missed what it expects
	// Missed is empty if the exercise is passed.
	Missed []fate.Judgement
	// Crashed has the actors that were down with an error when something was missed, which is often why.
	Crashed []Crash
}

// Crash is why an actor is down.
type Crash struct {
	Actor string
	Cause error
}

// RunOn takes the `then` steps of the player's exercise, after the student's last action.
// They change the run for good, so p must be a copy that nobody is watching.
func RunOn(p *Player) Sequel {
	p.frames = noFrames{}
	p.improvise()
	taken, failures := takeThen(p, p.Exercise)
	s := Sequel{Taken: taken}
	for _, f := range failures {
		if f.Want == reason.NoError.Say() {
			f.Want = reason.ToBeAccepted.Say() // a student has no file to add `error` to
		}
		s.Missed = append(s.Missed, fate.Judgement{Subject: f.Subject, Want: f.Want, Got: f.Got})
	}
	for _, a := range p.World.Actors.All() {
		if state, _ := a.State(); state == world.Crashed && s.Missed != nil {
			s.Crashed = append(s.Crashed, Crash{a.Name, a.Cause})
		}
	}
	return s
}

// takeThen takes an exercise's `then` steps until one fails. It returns those taken, and what they added to the player's Failures.
func takeThen(p *Player, e *scenario.Exercise) (taken []scenario.Step, failures []Failure) {
	if e.Then == nil {
		return nil, nil
	}
	hangUpConsoles(p.World)
	p.World.Renew()
	before, count := len(p.Failures), 0
	for ; count < len(e.Then) && len(p.Failures) == before && p.World.Err() == nil; count++ {
		p.Take(&e.Then[count])
	}
	if len(p.Failures) == before {
		p.World.Abandon()
	}
	return e.Then[:count], p.Failures[before:]
}

// hangUpConsoles ends all that was typed by hand. A read that a student left parked would take the
// next message from the workers, and a MULTI left open would swallow the next command of its sender.
func hangUpConsoles(w *world.World) {
	w.Abandon()
	for _, a := range w.Actors.All() {
		if a.Program == nil && a.Job == nil {
			a.Kill()
		}
	}
}
