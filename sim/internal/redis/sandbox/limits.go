package sandbox

import (
	"fmt"
	"time"

	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// The limits of a sandbox. A command that would pass one gets an error that
// names it, and changes nothing.
const (
	// MaxArgument is the most bytes in one argument.
	MaxArgument = 1 << 20
	// MaxArguments is the most words in one command.
	MaxArguments = 1 << 18
	// MaxName is the most bytes in a channel, a pattern, the name of a consumer or
	// a client, or a watched key. They are matched or repeated many times over.
	MaxName = 512
	// MaxNames is the most subscriptions in a sandbox, and watched keys on a connection.
	MaxNames = 10_000
	// MaxBytes is the most data in a sandbox, counting 16 bytes for each element
	// beside its text. Groups may still read until there is twice as much, so
	// that a full queue can be drained.
	MaxBytes = 64 << 20
	// MaxReply is the most that one command or transaction may read.
	MaxReply = 4 * MaxBytes
	// MaxInbox is the most that a subscriber may leave unread before it is cut
	// off. It is Redis's default too.
	MaxInbox = 32 << 20
)

// What a sandbox adds to the limits of package lua.
const (
	// MaxScripts is how many Lua scripts are cached. Redis keeps as many of EVAL's.
	MaxScripts = 500
	// MaxScriptBytes is the most source in the cache.
	MaxScriptBytes = 8 << 20
	// MaxScriptTime is the most real time for the Lua scripts of one command or
	// transaction. No count of calls could bound that on a distant server.
	MaxScriptTime = 2 * time.Second
)

var (
	errReplyLimit = overLimit("a command or transaction may read", MaxReply, "bytes")
	errFull       = resp.Error("OOM " + limit("a sandbox may hold", MaxBytes, "bytes") + "; delete or trim something")
)

func limit(what string, most int, unit string) string {
	if unit == "bytes" && most >= 1<<20 {
		most, unit = most>>20, "MiB"
	}
	return fmt.Sprintf("acklab limit: %s at most %d %s", what, most, unit)
}

func overLimit(what string, most int, unit string) resp.Value {
	return resp.Error("ERR " + limit(what, most, unit))
}

// checkArguments returns an error if a command passes a limit that does not depend on the data.
func checkArguments(r request) resp.Value {
	args := r.args
	if len(args) > MaxArguments {
		return overLimit("a command may have", MaxArguments, "arguments")
	}
	if (r.spec.Name == "COMMAND" || r.spec.Name == "CONFIG") && len(args) > MaxNames {
		return overLimit(r.spec.Name+" may have", MaxNames, "arguments")
	}
	longest := longestOf(args)
	if longest > MaxArgument {
		return overLimit("an argument may have", MaxArgument, "bytes")
	}
	if longest > MaxName && longestOf(namesIn(r)) > MaxName {
		return overLimit("a channel, a pattern, a name or a watched key may have", MaxName, "bytes")
	}
	return resp.Nil
}

// namesIn returns the arguments that MaxName applies to.
func namesIn(r request) []string {
	args := r.args
	switch r.spec.Name {
	case "SUBSCRIBE", "PSUBSCRIBE", "SSUBSCRIBE", "PUBSUB", "KEYS", "SCAN", "WATCH", "CLIENT", "CONFIG", "HELLO":
		return args[1:]
	case "HSCAN", "SSCAN", "ZSCAN":
		return args[2:]
	case "PUBLISH", "SPUBLISH":
		return args[1:2]
	}
	who, _ := r.consumer()
	return []string{who.name}
}
