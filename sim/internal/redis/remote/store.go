package remote

import (
	"context"
	"crypto/rand"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/redis/go-redis/v9"

	"github.com/acklab/acklab/sim/internal/redis/backend"
	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
	"github.com/acklab/acklab/sim/internal/redis/stream"
)

// store implements backend.Store. Inside it, keys have their prefix.
type store struct {
	server *Server
	id     string
	prefix string

	mu     sync.Mutex // against Server.Close
	err    error      // the first failure; nothing is sent after it
	closed bool
	trips  int64 // the value that the lease must have

	indexed map[string]bool // names, without the prefix
	pruneAt int
	unsent  [][]string // changes to the index, which go ahead of the next command

	now       int64
	streams   map[string]ledger
	producers map[string]*stream.Producers // of the streams that have any
	turns     uint64

	subscriber    *redis.PubSub // nil while there are no subscriptions
	subscriptions map[backend.Subscription]bool
}

func newStore(s *Server) *store {
	id := strings.ToLower(rand.Text())
	return &store{
		server:        s,
		id:            id,
		prefix:        dataPrefix(id),
		indexed:       map[string]bool{},
		pruneAt:       batch,
		streams:       map[string]ledger{},
		producers:     map[string]*stream.Producers{},
		subscriptions: map[backend.Subscription]bool{},
	}
}

func (st *store) Do(now int64, args []string) (resp.Value, error) {
	st.mu.Lock()
	defer st.mu.Unlock()
	spec, refusal := command.Lookup(args)
	if spec == nil {
		return refusal, st.err
	}
	st.now = now
	st.prune()
	args = slices.Clone(args)
	for _, i := range spec.Keys(args) {
		if spec.Is(command.Grows | command.Removes) {
			st.index(args[i])
		}
		args[i] = st.prefix + args[i]
	}
	reply := st.dispatch(spec, args)
	if st.err != nil {
		return resp.Nil, st.err
	}
	return st.hidePrefix(spec, reply), nil
}

// Version is what the sandbox reports as its own in HELLO and INFO.
func (st *store) Version() string { return st.server.version }

func (st *store) dispatch(spec *command.Spec, args []string) resp.Value {
	switch spec.Name {
	case "XADD":
		return st.xadd(args)
	case "XREAD":
		return st.callWithoutBlocking(args)
	case "XREADGROUP":
		return st.xreadgroup(args)
	case "XCLAIM":
		return st.xclaim(args)
	case "XAUTOCLAIM":
		return st.xautoclaim(args)
	case "XPENDING":
		return st.xpending(args)
	case "XINFO":
		return st.xinfo(spec, args)
	}
	reply := st.call(args...)
	if !reply.IsError() {
		st.follow(spec, args, reply)
		st.followProducers(spec, args, reply)
	}
	return reply
}

func (st *store) hidePrefix(spec *command.Spec, reply resp.Value) resp.Value {
	hide := func(named resp.Value) {
		if len(named.Elems) > 0 {
			named.Elems[0].Str = strings.TrimPrefix(named.Elems[0].Str, st.prefix)
		}
	}
	switch {
	case reply.IsError() && strings.HasPrefix(reply.Str, "ERR unknown command"):
		// The server's own text quotes the arguments, cut off anywhere, even in the prefix.
		return resp.Errorf("ERR unknown command '%s': %s does not have it", spec.Name, st.server.name)
	case reply.IsError():
		return resp.Error(strings.ReplaceAll(reply.Str, st.prefix, ""))
	case spec.Name == "XREAD" || spec.Name == "XREADGROUP":
		for _, read := range reply.Elems {
			hide(read)
		}
	case spec.Name == "LMPOP" || spec.Name == "ZMPOP":
		hide(reply)
	}
	return reply
}

// exchange sends commands in one round trip. If that fails, it sets st.err and
// every reply is an error.
//
// The lease counts round trips, so a server that was flushed, restarted empty
// or went back to an older snapshot has the wrong number.
func (st *store) exchange(commands ...[]string) []resp.Value {
	if st.err == nil {
		own := append([][]string{{"INCR", leaseKey(st.id)}, st.server.renewal(st.id)}, st.unsent...)
		st.unsent = nil
		st.trips++
		replies, err := st.server.send(context.Background(), append(own, commands...)...)
		if err == nil {
			err = st.verify(replies[:len(own)])
		}
		if st.err = err; err == nil {
			return replies[len(own):]
		}
	}
	return slices.Repeat([]resp.Value{resp.Error("ERR " + st.err.Error())}, len(commands))
}

func (st *store) verify(own []resp.Value) error {
	if i := slices.IndexFunc(own, resp.Value.IsError); i >= 0 {
		return st.server.refusal(own[i].Str)
	}
	if own[0].Int != st.trips || own[1].Int != 1 {
		return st.server.outage("this sandbox's data is gone; the server was restarted, flushed or out of reach for too long")
	}
	return nil
}

// exchangeMany is exchange for any number of commands, including none.
func (st *store) exchangeMany(commands [][]string) (replies []resp.Value) {
	for some := range slices.Chunk(commands, batch) {
		replies = append(replies, st.exchange(some...)...)
	}
	return replies
}

func (st *store) call(args ...string) resp.Value { return st.exchange(args)[0] }

// callWithoutBlocking uses a transaction, in which Redis checks BLOCK and then ignores it.
func (st *store) callWithoutBlocking(args []string) resp.Value {
	replies := st.exchange([]string{"MULTI"}, args, []string{"EXEC"})
	if i := slices.IndexFunc(replies, resp.Value.IsError); i >= 0 {
		return replies[i]
	}
	return replies[2].At(0)
}

// index lists a name on the server before a key can be made for it.
func (st *store) index(name string) {
	if !st.indexed[name] {
		st.indexed[name] = true
		st.unsent = append(st.unsent, []string{"SADD", indexKey(st.id), name})
	}
}

// prune forgets the names that have no key, each time the index has doubled.
func (st *store) prune() {
	if len(st.indexed) < st.pruneAt {
		return
	}
	names := slices.Collect(maps.Keys(st.indexed))
	checks := make([][]string, len(names))
	for i, name := range names {
		checks[i] = []string{"EXISTS", st.prefix + name}
	}
	for i, exists := range st.exchangeMany(checks) {
		if exists.Kind == resp.KindInt && exists.Int == 0 {
			delete(st.indexed, names[i])
			delete(st.streams, st.prefix+names[i])
			st.unsent = append(st.unsent, []string{"SREM", indexKey(st.id), names[i]})
		}
	}
	st.pruneAt = max(2*len(st.indexed), batch)
}

// Close tries to remove the keys even after a failure, since the server may be
// back. If it cannot, they are swept once the lease has expired.
func (st *store) Close() error {
	st.mu.Lock()
	defer st.mu.Unlock()
	if st.closed {
		return nil
	}
	st.closed = true
	if st.err == nil {
		st.err = errClosed
	}
	st.server.release(st)
	st.closeSubscriber()
	return st.server.remove(context.Background(), st.id, slices.Collect(maps.Keys(st.indexed)))
}
