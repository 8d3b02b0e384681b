package grading

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/acklab/acklab/sim/internal/engine/grader"
	"github.com/acklab/acklab/sim/internal/engine/trial"
)

// fill takes places until one has to be waited for, and returns how many it got.
func fill(t *testing.T, ps *places, plan trial.Plan, pace grader.Pace) (taken int) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Second)
	defer cancel()
	for ; ; taken++ {
		if _, err := ps.take(ctx, plan, pace); err != nil {
			return taken
		}
	}
}

func TestAsManyRunsAreUnderWayAsFit(t *testing.T) {
	const mib = 1 << 20
	stall := trial.Plan{Faults: []trial.Fault{{Kind: trial.Stall}}}
	for _, c := range []struct {
		name     string
		parallel int
		process  int64
		plan     trial.Plan
		pace     grader.Pace
		want     int
	}{
		{name: "a sweep of small processes", process: mib, pace: grader.Brisk, want: 32},
		{name: "small processes in real time", process: mib, pace: grader.RealTime, want: 128},
		{name: "memory decides", process: 256 * mib, pace: grader.RealTime, want: 12},
		{name: "a stall has two processes", process: 256 * mib, plan: stall, pace: grader.RealTime, want: 6},
		{name: "huge processes", process: 4096 * mib, pace: grader.RealTime, want: 4},
		{name: "the user decides", parallel: 3, process: mib, pace: grader.RealTime, want: 3},
	} {
		synctest.Test(t, func(t *testing.T) {
			ps := newPlaces(c.parallel)
			ps.size(c.process)
			if got := fill(t, ps, c.plan, c.pace); got != c.want {
				t.Errorf("%s: %d runs, want %d", c.name, got, c.want)
			}
		})
	}
}

func TestClosingRefusesOnlyRunsInRealTimeAndKeepsNoPlace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ps := newPlaces(2)
		ps.close()
		if _, err := ps.take(t.Context(), trial.Plan{}, grader.RealTime); !errors.Is(err, errClosed) {
			t.Errorf("a run in real time got %v", err)
		}
		if got := fill(t, ps, trial.Plan{}, grader.Careful); got != 2 {
			t.Errorf("%d careful runs, want 2", got)
		}
	})
}
