package web

import (
	"context"
	"io"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/stage"
	"github.com/acklab/acklab/web/internal/player"
	"github.com/acklab/acklab/web/internal/view"
)

// What keeps an exported file small.
const (
	maxFailureReplays = 10 // beside those of the table's cells
	quietStride       = 4  // of a quiet stretch, every such frame is kept
	maxTrialFrames    = 120
	maxRunFrames      = 2000
)

// WriteRun writes a scenario's script as one HTML file, which replays it with no server.
func WriteRun(ctx context.Context, w io.Writer, sc *sim.Scenario, backend *sim.Backend) error {
	tape, err := recordTape(ctx, "", sc, stage.Options{Backend: backend}, maxRunFrames)
	if err != nil {
		return err
	}
	return view.Export(nil, []view.Tape{tape}).Render(ctx, w)
}

// WriteReport writes a search's table and replays as one HTML file, which needs no server.
func WriteReport(ctx context.Context, w io.Writer, report *sim.Report) error {
	trials := slices.Concat(report.Trials[:1], report.Told(), report.Failures[:min(len(report.Failures), maxFailureReplays)])
	for _, row := range report.Table {
		trials = append(trials, row.Cells...)
	}
	seen := map[string]bool{"": true}
	trials = slices.DeleteFunc(trials, func(t sim.Trial) bool {
		again := seen[t.Run]
		seen[t.Run] = true
		return again
	})
	tapes := make([]view.Tape, len(trials))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, trial := range trials {
		group.Go(func() (err error) {
			sc, opts := stage.ReplayOf(report, trial)
			tapes[i], err = recordTape(ctx, trial.Run, sc, opts, maxTrialFrames)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return view.Export(report, tapes).Render(ctx, w)
}

// recordTape renders a run's frames. If it has more than most, the tape jumps from there to the last.
func recordTape(ctx context.Context, name string, sc *sim.Scenario, opts stage.Options, most int) (view.Tape, error) {
	all, err := stage.Outline(ctx, sc, opts)
	if err != nil {
		return view.Tape{}, err
	}
	var kept []int
	var outline []stage.FrameSummary
	for i, summary := range all {
		if i == len(all)-1 || len(kept) < most && (!summary.Quiet || !all[i+1].Quiet || i%quietStride == 0) {
			kept, outline = append(kept, i), append(outline, summary)
		}
	}
	opts.History = true
	run, err := stage.Start(ctx, sc, opts)
	if err != nil {
		return view.Tape{}, err
	}
	defer run.Close()
	pages := make([]view.Page, len(kept))
	for i, index := range kept {
		for more := true; more && run.Index() < index; {
			more, _ = run.Next() // Frame has the error
		}
		frame, err := run.Frame()
		if err != nil {
			return view.Tape{}, err
		}
		history, err := run.History()
		if err != nil {
			return view.Tape{}, err
		}
		frame.Index = i
		for j, span := range history.Spans {
			if span.Frame >= 0 {
				history.Spans[j].Frame, _ = slices.BinarySearch(kept, span.Frame)
			}
		}
		state := player.State{Link: player.Link{Scenario: sc, Trial: name}, Backend: opts.Backend.String(), Frame: frame, Outline: outline, Answer: -1}
		state.View, state.History = player.View{Diagram: true, Go: true}, history
		pages[i] = view.Page{State: state, Recorded: true}
	}
	return view.NewTape(ctx, name, pages)
}
