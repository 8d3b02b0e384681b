package world

import (
	"cmp"
	"fmt"

	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// MaxOutside is the most real clients that a world has at once.
const MaxOutside = 256

// Peer is the far end of a real client's connection. None of its methods may block.
type Peer interface {
	Reply(resp.Value)
	Push(resp.Value)
	Hangup()
}

// Nobody is the Peer of a client whose commands are being replayed.
type Nobody struct{}

// Reply does nothing.
func (Nobody) Reply(resp.Value) {}

// Push does nothing.
func (Nobody) Push(resp.Value) {}

// Hangup does nothing.
func (Nobody) Hangup() {}

// Connect makes an actor of a real client. Its name is the first that is free,
// so that a client which reconnects usually keeps its place.
func (w *World) Connect(peer Peer) (*Actor, error) {
	connected := 0
	for n := 1; connected < MaxOutside; n++ {
		name := fmt.Sprint("client-", n)
		a := w.peek(name)
		if a.find(outside) != nil {
			connected++
		} else if w.sc.Actor(name) == nil {
			a = w.Actor(name)
			a.Outside, a.state, a.consumer, a.Drop = true, Connected, "", ""
			w.link(a, outside).peer = peer
			return a, nil
		}
	}
	return nil, fmt.Errorf("this sandbox has its limit of %d connections; close one first", MaxOutside)
}

// Peer returns the real client that a is now, or nil.
func (a *Actor) Peer() Peer {
	if l := a.find(outside); l != nil {
		return l.peer
	}
	return nil
}

// Alias is what a real client calls itself, or "".
func (a *Actor) Alias() string {
	if !a.Outside {
		return ""
	}
	if l := a.find(outside); l != nil {
		return cmp.Or(l.conn.ClientName(), a.consumer)
	}
	return a.consumer
}

// IsOutside reports whether the actor of that name is, or was, a real client.
func (w *World) IsOutside(name string) bool { return w.peek(name).Outside }

// Relay runs a command from an actor that has a Peer.
func (w *World) Relay(a *Actor, args []string) { w.relay(a.find(outside), args) }

func (w *World) relay(l *link, args []string) {
	l.answer = func(reply resp.Value, arrived bool) {
		if arrived && w.Sandbox.Err() == nil {
			l.peer.Reply(reply)
		}
	}
	w.send(l, args)
}

// Disconnect closes the connection of an actor that has a Peer.
func (w *World) Disconnect(a *Actor) { w.hangUp(a.find(outside)) }

func isHandshake(args []string) bool {
	spec := command.Find(args)
	return spec != nil && spec.Is(command.Handshake)
}
