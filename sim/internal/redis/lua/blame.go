package lua

import (
	"fmt"
	"reflect"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

// What an error says was attempted.
const (
	indexed     = "index"
	calling     = "call"
	calculating = "perform arithmetic on"
	measuring   = "get length of"
)

// actions has the instructions that fail on an operand of the wrong type.
var actions = map[int]string{
	lua.OP_GETTABLE: indexed, lua.OP_GETTABLEKS: indexed, lua.OP_SELF: indexed, lua.OP_SETTABLE: indexed, lua.OP_SETTABLEKS: indexed,
	lua.OP_CALL: calling, lua.OP_TAILCALL: calling, lua.OP_TFORLOOP: calling,
	lua.OP_ADD: calculating, lua.OP_SUB: calculating, lua.OP_MUL: calculating, lua.OP_DIV: calculating,
	lua.OP_MOD: calculating, lua.OP_POW: calculating, lua.OP_UNM: calculating,
	lua.OP_LEN: measuring,
}

// complaints are how gopher-lua's errors of that kind start.
var complaints = []string{"attempt to index a non-table", "attempt to call a non-function", "cannot perform ", "__unm undefined", "__len undefined"}

// instruction is one of gopher-lua's: an operation and up to three arguments.
type instruction uint32

func (i instruction) op() int { return int(i >> 26) }
func (i instruction) a() int  { return int(i>>18) & 0xff }
func (i instruction) b() int  { return int(i) & 0x1ff }
func (i instruction) c() int  { return int(i>>9) & 0x1ff }

// running is the instruction that a Lua function on the stack is in the middle of.
type running struct {
	thread *lua.LState
	frame  *lua.Debug
	proto  *lua.FunctionProto
	pc     int
}

// runningAt returns false if that level of the stack is not in Lua.
func runningAt(thread *lua.LState, level int) (running, bool) {
	frame, ok := thread.GetStack(level)
	if !ok {
		return running{}, false
	}
	f, err := thread.GetInfo("f", frame, lua.LNil)
	if err != nil || f.(*lua.LFunction).IsG {
		return running{}, false
	}
	// gopher-lua has no call that gives the program counter.
	next := int(reflect.ValueOf(frame).Elem().FieldByName("frame").Elem().FieldByName("Pc").Int())
	return running{thread, frame, f.(*lua.LFunction).Proto, next - 1}, next > 0
}

// name returns what the script calls an operand, counted from 0, or "".
func (at running) name(operand int) string {
	for _, named := range at.proto.DbgCalls {
		if named.Pc == at.pc {
			if operand--; operand < 0 {
				return named.Name
			}
		}
	}
	return ""
}

// value reads an argument that is a register or a constant.
func (at running) value(argument int) lua.LValue {
	const constant = 1 << 8
	if argument >= constant {
		return at.proto.Constants[argument-constant]
	}
	_, v := at.thread.GetLocal(at.frame, argument+1)
	return v
}

// culprit returns the operand that the instruction has failed on, and its place among the operands.
func (at running) culprit() (v lua.LValue, operand int) {
	switch i := instruction(at.proto.Code[at.pc]); i.op() {
	case lua.OP_SETTABLE, lua.OP_SETTABLEKS, lua.OP_CALL, lua.OP_TAILCALL, lua.OP_TFORLOOP:
		return at.value(i.a()), 0
	case lua.OP_ADD, lua.OP_SUB, lua.OP_MUL, lua.OP_DIV, lua.OP_MOD, lua.OP_POW:
		if _, ok := toNumber(at.value(i.b())); ok {
			return at.value(i.c()), 1
		}
		return at.value(i.b()), 0
	default:
		return at.value(i.b()), 0
	}
}

func attempt(action, name string, v lua.LValue) string {
	if name == "" {
		return fmt.Sprintf("attempt to %s a %s value", action, v.Type())
	}
	return fmt.Sprintf("attempt to %s %s (a %s value)", action, name, v.Type())
}

// wrongType fails a function that does an operator's work, on the operand counted from 0.
func wrongType(c call, action string, operand int, v lua.LValue) int {
	name := ""
	if at, ok := runningAt(c.LState, 1); ok {
		name = at.name(operand)
	}
	return c.fail("%s", attempt(action, name, v))
}

// unwind is every thread's way to throw the value at the top of its stack. The stack still
// stands then, so an error of gopher-lua's machine can be given the type and the name of its operand.
func unwind(thread *lua.LState) {
	thrown := thread.Get(-1)
	if at, ok := runningAt(thread, 0); ok {
		thrown = at.blame(thrown)
	}
	panic(&lua.ApiError{Object: thrown})
}

func (at running) blame(thrown lua.LValue) lua.LValue {
	where := fmt.Sprintf("%s:%d: ", at.proto.SourceName, at.proto.DbgSourcePositions[at.pc])
	text, _ := strings.CutPrefix(thrown.String(), where)
	action := actions[instruction(at.proto.Code[at.pc]).op()]
	for _, complaint := range complaints {
		if action == "" || !strings.HasPrefix(text, complaint) {
			continue
		}
		// A table can be indexed, so the fault is further along its metatables, where nothing has a name.
		if v, operand := at.culprit(); action != indexed || v.Type() != lua.LTTable {
			return lua.LString(where + attempt(action, at.name(operand), v))
		}
	}
	return thrown
}
