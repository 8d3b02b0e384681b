package sandbox

import (
	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// What things count for beside their text.
const (
	elementBytes  = 16
	pendingBytes  = 192
	producedBytes = 96 // a producer or a message that an idempotent XADD remembers
)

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

func longestOf(args []string) int64 {
	longest := 0
	for _, arg := range args {
		longest = max(longest, len(arg))
	}
	return int64(longest)
}

// mostGrowth returns the most that a command's arguments or sources can add to a key.
// positions are those of its keys.
func mostGrowth(keys *keyTable, r request, positions []int) int64 {
	if !r.spec.Is(command.Grows) {
		return 0
	}
	bytes := argumentBytes(r.args)
	for _, i := range positions {
		if !keys.has(r.args[i]) {
			bytes += keyBytes("")
		}
	}
	switch {
	case r.spec.Name == "SETRANGE":
		offset, _ := command.Int(r.args[2])
		bytes += min(max(offset, 0), MaxBytes)
	case r.spec.Name == "COPY":
		bytes += keys.sizeOf(r.args, positions[:1])
	case r.spec.Is(command.FirstKey):
		bytes += keys.sizeOf(r.args, positions[1:])
	}
	return bytes
}

// mostRead returns the most that a command can read, if naming the same thing
// many times could make that more than the sandbox holds.
func mostRead(keys *keyTable, r request, positions []int) int64 {
	switch r.spec.Name {
	case "HMGET", "XCLAIM":
		if k := keys.get(r.args[1]); k != nil {
			return k.largest * int64(len(r.args))
		}
	case "DEL", "UNLINK", "EXISTS", "TOUCH":
	default:
		if len(positions) > 1 {
			return keys.sizeOf(r.args, positions)
		}
	}
	return 0
}

// growthInReply returns what a write added to a key that only its reply shows.
func growthInReply(r request, reply resp.Value) int64 {
	var pending int
	switch r.spec.Name {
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
		return argumentBytes(r.args[3:])
	default:
		return 0
	}
	who, _ := r.consumer()
	return int64(pending) * (pendingBytes + int64(len(who.name)))
}

// largestElement returns the most that a write can have put in one entry or field.
func largestElement(r request, reply resp.Value) int64 {
	if r.spec.Name == "XADD" {
		return argumentBytes(r.args)
	}
	return max(longestOf(r.args), int64(len(reply.Str)))
}
