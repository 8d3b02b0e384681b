package trial

import (
	"slices"

	"github.com/acklab/acklab/sim/internal/engine/fate"
	"github.com/acklab/acklab/sim/internal/engine/world"
	"github.com/acklab/acklab/sim/words/reason"
)

// Times on the virtual clock, in milliseconds.
const (
	// horizon is how long a run goes on with no progress. The fates are final then.
	horizon = 24 * 60 * 60 * 1000
	// A run that still gets new messages after this long is being fed for ever.
	endless = 5 * 60 * 60 * 1000

	// Where rounds cannot be leapt over, the clock is allowed quietLimits idle limits, and at least minPatience.
	quietLimits = 10
	minPatience = 2 * 60 * 1000
	// While a worker keeps trying a message that fails, it may just have a high limit on deliveries.
	retryFactor = 10

	// Under traffic, the timers that are due this soon are held while the clock runs on.
	heldTimers = 60 * 1000
	// Between two such holds the traffic flows for at least this long.
	minFlow = 5 * 1000
)

// Numbers of events.
const (
	// MaxEvents is the most in one run. One that has not ended by then is undecided.
	MaxEvents = 400_000
	// A run in which every message is finished goes on for at most this many, in case one comes back.
	eventsAtRest = 1000
	// A replay shows this many of a wait in vain.
	eventsInVain = 400
)

// maxEffort is the most elements that are read back between one step of progress and the next. A key
// that grows with every round would otherwise make a day cost the square of its length.
const maxEffort = 3_000_000

// pollsShown is how many times programs poll in vain, where a replay would show it, before the rest is leapt over.
const pollsShown = 16

// ending is what decides when a run of programs ends, and how much of it a replay shows.
type ending struct {
	atRest   bool // every message is finished
	restedAt int  // the count of events since which it has been
	openings int  // how many there were then
	shown    int  // the count of events at which a replay of a failure ends
	holdAt   int64
	cycle    world.Cycle
	returns  returns
	stop     *Stop
}

// Stop is why a run was ended before its fates were final. If nothing here says why, it was the limit on processor time.
type Stop struct {
	At     int64 // on the virtual clock
	Events int   // the limit that it reached, if it was the one on events
	Grew   bool  // its keys had become too costly to read back
	// Unconfirmed is for a real process's run that has failed on the virtual clock, and has not been made in real time.
	Unconfirmed bool
}

// noteworthy has a replay go on for a little after the present event.
func (e *ending) noteworthy(events int) { e.shown = events + eventsInVain }

// Play runs programs until the fates are final, or until stop returns true. stop may be nil.
func (t *Trial) Play(stop func() bool) {
	w := t.world
	for w.Clock.Wait(0); w.Err() == nil; {
		t.replaceDue()
		if due, timed := w.Clock.Due(); timed && due == 0 {
			w.Clock.Wait(0)
			continue
		}
		if t.causes.NoteExpiry() {
			t.ending.noteworthy(w.Events())
		}
		if t.ends(stop) {
			return
		}
		t.skipAhead()
		wait := horizon - t.Quiet()
		if due, timed := w.Clock.Due(); timed {
			wait = min(wait, due)
		}
		w.Clock.Wait(min(wait, t.workers.untilReplacement(w.Now())))
	}
}

// ends reports whether the run is over, at a moment when every program waits.
func (t *Trial) ends(stop func() bool) bool {
	e, events := &t.ending, t.world.Events()
	wasAtRest := e.atRest
	if e.atRest = t.settled(); e.atRest && (!wasAtRest || e.restedAt < e.shown-eventsInVain) {
		e.restedAt, e.openings = events, len(t.injector.openings)
	}
	switch {
	case t.progress.duplicated || e.returns.endless != nil || t.Quiet() >= horizon:
		return true
	case !e.atRest && t.traffic == nil && t.world.Redis.TroubleLeft() == 0 && !slices.ContainsFunc(t.workers, (*worker).down) && e.cycle.Closed(t.world):
		return true
	case e.atRest && events > e.restedAt+eventsAtRest:
		if t.Quiet() >= t.usualPatience() || !t.helperSleeps() {
			return true
		}
	}
	switch {
	case events > MaxEvents:
		e.stop = &Stop{At: t.world.Now(), Events: MaxEvents}
	case t.world.Ledger.Effort() > t.progress.effortThen+maxEffort:
		e.stop = &Stop{At: t.world.Now(), Grew: true}
	case stop != nil && stop():
		e.stop = &Stop{At: t.world.Now()}
	default:
		return false
	}
	if e.atRest {
		e.stop = nil
	}
	return true
}

// skipAhead spares the run the rounds that would show nothing new.
func (t *Trial) skipAhead() {
	w, e := t.world, &t.ending
	left := min(horizon-t.Quiet(), t.workers.untilReplacement(w.Now()))
	if t.traffic == nil {
		polls, precision := 0, world.Closely
		if e.atRest {
			precision = world.Roughly
		} else if w.Events() < e.shown {
			polls = pollsShown
		}
		t.leaper.Look(polls)
		t.leaper.Leap(w.Now()+left, precision)
		return
	}
	// Traffic never stops changing things. A worker that claims by the time of day still gets its chance, as the clock runs on between messages.
	if t.Quiet() >= t.usualPatience() && w.Now() >= e.holdAt {
		millis := min(t.Quiet()/4, left)
		longest := t.leaper.Hold(heldTimers, millis)
		if due, _ := w.Clock.Due(); due > 0 {
			e.holdAt = w.Now() + due + max(2*longest, minFlow)
		}
	}
}

// settled reports whether every message is finished, and no worker is in the middle of anything. When
// the messages that had to get through the traffic have done so, it stops the traffic.
func (t *Trial) settled() bool {
	awaited := t.awaited()
	if t.progress.newestAt > endless && t.traffic == nil {
		t.world.Abort(reason.NeverEnds)
	}
	// A failure of Redis can put a message that is done back in the workers' way.
	unfinished := func(v fate.Verdict) bool {
		return !finished(v) || (v.Place == fate.Ahead || v.Place == fate.InTable) && t.record.serverHasFailed()
	}
	if t.workers.busy(t.traffic != nil) || t.world.Redis.TroubleLeft() > 0 || slices.ContainsFunc(awaited, unfinished) {
		return false
	}
	if t.traffic != nil {
		for _, a := range t.traffic {
			a.Finish()
		}
		t.traffic, t.drains = nil, true
		t.progress.startOver()
		return t.settled()
	}
	upToDate := t.progress.readAfter.changes == t.world.Changes()
	return upToDate
}

// helperSleeps reports whether a program beside the workers under test is asleep, and is not known to do nothing when it wakes.
func (t *Trial) helperSleeps() bool {
	return slices.ContainsFunc(t.workers, func(w *worker) bool {
		state, _ := w.actor.State()
		return w.actor.Process == nil && (w.helper || t.Host != nil) && state == world.Sleeping && !t.leaper.Polls(w.actor)
	})
}

// Quiet is how many virtual milliseconds have passed without progress.
func (t *Trial) Quiet() int64 { return t.world.Now() - t.progress.advancedAt }

func (t *Trial) usualPatience() int64 {
	longest := t.idleLimit()
	for _, job := range t.sc.Jobs {
		longest = max(longest, job.Takes)
	}
	return max(quietLimits*longest, minPatience)
}
