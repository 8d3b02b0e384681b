package grader

import (
	"slices"
	"strings"
	"time"

	"github.com/acklab/acklab/sim/internal/engine/fate"
	"github.com/acklab/acklab/sim/internal/engine/trial"
	"github.com/acklab/acklab/sim/internal/engine/world"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

const (
	// This many deliveries of a message, and as many attempts at it, are signs of
	// progress. A worker with no limit on them must come to an end too.
	hopefulTries = 12
	// A process is waited for through this many deliveries of one message that it does not fail.
	hopefulHolds = 3
	// Under traffic only work moves the clock, which is progress for this many idle limits.
	hopefulLimits = 3
	// trafficHorizon takes their place in a careful run of a worker that has sent no limit, in milliseconds.
	trafficHorizon = 16 * 60 * 1000
)

// progress is what has happened since the latest sign that the run is getting somewhere.
type progress struct {
	at       time.Time
	requests int
	jumps    int
	wake     chan struct{} // while the run takes a long rest, which a sign ends

	deliveries, attempts map[string]int
	performed            map[string]bool
	owners               map[string]*process // to which each message was last delivered
	idleLimit            int64
}

func newProgress() progress {
	return progress{deliveries: map[string]int{}, attempts: map[string]int{}, performed: map[string]bool{}, owners: map[string]*process{}}
}

// sign restarts the patience.
func (r *Run) sign() {
	r.progress.at, r.progress.requests, r.progress.jumps = time.Now(), 0, 0
	if r.progress.wake != nil {
		close(r.progress.wake)
		r.progress.wake = nil
	}
}

// awaitsIdleLimit reports whether traffic has yet to take the clock well past the time for a claim.
func (r *Run) awaitsIdleLimit() bool {
	limit := hopefulLimits * r.standing.IdleLimit
	if r.careful && !r.knowsIdleLimit() {
		limit = trafficHorizon
	}
	return r.standing.Traffic && r.trial.Quiet() < limit
}

// hand is what a process has done with a message that it was given.
type hand struct {
	deliveries int
	holds      bool // it has neither acknowledged nor failed the latest
	worked     bool
}

// Event follows the world. It is called under the run's lock.
func (r *Run) Event(e world.Event) {
	p := r.processOf(e.Actor)
	if p == nil {
		return
	}
	if e.Reply.IsError() && !isRoutine(e.Reply.Str) && e.Args != nil && !isGreeting(e.Args) {
		r.seen.refusal, r.seen.refusedAt = resp.Abridge(e.Reply.Str, 200), time.Now()
		r.seen.noGroup = r.seen.noGroup || strings.HasPrefix(e.Reply.Str, "NOGROUP") && slices.ContainsFunc(e.Args, r.isQueue)
	}
	switch e.Kind {
	case world.Start, world.Stall:
		r.stir(p, true)
	case world.LostRequest, world.LostReply:
		r.stir(p, true)
		if h := p.hands[e.Name]; h != nil {
			h.holds = false
		}
	case world.Work:
		r.attempted(p, e.Name, e.Outcome)
	default:
		for _, move := range e.Moves {
			r.moved(p, move, e.Args)
		}
	}
	if limit := r.world.IdleLimit(); limit > r.progress.idleLimit && r.world.SawIdleLimit() {
		// A limit that is worked out from the clock would grow for ever, a little at a time.
		if limit >= 2*r.progress.idleLimit {
			r.sign()
		}
		r.progress.idleLimit = limit
	}
}

func (r *Run) isQueue(key string) bool { return slices.Contains(trial.HostedJob(r.sc).Queues, key) }

// isRoutine reports whether an error from Redis is one that correct workers expect.
func isRoutine(text string) bool {
	return strings.HasPrefix(text, "BUSYGROUP") || strings.HasPrefix(text, "NOSCRIPT")
}

// stir notes that a process has done something about a message.
func (r *Run) stir(p *process, hopeful bool) {
	p.activeAt, p.heardSince, p.starved = time.Now(), 0, false
	r.pace.activeAt, r.pace.activeClock = p.activeAt, r.world.Now()
	if hopeful {
		r.sign()
	}
}

func (r *Run) attempted(p *process, name string, outcome fate.Outcome) {
	r.seen.worked = true
	hopeful := r.hopeful(r.progress.attempts, name) || outcome == fate.Performed && r.trial.Counts(name)
	r.stir(p, hopeful || r.awaitsIdleLimit())
	if outcome == fate.Performed {
		r.progress.performed[name] = true
	}
	switch h := p.hands[name]; {
	case h == nil:
	case outcome == fate.Failed:
		*h = hand{}
	default:
		h.worked = true
	}
}

// hopeful counts a try at a message, and reports whether it is a sign of progress.
func (r *Run) hopeful(tries map[string]int, name string) bool {
	tries[name]++
	return r.trial.Counts(name) && (tries[name] <= hopefulHolds || tries[name] <= hopefulTries && !r.progress.performed[name])
}

func (r *Run) moved(p *process, move fate.Move, args []string) {
	if move.Verb == fate.Read || move.Verb == fate.Claimed {
		if r.isQueue(move.Key) || slices.ContainsFunc(args, r.isQueue) {
			r.seen.read = true
		} else {
			r.seen.other = move.Key
		}
	}
	if move.Verb == fate.Read && move.Names == nil {
		p.starved = true
	}
	for _, name := range move.Names {
		if !r.world.Ledger.Known(name) {
			continue
		}
		switch h := p.hands[name]; move.Verb {
		case fate.Read, fate.Claimed:
			if h == nil {
				h = &hand{}
				p.hands[name] = h
			}
			*h = hand{deliveries: h.deliveries + 1, holds: h.deliveries < hopefulHolds}
			r.progress.owners[name] = p
			r.stir(p, r.hopeful(r.progress.deliveries, name))
		case fate.Acknowledged:
			delete(p.hands, name)
			r.stir(p, false)
		}
	}
}

// holds reports whether the process may still be busy with a message, in a way that nobody can see.
func (p *process) holds(name string) bool {
	h := p.hands[name]
	return h != nil && h.holds && (!h.worked || slices.ContainsFunc(p.run.standing.Verdicts, func(v fate.Verdict) bool {
		return v.Name == name && v.Fate == fate.Stuck
	}))
}

func (p *process) holdsAny() bool {
	for name := range p.hands {
		if p.holds(name) {
			return true
		}
	}
	return false
}
