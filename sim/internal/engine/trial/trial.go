package trial

import (
	"cmp"
	"slices"

	"github.com/acklab/acklab/sim/internal/engine/fate"
	"github.com/acklab/acklab/sim/internal/engine/scenario"
	"github.com/acklab/acklab/sim/internal/engine/world"
	"github.com/acklab/acklab/sim/words/reason"
)

// Settings are what the runs of one search have in common.
type Settings struct {
	// IdleLimit is that of the run without faults, in milliseconds; 0 in that run itself.
	IdleLimit int64
	SameName  bool              // a replacement keeps the name of the worker that it replaces
	Program   *scenario.Program // what every worker runs; nil for its own
	// Host, unless it is nil, runs real processes in the place of the workers that have the first
	// one's job. The caller then brings their requests to the world, and calls Review in place of Play.
	Host world.Host
}

// Trial is one run of a plan. It must be told its world's events.
type Trial struct {
	Settings
	Plan Plan

	sc    *scenario.Scenario
	world *world.World

	workers workers
	helpers []*world.Actor // those with no job, which no fault touches
	traffic []*world.Actor // while it flows
	drains  bool           // the traffic has been stopped

	injector injector
	progress progress
	record   record
}

// New returns a trial that has not begun, in a world whose set-up has run.
func New(sc *scenario.Scenario, w *world.World, plan Plan, settings Settings) *Trial {
	t := &Trial{Settings: settings, Plan: plan, sc: sc, world: w, record: newRecord()}
	t.injector = injector{trial: t, made: map[Site]int{}}
	return t
}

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

func (t *Trial) hosted() bool { return t.Host != nil }

// isWorker reports whether the faults are for an actor.
func (t *Trial) isWorker(a *scenario.Actor) bool {
	return a.Job != nil && (!t.hosted() || a.Job == HostedJob(t.sc))
}

// Begin starts the actors, and supervises the world from then on.
func (t *Trial) Begin() error {
	w := t.world
	w.Supervise(&t.injector)
	if t.Plan.Order > 0 {
		w.Clock.ShuffleTurns(t.Plan.Order)
	}
	cast, traffic := t.sc.Cast()
	// A real process can stand in for an actor that has no program.
	if i := slices.IndexFunc(t.sc.Actors, t.isWorker); t.hosted() && i >= 0 && !slices.ContainsFunc(cast, t.isWorker) {
		cast = append(cast, t.sc.Actors[i])
	}
	for _, decl := range cast {
		a := w.Actors.Get(decl.Name)
		if !t.isWorker(decl) {
			t.helpers = append(t.helpers, a)
			continue
		}
		if t.hosted() {
			a.RunOn(t.Host)
		}
		t.workers = append(t.workers, &worker{actor: a})
	}
	if t.workers == nil {
		return reason.NoWorker
	}
	t.progress.await(w.Verdicts())
	for _, decl := range cast {
		if t.isWorker(decl) {
			w.Actors.Get(decl.Name).Start(t.Program)
		} else {
			w.Actors.Get(decl.Name).Start(nil)
		}
	}
	for _, decl := range traffic {
		a := w.Actors.Get(decl.Name)
		t.traffic = append(t.traffic, a)
		a.Start(nil)
	}
	return nil
}

// Play runs programs to the trial's end.
func (t *Trial) Play() {
	w := t.world
	for w.Clock.Wait(0); w.Err() == nil; {
		t.workers.replaceDue(w, t.SameName)
		due, timed := w.Clock.Due()
		if timed && due == 0 {
			w.Clock.Wait(0)
			continue
		}
		if t.over() || t.Quiet() >= t.Patience() {
			return
		}
		wait := t.Patience() - t.Quiet()
		if timed {
			wait = min(wait, due)
		}
		for _, worker := range t.workers {
			if worker.down() {
				wait = min(wait, worker.replaceAt-w.Now())
			}
		}
		w.Clock.Wait(wait)
	}
}

// Standing is how a run stands, for a caller that moves the clock itself.
type Standing struct {
	Over      bool
	Verdicts  []fate.Verdict // of the messages that the run waits for
	Wrong     bool           // one of them is not its message's right fate
	IdleLimit int64
	Replace   int64 // milliseconds until a worker is replaced, or 0
	Thaw      int64 // milliseconds until a stall ends, or 0
	Errors    int   // the most that one worker has had in a row
	Traffic   bool  // it still flows
}

// Review lets the programs take their turns, replaces the workers that are due, and says how the run stands.
func (t *Trial) Review() Standing {
	w := t.world
	w.Clock.Wait(0)
	t.workers.replaceDue(w, t.SameName)
	s := Standing{Over: t.over(), Verdicts: t.awaited(), IdleLimit: t.idleLimit(), Traffic: t.traffic != nil}
	s.Wrong = slices.ContainsFunc(s.Verdicts, func(v fate.Verdict) bool { return !right(v) })
	for _, worker := range t.workers {
		s.Errors = max(s.Errors, worker.errors)
		if worker.down() {
			s.Replace = worker.replaceAt - w.Now()
		}
		if state, left := worker.actor.State(); state == world.Stalled {
			s.Thaw = left
		}
	}
	return s
}

// Event follows the world.
func (t *Trial) Event(e world.Event) {
	t.record.note(e)
	worker, _ := t.workers.find(e.Actor)
	if worker == nil {
		return
	}
	switch e.Kind {
	case world.Start:
		worker.replaceAt = 0
	case world.Work:
		if e.Outcome == fate.Failed && t.record.failures[e.Name] <= maxFailures {
			worker.errors = 0
		}
	case world.Kill, world.Crash:
		worker.replaceAt = e.Time + replaceAfter
		if ownError := t.record.died(e, worker.actor); ownError {
			worker.errors++
		}
	}
}

// idleLimit is how long a message must have been pending before the workers claim it.
func (t *Trial) idleLimit() int64 {
	seen := &t.world.Activity
	if t.hosted() && seen.SawIdleLimit() {
		// A process may make its first claim later than the run without faults lasted.
		return max(t.IdleLimit, seen.IdleLimit())
	}
	return cmp.Or(t.IdleLimit, seen.IdleLimit())
}
