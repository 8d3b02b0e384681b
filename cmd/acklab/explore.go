package main

import (
	"cmp"
	"context"
	"io"

	"github.com/acklab/acklab/sim"
)

type exploreCmd struct {
	Scenario string `arg:"" name:"name|file" help:"A built-in scenario or task, or a scenario file."`
	Program  string `placeholder:"NAME" help:"Run this one of the scenario's programs: in every worker, or in the actor with no job whose program it is."`
	Depth    int    `default:"1" enum:"1,2" help:"1 tries each fault, and more in the recovery code that it leads to. 2 adds every pair of faults, and other orders of turns."`
	Budget   int    `default:"5000" help:"The most runs. The faults around the work come first, and the report says what was left out."`
	languageFlag
	searchFlags
	redisFlag
}

func (c exploreCmd) Run(ctx context.Context, out io.Writer) error {
	sc, err := findOne(c.Scenario)
	if err = cmp.Or(checkRuns("--budget", c.Budget), err); err != nil {
		return c.couldNotRun(out, c.Scenario, err)
	}
	backend, err := c.backend(ctx)
	if err != nil {
		return c.couldNotRun(out, sc.Name, err)
	}
	defer backend.Close()
	workers := sim.Workers{Program: c.Program, SameName: c.Restart == "same-name", Language: c.Language}
	progress, done := progressBar("exploring")
	report, err := sim.Explore(ctx, sc, sim.ExploreOptions{Backend: backend, Workers: workers, Depth: c.Depth, Budget: c.Budget, Only: c.Only, Progress: progress})
	if done(); err != nil {
		return c.couldNotRun(out, sc.Name, err)
	}
	return c.report(ctx, out, sc, report, backend)
}
