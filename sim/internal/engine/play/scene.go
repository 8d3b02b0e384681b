package play

import (
	"cmp"

	"github.com/acklab/acklab/sim/internal/engine/fate"
	"github.com/acklab/acklab/sim/internal/engine/scenario"
	"github.com/acklab/acklab/sim/internal/engine/trial"
	"github.com/acklab/acklab/sim/internal/engine/world"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// Scene is what a frame shows beside the state of the world.
type Scene struct {
	Index  int
	Ended  bool // the script has no more steps
	Acting int  // how many actions are under way

	Part    string         // the title of the latest reset
	Before  []fate.Verdict // as the part before this one ended, or nil if there was none
	Caption string
	Trial   *trial.Outcome // that is being replayed, or nil

	Moment Moment
}

// Moment is what belongs to one frame alone.
type Moment struct {
	Loud, Quiet *world.Event // its first event of note, and its last other one
	Fault       bool
	Acted       bool // it is the last of an action
	Settled     bool // it is the last of a step with a caption
	Question    *scenario.Question
	Step        string // the id of the step that it completes

	size int64 // of Loud
}

func (m *Moment) note(e world.Event) {
	switch e.Kind {
	case world.Kill, world.Terminate, world.Stall, world.Crash, world.LostRequest, world.LostReply, world.Failure:
		m.Fault = true
	case Said, Asked, Waited, Expected:
		return
	}
	if e.Quiet {
		m.Quiet = new(e)
	} else if m.Loud == nil {
		m.Loud, m.size = new(e), EventSize(&e)
	}
}

// Subject returns the event that the frame is about, or nil.
func (m *Moment) Subject() *world.Event { return cmp.Or(m.Loud, m.Quiet) }

// EventSize is about how much memory an event keeps.
func EventSize(e *world.Event) int64 {
	const eventBytes = 320
	size := eventBytes + e.Reply.Size() + resp.SizeOf(e.Args...) + int64(len(e.Name)+len(e.Text))
	if e.Cause != nil {
		size += int64(len(e.Cause.Error()))
	}
	if s := e.Setback; s != nil {
		const itemBytes = 256
		size += itemBytes * int64(len(s.Undone.Added)+len(s.Undone.Finished)+len(s.Undone.Delivered)+len(s.Undone.Groups)+len(s.Undone.NewKeys)+len(s.Undone.ChangedKeys))
	}
	for _, move := range e.Moves {
		size += resp.SizeOf("", move.Key) + resp.SizeOf(move.Names...)
	}
	return size
}
