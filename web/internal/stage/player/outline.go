package player

import (
	"context"
	"slices"
	"sync"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/stage"
)

// outline has a summary of each frame of a run, from playing it ahead.
type outline []stage.FrameSummary

// scripts has the outlines of runs that nobody has acted in or edited, which are the same for everyone. It is emptied when it is full.
var scripts struct {
	sync.Mutex
	outlines map[script]outline
	frames   int
}

type script struct {
	scenario        *sim.Scenario
	exercise, trial string
	workers         sim.Workers
}

const framesKept = 200_000

// outlineOf plays a link's run ahead on embedded Redis, which costs a real server nothing.
func outlineOf(ctx context.Context, link Link) (outline, error) {
	opts := link.Options(nil)
	if len(opts.Actions) > 0 || opts.Workers.Source != "" {
		return stage.Outline(ctx, link.Scenario, opts)
	}
	key := script{link.Scenario, opts.Exercise, opts.Trial, opts.Workers}
	scripts.Lock()
	known := scripts.outlines[key]
	scripts.Unlock()
	if known != nil {
		return known, nil
	}
	frames, err := stage.Outline(ctx, link.Scenario, opts)
	if err != nil {
		return nil, err
	}
	scripts.Lock()
	defer scripts.Unlock()
	if scripts.frames += len(frames); scripts.frames > framesKept || scripts.outlines == nil {
		scripts.outlines, scripts.frames = map[script]outline{}, len(frames)
	}
	scripts.outlines[key] = frames
	return frames, nil
}

// stepFrom returns the frame that one step leads to, in the direction 1 or -1. A step crosses a stretch of quiet frames.
func (o outline) stepFrom(frame, direction int) int {
	to := frame + direction
	for to > 0 && to+1 < len(o) && o[to].Quiet && o[to+1].Quiet {
		to += direction
	}
	return to
}

// fit returns the outline of a run that has come to a frame, which may be its last.
// An older server may answer an action differently, and so change the run's length.
func (o outline) fit(frame int, last bool) outline {
	if last {
		return o[:min(len(o), frame+1)]
	}
	if missing := frame + 2 - len(o); missing > 0 {
		return append(slices.Clip(o), make(outline, missing)...)
	}
	return o
}
