package sim

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/acklab/acklab/sim/internal/program"
	"github.com/acklab/acklab/sim/internal/sandbox"
	"github.com/acklab/acklab/sim/internal/scenario"
	"github.com/acklab/acklab/sim/internal/share"
	"github.com/acklab/acklab/sim/internal/trial"
	"github.com/acklab/acklab/sim/internal/world"
)

// Options say where and how to run a scenario.
type Options struct {
	Backend *Backend
	// Exercise is the ID of an exercise. The run then starts where the student
	// takes over, and the rest of the script is left out.
	Exercise string
	// Trial is the name of one of [Explore]'s runs, to be played in place of the script.
	Trial   string
	Workers Workers
	Actions []Action
	// History has the run keep what [Run.History] returns, for which it reads Redis back at every change.
	History bool

	edit   *edit   // of Workers.Source, once a child has been asked or in that child
	graded *replay // of Trial, if that is one of [Grade]'s runs

	recording *sandbox.Recording // of a live sandbox
}

// Run is a scenario stopped at one of its frames. It only goes forward: to
// rewind, start another with the same Options. It is for one goroutine.
type Run struct {
	ctx      context.Context
	scenario *Scenario
	sc       *scenario.Scenario // its spec
	opts     Options
	exercise *scenario.Exercise
	replay   *replay
	trial    *trial.Trial      // while one is under way
	listener func(world.Event) // or nil
	world    *world.World

	// The script runs as a coroutine, which yields at each frame.
	next  func() (bool, bool)
	stop  func()
	yield func(bool) bool

	taken, todo []Action
	improvised  bool // the run has had input that its author did not write
	failures    []Failure
	trace       trace
	recorder    *recorder // or nil
	scene       scene
	board       boardCache
	meter       meter
}

var errClosed = errors.New("this sandbox has been closed")

// Start opens a sandbox and returns a run at frame 0. Close it when done.
func Start(ctx context.Context, sc *Scenario, opts Options) (*Run, error) {
	if opts.Workers.Source != "" && opts.edit == nil {
		takes, err := record(ctx, sc, opts)
		if err != nil {
			return nil, err
		}
		opts.Backend, opts.edit = nil, &edit{program: opts.Workers.Program, tape: &program.Tape{}}
		opts.edit.load(takes)
	}
	r, err := newRun(ctx, sc, opts)
	if err != nil {
		return nil, err
	}
	if opts.Trial != "" {
		if r.replay, err = newReplay(ctx, sc, opts); err != nil {
			return nil, errors.Join(err, r.Close())
		}
	}
	r.next, r.stop = iter.Pull(func(yield func(bool) bool) {
		r.yield = yield
		r.perform()
	})
	if _, err := r.Next(); err != nil {
		return nil, errors.Join(err, r.Close())
	}
	return r, nil
}

// newRun returns a run that makes no frames, and whose steps its caller takes.
func newRun(ctx context.Context, sc *Scenario, opts Options) (*Run, error) {
	r := &Run{ctx: ctx, scenario: sc, sc: sc.spec, opts: opts, todo: slices.Clone(opts.Actions), scene: scene{index: -1}}
	if opts.Exercise != "" {
		if r.exercise = r.sc.Exercise(opts.Exercise); r.exercise == nil {
			return nil, fmt.Errorf("%s has no exercise %q", sc.Name, opts.Exercise)
		}
	}
	if opts.Workers.Program != "" {
		if err := sc.hasProgram(opts.Workers.Program); err != nil {
			return nil, err
		}
	}
	if err := r.opts.Backend.supports(r.sc); err != nil {
		return nil, err
	}
	if err := r.openWorld(); err != nil {
		return nil, err
	}
	r.meter = openMeter(ctx)
	return r, nil
}

