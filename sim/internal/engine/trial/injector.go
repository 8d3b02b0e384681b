package trial

import (
	"slices"

	"github.com/acklab/acklab/sim/internal/engine/world"
)

const (
	// minStallMargin is the least by which a stall outlasts the idle limit, in milliseconds.
	minStallMargin = 30_000
	// A request that is repeated with no work between, as a heartbeat is, is a point only this many times.
	repeatsOpened = 2
)

// injector is the supervisor of a trial's world. It counts the workers' requests, and fires each fault at its point.
type injector struct {
	trial *Trial
	made  map[Site]int
	fired int // how many of the plan's faults

	openings []Opening       // since the latest fault
	repeats  map[[2]Site]int // since the latest work, by a site and the one before it
	reached  map[Line]bool
	brackets brackets // since the latest fault
}

// Line is one of a program's.
type Line struct {
	Program string
	Number  int
}

func programOf(a *world.Actor) string {
	if a.Program == nil {
		return ""
	}
	return a.Program.Name
}

// Before implements [world.Supervisor].
func (in *injector) Before(a *world.Actor, request string) world.Interruption {
	worker := in.trial.workers.find(a.Name)
	if worker == nil {
		return world.Uninterrupted
	}
	site := worker.site(request)
	point := Point{site, in.made[site] + 1}
	// How often a process polls in vain depends on timing, so of its requests only those that took effect are counted.
	if a.Process == nil {
		if in.made[site]++; point.N == 1 {
			in.reached[Line{programOf(a), site.Line}] = true
		}
	}
	kinds := []Kind{KillBefore, LostRequest, Stall}
	if a.Process != nil && request == world.WorkName {
		kinds = append(kinds, Terminate)
	}
	switch in.fire(point, worker, kinds...) {
	case Terminate:
		return world.BySignal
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
	worker := in.trial.workers.find(a.Name)
	if worker == nil {
		return world.Uninterrupted
	}
	site := worker.site(request)
	if a.Process != nil {
		in.made[site]++
	}
	point := Point{site, in.made[site]}
	in.open(Opening{point, programOf(a), worker.last, in.trial.world.Redis.TroubleLeft() > 0})
	kinds := []Kind{KillAfter, LostReply}
	if a.Process != nil {
		in.brackets.reach(point)
		kinds = append(kinds, Terminate)
	}
	var kind Kind
	if !in.failServer(point, worker) {
		kind = in.fire(point, worker, kinds...)
	}
	worker.last = site
	switch kind {
	case Terminate:
		return world.BySignal
	case KillAfter:
		return world.ByKill
	case LostReply:
		return world.ByLostConnection
	}
	return world.Uninterrupted
}

// open notes a point at which a later plan could have a fault.
func (in *injector) open(o Opening) {
	if o.Name == world.WorkName {
		clear(in.repeats)
	}
	edge := [2]Site{o.After, o.Site}
	in.repeats[edge]++
	// Once the traffic has stopped, a fault would not meet what it is there to test.
	if in.repeats[edge] <= repeatsOpened+in.trial.progress.messages && !in.trial.drains {
		in.openings = append(in.openings, o)
	}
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
	in.openings, in.brackets = nil, brackets{}
	clear(in.repeats)
	t.progress.startOver()
	t.record.fired(fault, w.actor, w.last, t.world.Now())
	return fault.Kind
}

// stall freezes an actor for longer than the idle limit. If it has a job, there is to be another which could claim its messages.
func (in *injector) stall(a *world.Actor) {
	t := in.trial
	idle := t.idleLimit()
	a.Stall(idle + max(idle, minStallMargin))
	if a.Job != nil && !slices.ContainsFunc(t.workers, func(w *worker) bool { return w.actor != a && w.actor.Job == a.Job }) {
		second := t.world.Actors.Copy(a, t.names.next(t.world, a.Name))
		t.workers.add(second)
		second.Start(second.Program)
	}
}
