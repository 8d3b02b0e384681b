package lua

import (
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// elementBytes is what an element counts for towards MaxReply, beside its text.
const elementBytes = 16

// newTable needs no state, because gopher-lua's CreateTable never looks at one.
func newTable(elements, fields int) *lua.LTable {
	return (*lua.LState)(nil).CreateTable(elements, fields)
}

func tableWith(field, text string) *lua.LTable {
	t := newTable(0, 1)
	t.RawSetString(field, lua.LString(text))
	return t
}

// entries visits t in a fixed order, which ForEach does not.
func entries(t *lua.LTable) func(yield func(key, value lua.LValue) bool) {
	return func(yield func(key, value lua.LValue) bool) {
		for key, value := t.Next(lua.LNil); key != lua.LNil && yield(key, value); {
			key, value = t.Next(key)
		}
	}
}

func toLua(v resp.Value) lua.LValue {
	switch v.Kind {
	case resp.KindStatus:
		return tableWith("ok", v.Str)
	case resp.KindError:
		return tableWith("err", v.Str)
	case resp.KindInt:
		return lua.LNumber(v.Int)
	case resp.KindBulk:
		return lua.LString(v.Str)
	case resp.KindArray:
		t := newTable(len(v.Elems), 0)
		for _, e := range v.Elems {
			t.Append(toLua(e))
		}
		return t
	default:
		return lua.LFalse
	}
}

// toReply converts what a script returned, as for a client that speaks RESP2.
func toReply(v lua.LValue) resp.Value {
	var b replyBuilder
	reply := b.value(v, 0)
	if b.refusal != "" {
		return resp.Error(b.refusal)
	}
	return reply
}

type replyBuilder struct {
	size    int
	refusal string
}

func (b *replyBuilder) value(v lua.LValue, depth int) (reply resp.Value) {
	if b.refusal != "" {
		return resp.Nil
	}
	switch v := v.(type) {
	case lua.LString:
		reply = resp.Bulk(string(v))
	case lua.LNumber:
		reply = resp.Int(truncate(float64(v)))
	case lua.LBool:
		if v {
			reply = resp.Int(1)
		}
	case *lua.LTable:
		reply = b.table(v, depth)
	}
	b.size += elementBytes + len(reply.Str)
	if b.size > MaxReply {
		b.refusal = limit("a script may return at most %d MiB", MaxReply>>20)
	}
	return reply
}

func (b *replyBuilder) table(t *lua.LTable, depth int) resp.Value {
	if reply, ok := scalarTable(t); ok {
		return reply
	}
	if depth == MaxDepth {
		b.refusal = limit("a script's reply may nest at most %d deep", MaxDepth)
		return resp.Nil
	}
	var elems []resp.Value
	add := func(v lua.LValue) { elems = append(elems, b.value(v, depth+1)) }
	if fields, ok := t.RawGetString("map").(*lua.LTable); ok {
		for key, value := range entries(fields) {
			add(key)
			add(value)
		}
	} else if members, ok := t.RawGetString("set").(*lua.LTable); ok {
		for member := range entries(members) {
			add(member)
		}
	} else {
		for i := 1; t.RawGetInt(i) != lua.LNil && b.refusal == ""; i++ {
			add(t.RawGetInt(i))
		}
	}
	return resp.Array(elems...)
}

// scalarTable converts the tables that stand for a single value, such as {ok="OK"}.
func scalarTable(t *lua.LTable) (resp.Value, bool) {
	if text, ok := t.RawGetString("err").(lua.LString); ok {
		return resp.Error(oneLine(strings.TrimRight(cString(string(text)), "\r\n"))), true
	}
	if text, ok := t.RawGetString("ok").(lua.LString); ok {
		return resp.Status(oneLine(string(text))), true
	}
	if n, ok := t.RawGetString("double").(lua.LNumber); ok {
		return resp.Bulk(formatDouble(float64(n))), true
	}
	if digits, ok := t.RawGetString("big_number").(lua.LString); ok {
		return resp.Bulk(oneLine(string(digits))), true
	}
	if verbatim, ok := t.RawGetString("verbatim_string").(*lua.LTable); ok && verbatim.RawGetString("format").Type() == lua.LTString {
		text, ok := verbatim.RawGetString("string").(lua.LString)
		return resp.Bulk(string(text)), ok
	}
	return resp.Nil, false
}

// oneLine makes text safe to send as a status or an error.
func oneLine(text string) string {
	text = cString(text[:min(len(text), MaxReply)])
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r", " "), "\n", " ")
}

func cString(text string) string {
	text, _, _ = strings.Cut(text, "\x00")
	return text
}
