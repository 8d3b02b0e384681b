package lua

import lua "github.com/yuin/gopher-lua"

func pcall(c call) int {
	c.anyArg(1)
	thrown := protect(c)
	if thrown == nil {
		return c.GetTop()
	}
	// Redis's pcall gives the text of an error from redis.call.
	if t, ok := thrown.(*lua.LTable); ok && lua.LVCanConvToString(t.RawGetString("err")) {
		thrown = t.RawGetString("err")
	}
	return c.results(lua.LFalse, thrown)
}

func xpcall(c call) int {
	handler := c.anyArg(2)
	c.SetTop(1)
	thrown := protect(c)
	if thrown == nil {
		return c.GetTop()
	}
	c.results(handler, thrown)
	if protect(c) != nil {
		return c.results(lua.LFalse, lua.LString("error in error handling"))
	}
	return c.results(lua.LFalse, c.Get(2))
}

// protect calls c's first argument with the others, and replaces them all with
// true and the results, or else removes them and returns what was thrown.
//
// The call gets a thread of its own, because an error makes gopher-lua close
// every upvalue in the thread, which would part the caller's closures from its locals.
func protect(c call) (thrown lua.LValue) {
	if f := c.Get(1); f.Type() != lua.LTFunction && c.GetMetaField(f, "__call").Type() != lua.LTFunction {
		c.SetTop(0)
		return lua.LString(attempt(calling, "", f))
	}
	r := c.run()
	defer r.nest(c)()
	var thread *lua.LState
	if last := len(r.spare) - 1; last >= 0 {
		thread, r.spare = r.spare[last], r.spare[:last]
	} else {
		thread, _ = c.NewThread()
		thread.SetContext(r)
	}
	c.XMoveTo(thread, c.GetTop())
	thrown, _ = r.try(thread)
	if thrown == nil {
		c.Push(lua.LTrue)
		thread.XMoveTo(c.LState, thread.GetTop())
		r.spare = append(r.spare, thread)
	}
	return thrown
}

// nest counts a move to another thread, and returns what to do on coming back.
func (r *run) nest(c call) (leave func()) {
	if r.nesting == maxNesting {
		c.throw(lua.LString("C stack overflow"))
	}
	r.nesting++
	current := c.G.CurrentThread
	return func() {
		r.nesting--
		c.G.CurrentThread = current
	}
}

// coroutineLibrary wraps gopher-lua's, whose coroutines would not count their steps.
func coroutineLibrary(stock *lua.LTable) functions {
	original := func(name string) lua.LGFunction { return stock.RawGetString(name).(*lua.LFunction).GFunction }
	create := func(c call) int {
		if f, ok := c.Get(1).(*lua.LFunction); !ok || f.IsG {
			return c.badArgument(1, "Lua function expected")
		}
		original("create")(c.LState)
		c.ToThread(-1).SetContext(c.run())
		return 1
	}
	// resume leaves its results at the top of the stack.
	resume := func(c call) int {
		if state := status(c); state != "suspended" {
			return c.results(lua.LFalse, lua.LString("cannot resume "+state+" coroutine"))
		}
		defer c.run().nest(c)()
		c.run().resumed = c.ToThread(1)
		count := original("resume")(c.LState)
		if c.Get(-count) == lua.LFalse {
			c.Replace(-1, reword(c.Get(-1)))
		}
		return count
	}
	return functions{
		"create": create,
		"resume": resume,
		"running": func(c call) int {
			if c.G.CurrentThread == c.G.MainThread {
				return c.results(lua.LNil)
			}
			return c.results(c.G.CurrentThread)
		},
		"status": func(c call) int { return c.text(status(c)) },
		"wrap": func(c call) int {
			create(c)
			thread := c.Get(-1)
			return c.results(function(func(c call) int {
				c.Insert(thread, 1)
				count := resume(c)
				if c.Get(-count) == lua.LTrue {
					return count - 1
				}
				if text, ok := toText(c.Get(-1)); ok {
					return c.fail("%s", text)
				}
				return c.throw(c.Get(-1))
			}).named("?"))
		},
		"yield": func(c call) int { return original("yield")(c.LState) },
	}
}

func status(c call) string {
	thread, ok := c.Get(1).(*lua.LState)
	switch {
	case !ok:
		c.badArgument(1, "coroutine expected")
	case thread.Dead:
		return "dead"
	case thread == c.G.CurrentThread:
		return "running"
	case thread.Parent != nil:
		return "normal"
	}
	return "suspended"
}
