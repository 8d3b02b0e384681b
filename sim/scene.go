package sim

import (
	"cmp"

	"github.com/acklab/acklab/sim/internal/scenario"
	"github.com/acklab/acklab/sim/internal/world"
)

// scene is what a frame shows beside the state of the world.
type scene struct {
	index  int
	hidden bool // the steps before an exercise make no frames
	ended  bool // the script has no more steps
	acting int  // how many actions are under way
	forked bool // an action has changed this part, so the script's words may be false

	part    string
	before  []Job
	caption string
	notes   []string // how a forked run differs from the script

	shown, next moment
}

// moment is what belongs to one frame alone.
type moment struct {
	loud, quiet *world.Event // its first event of note, and its last other one
	fault       bool
	acted       bool // it is the last of an action
	read        bool // it is the last of a step with a caption
	question    *scenario.Question
	step        string // the id of the step that it completes
	size        int64  // of loud
}

func (m *moment) note(e world.Event) {
	switch e.Kind {
	case world.Kill, world.Stall, world.Crash, world.LostRequest, world.LostReply:
		m.fault = true
	case kindSay, kindAsk, kindWait, kindExpect:
		return
	}
	if e.Quiet {
		m.quiet = &e
	} else if m.loud == nil {
		m.loud, m.size = &e, eventSize(&e)
	}
}

// subject returns the event that the frame is about, or nil.
func (m *moment) subject() *world.Event { return cmp.Or(m.loud, m.quiet) }

// coming is the number of the frame that is being made, or -1 if none is.
func (s *scene) coming() int {
	if s.hidden {
		return -1
	}
	return s.index + 1
}

// takeOver hands the stage to the student.
func (s *scene) takeOver(e *scenario.Exercise) {
	s.hidden, s.before, s.caption, s.ended, s.next = false, nil, e.Task, true, moment{}
}
