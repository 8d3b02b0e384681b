package lessons

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/stage"
)

// maxFrames bounds the replay of actions that come from a file.
const maxFrames = 100_000

// playTo returns the frame that completes the step with an id, or with "" the last.
func playTo(ctx context.Context, sc *sim.Scenario, opts stage.Options, id string) (f stage.Frame, err error) {
	run, err := stage.Start(ctx, sc, opts)
	if err != nil {
		return f, err
	}
	defer func() { err = errors.Join(err, run.Close()) }()
	for more := true; more && err == nil; more, err = run.Next() {
		if run.Index() > maxFrames {
			return f, errors.New("this run is too long to be graded; start again, and wait for less time")
		}
		if id != "" {
			if f, err = run.Frame(); err != nil || f.Step == id {
				return f, err
			}
		}
	}
	if err == nil && id != "" {
		err = fmt.Errorf("%s has no step with the id %q", sc.Name, id)
	}
	if err != nil {
		return f, err
	}
	return run.Frame()
}

// stageGrader wants actions that reach the goal of one of a scenario's own exercises.
type stageGrader struct {
	scenario *sim.Scenario
	exercise string
}

func readOnStage(x *exerciseReader) grader {
	e, sc, id := x.exercise, x.scenario(), x.need("exercise")
	var ids []string
	for _, own := range sc.Exercises {
		ids = append(ids, own.ID)
	}
	if ids == nil {
		id.Fail("%s has no exercises", sc.Name)
	}
	own := &sc.Exercises[slices.Index(ids, id.OneOfAnyCase(ids...))]
	e.Solution.Actions, e.Wrong.Actions = stage.Answers(sc, own.ID)
	if e.Solution.Actions == nil || e.Wrong.Actions == nil {
		id.Fail("in %s, give the exercise %s a `solution` and a `wrong` that take at least one step", sc.Name, own.ID)
	}
	e.Form.OnStage = own
	e.Title, e.Task = cmp.Or(e.Title, own.Title), cmp.Or(e.Task, own.Task)
	if e.Hints == nil {
		e.Hints = own.Hints
	}
	return stageGrader{sc, own.ID}
}

func (g stageGrader) grade(ctx context.Context, backend *sim.Backend, answer Answer) (Verdict, error) {
	opts := stage.Options{Backend: backend, Exercise: g.exercise, Actions: answer.Actions}
	frame, err := playTo(ctx, g.scenario, opts, "")
	var notes []Note
	for _, c := range frame.Goal {
		note := Note{Passed: c.Holds, Subject: code(c.Subject + ": " + c.Want)}
		if !c.Holds {
			note.Text = fmt.Sprintf("It is %s.", code(c.Got))
		}
		notes = append(notes, note)
	}
	replay := &Replay{Scenario: g.scenario, Options: opts, Frame: lastFrame}
	return Verdict{Passed: err == nil && allPassed(notes), Notes: notes, Replay: replay}, err
}
