package stage

import (
	"context"
	"slices"

	"github.com/acklab/acklab/sim"
	simstage "github.com/acklab/acklab/sim/stage"
	"github.com/acklab/acklab/web/internal/stage/player"
	"github.com/acklab/acklab/web/internal/stage/stageui"
)

// Record renders a run's frames for an exported file. If it has more than most, the recording jumps from there to the last.
func Record(ctx context.Context, name string, sc *sim.Scenario, opts simstage.Options, most int) (stageui.Recording, error) {
	all, err := simstage.Outline(ctx, sc, opts)
	if err != nil {
		return stageui.Recording{}, err
	}
	kept, outline := framesToKeep(all, most)
	opts.History = true
	run, err := simstage.Start(ctx, sc, opts)
	if err != nil {
		return stageui.Recording{}, err
	}
	defer run.Close()
	pages := make([]stageui.Page, len(kept))
	for i, index := range kept {
		for more := true; more && run.Index() < index; {
			more, _ = run.Next() // Frame has the error
		}
		frame, err := run.Frame()
		if err != nil {
			return stageui.Recording{}, err
		}
		history, err := run.History()
		if err != nil {
			return stageui.Recording{}, err
		}
		frame.Index = i
		for j, span := range history.Spans {
			if span.Frame >= 0 {
				history.Spans[j].Frame, _ = slices.BinarySearch(kept, span.Frame)
			}
		}
		state := &player.State{Link: player.Link{Scenario: sc, Trial: name}, Backend: opts.Backend.String(), Frame: frame, Outline: outline, Answer: -1}
		state.View, state.History = player.View{Diagram: true}, history
		pages[i] = stageui.Page{State: state, Recorded: true}
	}
	return stageui.NewRecording(ctx, name, pages)
}

// quietStride is how far apart the frames are that a recording keeps of a quiet stretch.
const quietStride = 4

// framesToKeep returns the numbers of the frames that a recording has, and their summaries.
func framesToKeep(all []simstage.FrameSummary, most int) (kept []int, outline []simstage.FrameSummary) {
	for i, summary := range all {
		last := i == len(all)-1
		skippable := !last && summary.Quiet && all[i+1].Quiet && i%quietStride != 0
		if last || len(kept) < most && !skippable {
			kept, outline = append(kept, i), append(outline, summary)
		}
	}
	return kept, outline
}
