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

// grace is how long a process has to stop in after SIGTERM, in milliseconds.
const grace = 30_000

// Producer is the actor that stands for the user's own producer.
const Producer = "producer"

// StartProducer starts the user's own producer. It is to end before the trial begins.
func StartProducer(w *world.World, host world.Host) {
	a := w.Actors.Get(Producer)
	a.RunOn(host)
	a.Start(nil)
}

// Firings returns the faults that have happened. The caller must not change them.
func (t *Trial) Firings() []Firing { return t.record.firings }

// ForgetErrors gives workers that have been given up on another chance.
func (t *Trial) ForgetErrors() { t.workers.forgetErrors() }

// Standing is how a run stands, for a caller that moves the clock itself.
type Standing struct {
	Settled   bool           // every message is finished, and no worker is in the middle of a fault
	Repeated  bool           // some message has been performed twice
	GaveUp    bool           // a worker has ended with an error too many times in a row, or once when it had to survive
	Verdicts  []fate.Verdict // of the messages that the run waits for
	Wrong     bool           // one of them is not its message's right fate
	IdleLimit int64
	Replace   int64 // milliseconds until a worker is replaced, or 0
	Thaw      int64 // milliseconds until the next stall ends, or 0
	Grace     int64 // milliseconds until a process that was asked to stop is killed, or 0
	Trouble   int64 // milliseconds until Redis is over its failure, or 0
	Errors    int   // the most that one worker has had in a row
	Traffic   bool  // it still flows
	// Patience is the Quiet up to which the scenario's own programs are given their turns.
	Patience int64
}

// FaultLasts reports whether the latest fault has yet to play itself out.
func (s Standing) FaultLasts() bool {
	return s.Thaw > 0 || s.Replace > 0 || s.Grace > 0 || s.Trouble > 0
}

// Any reports whether the verdict of some message that the run waits for passes a test.
func (s Standing) Any(test func(fate.Verdict) bool) bool {
	return slices.ContainsFunc(s.Verdicts, test)
}

// Review lets the programs take their turns, replaces the workers that are due, and says how the run stands.
func (t *Trial) Review() Standing {
	w := t.world
	w.Clock.Wait(0)
	for _, worker := range t.workers {
		if worker.killAt > 0 && worker.killAt <= w.Now() {
			worker.actor.Kill()
		}
	}
	t.replaceDue()
	t.causes.NoteExpiry()
	t.leaper.Look(0)
	settled := t.settled() && !t.helperSleeps()
	s := Standing{Verdicts: t.awaited(), IdleLimit: t.idleLimit(), Traffic: t.traffic != nil, Errors: t.workers.errors(), Patience: t.usualPatience()}
	s.GaveUp, s.Trouble = s.Errors >= maxErrors || t.workers.abandoned() != nil, w.Redis.TroubleLeft()
	s.Settled, s.Repeated = settled, t.progress.duplicated
	s.Wrong = s.Any(func(v fate.Verdict) bool { return !right(v) })
	if failedAt := t.record.failedAt; failedAt > 0 && w.Now()-failedAt < s.Patience {
		s.Patience *= retryFactor
	}
	for _, worker := range t.workers {
		if worker.down() {
			s.Replace = worker.replaceAt - w.Now()
		}
		if worker.killAt > 0 {
			s.Grace = worker.killAt - w.Now()
		}
		if state, left := worker.actor.State(); state == world.Stalled && (s.Thaw == 0 || left < s.Thaw) {
			s.Thaw = left
		}
	}
	return s
}
