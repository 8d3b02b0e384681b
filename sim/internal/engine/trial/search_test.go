package trial

import (
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/acklab/acklab/sim/words/reason"
)

func TestAPlanIsReadBackFromItsName(t *testing.T) {
	for _, name := range []string{"none", "stall:w2:L0:work:12", "kill-after:w1:L7:XACK:2,lost-reply:w1:L3:XADD:1,order:3"} {
		if plan, err := ParsePlan(name); err != nil || plan.String() != name {
			t.Errorf("%s came back as %s, %v", name, plan, err)
		}
	}
	for _, name := range []string{"", "kill:w1:L7:XACK:2", "stall:w1:L7:XACK", "none,none"} {
		if _, err := ParsePlan(name); !errors.Is(err, reason.BadRunName) {
			t.Errorf("%q: got %v", name, err)
		}
	}
}

// searchOf has a run without faults that finds 20 points, and passes or not.
func searchOf(budget int, passes bool) *Search {
	return &Search{Budget: budget, Parallel: 4, Run: func(_ context.Context, plan Plan, _ int64) (Outcome, error) {
		o := Outcome{Plan: plan, Passed: passes}
		for n := range 20 {
			o.Openings = append(o.Openings, Opening{Point: Point{Site{Worker: 1, Line: 1, Name: "work"}, n + 1}, Program: "worker"})
		}
		return o, nil
	}}
}

func TestABudgetGoesToTheFirstWorkAndIsThenSpreadOverTheRest(t *testing.T) {
	outcomes, possible, err := searchOf(1+len(Kinds)+19, true).Do(t.Context())
	if err != nil || len(outcomes) != 25 || possible != 1+20*len(Kinds) {
		t.Fatalf("%d runs of %d, %v", len(outcomes), possible, err)
	}
	first, rest := outcomes[1:1+len(Kinds)], outcomes[1+len(Kinds):]
	for i, kind := range Kinds {
		if fault := first[i].Plan.Faults[0]; fault.Kind != kind || fault.N != 1 {
			t.Errorf("run %d is %s", i+1, first[i].Plan)
		}
		// A stride of exactly the number of kinds is the case that could miss all but one.
		if !slices.ContainsFunc(rest, func(o Outcome) bool { return o.Plan.Faults[0].Kind == kind }) {
			t.Errorf("no later %s was tried", kind)
		}
	}
	for i, o := range rest {
		if o.Plan.Faults[0].N != i+2 {
			t.Errorf("the later run %d is %s", i+1, o.Plan)
		}
	}
}

func TestASearchEndsIfTheRunWithoutFaultsFails(t *testing.T) {
	if outcomes, possible, err := searchOf(100, false).Do(t.Context()); err != nil || len(outcomes) != 1 || possible != 1 {
		t.Errorf("%d runs of %d, %v", len(outcomes), possible, err)
	}
}
