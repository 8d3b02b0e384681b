package sim

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/acklab/acklab/sim/internal/engine/grader"
	"github.com/acklab/acklab/sim/internal/engine/play"
	"github.com/acklab/acklab/sim/internal/engine/trial"
)

const (
	defaultPatience = 15 * time.Second
	// A run is mostly idle, so the number at once is bounded by memory and not by cores.
	defaultParallel = 32
	gradeBudget     = 300
)

// GradeOptions say what to grade, and how. Only Command is needed.
type GradeOptions struct {
	// Command is the program and its arguments. It is run many times, and many at once.
	Command []string
	// Env is added to this process's environment, as "KEY=value".
	Env []string
	// Dir is where the program runs. "" is the current folder.
	Dir     string
	Backend *Backend

	// Stream, Group, Field and DLQ, unless they are "", replace the task's names
	// for its queue, its group, the field that names a message, and its dead-letter queue.
	Stream, Group, Field, DLQ string

	// Patience is the real time that the program gets to show progress before a run fails. 0 means 15 s.
	Patience time.Duration
	// Parallel is the most runs at once. 0 means 32.
	Parallel int
	// Budget is the most runs. A larger space is sampled evenly. 0 means 300.
	Budget int
	// SameName gives a replacement the CONSUMER of the process that it replaces.
	SameName bool
	// Only is the name of the one run to make, or "".
	Only string
	// Progress, if not nil, is told of each run as it ends.
	Progress func(done, planned int)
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
	sc, err := sc.renamed(opts)
	if err != nil {
		return nil, err
	}
	processes, err := grader.Open(grader.Config{Command: opts.Command, Env: opts.Env, Dir: opts.Dir, Patience: cmp.Or(opts.Patience, defaultPatience)})
	if err != nil {
		return nil, err
	}
	defer processes.Close()
	g := &grading{
		sc: sc, opts: opts, processes: processes, places: make(chan struct{}, cmp.Or(opts.Parallel, defaultParallel)),
		replays: map[string]*play.Replay{}, confirmations: map[Fate]*confirmation{},
	}
	// A run that waits for another's confirmation gives up its place, so places is the only limit.
	budget := cmp.Or(opts.Budget, gradeBudget)
	found, err := play.Search{Budget: budget, Only: opts.Only, Progress: opts.Progress}.Run(ctx, sc.Spec, nil, budget, g.run)
	if err != nil {
		return nil, err
	}
	report := newReport(sc, Workers{SameName: opts.SameName}, found)
	report.Replays = g.replays
	return report, nil
}

// grading is one call of Grade.
type grading struct {
	sc        *Scenario
	opts      GradeOptions
	processes *grader.Grader
	places    chan struct{} // one for each run under way

	mu            sync.Mutex
	replays       map[string]*play.Replay
	confirmations map[Fate]*confirmation
}

// confirmation is the careful rerun of the first failure with some fate. It is locked while that is under way.
type confirmation struct {
	sync.Mutex
	failed, passed bool
}

// run carries out a plan, and confirms a failure by a careful run. Once one is
// confirmed the program is at fault, and others with that fate are believed.
func (g *grading) run(ctx context.Context, plan trial.Plan, idleLimit int64) (trial.Outcome, error) {
	outcome, err := g.attempt(ctx, plan, idleLimit, false)
	if err != nil || outcome.Passed || outcome.Sure {
		return outcome, err
	}
	g.mu.Lock()
	first := cmp.Or(g.confirmations[outcome.Fate], &confirmation{})
	g.confirmations[outcome.Fate] = first
	g.mu.Unlock()

	first.Lock()
	switch {
	case first.failed:
		first.Unlock()
		return outcome, nil
	case first.passed:
		// Timing has misled once, so each failure needs a rerun, and they need not wait for each other.
		first.Unlock()
		return g.attempt(ctx, plan, idleLimit, true)
	}
	defer first.Unlock()
	outcome, err = g.attempt(ctx, plan, idleLimit, true)
	first.failed, first.passed = err == nil && !outcome.Passed, outcome.Passed
	return outcome, err
}

func (g *grading) attempt(ctx context.Context, plan trial.Plan, idleLimit int64, careful bool) (trial.Outcome, error) {
	select {
	case g.places <- struct{}{}:
		defer func() { <-g.places }()
	case <-ctx.Done():
		return trial.Outcome{}, ctx.Err()
	}
	config := play.Config{Backend: g.opts.Backend.Engine(), Workers: play.Workers{SameName: g.opts.SameName}}
	replay, err := play.Host(ctx, g.sc.Spec, config, g.processes, play.HostedRun{Plan: plan, IdleLimit: idleLimit, Careful: careful})
	if err != nil {
		return trial.Outcome{}, err
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.replays[plan.String()] = replay
	return replay.Outcome, nil
}
