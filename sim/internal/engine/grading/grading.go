// Package grading decides which runs a real program gets, and at which pace.
//
// A sweep makes every run on the virtual clock, in seconds. That clock leaves the program's own timers
// behind, so a failure that they could have prevented is made again in real time. Beside the sweep, two
// runs wait in real time for any harm that the timers could do.
package grading

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/acklab/acklab/sim/internal/engine/grader"
	"github.com/acklab/acklab/sim/internal/engine/play"
	"github.com/acklab/acklab/sim/internal/engine/scenario"
	"github.com/acklab/acklab/sim/internal/engine/trial"
)

// Options say what to grade, and how. sim.GradeOptions describes them.
type Options struct {
	grader.Config
	Play     play.Config
	Search   play.Search
	Quick    bool
	Parallel int // 0 to go by memory

	// These may be nil. They are called by one goroutine at a time.
	Doubted func(trial.Outcome) // for each run of the sweep that fails, and has yet to be confirmed
	Swept   func(play.Findings) // once, before the first wait in real time
	Waiting func(Wait)
}

// Result is what came of a grading.
type Result struct {
	play.Findings
	Replays map[string]*play.Replay // by the name of the run
	Watched bool                    // a run has waited for harmful timers
}

// grading is one call of Grade.
type grading struct {
	Options
	task      *scenario.Scenario
	processes *grader.Grader
	places    *places
	status    status
	watches   watches

	// waiting ends when the program is known to fail, so that no more real time is spent on it.
	waiting     context.Context
	stopWaiting context.CancelFunc

	mu           sync.Mutex
	replays      map[string]*play.Replay
	idleLimit    int64
	pace         grader.Pace                   // of a run's first attempt: that at which the run without faults passed
	inRealTime   map[string]bool               // the runs that have passed only so
	early        map[failureKind]trial.Outcome // the careful runs that were made during the sweep of this wave
	checkedTwice bool                          // the run without faults has been repeated
}

// Grade returns when every process has been killed.
func Grade(ctx context.Context, task *scenario.Scenario, opts Options) (Result, error) {
	processes, err := grader.Open(opts.Config)
	if err != nil {
		return Result{}, err
	}
	defer processes.Close()
	g := &grading{Options: opts, task: task, processes: processes, places: newPlaces(opts.Parallel)}
	g.replays, g.inRealTime, g.early = map[string]*play.Replay{}, map[string]bool{}, map[failureKind]trial.Outcome{}
	g.waiting, g.stopWaiting = context.WithCancel(ctx)
	defer g.stopWaiting()
	defer g.status.start(g)()

	search := opts.Search
	search.Review = g.review
	// The places are the only limit on how many runs are under way.
	found, err := search.Run(ctx, task, play.Config{}, search.Budget, g.sweep)
	if err != nil || slices.ContainsFunc(found.Outcomes, trial.Outcome.Failed) {
		g.stopWaiting()
	}
	watched, watchErr := g.watches.finish(g, found)
	if err = errors.Join(err, watchErr); ctx.Err() != nil {
		err = ctx.Err()
	}
	if err != nil {
		return Result{}, err
	}
	label(found.Outcomes)
	for _, o := range found.Outcomes {
		if replay := g.replays[o.Plan.String()]; replay != nil {
			replay.Outcome = o
		}
	}
	return Result{found, g.replays, watched}, nil
}

// label gives every outcome the same labels for the program's scripts.
func label(outcomes []trial.Outcome) {
	labels := trial.MergeLabels(outcomes)
	for i := range outcomes {
		outcomes[i].Labels = labels
	}
}

// sweep is the first attempt at a plan. One that only real time can decide is left to the review.
func (g *grading) sweep(ctx context.Context, plan trial.Plan, _ int64) (trial.Outcome, error) {
	g.mu.Lock()
	pace := g.pace
	if n := len(plan.Faults); n > 0 && g.inRealTime[trial.Plan{Faults: plan.Faults[:n-1]}.String()] {
		pace = grader.RealTime
	}
	g.mu.Unlock()
	if pace == grader.RealTime {
		return trial.Outcome{Plan: plan, Doubt: trial.OfTimers, RealTime: true}, nil
	}
	o, err := g.attempt(ctx, plan, pace)
	switch {
	case err != nil || o.Doubt != trial.OfTimers || plan.Faults == nil:
	case g.Quick && pace == grader.Brisk:
		return g.takeCareEarly(ctx, o)
	case !g.Quick:
		g.status.doubted(o)
	}
	return o, err
}

// attempt makes one run, and keeps its replay.
func (g *grading) attempt(ctx context.Context, plan trial.Plan, pace grader.Pace) (trial.Outcome, error) {
	replay, err := g.host(ctx, plan, grader.Run{Pace: pace, Last: g.Quick || pace == grader.RealTime, SitsOutTrouble: !g.Quick && isFirstOutage(plan)})
	if err != nil {
		return trial.Outcome{}, err
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.replays[plan.String()] = replay
	if plan.Faults == nil && replay.Outcome.Passed {
		g.pace, g.idleLimit = pace, replay.Outcome.IdleLimit
		g.places.size(replay.Outcome.Memory)
	}
	return replay.Outcome, nil
}

// isFirstOutage reports whether a plan has just a failure of Redis, at the first time of one of the graded worker's requests.
func isFirstOutage(plan trial.Plan) bool {
	return len(plan.Faults) == 1 && plan.Faults[0].Kind.OfServer() && plan.Faults[0].N == 1 && !plan.Faults[0].Helper
}

func (g *grading) host(ctx context.Context, plan trial.Plan, run grader.Run) (*play.Replay, error) {
	leave, err := g.places.take(ctx, plan, run.Pace)
	if err != nil {
		return nil, err
	}
	defer leave()
	g.mu.Lock()
	idleLimit := g.idleLimit
	g.mu.Unlock()
	return play.Host(ctx, g.task, g.Play, g.processes, play.HostedRun{Plan: plan, IdleLimit: idleLimit, Run: run})
}
