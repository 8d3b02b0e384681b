package trial

import (
	"slices"

	"github.com/acklab/acklab/sim/internal/engine/fate"
	"github.com/acklab/acklab/sim/internal/engine/world"
	"github.com/acklab/acklab/sim/words/reason"
)

const (
	quietLimits = 10 // idle limits without progress that end a run
	// A short idle limit must not end a run in the middle of one ordinary BLOCK or sleep.
	minPatience = 2 * 60 * 1000
	// While a worker keeps trying a message that fails, it may just have a high limit on deliveries.
	retryFactor = 10
	// A run that makes progress for this many times its patience is being fed for ever.
	endless = 30
)

// over reports whether the verdict can no longer change. When the messages that
// had to get through the traffic have done so, it stops the traffic.
func (t *Trial) over() bool {
	awaited := t.awaited()
	if t.GaveUp() || t.progress.duplicated {
		return true
	}
	// The clock of real processes also jumps while nothing feeds them.
	fed := !t.hosted() || t.traffic == nil && t.world.Clock.Scheduled()
	if fed && t.world.Now() > endless*t.usualPatience() {
		t.world.Abort(reason.NeverEnds)
	}
	if t.moreToCome() || slices.ContainsFunc(awaited, func(v fate.Verdict) bool { return !settled(v) }) {
		return false
	}
	if t.traffic != nil {
		for _, a := range t.traffic {
			a.Finish()
		}
		t.traffic, t.drains = nil, true
		t.progress.startOver()
		return t.over()
	}
	upToDate := t.progress.readAfter.changes == t.world.Sandbox.Changes()
	return upToDate
}

// GaveUp reports whether a worker has ended with an error too many times in a row.
func (t *Trial) GaveUp() bool { return t.workers.gaveUp() }

// moreToCome reports whether some actor is yet to do something that could change a fate.
func (t *Trial) moreToCome() bool {
	for _, worker := range t.workers {
		state, _ := worker.actor.State()
		if worker.down() || state == world.Stalled || state == world.Working && t.traffic == nil {
			return true
		}
	}
	return slices.ContainsFunc(t.helpers, func(a *world.Actor) bool {
		state, _ := a.State()
		return state == world.Sleeping
	})
}

// Quiet is how many virtual milliseconds have passed without progress.
func (t *Trial) Quiet() int64 { return t.world.Now() - t.progress.advancedAt }

// Patience is the Quiet at which a run ends.
func (t *Trial) Patience() int64 {
	patience := t.usualPatience()
	if retrying := t.record.failedAt > 0 && t.world.Now()-t.record.failedAt < patience; retrying {
		return retryFactor * patience
	}
	return patience
}

func (t *Trial) usualPatience() int64 {
	longest := t.idleLimit()
	for _, job := range t.sc.Jobs {
		longest = max(longest, job.Takes)
	}
	return max(quietLimits*longest, minPatience)
}
