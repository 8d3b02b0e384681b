package play

import (
	"fmt"

	"github.com/acklab/acklab/sim/internal/engine/program"
	"github.com/acklab/acklab/sim/internal/engine/scenario"
)

// SourceError is a mistake in an edited program. Line and Column count from 1.
type SourceError struct {
	Line, Column int
	Message      string
	More         []SourceError // the other mistakes that the compiler found
}

func (e *SourceError) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Message) }

// Edit is a visitor's text for one program. Only a child process compiles or
// runs it. The child plays the whole run, and notes each request on a tape; the
// parent plays the same run from that tape.
type Edit struct {
	Program string
	Code    *program.Code // in the child
	Tape    *program.Tape // nil in a child that only searches

	size int64 // of the tape, in the parent
}

// Load puts a child's recording on the tape.
func (e *Edit) Load(takes []program.Take) {
	e.Tape.Takes = takes
	e.size = e.Tape.Size()
}

// launch is the [world.Launcher] of a run.
func (c Config) launch(p *scenario.Program, env program.Env) program.Process {
	switch e := c.Edit; {
	case e == nil || p.Name != e.Program:
		return p.In(c.Workers.Language).Start(env)
	case e.Code == nil:
		return e.Tape.Play()
	case e.Tape != nil:
		return e.Tape.Record(e.Code.Start(env))
	default:
		return e.Code.Start(env)
	}
}

// Locate says where a mistake in a program is: in the edit, or else in the scenario's file.
func (c Config) Locate(mistake *program.Error, in *scenario.Program) error {
	if c.Edit != nil && in.Name == c.Edit.Program {
		return InSource(mistake)
	}
	return in.In(c.Workers.Language).Locate(mistake)
}

// InSource returns a mistake as one in a visitor's own text.
func InSource(mistake *program.Error) *SourceError {
	located := &SourceError{Line: mistake.Line, Column: mistake.Col, Message: mistake.Msg}
	for i := range mistake.More {
		located.More = append(located.More, *InSource(&mistake.More[i]))
	}
	return located
}

// code returns a program as a run has it, or nil if it does not compile.
func (c Config) code(p *scenario.Program) *program.Code {
	if c.Edit != nil && c.Edit.Program == p.Name {
		return c.Edit.Code
	}
	code, _ := p.In(c.Workers.Language).Code()
	return code
}
