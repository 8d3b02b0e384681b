// Package stage cuts a run into frames, and reads back what each shows. It is for acklab's
// own pages and lessons, and is not promised to other programs.
//
// [Start] gives a [Run] to step through and to act on. [Outline] sums up all of its frames.
// [Play] runs a script to its end, and returns the whole trace. [Grade] judges an answer to an exercise.
package stage

import (
	"context"
	"errors"
	"slices"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/internal/engine/edit"
	"github.com/acklab/acklab/sim/internal/engine/play"
	"github.com/acklab/acklab/sim/internal/engine/program"
	"github.com/acklab/acklab/sim/internal/redis/sandbox"
)

// Action is a step that someone took while they watched a run. At is the frame after which
// it was taken, and Step has the keys and values that it would have in a scenario file.
type Action = play.Action

// Answers returns an exercise's solution and its wrong answer as a student would give them,
// less the steps that change nothing. Either is nil if the file has none.
func Answers(sc *sim.Scenario, exercise string) (solution, wrong []Action) {
	e := sc.Spec.Exercise(exercise)
	return play.ActionsOf(e.Solution), play.ActionsOf(e.Wrong)
}

// Options say where and how to run a scenario.
type Options struct {
	Backend *sim.Backend
	// Exercise is the ID of an exercise. The run then starts where the student
	// takes over, and the rest of the script is left out.
	Exercise string
	// Trial is the name of one of [sim.Explore]'s runs, to be played in place of the script.
	Trial   string
	Workers sim.Workers
	Actions []Action
	// History has the run keep what [Run.History] returns, for which it reads Redis back at every change.
	History bool

	replay *play.Replay // of Trial, if it has been played already
}

// ReplayOf returns what [Start] and [Outline] need to show one of a report's trials.
func ReplayOf(report *sim.Report, t sim.Trial) (*sim.Scenario, Options) {
	sc, replay := report.Scenario, report.Replays[t.Run]
	if replay != nil {
		sc = new(*sc)
		sc.Spec = replay.Task()
	}
	return sc, Options{Trial: t.Run, Workers: report.Workers, replay: replay}
}

// Run is a scenario stopped at one of its frames. It only goes forward: to
// rewind, start another with the same Options. It is for one goroutine.
type Run struct {
	ctx    context.Context
	opts   Options
	player *play.Player
	cutter *play.Cutter
	viewer *viewer
}

// Start opens a sandbox and returns a run at frame 0. Close it when done.
func Start(ctx context.Context, sc *sim.Scenario, opts Options) (*Run, error) {
	return start(ctx, sc, opts, newViewer(opts.History), nil)
}

// start takes a nil viewer for a run whose frames nobody will read.
func start(ctx context.Context, sc *sim.Scenario, opts Options, v *viewer, recording *sandbox.Recording) (r *Run, err error) {
	config := play.Config{Backend: opts.Backend.Engine(), Exercise: opts.Exercise, Workers: play.Workers(opts.Workers), Recording: recording}
	if opts.Workers.Source != "" {
		config.Backend, config.Edit = nil, &play.Edit{Program: opts.Workers.Program, Tape: &program.Tape{}}
		if opts.replay, err = edit.Record(ctx, sc.Spec, config, opts.Trial, opts.replay, opts.Actions); err != nil {
			return nil, err
		}
	}
	r = &Run{ctx: ctx, opts: opts, viewer: v}
	if r.player, err = v.open(ctx, sc.Spec, config); err != nil {
		return nil, err
	}
	if opts.Trial != "" && opts.replay == nil {
		if r.opts.replay, err = play.NewReplay(ctx, sc.Spec, config, opts.Trial); err != nil {
			return nil, errors.Join(err, r.Close())
		}
	}
	if r.cutter, err = play.Cut(r.player, r.opts.replay, opts.Actions); err != nil {
		return nil, err
	}
	return r, nil
}

// Next moves to the next frame. It reports false at the last one.
func (r *Run) Next() (bool, error) { return r.cutter.Next() }

// Index is the number of the current frame.
func (r *Run) Index() int { return r.cutter.Scene.Index }

// Frame reads the current frame back from the backend.
func (r *Run) Frame() (Frame, error) { return r.viewer.frame(&r.cutter.Scene) }

// History returns the run's history up to the current frame. It is empty without [Options.History].
func (r *Run) History() (History, error) { return r.viewer.history() }

// Act takes a step after the current frame, in place of any actions that were
// still to come, and moves to the step's first frame. If the step cannot be
// taken, the error says why and the run is as it was.
func (r *Run) Act(step map[string]string) error {
	if _, err := r.player.Admit(step); err != nil {
		return err
	}
	if config := r.player.Config; config.Edit != nil {
		actions := append(r.Taken(), Action{At: r.Index(), Step: step})
		if _, err := edit.Record(r.ctx, r.player.Scenario, config, r.opts.Trial, r.opts.replay, actions); err != nil {
			return err
		}
	}
	return r.cutter.Act(step)
}

// Actions returns the run's actions, those taken and those to come.
func (r *Run) Actions() []Action { return slices.Concat(r.cutter.Actions()) }

// Taken returns the actions that have been begun, each with the frame after which it really was.
func (r *Run) Taken() []Action {
	taken, _ := r.cutter.Actions()
	return taken
}

// AfterEviction has f called on a goroutine of its own if the server needs the run's memory
// for another visitor. The run can then not go on, and f is to see that it is closed.
func (r *Run) AfterEviction(f func()) { r.player.Meter.AfterEviction(f) }

// Close removes the run's sandbox.
func (r *Run) Close() error { return r.player.Close() }
