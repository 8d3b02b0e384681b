package play

import (
	"fmt"

	"github.com/acklab/acklab/sim/internal/engine/program"
	"github.com/acklab/acklab/sim/internal/engine/scenario"
	"github.com/acklab/acklab/sim/internal/engine/world"
)

// SourceError is a mistake in an edited program. Line and Column count from 1.
type SourceError struct {
	Line, Column int
	Message      string
}

func (e *SourceError) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Message) }

// Edit is a visitor's text for one program. Only a child process compiles or
// runs it. The child plays the whole run, and notes each request on a tape; the
// parent plays the same run from that tape.
type Edit struct {
	Program string
	Code    *program.Program // in the child
	Tape    *program.Tape    // nil in a child that only searches

	size int64 // of the tape, in the parent
}

// Load puts a child's recording on the tape.
func (e *Edit) Load(takes []program.Take) {
	e.Tape.Takes = takes
	e.size = e.Tape.Size()
}

// launch is the [world.Launcher] of a run with this edit.
func (e *Edit) launch(p *scenario.Program, me string, vars map[string]any) world.Coroutine {
	switch {
	case p.Name != e.Program:
		return world.AsWritten(p, me, vars)
	case e.Code == nil:
		return e.Tape.Play()
	case e.Tape != nil:
		return e.Tape.Record(e.Code.Start(me, vars))
	}
	return e.Code.Start(me, vars)
}

// Locate says where a mistake in a program is: in the edit, or else in the scenario's file. e may be nil.
func (e *Edit) Locate(mistake *program.Error, in *scenario.Program) error {
	if e != nil && in.Name == e.Program {
		return &SourceError{mistake.Line, mistake.Col, mistake.Msg}
	}
	return in.Locate(mistake)
}
