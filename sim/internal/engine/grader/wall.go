package grader

import (
	"time"

	"github.com/acklab/acklab/sim/internal/engine/journal"
)

const (
	// A run in real time is looked at this often, or when a BLOCK is due.
	wallRound = 250 * time.Millisecond
	// longestStall is the most real time that a stall lasts, or a failure of Redis.
	longestStall = 2*time.Minute + time.Second
)

// wall keeps a run's clock at the wall's pace, so that Redis and the program's own timers agree.
type wall struct {
	driver *Driver
	watch  *watch // or nil

	syncedAt time.Time
	// The patience runs from since: when the latest fault had played itself out, or a message was first performed.
	since             time.Time
	faults, performed int
	faultAt           time.Time
	faultLasts        bool
	leapt             bool // since then, past an idle limit that is too long to wait for
}

func newWall(d *Driver) *wall {
	now := time.Now()
	w := &wall{driver: d, syncedAt: now, since: now, faultLasts: true}
	if d.Pace == Watching {
		w.watch = &watch{wall: w}
	}
	return w
}

// sync brings the clock up to date. It is called before each request.
func (w *wall) sync(now time.Time) {
	d, millis := w.driver, now.Sub(w.syncedAt).Milliseconds()
	if millis <= 0 {
		return
	}
	w.syncedAt = w.syncedAt.Add(time.Duration(millis) * time.Millisecond)
	moved := millis
	if w.watch != nil {
		moved = min(millis, w.watch.room())
	}
	if moved > 0 {
		d.wait(moved)
	}
	if moved < millis {
		d.do(journal.Entry{Kind: journal.StandStill, Millis: millis - moved}, nil)
	}
}

func (w *wall) pause() time.Duration {
	d := w.driver
	if d.live.any(func(p *process) bool { return !p.started }) {
		return slowRound
	}
	if due, ok := d.world.Clock.Due(); ok {
		return min(wallRound, time.Duration(max(due, 1))*time.Millisecond)
	}
	return wallRound
}

func (w *wall) step(now time.Time) ending {
	d := w.driver
	w.sync(now)
	starting := d.watchStarts(now)
	w.follow(now, starting)
	switch s := d.standing; {
	case s.Thaw > 0 && now.Sub(w.faultAt) > min(longestStall, d.patience):
		d.wait(s.Thaw)
	case s.Trouble > 0 && now.Sub(w.faultAt) > min(longestStall, d.patience):
		d.wait(s.Trouble)
	case s.Grace > 0 && now.Sub(w.faultAt) > d.patience:
		d.wait(s.Grace)
	case w.faultLasts:
	case d.pacer.lostForGood(now):
		return lostForGood
	case s.Settled && s.Wrong && now.Sub(d.progress.activeAt) > d.pacer.scaled(holdTime):
		return finished
	case w.watch != nil:
		return w.watch.step(now)
	case s.Settled && !s.Wrong && !starting:
		return finished
	case now.Sub(w.since) > w.allowed():
		return impatient
	default:
		w.leapPastLimit(now)
	}
	return goesOn
}

// follow starts the patience again when it should.
func (w *wall) follow(now time.Time, starting bool) {
	d, s := w.driver, w.driver.standing
	if faults := len(d.trial.Firings()); faults > w.faults {
		w.faults, w.faultAt, w.faultLasts, w.leapt = faults, now, true, false
	}
	if w.faultLasts {
		w.since, w.faultLasts = now, starting || s.Replace > 0 && s.Errors == 0 || s.Thaw > 0 || s.Grace > 0 || s.Trouble > 0
	}
	if d.progress.awaitedDone > w.performed {
		w.performed, w.since = d.progress.awaitedDone, now
	}
}

// allowed is the patience. A worker that has had every message and done none gets less, since it is likelier to be set up wrongly than slow.
func (w *wall) allowed() time.Duration {
	d := w.driver
	if d.faultFree() && !d.evidence.worked && len(d.progress.deliveries) == len(d.standing.Verdicts) {
		return d.Patience.Watch()
	}
	return d.patience
}

// leapPastLimit does not hold a long idle limit against the worker: it leaves just enough of the patience for a timer to fire.
func (w *wall) leapPastLimit(now time.Time) {
	d := w.driver
	if w.leapt || !d.knowsIdleLimit() || now.Sub(w.since) < d.patience-d.Patience.Watch()-timerMargin {
		return
	}
	w.leapt = true
	if millis := d.pacer.lull(now).pastIdleLimit(); millis > 0 {
		d.wait(millis)
	}
}
