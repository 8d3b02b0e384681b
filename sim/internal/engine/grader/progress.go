package grader

import (
	"time"

	"github.com/acklab/acklab/sim/internal/engine/fate"
	"github.com/acklab/acklab/sim/internal/engine/world"
)

const (
	// This many deliveries of a message, and as many attempts at it, count as
	// progress. A worker with no limit on them must come to an end too.
	triesCounted = 12
	// A process is waited for through this many deliveries of one message that it does not fail.
	holdsCounted = 3
	// Under traffic only work moves the clock, which counts as progress for this many idle limits.
	idleLimitsCounted = 3
	// trafficHorizon takes their place in a careful run of a worker that has sent no limit, in milliseconds.
	trafficHorizon = 16 * 60 * 1000
)

// progress tells whether a run is getting somewhere. The patience starts again each time that it is.
type progress struct {
	driver *Driver

	at       time.Time     // of the latest progress
	requests int           // since then
	jumps    int           // since then
	wake     chan struct{} // while the driver takes a long rest, which progress ends

	activeAt    time.Time // when some process last did anything with a message
	activeClock int64     // the same on the virtual clock

	deliveries, attempts map[string]int
	performed            map[string]bool
	owners               map[string]*process // to which each message was last delivered
	idleLimit            int64
}

func newProgress(d *Driver) progress {
	return progress{driver: d, deliveries: map[string]int{}, attempts: map[string]int{}, performed: map[string]bool{}, owners: map[string]*process{}}
}

// mark notes that there has been progress.
func (pr *progress) mark() {
	pr.at, pr.requests, pr.jumps = time.Now(), 0, 0
	if pr.wake != nil {
		close(pr.wake)
		pr.wake = nil
	}
}

// awaitsIdleLimit reports whether traffic has yet to take the clock well past the time for a claim.
func (pr *progress) awaitsIdleLimit() bool {
	d := pr.driver
	limit := idleLimitsCounted * d.standing.IdleLimit
	if d.careful && !d.knowsIdleLimit() {
		limit = trafficHorizon
	}
	return d.standing.Traffic && d.trial.Quiet() < limit
}

// triedInVain reports whether a message was delivered and attempted more often than is counted, and never performed.
func (pr *progress) triedInVain(name string) bool {
	return min(pr.deliveries[name], pr.attempts[name]) > triesCounted && !pr.performed[name]
}

// hand is what a process has done with a message that it was given.
type hand struct {
	deliveries int
	holds      bool // it has neither acknowledged nor failed the latest
	worked     bool
}

// note is for an event of p's.
func (pr *progress) note(p *process, e world.Event) {
	switch e.Kind {
	case world.Start, world.Stall:
		pr.acted(p, true)
	case world.LostRequest, world.LostReply:
		pr.acted(p, true)
		if h := p.hands[e.Name]; h != nil {
			h.holds = false
		}
	case world.Work:
		pr.attempted(p, e.Name, e.Outcome)
	default:
		for _, move := range e.Moves {
			pr.moved(p, move)
		}
	}
	seen := &pr.driver.world.Activity
	if limit := seen.IdleLimit(); limit > pr.idleLimit && seen.SawIdleLimit() {
		// A limit that is worked out from the clock would grow for ever, a little at a time.
		if limit >= 2*pr.idleLimit {
			pr.mark()
		}
		pr.idleLimit = limit
	}
}

// acted notes that a process has done something about a message.
func (pr *progress) acted(p *process, isProgress bool) {
	p.activeAt, p.heardSince, p.foundNothing = time.Now(), 0, false
	pr.activeAt, pr.activeClock = p.activeAt, pr.driver.world.Now()
	if isProgress {
		pr.mark()
	}
}

func (pr *progress) attempted(p *process, name string, outcome fate.Outcome) {
	earlyTry := pr.countTry(pr.attempts, name)
	performsAwaited := outcome == fate.Performed && pr.driver.trial.Awaits(name)
	pr.acted(p, earlyTry || performsAwaited || pr.awaitsIdleLimit())
	if outcome == fate.Performed {
		pr.performed[name] = true
	}
	switch h := p.hands[name]; {
	case h == nil:
	case outcome == fate.Failed:
		*h = hand{}
	default:
		h.worked = true
	}
}

// countTry counts a delivery of a message, or an attempt at it, and reports whether that is progress.
func (pr *progress) countTry(tries map[string]int, name string) bool {
	tries[name]++
	counted := triesCounted
	if pr.performed[name] {
		counted = holdsCounted
	}
	return pr.driver.trial.Awaits(name) && tries[name] <= counted
}

func (pr *progress) moved(p *process, move fate.Move) {
	if move.Verb == fate.Read && move.Names == nil {
		p.foundNothing = true
	}
	for _, name := range move.Names {
		if !pr.driver.world.Ledger.Messages.Known(name) {
			continue
		}
		switch move.Verb {
		case fate.Read, fate.Claimed:
			earlier := 0
			if h := p.hands[name]; h != nil {
				earlier = h.deliveries
			}
			p.hands[name] = &hand{deliveries: earlier + 1, holds: earlier < holdsCounted}
			pr.owners[name] = p
			pr.acted(p, pr.countTry(pr.deliveries, name))
		case fate.Acknowledged:
			delete(p.hands, name)
			pr.acted(p, false)
		}
	}
}

// holds reports whether the process may still be busy with a message, in a way that nobody can see.
func (p *process) holds(name string) bool {
	h := p.hands[name]
	if h == nil || !h.holds {
		return false
	}
	return !h.worked || p.driver.someMessage(func(v fate.Verdict) bool { return v.Name == name && v.Fate == fate.Stuck })
}

func (p *process) holdsAny() bool {
	for name := range p.hands {
		if p.holds(name) {
			return true
		}
	}
	return false
}
