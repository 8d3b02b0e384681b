package trial

import (
	"slices"

	"github.com/acklab/acklab/sim/internal/engine/scenario"
	"github.com/acklab/acklab/sim/internal/engine/world"
	"github.com/acklab/acklab/sim/internal/redis/sandbox"
)

// OfServer reports whether a kind of fault is a failure of Redis itself. It then has that failure's name.
func (k Kind) OfServer() bool { return slices.Contains(sandbox.Failures, sandbox.Failure(k)) }

// ServerKinds lists the failures of Redis that a scenario's trials can have, in the order of a table's columns.
func ServerKinds(sc *scenario.Scenario) (kinds []Kind) {
	for _, f := range sc.ServerFaults() {
		kinds = append(kinds, Kind(f.Failure))
	}
	return kinds
}

// failServer fires the plan's next fault if that is a failure of Redis at this point. The request is answered first: what
// a program has been told is safe, and is not, is the loss that it cannot see. It reports whether there was such a fault.
func (in *injector) failServer(at Point, w *worker) bool {
	for _, f := range in.trial.sc.ServerFaults() {
		if in.fire(at, w, Kind(f.Failure)) != "" {
			in.trial.world.Redis.FailSoon(f)
			return true
		}
	}
	return false
}

// serverHasFailed reports whether one of the faults so far was a failure of Redis.
func (r *record) serverHasFailed() bool {
	return slices.ContainsFunc(r.firings, func(f Firing) bool { return f.Kind.OfServer() })
}

// ended is for a worker that has died. It is to be replaced, unless the scenario wants it to survive Redis's failures.
func (w *worker) ended(t *Trial, e *world.Event) {
	ownError := t.record.died(*e, w.actor)
	if w.killAt = 0; ownError && t.record.serverHasFailed() && t.sc.Explore.MustSurvive {
		w.abandoned, t.ending.shown = true, t.world.Events()
		return
	}
	// A supervisor keeps trying for as long as Redis is away.
	if ownError && t.world.Redis.TroubleLeft() == 0 {
		w.errors++
	}
	doublings := min(max(0, w.errors-maxErrors), 20)
	w.replaceAt = e.Time + replaceAfter<<doublings
	if w.errors == maxErrors {
		t.ending.shown = t.world.Events()
	}
}

// abandoned returns a worker that has ended and will not be replaced, or nil.
func (ws workers) abandoned() *worker {
	if i := slices.IndexFunc(ws, func(w *worker) bool { return w.abandoned }); i >= 0 {
		return ws[i]
	}
	return nil
}

// loseCutPrimary plans a failover at each kind of request that comes while the replica is cut off. That is how it misses much.
func (a *agenda) loseCutPrimary(parent Outcome) {
	faults := parent.Plan.Faults
	if len(faults) != 1 || faults[0].Kind != Kind(sandbox.CutReplica) || faults[0].N > 1 || !slices.Contains(a.serverKinds, Kind(sandbox.Failover)) {
		return
	}
	seen := map[Site]bool{}
	for _, o := range parent.Openings {
		if o.InTrouble && !seen[o.Site] {
			seen[o.Site] = true
			a.add(killInRecovery, parent.Plan.with(Kind(sandbox.Failover), o.Point))
		}
	}
}
