package sim

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/acklab/acklab/sim/internal/engine/grader"
	"github.com/acklab/acklab/sim/internal/engine/grading"
	"github.com/acklab/acklab/sim/internal/engine/play"
	"github.com/acklab/acklab/sim/internal/engine/trial"
	"github.com/acklab/acklab/sim/words"
)

const gradeBudget = 300

// GradeOptions say what to grade, and how. Only Command is needed.
type GradeOptions struct {
	// Command is the program and its arguments. It is run many times, and many at once.
	Command []string
	// Produce is a command that takes the place of the task's set-up. It runs to its end before the
	// worker starts, and adds the messages that MESSAGES names. Each must then be performed exactly once.
	Produce []string
	// Verify is a command that takes the place of WORK_URL. It prints a line with a message's name
	// for each time that the message has been performed. It is run many times.
	Verify []string
	// Env is added to this process's environment, as "KEY=value".
	Env []string
	// Dir is where the commands run. "" is the current folder.
	Dir     string
	Backend *Backend

	// Stream, Group, Field and DLQ, unless they are "", replace the task's names
	// for its queue, its group, the field that names a message, and its dead-letter queue.
	Stream, Group, Field, DLQ string

	// Quick leaves out the runs in real time. The grading then takes seconds, and says nothing of the program's own timers.
	Quick bool
	// Patience is the real time that the program gets to recover a message. 0 means 5 minutes.
	Patience time.Duration
	// Parallel is the most runs at once. 0 means as many as fit in 3 GiB.
	Parallel int
	// Budget is the most runs. The faults around the work come first. 0 means 300.
	Budget int
	// SameName gives a replacement the CONSUMER of the process that it replaces.
	SameName bool
	// Only is the name of the one run to make, or "".
	Only string

	// Progress, if not nil, is told of each run of the sweep as it ends.
	Progress func(done, planned int)
	// The rest may be nil too, and are called by one goroutine at a time.

	// Doubted is told of each run that fails in the sweep, and is to be confirmed in real time.
	Doubted func(Trial)
	// Swept is given the report so far, before the first wait in real time.
	Swept func(*Report)
	// Waiting is told once a second what the grading is waiting for, and for how long it has been.
	Waiting func(what string, waited time.Duration)
}

// Grade is [Explore] with a real program in the place of a scenario's workers.
// The program finds its Redis in REDIS_URL, its name in CONSUMER, and performs a
// message by posting its name to WORK_URL. An error means that it could not be
// graded. No process outlives the call.
func Grade(ctx context.Context, sc *Scenario, opts GradeOptions) (*Report, error) {
	switch {
	case len(opts.Command) == 0:
		return nil, errors.New("there is no command to grade")
	case opts.Patience < 0 || opts.Parallel < 0 || opts.Budget < 0:
		return nil, errors.New("neither the patience nor a number of runs can be negative")
	case trial.HostedJob(sc.Spec) == nil:
		return nil, fmt.Errorf("%s is not a task: it needs an actor with a `job`, whose place the program takes", sc.Name)
	}
	sc, err := sc.taskFor(ctx, opts)
	if err != nil {
		return nil, err
	}
	engine := opts.forEngine(sc)
	result, err := grading.Grade(ctx, sc.Spec, engine)
	if err != nil {
		return nil, err
	}
	report := newReport(sc, Workers{SameName: opts.SameName}, result.Findings)
	report.Replays = result.Replays
	report.Untested = strings.TrimSpace(report.Untested + " " + words.Ungraded(engine, result))
	return report, nil
}

func (opts GradeOptions) forEngine(sc *Scenario) grading.Options {
	o := grading.Options{
		Config: grader.Config{Command: opts.Command, Env: opts.Env, Dir: opts.Dir, Patience: cmp.Or(grader.Patience(opts.Patience), grader.DefaultPatience)},
		Play:   play.Config{Backend: opts.Backend.Engine(), Workers: play.Workers{SameName: opts.SameName}},
		Search: play.Search{Budget: cmp.Or(opts.Budget, gradeBudget), Only: opts.Only, Progress: opts.Progress},
		Quick:  opts.Quick, Parallel: opts.Parallel,
	}
	if len(opts.Produce) > 0 {
		o.Produce = opts.Produce
	}
	if len(opts.Verify) > 0 {
		o.Verify = opts.Verify
	}
	if opts.Doubted != nil {
		o.Doubted = func(outcome trial.Outcome) { opts.Doubted(newTrial(outcome)) }
	}
	if opts.Swept != nil {
		o.Swept = func(found play.Findings) { opts.Swept(newReport(sc, Workers{SameName: opts.SameName}, found)) }
	}
	if opts.Waiting != nil {
		o.Waiting = func(wait grading.Wait) { opts.Waiting(words.Waiting(wait), wait.For) }
	}
	return o
}
