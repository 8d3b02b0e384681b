package live

import (
	"time"

	"github.com/acklab/acklab/sim/internal/engine/journal"
	"github.com/acklab/acklab/sim/internal/engine/world"
)

// pace ties a playground's clock to the wall's.
type pace struct {
	tick      time.Time // the wall time that the virtual clock stands for; zero while paused
	timeOfDay bool      // the clock started at the time of day
}

// timeOfDay is the pace of a clock that starts now.
func timeOfDay() pace { return pace{tick: time.Now().Truncate(time.Millisecond), timeOfDay: true} }

// now has no monotonic reading for the time of day, since that stands still while the machine sleeps.
func (p *pace) now() time.Time {
	if p.timeOfDay {
		return time.Now().Round(0)
	}
	return time.Now()
}

func (p *pace) paused() bool { return p.tick.IsZero() }

func (p *pace) pause(paused bool) {
	if paused {
		p.tick = time.Time{}
	} else if p.paused() {
		p.tick = p.now()
	}
}

// forgetLostTime has the clock go on from where it stands.
func (p *pace) forgetLostTime() {
	if !p.paused() {
		p.tick = p.now()
	}
}

// makesUpTime reports whether the clock catches up with the wall's however far it is behind.
// Programs would have to be played through all of that time.
func (p *pace) makesUpTime(w *world.World) bool { return p.timeOfDay && !w.Clock.RunsPrograms() }

// keep has apply move the clock by the time that has passed, and lets programs take the turns that are due.
func (p *pace) keep(w *world.World, now time.Time, apply func(journal.Entry)) {
	if p.paused() {
		return
	}
	elapsed := now.Sub(p.tick).Truncate(time.Millisecond)
	wait := max(elapsed, 0) // the wall's clock may have been set back
	if !p.makesUpTime(w) {
		wait = min(wait, maxJump)
	}
	if due, ok := w.Clock.Due(); wait > 0 || ok && due == 0 {
		apply(journal.Entry{Kind: journal.Wait, Millis: wait.Milliseconds()})
	}
	if w.Err() == nil {
		p.tick = p.tick.Add(elapsed)
	}
}
