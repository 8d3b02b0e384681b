package fate

import (
	"slices"

	"github.com/acklab/acklab/sim/internal/engine/scenario"
)

// Fate is what has become of a message.
type Fate string

// The fates. docs/scenarios.md defines them.
const (
	Waiting    Fate = "waiting"
	Stuck      Fate = "stuck"
	Done       Fate = "done"
	Duplicated Fate = "duplicated"
	Lost       Fate = "lost"
	Dead       Fate = "dead"
)

// Verdict is the fate of one message for one job.
type Verdict struct {
	Job       *scenario.Job
	Name      string
	Fate      Fate
	Performed int
	InFlight  bool // it is stuck, but a live actor is working on it
}

// Verdicts returns every fate, by job and then by the order of the messages.
func (l *Ledger) Verdicts(redis Redis) []Verdict {
	var all []Verdict
	for _, decl := range l.sc.Jobs {
		j := l.jobs[decl]
		at := l.locate(j, redis)
		for _, name := range l.Messages.names {
			if !l.Messages.owedFor(j, name) {
				continue
			}
			v := Verdict{Job: decl, Name: name, Performed: j.performed[name]}
			switch p := at[name]; {
			case v.Performed > 1:
				v.Fate = Duplicated
			case p&unfinished != 0:
				v.Fate, v.InFlight = Stuck, p&inHand != 0
			case v.Performed == 1:
				v.Fate = Done
			case p&ahead != 0:
				v.Fate = Waiting
			case p&deadLettered != 0:
				v.Fate = Dead
			default:
				v.Fate = Lost
			}
			all = append(all, v)
		}
	}
	return all
}

// place is a set of the places where a message is, as one job sees it.
type place uint8

const (
	unfinished place = 1 << iota // pending, in a processing list, or read and not yet performed
	inHand                       // of a live actor
	ahead                        // of some reader
	deadLettered
)

func (l *Ledger) locate(j *job, redis Redis) map[string]place {
	at := map[string]place{}
	mark := func(names []string, p place) {
		for _, name := range names {
			at[name] |= p
		}
	}
	for list := range j.processing {
		mark(l.snapshots.of(list, redis).elements, unfinished)
	}
	for _, key := range j.Queues {
		mark(l.snapshots.of(key, redis).elements, ahead)
		l.locateInStream(j, key, l.snapshots.of(key, redis), at)
	}
	if l.sc.DLQ != "" {
		dlq := l.snapshots.of(l.sc.DLQ, redis)
		mark(dlq.elements, deadLettered)
		for _, entry := range dlq.entries {
			for i, field := range entry.At(1).Elems {
				if i%2 == 1 {
					at[field.Str] |= deadLettered
				}
			}
		}
	}
	for _, h := range l.holders {
		if h.job != j {
			continue
		}
		mark(h.inbox, ahead)
		for _, held := range h.hands {
			through := h.concurrent && (j.performed[held.Name] > 0 || at[held.Name]&deadLettered != 0)
			if at[held.Name] |= inHand; !held.Performed && !through {
				at[held.Name] |= unfinished
			}
		}
	}
	return at
}

func (l *Ledger) locateInStream(j *job, key string, v *snapshot, at map[string]place) {
	byID := l.Messages.queues[key].byID
	var positions []string
	hadReader := false
	for r := range j.groups {
		if r.stream != key {
			continue
		}
		hadReader = true
		if g, ok := v.groups[r.name]; ok {
			positions = append(positions, g.lastDelivered)
			for _, row := range g.pending {
				at[byID[row.At(0).Str]] |= unfinished
			}
		}
	}
	for r, id := range j.cursors {
		if r.stream == key {
			hadReader, positions = true, append(positions, id)
		}
	}
	for _, entry := range v.entries {
		id := entry.At(0).Str
		if !hadReader || slices.ContainsFunc(positions, func(p string) bool { return After(id, p) }) {
			at[byID[id]] |= ahead
		}
	}
}
