package sandbox_test

import (
	"fmt"
	"slices"
	"strings"

	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// This file is all that the comparison with Redis leaves out. docs/comparison.md lists it.

// excluded reports whether a command is never sent.
func excluded(args []string) bool {
	spec, _ := command.Lookup(args)
	if spec == nil {
		return false
	}
	switch spec.Name {
	case "XADD": // after a failed idempotent XADD, Redis counts the producer until its next timer tick
		return slices.Contains(args, lastID)
	case "SETRANGE": // a sandbox limits sizes, and a shared server should not be asked for half a gigabyte
		offset, _ := command.Int(args[2])
		return offset > 1000
	}
	return false
}

// diverges reports whether Redis's own chance, or its other clients, would have a
// say in the outcome. Two backends can still be compared on these.
func diverges(args []string) bool {
	switch args[0] {
	case "SPOP": // taking some members but not all would leave different sets
		count, _ := command.Int(args[len(args)-1])
		return len(args) == 2 || count > 0 && count < 9
	case "PUBSUB": // with no pattern it lists the channels of strangers
		return len(args) == 2 && strings.HasSuffix(command.Upper(args[1]), "CHANNELS")
	}
	return false
}

// divergesWhenPassedOn reports whether Redis passes a command on wrongly. It writes a trim by an approximate ID as one by the ID
// that the first node starts with. So with DELREF or ACKED, which trim inside that node, its replica keeps more than it does.
func divergesWhenPassedOn(args []string) bool {
	has := func(option string) bool {
		return slices.ContainsFunc(args, func(arg string) bool { return command.Option(arg) == option })
	}
	return has("MINID") && has("~") && (has("DELREF") || has("ACKED"))
}

// divergesAmong is diverges for a connection with subscriptions or a transaction.
func divergesAmong(args []string, subscriptions int, queueing bool) bool {
	switch {
	case !strings.HasSuffix(args[0], "SUBSCRIBE"):
		return false
	case len(args) == 1: // Redis leaves all channels in any order
		return subscriptions > 1 || queueing
	default: // Redis's reply to the EXEC would have more elements than it declares
		return len(args) > 2 && queueing
	}
}

// masked writes a reply to a command without what Redis leaves to chance.
func masked(name string, v resp.Value) string {
	const compileError = "ERR Error compiling script"
	switch {
	case strings.HasPrefix(v.Str, compileError): // the rest is in the words of another Lua parser
		return compileError
	case v.IsError() || v.Kind == resp.KindStatus || v.IsNil():
	case name == "MEMORY": // each counts in its own way
		return fmt.Sprint("kind ", v.Kind, ", positive ", v.Int > 0)
	case strings.Contains(name, "RAND"):
		return fmt.Sprint("kind ", v.Kind, ", length ", len(v.Elems))
	case name == "HGETALL" || name == "CONFIG":
		return unordered(v, 2)
	case slices.Contains([]string{"HKEYS", "HVALS", "SMEMBERS", "SDIFF", "SINTER", "SUNION", "SPOP"}, name):
		return unordered(v, 1)
	case name == "PUBSUB" && v.At(1).Kind == resp.KindBulk:
		return unordered(v, 1)
	case strings.HasSuffix(name, "SCAN"):
		return exact(v.At(0)) + unordered(v.At(1), 1)
	case name == "HELLO": // the patch level, the connection's ID and the modules are the server's own
		return exact(resp.Array(v.Field("server"), v.Field("proto"), v.Field("mode"), v.Field("role"), resp.Int(len(v.Elems))))
	case v.At(0).Str == "pmessage": // Redis takes a client's patterns in any order
		return exact(resp.Array(v.Elems[2:]...))
	}
	return exact(v)
}

// farOff, in Unix seconds, is later than any time to live in a mirrored theme ends.
const farOff = 9_000_000_000

// maskedWithoutClock is masked for a sandbox whose clock is not the server's.
func maskedWithoutClock(name string, v resp.Value) string {
	if strings.HasSuffix(name, "TTL") && v.Int > 0 ||
		name == "EXPIRETIME" && v.Int > 0 && v.Int < farOff ||
		name == "PEXPIRETIME" && v.Int > 0 && v.Int < farOff*1000 {
		return "some time"
	}
	return masked(name, v)
}

func unordered(v resp.Value, width int) string {
	var rows []string
	for row := range slices.Chunk(v.Elems, width) {
		rows = append(rows, exact(resp.Array(row...)))
	}
	slices.Sort(rows)
	return fmt.Sprint(v.Kind, v.Text(), rows)
}

// exact writes a reply with its RESP2 kinds.
func exact(v resp.Value) string {
	if v.Kind != resp.KindArray {
		return []string{"nil", "nil-array", "+", "-", ":", "$"}[v.Kind] + v.Text()
	}
	parts := make([]string, len(v.Elems))
	for i, e := range v.Elems {
		parts[i] = exact(e)
	}
	return "[" + strings.Join(parts, " ") + "]"
}
