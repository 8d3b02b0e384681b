package trial

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/acklab/acklab/sim/internal/engine/fate"
	"github.com/acklab/acklab/sim/internal/engine/scenario"
	"github.com/acklab/acklab/sim/internal/engine/world"
)

const (
	replaceAfter = 1000 // milliseconds
	maxErrors    = 5    // in a row, without progress
	// This many failed attempts at a message are progress: a worker may end at each, and yet have a limit on them.
	maxFailures = 12
)

// Settings are what the runs of one search have in common.
type Settings struct {
	// IdleLimit is that of the run without faults, in milliseconds; 0 in that run itself.
	IdleLimit int64
	SameName  bool              // a replacement keeps the name of the worker that it replaces
	Program   *scenario.Program // what every worker runs; nil for its own
	// Hosted makes real processes of the workers that have the first one's job. The
	// caller then brings their requests to the world, and calls Review in place of Play.
	Hosted bool
}

// Trial is one run of a plan. It is the world's Saboteur, and must be told its events.
type Trial struct {
	Settings
	plan  Plan
	sc    *scenario.Scenario
	world *world.World

	workers []*worker
	helpers []*world.Actor // those with no job, which no fault touches
	traffic []*world.Actor // while it flows

	sent   map[Site]int
	fired  int
	points []Point // since the latest fault
	record record
	watch  watch
}

// worker is a place that one actor after another fills.
type worker struct {
	actor     *world.Actor
	replaceAt int64 // 0 unless its actor is down
	errors    int
	last      Site // its latest request that was not an empty poll
}

// New returns a trial that has not begun.
func New(sc *scenario.Scenario, plan Plan, settings Settings) *Trial {
	return &Trial{Settings: settings, plan: plan, sc: sc, sent: map[Site]int{}, record: newRecord()}
}

// Begin starts the actors in a world whose set-up has run.
func (t *Trial) Begin(w *world.World) error {
	t.world, w.Saboteur, w.Supervised, w.Tolerant = w, t, true, true
	if t.plan.Order > 0 {
		w.Shuffle = rand.New(rand.NewPCG(uint64(t.plan.Order), 0))
	}
	cast, traffic, isWorker := t.cast()
	for _, decl := range cast {
		if a := w.Actor(decl.Name); isWorker(decl) {
			if t.Hosted {
				w.Outsource(a)
			}
			t.workers = append(t.workers, &worker{actor: a})
		} else {
			t.helpers = append(t.helpers, a)
		}
	}
	if t.workers == nil {
		return errors.New("there is no worker to explore: it takes an actor with a `program` and a `job`")
	}
	t.watch.messages(w.Verdicts())
	for _, decl := range cast {
		if isWorker(decl) {
			w.Start(w.Actor(decl.Name), t.Program)
		} else {
			w.Start(w.Actor(decl.Name), nil)
		}
	}
	for _, decl := range traffic {
		t.traffic = append(t.traffic, w.Actor(decl.Name))
		w.Start(w.Actor(decl.Name), nil)
	}
	return nil
}

// Play runs programs to the trial's end.
func (t *Trial) Play() {
	w := t.world
	for w.Wait(0); w.Err() == nil; {
		t.supervise()
		due, ok := w.Due()
		if ok && due == 0 {
			w.Wait(0)
			continue
		}
		if t.over() || t.Quiet() >= t.Patience() {
			return
		}
		if left := t.Patience() - t.Quiet(); !ok || due > left {
			due = left
		}
		for _, worker := range t.workers {
			if worker.replaceAt > 0 {
				due = min(due, worker.replaceAt-w.Now())
			}
		}
		w.Wait(due)
	}
}

// supervise replaces the workers that have been down for long enough.
func (t *Trial) supervise() {
	for _, worker := range t.workers {
		if worker.replaceAt == 0 || worker.replaceAt > t.world.Now() {
			continue
		}
		worker.replaceAt, worker.last = 0, Site{}
		if !t.SameName {
			worker.actor = t.understudy(worker.actor)
		}
		t.world.Start(worker.actor, worker.actor.Program)
	}
}

