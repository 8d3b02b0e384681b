package grading

import (
	"cmp"
	"context"
	"errors"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"github.com/acklab/acklab/sim/internal/engine/grader"
	"github.com/acklab/acklab/sim/internal/engine/trial"
)

const (
	// memory is what the processes of all runs may take, going by what one took in the run without faults.
	memory = 3 << 30
	// usualProcess is assumed where that cannot be seen.
	usualProcess = 96 << 20
	// However large the program, this many runs can be under way. However small, no more than mostRuns are.
	fewestRuns = 4
	mostRuns   = 128
	// A sweep keeps the processor busy, so it gains nothing from more runs at once than this.
	sweepRuns = 32
)

var errClosed = errors.New("no more runs in real time are needed")

// places bounds the runs that are under way.
type places struct {
	sweeping, all, bytes *semaphore.Weighted
	process              atomic.Int64 // bytes
	closed               atomic.Bool
}

func newPlaces(parallel int) *places {
	return &places{
		sweeping: semaphore.NewWeighted(int64(cmp.Or(parallel, sweepRuns))),
		all:      semaphore.NewWeighted(int64(cmp.Or(parallel, mostRuns))),
		bytes:    semaphore.NewWeighted(memory),
	}
}

// size notes how many bytes a process takes.
func (ps *places) size(bytes int64) { ps.process.Store(bytes) }

// close refuses the runs in real time that have not begun.
func (ps *places) close() { ps.closed.Store(true) }

// take waits for a run's place.
func (ps *places) take(ctx context.Context, plan trial.Plan, pace grader.Pace) (leave func(), err error) {
	processes := int64(1)
	for _, f := range plan.Faults {
		if f.Kind == trial.Stall {
			processes = 2
		}
	}
	type need struct {
		of     *semaphore.Weighted
		amount int64
	}
	needs := []need{{ps.all, 1}, {ps.bytes, min(processes*cmp.Or(ps.process.Load(), usualProcess), memory/fewestRuns)}}
	if pace < grader.RealTime {
		needs = append([]need{{ps.sweeping, 1}}, needs...)
	}
	var taken []need
	leave = func() {
		for _, n := range taken {
			n.of.Release(n.amount)
		}
	}
	for _, n := range needs {
		if err = n.of.Acquire(ctx, n.amount); err != nil {
			break
		}
		taken = append(taken, n)
	}
	if err == nil && pace >= grader.RealTime && ps.closed.Load() {
		err = errClosed
	}
	if err != nil {
		leave()
	}
	return leave, err
}
