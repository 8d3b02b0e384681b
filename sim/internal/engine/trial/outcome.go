package trial

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/acklab/acklab/sim/internal/engine/fate"
	"github.com/acklab/acklab/sim/internal/engine/program"
	"github.com/acklab/acklab/sim/internal/engine/scenario"
	"github.com/acklab/acklab/sim/internal/engine/world"
)

// TimerHint starts a remark after the advice of a run that spent its patience. Of two runs
// that fail for one reason, only one may have it.
const TimerHint = " If the worker waits on a timer longer than "

// Outcome is the verdict on one run.
type Outcome struct {
	Plan   Plan
	Passed bool
	Fault  string // what went wrong, in words
	// Fate is the worst that a message had, and Message the first to have it.
	Fate    fate.Fate
	Message string
	Result  string // what became of that message, in words
	Advice  string
	Length  int // in events that were not idle polls

	Fired     bool     // every fault of the plan found its point
	Programs  []string // the program in which each fault fired
	Points    []Point  // after the last fault
	Workers   int
	IdleLimit int64

	Output string // the last lines that its processes wrote
	Sure   bool   // it failed in a way that no other timing would mend
}

// record is what a trial remembers of its events, in order to tell its story.
type record struct {
	faults       []firing
	loud         int
	failedAt     int64
	failures     map[string]int
	delivered    map[string]bool
	acknowledged map[string]bool
	injected     bool   // the next death is the plan's or the job's doing
	lastError    string // of a worker that ended by itself
	mistake      *program.Error
	mistakeIn    *scenario.Program
}

// firing is a fault that has happened, between two requests if it was a kill.
type firing struct {
	Fault
	actor, program string
	from, to       Site
}

func newRecord() record {
	return record{failures: map[string]int{}, delivered: map[string]bool{}, acknowledged: map[string]bool{}}
}

func (r *record) note(e world.Event) {
	if !e.Quiet {
		r.loud++
	}
	if e.Outcome == fate.Failed || e.Outcome == fate.Crashed {
		r.failures[e.Name]++
		r.failedAt, r.injected = e.Time+1, e.Outcome == fate.Crashed
	}
	for _, move := range e.Moves {
		for _, name := range move.Names {
			switch move.Verb {
			case fate.Read, fate.Claimed:
				r.delivered[name] = true
			case fate.Acknowledged:
				r.acknowledged[name] = true
			}
		}
	}
}

func (r *record) fault(f Fault, a *world.Actor, last Site) {
	fired := firing{Fault: f, actor: a.Name, from: last, to: f.Site}
	if f.Kind == KillAfter {
		fired.from, fired.to = f.Site, Site{}
	}
	if a.Program != nil {
		fired.program = a.Program.Name
	}
	r.faults, r.injected = append(r.faults, fired), f.Kind != Stall
}

// died notes a worker's death, and reports whether it was an error of its own.
func (r *record) died(e world.Event, a *world.Actor) bool {
	injected := r.injected
	r.injected = false
	if last := len(r.faults) - 1; injected && last >= 0 && r.faults[last].to == (Site{}) {
		r.faults[last].to = Site{Line: a.Line(), Name: a.Next()}
	}
	if injected || e.Kind == world.Kill {
		return false
	}
	if r.lastError = e.Text; r.mistake == nil && a.Mistake != nil {
		r.mistake, r.mistakeIn = a.Mistake, a.Program
	}
	return true
}

// Mistake returns the first error in a worker's own code, or nil.
func (t *Trial) Mistake() (*program.Error, *scenario.Program) {
	return t.record.mistake, t.record.mistakeIn
}

// severity lists the wrong fates, worst first.
var severity = []fate.Fate{fate.Duplicated, fate.Lost, fate.Dead, fate.Stuck, fate.Waiting}

// Worse reports whether o failed, with a worse fate than that of another outcome.
func (o Outcome) Worse(than fate.Fate) bool {
	other := slices.Index(severity, than)
	return !o.Passed && (other < 0 || slices.Index(severity, o.Fate) < other)
}

// Outcome judges the run as it stands.
func (t *Trial) Outcome() (Outcome, error) {
	verdicts := t.world.Verdicts()
	if len(verdicts) == 0 {
		return Outcome{}, errors.New("the run has no messages, so it would prove nothing; add some to `queue` in `explore.setup`")
	}
	o := Outcome{
		Plan: t.plan, Passed: true, Fate: fate.Done, Fault: t.faultWords(), Result: "every message had its right fate", Length: t.record.loud,
		Fired: t.fired == len(t.plan.Faults), Points: t.points, Workers: len(t.workers), IdleLimit: t.world.IdleLimit(),
	}
	for _, f := range t.record.faults {
		o.Programs = append(o.Programs, f.program)
	}
	// A run that a duplicate ended early leaves the rest in the middle of their way.
	for _, worst := range severity {
		if i := slices.IndexFunc(verdicts, func(v fate.Verdict) bool { return v.Fate == worst && !right(v) }); i >= 0 {
			o.Passed, o.Fate, o.Message = false, worst, verdicts[i].Name
			o.Result, o.Advice = t.tell(verdicts[i])
			break
		}
	}
	if t.GaveUp() && !o.Passed {
		ended := "ended with an error"
		if t.Hosted {
			ended = "exited"
		}
		o.Result += fmt.Sprintf(", because the worker %s %d times in a row: %s", ended, maxErrors, t.record.lastError)
		o.Advice = "A worker has to start cleanly from whatever the one before it left behind."
	}
	return o, nil
}