// understudy returns a new actor like a, under the next name that is free.
func (t *Trial) understudy(a *world.Actor) *world.Actor {
	stem := strings.TrimRight(a.Name, "0123456789")
	if stem == a.Name {
		stem += "-"
	}
	for n := 2; ; n++ {
		if name := fmt.Sprint(stem, n); !t.world.Taken(name) {
			return t.world.Understudy(a, name)
		}
	}
}

// Event follows the world.
func (t *Trial) Event(e world.Event) {
	t.record.note(e)
	i := slices.IndexFunc(t.workers, func(w *worker) bool { return w.actor.Name == e.Actor })
	if i < 0 {
		return
	}
	switch worker := t.workers[i]; e.Kind {
	case world.Start:
		worker.replaceAt = 0
	case world.Work:
		if e.Outcome == fate.Failed && t.record.failures[e.Name] <= maxFailures {
			worker.errors = 0
		}
	case world.Kill, world.Crash:
		worker.replaceAt = e.Time + replaceAfter
		if t.record.died(e, worker.actor) {
			worker.errors++
		}
	}
}

func (t *Trial) site(a *world.Actor, name string) (Site, bool) {
	i := slices.IndexFunc(t.workers, func(w *worker) bool { return w.actor == a })
	return Site{i + 1, a.Line(), name}, i >= 0
}

// due returns the next fault of the plan if it is at this point, and of one of these kinds, or else "".
func (t *Trial) due(p Point, kinds ...Kind) Kind {
	if t.fired == len(t.plan.Faults) {
		return ""
	}
	f := t.plan.Faults[t.fired]
	if f.Point != p || !slices.Contains(kinds, f.Kind) {
		return ""
	}
	worker := t.workers[p.Worker-1]
	t.fired++
	t.points, t.watch.again = nil, true
	t.record.fault(f, worker.actor, worker.last)
	return f.Kind
}

// Before implements world.Saboteur.
func (t *Trial) Before(a *world.Actor, name string) world.Sabotage {
	site, ok := t.site(a, name)
	if !ok {
		return world.Spare
	}
	// How often a process polls in vain depends on timing, so only what took effect is counted.
	point := Point{site, t.sent[site] + 1}
	if !t.Hosted {
		t.sent[site]++
	}
	switch kind := t.due(point, KillBefore, LostRequest, Stall); kind {
	case KillBefore:
		return world.Slay
	case LostRequest:
		return world.Sever
	case Stall:
		t.stall(a)
		return world.Hold
	}
	return world.Spare
}

// After implements world.Saboteur.
func (t *Trial) After(a *world.Actor, name string) world.Sabotage {
	site, ok := t.site(a, name)
	if !ok {
		return world.Spare
	}
	if t.Hosted {
		t.sent[site]++
	}
	point := Point{site, t.sent[site]}
	// Once the traffic has stopped, a fault would not meet what it is there to test.
	if !t.watch.draining {
		t.points = append(t.points, point)
	}
	kind := t.due(point, KillAfter, LostReply)
	t.workers[site.Worker-1].last = site
	switch kind {
	case KillAfter:
		return world.Slay
	case LostReply:
		return world.Sever
	}
	return world.Spare
}

// stall freezes a worker for longer than the idle limit, and sees that another could rob it.
func (t *Trial) stall(a *world.Actor) {
	idle := t.idleLimit()
	t.world.Stall(a, idle+max(idle, 30_000))
	if !slices.ContainsFunc(t.workers, func(w *worker) bool { return w.actor != a && w.actor.Job == a.Job }) {
		second := t.understudy(a)
		t.workers = append(t.workers, &worker{actor: second})
		t.world.Start(second, second.Program)
	}
}

func (t *Trial) idleLimit() int64 {
	if t.Hosted && t.world.SawIdleLimit() {
		// A process may make its first claim later than the run without faults lasted.
		return max(t.IdleLimit, t.world.IdleLimit())
	}
	if t.IdleLimit > 0 {
		return t.IdleLimit
	}
	return t.world.IdleLimit()
}
