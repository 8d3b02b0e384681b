package world

import (
	"github.com/acklab/acklab/sim/internal/engine/fate"
	"github.com/acklab/acklab/sim/internal/redis/resp"
	"github.com/acklab/acklab/sim/internal/redis/sandbox"
)

// takePushes takes what Pub/Sub has sent to the connection. A program's pushes wait in its inbox until it asks.
func (c *connection) takePushes() {
	a := c.actor
	for push, ok := c.conn.Receive(); ok; push, ok = c.conn.Receive() {
		if channel, payload, ok := published(push); ok {
			a.holder.Heard(channel, payload)
		}
		if c.owner == aProgram {
			c.inbox, c.unread = append(c.inbox, push), c.unread+messageBytes(push)
			continue
		}
		a.world.emit(Event{Kind: Message, Actor: a.Name, Reply: push, Moves: c.movesOf(push)})
		if c.peer != nil {
			c.peer.Push(push)
		}
	}
}

// nextPush takes the oldest push out of the inbox.
func (c *connection) nextPush() resp.Value {
	push := c.inbox[0]
	c.inbox, c.unread = c.inbox[1:], c.unread-messageBytes(push)
	if push.IsError() { // the server has stopped, and there was nothing more to read
		c.close()
	}
	return push
}

// overflowed reports whether a program has left more unread than Redis allows a subscriber.
func (c *connection) overflowed() bool {
	return c.owner == aProgram && (c.unread > sandbox.MaxInbox || c.conn.CutOff())
}

func messageBytes(push resp.Value) int {
	channel, payload, _ := published(push)
	return len(channel) + len(payload)
}

// published takes apart a push that carries a message.
func published(push resp.Value) (channel, payload string, ok bool) {
	if kind := push.At(0).Str; kind != "message" && kind != "pmessage" && kind != "smessage" {
		return "", "", false
	}
	last := len(push.Elems) - 1
	return push.At(last - 1).Str, push.At(last).Str, true
}

func (c *connection) movesOf(push resp.Value) []fate.Move {
	if channel, payload, ok := published(push); ok {
		return []fate.Move{{Verb: fate.Read, Key: channel, Names: []string{c.actor.world.Ledger.Messages.ElementName(payload)}}}
	}
	return nil
}
