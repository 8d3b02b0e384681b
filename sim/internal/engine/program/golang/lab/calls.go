package lab

import "cmp"

// The limits on a program that makes no request.
const (
	maxStatements = 1_000_000
	maxDepth      = 1000
)

// callsKept is how many of a function's first calls are kept after they have returned.
const callsKept = 4

// calls follows a life through its functions.
type calls struct {
	stack      []*Frame
	running    *Frame     // not the top of the stack while an iterator runs the body of a loop
	enclosing  [][]*Frame // some calls of each function that has closures inside, by its number
	statements int        // since the last request
	latest     int        // the line of the latest statement
	panicLine  int
}

// Frame is one call of a program's function.
type Frame struct {
	life   *life
	caller *Frame
	line   int
	// slots has a pointer to each variable that has been declared, and the count of turns of each range loop.
	slots []any
}

func (c *calls) line() int {
	if c.running == nil {
		return 0
	}
	return c.running.line
}

func (c *calls) lineOfPanic() int { return cmp.Or(c.panicLine, c.latest, 1) }

// NotePanic is for the moment at which the interpreter raises a panic.
func NotePanic() {
	c := &current().calls
	c.panicLine = c.line()
}

// Enter begins a call of the function at a line. Those that have closures inside are numbered from 1, and
// the others have 0. The first few calls of a numbered one, and its latest, stay part of the fingerprint, since their variables may live on.
func Enter(line, slots, number int) *Frame {
	l := current()
	c := &l.calls
	if len(c.stack) == maxDepth {
		l.fail("the program was stopped %d calls deep; look for a function that calls itself without end", maxDepth)
	}
	f := &Frame{life: l, caller: c.running, line: line, slots: make([]any, slots)}
	c.stack, c.running = append(c.stack, f), f
	if number > 0 {
		c.enclosing = append(c.enclosing, make([][]*Frame, max(0, number-len(c.enclosing)))...)
		kept := c.enclosing[number-1]
		c.enclosing[number-1] = append(kept[:min(len(kept), callsKept)], f)
	}
	return f
}

// Leave ends a call.
func Leave(f *Frame) {
	c := &f.life.calls
	c.stack, c.running = c.stack[:len(c.stack)-1], f.caller
}

// At comes before each statement.
func At(f *Frame, line int) {
	l := f.life
	if l.over {
		l.exit(nil)
	}
	f.line, l.calls.latest, l.calls.running = line, line, f
	if l.calls.statements++; l.calls.statements > maxStatements {
		l.fail("the program was stopped after %d statements without a command, work or time.Sleep; look for a loop that never ends", maxStatements)
	}
}

// See comes after each declaration of a variable. With nil it starts the count of a range loop.
func See(f *Frame, slot int, variable any) { f.slots[slot] = variable }

// Turn counts a turn of a range loop, whose place in its values is otherwise hidden.
func Turn(f *Frame, slot int) {
	turns, _ := f.slots[slot].(int)
	f.slots[slot] = turns + 1
}
