package player

import (
	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/web/internal/problem"
)

// exerciseState keeps a visitor's hints and verdict for an exercise, which may be nil.
type exerciseState struct {
	exercise *sim.Exercise
	hints    int
	graded   bool
}

// do handles the requests that only an exercise has.
func (e *exerciseState) do(req Request) error {
	switch {
	case req.Op != "hint" && req.Op != "grade":
		return NoSuchOp(req.Op)
	case e.exercise == nil:
		return problem.Invalid("this is not an exercise")
	case req.Op == "hint":
		e.hints = min(e.hints+1, len(e.exercise.Hints))
	default:
		e.graded = true
	}
	return nil
}

func (e *exerciseState) state() State {
	s := State{Link: Link{Exercise: e.exercise}, Graded: e.graded, Answer: -1}
	if e.exercise != nil {
		s.Hints = e.exercise.Hints[:e.hints]
	}
	return s
}
