package sim

import (
	"cmp"
	"slices"
	"strings"

	"github.com/acklab/acklab/sim/internal/engine/fate"
	"github.com/acklab/acklab/sim/internal/engine/play"
	"github.com/acklab/acklab/sim/internal/engine/trial"
	"github.com/acklab/acklab/sim/words"
)

// Report is the result of trying workers under faults.
type Report struct {
	Passed bool `json:"passed"`
	Runs   int  `json:"runs"`
	// Possible is how many runs the search would have made with no budget.
	Possible int `json:"possible"`
	// Failures are the trials that failed, shortest first.
	Failures []Trial `json:"failures"`

	Trials []Trial `json:"-"`
	Table  []Row   `json:"-"`

	Scenario *Scenario `json:"-"` // that was tried, with any names that GradeOptions gave it
	Workers  Workers   `json:"-"`
	// Replays is for acklab's own packages. It has what real processes did, by the name of the run.
	Replays map[string]*play.Replay `json:"-"`
}

// storiesTold is the most failures that Told picks.
const storiesTold = 3

// Told picks the failures to tell in words: the first few that differ in their fate or their advice.
func (r *Report) Told() []Trial {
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
)

// Trial is one run of a search.
type Trial struct {
	Run     string `json:"run"` // its name, which repeats it
	Passed  bool   `json:"-"`
	Fault   string `json:"fault"`   // in words
	Fate    Fate   `json:"fate"`    // the worst that a message had
	Message string `json:"message"` // the name of that message
	Story   string `json:"story"`   // the fault and its result, in words
	Advice  string `json:"advice"`
	// Output is the last lines that a graded program wrote in a run that failed.
	Output string `json:"output,omitempty"`

	cause string // the same for two failures that the same change would mend
}

// FaultKinds names the columns of a report's table.
func FaultKinds() []string {
	names := make([]string, len(trial.Kinds))
	for i, kind := range trial.Kinds {
		names[i] = words.FaultKind(kind)
	}
	return names
}

// Row is a line of a program, or a command of a process, under each single fault.
type Row struct {
	Program string
	Line    int
	Text    string
	// Cells has, for each of FaultKinds, the worst of the trials here. It is nil where no fault was tried.
	Cells []Trial
}

func newTrial(o trial.Outcome) Trial {
	return Trial{
		Run: o.Plan.String(), Passed: o.Passed, Fault: words.Faults(&o), Fate: o.Fate, Message: o.Message,
		Story: words.Story(&o), Advice: words.Advice(&o), Output: o.Output, cause: o.Advice,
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
		return cmp.Or(len(a.Plan.Faults)-len(b.Plan.Faults), a.Plan.Order-b.Plan.Order, a.Length-b.Length)
	})
	for _, o := range shortestFirst {
		if !o.Passed {
			r.Failures = append(r.Failures, newTrial(o))
		}
	}
	r.Passed = len(r.Failures) == 0
	for _, o := range outcomes {
		if len(o.Plan.Faults) == 1 && o.Plan.Order == 0 && o.Fired() {
			r.enter(o, play.Workers(workers).SourceOf(sc.Spec, o.Firings[0].Program))
		}
	}
	return r
}

// enter puts a single fault's outcome in its cell. source is that of its program, if it has one.
func (r *Report) enter(o trial.Outcome, source string) {
	fault, program := o.Plan.Faults[0], o.Firings[0].Program
	if program != "" && !slices.ContainsFunc(r.Table, func(row Row) bool { return row.Program == program }) {
		for i, line := range strings.Split(source, "\n") {
			r.Table = append(r.Table, Row{Program: program, Line: i + 1, Text: line})
		}
	}
	i := slices.IndexFunc(r.Table, func(row Row) bool {
		return row.Program == program && row.Line == fault.Line && (program != "" || row.Text == fault.Name)
	})
	if i < 0 {
		i, r.Table = len(r.Table), append(r.Table, Row{Text: fault.Name})
	}
	row := &r.Table[i]
	if row.Cells == nil {
		row.Cells = make([]Trial, len(trial.Kinds))
	}
	if cell := &row.Cells[slices.Index(trial.Kinds, fault.Kind)]; cell.Run == "" || o.Worse(cell.Fate) {
		*cell = newTrial(o)
	}
}
