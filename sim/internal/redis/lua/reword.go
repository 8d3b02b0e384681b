package lua

import (
	"regexp"
	"sync"

	lua "github.com/yuin/gopher-lua"
)

type rewording struct {
	from *regexp.Regexp
	to   string
}

var rewordings = sync.OnceValue(func() []rewording {
	re := regexp.MustCompile
	all := []rewording{
		// The key may be a table, which would show its address.
		{re(`attempt to index a non-table object\((\w+)\) with key '(?s:.*)'$`), "attempt to index a $1 value"},
		{re(`attempt to call a non-function object$`), "attempt to call a value that is not a function"},
		{re(`lua callstack overflow$`), "stack overflow"},
		{re(`registry overflow$`), "stack overflow"},
		{re(`for statement init must`), "'for' initial value must"},
		{re(`for statement (limit|step) must`), "'for' $1 must"},
		{re(`^.*can not yield from outside of a coroutine$`), "attempt to yield across metamethod/C-call boundary"},
	}
	for _, kind := range []string{"nil", "boolean", "table", "function"} {
		all = append(all, rewording{re("attempt to compare " + kind + " with " + kind + "$"), "attempt to compare two " + kind + " values"})
	}
	return all
})

// reword puts an error of gopher-lua's machine in Lua's words, if unwind has not.
func reword(thrown lua.LValue) lua.LValue {
	if text, ok := thrown.(lua.LString); ok {
		for _, r := range rewordings() {
			if r.from.MatchString(string(text)) {
				return lua.LString(r.from.ReplaceAllString(string(text), r.to))
			}
		}
	}
	return thrown
}
