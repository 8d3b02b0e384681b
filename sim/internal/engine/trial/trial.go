package trial

import (
	"cmp"
	"slices"

	"github.com/acklab/acklab/sim/internal/engine/cause"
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
	Program   *scenario.Program // what its Takers run; nil for their own
	// Host, unless it is nil, runs real processes in the place of the workers that have the first
	// one's job. The caller then brings their requests to the world, and calls Review in place of Play.
	Host world.Host
	// Verified is true if their work is known only from the user's verifier.
	Verified bool
}

// Trial is one run of a plan. It must be told its world's events.
type Trial struct {
	Settings
	Plan Plan

	sc    *scenario.Scenario
	world *world.World

	workers workers
	names   names
	traffic []*world.Actor // while it flows
	drains  bool           // the traffic has been stopped

	injector injector
	progress progress
	record   record
	ending   ending
	causes   *cause.Tracker
	leaper   *world.Leaper
}

// New returns a trial that has not begun. It is to be told the events of the set-up too.
func New(sc *scenario.Scenario, w *world.World, plan Plan, settings Settings) *Trial {
	t := &Trial{Settings: settings, Plan: plan, sc: sc, world: w, names: names{}, causes: cause.NewTracker(sc, w), leaper: world.NewLeaper(w)}
	t.record.failures, t.record.labels = map[string]int{}, Labels{}
	t.injector = injector{trial: t, made: map[Site]int{}, repeats: map[[2]Site]int{}, reached: map[Line]bool{}}
	return t
}

// Begin starts the actors, and supervises the world from then on.
func (t *Trial) Begin() error {
	w := t.world
	w.Supervise(&t.injector)
	w.Sandbox.Server.Settle() // the set-up is long past
	if t.Plan.Order > 0 {
		w.Clock.ShuffleTurns(t.Plan.Order)
	}
	cast, traffic := t.sc.Cast()
	isHosted := func(a *scenario.Actor) bool { return t.Host != nil && a.Job != nil && a.Job == HostedJob(t.sc) }
	// A real process can stand in for an actor that has no program.
	if i := slices.IndexFunc(t.sc.Actors, isHosted); i >= 0 && !slices.ContainsFunc(cast, isHosted) {
		cast = append(cast, t.sc.Actors[i])
	}
	if !slices.ContainsFunc(cast, func(a *scenario.Actor) bool { return a.Job != nil }) {
		return reason.NoWorker
	}
	// The processes come first, so that their numbers do not depend on the other jobs.
	for _, hosted := range []bool{true, false} {
		for _, decl := range cast {
			if a := w.Actors.Get(decl.Name); isHosted(decl) == hosted {
				if t.workers.add(a); hosted {
					a.RunOn(t.Host)
				}
			}
		}
	}
	t.progress.await(w.Verdicts())
	takers := Takers(t.sc, t.Program)
	for _, decl := range cast {
		if slices.Contains(takers, decl) {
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

// Takers returns the actors that run p when it is named for a trial. Those are the workers, unless
// p is a program for actors that have no job, as a producer's or a mover's is. p may be nil.
func Takers(sc *scenario.Scenario, p *scenario.Program) []*scenario.Actor {
	if p == nil {
		return nil
	}
	// The script shows whose program it is, where it starts an actor with it.
	runsIt := func(a *scenario.Actor) bool {
		return a.Program == p || slices.ContainsFunc(sc.Steps, func(s scenario.Step) bool { return s.Actor == a.Name && s.Program == p })
	}
	cast, _ := sc.Cast()
	var workers, helpers, helpersThatRunIt []*scenario.Actor
	for _, a := range cast {
		switch {
		case a.Job != nil:
			workers = append(workers, a)
		case runsIt(a):
			helpersThatRunIt = append(helpersThatRunIt, a)
		default:
			helpers = append(helpers, a)
		}
	}
	switch {
	case slices.ContainsFunc(sc.Actors, func(a *scenario.Actor) bool { return a.Job != nil && runsIt(a) }):
		return workers
	case helpersThatRunIt != nil:
		return helpersThatRunIt
	case p.Works() || len(helpers) != 1:
		return workers
	}
	return helpers
}

// Event follows the world.
func (t *Trial) Event(e world.Event) {
	t.record.note(e)
	if fell := t.causes.Event(&e); fell {
		t.ending.noteworthy(t.world.Events())
	}
	if t.Host != nil && e.Kind == world.Work && e.Outcome == fate.Performed && t.world.Actors.Peek(e.Actor).Process != nil {
		t.injector.brackets.performed(e.Name)
	}
	worker := t.workers.find(e.Actor)
	if worker == nil {
		return
	}
	kind := e.Kind
	if worker.actor.Process != nil {
		if t.record.labels.note(&e); kind == world.Exit {
			kind = world.Kill // it was asked to stop, and is replaced like any other
		}
	}
	switch kind {
	case world.Start:
		worker.replaceAt = 0
	case world.Terminate:
		worker.killAt = e.Time + grace
	case world.Work:
		if e.Outcome == fate.Skipped {
			t.ending.returns.note(worker.actor.Job, e.Name)
			t.ending.atRest = false
		}
		// Attempts are counted outside Redis, so two rounds that have one differ, unless its message always fails.
		if e.Outcome != fate.Failed || worker.actor.Job.Fails[e.Name] != scenario.Always {
			t.ending.cycle.StartOver(t.world)
		}
		if e.Outcome == fate.Failed && t.record.failures[e.Name] <= maxFailures {
			worker.errors = 0
		}
	case world.Kill, world.Crash:
		t.ending.cycle.StartOver(t.world)
		worker.ended(t, &e)
	}
}

// idleLimit is how long a message must have been pending before the workers claim it.
func (t *Trial) idleLimit() int64 {
	seen := &t.world.Activity
	if t.Host != nil && seen.SawIdleLimit() {
		// A process may make its first claim later than the run without faults lasted.
		return max(t.IdleLimit, seen.IdleLimit())
	}
	return cmp.Or(t.IdleLimit, seen.IdleLimit())
}
