package trial

import (
	"slices"

	"github.com/acklab/acklab/sim/internal/engine/fate"
	"github.com/acklab/acklab/sim/internal/engine/scenario"
	"github.com/acklab/acklab/sim/internal/engine/world"
)

// HostedJob is the job that a real process is given: that of the first worker. It may be nil.
func HostedJob(sc *scenario.Scenario) *scenario.Job {
	cast, _ := sc.Cast()
	for _, a := range slices.Concat(cast, sc.Actors) {
		if a.Job != nil {
			return a.Job
		}
	}
	return nil
}

// Standing is how a run stands, for a caller that moves the clock itself.
type Standing struct {
	Over      bool
	GaveUp    bool           // a worker has ended with an error too many times in a row
	Verdicts  []fate.Verdict // of the messages that the run waits for
	Wrong     bool           // one of them is not its message's right fate
	IdleLimit int64
	Replace   int64 // milliseconds until a worker is replaced, or 0
	Thaw      int64 // milliseconds until the next stall ends, or 0
	Errors    int   // the most that one worker has had in a row
	Traffic   bool  // it still flows
	// Patience is the Quiet up to which the scenario's own programs are given their turns.
	Patience int64
}

// Review lets the programs take their turns, replaces the workers that are due, and says how the run stands.
func (t *Trial) Review() Standing {
	w := t.world
	w.Clock.Wait(0)
	t.replaceDue()
	t.causes.NoteExpiry()
	t.leaper.Look(0)
	settled := t.settled() && !t.helperSleeps()
	s := Standing{Verdicts: t.awaited(), IdleLimit: t.idleLimit(), Traffic: t.traffic != nil, Errors: t.workers.errors(), Patience: t.usualPatience()}
	s.GaveUp = s.Errors >= maxErrors
	s.Over = settled || s.GaveUp || t.progress.duplicated
	s.Wrong = slices.ContainsFunc(s.Verdicts, func(v fate.Verdict) bool { return !right(v) })
	if failedAt := t.record.failedAt; failedAt > 0 && w.Now()-failedAt < s.Patience {
		s.Patience *= retryFactor
	}
	for _, worker := range t.workers {
		if worker.down() {
			s.Replace = worker.replaceAt - w.Now()
		}
		if state, left := worker.actor.State(); state == world.Stalled && (s.Thaw == 0 || left < s.Thaw) {
			s.Thaw = left
		}
	}
	return s
}
