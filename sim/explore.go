package sim

import (
	"cmp"
	"context"

	"github.com/acklab/acklab/sim/internal/engine/edit"
	"github.com/acklab/acklab/sim/internal/engine/play"
)

// defaultBudget is the most runs of a search that states none.
const defaultBudget = 5000

// ExploreOptions say how to explore a scenario.
type ExploreOptions struct {
	Backend *Backend
	Workers Workers
	// Depth is 1 for the usual search, or 2 to add every pair of faults, and other orders of turns. 0 means 1.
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
	// Program names one of the scenario's programs. In a trial every worker runs it, unless it is
	// the program of an actor with no job, such as a producer, or never calls work. That actor then runs it.
	Program string
	// Source, unless it is "", stands in for the text of Program. It is not
	// trusted: it runs in a child process under caps, and on embedded Redis. It needs [Main].
	Source string
	// SameName gives a replacement the name of the worker that it replaces.
	SameName bool
	// Language is "go" or "python": the one to run of each program that the scenario has in both. "" means Go.
	// Source is in the language that it is written in.
	Language string
}

// Explore runs a scenario's workers once without a fault, and again for each
// fault at each point where one could matter. The recovery code that those runs reach gets further faults.
func Explore(ctx context.Context, sc *Scenario, opts ExploreOptions) (*Report, error) {
	search := play.Search{Depth: opts.Depth, Budget: cmp.Or(opts.Budget, defaultBudget), Only: opts.Only, Progress: opts.Progress}
	var found play.Findings
	var err error
	if workers := play.Workers(opts.Workers); workers.Source != "" {
		found, err = edit.Explore(ctx, sc.Spec, workers, search)
	} else {
		found, err = play.Explore(ctx, sc.Spec, play.Config{Backend: opts.Backend.Engine(), Workers: workers}, search)
	}
	if err != nil {
		return nil, err
	}
	return newReport(sc, opts.Workers, found), nil
}
