package world

import (
	"cmp"
	"fmt"

	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
	"github.com/acklab/acklab/sim/words/reason"
)

// MaxClients is the most real clients that a world has at once.
const MaxClients = 256

// Peer is the far end of a real connection. None of its methods may block.
type Peer interface {
	Reply(resp.Value)
	Push(resp.Value)
	Hangup()
}

// Nobody is the [Peer] and the [Host] in a replay, which has no real connections or processes.
type Nobody struct{}

// Reply does nothing.
func (Nobody) Reply(resp.Value) {}

// Push does nothing.
func (Nobody) Push(resp.Value) {}

// Hangup does nothing.
func (Nobody) Hangup() {}

// Spawn does nothing.
func (Nobody) Spawn(*Actor) {}

// Reap does nothing.
func (Nobody) Reap(*Actor) {}

// Terminate does nothing.
func (Nobody) Terminate(*Actor) {}

// Client is an actor as a real Redis client, with one connection.
type Client struct {
	actor    *Actor
	consumer string // the name under which it last read a group
}

// Connect makes an actor of a real client. Its name is the first that is free,
// so that a client which reconnects usually keeps its place. Redis must be up.
func (w *World) Connect(peer Peer) (*Actor, error) {
	connected := 0
	for n := 1; connected < MaxClients; n++ {
		name := fmt.Sprint("client-", n)
		if w.Actors.Peek(name).Client.Peer() != nil {
			connected++
		} else if w.sc.Actor(name) == nil {
			a := w.Actors.Get(name)
			a.Client, a.state, a.Drops = &Client{actor: a}, Connected, ""
			a.holder.Unseen = true
			a.connection(forClient).peer = peer
			return a, nil
		}
	}
	return nil, reason.TooManyClients.With("count", MaxClients)
}

// Peer returns the far end of the client's connection. It is nil once that is closed, or if c is nil.
func (c *Client) Peer() Peer {
	if c == nil || c.connection() == nil {
		return nil
	}
	return c.connection().peer
}

// Alias is what the client calls itself, or "".
func (c *Client) Alias() string {
	if open := c.connection(); open != nil {
		return cmp.Or(open.conn.ClientName(), c.consumer)
	}
	return c.consumer
}

// Send runs a command from a client that has a Peer.
func (c *Client) Send(args []string) { c.connection().relay(args) }

// Disconnect closes the connection of a client that has a Peer.
func (c *Client) Disconnect() { c.connection().close() }

func (c *Client) connection() *connection { return c.actor.Connections.find(forClient) }

// noteCommand is for a command that Redis accepted. name is in upper case.
func (c *Client) noteCommand(name string, args []string) {
	switch name {
	case "XREADGROUP":
		c.consumer = args[command.ParseRead(args).Group+1]
	case "XCLAIM", "XAUTOCLAIM":
		c.consumer = args[3]
	}
}
