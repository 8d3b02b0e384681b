package player

import "github.com/acklab/acklab/sim/stage"

// outline has a summary of each frame of a run, from playing it ahead.
type outline []stage.FrameSummary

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
		return append(o, make(outline, missing)...)
	}
	return o
}
