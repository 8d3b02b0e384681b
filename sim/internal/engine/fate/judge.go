package fate

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/acklab/acklab/sim/internal/engine/scenario"
	"github.com/acklab/acklab/sim/internal/redis/resp"
	"github.com/acklab/acklab/sim/words/reason"
)

// Judgement says whether a condition holds.
type Judgement struct {
	Subject   string // what was looked at, such as "done" or "performed by worker-1"
	Want, Got string
	Holds     bool
}

// Judge checks a condition against the ledger and its verdicts.
func (l *Ledger) Judge(c scenario.Condition, verdicts []Verdict) Judgement {
	counts := func(job *scenario.Job) bool { return c.Job == nil || c.Job == job }
	var j Judgement
	switch c.What {
	case scenario.Performed:
		n := 0
		for _, w := range l.performances {
			if counts(w.job) && w.actor == c.Subject {
				n++
			}
		}
		j = sameCount(reason.PerformedBy.Say("actor", c.Subject), c.Count, n)
	case scenario.Attempts:
		n := 0
		for decl, job := range l.jobs {
			if counts(decl) {
				n += job.attempts[c.Subject]
			}
		}
		j = sameCount(reason.AttemptsAt.Say("message", c.Subject), c.Count, n)
	case scenario.Received:
		j = sameNames(reason.ReceivedBy.Say("actor", c.Subject), c.Names, l.Holder(c.Subject).received)
	case scenario.Order:
		var firsts []string
		for _, w := range l.performances {
			if counts(w.job) && slices.Contains(c.Names, w.message) && !slices.Contains(firsts, w.message) {
				firsts = append(firsts, w.message)
			}
		}
		j = sameNames("order", c.Names, firsts)
	default:
		var names []string
		for _, v := range verdicts {
			if counts(v.Job) && string(v.Fate) == c.What {
				names = append(names, v.Name)
			}
		}
		j = sameFate(c, names)
	}
	if c.Job != nil {
		j.Subject = reason.OfJob.Say("job", c.Job.Name, "subject", j.Subject)
	}
	return j
}

func sameCount(subject string, want, got int) Judgement {
	return Judgement{subject, strconv.Itoa(want), strconv.Itoa(got), want == got}
}

func sameNames(subject string, want, got []string) Judgement {
	return Judgement{subject, resp.Bulks(want...).String(), resp.Bulks(got...).String(), slices.Equal(want, got)}
}

const namesShown = 8

func sameFate(c scenario.Condition, names []string) Judgement {
	if c.Names != nil {
		j := sameNames(c.What, c.Names, names)
		j.Holds = slices.Equal(slices.Sorted(slices.Values(c.Names)), slices.Sorted(slices.Values(names)))
		return j
	}
	j := sameCount(c.What, c.Count, len(names))
	if len(names) > namesShown {
		names = append(names[:namesShown], "…")
	}
	if len(names) > 0 {
		j.Got += fmt.Sprintf(" (%s)", strings.Join(names, ", "))
	}
	return j
}
