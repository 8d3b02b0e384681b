package trial

import (
	"slices"

	"github.com/acklab/acklab/sim/internal/engine/world"
)

// maxFaults is the most in one plan of the usual search. Each further one needs recovery code that the last brought to light.
const maxFaults = 6

// distinctKinds are the faults that differ for a program which does not catch a lost connection.
var distinctKinds = []Kind{KillBefore, KillAfter, Stall}

// priority says what a small budget is spent on first.
type priority int

const (
	ofServer     priority = iota // a failure of Redis, which a scenario lists because it is about that
	killAtWork                   // the first work, and the request that follows it
	killAnywhere                 // the first time of any other request
	killInRecovery
	otherFault
	otherInRecovery
	laterTime // of a request that has had its faults once
	deepening
)

// path is a kind of request: where it is made, and where the one before it was. The same line is
// on another path after a claim than after a read. Workers that run one program share their paths.
type path struct {
	program     string
	after, site Site
}

func pathOf(o Opening) path {
	after, site := o.After, o.Site
	after.Worker, site.Worker = 0, 0
	return path{o.Program, after, site}
}

// situation is what a fault leaves for recovery to deal with. Those at one request leave much the same, whichever message it was for.
type situation struct {
	kind Kind
	site Site
}

// agenda has the plans that are yet to be run.
type agenda struct {
	waiting [deepening + 1][]Plan
	planned map[string]bool // all so far, by name

	serverKinds []Kind

	faultsToReach map[path]int // the fewest with which a run has taken each
	faultsToSite  map[path]int // the same for a request, whatever came before it
	followed      map[followUp]bool
	// A run that had to wait for a real process's timers is followed only in the first wave, since each further one waits as long again.
	followedOnce bool
	first        Bracket // of a real process's first message
}

type followUp struct {
	situation
	path
}

// newAgenda has each fault at each point of the run without faults.
func newAgenda(base Outcome) *agenda {
	a := &agenda{planned: map[string]bool{}, faultsToReach: map[path]int{}, faultsToSite: map[path]int{}, followed: map[followUp]bool{}}
	a.serverKinds = base.ServerKinds
	if len(base.Brackets) > 0 {
		for _, plan := range base.Brackets[0].Plans() {
			a.add(killAtWork, plan)
		}
		a.first = base.Brackets[0]
	}
	for _, o := range base.Openings {
		_, seen := a.faultsToSite[path{program: o.Program, site: pathOf(o).site}]
		a.isNew(o, 0)
		for _, kind := range slices.Concat(o.kinds(), a.serverKinds) {
			rank := laterTime
			switch kills := kind == KillBefore || kind == KillAfter; {
			case seen:
			case kind.OfServer():
				rank = ofServer
			case kind == Terminate && o.Name == world.WorkName:
				rank = killAnywhere
			case !kills:
				rank = otherFault
			case o.Name == world.WorkName || o.After.Name == world.WorkName:
				rank = killAtWork
			default:
				rank = killAnywhere
			}
			a.add(rank, base.Plan.with(kind, o.Point))
		}
	}
	return a
}

// isNew notes that a run with so many faults has come to an opening, and reports whether none with fewer had.
func (a *agenda) isNew(o Opening, faults int) bool {
	note := func(fewest map[path]int, p path) bool {
		if before, seen := fewest[p]; seen && before < faults {
			return false
		}
		fewest[p] = faults
		return true
	}
	newSite := note(a.faultsToSite, path{program: o.Program, site: pathOf(o).site})
	newPath := note(a.faultsToReach, pathOf(o))
	// Any request can be the first of a replacement. And once recovery code is known, it is not new for being entered another way.
	return newSite || newPath && o.After != Site{} && faults == 1
}

// follow plans a further fault at each new kind of request in the runs that passed.
func (a *agenda) follow(outcomes []Outcome) {
	for _, parent := range outcomes {
		faults := parent.Plan.Faults
		if !parent.Passed || !parent.Fired() || len(faults) == maxFaults || parent.RealTime && a.followedOnce {
			continue
		}
		a.killAgain(parent)
		a.loseCutPrimary(parent)
		for _, o := range parent.Openings {
			key := followUp{situationOf(parent.Firings[len(faults)-1]), pathOf(o)}
			if !a.isNew(o, len(faults)) || a.followed[key] {
				continue
			}
			// Every kind of fault is tried there once, for the table. In other situations the kinds that differ are enough.
			kinds, first := distinctKinds, followUp{path: path{program: o.Program, site: key.path.site}}
			if !a.followed[first] && !parent.RealTime {
				kinds = slices.Concat(o.kinds(), a.serverKinds)
			} else if o.Program == "" {
				kinds = []Kind{KillBefore, KillAfter} // a real process's run is dear, and its stall dearest
			}
			a.followed[key], a.followed[first] = true, true
			for _, kind := range kinds {
				rank := otherInRecovery
				if kind == KillBefore || kind == KillAfter {
					rank = killInRecovery
				}
				a.add(rank, parent.Plan.with(kind, o.Point))
			}
		}
	}
	a.followedOnce = true
}

// killAgain plans a second death at the work on one message. A library may reach that by the same
// requests as the first, and yet give the message up.
func (a *agenda) killAgain(parent Outcome) {
	if !slices.Equal(parent.Plan.Faults, []Fault{a.first.Before}) {
		return
	}
	for _, b := range parent.Brackets {
		if b.Message == a.first.Message && b.Before.Kind != "" {
			a.add(killInRecovery, parent.Plan.with(b.Before.Kind, b.Before.Point))
		}
	}
}

// situationOf counts a death by the last request that took effect before it, however the death came about.
func situationOf(f Firing) situation {
	s := situation{KillAfter, f.From}
	switch {
	case f.Kind == Stall || f.Kind.OfServer():
		s = situation{f.Kind, f.Site}
	case f.Kind == LostReply:
		s.site = f.Site
	}
	s.site.Worker = 0
	return s
}

func (a *agenda) add(rank priority, p Plan) {
	if name := p.String(); !a.planned[name] {
		a.planned[name] = true
		a.waiting[rank] = append(a.waiting[rank], p)
	}
}

func (a *agenda) addAll(plans []Plan) {
	for _, p := range plans {
		a.add(deepening, p)
	}
}

// withoutRepeats is next, but leaves the later times of each request waiting.
func (a *agenda) withoutRepeats(budget int) []Plan {
	repeats := a.waiting[laterTime]
	a.waiting[laterTime] = nil
	defer func() { a.waiting[laterTime] = repeats }()
	return a.next(budget)
}

// next takes the plans to run now, or nil if there are none or the budget is spent. With
// room to spare it takes all. Otherwise it takes the most urgent, since they may lead to more.
func (a *agenda) next(budget int) []Plan {
	all := slices.Concat(a.waiting[:]...)
	if budget <= 0 || len(all) == 0 {
		return nil
	}
	if len(all) <= budget/2 {
		clear(a.waiting[:])
		return all
	}
	rank := slices.IndexFunc(a.waiting[:], func(plans []Plan) bool { return plans != nil })
	plans := a.waiting[rank]
	a.waiting[rank] = nil
	return sample(plans, budget)
}
