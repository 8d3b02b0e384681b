package trial

import (
	"slices"

	"github.com/acklab/acklab/sim/internal/engine/fate"
)

// Past this many messages, fates are read only a few times in each idle limit.
const (
	manyMessages      = 50
	readsPerIdleLimit = 4
)

// progress follows the fates of the messages that a trial waits for. Without traffic those are all the
// messages. Under traffic, which would never let them all be done, they are those that were there at the latest fault.
type progress struct {
	// The latest reading of the fates, and how far the world had got then.
	verdicts   []fate.Verdict
	duplicated bool
	readAt     int64
	readAfter  counts

	names    map[string]bool // of the messages that are awaited under traffic
	outdated bool            // names is to be taken again
	awaited  []fate.Verdict  // nil when it must be worked out again

	best       int // the highest score so far
	advancedAt int64
	effortThen int   // the ledger's
	messages   int   // how many are awaited
	newestAt   int64 // when that number last grew
}

// counts change whenever a fate may have.
type counts struct {
	changes uint64
	events  int // that were not idle polls
}

// startOver has the trial wait for all the messages that are there now, with its full patience.
func (p *progress) startOver() { p.outdated = true }

func (p *progress) await(verdicts []fate.Verdict) {
	p.names, p.outdated, p.awaited = map[string]bool{}, false, nil
	for _, v := range verdicts {
		p.names[v.Name] = true
	}
}

func (p *progress) read(verdicts []fate.Verdict, after counts, now int64) {
	p.verdicts, p.readAfter, p.readAt, p.awaited = verdicts, after, now, nil
	p.duplicated = slices.ContainsFunc(verdicts, func(v fate.Verdict) bool { return v.Fate == fate.Duplicated })
}

// score rises when a message appears, when it is first performed, and when it is finished.
func score(verdicts []fate.Verdict) (score int) {
	for _, v := range verdicts {
		score++
		if v.Performed > 0 {
			score++
		}
		if finished(v) {
			score++
		}
	}
	return score
}

func finished(v fate.Verdict) bool { return v.Fate == fate.Done || v.Fate == fate.Dead }

// Awaits reports whether the run waits for a message.
func (t *Trial) Awaits(message string) bool { return t.traffic == nil || t.progress.names[message] }

// advance notes that the run has moved on.
func (t *Trial) advance() {
	t.progress.advancedAt, t.progress.effortThen = t.world.Now(), t.world.Ledger.Effort()
	t.causes.StartOver()
	t.ending.cycle.StartOver(t.world)
	t.ending.noteworthy(t.world.Events())
}

// awaited returns the verdicts of the messages that the run waits for, and notes any progress in them.
func (t *Trial) awaited() []fate.Verdict {
	p, now := &t.progress, t.world.Now()
	latest := counts{t.world.Changes(), t.record.events}
	worthReading := p.outdated || len(p.verdicts) < manyMessages || now-p.readAt >= t.idleLimit()/readsPerIdleLimit
	if latest != p.readAfter && worthReading {
		p.read(t.world.Verdicts(), latest, now)
	}
	if p.outdated {
		p.await(p.verdicts)
		t.advance()
	}
	if p.awaited != nil {
		return p.awaited
	}
	for _, v := range p.verdicts {
		if t.Awaits(v.Name) {
			p.awaited = append(p.awaited, v)
		}
	}
	if len(p.awaited) > p.messages {
		p.newestAt = now
	}
	p.messages = len(p.awaited)
	if score := score(p.awaited); score > p.best {
		p.best = score
		t.advance()
		t.workers.forgetErrors()
	}
	return p.awaited
}
