package lua

import (
	"math"

	lua "github.com/yuin/gopher-lua"
)

// packDepth is how deep cmsgpack follows tables. Deeper ones are written as nil.
const packDepth = 16

func msgpackLibrary() functions {
	return functions{
		"pack":         packMessages,
		"unpack":       func(c call) int { return unpackMessages(c, 0, 0) },
		"unpack_one":   func(c call) int { return unpackMessages(c, 1, c.optionalInt(2, 0)) },
		"unpack_limit": func(c call) int { return unpackMessages(c, c.intArg(2), c.optionalInt(3, 0)) },
	}
}

func packMessages(c call) int {
	if c.GetTop() == 0 {
		return c.badArgument(0, "MessagePack pack needs input.")
	}
	var b []byte
	for i := range c.GetTop() {
		b = packValue(b, c.Get(i+1), 0)
	}
	return c.text(string(b))
}

func packValue(b []byte, v lua.LValue, depth int) []byte {
	switch v := v.(type) {
	case lua.LBool:
		if v {
			return append(b, 0xc3)
		}
		return append(b, 0xc2)
	case lua.LNumber:
		return packNumber(b, float64(v))
	case lua.LString:
		if len(v) < 32 {
			return append(append(b, 0xa0|byte(len(v))), v...)
		}
		return append(packSized(b, 0xd9, 1, uint64(len(v))), v...)
	case *lua.LTable:
		if depth < packDepth {
			return packTable(b, contents(v), depth)
		}
	}
	return append(b, 0xc0)
}

// packSized writes n in the fewest bytes. code is for size bytes, and each next
// code for twice as many.
func packSized(b []byte, code byte, size int, n uint64) []byte {
	for size < 8 && n>>(8*size) != 0 {
		code, size = code+1, size*2
	}
	return appendInteger(append(b, code), n, size, true)
}

func packNumber(b []byte, f float64) []byte {
	n := truncate(f)
	switch {
	case float64(n) != f && float64(float32(f)) == f:
		return appendInteger(append(b, 0xca), uint64(math.Float32bits(float32(f))), 4, true)
	case float64(n) != f:
		return appendInteger(append(b, 0xcb), math.Float64bits(f), 8, true)
	case -32 <= n && n < 128:
		return append(b, byte(n))
	case n > 0:
		return packSized(b, 0xcc, 1, uint64(n))
	}
	code, size := byte(0xd0), 1
	for n>>(8*size-1) != -1 {
		code, size = code+1, size*2
	}
	return appendInteger(append(b, code), uint64(n), size, true)
}

func packTable(b []byte, t *lua.LTable, depth int) []byte {
	count, isArray := 0, true
	for key := range entries(t) {
		count++
		isArray = isArray && key == lua.LNumber(count)
	}
	short, long := byte(0x80), byte(0xde)
	if isArray {
		short, long = 0x90, 0xdc
	}
	if count < 16 {
		b = append(b, short|byte(count))
	} else {
		b = packSized(b, long, 2, uint64(count))
	}
	for key, value := range entries(t) {
		if !isArray {
			b = packValue(b, key, depth+1)
		}
		b = packValue(b, value, depth+1)
	}
	return b
}

// unpackMessages reads so many values, after the offset at which to go on. With
// neither a count nor an offset it reads them all, and gives no offset.
func unpackMessages(c call, count, offset int) int {
	input := c.stringArg(1)
	if offset < 0 || count < 0 {
		return c.fail("Invalid request to unpack with offset of %d and limit of %d.", offset, len(input))
	}
	if offset > len(input) {
		return c.fail("Start offset %d greater than input length %d.", offset, len(input))
	}
	all := count == 0 && offset == 0
	u := unpacker{c, input[offset:]}
	var values []lua.LValue
	for u.rest != "" && (all || len(values) < count) {
		values = append(values, u.value(0))
	}
	switch {
	case all:
		return c.results(values...)
	case u.rest == "":
		return c.number(-1) + c.results(values...)
	}
	return c.number(float64(len(input)-len(u.rest))) + c.results(values...)
}

type unpacker struct {
	call
	rest string
}

func (u *unpacker) take(size uint64) string {
	if size > uint64(len(u.rest)) {
		u.fail("Missing bytes in input.")
	}
	taken := u.rest[:size]
	u.rest = u.rest[size:]
	return taken
}

func (u *unpacker) unsigned(size uint64) uint64 { return readInteger(u.take(size), true) }

func (u *unpacker) value(depth int) lua.LValue {
	if depth > maxResults {
		u.fail("stack overflow (too many return values at once; use unpack_one or unpack_limit instead.)")
	}
	switch code := u.take(1)[0]; {
	case code < 0x80 || code >= 0xe0:
		return lua.LNumber(int8(code))
	case code < 0xa0:
		return u.table(uint64(code&0x0f), code >= 0x90, depth)
	case code < 0xc0:
		return lua.LString(u.take(uint64(code & 0x1f)))
	case code == 0xc0:
		return lua.LNil
	case code == 0xc2 || code == 0xc3:
		return lua.LBool(code == 0xc3)
	case code == 0xca:
		return lua.LNumber(math.Float32frombits(uint32(u.unsigned(4))))
	case code == 0xcb:
		return lua.LNumber(math.Float64frombits(u.unsigned(8)))
	case 0xcc <= code && code <= 0xcf:
		return lua.LNumber(u.unsigned(1 << (code - 0xcc)))
	case 0xd0 <= code && code <= 0xd3:
		size := 1 << (code - 0xd0)
		return lua.LNumber(signExtend(u.unsigned(uint64(size)), size))
	case 0xd9 <= code && code <= 0xdb:
		return lua.LString(u.take(u.unsigned(1 << (code - 0xd9))))
	case code >= 0xdc:
		return u.table(u.unsigned(2<<(code&1)), code < 0xde, depth)
	}
	u.fail("Bad data format in input.")
	return lua.LNil
}

func (u *unpacker) table(count uint64, isArray bool, depth int) lua.LValue {
	room := int(min(count, 16))
	t := newTable(0, room)
	if isArray {
		t = newTable(room, 0)
	}
	for i := range count {
		var key lua.LValue = lua.LNumber(i + 1)
		if !isArray {
			key = u.value(depth + 1)
		}
		u.RawSet(t, key, u.value(depth+1))
	}
	return t
}