func (r *Run) openWorld() error {
	store, err := r.opts.Backend.open(r.ctx)
	if err != nil {
		return err
	}
	r.world, r.board = world.New(r.ctx, r.sc, store, watcher{r}), boardCache{}
	box := r.world.Sandbox
	box.Repeatable, box.Recording = true, r.opts.recording
	if share.HasBudget(r.ctx) {
		box.Reserve = r.reserve
	}
	if r.opts.History {
		r.recorder = &recorder{performed: map[[2]string]bool{}}
	}
	if r.opts.edit != nil {
		r.world.Launch, r.world.Tolerant = r.opts.edit.launch, true
	}
	return nil
}

// Next moves to the next frame. It reports false at the last one.
func (r *Run) Next() (bool, error) {
	moved, _ := r.next()
	return moved, r.world.Err()
}

// Index is the number of the current frame.
func (r *Run) Index() int { return r.scene.index }

// Act takes a step after the current frame, in place of any actions that were
// still to come, and moves to the step's first frame. If the step cannot be
// taken, the error says why and the run is as it was.
func (r *Run) Act(step map[string]string) error {
	if _, err := r.admit(step); err != nil {
		return err
	}
	todo := []Action{{At: r.scene.index, Step: step}}
	if r.opts.edit != nil {
		opts := r.opts
		opts.Actions = slices.Concat(r.taken, todo)
		takes, err := record(r.ctx, r.scenario, opts)
		if err != nil {
			return err
		}
		r.opts.edit.load(takes)
	}
	r.todo = todo
	_, err := r.Next()
	return err
}

// Actions returns the run's actions, those taken and those to come.
func (r *Run) Actions() []Action { return slices.Concat(r.taken, r.todo) }

// Taken returns the actions that have been begun, each with the frame after which it really was.
func (r *Run) Taken() []Action { return slices.Clone(r.taken) }

// Close removes the run's sandbox.
func (r *Run) Close() error {
	defer r.meter.account.Close()
	r.world.Abort(errClosed)
	if r.stop != nil {
		r.stop()
	}
	return r.world.Close()
}

// perform is the coroutine: the script, and then actions for as long as they come.
func (r *Run) perform() {
	switch {
	case r.replay != nil:
		r.performReplay()
	case r.exercise != nil:
		r.scene.hidden = true
		r.script(r.sc.Steps[:r.exercise.From])
		r.scene.takeOver(r.exercise)
		r.cast(slices.Concat(r.exercise.Solution, r.exercise.Wrong), false)
	default:
		// The script's words were not written for an edited program.
		r.scene.caption, r.scene.forked, r.improvised = r.sc.Summary, r.opts.edit != nil, r.opts.edit != nil
		r.cast(r.sc.Steps, true)
		r.cut(true)
		r.script(r.sc.Steps)
		r.scene.ended = true
	}
	// Every action follows a frame, and nothing else follows this one. So an
	// action taken at the end replays exactly as it was taken.
	r.cut(false)
	for r.world.Err() == nil {
		if len(r.todo) > 0 {
			r.act()
		} else if !r.yield(false) {
			return
		}
	}
}

// cut ends a frame, waits until the next is wanted, and takes the actions that are due.
func (r *Run) cut(read bool) {
	r.observe(false)
	if r.yield == nil || r.scene.hidden || r.world.Err() != nil {
		return
	}
	r.scene.index++
	r.scene.next.read = read
	r.scene.shown, r.scene.next = r.scene.next, moment{}
	if !r.yield(true) {
		return
	}
	for len(r.todo) > 0 && r.todo[0].At <= r.scene.index && r.world.Err() == nil {
		r.act()
	}
}

// leaveScript ends a run's frames and captions. Its script stays suspended at a
// point where the world is consistent, and the caller takes steps from there.
func (r *Run) leaveScript() {
	r.improvise()
	r.world.Saboteur, r.world.Supervised, r.trial = nil, false, nil
	r.world.Sandbox.Repeatable = false // the journal has what came of each command
	r.scene = scene{hidden: true, ended: true}
	r.recorder.gauges.rest = liveRest
	if r.exercise != nil {
		r.scene.caption = r.exercise.Task
	}
}
