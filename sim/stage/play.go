package stage

import (
	"cmp"
	"context"
	"errors"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/internal/engine/edit"
	"github.com/acklab/acklab/sim/internal/engine/fate"
	"github.com/acklab/acklab/sim/internal/engine/play"
)

// Result is a scenario's script, played to its end.
type Result struct {
	Trace    []Event
	Jobs     []Job // at the end of the last part
	Failures []sim.Failure
}

// Play runs a scenario's script. The error is for a run that could not finish,
// and the Result then holds its trace so far.
func Play(ctx context.Context, sc *sim.Scenario, backend *sim.Backend) (Result, error) {
	return PlayIn(ctx, sc, backend, "")
}

// PlayIn is [Play] with a [sim.Workers.Language].
func PlayIn(ctx context.Context, sc *sim.Scenario, backend *sim.Backend, language string) (Result, error) {
	v := &viewer{trace: trace{whole: true}}
	p, err := v.open(ctx, sc.Spec, play.Config{Backend: backend.Engine(), Workers: play.Workers{Language: language}, Audit: &fate.Audit{}})
	if err != nil {
		return Result{}, err
	}
	p.TakeAll(sc.Spec.Steps)
	p.World.Abandon()
	result := Result{Trace: v.trace.events(), Jobs: jobs(sc.Spec, p.World.Verdicts())}
	for _, f := range p.Failures {
		result.Failures = append(result.Failures, sim.Failure(f))
	}
	return result, cmp.Or(p.Finish(), p.Audit(ctx))
}

// WhySkipped returns the reason in an error that matches [sim.ErrSkipped].
func WhySkipped(err error) string {
	if version, ok := errors.AsType[*play.VersionError](err); ok {
		return version.Why.Error()
	}
	return err.Error()
}

// Ready returns an error unless the program has called [sim.Main], without which no visitor's code may be run.
func Ready() error {
	if !edit.Enabled() {
		return errors.New("the program must call sim.Main as it starts")
	}
	return nil
}
