package trial

import (
	"github.com/acklab/acklab/sim/internal/engine/fate"
	"github.com/acklab/acklab/sim/internal/engine/program"
	"github.com/acklab/acklab/sim/internal/engine/scenario"
	"github.com/acklab/acklab/sim/internal/engine/world"
)

// record is what a trial remembers of its events, in order to tell its story.
type record struct {
	firings []Firing
	events  int // that were not idle polls

	failedAt     int64          // just after the latest attempt that failed, or 0
	failures     map[string]int // by message
	delivered    map[string]bool
	acknowledged map[string]bool

	expectsDeath bool  // the next is the plan's or the job's doing
	lastError    error // of a worker that ended by itself
	mistake      *program.Error
	mistakeIn    *scenario.Program
}

// Firing is a fault that has happened.
type Firing struct {
	Fault
	Actor   string
	Program string // or "" for a process
	// A kill came between these two requests. Either has no Name if there was none, or if it is not known.
	From, To Site
}

func newRecord() record {
	return record{failures: map[string]int{}, delivered: map[string]bool{}, acknowledged: map[string]bool{}}
}

func (r *record) note(e world.Event) {
	if !e.Quiet {
		r.events++
	}
	if e.Outcome == fate.Failed || e.Outcome == fate.Crashed {
		r.failures[e.Name]++
		r.failedAt, r.expectsDeath = e.Time+1, e.Outcome == fate.Crashed
	}
	for _, move := range e.Moves {
		for _, name := range move.Names {
			switch move.Verb {
			case fate.Read, fate.Claimed:
				r.delivered[name] = true
			case fate.Acknowledged:
				r.acknowledged[name] = true
			}
		}
	}
}

// fired notes a fault. last is the actor's latest request before the fault's own.
func (r *record) fired(f Fault, a *world.Actor, last Site) {
	firing := Firing{Fault: f, Actor: a.Name, From: last, To: f.Site}
	if f.Kind == KillAfter {
		firing.From, firing.To = f.Site, Site{} // its death will tell
	}
	if a.Program != nil {
		firing.Program = a.Program.Name
	}
	r.firings, r.expectsDeath = append(r.firings, firing), f.Kind != Stall
}

// died notes a worker's death, and reports whether it was an error of its own.
func (r *record) died(e world.Event, a *world.Actor) (ownError bool) {
	expected := r.expectsDeath
	r.expectsDeath = false
	if last := len(r.firings) - 1; expected && last >= 0 && r.firings[last].To == (Site{}) {
		r.firings[last].To = Site{Line: a.Line(), Name: a.Next()}
	}
	if expected || e.Kind == world.Kill {
		return false
	}
	r.lastError = e.Cause
	if r.mistake == nil && a.Mistake != nil {
		r.mistake, r.mistakeIn = a.Mistake, a.Program
	}
	return true
}
