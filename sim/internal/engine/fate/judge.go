package fate

import (
	"cmp"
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
		j = judgeCount(reason.PerformedBy.Say("actor", c.Subject), c, n)
	case scenario.Attempts:
		n := 0
		for decl, job := range l.jobs {
			if counts(decl) {
				n += job.attempts[c.Subject]
			}
		}
		j = judgeCount(reason.AttemptsAt.Say("message", c.Subject), c, n)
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
		if j = judgeFate(c, names); !j.Holds && c.Bound == scenario.AtLeast && c.Names != nil {
			j.Got = cmp.Or(otherFates(c, verdicts), j.Got)
		}
	}
	if c.Job != nil {
		j.Subject = reason.OfJob.Say("job", c.Job.Name, "subject", j.Subject)
	}
	return j
}

func judgeCount(subject string, c scenario.Condition, got int) Judgement {
	return Judgement{subject, c.Bound.Describe(strconv.Itoa(c.Count)), strconv.Itoa(got), c.Bound.Admits(c.Count, got)}
}

func sameNames(subject string, want, got []string) Judgement {
	return Judgement{subject, resp.Bulks(want...).String(), resp.Bulks(got...).String(), slices.Equal(want, got)}
}

const namesShown = 8

func judgeFate(c scenario.Condition, names []string) Judgement {
	if c.Names != nil {
		return judgeNames(c, names)
	}
	j := judgeCount(c.What, c, len(names))
	if len(names) > namesShown {
		names = append(names[:namesShown], "…")
	}
	if len(names) > 0 {
		j.Got += fmt.Sprintf(" (%s)", strings.Join(names, ", "))
	}
	return j
}

// judgeNames compares the messages that have a fate with those that a condition lists, in any order.
func judgeNames(c scenario.Condition, names []string) Judgement {
	j := sameNames(c.What, c.Names, names)
	noneMissing, noneExtra := within(c.Names, names), within(names, c.Names)
	j.Holds = (noneMissing || c.Bound == scenario.AtMost) && (noneExtra || c.Bound == scenario.AtLeast)
	if c.Bound != scenario.Exactly {
		j.Want = c.Bound.Describe(strings.Join(c.Names, ", "))
	}
	return j
}

// otherFates says what has become of the messages that a condition names, where that is not the fate it wants.
func otherFates(c scenario.Condition, verdicts []Verdict) string {
	var all []string
	for _, v := range verdicts {
		if (c.Job == nil || c.Job == v.Job) && slices.Contains(c.Names, v.Name) && string(v.Fate) != c.What {
			all = append(all, reason.HasFate.Say("message", v.Name, "fate", v.Fate))
		}
	}
	return strings.Join(slices.Compact(all), ", ")
}

// within reports whether all has each name as often as some has it. A name is there once for each job.
func within(some, all []string) bool {
	left := map[string]int{}
	for _, name := range all {
		left[name]++
	}
	for _, name := range some {
		if left[name]--; left[name] < 0 {
			return false
		}
	}
	return true
}
