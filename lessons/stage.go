package lessons

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/stage"
	"github.com/acklab/acklab/sim/yamlfile"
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

func (r *reader) onStage(v *yamlfile.Node, e *Exercise) grader {
	sc, id := r.scenario(v.Need("scenario", "this exercise").Trimmed(), v.Get("scenario").TextLine()), v.Need("exercise", "this exercise")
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
	e.Form.Scenario, e.Form.OnStage = sc, own
	e.Title, e.Task = cmp.Or(e.Title, own.Title), cmp.Or(e.Task, own.Task)
	if e.Hints == nil {
		e.Hints = own.Hints
	}
	return func(ctx context.Context, backend *sim.Backend, answer Answer) (Verdict, error) {
		opts := stage.Options{Backend: backend, Exercise: own.ID, Actions: answer.Actions}
		f, err := playTo(ctx, sc, opts, "")
		verdict := Verdict{Replay: &Replay{Scenario: sc, Options: opts, Frame: math.MaxInt32}}
		for _, c := range f.Goal {
			note := Note{Passed: c.Holds, Subject: code(c.Subject + ": " + c.Want)}
			if !c.Holds {
				note.Text = "It is " + code(c.Got) + "."
			}
			verdict.Notes = append(verdict.Notes, note)
		}
		verdict.Passed = err == nil && allPassed(verdict.Notes)
		return verdict, err
	}
}

var numberWords = strings.Fields("zero one two three four five six seven eight nine ten eleven twelve")

func (r *reader) predictFate(v *yamlfile.Node, e *Exercise) grader {
	sc, at := r.scenario(v.Get("scenario").Trimmed(), v.Get("scenario").TextLine()), v.Get("at").Trimmed()
	fate := sim.Fate(v.Need("count", "this exercise").OneOfAnyCase(string(sim.Waiting), string(sim.Stuck), string(sim.Done), string(sim.Duplicated), string(sim.Lost), string(sim.Dead)))
	e.Form.Scenario = sc
	return func(ctx context.Context, backend *sim.Backend, answer Answer) (Verdict, error) {
		said := strings.ToLower(typed(answer.Parts[0]))
		guess, err := strconv.Atoi(said)
		if err != nil {
			if guess = slices.Index(numberWords, strings.Replace(said, "none", "zero", 1)); guess < 0 {
				return Verdict{}, errors.New("the answer here is a number of messages, such as 3")
			}
		}
		f, err := playTo(ctx, sc, stage.Options{Backend: backend}, at)
		var names []string
		for _, job := range f.Jobs {
			for _, m := range job.Messages {
				if m.Fate == fate {
					names = append(names, m.Name)
				}
			}
		}
		text := fmt.Sprintf("No message is %s.", fate)
		if len(names) == 1 {
			text = fmt.Sprintf("1 message is %s: %s.", fate, names[0])
		} else if names != nil {
			text = fmt.Sprintf("%d messages are %s: %s.", len(names), fate, strings.Join(names, ", "))
		}
		return Verdict{Passed: guess == len(names), Text: text, Replay: &Replay{Scenario: sc, Frame: f.Index}}, err
	}
}
