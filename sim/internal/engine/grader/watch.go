package grader

import (
	"math"
	"time"
)

const (
	// timerMargin is for a timer that is set a little after its process has started, and for its requests.
	timerMargin = 2 * time.Second
	// limitMargin is how far short of the idle limit the clock stands still, in milliseconds.
	limitMargin = 2000
)

// watch is a run in real time that has killed a worker with a message in hand, and gives the other's timers the chance to do harm.
//
// A timer that fires once a minute may come just before the message can be claimed, or just after. In production
// that is luck. Here the clock stands still short of the idle limit until every timer has fired, so it is always the worse case.
type watch struct {
	*wall
	from       time.Time // when the replacement had started
	released   time.Time // when the clock was let past the idle limit
	hasCounted bool      // it has told the other run how long its recovery took
}

// room is how far the clock may move now.
func (w *watch) room() int64 {
	d := w.driver
	firings := d.trial.Firings()
	if !w.released.IsZero() || len(firings) == 0 || !d.knowsIdleLimit() || d.standing.Replace > 0 {
		return math.MaxInt64
	}
	limit := d.standing.IdleLimit
	return max(0, firings[0].At+limit-min(limitMargin, limit/2)-d.world.Now())
}

func (w *watch) step(now time.Time) ending {
	d := w.driver
	owed := !d.standing.Settled || d.evidence.leavesPending()
	if w.from.IsZero() {
		if len(d.trial.Firings()) == 0 && owed && now.Sub(w.since) < d.patience {
			return goesOn
		}
		w.from = now
	}
	waited, window := now.Sub(w.from), d.Patience.Watch()
	window += min(timerMargin, window/4)
	if !owed && !w.hasCounted && !w.performedFirst() {
		w.hasCounted = true
		d.Recovery.took.Store(int64(max(waited, 1)))
	}
	holds := w.released.IsZero() && d.knowsIdleLimit() && len(d.trial.Firings()) > 0
	switch {
	case !owed && waited >= window && (!w.mayComeBack(waited) || waited >= d.patience):
		return finished
	case holds && owed:
		w.hold(now, waited, window)
	case owed && waited >= max(d.patience, window) && now.Sub(w.released) >= window:
		// What has not come back by now may yet do so after a limit that the worker never sent.
		d.wall, d.patience = nil, d.Patience.at(Careful, false)
		d.trial.ForgetErrors()
		d.progress.mark()
	}
	return goesOn
}

// hold keeps the message just short of the idle limit through a window of real time, and then lets it be claimed.
func (w *watch) hold(now time.Time, waited, window time.Duration) {
	d := w.driver
	room := w.room()
	switch {
	case room == math.MaxInt64:
	case room > 0 && !w.leapt && waited >= d.patience-window && time.Duration(room)*time.Millisecond > window:
		w.leapt = true
		d.wait(room)
		w.from = now
	case room == 0 && waited >= window:
		w.released = now
		due, _ := d.world.Clock.Due()
		d.wait(max(min(due, d.standing.IdleLimit), limitMargin+1))
	}
}

// performedFirst reports whether this is the run of the pair in which the message was performed before the kill.
func (w *watch) performedFirst() bool { return w.driver.progress.byFirst > 0 }

// mayComeBack reports whether a produced message that has been performed could still be on its way to a worker again.
func (w *watch) mayComeBack(waited time.Duration) bool {
	d := w.driver
	if d.sc.Produced == nil || !w.performedFirst() || d.progress.repeats > 0 || d.knowsIdleLimit() {
		return false
	}
	took := time.Duration(d.Recovery.took.Load())
	return took == 0 || waited < took+took/2
}
