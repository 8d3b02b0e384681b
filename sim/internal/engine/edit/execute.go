package edit

import (
	"cmp"
	"context"
	"sync"

	"github.com/acklab/acklab/sim/internal/engine/play"
	"github.com/acklab/acklab/sim/internal/engine/program"
	"github.com/acklab/acklab/sim/internal/engine/scenario"
	"github.com/acklab/acklab/sim/internal/engine/world"
	"github.com/acklab/acklab/sim/words/reason"
)

const maxPrinted = 1 << 20

var alone = sync.OnceValues(func() (*scenario.Scenario, error) {
	return scenario.Parse("program.yaml", []byte(`
title: One program
programs: {program: pass}
actors: {program: {program: program}}
steps: [{start: program}, {wait: 24h}]`))
})

// Execute runs a program once, on an empty embedded Redis, and returns the lines that it printed. One in Go may have more files.
func Execute(ctx context.Context, source string, moreFiles ...string) ([]string, error) {
	r, err := job{Kind: executeJob, MoreFiles: moreFiles}.sendAlone(ctx, source)
	return r.Printed, err
}

// Check returns the compiler's mistakes in a Go file, which need not be a whole program, as a *play.SourceError.
func Check(ctx context.Context, source string) error {
	_, err := job{Kind: checkJob}.sendAlone(ctx, source)
	return err
}

// Format returns a Go file as gofmt would.
func Format(ctx context.Context, source string) (string, error) {
	r, err := job{Kind: formatJob}.sendAlone(ctx, source)
	return r.Formatted, err
}

// sendAlone is send for a program that has no scenario.
func (j job) sendAlone(ctx context.Context, source string) (result, error) {
	sc, err := alone()
	if err != nil {
		return result{}, err
	}
	j.Workers = play.Workers{Program: "program", Source: source}
	return j.send(ctx, sc)
}

// execute runs in the child.
func execute(ctx context.Context, sc *scenario.Scenario, e *play.Edit) (printed []string, err error) {
	p, err := play.New(ctx, sc, play.Config{Edit: e})
	if err != nil {
		return nil, err
	}
	bytes, ended := 0, false
	p.Config.Observer = play.Listener(func(event world.Event) {
		switch event.Kind {
		case world.Print:
			printed = append(printed, event.Text)
			if bytes += len(event.Text) + 1; bytes > maxPrinted {
				p.World.Abort(reason.ProgramPrintedMuch.With("mib", maxPrinted>>20))
			}
		case world.Exit:
			ended = true
		case world.Crash:
			mistake := &program.Error{Line: event.Line, Col: 1, Msg: event.Cause.Error()}
			p.World.Abort(play.InSource(cmp.Or(p.World.Actors.Peek(event.Actor).Mistake, mistake)))
		}
	})
	p.TakeAll(sc.Steps)
	if !ended {
		p.World.Abort(reason.ProgramNeverFinishes)
	}
	return printed, p.Finish()
}
