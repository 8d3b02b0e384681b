package lessons

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/stage"
)

// stageGrader wants actions that pass one of a scenario's own exercises.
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
	e.Solution.Language, e.Wrong.Language = stage.Go, stage.Go // the scenario's own check tries both
	e.Form.OnStage = own
	e.Title, e.Task = cmp.Or(e.Title, own.Title), cmp.Or(e.Task, own.Task)
	if e.Hints == nil {
		e.Hints = own.Hints
	}
	return stageGrader{sc, own.ID}
}

func (g stageGrader) grade(ctx context.Context, backend *sim.Backend, answer Answer) (Verdict, error) {
	workers := sim.Workers{Language: cmp.Or(answer.Language, stage.Python)}
	opts := stage.Options{Backend: backend, Exercise: g.exercise, Workers: workers, Actions: answer.Actions}
	graded, err := stage.Grade(ctx, g.scenario, opts)
	var notes []Note
	for _, c := range graded.Goal {
		note := Note{Passed: c.Holds, Subject: code(c.Subject + ": " + c.Want)}
		if !c.Holds {
			note.Text = fmt.Sprintf("It is %s.", code(c.Got))
		}
		notes = append(notes, note)
	}
	if graded.Sequel != nil {
		notes = append(notes, sequelNote(graded.Sequel))
	}
	replay := &Replay{Scenario: g.scenario, Options: opts, Frame: lastFrame}
	return Verdict{Passed: err == nil && graded.Passed(), Notes: notes, Replay: replay}, err
}

func sequelNote(s *stage.Sequel) Note {
	note := Note{Passed: s.Missed == nil, Subject: "Afterwards:", Text: s.Story}
	for _, c := range s.Missed {
		note.Text += fmt.Sprintf(" %s was wanted. Found: %s.", code(c.Subject+": "+c.Want), code(c.Got))
	}
	return note
}
