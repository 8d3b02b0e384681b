package trial

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// otherOrders is how many shuffles of the turns a deep search tries for each plan.
const otherOrders = 3

// Search says which plans to try, and how.
type Search struct {
	// Run carries out one plan. idleLimit is 0 for the run without faults.
	Run      func(ctx context.Context, plan Plan, idleLimit int64) (Outcome, error)
	Only     *Plan
	Deep     bool // add pairs of faults, and other orders of turns
	Budget   int  // the most runs
	Parallel int
	// Progress is told of each run as it ends, by one goroutine at a time. It may be nil.
	Progress func(done, planned int)

	mu            sync.Mutex
	done, planned int
}

// Do returns the outcomes in an order that does not depend on timing, and how
// many plans there were. If the run without faults fails, it is the only one.
func (s *Search) Do(ctx context.Context) (outcomes []Outcome, possible int, err error) {
	if outcomes, err = s.runAll(ctx, []Plan{{}}, 0); err != nil {
		return nil, 0, err
	}
	base := outcomes[0]
	switch {
	case s.Only != nil && s.Only.String() != faultFree:
		outcomes, err = s.runAll(ctx, []Plan{*s.Only}, base.IdleLimit)
		return outcomes, 1, err
	case s.Only != nil || !base.Passed:
		return outcomes, 1, nil
	}
	possible = 1
	more := func(plans []Plan) {
		var found []Outcome
		possible += len(plans)
		found, err = s.runAll(ctx, sample(plans, s.Budget-len(outcomes)), base.IdleLimit)
		outcomes = append(outcomes, found...)
	}
	if more(extend(base, Kinds)); err == nil && s.Deep {
		more(deeper(outcomes))
	}
	return outcomes, possible, err
}

// extend adds each kind of fault at each point that follows an outcome's own.
func extend(o Outcome, kinds []Kind) []Plan {
	var plans []Plan
	for _, point := range o.Points {
		for _, kind := range kinds {
			plans = append(plans, Plan{Faults: append(slices.Clone(o.Plan.Faults), Fault{kind, point})})
		}
	}
	return plans
}

// deeper builds on the runs that passed. To a program a lost request or reply
// is the same as a kill, so pairs leave those out.
func deeper(outcomes []Outcome) []Plan {
	kinds := []Kind{KillBefore, KillAfter, Stall}
	var plans []Plan
	for _, o := range outcomes {
		faults := o.Plan.Faults
		if !o.Passed || len(faults) > 0 && !slices.Contains(kinds, faults[0].Kind) {
			continue
		}
		if len(faults) > 0 {
			plans = append(plans, extend(o, kinds)...)
		}
		for order := 1; order <= otherOrders && o.Workers > 1; order++ {
			plans = append(plans, Plan{Faults: faults, Order: order})
		}
	}
	return plans
}

// sample picks at most n plans, spread over all of them.
func sample(plans []Plan, n int) []Plan {
	if len(plans) <= n {
		return plans
	}
	picked := make([]Plan, max(n, 0))
	for i := range picked {
		// The offset keeps a stride that fits the number of kinds from always picking the same kind.
		from, to := i*len(plans)/n, (i+1)*len(plans)/n
		picked[i] = plans[from+i%(to-from)]
	}
	return picked
}

func (s *Search) runAll(ctx context.Context, plans []Plan, idleLimit int64) ([]Outcome, error) {
	s.count(0, len(plans))
	outcomes := make([]Outcome, len(plans))
	group, ctx := errgroup.WithContext(ctx)
	var next atomic.Int64
	for range min(max(s.Parallel, 1), len(plans)) {
		group.Go(func() (err error) {
			for i := int(next.Add(1)) - 1; i < len(plans) && err == nil; i = int(next.Add(1)) - 1 {
				outcomes[i], err = s.Run(ctx, plans[i], idleLimit)
				s.count(1, 0)
			}
			return err
		})
	}
	return outcomes, group.Wait()
}

func (s *Search) count(done, planned int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.done, s.planned = s.done+done, s.planned+planned
	if s.Progress != nil {
		s.Progress(s.done, s.planned)
	}
}
