package grading

import (
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/acklab/acklab/sim/internal/engine/fate"
	"github.com/acklab/acklab/sim/internal/engine/grader"
	"github.com/acklab/acklab/sim/internal/engine/trial"
)

// failureKind groups the failures for which one careful run can speak.
type failureKind struct {
	fate  fate.Fate
	doubt trial.Doubt
}

func kindOf(o trial.Outcome) failureKind { return failureKind{o.Fate, o.Doubt} }

// needsCare reports whether a failure in doubt is settled by a careful run, and not by one in real time.
func (g *grading) needsCare(o trial.Outcome) bool { return g.Quick || o.Doubt == trial.OfHaste }

// takeCareEarly makes the first failure of each kind again at once, so that a quick grading does not wait for the sweep to end first.
func (g *grading) takeCareEarly(ctx context.Context, o trial.Outcome) (trial.Outcome, error) {
	kind := kindOf(o)
	g.mu.Lock()
	_, taken := g.early[kind]
	if !taken {
		g.early[kind] = o
	}
	g.mu.Unlock()
	if taken {
		return o, nil
	}
	again, err := g.attempt(ctx, o.Plan, grader.Careful)
	g.mu.Lock()
	defer g.mu.Unlock()
	g.early[kind] = again
	return again, err
}

// carefully makes some of the failed runs again, more slowly. It begins with one of each kind. If that
// fails too, the others of its kind are believed. If it passes, timing has misled, and they are all made again.
func (g *grading) carefully(ctx context.Context, wave []trial.Outcome, chosen func(trial.Outcome) bool) error {
	early := g.early
	g.early = map[failureKind]trial.Outcome{}
	madeEarly := map[string]bool{}
	for _, o := range early {
		madeEarly[o.Plan.String()] = true
	}
	kinds := map[failureKind][]*trial.Outcome{}
	for i, o := range wave {
		if o.Doubt != trial.NoDoubt && !o.RealTime && chosen(o) && !madeEarly[o.Plan.String()] {
			kinds[kindOf(o)] = append(kinds[kindOf(o)], &wave[i])
		}
	}
	group, ctx := errgroup.WithContext(ctx)
	again := func(o *trial.Outcome) (err error) {
		*o, err = g.attempt(ctx, o.Plan, grader.Careful)
		return err
	}
	for kind, runs := range kinds {
		group.Go(func() error {
			first, made := early[kind]
			if !made {
				if err := again(runs[0]); err != nil {
					return err
				}
				first, runs = *runs[0], runs[1:]
			}
			for _, o := range runs {
				if !first.Passed && first.Fate == kind.fate {
					o.Doubt, o.Waited = first.Doubt, first.Waited
				} else {
					group.Go(func() error { return again(o) })
				}
			}
			return nil
		})
	}
	return group.Wait()
}
