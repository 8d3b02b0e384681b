package stage

import (
	"context"
	"slices"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/internal/engine/fate"
	"github.com/acklab/acklab/sim/internal/engine/play"
	"github.com/acklab/acklab/sim/words"
)

// FrameSummary sums up one frame, for a slider.
type FrameSummary struct {
	// Quiet is true if only the clock moved, or programs found nothing to do.
	Quiet bool
	// Mark is "part", "question", "fault", "action" or "".
	Mark string
	Text string // says what the mark is for
	// Fate is set where a message is the first of its part to be stuck with
	// nobody working on it, duplicated, lost or dead. Past 32 messages, it may come a few frames late.
	Fate sim.Fate
}

// messagesPerFrame is how many fates an outline reads for each frame, on average.
const messagesPerFrame = 32

// Outline plays a run to its end and returns a FrameSummary for each of its frames.
func Outline(ctx context.Context, sc *sim.Scenario, opts Options) (outline []FrameSummary, err error) {
	r, err := start(ctx, sc, opts, nil, nil)
	if err != nil {
		return nil, err
	}
	seen, unread := map[sim.Fate]bool{}, 0
	err = play.EachFrame(r.cutter, func() {
		// To read every fate at every frame would cost the square of the messages.
		var verdicts []fate.Verdict
		if moment := &r.cutter.Scene.Moment; unread <= messagesPerFrame || moment.Settled || moment.Acted {
			verdicts = r.player.World.Verdicts()
			unread = len(verdicts)
		} else {
			unread -= messagesPerFrame
		}
		outline = append(outline, summarize(&r.cutter.Scene.Moment, verdicts, seen))
	})
	return slices.Clone(outline), err // without the room to grow, since each visitor keeps one
}

// summarize describes a frame. seen holds the bad fates that have been marked in this part.
func summarize(s *play.Moment, verdicts []fate.Verdict, seen map[sim.Fate]bool) FrameSummary {
	b := FrameSummary{Quiet: s.Loud == nil && s.Quiet != nil && !s.Settled && !s.Acted}
	switch {
	case s.Loud != nil && s.Loud.Kind == play.PartBegan:
		clear(seen)
		b.Mark = "part"
	case s.Question != nil:
		b.Mark, b.Text = "question", "a prediction"
	case s.Fault:
		b.Mark = "fault"
	case s.Acted:
		b.Mark = "action"
	}
	if b.Mark != "" && b.Text == "" && s.Loud != nil {
		b.Text = words.Event(s.Loud)
	}
	for _, v := range verdicts {
		if v.Fate == fate.Waiting || v.Fate == fate.Done || v.InFlight || seen[v.Fate] {
			continue
		}
		seen[v.Fate] = true
		if b.Fate == "" {
			b.Fate = v.Fate
		}
	}
	return b
}
