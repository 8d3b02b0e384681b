package sandbox

import (
	"fmt"
	"strings"
	"time"

	"github.com/acklab/acklab/sim/internal/redis/command"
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

// What a sandbox adds to the limits of package script.
const (
	// MaxScripts is how many scripts are cached. Redis keeps as many of EVAL's.
	MaxScripts = 500
	// MaxScriptBytes is the most source in the cache.
	MaxScriptBytes = 8 << 20
	// MaxScriptTime is the most real time for the scripts of one command or
	// transaction. No count of calls could bound that on a distant server.
	MaxScriptTime = 2 * time.Second
)

// What things count for beside their text.
const (
	elementBytes  = 16
	pendingBytes  = 192
	producedBytes = 96 // a producer or a message that an idempotent XADD remembers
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

func checkArguments(spec *command.Spec, args []string) resp.Value {
	if len(args) > MaxArguments {
		return overLimit("a command may have", MaxArguments, "arguments")
	}
	if spec.Name == "COMMAND" && len(args) > MaxNames {
		return overLimit("COMMAND may have", MaxNames, "arguments")
	}
	longest := longestOf(args)
	if longest > MaxArgument {
		return overLimit("an argument may have", MaxArgument, "bytes")
	}
	if longest > MaxName && longestOf(names(spec, args)) > MaxName {
		return overLimit("a channel, a pattern, a name or a watched key may have", MaxName, "bytes")
	}
	return resp.Nil
}

// names returns the arguments that MaxName applies to.
func names(spec *command.Spec, args []string) []string {
	switch spec.Name {
	case "SUBSCRIBE", "PSUBSCRIBE", "SSUBSCRIBE", "PUBSUB", "KEYS", "SCAN", "WATCH", "CLIENT", "HELLO":
		return args[1:]
	case "HSCAN", "SSCAN", "ZSCAN":
		return args[2:]
	case "PUBLISH", "SPUBLISH":
		return args[1:2]
	}
	who, _ := consumerOf(spec, args)
	return []string{who.name}
}

func longestOf(args []string) int64 {
	longest := 0
	for _, arg := range args {
		longest = max(longest, len(arg))
	}
	return int64(longest)
}

// admit refuses a command that could store or read too much. Sizes are running
// overestimates, so before it refuses it measures them.
func (s *Sandbox) admit(spec *command.Spec, args []string) resp.Value {
	if s.excess(spec, args).IsError() {
		s.measure()
		return s.excess(spec, args)
	}
	return resp.Nil
}

func (s *Sandbox) excess(spec *command.Spec, args []string) resp.Value {
	positions := spec.Keys(args)
	switch spec.Name {
	case "XREADGROUP", "XCLAIM", "XAUTOCLAIM", "XNACK",
		"RENAME", "RENAMENX", "LMOVE", "BLMOVE", "RPOPLPUSH", "BRPOPLPUSH", "SMOVE":
		if s.bytes > 2*MaxBytes {
			return errFull
		}
	}
	if spec.Is(command.Grows) && s.bytes+s.growth(spec, args, positions) > MaxBytes {
		return errFull
	}
	if s.reading(spec, args, positions) > MaxReply {
		return errReplyLimit
	}
	return resp.Nil
}

// growth returns the most that a command's arguments or sources can add to a key.
func (s *Sandbox) growth(spec *command.Spec, args []string, positions []int) int64 {
	if !spec.Is(command.Grows) {
		return 0
	}
	bytes := argumentBytes(args)
	for _, i := range positions {
		if s.keys[args[i]] == nil {
			bytes += keyBytes("")
		}
	}
	switch {
	case spec.Name == "SETRANGE":
		offset, _ := command.Int(args[2])
		bytes += min(max(offset, 0), MaxBytes)
	case spec.Name == "COPY":
		bytes += s.sizeOf(args, positions[:1])
	case spec.Is(command.FirstKey):
		bytes += s.sizeOf(args, positions[1:])
	}
	return bytes
}

// received returns what a write added to a key that only its reply shows.
func received(spec *command.Spec, args []string, reply resp.Value) int64 {
	var pending int
	switch spec.Name {
	case "XREADGROUP":
		for _, stream := range reply.Elems {
			pending += len(stream.At(1).Elems)
		}
	case "XCLAIM":
		pending = len(reply.Elems)
	case "XAUTOCLAIM":
		pending = len(reply.At(1).Elems)
	case "XNACK":
		pending = int(reply.Int)
	case "LMOVE", "RPOPLPUSH", "INCRBYFLOAT", "HINCRBYFLOAT":
		return replyBytes(reply)
	case "SMOVE":
		return argumentBytes(args[3:])
	default:
		return 0
	}
	who, _ := consumerOf(spec, args)
	return int64(pending) * (pendingBytes + int64(len(who.name)))
}

// largestElement returns the most that a write can have put in one entry or field.
func largestElement(spec *command.Spec, args []string, reply resp.Value) int64 {
	if spec.Name == "XADD" {
		return argumentBytes(args)
	}
	return max(longestOf(args), int64(len(reply.Str)))
}

// reading returns the most that a command can read, if naming the same thing
// many times could make that more than the sandbox holds.
func (s *Sandbox) reading(spec *command.Spec, args []string, positions []int) int64 {
	switch spec.Name {
	case "HMGET", "XCLAIM":
		if k := s.keys[args[1]]; k != nil {
			return k.largest * int64(len(args))
		}
	case "DEL", "UNLINK", "EXISTS", "TOUCH":
	default:
		if len(positions) > 1 {
			return s.sizeOf(args, positions)
		}
	}
	return 0
}

func (s *Sandbox) sizeOf(args []string, positions []int) (bytes int64) {
	for _, i := range positions {
		if k := s.keys[args[i]]; k != nil {
			bytes += k.bytes
		}
	}
	return bytes
}

func (s *Sandbox) charge(k *key, bytes int64) {
	k.bytes += bytes
	s.bytes += bytes
}

// measure reads the size of each key that has changed since it was last measured.
func (s *Sandbox) measure() {
	for name, k := range s.keys {
		if !k.measured {
			s.charge(k, keyBytes(name)+s.valueBytes(k)-k.bytes)
			k.measured = true
		}
	}
	s.measuredBytes = s.bytes
}

func (s *Sandbox) valueBytes(k *key) int64 {
	switch k.kind {
	case "string":
		return s.call("STRLEN", k.name).Int
	case "list":
		return replyBytes(s.call("LRANGE", k.name, "0", "-1"))
	case "stream":
		info := s.call("XINFO", "STREAM", k.name, "FULL", "COUNT", "0")
		return replyBytes(info) + producedBytes*(info.Field("pids-tracked").Int+info.Field("iids-tracked").Int)
	default:
		table, _ := s.members(strings.ToUpper(k.kind), k.name)
		var bytes int64
		for _, row := range table {
			bytes += replyBytes(resp.Array(row...)) - elementBytes
		}
		return bytes
	}
}

func keyBytes(name string) int64 { return int64(len(name)) + 16*elementBytes }

func argumentBytes(args []string) int64 {
	bytes := int64(len(args)) * elementBytes
	for _, arg := range args {
		bytes += int64(len(arg))
	}
	return bytes
}

func replyBytes(v resp.Value) int64 {
	bytes := elementBytes + int64(len(v.Str))
	for _, e := range v.Elems {
		bytes += replyBytes(e)
	}
	return bytes
}
