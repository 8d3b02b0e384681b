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

	// These are for a message that went to a real client, whose work nobody can see.
	Acked Fate = "acknowledged"
	Taken Fate = "taken"
)

// Verdict is the fate of one message for one job.
type Verdict struct {
	Job       *scenario.Job
	Name      string
	Fate      Fate
	Performed int
	InFlight  bool // it is stuck, but a live actor is working on it

	Place Place  // the one that matters most of those where it is
	In    string // the key, table or actor of that place
}

// Verdicts returns every fate, by job and then by the order of the messages.
func (l *Ledger) Verdicts(redis Redis) []Verdict {
	var all []Verdict
	for _, decl := range l.sc.Jobs {
		j := l.jobs[decl]
		if l.sc.Produced != nil {
			return l.producedVerdicts(j, redis)
		}
		at := l.locate(j, redis)
		all = slices.Grow(all, len(l.Messages.names))
		for _, name := range l.Messages.names {
			if !l.Messages.owedFor(j, name) {
				continue
			}
			found := at[name]
			v := Verdict{Job: decl, Name: name, Performed: j.performed[name], Place: found.place, In: found.in}
			v.Fate = l.fateOf(v, found)
			v.InFlight = v.Fate == Stuck && found.inHand
			all = append(all, v)
		}
	}
	return all
}

func (l *Ledger) fateOf(v Verdict, found location) Fate {
	outside := l.outside[v.Name]
	switch {
	case v.Performed > 1:
		return Duplicated
	case found.unfinished:
		return Stuck
	case v.Performed == 1:
		return Done
	case v.Place == Ahead, v.Place == Inbox, v.Place == Unread && outside != Acked:
		return Waiting
	case v.Place == DeadLetter:
		return Dead
	case v.Place.IsElsewhere() && !l.final:
		return Waiting
	case outside != "":
		return outside
	}
	return Lost
}

// Effort is how many elements of keys and tables have been gone through to find the fates so far.
func (l *Ledger) Effort() int { return l.snapshots.effort }

// Finalize says that nothing more will happen, so that a message which rests elsewhere is lost.
func (l *Ledger) Finalize() { l.final = true }
