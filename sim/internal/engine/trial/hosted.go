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

// cast returns the actors to start, and which of them the faults are for. A
// real process can stand in for an actor that has no program.
func (t *Trial) cast() (cast, traffic []*scenario.Actor, isWorker func(*scenario.Actor) bool) {
	cast, traffic = t.sc.Cast()
	job := HostedJob(t.sc)
	isWorker = func(a *scenario.Actor) bool { return a.Job != nil && (!t.Hosted || a.Job == job) }
	if i := slices.IndexFunc(t.sc.Actors, isWorker); t.Hosted && i >= 0 && !slices.ContainsFunc(cast, isWorker) {
		cast = append(cast, t.sc.Actors[i])
	}
	return cast, traffic, isWorker
}

// Standing is how a run stands, for a caller that moves the clock itself.
type Standing struct {
	Over      bool
	Verdicts  []fate.Verdict // those that count now
	Wrong     bool           // one of them is not its message's right fate
	IdleLimit int64
	Replace   int64 // milliseconds until a worker is replaced, or 0
	Thaw      int64 // milliseconds until a stall ends, or 0
	Errors    int   // the most that one worker has had in a row
	Traffic   bool  // it still flows
}

// Review lets the programs take their turns, replaces the workers that are due, and says how the run stands.
func (t *Trial) Review() Standing {
	t.world.Wait(0)
	t.supervise()
	s := Standing{Over: t.over(), Verdicts: t.judged(), IdleLimit: t.idleLimit(), Traffic: t.traffic != nil}
	s.Wrong = slices.ContainsFunc(s.Verdicts, func(v fate.Verdict) bool { return !right(v) })
	for _, worker := range t.workers {
		if s.Errors = max(s.Errors, worker.errors); worker.replaceAt > 0 {
			s.Replace = worker.replaceAt - t.world.Now()
		}
		if state, left := t.world.State(worker.actor); state == world.Stalled {
			s.Thaw = left
		}
	}
	return s
}

// Counts reports whether the run waits for a message. Under traffic, it does not wait for the latest.
func (t *Trial) Counts(name string) bool { return t.traffic == nil || t.watch.names[name] }
