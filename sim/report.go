package sim

import (
	"cmp"
	"slices"

	"github.com/acklab/acklab/sim/internal/engine/cause"
	"github.com/acklab/acklab/sim/internal/engine/fate"
	"github.com/acklab/acklab/sim/internal/engine/play"
	"github.com/acklab/acklab/sim/internal/engine/trial"
	"github.com/acklab/acklab/sim/words"
)

// Report is the result of trying workers under faults. It has passed, or it has Failures, or else it is undecided.
type Report struct {
	Passed bool `json:"passed"`
	Runs   int  `json:"runs"`
	// Possible is how many runs the search knew of. With no budget it would have made them, and perhaps found more.
	Possible int `json:"possible"`
	// Failures are the trials that failed, shortest first.
	Failures []Trial `json:"failures"`
	// Verdict is "passed", "failed" or "undecided".
	Verdict string `json:"verdict"`
	// Undecided are those that a limit ended before their fates were final.
	Undecided []Trial `json:"undecided,omitempty"`
	// Untested says in words what was not tried, or is "". A pass says nothing of that.
	Untested string `json:"untested,omitempty"`

	Trials []Trial `json:"-"`
	Table  []Row   `json:"-"`

	Scenario *Scenario `json:"-"` // that was tried, with any names that GradeOptions gave it
	Workers  Workers   `json:"-"`
	// Replays is for acklab's own packages. It has what real processes did, by the name of the run.
	Replays map[string]*play.Replay `json:"-"`
}

// storiesTold is the most failures that Told picks.
const storiesTold = 3

// Told picks the trials to tell in words: the first few failures that differ in their fate or their cause.
// If there is no failure, it picks the first trial that is undecided.
func (r *Report) Told() []Trial {
	if len(r.Failures) == 0 {
		return r.Undecided[:min(1, len(r.Undecided))]
	}
	var told []Trial
	for _, t := range r.Failures {
		if len(told) < storiesTold && !slices.ContainsFunc(told, func(o Trial) bool { return o.Fate == t.Fate && o.cause == t.cause }) {
			told = append(told, t)
		}
	}
	return told
}

// Fate is what has become of a message. It is a string.
type Fate = fate.Fate

// The fates. docs/scenarios.md defines them.
const (
	Waiting    = fate.Waiting
	Stuck      = fate.Stuck
	Done       = fate.Done
	Duplicated = fate.Duplicated
	Lost       = fate.Lost
	Dead       = fate.Dead

	// Only a message that a real client of a playground has had can have these.
	Acknowledged = fate.Acked
	Taken        = fate.Taken
)

// Trial is one run of a search.
type Trial struct {
	Run       string `json:"run"` // its name, which repeats it
	Passed    bool   `json:"-"`
	Undecided bool   `json:"-"`
	// Unconfirmed is true of an undecided run that failed on the virtual clock, and has not been made in real time.
	Unconfirmed bool   `json:"unconfirmed,omitempty"`
	Fault       string `json:"fault"`   // in words
	Fate        Fate   `json:"fate"`    // the worst that a message had
	Message     string `json:"message"` // the name of that message
	Story       string `json:"story"`   // the fault and its result, in words
	Advice      string `json:"advice"`  // "" if the cause is not known
	// Setting is the server's setting that is to blame, if the program could not have prevented the failure.
	Setting string `json:"setting,omitempty"`
	// Output is the last lines that a graded program wrote in a run that failed.
	Output string `json:"output,omitempty"`

	cause cause.Kind
}

func newTrial(o trial.Outcome) Trial {
	return Trial{
		Run: o.Plan.String(), Passed: o.Passed, Undecided: o.Stopped != nil, Unconfirmed: o.Stopped != nil && o.Stopped.Unconfirmed,
		Fault: words.Faults(&o), Fate: o.Fate, Message: o.Message,
		Story: words.Story(&o), Advice: words.Advice(&o), Setting: o.Cause.Setting, Output: o.Output, cause: o.Cause.Kind,
	}
}

func newReport(sc *Scenario, workers Workers, found play.Findings) *Report {
	outcomes := found.Outcomes
	r := &Report{Runs: len(outcomes), Possible: found.Possible, Failures: []Trial{}, Scenario: sc, Workers: workers}
	for _, o := range outcomes {
		r.Trials = append(r.Trials, newTrial(o))
	}
	shortestFirst := slices.Clone(outcomes)
	slices.SortStableFunc(shortestFirst, func(a, b trial.Outcome) int {
		return cmp.Or(len(a.Plan.Faults)-len(b.Plan.Faults), a.Plan.Order-b.Plan.Order, a.Length-b.Length, afterFirst(a)-afterFirst(b))
	})
	for _, o := range shortestFirst {
		if o.Failed() {
			r.Failures = append(r.Failures, newTrial(o))
		} else if !o.Passed {
			r.Undecided = append(r.Undecided, newTrial(o))
		}
	}
	// A run that was never made has no story to tell.
	slices.SortStableFunc(r.Undecided, func(a, b Trial) int { return min(len(b.Message), 1) - min(len(a.Message), 1) })
	switch {
	case len(r.Failures) > 0:
		r.Verdict = "failed"
	case len(r.Undecided) > 0:
		r.Verdict = "undecided"
	default:
		r.Verdict, r.Passed = "passed", true
	}
	r.Table = newTable(sc, workers, found)
	r.Untested = untested(r.Table)
	return r
}

// afterFirst orders two runs that are as long. A kill after a request says most plainly which request was to blame.
func afterFirst(o trial.Outcome) int {
	if faults := o.Plan.Faults; len(faults) > 0 && faults[len(faults)-1].Kind == trial.KillAfter {
		return 0
	}
	return 1
}
