package world

import (
	"fmt"
	"slices"

	"github.com/acklab/acklab/sim/internal/engine/fate"
	"github.com/acklab/acklab/sim/internal/engine/scenario"
	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
	"github.com/acklab/acklab/sim/internal/redis/sandbox"
)

// A program's connections are numbered from 0. An actor may have others.
const (
	byHand      = -1 // steps speak for the actor on it
	outside     = -2 // a real client is at its other end
	firstHosted = -3 // and downwards, those of a real process
)

// link is one of an actor's connections.
type link struct {
	actor  *Actor
	number int
	conn   *sandbox.Conn
	inbox  []resp.Value // pushes that its program has not taken
	unread int          // the bytes of the messages among them
	peer   Peer         // of an outside link

	// The command under way.
	args   []string
	moves  []fate.Move
	losing bool
	typed  bool
	answer Answer
}

// Answer is given a command's reply, or told that none will come.
type Answer func(reply resp.Value, arrived bool)

func (a *Actor) find(number int) *link {
	if i := slices.IndexFunc(a.links, func(l *link) bool { return l.number == number }); i >= 0 {
		return a.links[i]
	}
	return nil
}

func (w *World) link(a *Actor, number int) *link {
	l := a.find(number)
	if l == nil {
		l = &link{actor: a, number: number, conn: w.Sandbox.Connect(a.Name)}
		a.links, w.links[l.conn] = append(a.links, l), l
	}
	return l
}

func (w *World) hangUp(l *link) {
	l.conn.Close()
	l.actor.links = slices.DeleteFunc(l.actor.links, func(other *link) bool { return other == l })
	delete(w.links, l.conn)
	for _, push := range l.inbox {
		if _, payload, ok := published(push); ok {
			w.Ledger.Discarded(l.actor.Name, payload)
		}
	}
	l.finish(resp.Nil, false)
	if l.peer != nil {
		l.peer.Hangup()
	}
	if l.number == outside {
		l.actor.state = Disconnected
	}
}

func (l *link) ofProgram() bool { return l.number >= 0 }

func (l *link) finish(reply resp.Value, arrived bool) {
	l.args, l.moves = nil, nil // they may be large, and the next command far off
	if answer := l.answer; answer != nil {
		l.answer = nil
		answer(reply, arrived)
	}
}

// mayWake reports whether a blocked program's read can end with nobody's help.
func (l *link) mayWake() bool { return len(l.inbox) > 0 || l.conn.Timed() }

// Abandon tells each command that is still parked that no reply will come.
func (w *World) Abandon() {
	for _, a := range w.actors {
		if l := a.find(byHand); l != nil {
			l.finish(resp.Nil, false)
		}
	}
}

// Send speaks for an actor that is Ready. typed marks the command's events as
// someone's own. answer is called now or later.
func (w *World) Send(a *Actor, args []string, typed bool, answer Answer) {
	a.revive()
	l := w.link(a, byHand)
	l.typed, l.answer = typed, answer
	w.send(l, args)
}

func (w *World) send(l *link, args []string) {
	a := l.actor
	drop := a.Drop
	a.Drop, l.args, l.moves, l.losing = "", args, nil, drop == scenario.DropReply
	if drop == scenario.DropRequest {
		w.lose(l, LostRequest, resp.Nil)
		return
	}
	changes := w.Sandbox.Changes()
	if reply, parked := l.conn.Do(args); parked {
		w.note(l, args, resp.Nil, false)
		w.emit(l.event(Block, resp.Nil, true))
		if l.moves = nil; l.ofProgram() {
			w.wait(a, Blocked, never, resp.Nil)
		}
	} else {
		w.answered(l, Command, reply, changes == w.Sandbox.Changes())
	}
	w.deliver()
}

func (l *link) event(kind Kind, reply resp.Value, unchanged bool) Event {
	e := Event{Kind: kind, Actor: l.actor.Name, Args: l.args, Reply: reply, Moves: l.moves, Typed: l.typed}
	if l.ofProgram() || l.hosted() {
		nothing := len(l.moves) == 1 && len(l.moves[0].Names) == 0 || len(l.moves) == 0 && isEmpty(reply)
		e.Line, e.Quiet = l.actor.Line(), unchanged && nothing || l.actor.spin.tedious()
	}
	return e
}

func isEmpty(v resp.Value) bool { return v.IsNil() || v.Kind == resp.KindArray && len(v.Elems) == 0 }

func (w *World) answered(l *link, kind Kind, reply resp.Value, unchanged bool) {
	sabotage := Spare
	if !unchanged && (l.ofProgram() || l.hosted()) {
		sabotage = w.after(l.actor, command.Upper(l.args[0]))
	}
	if l.losing || sabotage == Sever {
		w.lose(l, LostReply, reply)
		return
	}
	if l.peer == nil || !isHandshake(l.args) {
		w.emit(l.event(kind, reply, unchanged))
	}
	if sabotage == Slay && l.hosted() {
		w.Kill(l.actor)
		return
	}
	if !l.ofProgram() {
		l.finish(reply, true)
		return
	}
	if l.number > 0 && !reply.IsError() {
		// A subscriber reads its confirmations as it reads its messages.
		l.inbox = append(l.inbox, reply)
	}
	w.resumeThen(l.actor, reply, sabotage)
}

const connectionLost = "the connection was lost"

// lose breaks a connection in the middle of a command, which ends a program.
func (w *World) lose(l *link, kind Kind, reply resp.Value) {
	e := l.event(kind, reply, false)
	e.Quiet = false
	w.emit(e)
	if !l.ofProgram() {
		w.hangUp(l)
	} else {
		w.crash(l.actor, connectionLost)
	}
}

// deliver hands out the replies of parked commands and the published messages.
func (w *World) deliver() {
	for _, woken := range w.Sandbox.Woken() {
		if l := w.links[woken.Conn]; l != nil {
			w.answered(l, Reply, woken.Reply, woken.Reply.IsNil())
		}
	}
	for _, a := range w.actors {
		for _, l := range a.links {
			for push, ok := l.conn.Receive(); ok; push, ok = l.conn.Receive() {
				if channel, payload, ok := published(push); ok {
					w.Ledger.Heard(a.Name, channel, payload)
				}
				if l.ofProgram() {
					l.inbox, l.unread = append(l.inbox, push), l.unread+messageBytes(push)
					continue
				}
				w.emit(Event{Kind: Message, Actor: a.Name, Reply: push, Moves: heard(push)})
				if l.peer != nil {
					l.peer.Push(push)
				}
			}
		}
		if slices.ContainsFunc(a.links, (*link).overflowed) {
			w.crash(a, fmt.Sprintf("Redis closed its connection, with over %d MiB of messages unread", sandbox.MaxInbox>>20))
		}
	}
}

// overflowed reports whether a program has left more unread than Redis allows a subscriber.
func (l *link) overflowed() bool {
	return l.ofProgram() && (l.unread > sandbox.MaxInbox || l.conn.CutOff())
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

func heard(push resp.Value) []fate.Move {
	if channel, payload, ok := published(push); ok {
		return []fate.Move{{Verb: fate.Read, Key: channel, Names: []string{payload}}}
	}
	return nil
}
