package web

import (
	"context"
	"io"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/acklab/acklab/sim"
	simstage "github.com/acklab/acklab/sim/stage"
	"github.com/acklab/acklab/web/internal/stage"
	"github.com/acklab/acklab/web/internal/stage/stageui"
)

// What keeps an exported file small.
const (
	maxFailureReplays = 10 // beside those of the table's cells
	maxTrialFrames    = 120
	maxRunFrames      = 2000
)

// WriteRun writes a scenario's script as one HTML file, which replays it with no server.
func WriteRun(ctx context.Context, w io.Writer, sc *sim.Scenario, opts simstage.Options) error {
	recording, err := stage.Record(ctx, "", sc, opts, maxRunFrames)
	if err != nil {
		return err
	}
	return stageui.Export(nil, []stageui.Recording{recording}).Render(ctx, w)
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
	recordings := make([]stageui.Recording, len(trials))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, trial := range trials {
		group.Go(func() (err error) {
			sc, opts := simstage.ReplayOf(report, trial)
			recordings[i], err = stage.Record(ctx, trial.Run, sc, opts, maxTrialFrames)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return stageui.Export(report, recordings).Render(ctx, w)
}
