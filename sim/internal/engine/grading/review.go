package grading

import (
	"context"
	"errors"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/acklab/acklab/sim/internal/engine/fate"
	"github.com/acklab/acklab/sim/internal/engine/grader"
	"github.com/acklab/acklab/sim/internal/engine/trial"
	"github.com/acklab/acklab/sim/words/reason"
)

// review takes the doubt out of a wave's failures, with no more waiting than it must.
func (g *grading) review(ctx context.Context, earlier, wave []trial.Outcome) error {
	if err := g.carefully(ctx, wave, g.needsCare); err != nil {
		return err
	}
	if err := g.checkForSharedState(ctx, earlier, wave); err != nil {
		return err
	}
	if g.Quick {
		return nil
	}
	if err := g.waitForTimers(ctx, earlier, wave); err != nil {
		return err
	}
	leaveUndecided(wave)
	if earlier == nil && wave[0].Passed {
		g.watches.start(g, wave[0])
	}
	return nil
}

// leaveUndecided takes the verdict from the failures that are still in doubt.
func leaveUndecided(outcomes []trial.Outcome) {
	for i, o := range outcomes {
		if o.Doubt != trial.NoDoubt {
			outcomes[i].Stopped = &trial.Stop{Unconfirmed: true}
		}
	}
}

func isSureToFail(o trial.Outcome) bool { return !o.Passed && o.Doubt == trial.NoDoubt }

func awaitsTimers(o trial.Outcome) bool { return o.Doubt == trial.OfTimers }

// checkForSharedState tells a program that loses everything from one that remembers its work of an earlier run.
func (g *grading) checkForSharedState(ctx context.Context, earlier, wave []trial.Outcome) error {
	didNothing := func(o trial.Outcome) bool { return o.Fate == fate.Lost && !o.Worked }
	if earlier == nil || g.checkedTwice || !slices.ContainsFunc(wave, didNothing) {
		return nil
	}
	g.checkedTwice = true
	replay, err := g.host(ctx, trial.Plan{}, grader.Run{Pace: max(g.pace, grader.Careful), Last: true})
	if errors.Is(err, reason.NoWorkReported) || errors.Is(err, reason.NothingVerified) || err == nil && replay.Outcome.Fate == fate.Lost {
		return reason.SharesState
	}
	return err
}

// waitForTimers makes the runs that are still in doubt again in real time, unless some run is sure to fail.
func (g *grading) waitForTimers(ctx context.Context, earlier, wave []trial.Outcome) error {
	decided := func() bool {
		return !slices.ContainsFunc(wave, awaitsTimers) || slices.ContainsFunc(wave, isSureToFail) || g.waiting.Err() != nil
	}
	if decided() {
		return nil
	}
	if earlier != nil {
		g.status.swept(slices.Concat(earlier, wave))
	}
	// Once a worker is known to recover by a timer, a careful run only puts off the one in real time.
	if len(g.inRealTime) == 0 {
		if err := g.carefully(ctx, wave, awaitsTimers); err != nil || decided() {
			return err
		}
	}
	group, waiting := errgroup.WithContext(g.waiting)
	for i, o := range wave {
		if awaitsTimers(o) {
			group.Go(func() error { return g.confirm(waiting, &wave[i]) })
		}
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}

// confirm makes a run in real time. If that is called off, the outcome stays in doubt.
func (g *grading) confirm(ctx context.Context, o *trial.Outcome) error {
	defer g.status.confirming()()
	confirmed, err := g.attempt(ctx, o.Plan, grader.RealTime)
	switch {
	case ctx.Err() != nil || errors.Is(err, errClosed):
		return nil
	case err != nil:
		return err
	case confirmed.Passed:
		g.mu.Lock()
		g.inRealTime[o.Plan.String()] = true
		g.mu.Unlock()
	case confirmed.Waited > 0:
		g.places.close() // the runs that began with it are about to end, and no more are needed
	default:
		g.stopWaiting()
	}
	*o = confirmed
	return nil
}
