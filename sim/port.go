package sim

import (
	"context"
	"net"
	"time"

	"github.com/acklab/acklab/sim/internal/gateway"
	"github.com/acklab/acklab/sim/internal/world"
)

// ServeRESP answers Redis clients on l until ctx ends. A connection becomes an
// actor in the sandbox that find returns for its password; nil refuses it.
func ServeRESP(ctx context.Context, l net.Listener, find func(password string) *Sandbox) error {
	return gateway.Serve(ctx, l, func(password string, sink gateway.Sink) (gateway.Client, error) {
		s := find(password)
		if s == nil {
			return nil, gateway.ErrWrongPassword
		}
		c := &client{sandbox: s, Sink: sink}
		return c, s.recovered(c.connect)
	})
}

// client is one connection to the RESP port: a world.Peer and a gateway.Client.
type client struct {
	gateway.Sink
	sandbox *Sandbox
	actor   *world.Actor
}

func (c *client) connect() (err error) {
	s := c.sandbox
	if c.actor, err = s.run.world.Connect(c); err == nil {
		s.clients++
		s.journal.add(entry{kind: connectEntry})
		s.announce()
	}
	return err
}

// connected is false once it was hung up on, when its actor may be another client's.
func (c *client) connected() bool { return c.actor.Peer() == world.Peer(c) }

func (c *client) Do(args []string) {
	// If the sandbox is broken, it has hung up.
	_ = c.sandbox.do(func() error {
		if c.connected() {
			c.sandbox.apply(entry{kind: commandEntry, actor: c.actor.Name, args: args})
		}
		return nil
	})
}

func (c *client) Close() {
	s := c.sandbox
	s.mu.Lock()
	defer s.mu.Unlock()
	s.clients--
	s.lastUsed = time.Now()
	_ = s.doLocked(func() error { // as in Do
		if c.connected() {
			s.apply(entry{kind: disconnectEntry, actor: c.actor.Name})
			s.announce()
		}
		return nil
	})
}
