package grader

import (
	"slices"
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

	at       time.Time // of the latest progress
	requests int       // since then
	jumps    int       // since then

	activeAt    time.Time // when some process last did anything with a message
	activeClock int64     // the same on the virtual clock

	deliveries, attempts map[string]int
	performed            map[string]bool
	owners               map[string]*process // to which each message was last delivered
	idleLimit            int64

	awaitedDone int // how many of the messages that the run waits for have been performed
	byFirst     int // how many the first process performed
	repeats     int // attempts at messages that had been performed
}

func newProgress(d *Driver) progress {
	return progress{driver: d, deliveries: map[string]int{}, attempts: map[string]int{}, performed: map[string]bool{}, owners: map[string]*process{}}
}

// mark notes that there has been progress.
func (pr *progress) mark() {
	pr.at, pr.requests, pr.jumps = time.Now(), 0, 0
	pr.driver.rouse()
}

// awaitsIdleLimit reports whether traffic has yet to take the clock well past the time for a claim.
func (pr *progress) awaitsIdleLimit() bool {
	d := pr.driver
	limit := idleLimitsCounted * d.standing.IdleLimit
	if d.Pace != Brisk && !d.knowsIdleLimit() {
		limit = trafficHorizon
	}
	return d.standing.Traffic && d.trial.Quiet() < limit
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
	case world.Start, world.Stall, world.Terminate:
		pr.acted(p, true)
	case world.Kill, world.Crash, world.Exit:
		pr.driver.verifier.stale = true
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
		if pr.driver.sc.Produced != nil && !e.Quiet {
			pr.sighted(p, e)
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

// sighted takes a reply with the name of a produced message in it for a delivery. If no name has shown, any reply may be one.
func (pr *progress) sighted(p *process, e world.Event) {
	d := pr.driver
	names := slices.DeleteFunc(d.world.Ledger.Messages.Named(e.Reply), func(name string) bool {
		return slices.ContainsFunc(e.Moves, func(move fate.Move) bool { return slices.Contains(move.Names, name) })
	})
	pr.moved(p, fate.Move{Verb: fate.Claimed, Names: names})
	if len(pr.deliveries) == 0 && e.Args != nil && !isGreeting(e.Args) && d.progress.requests < requestsShown {
		d.verifier.stale = true
	}
}

func (pr *progress) attempted(p *process, name string, outcome fate.Outcome) {
	earlyTry := pr.countTry(pr.attempts, name)
	performsAwaited := outcome == fate.Performed && pr.driver.trial.Awaits(name)
	pr.acted(p, earlyTry || performsAwaited || pr.awaitsIdleLimit())
	if pr.performed[name] {
		pr.repeats++
	} else if outcome == fate.Performed {
		pr.performed[name] = true
		if performsAwaited {
			pr.awaitedDone++
		}
		if p == pr.driver.workers[0] {
			pr.byFirst++
		}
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
			pr.owners[name], pr.driver.verifier.stale = p, true
			pr.driver.hurry.delivered(name)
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
	return !h.worked || p.driver.standing.Any(func(v fate.Verdict) bool { return v.Name == name && v.Fate == fate.Stuck })
}

func (p *process) holdsAny() bool {
	for name := range p.hands {
		if p.holds(name) {
			return true
		}
	}
	return false
}
