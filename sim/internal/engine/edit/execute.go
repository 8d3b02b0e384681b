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

// Execute runs a program once, on an empty embedded Redis, and returns the lines that it printed.
func Execute(ctx context.Context, source string) ([]string, error) {
	sc, err := alone()
	if err != nil {
		return nil, err
	}
	r, err := job{Kind: executeJob, Workers: play.Workers{Program: "program", Source: source}}.send(ctx, sc)
	return r.Printed, err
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
			p.World.Abort(e.Locate(cmp.Or(p.World.Actors.Peek(event.Actor).Mistake, mistake), sc.Program(e.Program)))
		}
	})
	p.TakeAll(sc.Steps)
	if !ended {
		p.World.Abort(reason.ProgramNeverFinishes)
	}
	return printed, p.Finish()
}
