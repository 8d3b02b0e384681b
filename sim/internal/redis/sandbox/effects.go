package sandbox

import (
	"slices"

	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// effect says who, besides a reader, learns of a change to a key.
type effect uint8

const (
	failsWatch effect = 1 << iota // transactions that watch the key will not run
	wakes                         // blocked commands are tried again

	everything = failsWatch | wakes
)

// keyChange is a change to one key.
type keyChange struct {
	key    string
	effect effect
}

func isIdempotent(arg string) bool {
	if arg == "" || arg[0] != 'I' && arg[0] != 'i' {
		return false
	}
	option := command.Option(arg)
	return option == "IDMP" || option == "IDMPAUTO"
}

// mayHaveChanged reports whether a write with this reply may have changed anything.
func mayHaveChanged(r request, reply resp.Value) bool {
	spec, args := r.spec, r.args
	switch spec.Name {
	case "XAUTOCLAIM":
		return len(reply.At(1).Elems)+len(reply.At(2).Elems) > 0
	case "XACKDEL":
		return slices.ContainsFunc(reply.Elems, func(v resp.Value) bool { return v.Int > 0 })
	case "XDELEX":
		return slices.ContainsFunc(reply.Elems, func(v resp.Value) bool { return v.Int == 1 })
	case "SETRANGE":
		return args[3] != ""
	case "SMOVE":
		return reply.Int > 0 && args[1] != args[2]
	case "GETSET":
		return true
	}
	switch {
	case spec.Is(command.Counts):
		return reply.Int > 0
	case reply.Kind == resp.KindArray:
		return len(reply.Elems) > 0
	default:
		return !reply.IsNil()
	}
}

// writtenKeys returns the keys that a write may have changed.
func writtenKeys(r request, positions []int, reply resp.Value) []string {
	spec, args := r.spec, r.args
	var names []string
	switch {
	case spec.Name == "LMPOP" || spec.Name == "ZMPOP":
		return []string{reply.At(0).Str}
	case spec.Name == "XREADGROUP":
		for _, stream := range reply.Elems {
			if len(stream.At(1).Elems) > 0 {
				names = append(names, stream.At(0).Str)
			}
		}
	case spec.Is(command.FirstKey) || len(positions) == 1:
		return args[positions[0] : positions[0]+1]
	default:
		for _, i := range positions {
			names = append(names, args[i])
		}
	}
	return names
}

// effectOf follows Redis, where WATCH sees a stream's entries but not its
// groups, and moving a group's cursor back wakes nobody.
func effectOf(spec *command.Spec) effect {
	switch spec.Name {
	case "XACK", "XAUTOCLAIM", "XCLAIM", "XNACK", "XREADGROUP", "XSETID", "XCFGSET":
		return 0
	case "XGROUP":
		if spec.Sub == "DESTROY" {
			return wakes
		}
		return 0
	case "XACKDEL", "XDEL", "XDELEX", "XTRIM":
		return failsWatch
	}
	return everything
}
