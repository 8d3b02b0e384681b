package edit

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"slices"

	"github.com/acklab/acklab/sim/internal/engine/play"
	"github.com/acklab/acklab/sim/internal/engine/program"
	"github.com/acklab/acklab/sim/internal/engine/program/golang"
	"github.com/acklab/acklab/sim/internal/engine/scenario"
	"github.com/acklab/acklab/sim/internal/jail"
	"github.com/acklab/acklab/sim/share"
	"github.com/acklab/acklab/sim/words/reason"
)

// serve does a job in the child.
func serve(data []byte, _ func([]byte) []byte) []byte {
	var j job
	var r result
	err := gob.NewDecoder(bytes.NewReader(data)).Decode(&j)
	if err == nil {
		r, err = j.do(context.Background())
	}
	if err != nil {
		r = result{}
		if !errors.As(err, &r.Mistake) {
			r = result{Error: err.Error(), Busy: errors.Is(err, share.ErrBusy), Internal: errors.Is(err, share.ErrInternal)}
		}
	}
	return encode(r)
}

func (j job) do(ctx context.Context) (r result, err error) {
	source := j.Workers.Source
	switch j.Kind {
	case checkJob:
		return r, inSource(golang.Check(source))
	case formatJob:
		r.Formatted, err = golang.Format(source)
		return r, inSource(err)
	}
	if err := jail.Unconfined(); err != nil && program.LanguageOf(source) == program.Go {
		return r, reason.CannotConfine.With("why", err)
	}
	if err := j.prepare(); err != nil {
		return r, err
	}
	sc, e := latest.scenario, &play.Edit{Program: j.Workers.Program, Code: latest.code}
	config := play.Config{Exercise: j.Exercise, Workers: j.Workers, Edit: e}
	config.OutOfTime = pool.Spent(trialShare)
	switch j.Kind {
	case recordJob:
		if r.Replay = j.Replay; j.Trial != "" && r.Replay == nil {
			if r.Replay, err = play.NewReplay(ctx, sc, config, j.Trial); err != nil {
				return r, err
			}
		}
		r.Takes, err = j.record(ctx, sc, config, r.Replay)
	case exploreJob:
		r.Findings, err = play.Explore(ctx, sc, config, j.Search)
		for i := range r.Findings.Outcomes {
			r.Findings.Outcomes[i].Openings, r.Findings.Outcomes[i].Reached = nil, nil // only the search needed them
		}
	case executeJob:
		r.Printed, err = execute(ctx, sc, e)
	}
	return r, err
}

// latest is what the child has last read. A student sends the same scenario again and again, and often the same program.
var latest struct {
	scenario *scenario.Scenario
	sources  []string
	code     *program.Code
}

// prepare makes latest that of the job.
func (j job) prepare() error {
	if sc := latest.scenario; sc == nil || sc.File != j.File || !bytes.Equal(sc.Data, j.Data) {
		sc, err := scenario.Parse(j.File, j.Data)
		if err != nil {
			return err
		}
		latest.scenario, latest.sources = sc, nil
	}
	latest.scenario.Epoch = j.Epoch
	sources := append([]string{j.Workers.Source}, j.MoreFiles...)
	if slices.Equal(sources, latest.sources) {
		return nil
	}
	if latest.code != nil && latest.code.Release != nil {
		latest.code.Release()
	}
	var err error
	if latest.sources = nil; j.MoreFiles != nil {
		latest.code, err = golang.Compile(sources...)
	} else {
		latest.code, err = scenario.Compile(j.Workers.Source, latest.scenario.Vars)
	}
	if err == nil {
		latest.sources = sources
	}
	return inSource(err)
}

func inSource(err error) error {
	if mistake, ok := errors.AsType[*program.Error](err); ok {
		return play.InSource(mistake)
	}
	return err
}

// record plays a run frame by frame, as the parent will, and returns what the edited program asked for.
func (j job) record(ctx context.Context, sc *scenario.Scenario, config play.Config, replay *play.Replay) (_ []program.Take, err error) {
	tape := &program.Tape{}
	config.Edit.Tape = tape
	p, err := play.New(ctx, sc, config)
	if err != nil {
		return nil, err
	}
	cutter, err := play.Cut(p, replay, j.Actions)
	if err == nil {
		err = play.EachFrame(cutter, func() {})
	}
	if err == nil && tape.Bytes() > maxEditBytes {
		err = reason.ProgramSentTooMuch.With("mib", maxEditBytes>>20)
	}
	return tape.Takes, err
}
