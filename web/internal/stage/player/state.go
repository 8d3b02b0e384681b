package player

import (
	"net/url"

	"github.com/acklab/acklab/sim/stage"
	"github.com/acklab/acklab/web/internal/paths"
)

// View is what a page shows that is drawn only on request.
type View struct {
	Diagram bool `json:"diagram"`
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
	Sequel  *stage.Sequel // of the grade, if the world ran on
}

// Address is that of the run at this frame.
func (s State) Address() string {
	return paths.WithQuery(paths.Scenario(s.Scenario, s.Exercise), s.Query)
}

// Held reports whether a question is waiting for its answer.
func (s State) Held() bool { return s.Frame.Question != nil && s.Answer < 0 }

// Passed reports whether the frame has been graded, and has passed.
func (s State) Passed() bool {
	return s.Graded && stage.Verdict{Goal: s.Frame.Goal, Sequel: s.Sequel}.Passed()
}
