package remote

import (
	"context"
	"crypto/rand"
	"slices"
	"strings"
	"sync"

	"github.com/acklab/acklab/sim/internal/redis/backend"
	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// store implements backend.Store. Inside it, keys have their prefix.
type store struct {
	server *Server
	id     string
	prefix string

	mu         sync.Mutex // against Server.Close
	closed     bool
	conn       *storeConn
	index      keyIndex
	streams    streams
	subscriber subscriber
}

func newStore(s *Server) *store {
	id := strings.ToLower(rand.Text())
	prefix := dataPrefix(id)
	conn := &storeConn{client: s.client, leaseKey: leaseKey(id), renewal: s.registry.renewal(id)}
	return &store{
		server:     s,
		id:         id,
		prefix:     prefix,
		conn:       conn,
		index:      keyIndex{conn: conn, key: indexKey(id), prefix: prefix, names: map[string]bool{}, pruneAt: batch},
		streams:    streams{conn: conn, server: s.version, times: timeTable{}, producers: producerTable{}},
		subscriber: subscriber{client: s.client, prefix: prefix, subscriptions: map[backend.Subscription]bool{}},
	}
}

func (st *store) Do(now int64, args []string) (resp.Value, error) {
	st.mu.Lock()
	defer st.mu.Unlock()
	spec, refusal := command.Lookup(args)
	if spec == nil {
		return refusal, st.conn.err
	}
	for _, name := range st.index.prune() {
		delete(st.streams.times, st.prefix+name)
	}
	args = slices.Clone(args)
	for _, i := range spec.Keys(args) {
		if spec.Is(command.Grows | command.Removes) {
			st.index.add(args[i])
		}
		args[i] = st.prefix + args[i]
	}
	reply := st.streams.do(now, spec, args)
	if st.conn.err != nil {
		return resp.Nil, st.conn.err
	}
	return st.hidePrefix(spec, reply), nil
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
		return resp.Errorf("ERR unknown command '%s': %s does not have it", spec.Name, st.server.Name())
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

// Version is what the sandbox reports as its own in HELLO and INFO.
func (st *store) Version() string { return st.server.Version() }

// Reload changes only times, and the server has none of those.
func (st *store) Reload(now int64, key string, how backend.Loading) error {
	st.mu.Lock()
	defer st.mu.Unlock()
	for _, g := range st.streams.times[st.prefix+key] {
		if how == backend.FromSnapshot {
			g.sortDeliveries()
			continue
		}
		for name := range g.consumers {
			g.touchConsumer(name, now, true) // the server says which have never been active
		}
	}
	return st.conn.err
}

func (st *store) Listen(sub backend.Subscription, on bool) error {
	st.mu.Lock()
	defer st.mu.Unlock()
	if st.conn.err != nil {
		return st.conn.err
	}
	if err := st.subscriber.listen(context.Background(), sub, on); err != nil {
		st.conn.fail(st.server.client.unavailable(err))
	}
	return st.conn.err
}

func (st *store) Publish(channel, payload string) ([]backend.Subscription, error) {
	st.mu.Lock()
	defer st.mu.Unlock()
	// Only who hears it matters to the caller, so a huge payload with many hearers can be cut short.
	payload = payload[:min(len(payload), st.subscriber.largestPayload())]
	if reply := st.conn.call("PUBLISH", st.prefix+channel, payload); reply.IsError() {
		st.conn.fail(st.server.client.refusal(reply.Str))
		return nil, st.conn.err
	}
	heard, err := st.subscriber.heard(context.Background(), channel, payload)
	if err != nil {
		st.conn.fail(st.server.client.unavailable(err))
	}
	return heard, st.conn.err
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
	st.conn.fail(errClosed)
	st.server.release(st)
	st.subscriber.close()
	return st.server.registry.remove(context.Background(), st.id, st.index.all())
}
