package trial

import (
	"maps"
	"slices"
	"time"

	"github.com/acklab/acklab/sim/internal/engine/cause"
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
	Cause   cause.Cause
	// Stopped is nil unless the run is undecided. Fate is then what it was when the run was stopped.
	Stopped *Stop
	Length  int // in events that were not idle polls
	Shown   int // how many of the world's events a replay shows

	Openings  []Opening // after the last fault
	Programs  []string  // that its workers ran
	Reached   []Line    // at which they made a request
	Workers   int
	IdleLimit int64
	// ServerKinds are the failures of Redis that its scenario has tried.
	ServerKinds []Kind

	// These are for real processes.
	Output   string // the last lines that they wrote
	Labels   Labels
	Brackets []Bracket // after the last fault, by when their messages were performed
	Memory   int64     // the bytes that one of them took, or 0 if that is not known
	Worked   bool      // some message was attempted
	Repeated bool      // one was attempted again after it had been performed
	RealTime bool      // the clock kept the wall's pace
	Doubt    Doubt
	Waited   time.Duration // the real time that was allowed, if the run failed because that was spent
	Conduct  Conduct
}

// Doubt is how the failure of a real process could be the grader's own doing.
type Doubt uint8

// The kinds of Doubt.
const (
	NoDoubt  Doubt = iota
	OfHaste        // the process may have been about to act, which a slower run would show
	OfTimers       // the clock has run ahead of the process's own timers, so only a run in real time can tell
)

// Conduct is what real processes did while the patience ran out, if that was odd. At most one thing is noted.
type Conduct struct {
	Refusal   string // that Redis kept answering
	Silent    string // an actor that sent nothing,
	SilentFor time.Duration
	Flood     int // of so many requests
}

// Failed reports whether the run has ended with a wrong fate. One that is undecided has neither passed nor failed.
func (o Outcome) Failed() bool { return !o.Passed && o.Stopped == nil }

// Fired reports whether every fault of the plan found its point.
func (o Outcome) Fired() bool { return len(o.Firings) == len(o.Plan.Faults) }

// severity lists the wrong fates, worst first.
var severity = []fate.Fate{fate.Duplicated, fate.Lost, fate.Dead, fate.Stuck, fate.Waiting}

// Worse reports whether o is worse than another outcome: a failure is worse than an undecided run, and that than a pass.
func (o Outcome) Worse(than Outcome) bool { return o.rank() < than.rank() }

func (o Outcome) rank() int {
	switch {
	case o.Passed:
		return len(severity) + 1
	case o.Stopped != nil:
		return len(severity)
	}
	return slices.Index(severity, o.Fate)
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
	if t.ending.stop == nil {
		t.world.Ledger.Finalize()
	}
	verdicts := t.world.Verdicts()
	if len(verdicts) == 0 && t.Plan.Faults == nil {
		return Outcome{}, reason.NoMessages
	}
	verdicts = t.ending.returns.blame(verdicts)
	o := Outcome{
		Plan: t.Plan, Firings: slices.Clone(t.record.firings), Passed: true, Fate: fate.Done, Length: t.record.events, Shown: t.world.Events(),
		Openings: t.injector.openings, Reached: slices.Collect(maps.Keys(t.injector.reached)), IdleLimit: t.world.Activity.IdleLimit(),
		Labels: t.record.labels, Brackets: t.injector.brackets.found, ServerKinds: ServerKinds(t.sc),
	}
	for _, w := range t.workers {
		if o.Workers++; !slices.Contains(o.Programs, programOf(w.actor)) {
			o.Programs = append(o.Programs, programOf(w.actor))
		}
	}
	if e := t.ending; e.atRest {
		o.Shown, o.Openings = e.restedAt, o.Openings[:min(e.openings, len(o.Openings))]
	} else if !t.progress.duplicated {
		o.Shown = min(o.Shown, e.shown)
	}
	// A run that a duplicate ended early leaves the rest in the middle of their way.
	for _, worst := range severity {
		if i := slices.IndexFunc(verdicts, func(v fate.Verdict) bool { return v.Fate == worst && !right(v) }); i >= 0 {
			o.Passed, o.Fate, o.Message, o.Stopped = false, worst, verdicts[i].Name, t.ending.stop
			o.Cause = t.causes.Explain(verdicts[i], t.circumstances())
			break
		}
	}
	return o, nil
}

func (t *Trial) circumstances() cause.Circumstances {
	c := cause.Circumstances{Gaps: t.record.gaps(), Traffic: t.traffic != nil, SameName: t.SameName, Verified: t.Verified}
	if t.workers.errors() >= maxErrors {
		c.CrashLoop, c.LastError = t.workers.errors(), t.record.lastError
	}
	if w := t.workers.abandoned(); w != nil {
		c.Abandoned, c.LastError = w.actor.Name, w.actor.Cause
	}
	// In a grading, the scenario's own programs are not what is tried.
	c.IsTried = func(actor string) bool {
		_, traffic := t.sc.Cast()
		isTraffic := slices.ContainsFunc(traffic, func(a *scenario.Actor) bool { return a.Name == actor })
		return !isTraffic && (t.Host == nil || t.sc.Actor(actor) == nil || t.sc.Actor(actor).Job == HostedJob(t.sc))
	}
	return c
}
