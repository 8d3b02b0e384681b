package player

import (
	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/stage"
	"github.com/acklab/acklab/web/internal/problem"
)

// exerciseState keeps a visitor's hints and verdict for an exercise, which may be nil.
type exerciseState struct {
	exercise *sim.Exercise
	hints    int
	graded   bool
	sequel   *stage.Sequel // of the latest grade, or nil
}

// do handles the requests that only an exercise has. goal is as it is on show. gradeCopy
// replays the visitor's actions, and is called only if the world has to run on.
func (e *exerciseState) do(req Request, goal []stage.Condition, gradeCopy func() (stage.Verdict, error)) error {
	switch {
	case req.Op != "hint" && req.Op != "grade":
		return NoSuchOp(req.Op)
	case e.exercise == nil:
		return problem.Invalid("this is not an exercise")
	case req.Op == "grade":
		return e.grade(goal, gradeCopy)
	}
	e.hints = min(e.hints+1, len(e.exercise.Hints))
	return nil
}

func (e *exerciseState) grade(goal []stage.Condition, gradeCopy func() (stage.Verdict, error)) error {
	const outcome = "this run cannot be graded"
	e.graded, e.sequel = false, nil
	if e.exercise.RunsOn && stage.Reached(goal) {
		verdict, err := gradeCopy()
		if err != nil {
			return problem.Prefix(outcome, problem.FromEngine(err))
		}
		if e.sequel = verdict.Sequel; e.sequel == nil {
			return problem.Invalid("%s: its actions alone do not reach the goal", outcome)
		}
	}
	e.graded = true
	return nil
}

func (e *exerciseState) state() *State {
	s := &State{Link: Link{Exercise: e.exercise}, Graded: e.graded, Answer: -1}
	if e.graded {
		s.Sequel = e.sequel
	}
	if e.exercise != nil {
		s.Hints = e.exercise.Hints[:e.hints]
	}
	return s
}
