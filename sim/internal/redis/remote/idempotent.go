package remote

import (
	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
	"github.com/acklab/acklab/sim/internal/redis/stream"
)

// Redis gives an idempotent XADD an ID from its own clock, and forgets the message
// by that clock too. So the store finds duplicates itself, and sends a plain XADD.

func (s *Server) hasIdempotentAdd() bool { return s.major > 8 || s.major == 8 && s.minor >= 6 }

func (st *store) producersOf(key string) *stream.Producers {
	if st.producers[key] == nil {
		st.producers[key] = stream.NewProducers()
	}
	return st.producers[key]
}

func (st *store) addOnce(add stream.Idempotent) resp.Value {
	key := add.Plain[1]
	if known := st.producers[key]; known != nil {
		if id, duplicate := known.Recall(st.now, add); duplicate {
			return resp.Bulk(id)
		}
	}
	reply := st.addPlain(add.Plain)
	if reply.Kind == resp.KindBulk {
		st.producersOf(key).Remember(add, reply.Str)
	}
	return reply
}

// followProducers keeps each stream's producers in step with a command that has succeeded.
func (st *store) followProducers(spec *command.Spec, args []string, reply resp.Value) {
	switch spec.Name {
	case "XCFGSET":
		st.producersOf(args[1]).Configure(args)
	case "RENAME", "RENAMENX", "COPY":
		if reply.Kind == resp.KindInt && reply.Int == 0 {
			return
		}
		source := st.producers[args[1]]
		delete(st.producers, args[2])
		if source == nil {
			return
		}
		if spec.Name != "COPY" {
			delete(st.producers, args[1])
		}
		st.producers[args[2]] = source.Clone()
	default:
		if !spec.Is(command.Removes) {
			return
		}
		for _, i := range spec.Keys(args) {
			if st.producers[args[i]] != nil && st.call("TYPE", args[i]).Str != "stream" {
				delete(st.producers, args[i])
			}
		}
	}
}

// countProducers puts the store's own figures into a reply to XINFO STREAM.
func (st *store) countProducers(key string, info resp.Value) {
	known := st.producers[key]
	if known == nil {
		return
	}
	counters := known.Counters(st.now)
	for i := 0; i+1 < len(info.Elems); i += 2 {
		if count, ok := counters[info.Elems[i].Str]; ok {
			info.Elems[i+1].Int = count
		}
	}
}
