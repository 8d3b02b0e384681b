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
	Run func(ctx context.Context, plan Plan, idleLimit int64) (Outcome, error)
	// Review is for real processes, whose runs are dear, and may be nil. It is given each wave of outcomes after those
	// before it, and may change that wave. The first wave has no repeats, and the search ends with one that does not pass.
	Review   func(ctx context.Context, earlier, wave []Outcome) error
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
// many plans there were. If the run without faults does not pass, it is the only one.
//
// Each fault is tried at each point of that run. A run with a fault goes through recovery code,
// which that one never reached, so those requests get a further fault; and so on until no run finds anything new.
func (s *Search) Do(ctx context.Context) (outcomes []Outcome, possible int, err error) {
	if outcomes, err = s.runAll(ctx, nil, []Plan{{}}, 0); err != nil {
		return nil, 0, err
	}
	base := outcomes[0]
	switch {
	case s.Only != nil && s.Only.String() != faultFree:
		outcomes, err = s.runAll(ctx, outcomes, []Plan{*s.Only}, base.IdleLimit)
		return outcomes, 1, err
	case s.Only != nil || !base.Passed:
		return outcomes, 1, nil
	}
	todo := newAgenda(base)
	for deepened := false; err == nil; {
		next := todo.next
		if s.Review != nil && len(outcomes) == 1 {
			next = todo.withoutRepeats
		}
		plans := next(s.Budget - len(outcomes))
		if plans == nil && s.Deep && !deepened {
			todo.addAll(deeper(outcomes))
			deepened = true
			continue
		}
		if plans == nil {
			break
		}
		var found []Outcome
		found, err = s.runAll(ctx, outcomes, plans, base.IdleLimit)
		outcomes = append(outcomes, found...)
		if s.Review != nil && slices.ContainsFunc(found, func(o Outcome) bool { return !o.Passed }) {
			break
		}
		if !deepened {
			todo.follow(found)
		}
	}
	return outcomes, 1 + len(todo.planned), err
}

// with returns a plan that has one more fault.
func (p Plan) with(kind Kind, at Point) Plan {
	return Plan{Faults: append(slices.Clone(p.Faults), Fault{kind, at})}
}

// deeper adds a second fault at every point of each run with one fault that passed, and other orders of turns.
// Unless a program catches it, a lost request or reply is the same as a kill, so pairs leave those out.
func deeper(outcomes []Outcome) []Plan {
	var plans []Plan
	for _, o := range outcomes {
		faults := o.Plan.Faults
		if !o.Passed || len(faults) > 1 || len(faults) == 1 && !slices.Contains(distinctKinds, faults[0].Kind) {
			continue
		}
		for _, opening := range o.Openings {
			for _, kind := range distinctKinds {
				plans = append(plans, o.Plan.with(kind, opening.Point))
			}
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

func (s *Search) runAll(ctx context.Context, earlier []Outcome, plans []Plan, idleLimit int64) ([]Outcome, error) {
	s.count(0, len(plans))
	outcomes := make([]Outcome, len(plans))
	group, running := errgroup.WithContext(ctx)
	var next atomic.Int64
	for range min(max(s.Parallel, 1), len(plans)) {
		group.Go(func() (err error) {
			for i := int(next.Add(1)) - 1; i < len(plans) && err == nil; i = int(next.Add(1)) - 1 {
				outcomes[i], err = s.Run(running, plans[i], idleLimit)
				s.count(1, 0)
			}
			return err
		})
	}
	if err := group.Wait(); err != nil || s.Review == nil {
		return outcomes, err
	}
	return outcomes, s.Review(ctx, earlier, outcomes)
}

func (s *Search) count(done, planned int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.done, s.planned = s.done+done, s.planned+planned
	if s.Progress != nil {
		s.Progress(s.done, s.planned)
	}
}
