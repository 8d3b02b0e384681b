package lua

import (
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

func redisLibrary() *lua.LTable {
	t := functions{
		"acl_check_cmd":      checkCommand,
		"breakpoint":         func(c call) int { return c.results(lua.LFalse) },
		"call":               redisCall,
		"debug":              func(call) int { return 0 },
		"error_reply":        errorReply,
		"log":                redisLog,
		"pcall":              func(c call) int { return c.results(toLua(send(c))) },
		"replicate_commands": func(c call) int { return c.results(lua.LTrue) },
		"set_repl":           setReplication,
		"setresp":            setProtocol,
		"sha1hex":            redisSHA1,
		"status_reply":       statusReply,
	}.table()
	constants := map[string]lua.LNumber{
		"LOG_DEBUG": 0, "LOG_VERBOSE": 1, "LOG_NOTICE": 2, "LOG_WARNING": 3,
		"REPL_NONE": 0, "REPL_AOF": 1, "REPL_SLAVE": 2, "REPL_REPLICA": 2, "REPL_ALL": 3,
		"REDIS_VERSION_NUM": 0x080800,
	}
	for _, name := range sortedKeys(constants) {
		t.RawSetString(name, constants[name])
	}
	t.RawSetString("REDIS_VERSION", lua.LString("8.8.0"))
	return t
}

func redisCall(c call) int {
	reply := send(c)
	if reply.IsError() {
		return c.throw(toLua(reply))
	}
	return c.results(toLua(reply))
}

func send(c call) resp.Value {
	r := c.run()
	r.calls++
	if r.calls > MaxCalls || r.halt != nil {
		c.stop(limit("a script may send at most %d commands", MaxCalls))
	}
	words := commandOf(c)
	if words.IsError() {
		return words
	}
	return r.send(words)
}

// commandOf returns the arguments as an array of strings, or an error.
func commandOf(c call) resp.Value {
	if c.GetTop() == 0 {
		return resp.Error("ERR Please specify at least one argument for this redis lib call")
	}
	words, size := make([]resp.Value, c.GetTop()), 0
	for i := range words {
		switch v := c.Get(i + 1).(type) {
		case lua.LString:
			words[i] = resp.Bulk(string(v))
		case lua.LNumber:
			words[i] = resp.Bulk(formatArgument(float64(v)))
		default:
			return resp.Error("ERR Lua redis lib command arguments must be strings or integers")
		}
		size += elementBytes + len(words[i].Str)
		if size > MaxReply {
			c.stop(limit("a script may send at most %d MiB in one command", MaxReply>>20))
		}
	}
	return resp.Array(words...)
}

func redisError(c call, text string) int { return c.throw(tableWith("err", "ERR "+text)) }

// checkCommand allows every command that a sandbox offers, since it has no ACL.
func checkCommand(c call) int {
	words := commandOf(c)
	if words.IsError() {
		return c.throw(toLua(words))
	}
	if !command.Known(words.At(0).Str) {
		return redisError(c, "Invalid command passed to redis.acl_check_cmd()")
	}
	return c.results(lua.LTrue)
}

func errorReply(c call) int {
	if c.GetTop() != 1 || c.Get(1).Type() != lua.LTString {
		return c.results(tableWith("err", "ERR wrong number or type of arguments"))
	}
	code, text, ok := strings.Cut(strings.TrimPrefix(cString(c.stringArg(1)), "-"), " ")
	if !ok {
		code, text = "ERR", code
	}
	return c.results(tableWith("err", code+" "+strings.Trim(text, "\r\n")))
}

func statusReply(c call) int {
	if c.GetTop() != 1 || c.Get(1).Type() != lua.LTString {
		return c.results(tableWith("err", "ERR wrong number or type of arguments"))
	}
	return c.results(tableWith("ok", c.stringArg(1)))
}

func redisSHA1(c call) int {
	if c.GetTop() != 1 {
		return redisError(c, "wrong number of arguments")
	}
	text, _ := toText(c.Get(1))
	return c.text(sha1Hex(text))
}

// redisLog only checks its arguments: a sandbox has no log.
func redisLog(c call) int {
	level, ok := toNumber(c.Get(1))
	switch {
	case c.GetTop() < 2:
		return redisError(c, "redis.log() requires two arguments or more.")
	case !ok:
		return redisError(c, "First argument must be a number (log level).")
	case truncate(level) < 0 || truncate(level) > 3:
		return redisError(c, "Invalid log level.")
	}
	return 0
}

// setReplication only checks its argument: a sandbox has no replica.
func setReplication(c call) int {
	flags, _ := toNumber(c.Get(1))
	switch {
	case c.GetTop() != 1:
		return redisError(c, "redis.set_repl() requires one argument.")
	case truncate(flags)&^3 != 0:
		return redisError(c, "Invalid replication flags. Use REPL_AOF, REPL_REPLICA, REPL_ALL or REPL_NONE.")
	}
	return 0
}

// setProtocol refuses 3, since giving RESP2 shapes in its place would be untrue.
func setProtocol(c call) int {
	version, _ := toNumber(c.Get(1))
	switch {
	case c.GetTop() != 1:
		return redisError(c, "redis.setresp() requires one argument.")
	case truncate(version) == 3:
		return redisError(c, "redis.setresp(3) is not available in acklab: scripts get RESP2 replies here.")
	case truncate(version) != 2:
		return redisError(c, "RESP version must be 2 or 3.")
	}
	return 0
}
