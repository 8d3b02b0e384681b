package remote

import (
	"math"
	"strconv"
	"strings"

	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
	"github.com/acklab/acklab/sim/internal/redis/stream"
)

// entryID is a stream entry's ID.
type entryID struct{ ms, seq uint64 }

func (id entryID) String() string {
	return strconv.FormatUint(id.ms, 10) + "-" + strconv.FormatUint(id.seq, 10)
}

// parseID reads an ID as leniently as Redis does.
func parseID(text string) (id entryID, ok bool) {
	const longest = 127
	ms, seq, hasSeq := strings.Cut(command.Option(text), "-")
	id.ms, ok = command.Unsigned(ms)
	if ok && hasSeq {
		id.seq, ok = command.Unsigned(seq)
	}
	return id, ok && len(text) <= longest
}

func (s *streams) xadd(args []string) resp.Value {
	if add, ok := stream.ParseIdempotent(args); ok && s.server.hasIdempotentAdd() {
		return s.addOnce(add)
	}
	return s.addPlain(args)
}

// addPlain puts the ID that Redis would choose at the virtual time in place of `*`.
func (s *streams) addPlain(args []string) resp.Value {
	if at := autoID(args); at > 0 {
		last, _ := parseID(s.conn.call("XINFO", "STREAM", args[1]).Field("last-generated-id").Str)
		switch {
		case last.ms < uint64(s.now):
			args[at] = entryID{uint64(s.now), 0}.String()
		case last.seq < math.MaxUint64:
			args[at] = entryID{last.ms, last.seq + 1}.String()
		case last.ms < math.MaxUint64:
			args[at] = entryID{last.ms + 1, 0}.String()
		}
	}
	return s.conn.call(args...)
}

// autoID returns the position of XADD's `*`, or 0 if there is none to replace.
func autoID(args []string) int {
	for i := 2; i < len(args); i++ {
		switch command.Option(args[i]) {
		case "*":
			return i
		case "NOMKSTREAM", "KEEPREF", "DELREF", "ACKED":
		case "LIMIT":
			i++
		case "MAXLEN", "MINID":
			i++
			if i < len(args) && (args[i] == "~" || args[i] == "=") {
				i++
			}
		default:
			return 0
		}
	}
	return 0
}

func (s *streams) addOnce(add stream.Idempotent) resp.Value {
	key := add.Plain[1]
	if known := s.producers[key]; known != nil {
		if id, duplicate := known.Recall(s.now, add); duplicate {
			return resp.Bulk(id)
		}
	}
	reply := s.addPlain(add.Plain)
	if reply.Kind == resp.KindBulk {
		s.producers.of(key).Remember(add, reply.Str)
	}
	return reply
}
