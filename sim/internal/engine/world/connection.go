package world

import (
	"slices"

	"github.com/acklab/acklab/sim/internal/engine/fate"
	"github.com/acklab/acklab/sim/internal/engine/program"
	"github.com/acklab/acklab/sim/internal/engine/scenario"
	"github.com/acklab/acklab/sim/internal/redis/backend"
	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
	"github.com/acklab/acklab/sim/internal/redis/sandbox"
)

// owner is who sends commands on a connection.
type owner uint8

const (
	aStep owner = iota
	aProgram
	aClient
	aProcess
)

// address picks one of an actor's connections. Programs and processes number theirs from 0.
type address struct {
	owner  owner
	number int
}

var (
	forSteps  = address{owner: aStep}
	forClient = address{owner: aClient}
)

// connection is one of an actor's connections to the sandbox.
type connection struct {
	address
	actor  *Actor
	conn   *sandbox.Conn
	inbox  []resp.Value // pushes that its program has not taken
	unread int          // the bytes of the messages among them
	cut    cut          // once the server has stopped
	peer   Peer         // of a client or a process

	// The command under way.
	args       []string
	moves      []fate.Move
	inner      []Ran
	losesReply bool
	typed      bool
	answer     Answer
}

// Answer is given a command's reply, or told that none will come.
type Answer func(reply resp.Value, arrived bool)

// Connections are those that an actor has open.
type Connections []*connection

// Subscriptions returns what is heard on all of them.
func (cs Connections) Subscriptions() []backend.Subscription {
	var all []backend.Subscription
	for _, c := range cs {
		all = append(all, c.conn.Subscriptions()...)
	}
	return all
}

// Blocked reports whether one of them is in a blocking command.
func (cs Connections) Blocked() bool {
	return slices.ContainsFunc(cs, func(c *connection) bool { return c.conn.Parked() })
}

func (cs Connections) find(at address) *connection {
	if i := slices.IndexFunc(cs, func(c *connection) bool { return c.address == at }); i >= 0 {
		return cs[i]
	}
	return nil
}

// connection returns one of a's connections, which it opens if need be.
func (a *Actor) connection(at address) *connection {
	c := a.Connections.find(at)
	if c == nil {
		c = &connection{address: at, actor: a, conn: a.world.Sandbox.Connect(a.Name)}
		a.Connections = append(a.Connections, c)
		a.world.connections[c.conn] = c
	}
	return c
}

func (c *connection) close() {
	a := c.actor
	c.conn.Close()
	a.Connections = slices.DeleteFunc(a.Connections, func(other *connection) bool { return other == c })
	delete(a.world.connections, c.conn)
	for _, push := range c.inbox {
		if _, payload, ok := published(push); ok {
			a.holder.Discarded(payload)
		}
	}
	c.finish(resp.Nil, false)
	if c.peer != nil {
		c.peer.Hangup()
	}
	if c.owner == aClient {
		a.state = Disconnected
	}
}

// ofWorker reports whether the connection's commands come from code, which a supervisor may interrupt.
func (c *connection) ofWorker() bool { return c.owner == aProgram || c.owner == aProcess }

// relay sends a command for the peer, and passes on its reply.
func (c *connection) relay(args []string) {
	c.answer = func(reply resp.Value, arrived bool) {
		if arrived && c.actor.world.Sandbox.Err() == nil {
			c.peer.Reply(reply)
		}
	}
	c.send(args)
}

func (c *connection) send(args []string) {
	a, w := c.actor, c.actor.world
	drop := a.Drops
	a.Drops, c.args, c.moves, c.inner, c.losesReply = "", args, nil, nil, drop == scenario.DropReply
	switch {
	case w.Sandbox.Server.Down():
		a.Drops = drop // nothing is sent, so nothing can be lost
		c.refuse()
		return
	case drop == scenario.DropRequest || c.cut != uncut:
		c.lose(LostRequest, resp.Nil)
		return
	}
	changes := w.Sandbox.Changes()
	w.Activity.noteSent(args[0])
	if reply, parked := c.conn.Do(args); parked {
		c.parked()
	} else {
		c.answered(Command, reply, changes == w.Sandbox.Changes())
	}
	w.deliver()
}

