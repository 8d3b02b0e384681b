package grading

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/acklab/acklab/sim/internal/engine/grader"
	"github.com/acklab/acklab/sim/internal/engine/play"
	"github.com/acklab/acklab/sim/internal/engine/trial"
)

// watches are the runs that wait for a timer to do harm: a kill before the work on the first message, and one after it.
type watches struct {
	running sync.WaitGroup
	all     []*watch
}

type watch struct {
	plan   trial.Plan
	cancel context.CancelFunc
	replay *play.Replay // nil if it was called off
	err    error
}

// start begins them, once the run without faults has shown where the work is.
func (ws *watches) start(g *grading, base trial.Outcome) {
	plans := []trial.Plan{{}} // where no message is ever performed, a timer can still do harm
	if len(base.Brackets) > 0 && base.Brackets[0].Plans() != nil {
		plans = base.Brackets[0].Plans()
	}
	recovery := &grader.Recovery{}
	for _, plan := range plans {
		if g.Search.Only != "" && g.Search.Only != plan.String() {
			continue
		}
		ctx, cancel := context.WithCancel(g.waiting)
		w := &watch{plan: plan, cancel: cancel}
		ws.all = append(ws.all, w)
		done := g.status.watching()
		ws.running.Go(func() {
			defer cancel()
			defer done()
			replay, err := g.host(ctx, plan, grader.Run{Pace: grader.Watching, Last: true, Recovery: recovery})
			if ctx.Err() != nil || errors.Is(err, errClosed) {
				return
			}
			// One that has run out of patience is no surer than the runs beside it, which are about to end.
			if w.replay, w.err = replay, err; err != nil || !replay.Outcome.Passed && replay.Outcome.Waited == 0 {
				g.stopWaiting()
			}
		})
	}
}

// finish waits for them. One that fails takes the place of the sweep's run of its plan.
func (ws *watches) finish(g *grading, found play.Findings) (watched bool, err error) {
	indexOf := func(w *watch) int {
		return slices.IndexFunc(found.Outcomes, func(o trial.Outcome) bool { return o.Plan.String() == w.plan.String() })
	}
	for _, w := range ws.all {
		if indexOf(w) < 0 {
			w.cancel() // the budget has left it out
		} else if g.waiting.Err() == nil {
			g.status.swept(found.Outcomes)
		}
	}
	g.status.endSearch()
	ws.running.Wait()
	for _, w := range ws.all {
		i := indexOf(w)
		switch {
		case w.err != nil:
			return false, w.err
		case i < 0 || w.replay == nil:
			continue
		case !w.replay.Outcome.Passed && !found.Outcomes[i].Failed():
			found.Outcomes[i], g.replays[w.plan.String()] = w.replay.Outcome, w.replay
		}
		watched = true
	}
	return watched, nil
}
