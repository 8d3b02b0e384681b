package remote

import (
	"cmp"
	"maps"
	"slices"

	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// timeTable holds the virtual times of consumer groups, by key and then by name. Only the
// server knows what is pending and on whom, so a stale record does no harm: it
// is overwritten before it can matter again.
type timeTable map[string]map[string]*groupTimes

// group returns a throwaway for a group that the server is about to say does not exist.
func (t timeTable) group(key, name string) *groupTimes {
	if g := t[key][name]; g != nil {
		return g
	}
	return &groupTimes{}
}

// follow keeps the table in step with a command that has succeeded.
func (t timeTable) follow(now int64, spec *command.Spec, args []string, reply resp.Value) {
	switch spec.Name {
	case "XGROUP":
		if spec.Sub != "HELP" {
			t.followXgroup(now, spec.Sub, args, reply)
		}
	case "XACK":
		t.group(args[1], args[2]).forget(args[3:])
	case "XACKDEL":
		t.group(args[1], args[2]).forget(ackedIDs(args[3:], len(reply.Elems)))
	case "DEL", "UNLINK":
		for _, key := range args[1:] {
			delete(t, key)
		}
	case "RENAME", "RENAMENX":
		if !didNothing(reply) {
			groups := t[args[1]]
			delete(t, args[1])
			t[args[2]] = groups
		}
	case "COPY":
		if !didNothing(reply) {
			groups := map[string]*groupTimes{}
			for name, g := range t[args[1]] {
				groups[name] = g.clone()
			}
			t[args[2]] = groups
		}
	}
}

func (t timeTable) followXgroup(now int64, sub string, args []string, reply resp.Value) {
	key, name := args[2], args[3]
	switch sub {
	case "CREATE":
		if t[key] == nil {
			t[key] = map[string]*groupTimes{}
		}
		t[key][name] = &groupTimes{}
	case "DESTROY":
		delete(t[key], name)
	case "CREATECONSUMER":
		if reply.Int == 1 {
			t.group(key, name).touchConsumer(args[4], now, false)
		}
	case "DELCONSUMER":
		delete(t.group(key, name).consumers, args[4])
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

// groupTimes says when one group's entries were delivered, and its consumers seen.
type groupTimes struct {
	deliveries map[string]delivery // by entry ID
	consumers  map[string]consumerTimes
	lastSerial uint64
}

type delivery struct {
	at     int64
	serial uint64 // orders those of one millisecond
}

type consumerTimes struct {
	seen   int64 // its last attempt to read or claim
	active int64 // its last success
}

func (g *groupTimes) deliver(id string, at int64) {
	if g.deliveries == nil {
		g.deliveries = map[string]delivery{}
	}
	g.lastSerial++
	g.deliveries[id] = delivery{at, g.lastSerial}
}

// sortDeliveries puts those of each millisecond in the order of their IDs.
func (g *groupTimes) sortDeliveries() {
	ids := slices.SortedFunc(maps.Keys(g.deliveries), func(a, b string) int {
		x, _ := parseID(a)
		y, _ := parseID(b)
		return cmp.Or(cmp.Compare(x.ms, y.ms), cmp.Compare(x.seq, y.seq))
	})
	for _, id := range ids {
		g.deliver(id, g.deliveries[id].at)
	}
}

func (g *groupTimes) forget(ids []string) {
	for _, id := range ids {
		delete(g.deliveries, id)
	}
}

func (g *groupTimes) idle(id string, now int64) int64 { return now - g.deliveries[id].at }

// touchConsumer notes an attempt to read or claim.
func (g *groupTimes) touchConsumer(name string, now int64, succeeded bool) {
	if g.consumers == nil {
		g.consumers = map[string]consumerTimes{}
	}
	c := g.consumers[name]
	c.seen = now
	if succeeded {
		c.active = now
	}
	g.consumers[name] = c
}

func (g *groupTimes) clone() *groupTimes {
	return &groupTimes{maps.Clone(g.deliveries), maps.Clone(g.consumers), g.lastSerial}
}
