package trial

import (
	"errors"
	"slices"

	"github.com/acklab/acklab/sim/internal/engine/fate"
	"github.com/acklab/acklab/sim/internal/engine/scenario"
	"github.com/acklab/acklab/sim/internal/engine/world"
)

const (
	quietLimits = 10 // idle limits without progress that end a run
	// A short idle limit must not end a run in the middle of one ordinary BLOCK or sleep.
	minPatience = 2 * 60 * 1000
	// While a worker keeps trying a message that fails, it may just have a high limit on deliveries.
	retryFactor = 10
	// A run that makes progress for this many times its patience is being fed for ever.
	endless = 30
	// Past this many messages, fates are looked at only now and then.
	manyMessages = 50
)

// watch follows a trial's progress.
type watch struct {
	// While traffic flows, only the messages that were there at the latest fault count.
	names    map[string]bool
	again    bool // a fault has fired since names was taken
	draining bool // the traffic has been stopped

	best       int // the most progress so far
	progressAt int64

	seen       [2]uint64 // the counts of changes and works behind verdicts
	seenAt     int64
	verdicts   []fate.Verdict
	counted    []fate.Verdict // those of them that count; nil when that must be worked out again
	duplicated bool
}

func (w *watch) messages(verdicts []fate.Verdict) {
	w.names, w.again = map[string]bool{}, false
	for _, v := range verdicts {
		w.names[v.Name] = true
	}
}

// alwaysFails reports whether the right fate of a verdict's message is to be dead.
func alwaysFails(v fate.Verdict) bool {
	return v.Job.Fails[v.Name] == scenario.Always || v.Job.Crashes[v.Name] == scenario.Always
}

func right(v fate.Verdict) bool {
	return v.Fate == fate.Done || v.Fate == fate.Dead && alwaysFails(v)
}

// judged returns the verdicts that count now, and notes any progress in them.
func (t *Trial) judged() []fate.Verdict {
	w, now := &t.watch, t.world.Now()
	seen := [2]uint64{t.world.Sandbox.Changes(), uint64(t.record.loud)}
	if seen != w.seen && (w.again || len(w.verdicts) < manyMessages || now-w.seenAt >= t.idleLimit()/4) {
		w.seen, w.seenAt, w.verdicts, w.counted = seen, now, t.world.Verdicts(), nil
		w.duplicated = slices.ContainsFunc(w.verdicts, func(v fate.Verdict) bool { return v.Fate == fate.Duplicated })
	}
	if w.again {
		w.messages(w.verdicts)
		w.progressAt, w.counted = now, nil
	}
	if w.counted != nil {
		return w.counted
	}
	var judged []fate.Verdict
	progress := 0
	for _, v := range w.verdicts {
		if t.traffic != nil && !w.names[v.Name] {
			continue
		}
		judged = append(judged, v)
		if progress += 1 + min(v.Performed, 1); v.Fate == fate.Done || v.Fate == fate.Dead {
			progress++
		}
	}
	if progress > w.best {
		w.best, w.progressAt = progress, now
		for _, worker := range t.workers {
			worker.errors = 0
		}
	}
	w.counted = judged
	return judged
}

// over reports whether the verdict can no longer change. When the messages that
// had to get through the traffic have done so, it stops the traffic.
func (t *Trial) over() bool {
	judged := t.judged()
	if t.GaveUp() || t.watch.duplicated {
		return true
	}
	if t.world.Now() > endless*t.patience() && (!t.Hosted || t.traffic == nil && t.world.Scheduled()) {
		t.world.Abort(errors.New("the run does not end, since messages keep coming; name their producer under `explore.traffic`"))
	}
	if t.unsettled() || slices.ContainsFunc(judged, func(v fate.Verdict) bool { return v.Fate != fate.Done && v.Fate != fate.Dead }) {
		return false
	}
	for _, a := range t.traffic {
		t.world.Retire(a)
	}
	if t.traffic != nil {
		t.traffic, t.watch.draining, t.watch.again = nil, true, true
		return t.over()
	}
	return t.watch.seen[0] == t.world.Sandbox.Changes()
}

// GaveUp reports whether a worker has ended with an error too many times in a row.
func (t *Trial) GaveUp() bool {
	return slices.ContainsFunc(t.workers, func(w *worker) bool { return w.errors >= maxErrors })
}

// unsettled reports whether some actor is yet to do something that could change a fate.
func (t *Trial) unsettled() bool {
	for _, worker := range t.workers {
		state, _ := t.world.State(worker.actor)
		if worker.replaceAt > 0 || state == world.Stalled || state == world.Working && t.traffic == nil {
			return true
		}
	}
	return slices.ContainsFunc(t.helpers, func(a *world.Actor) bool {
		state, _ := t.world.State(a)
		return state == world.Sleeping
	})
}

// Quiet is how many virtual milliseconds have passed without progress.
func (t *Trial) Quiet() int64 { return t.world.Now() - t.watch.progressAt }

// Patience is the Quiet at which a run ends.
func (t *Trial) Patience() int64 {
	patience := t.patience()
	if t.record.failedAt > 0 && t.world.Now()-t.record.failedAt < patience {
		return retryFactor * patience
	}
	return patience
}

func (t *Trial) patience() int64 {
	longest := t.idleLimit()
	for _, job := range t.sc.Jobs {
		longest = max(longest, job.Takes)
	}
	return max(quietLimits*longest, minPatience)
}
