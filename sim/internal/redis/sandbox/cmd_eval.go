package sandbox

import (
	"strings"

	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/lua"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

var errNoScript = resp.Error("NOSCRIPT No matching script. Please use EVAL.")

func eval(c *Conn, r request) resp.Value {
	const shaLength = 40
	s, bySHA := c.sandbox, strings.HasPrefix(r.spec.Name, "EVALSHA")
	operands := r.args[3:]
	keyCount, ok := command.Int(r.args[2])
	switch {
	case bySHA && len(r.args[1]) != shaLength:
		return errNoScript
	case !ok:
		return errInteger
	case keyCount > int64(len(operands)):
		return resp.Error("ERR Number of keys can't be greater than number of args")
	case keyCount < 0:
		return resp.Error("ERR Number of keys can't be negative")
	}
	source := r.args[1]
	if bySHA {
		if source, ok = s.luaCache.use(r.args[1]); !ok {
			return errNoScript
		}
	} else if sha := loadScript(c, source); sha.IsError() {
		return sha
	}
	flags := lua.FlagsOf(source)
	client := luaClient{conn: c, readOnly: strings.HasSuffix(r.spec.Name, "_RO"), mayGrow: flags.Declared}
	if client.readOnly && flags.Declared && !flags.NoWrites {
		return resp.Error("ERR Can not execute a script with write flag using *_ro command.")
	}
	return client.runOrReplay(func() (resp.Value, error) {
		return lua.Run(s.Context, source, operands[:keyCount], operands[keyCount:], client.call)
	})
}

// loadScript returns the SHA1 under which a Lua script is now cached, or why it does not compile.
func loadScript(c *Conn, source string) resp.Value {
	s, sha := c.sandbox, digest(source)
	if _, cached := s.luaCache.use(sha); !cached {
		client := luaClient{conn: c}
		refusal := client.runOrReplay(func() (resp.Value, error) { return lua.Compile(s.Context, source) })
		if refusal.IsError() {
			return refusal
		}
		s.luaCache.add(sha, source)
	}
	return resp.Bulk(sha)
}

func manageScripts(c *Conn, r request) resp.Value {
	cache, args := &c.sandbox.luaCache, r.args[2:]
	switch r.spec.Sub {
	case "LOAD":
		return loadScript(c, args[0])
	case "EXISTS":
		found := make([]resp.Value, len(args))
		for i, sha := range args {
			found[i] = resp.Int(0)
			if cache.has(sha) {
				found[i] = resp.Int(1)
			}
		}
		return resp.Array(found...)
	case "FLUSH":
		if !isFlushMode(args) {
			return resp.Error("ERR SCRIPT FLUSH only support SYNC|ASYNC option")
		}
		*cache = luaCache{}
		return resp.OK
	default: // KILL: a Lua script has ended before the sandbox reads another command
		return resp.Error("NOTBUSY No scripts in execution right now.")
	}
}

// isFlushMode reports whether options are SYNC, ASYNC or none.
func isFlushMode(options []string) bool {
	if len(options) != 1 {
		return len(options) == 0
	}
	mode := command.Option(options[0])
	return mode == "SYNC" || mode == "ASYNC"
}