// note tells the ledger and the others of a command that Redis has run, or has parked.
func (c *connection) note(args []string, reply resp.Value, arrived bool) {
	a, w := c.actor, c.actor.world
	w.Sandbox.Recording.Note(w.Now(), a.Name, args[0], reply)
	if move := a.holder.Observe(args, reply, arrived); move.Verb != 0 {
		c.moves = append(c.moves, move)
		w.Activity.noteMove(move)
	}
	if reply.IsError() {
		return
	}
	name := command.Upper(args[0])
	w.Activity.noteCommand(name, args, reply)
	if a.Client != nil {
		a.Client.noteCommand(name, args)
	}
}

func (c *connection) parked() {
	c.note(c.args, resp.Nil, false)
	c.actor.world.emit(c.event(Block, resp.Nil, true))
	c.moves = nil
	if c.owner == aProgram {
		c.actor.runner.wait(Blocked, never, resp.Nil)
	}
}

// answered takes the reply to the command under way, unless a fault comes between.
func (c *connection) answered(kind Kind, reply resp.Value, unchanged bool) {
	a, w := c.actor, c.actor.world
	interruption := Uninterrupted
	switch {
	case unchanged:
	case c.owner == aProgram:
		interruption = w.after(a, command.Upper(c.args[0]))
	case c.owner == aProcess:
		interruption = w.after(a, RequestName(c.args))
	}
	if c.losesReply || interruption == ByLostConnection {
		c.lose(LostReply, reply)
		return
	}
	if c.peer == nil || !isHandshake(c.args) {
		w.emit(c.event(kind, reply, unchanged))
	}
	switch {
	case c.owner == aProgram:
		if c.number > 0 && !reply.IsError() {
			// A subscriber reads its confirmations as it reads its messages.
			c.inbox = append(c.inbox, reply)
		}
		a.runner.resumeThen(reply, interruption)
	case interruption == ByKill:
		a.Kill()
	case interruption == BySignal:
		a.Process.terminate()
		c.finish(reply, true)
	default:
		c.finish(reply, true)
	}
}

func isHandshake(args []string) bool {
	spec := command.Find(args)
	return spec != nil && spec.Is(command.Handshake)
}

func (c *connection) finish(reply resp.Value, arrived bool) {
	c.args, c.moves, c.inner = nil, nil, nil // they may be large, and the next command far off
	if answer := c.answer; answer != nil {
		c.answer = nil
		answer(reply, arrived)
	}
}

// lose breaks the connection in the middle of a command. A program that goes on gets a new one.
func (c *connection) lose(kind Kind, reply resp.Value) {
	e := c.event(kind, reply, false)
	e.Quiet = false
	c.actor.world.emit(e)
	c.close()
	if c.owner == aProgram {
		c.actor.runner.resume(program.ConnectionLost)
	}
}

// event describes the command under way.
func (c *connection) event(kind Kind, reply resp.Value, unchanged bool) Event {
	e := Event{Kind: kind, Actor: c.actor.Name, Args: c.args, Reply: reply, Moves: c.moves, Inner: c.inner, Typed: c.typed}
	if c.ofWorker() {
		foundNothing := len(c.moves) == 1 && len(c.moves[0].Names) == 0 || len(c.moves) == 0 && isEmpty(reply)
		e.Line, e.Quiet = c.actor.Line(), unchanged && foundNothing || c.actor.runner.spin.tedious()
	}
	return e
}

func isEmpty(v resp.Value) bool { return v.IsNil() || v.Kind == resp.KindArray && len(v.Elems) == 0 }
