package lua

import (
	"math"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

// maxResults is Lua's limit on the values that a library function returns.
const maxResults = 8000

func baseLibrary() functions {
	nextEntry, nextElement := function(next).named("next"), function(nextIndex).named("ipairs")
	return functions{
		"assert":         assert,
		"collectgarbage": collectGarbage,
		"error":          raise,
		"gcinfo":         func(c call) int { return c.number(0) },
		"getmetatable":   getMetatable,
		"ipairs": func(c call) int {
			c.tableArg()
			return c.results(nextElement, c.Get(1), lua.LNumber(0))
		},
		"load":       loadPieces,
		"loadstring": loadString,
		"next":       next,
		"pairs": func(c call) int {
			c.tableArg()
			return c.results(nextEntry, c.Get(1), lua.LNil)
		},
		"pcall":    pcall,
		"rawequal": func(c call) int { return c.results(lua.LBool(c.anyArg(1) == c.anyArg(2))) },
		"rawget":   func(c call) int { return c.results(c.tableArg().RawGet(c.anyArg(2))) },
		"rawset": func(c call) int {
			c.RawSet(c.target(), c.anyArg(2), c.anyArg(3))
			return c.results(c.Get(1))
		},
		"select":       selectFrom,
		"setmetatable": setMetatable,
		"tonumber":     tonumber,
		"tostring":     tostring,
		"type":         func(c call) int { return c.text(c.anyArg(1).Type().String()) },
		"unpack":       unpack,
		"xpcall":       xpcall,
	}
}

func assert(c call) int {
	if lua.LVIsFalse(c.anyArg(1)) {
		return c.fail("%s", c.optionalString(2, "assertion failed!"))
	}
	return c.GetTop()
}

func raise(c call) int {
	level := c.optionalInt(2, 1)
	if text, ok := toText(c.Get(1)); ok && level > 0 {
		return c.throw(lua.LString(c.where(level) + text))
	}
	return c.throw(c.Get(1))
}

// collectGarbage reports no memory in use, as the true figure varies from run to run.
func collectGarbage(c call) int {
	switch option := c.optionalString(1, "collect"); option {
	case "step":
		return c.results(lua.LTrue)
	case "collect", "count", "stop", "restart", "setpause", "setstepmul":
		return c.number(0)
	default:
		return c.badArgument(1, "invalid option '"+option+"'")
	}
}

func getMetatable(c call) int {
	if t, ok := c.anyArg(1).(*lua.LTable); ok && contents(t) != t {
		return c.results(c.GetMetaField(t, "__metatable"))
	}
	return c.results(c.GetMetatable(c.Get(1)))
}

func setMetatable(c call) int {
	t, meta := c.target(), c.Get(2)
	if c.GetTop() < 2 || meta != lua.LNil && meta.Type() != lua.LTTable {
		return c.badArgument(2, "nil or table expected")
	}
	if c.GetMetaField(t, "__metatable") != lua.LNil {
		return c.fail("cannot change a protected metatable")
	}
	t.Metatable = meta
	return c.results(t)
}

func next(c call) int {
	t, key := c.tableArg(), c.Get(2)
	// From an index that table.remove has cut off, gopher-lua would skip a field.
	if n, ok := key.(lua.LNumber); ok && t.RawGet(key) == lua.LNil {
		if i := int(n); lua.LNumber(i) == n && i < lua.MaxArrayIndex && i > t.Len() {
			key = lua.LNumber(t.Len())
			if t.Len() == 0 {
				key = lua.LNil
			}
		}
	}
	key, value := t.Next(key)
	if key == lua.LNil {
		return c.results(lua.LNil)
	}
	return c.results(key, value)
}

func nextIndex(c call) int {
	var i lua.LValue = lua.LNumber(c.intArg(2) + 1)
	if value := c.tableArg().RawGet(i); value != lua.LNil {
		return c.results(i, value)
	}
	return 0
}

func selectFrom(c call) int {
	top := c.GetTop()
	if c.Get(1) == lua.LString("#") {
		return c.number(float64(top - 1))
	}
	i := min(c.intArg(1), top)
	if i < 0 {
		i += top
	}
	if i < 1 {
		return c.badArgument(1, "index out of range")
	}
	return top - i
}

func unpack(c call) int {
	t := c.tableArg()
	first, last := c.optionalInt(2, 1), c.optionalInt(3, t.Len())
	count := max(last-first+1, 0)
	if count+c.GetTop() > maxResults {
		return c.fail("too many results to unpack")
	}
	for i := range count {
		c.Push(t.RawGet(lua.LNumber(first + i)))
	}
	return count
}

func tonumber(c call) int {
	base := c.optionalInt(2, 10)
	if base == 10 {
		if n, ok := toNumber(c.anyArg(1)); ok {
			return c.number(n)
		}
		return c.results(lua.LNil)
	}
	digits := strings.ToLower(strings.Trim(c.stringArg(1), spaces))
	if base < 2 || base > 36 {
		return c.badArgument(2, "base out of range")
	}
	if base == 16 {
		digits = strings.TrimPrefix(digits, "0x")
	}
	n, err := strconv.ParseUint(digits, base, 64)
	if err != nil && n != math.MaxUint64 {
		return c.results(lua.LNil)
	}
	return c.number(float64(n))
}

func tostring(c call) int {
	if method := c.GetMetaField(c.anyArg(1), "__tostring"); method != lua.LNil {
		return c.results(c.invoke(method, c.Get(1)))
	}
	return c.text(c.run().describe(c.Get(1)))
}

func loadString(c call) int {
	source := c.stringArg(1)
	return load(c, source, c.optionalString(2, source))
}

func loadPieces(c call) int {
	reader, name := c.functionArg(1), c.optionalString(2, "=(load)")
	var source strings.Builder
	for {
		value := c.invoke(reader)
		piece, ok := toText(value)
		if !ok && value != lua.LNil {
			return c.results(lua.LNil, lua.LString("reader function must return a string"))
		}
		if piece == "" {
			return load(c, source.String(), name)
		}
		source.WriteString(piece)
	}
}

func load(c call, source, name string) int {
	if strings.HasPrefix(name, "=") || strings.HasPrefix(name, "@") {
		name = name[1:]
	} else {
		const longest = 43
		if line, _, _ := strings.Cut(name[:min(len(name), longest)], "\n"); line != name {
			name = line + "..."
		}
		name = `[string "` + name + `"]`
	}
	proto, err := compile(source, name)
	if err != nil {
		return c.results(lua.LNil, lua.LString(err.Error()))
	}
	f := c.NewFunctionFromProto(proto)
	f.Env = c.G.Global
	return c.results(f)
}
