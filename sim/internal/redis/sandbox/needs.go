package sandbox

import (
	"strings"

	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/lua"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// needs are what a server must have before it runs a command.
type needs uint8

const (
	needsMemory needs = 1 << iota
	needsReplicas
)

var (
	errOutOfMemory = resp.Error("OOM command not allowed when used memory > 'maxmemory'.")
	errNoReplicas  = resp.Error("NOREPLICAS Not enough good replicas to write.")
)

// lacking returns what a server does not have now.
func lacking(v *Server) (n needs) {
	if v.memory.Now() < v.fullUntil {
		n |= needsMemory
	}
	if v.lacksReplicas() {
		n |= needsReplicas
	}
	return n
}

// refusalFor returns the error for a command that is short of these, or nil.
func refusalFor(short needs) resp.Value {
	switch {
	case short&needsMemory != 0:
		return errOutOfMemory
	case short&needsReplicas != 0:
		return errNoReplicas
	}
	return resp.Nil
}

// refusalOf returns the error with which the server turns a client's command away before it runs or is queued, or nil.
func refusalOf(s *Sandbox, r request) resp.Value {
	lacks := lacking(&s.Server)
	if lacks == 0 {
		return resp.Nil
	}
	all := needsOf(s, r)
	if r.spec.Name == "EXEC" {
		for _, queued := range r.conn.transaction.queue {
			all |= needsOf(s, queued)
		}
	}
	return refusalFor(all & lacks)
}

func needsOf(s *Sandbox, r request) (n needs) {
	if strings.HasPrefix(r.spec.Name, "EVAL") {
		source := r.args[1]
		if strings.HasPrefix(r.spec.Name, "EVALSHA") {
			source = s.luaCache.sources[strings.ToLower(source)]
		}
		return needsOfScript(lua.FlagsOf(source))
	}
	if r.spec.NeedsMemory() {
		n |= needsMemory
	}
	if r.spec.Is(command.Write) && !strings.HasSuffix(r.spec.Name, "PUBLISH") {
		n |= needsReplicas
	}
	return n
}

// needsOfScript returns what is checked before a Lua script starts. One with no #! line is checked command by command.
func needsOfScript(flags lua.Flags) needs {
	switch {
	case !flags.Declared || flags.NoWrites:
		return 0
	case flags.AllowOOM:
		return needsReplicas
	}
	return needsMemory | needsReplicas
}
