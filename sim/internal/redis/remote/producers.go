package remote

import (
	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
	"github.com/acklab/acklab/sim/internal/redis/stream"
)

// producerTable has the idempotent producers of the streams that have any, by key.
//
// Redis gives an idempotent XADD an ID from its own clock, and forgets the message
// by that clock too. So the store finds duplicates itself, and sends a plain XADD.
type producerTable map[string]*stream.Producers

// of makes a record if there is none.
func (t producerTable) of(key string) *stream.Producers {
	if t[key] == nil {
		t[key] = stream.NewProducers()
	}
	return t[key]
}

// follow keeps each stream's producers in step with a command that has succeeded.
func (t producerTable) follow(conn *storeConn, spec *command.Spec, args []string, reply resp.Value) {
	switch spec.Name {
	case "XCFGSET":
		t.of(args[1]).Configure(args)
	case "RENAME", "RENAMENX", "COPY":
		if didNothing(reply) {
			return
		}
		source := t[args[1]]
		delete(t, args[2])
		if source == nil {
			return
		}
		if spec.Name != "COPY" {
			delete(t, args[1])
		}
		t[args[2]] = source.Clone()
	default:
		if !spec.Is(command.Removes) {
			return
		}
		for _, i := range spec.Keys(args) {
			if t[args[i]] != nil && conn.call("TYPE", args[i]).Str != "stream" {
				delete(t, args[i])
			}
		}
	}
}

// setCounters puts the store's own figures into a reply to XINFO STREAM.
func (t producerTable) setCounters(now int64, key string, info resp.Value) {
	known := t[key]
	if known == nil {
		return
	}
	counters := known.Counters(now)
	for i := 0; i+1 < len(info.Elems); i += 2 {
		if count, ok := counters[info.Elems[i].Str]; ok {
			info.Elems[i+1].Int = count
		}
	}
}
