package edit

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"

	"github.com/acklab/acklab/sim/internal/engine/play"
	"github.com/acklab/acklab/sim/internal/engine/program"
	"github.com/acklab/acklab/sim/internal/engine/scenario"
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
	sc, err := scenario.Parse(j.File, j.Data)
	if err != nil {
		return r, err
	}
	sc.Epoch = j.Epoch
	e := &play.Edit{Program: j.Workers.Program}
	var mistake *program.Error
	if e.Code, err = program.Compile(j.Workers.Source, sc.Vars); errors.As(err, &mistake) {
		return r, e.Locate(mistake, sc.Program(e.Program))
	}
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
