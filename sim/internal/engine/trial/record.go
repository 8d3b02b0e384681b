package trial

import (
	"github.com/acklab/acklab/sim/internal/engine/cause"
	"github.com/acklab/acklab/sim/internal/engine/fate"
	"github.com/acklab/acklab/sim/internal/engine/program"
	"github.com/acklab/acklab/sim/internal/engine/scenario"
	"github.com/acklab/acklab/sim/internal/engine/world"
)

// record is what a trial remembers of its events, in order to tell its story.
type record struct {
	firings []Firing
	events  int // that were not idle polls
	labels  Labels

	failedAt int64          // just after the latest attempt that failed, or 0
	failures map[string]int // by message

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
	At      int64  // on the clock
	// A kill came between these two requests. Either has no Name if there was none, or if it is not known.
	From, To Site
}

func (r *record) note(e world.Event) {
	if !e.Quiet {
		r.events++
	}
	if e.Outcome == fate.Failed || e.Outcome == fate.Crashed {
		r.failures[e.Name]++
		r.failedAt, r.expectsDeath = e.Time+1, e.Outcome == fate.Crashed
	}
}

// fired notes a fault. last is the actor's latest request before the fault's own.
func (r *record) fired(f Fault, a *world.Actor, last Site, now int64) {
	firing := Firing{Fault: f, Actor: a.Name, Program: programOf(a), At: now, From: last, To: f.Site}
	if f.Kind == KillAfter || f.Kind.OfServer() {
		firing.From, firing.To = f.Site, Site{} // its death will tell, if it dies
	}
	r.firings, r.expectsDeath = append(r.firings, firing), f.Kind != Stall && !f.Kind.OfServer()
}

// gaps says between which requests each fault fell.
func (r *record) gaps() (gaps []cause.Gap) {
	for _, f := range r.firings {
		gap := cause.Gap{After: cause.Request{Actor: f.Actor, Line: f.From.Line, Name: f.From.Name}, Before: cause.Request{Actor: f.Actor, Line: f.To.Line, Name: f.To.Name}}
		gaps = append(gaps, gap)
	}
	return gaps
}

// died notes a worker's death, and reports whether it was an error of its own.
func (r *record) died(e world.Event, a *world.Actor) (ownError bool) {
	expected := r.expectsDeath
	r.expectsDeath = false
	if last := len(r.firings) - 1; expected && last >= 0 && r.firings[last].To == (Site{}) {
		r.firings[last].To = Site{Line: a.Line(), Name: a.Next()}
	}
	if expected || e.Kind != world.Crash {
		return false
	}
	r.lastError = e.Cause
	if r.mistake == nil && a.Mistake != nil {
		r.mistake, r.mistakeIn = a.Mistake, a.Program
	}
	return true
}
