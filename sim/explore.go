package sim

import (
	"cmp"
	"context"
	"fmt"
	"runtime"

	"github.com/acklab/acklab/sim/internal/trial"
)

// defaultBudget is the most runs of a search that states none.
const defaultBudget = 5000

// ExploreOptions say how to explore a scenario.
type ExploreOptions struct {
	Backend *Backend
	Workers Workers
	// Depth is 1 for each single fault, or 2 to add pairs and other orders of turns. 0 means 1.
	Depth int
	// Budget is the most runs. 0 means 5000.
	Budget int
	// Only is the name of the one run to make, or "".
	Only string
	// Progress, if not nil, is told of each run as it ends.
	Progress func(done, planned int)
}

// Workers changes what a scenario's workers run, and how they are replaced.
type Workers struct {
	// Program names one of the scenario's programs. In a trial, every worker runs it.
	Program string
	// Source, unless it is "", stands in for the text of Program. It is not
	// trusted: it runs in a child process under caps, and on embedded Redis.
	Source string
	// SameName gives a replacement the name of the worker that it replaces.
	SameName bool
}

// Explore runs a scenario's workers once without a fault, and again for each
// fault at each point where one could matter.
func Explore(ctx context.Context, sc *Scenario, opts ExploreOptions) (*Report, error) {
	if opts.Workers.Source != "" {
		return exploreEdited(ctx, sc, opts)
	}
	return explore(ctx, sc, opts, nil)
}

func explore(ctx context.Context, sc *Scenario, opts ExploreOptions, edit *edit) (*Report, error) {
	if opts.Depth < 0 || opts.Depth > 2 {
		return nil, fmt.Errorf("the depth is 1 or 2, not %d", opts.Depth)
	}
	search := trial.Search{
		Deep: opts.Depth == 2, Budget: cmp.Or(opts.Budget, defaultBudget), Parallel: runtime.GOMAXPROCS(0), Progress: opts.Progress,
		Run: func(ctx context.Context, plan trial.Plan, idleLimit int64) (trial.Outcome, error) {
			return runTrial(ctx, sc, Options{Backend: opts.Backend, Workers: opts.Workers, edit: edit}, plan, idleLimit)
		},
	}
	return searchReport(ctx, &search, sc, opts.Workers, opts.Only)
}

// searchReport makes a search's runs, or only the one of that name.
func searchReport(ctx context.Context, search *trial.Search, sc *Scenario, workers Workers, only string) (*Report, error) {
	if only != "" {
		plan, err := trial.ParsePlan(only)
		if err != nil {
			return nil, err
		}
		search.Only = &plan
	}
	outcomes, possible, err := search.Do(ctx)
	if err != nil {
		return nil, err
	}
	if search.Only != nil && !outcomes[0].Fired {
		return nil, errNoSuchPoint(only)
	}
	return newReport(sc, workers, outcomes, possible), nil
}

func errNoSuchPoint(run string) error {
	return fmt.Errorf("the run %s never reaches its fault; the program may have changed since it was named", run)
}

// runTrial carries out one plan, without frames.
func runTrial(ctx context.Context, sc *Scenario, opts Options, plan trial.Plan, idleLimit int64) (trial.Outcome, error) {
	r, err := newRun(ctx, sc, opts)
	if err != nil {
		return trial.Outcome{}, err
	}
	r.trace.off = true
	r.setUp()
	outcome := r.playTrial(plan, idleLimit)
	return outcome, r.finish()
}

// setUp prepares Redis for a trial.
func (r *Run) setUp() {
	r.script(r.sc.Setup())
	if r.failures != nil {
		r.world.Abort(fmt.Errorf("%s", r.failures[0]))
	}
}

// playTrial starts the workers and plays a plan. A failure is in the world's Err.
func (r *Run) playTrial(plan trial.Plan, idleLimit int64) trial.Outcome {
	r.trial = trial.New(r.sc, plan, trial.Settings{IdleLimit: idleLimit, SameName: r.opts.Workers.SameName, Program: r.sc.Program(r.opts.Workers.Program)})
	if err := r.trial.Begin(r.world); err != nil {
		r.world.Abort(err)
		return trial.Outcome{}
	}
	r.cut(true)
	r.trial.Play()
	// With no fault to blame, an error in a program is a mistake in its text.
	if mistake, in := r.trial.Mistake(); mistake != nil && idleLimit == 0 && !r.improvised {
		r.world.Abort(r.opts.edit.locate(mistake, in))
	}
	outcome, err := r.trial.Outcome()
	if err != nil {
		r.world.Abort(err)
	}
	return outcome
}
