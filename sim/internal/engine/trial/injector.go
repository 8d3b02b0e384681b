package trial

import (
	"slices"

	"github.com/acklab/acklab/sim/internal/engine/world"
)

// minStallMargin is the least by which a stall outlasts the idle limit, in milliseconds.
const minStallMargin = 30_000

// injector is the supervisor of a trial's world. It counts the workers' requests, and fires each fault at its point.
type injector struct {
	trial  *Trial
	made   map[Site]int
	fired  int     // how many of the plan's faults
	points []Point // since the latest fault
}

// Before implements [world.Supervisor].
func (in *injector) Before(a *world.Actor, request string) world.Interruption {
	worker, number := in.trial.workers.find(a.Name)
	if worker == nil {
		return world.Uninterrupted
	}
	site := Site{number, a.Line(), request}
	point := Point{site, in.made[site] + 1}
	// How often a process polls in vain depends on timing, so of its requests only those that took effect are counted.
	if !in.trial.hosted() {
		in.made[site]++
	}
	switch in.fire(point, worker, KillBefore, LostRequest, Stall) {
	case KillBefore:
		return world.ByKill
	case LostRequest:
		return world.ByLostConnection
	case Stall:
		in.stall(a)
		return world.ByStall
	}
	return world.Uninterrupted
}

// After implements [world.Supervisor].
func (in *injector) After(a *world.Actor, request string) world.Interruption {
	worker, number := in.trial.workers.find(a.Name)
	if worker == nil {
		return world.Uninterrupted
	}
	site := Site{number, a.Line(), request}
	if in.trial.hosted() {
		in.made[site]++
	}
	point := Point{site, in.made[site]}
	// Once the traffic has stopped, a fault would not meet what it is there to test.
	if !in.trial.drains {
		in.points = append(in.points, point)
	}
	kind := in.fire(point, worker, KillAfter, LostReply)
	worker.last = site
	switch kind {
	case KillAfter:
		return world.ByKill
	case LostReply:
		return world.ByLostConnection
	}
	return world.Uninterrupted
}

// fire returns the kind of the plan's next fault if that is at this point and of one of these kinds, or else "".
func (in *injector) fire(at Point, w *worker, kinds ...Kind) Kind {
	t := in.trial
	if in.fired == len(t.Plan.Faults) {
		return ""
	}
	fault := t.Plan.Faults[in.fired]
	if fault.Point != at || !slices.Contains(kinds, fault.Kind) {
		return ""
	}
	in.fired++
	in.points = nil
	t.progress.startOver()
	t.record.fired(fault, w.actor, w.last)
	return fault.Kind
}

// stall freezes a worker for longer than the idle limit, and sees that there is another which could claim its messages.
func (in *injector) stall(a *world.Actor) {
	t := in.trial
	idle := t.idleLimit()
	a.Stall(idle + max(idle, minStallMargin))
	if !slices.ContainsFunc(t.workers, func(w *worker) bool { return w.actor != a && w.actor.Job == a.Job }) {
		second := another(t.world, a)
		t.workers = append(t.workers, &worker{actor: second})
		second.Start(second.Program)
	}
}
