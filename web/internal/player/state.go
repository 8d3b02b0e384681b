package player

import (
	"net/url"
	"slices"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/stage"
	"github.com/acklab/acklab/web/internal/problem"
)

// Request is what a page asks for. static/js/socket.js sends it.
type Request struct {
	Op     string            `json:"op"`
	Frame  int               `json:"frame"`  // of seek
	Choice int               `json:"choice"` // of answer and vote
	Ballot string            `json:"ballot"` // of vote
	Step   map[string]string `json:"step"`   // of act
	View   View              `json:"view"`   // of view
}

// NoSuchOp is the error for a request that a page does not take.
func NoSuchOp(op string) error { return problem.Invalid("there is no operation called %q here", op) }

// View is what a page shows that is drawn only on request.
type View struct {
	Diagram bool `json:"diagram"`
	Go      bool `json:"go"` // listings
}

// State is all that a page needs to draw a Player or a Live.
type State struct {
	Link    // its Scenario is nil in the blank playground
	Backend string
	Frame   stage.Frame
	View    View
	History stage.History // if the View has the diagram
	Outline []stage.FrameSummary
	Query   url.Values // of the link to this frame
	Answer  int        // the index of the choice made at the frame's question, or -1
	Hints   []string
	Graded  bool
}

// Held reports whether a question is waiting for its answer.
func (s State) Held() bool { return s.Frame.Question != nil && s.Answer < 0 }

// Passed reports whether every condition of the goal holds.
func (s State) Passed() bool { return passed(s.Frame) }

func passed(f stage.Frame) bool {
	return !slices.ContainsFunc(f.Goal, func(c stage.Condition) bool { return !c.Holds })
}

// coach keeps a visitor's hints and verdict for an exercise, which may be nil.
type coach struct {
	exercise *sim.Exercise
	hints    int
	graded   bool
}

// do handles the requests that only an exercise has.
func (c *coach) do(req Request) error {
	switch {
	case req.Op != "hint" && req.Op != "grade":
		return NoSuchOp(req.Op)
	case c.exercise == nil:
		return problem.Invalid("this is not an exercise")
	case req.Op == "hint":
		c.hints = min(c.hints+1, len(c.exercise.Hints))
	default:
		c.graded = true
	}
	return nil
}

func (c *coach) state() State {
	s := State{Link: Link{Exercise: c.exercise}, Graded: c.graded, Answer: -1}
	if c.exercise != nil {
		s.Hints = c.exercise.Hints[:c.hints]
	}
	return s
}
