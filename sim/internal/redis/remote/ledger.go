package remote

import (
	"maps"

	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// ledger holds the virtual times of one stream's groups, by name. Only the
// server knows what is pending and on whom, so a stale record does no harm: it
// is overwritten before it can matter again.
type ledger map[string]*group

type group struct {
	deliveries map[string]delivery // by entry ID
	consumers  map[string]consumer
}

type delivery struct {
	at   int64
	turn uint64 // orders those of one millisecond
}

type consumer struct {
	seen   int64 // its last attempt to read or claim
	active int64 // its last success
}

func (st *store) group(key, name string) *group {
	if g := st.streams[key][name]; g != nil {
		return g
	}
	return &group{} // the server is about to say that there is no such group
}

func (st *store) deliver(g *group, id string, at int64) {
	if g.deliveries == nil {
		g.deliveries = map[string]delivery{}
	}
	st.turns++
	g.deliveries[id] = delivery{at, st.turns}
}

func (st *store) visit(g *group, name string, active bool) {
	if g.consumers == nil {
		g.consumers = map[string]consumer{}
	}
	c := g.consumers[name]
	c.seen = st.now
	if active {
		c.active = st.now
	}
	g.consumers[name] = c
}

func (st *store) idle(g *group, id string) int64 { return st.now - g.deliveries[id].at }

// follow keeps the ledgers in step with a command that has succeeded.
func (st *store) follow(spec *command.Spec, args []string, reply resp.Value) {
	switch spec.Name {
	case "XGROUP":
		st.followGroup(spec.Sub, args, reply)
	case "XACK", "XACKDEL":
		g := st.group(args[1], args[2])
		ids := args[3:]
		if spec.Name == "XACKDEL" {
			ids = ackedIDs(ids, len(reply.Elems))
		}
		for _, id := range ids {
			delete(g.deliveries, id)
		}
	case "DEL", "UNLINK":
		for _, key := range args[1:] {
			delete(st.streams, key)
		}
	case "RENAME", "RENAMENX", "COPY":
		if reply.Kind == resp.KindInt && reply.Int == 0 {
			return
		}
		l := st.streams[args[1]]
		if spec.Name == "COPY" {
			l = l.clone()
		} else {
			delete(st.streams, args[1])
		}
		st.streams[args[2]] = l
	}
}

// ackedIDs returns the n IDs among XACKDEL's options.
func ackedIDs(options []string, n int) []string {
	for i := len(options) - n - 2; i >= 0; i-- {
		if command.Option(options[i]) == "IDS" {
			return options[i+2 : i+2+n]
		}
	}
	return nil
}

func (st *store) followGroup(sub string, args []string, reply resp.Value) {
	switch sub {
	case "CREATE":
		if st.streams[args[2]] == nil {
			st.streams[args[2]] = ledger{}
		}
		st.streams[args[2]][args[3]] = &group{}
	case "DESTROY":
		delete(st.streams[args[2]], args[3])
	case "CREATECONSUMER":
		if reply.Int == 1 {
			st.visit(st.group(args[2], args[3]), args[4], false)
		}
	case "DELCONSUMER":
		delete(st.group(args[2], args[3]).consumers, args[4])
	}
}

func (l ledger) clone() ledger {
	copied := ledger{}
	for name, g := range l {
		copied[name] = &group{maps.Clone(g.deliveries), maps.Clone(g.consumers)}
	}
	return copied
}
