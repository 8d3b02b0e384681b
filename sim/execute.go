package sim

import (
	"cmp"
	"context"
	"errors"
	"sync"

	"github.com/acklab/acklab/sim/internal/program"
	"github.com/acklab/acklab/sim/internal/world"
)

const maxPrinted = 1 << 20

var alone = sync.OnceValues(func() (*Scenario, error) {
	return Parse("program.yaml", []byte(`
title: One program
programs: {program: pass}
actors: {program: {program: program}}
steps: [{start: program}, {wait: 24h}]`))
})

// Execute runs a program once, on an empty embedded Redis, and returns the lines that it printed.
// The program is not trusted: it has the caps of [Workers.Source]. A mistake in it is a [*SourceError].
func Execute(ctx context.Context, source string) ([]string, error) {
	sc, err := alone()
	if err != nil {
		return nil, err
	}
	result, err := editJob{Workers: Workers{Program: "program", Source: source}, Execute: true}.send(ctx, sc)
	return result.Printed, err
}

// execute runs in the child.
func execute(ctx context.Context, sc *Scenario, e *edit) (printed []string, err error) {
	r, err := newRun(ctx, sc, Options{edit: e})
	if err != nil {
		return nil, err
	}
	r.trace.off = true
	bytes, ended := 0, false
	r.listener = func(event world.Event) {
		switch event.Kind {
		case world.Print:
			printed = append(printed, event.Text)
			if bytes += len(event.Text) + 1; bytes > maxPrinted {
				r.world.Abort(errors.New("the program was stopped: it printed more than 1 MiB"))
			}
		case world.Exit:
			ended = true
		case world.Crash:
			mistake := &program.Error{Line: event.Line, Col: 1, Msg: event.Text}
			r.world.Abort(e.locate(cmp.Or(r.world.Actor(event.Actor).Mistake, mistake), sc.spec.Program(e.program)))
		}
	}
	r.script(r.sc.Steps)
	if !ended {
		r.world.Abort(errors.New("the program never came to its end; look for a loop or a read that waits for ever"))
	}
	return printed, r.finish()
}
