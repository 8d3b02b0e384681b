// Package edit runs a visitor's text for a program in a child process, under caps on time and memory.
package edit

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"time"

	"github.com/acklab/acklab/sim/internal/engine/play"
	"github.com/acklab/acklab/sim/internal/engine/program"
	"github.com/acklab/acklab/sim/internal/engine/scenario"
	"github.com/acklab/acklab/sim/internal/jail"
	"github.com/acklab/acklab/sim/share"
	"github.com/acklab/acklab/sim/words/reason"
)

// The caps on a visitor's program.
const (
	// MaxSource is in bytes.
	MaxSource = 16 << 10

	maxEditBytes = 8 << 20 // of the requests in one run
	editMemory   = 256 << 20
	editTime     = 10 * time.Second // of processor time, for a whole search
	// Trials end undecided once this share of editTime is spent, so that there is time to report the others.
	trialShare = 0.7
	// The types of each Go program stay in the process that has compiled it.
	jobsPerChild = 200
)

// job asks a child to record a run, to explore, to say what a program prints, or to read its text.
type job struct {
	Kind      jobKind
	File      string
	Data      []byte
	Epoch     int64 // which may not be the file's
	Workers   play.Workers
	Exercise  string
	Trial     string
	Replay    *play.Replay // of Trial, if it has been played already
	Actions   []play.Action
	Search    play.Search
	MoreFiles []string // of a Go program
}

type jobKind uint8

const (
	recordJob jobKind = iota
	exploreJob
	executeJob
	checkJob
	formatJob
)

type result struct {
	Takes          []program.Take
	Replay         *play.Replay
	Findings       play.Findings
	Printed        []string
	Formatted      string
	Mistake        *play.SourceError
	Error          string
	Busy, Internal bool // Error is an ErrBusy, or an ErrInternal
}

var pool = jail.New("program", jail.Limits{Time: editTime, Memory: editMemory, Jobs: jobsPerChild})

// Main lets edited programs run, as [jail.Pool.Main] does.
func Main() { pool.Main(serve) }

// Enabled reports whether Main has been called.
func Enabled() bool { return pool.Enabled() }

// Record loads config.Edit with what the edited program asks for in a run. If that is of
// a trial, it returns the trial's replay, which it plays first unless it is given.
func Record(ctx context.Context, sc *scenario.Scenario, config play.Config, trial string, replay *play.Replay, actions []play.Action) (*play.Replay, error) {
	r, err := job{Kind: recordJob, Workers: config.Workers, Exercise: config.Exercise, Trial: trial, Replay: replay, Actions: actions}.send(ctx, sc)
	if err == nil {
		config.Edit.Load(r.Takes)
	}
	return r.Replay, err
}

// Explore is [play.Explore] for an edited program, on embedded Redis. It tells of no progress.
func Explore(ctx context.Context, sc *scenario.Scenario, workers play.Workers, search play.Search) (play.Findings, error) {
	r, err := job{Kind: exploreJob, Workers: workers, Search: search}.send(ctx, sc)
	return r.Findings, err
}

func encode(value any) []byte {
	var b bytes.Buffer
	if err := gob.NewEncoder(&b).Encode(value); err != nil {
		panic(err) // jobs and results are plain data
	}
	return b.Bytes()
}

// send has a child do a job.
func (j job) send(ctx context.Context, sc *scenario.Scenario) (result, error) {
	var r result
	if err := sc.NeedProgram(j.Workers.Program); err != nil {
		return r, err
	}
	if len(j.Workers.Source) > MaxSource {
		return r, reason.ProgramTooLong.With("kib", MaxSource>>10)
	}
	j.File, j.Data, j.Epoch = sc.File, sc.Data, sc.Epoch
	data, err := pool.Do(ctx, encode(j), nil)
	switch {
	case ctx.Err() != nil:
		return r, ctx.Err()
	case errors.Is(err, jail.ErrBusy):
		return r, share.ErrBusy
	case errors.Is(err, jail.ErrMemory):
		return r, reason.ProgramTookMemory.With("mib", editMemory>>20)
	case errors.Is(err, jail.ErrStack):
		return r, reason.ProgramNestsDeeply
	case errors.Is(err, jail.ErrTime):
		return r, reason.ProgramTookTime.With("time", editTime)
	case err == nil:
		err = gob.NewDecoder(bytes.NewReader(data)).Decode(&r)
	}
	switch {
	case err != nil:
		return r, fmt.Errorf("%w to run the program: %w", share.ErrInternal, err)
	case r.Mistake != nil:
		return r, r.Mistake
	case r.Busy:
		return r, share.Busy(r.Error)
	case r.Internal:
		return r, fmt.Errorf("%w in the program's process: %s", share.ErrInternal, r.Error)
	case r.Error != "":
		return r, errors.New(r.Error)
	}
	return r, nil
}
