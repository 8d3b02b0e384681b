package lua

import (
	"maps"
	"slices"

	lua "github.com/yuin/gopher-lua"
)

const readOnlyError = "Attempt to modify a readonly table"

// environment is what scripts find in their globals. A child builds it once,
// and its scripts share it, so every table in it is frozen.
type environment struct {
	globals    *lua.LTable // the contents of root
	root       *lua.LTable
	stringMeta *lua.LTable
}

var shared *environment

func library() *environment {
	if shared == nil {
		shared = newEnvironment()
	}
	return shared
}

func newEnvironment() *environment {
	// gopher-lua fills a table's array up to any whole key below this.
	lua.MaxArrayIndex = 1 << 22

	stock := lua.NewState(lua.Options{SkipOpenLibs: true})
	lua.OpenCoroutine(stock)
	globals := baseLibrary().table()
	e := &environment{globals: globals, root: freeze(globals)}
	globals.RawSetString("_G", e.root)
	globals.RawSetString("_VERSION", lua.LString("Lua 5.1"))
	modules := map[string]*lua.LTable{
		"bit":       bitLibrary().table(),
		"cjson":     jsonLibrary(),
		"cmsgpack":  msgpackLibrary().table(),
		"coroutine": coroutineLibrary(stock.GetGlobal("coroutine").(*lua.LTable)).table(),
		"math":      mathLibrary(),
		"os":        functions{"clock": clock}.table(),
		"redis":     redisLibrary(),
		"string":    stringLibrary().table(),
		"struct":    structLibrary().table(),
		"table":     tableLibrary().table(),
	}
	for _, name := range sortedKeys(modules) {
		globals.RawSetString(name, freeze(modules[name]))
	}

	// Lookups that miss the globals go on to a table that pairs(_G) does not show.
	hidden := functions{concatName: concat}.table()
	hidden.Metatable = functions{"__index": missingGlobal}.table()
	globals.Metatable = indexing(hidden)
	e.root.Metatable.(*lua.LTable).RawSetString("__metatable", freeze(newTable(0, 0)))

	e.stringMeta = numeralArithmetic().table()
	e.stringMeta.RawSetString("__index", modules["string"])
	e.stringMeta.RawSetString("__metatable", freeze(indexing(globals.RawGetString("string"))))
	return e
}

func (e *environment) install(state *lua.LState, keys, args lua.LValue) {
	e.globals.RawSetString("KEYS", keys)
	e.globals.RawSetString("ARGV", args)
	state.Env, state.G.Global = e.root, e.root
	state.SetMetatable(lua.LString(""), e.stringMeta)
}

// frozen maps each read-only table, which is empty, to what it appears to hold.
var frozen = map[*lua.LTable]*lua.LTable{}

func freeze(t *lua.LTable) *lua.LTable {
	meta := indexing(t)
	meta.RawSetString("__newindex", function(func(c call) int { return c.fail(readOnlyError) }).named("?"))
	front := newTable(0, 0)
	front.Metatable = meta
	frozen[front] = t
	return front
}

func contents(t *lua.LTable) *lua.LTable {
	if t.Metatable != lua.LNil && frozen[t] != nil {
		return frozen[t]
	}
	return t
}

func indexing(t lua.LValue) *lua.LTable {
	meta := newTable(0, 3)
	meta.RawSetString("__index", t)
	return meta
}

func missingGlobal(c call) int {
	name, ok := toText(c.Get(2))
	if !ok {
		return c.fail("Second argument to luaProtectedTableError must be a string or number")
	}
	return c.fail("Script attempted to access nonexistent global variable '%s'", name)
}

// clock counts a step as 10 ns.
func clock(c call) int { return c.number(float64(c.run().steps) / 1e8) }

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
