package lua

import (
	"context"
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// run is all that one script can change. It is also the context of the script's
// Lua threads: they call Done before each instruction, which counts the steps.
type run struct {
	context.Context
	send func(command resp.Value) resp.Value

	steps, calls int
	halt         error // the limit that was passed
	haltLine     int

	random    rand48
	json      jsonOptions
	addresses map[lua.LValue]int
	spare     []*lua.LState // threads for protected calls
	resumed   *lua.LState   // a coroutine that is about to go on
	nesting   int           // protected calls and coroutines under way
}

// maxNesting is Lua's own limit on calls that pass through its library.
const maxNesting = 200

var halted = func() chan struct{} {
	c := make(chan struct{})
	close(c)
	return c
}()

type limitError string

func (e limitError) Error() string { return string(e) }

func newRun(send func(resp.Value) resp.Value) *run {
	return &run{Context: context.Background(), send: send, random: seeded(0), json: defaultJSON()}
}

// Done stays closed once a limit is passed, so that a script which catches the
// error fails again at its next instruction.
func (r *run) Done() <-chan struct{} {
	if r.resumed != nil {
		r.resumed.Panic, r.resumed = unwind, nil // gopher-lua puts its own there as it starts a coroutine
	}
	r.steps++
	if r.steps > MaxSteps && r.halt == nil {
		r.halt = limitError(limit("a script may take at most %d steps", MaxSteps))
	}
	if r.halt != nil {
		return halted
	}
	return nil
}

// Err returns the limit that was passed.
func (r *run) Err() error { return r.halt }

func (r *run) eval(source string, proto *lua.FunctionProto, keys, args resp.Value) resp.Value {
	state := lua.NewState(lua.Options{
		SkipOpenLibs:        true,
		MinimizeStackMemory: true,
		CallStackSize:       1 << 14,
		RegistrySize:        128,
		RegistryGrowStep:    1 << 10,
		RegistryMaxSize:     1 << 18,
	})
	defer state.Close()
	library().install(state, toLua(keys), toLua(args))
	state.SetContext(r)
	state.Push(state.NewFunctionFromProto(proto))
	thrown, line := r.try(state)
	var text string
	switch {
	case r.halt != nil:
		text, line = r.halt.Error(), r.haltLine
	case thrown != nil:
		text = r.errorText(thrown)
	default:
		return toReply(state.Get(1))
	}
	return resp.Error(oneLine(fmt.Sprintf("%s script: %s, on @%s:%d.", text, sha1Hex(source), chunkName, max(line, 1))))
}

// try calls the function at the bottom of an otherwise unused thread with the
// values above it, and leaves the results there. If something is thrown, try
// returns it and its line, and the thread is of no more use.
func (r *run) try(thread *lua.LState) (thrown lua.LValue, line int) {
	thread.Panic = unwind
	defer func() {
		cause := recover()
		if cause == nil {
			return
		}
		for level := 0; level < 3 && line == 0; level++ {
			_, line = position(thread, level)
		}
		if r.halt != nil && r.haltLine == 0 {
			r.haltLine = line
		}
		if e, ok := cause.(*lua.ApiError); ok {
			thrown = reword(e.Object)
		} else {
			thrown = reword(lua.LString(fmt.Sprintf("%s:%d: %v", chunkName, line, cause)))
		}
	}()
	thread.Call(thread.GetTop()-1, lua.MultRet)
	return nil, 0
}

// position returns where a level of the stack is, or line 0 if that is not in Lua.
func position(thread *lua.LState, level int) (chunk string, line int) {
	frame, ok := thread.GetStack(level)
	if !ok {
		return "", 0
	}
	if _, err := thread.GetInfo("Sl", frame, lua.LNil); err != nil {
		return "", 0
	}
	return frame.Source, max(frame.CurrentLine, 0)
}

func (r *run) errorText(thrown lua.LValue) string {
	table, ok := thrown.(*lua.LTable)
	if !ok {
		return "ERR " + r.describe(thrown)
	}
	if text, ok := toText(table.RawGetString("err")); ok {
		return text
	}
	return "ERR unknown error"
}

// describe is tostring without metamethods.
func (r *run) describe(v lua.LValue) string {
	if text, ok := toText(v); ok {
		return text
	}
	switch {
	case v == lua.LNil || v.Type() == lua.LTBool:
		return v.String()
	case v == jsonNull:
		return "userdata: (nil)"
	}
	if r.addresses == nil {
		r.addresses = map[lua.LValue]int{}
	}
	if r.addresses[v] == 0 {
		r.addresses[v] = len(r.addresses) + 1
	}
	return fmt.Sprintf("%s: 0x%012x", v.Type(), r.addresses[v])
}
