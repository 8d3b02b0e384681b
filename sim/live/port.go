package live

import (
	"context"
	"net"

	"github.com/acklab/acklab/sim/internal/engine/journal"
	"github.com/acklab/acklab/sim/internal/engine/world"
	"github.com/acklab/acklab/sim/internal/redis/gateway"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// ServeRESP answers Redis clients on l until ctx ends. A connection becomes an
// actor in the sandbox that find returns for its password; nil refuses it.
// Until then it is charged to ctx's visitor, and afterwards to the sandbox's.
func ServeRESP(ctx context.Context, l net.Listener, find func(password string) *Playground) error {
	return gateway.Serve(ctx, l, func(password string, sink gateway.Sink) (gateway.Client, error) {
		s := find(password)
		if s == nil {
			return nil, gateway.ErrWrongPassword
		}
		c := &client{sandbox: s, sink: sink}
		return c, s.recovered(c.connect)
	})
}

// client is one connection to the RESP port: a world.Peer and a gateway.Client.
type client struct {
	sink    gateway.Sink
	sandbox *Playground
	actor   *world.Actor
}

func (c *client) connect() (err error) {
	s, w := c.sandbox, c.sandbox.run.Player.World
	// If Redis has restarted unnoticed, this finds out in time for the sandbox to be rebuilt.
	if w.Sandbox.Peek("EXISTS", ""); w.Err() != nil {
		return w.Err()
	}
	if w.Sandbox.Server.Down() {
		return gateway.ErrDown
	}
	if c.actor, err = w.Connect(c); err == nil {
		s.usage.clients.Add(1)
		s.usage.worked.Store(true)
		s.journal.add(entry{Entry: journal.Entry{Kind: journal.Connect}}, 0)
		s.announce()
	}
	return err
}

func (c *client) Context() context.Context { return c.sandbox.ctx }

// connected is false once it was hung up on, when its actor may be another client's.
func (c *client) connected() bool { return c.actor.Client.Peer() == world.Peer(c) }

func (c *client) Do(args []string) {
	// If the sandbox is broken, it has hung up.
	_ = c.sandbox.do(func() error {
		if c.connected() {
			c.sandbox.apply(journal.Entry{Kind: journal.Command, Actor: c.actor.Name, Args: args})
		}
		return nil
	})
}

func (c *client) Close() {
	s := c.sandbox
	s.usage.mark()
	defer s.usage.clients.Add(-1)
	_ = s.do(func() error { // as in Do
		if c.connected() {
			s.apply(journal.Entry{Kind: journal.Disconnect, Actor: c.actor.Name})
			s.announce()
		}
		return nil
	})
}

func (c *client) Reply(v resp.Value) { c.post(replyDelivery, v) }

func (c *client) Push(v resp.Value) { c.post(pushDelivery, v) }

func (c *client) Hangup() { c.post(hangupDelivery, resp.Nil) }

func (c *client) post(kind deliveryKind, v resp.Value) {
	c.sandbox.outbox = append(c.sandbox.outbox, delivery{c.sink, kind, v})
}