func (s Site) String() string {
	if s.Line == 0 {
		return s.Name
	}
	return fmt.Sprintf("line %d (%s)", s.Line, s.Name)
}

func (t *Trial) faultWords() string {
	var parts []string
	for _, f := range t.record.faults {
		words := f.words()
		if len(t.record.faults) > 1 || f.Worker > 1 {
			words = f.actor + " " + words
		}
		parts = append(parts, words)
	}
	if parts == nil {
		parts = []string{"no fault"}
	}
	words := strings.Join(parts, "; then ")
	if t.plan.Order > 0 {
		words += ", with turns in another order"
	}
	return words
}

func (f firing) words() string {
	switch f.Kind {
	case LostRequest:
		return fmt.Sprintf("lost the request at %s", f.Site)
	case LostReply:
		return fmt.Sprintf("lost the reply at %s", f.Site)
	case Stall:
		return fmt.Sprintf("stalled before %s", f.Site)
	}
	var ends []string
	if f.from.Name != "" {
		ends = append(ends, fmt.Sprint("after ", f.from))
	}
	if f.to.Name != "" {
		ends = append(ends, fmt.Sprint("before ", f.to))
	}
	return "killed " + strings.Join(ends, ", ")
}

// tell says what became of a message, and what usually mends that.
func (t *Trial) tell(v fate.Verdict) (result, advice string) {
	name, job, r := v.Name, v.Job.Name, &t.record
	switch {
	case v.Fate == fate.Duplicated && t.world.Ledger.Entries(v) > 1:
		return fmt.Sprintf("%s was added more than once, and %s was performed %d times for it", name, job, v.Performed),
			"Each entry has an ID of its own. Take the idempotency key from the message, such as its name."
	case v.Fate == fate.Duplicated && r.faults == nil:
		return fmt.Sprintf("%s was performed %d times for %s", job, v.Performed, name),
			"Have the workers share one consumer group, and acknowledge each message after its work."
	case v.Fate == fate.Duplicated:
		return fmt.Sprintf("%s was performed %d times for %s", job, v.Performed, name),
			"A worker can die between the work and any record of it. Give the work an idempotency key that is the same on every attempt, such as the entry's ID."
	case v.Fate == fate.Lost && alwaysFails(v) && t.hasStrayLetters():
		return fmt.Sprintf("%s was given up on, but no entry of %s names it", name, t.sc.DLQ),
			"Give the dead letter a field whose whole value is the message's name."
	case v.Fate == fate.Lost && alwaysFails(v) && r.acknowledged[name]:
		return name + " was acknowledged, and never reached the dead-letter queue",
			"Add it to the dead-letter queue and acknowledge it in one MULTI, or at least in that order."
	case v.Fate == fate.Lost && r.acknowledged[name]:
		return fmt.Sprintf("%s was acknowledged, and %s was never performed for it", name, job),
			"Acknowledge a message, or mark it as seen, only after its work has succeeded."
	case v.Fate == fate.Lost && !r.delivered[name]:
		return name + " was never delivered, and never will be",
			"A group or a cursor that starts at $ skips what is already there. Start at 0."
	case v.Fate == fate.Lost:
		return fmt.Sprintf("%s was taken, and nothing remembers that %s is still owed for it", name, job),
			"Read in a way that leaves a record in Redis until the work is done: a consumer group, or LMOVE to a processing list."
	case v.Fate == fate.Dead:
		return name + " was dead-lettered, though its work would have succeeded",
			"A crash raises the delivery count too. Allow a few deliveries, or give up only after the work has failed."
	case v.Fate == fate.Waiting:
		return name + " was never read", "Keep reading for as long as the worker runs."
	case v.Performed > 0 && r.faults == nil:
		return fmt.Sprintf("%s was performed for %s, but it was never acknowledged", job, name), "Acknowledge each message after its work."
	case v.Performed > 0:
		return fmt.Sprintf("%s was performed for %s, but it stayed unacknowledged", job, name), t.claimAdvice()
	case r.failures[name] > maxErrors:
		return fmt.Sprintf("%s failed %d times, and was never set aside", name, r.failures[name]),
			"Look at the delivery count, and past a limit move the message to the dead-letter queue."
	}
	return name + " was delivered, and nobody ever finished it", t.claimAdvice()
}

// hasStrayLetters reports whether the dead-letter queue has entries, none of which made a message dead.
func (t *Trial) hasStrayLetters() bool {
	return t.sc.DLQ != "" && len(t.world.Sandbox.Peek("XRANGE", t.sc.DLQ, "-", "+", "COUNT", "1").Elems) > 0 &&
		!slices.ContainsFunc(t.world.Verdicts(), func(v fate.Verdict) bool { return v.Fate == fate.Dead })
}

func (t *Trial) claimAdvice() string {
	if t.traffic != nil {
		return "Claim idle entries on a schedule of their own: under steady traffic, a read never times out."
	}
	if t.SameName {
		return "Redis never redelivers by itself: after a restart, read your own backlog with the ID 0, or claim idle entries with XAUTOCLAIM."
	}
	return "Redis never redelivers by itself: claim idle entries with XAUTOCLAIM, and keep doing so."
}
