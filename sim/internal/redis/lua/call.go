package lua

import (
	"fmt"

	lua "github.com/yuin/gopher-lua"
)

// call is one call of a library function. It checks arguments by Lua's rules,
// which unlike gopher-lua's take a numeral for a number.
type call struct {
	*lua.LState
	name string
}

// function returns how many results it has pushed.
type function func(c call) int

type functions map[string]function

func (f function) named(name string) *lua.LFunction {
	return &lua.LFunction{IsG: true, GFunction: func(l *lua.LState) int { return f(call{l, name}) }}
}

func (fs functions) table() *lua.LTable {
	t := newTable(0, len(fs))
	for _, name := range sortedKeys(fs) {
		t.RawSetString(name, fs[name].named(name))
	}
	return t
}

func (c call) run() *run { return c.Context().(*run) }

func (c call) results(values ...lua.LValue) int {
	for _, v := range values {
		c.Push(v)
	}
	return len(values)
}

func (c call) text(s string) int { return c.results(lua.LString(s)) }

func (c call) number(n float64) int { return c.results(lua.LNumber(n)) }

// throw raises v as it is. Like the other ways to fail it never returns, and has
// a result only so that a function can end with it.
func (c call) throw(v lua.LValue) int {
	c.Error(v, 0)
	return 0
}

// fail raises a message that starts with the caller's position.
func (c call) fail(format string, args ...any) int {
	return c.throw(lua.LString(c.where(1) + fmt.Sprintf(format, args...)))
}

// stop ends the script at a limit.
func (c call) stop(reason string) int {
	if r := c.run(); r.halt == nil {
		r.halt = limitError(reason)
	}
	return c.throw(lua.LString(reason))
}

func (c call) where(level int) string {
	if chunk, line := position(c.LState, level); line > 0 {
		return fmt.Sprintf("%s:%d: ", chunk, line)
	}
	return ""
}

func (c call) badArgument(i int, reason string) int {
	return c.fail("bad argument #%d to '%s' (%s)", i, c.name, reason)
}

func (c call) expected(i int, what string) {
	got := "no value"
	if i <= c.GetTop() {
		got = c.Get(i).Type().String()
	}
	c.badArgument(i, what+" expected, got "+got)
}

func (c call) anyArg(i int) lua.LValue {
	if i > c.GetTop() {
		c.badArgument(i, "value expected")
	}
	return c.Get(i)
}

func (c call) stringArg(i int) string {
	s, ok := toText(c.Get(i))
	if !ok {
		c.expected(i, "string")
	}
	return s
}

func (c call) numberArg(i int) float64 {
	n, ok := toNumber(c.Get(i))
	if !ok {
		c.expected(i, "number")
	}
	return n
}

// intArg keeps to 32 bits, so that sums of arguments cannot overflow.
func (c call) intArg(i int) int { return int(max(min(truncate(c.numberArg(i)), 1<<31-1), -1<<31)) }

func (c call) optionalInt(i, otherwise int) int {
	if c.Get(i) == lua.LNil {
		return otherwise
	}
	return c.intArg(i)
}

func (c call) optionalString(i int, otherwise string) string {
	if c.Get(i) == lua.LNil {
		return otherwise
	}
	return c.stringArg(i)
}

func (c call) functionArg(i int) *lua.LFunction {
	f, ok := c.Get(i).(*lua.LFunction)
	if !ok {
		c.expected(i, "function")
	}
	return f
}

// tableArg returns the first argument, a table to read from.
func (c call) tableArg() *lua.LTable {
	t, ok := c.Get(1).(*lua.LTable)
	if !ok {
		c.expected(1, "table")
	}
	return contents(t)
}

// target returns the first argument, a table to change. Every function that changes
// one without metamethods must get it from here, or a script could alter the library.
func (c call) target() *lua.LTable {
	t := c.tableArg()
	if t != c.Get(1) {
		c.throw(lua.LString(readOnlyError))
	}
	return t
}

// invoke calls f for one result.
func (c call) invoke(f lua.LValue, args ...lua.LValue) lua.LValue {
	c.Push(f)
	c.Call(c.results(args...), 1)
	result := c.Get(-1)
	c.Pop(1)
	return result
}
