package trial

import (
	"slices"
	"time"

	"github.com/acklab/acklab/sim/internal/engine/fate"
	"github.com/acklab/acklab/sim/internal/engine/program"
	"github.com/acklab/acklab/sim/internal/engine/scenario"
	"github.com/acklab/acklab/sim/words/reason"
)

// Outcome is the verdict on one run.
type Outcome struct {
	Plan    Plan
	Firings []Firing // the faults of the plan that found their points
	Passed  bool
	// Fate is the worst that a message had, and Message the first to have it.
	Fate    fate.Fate
	Message string
	Result  string // what became of that message, in words
	Advice  string
	Length  int // in events that were not idle polls

	Points    []Point // after the last fault
	Workers   int
	IdleLimit int64

	// These are for real processes.
	Output string        // the last lines that they wrote
	Sure   bool          // the run failed in a way that no other timing would mend
	Waited time.Duration // the patience, if the run failed because that was spent
}

// Fired reports whether every fault of the plan found its point.
func (o Outcome) Fired() bool { return len(o.Firings) == len(o.Plan.Faults) }

// severity lists the wrong fates, worst first.
var severity = []fate.Fate{fate.Duplicated, fate.Lost, fate.Dead, fate.Stuck, fate.Waiting}

// Worse reports whether o failed, with a worse fate than that of another outcome.
func (o Outcome) Worse(than fate.Fate) bool {
	other := slices.Index(severity, than)
	return !o.Passed && (other < 0 || slices.Index(severity, o.Fate) < other)
}

// alwaysFails reports whether the right fate of a verdict's message is to be dead.
func alwaysFails(v fate.Verdict) bool {
	return v.Job.Fails[v.Name] == scenario.Always || v.Job.Crashes[v.Name] == scenario.Always
}

func right(v fate.Verdict) bool {
	return v.Fate == fate.Done || v.Fate == fate.Dead && alwaysFails(v)
}

// Mistake returns the first error in a worker's own code, or nil.
func (t *Trial) Mistake() (*program.Error, *scenario.Program) {
	return t.record.mistake, t.record.mistakeIn
}

// Outcome judges the run as it stands.
func (t *Trial) Outcome() (Outcome, error) {
	verdicts := t.world.Verdicts()
	if len(verdicts) == 0 {
		return Outcome{}, reason.NoMessages
	}
	o := Outcome{
		Plan: t.Plan, Firings: slices.Clone(t.record.firings), Passed: true, Fate: fate.Done, Result: "every message had its right fate",
		Length: t.record.events, Points: t.injector.points, Workers: len(t.workers), IdleLimit: t.world.Activity.IdleLimit(),
	}
	// A run that a duplicate ended early leaves the rest in the middle of their way.
	for _, worst := range severity {
		if i := slices.IndexFunc(verdicts, func(v fate.Verdict) bool { return v.Fate == worst && !right(v) }); i >= 0 {
			o.Passed, o.Fate, o.Message = false, worst, verdicts[i].Name
			o.Result, o.Advice = adviser{t}.advise(verdicts[i])
			break
		}
	}
	return o, nil
}
