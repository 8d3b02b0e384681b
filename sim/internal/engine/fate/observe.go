package fate

import (
	"slices"

	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// Move is what a command did with messages.
type Move struct {
	Verb  Verb
	Key   string
	Names []string
}

// Verb is a kind of Move. The zero Verb is a command that is not about messages.
type Verb uint8

// The kinds of Move.
const (
	Added Verb = iota + 1
	Published
	Read
	Claimed
	Acknowledged
	Accepted // in the outside world
)

// Observe notes a command that Redis has run for the actor. A read that is still
// parked, or whose reply never reaches the actor, is observed with arrived false.
func (h *Holder) Observe(args []string, reply resp.Value, arrived bool) Move {
	if reply.IsError() {
		return Move{}
	}
	name := command.Upper(args[0])
	move := h.moveOf(name, args, reply, arrived)
	if h.ledger.sightings != nil && arrived {
		h.sight(args, reply)
	}
	if h.ledger.Audit != nil {
		h.ledger.Audit.observe(h, args, move)
	}
	switch move.Verb {
	case Added, Published:
		if h.ledger.Messages.follows(move.Key) || move.Key == h.ledger.sc.DLQ {
			h.handOver(move.Names)
		}
	case Read, Claimed:
		h.wentOutside(move.Key, move.Names, Taken)
	case Acknowledged:
		h.wentOutside(move.Key, move.Names, Acked)
	}
	h.ledger.noteOtherKeys(h, name, args, reply)
	return move
}

func (h *Holder) moveOf(name string, args []string, reply resp.Value, arrived bool) Move {
	messages, read := &h.ledger.Messages, reading{h, arrived}
	switch name {
	case "XADD":
		return messages.entryAdded(args, reply)
	case "LPUSH", "RPUSH", "LPUSHX", "RPUSHX":
		return messages.pushed(args[1], args[2:], reply)
	case "LINSERT":
		return messages.pushed(args[1], args[4:], reply)
	case "PUBLISH", "SPUBLISH":
		names := messages.elementNames(args[2:])
		messages.add(args[1], names[0])
		return Move{Published, args[1], names}
	case "XACK":
		if int(reply.Int) == len(args[3:]) {
			return Move{Acknowledged, args[1], messages.entryNames(args[1], resp.Bulks(args[3:]...))}
		}
		// The reply does not say which of them it was, so this is no Move. But none of them is pending now.
		if reply.Int > 0 {
			h.wentOutside(args[1], messages.entryNames(args[1], resp.Bulks(args[3:]...)), Acked)
		}
	case "XACKDEL":
		return messages.acknowledgedAndDeleted(args, reply)
	case "XREAD", "XREADGROUP":
		return read.streams(args, reply)
	case "XCLAIM":
		return read.claim(args[1], args[2], reply)
	case "XAUTOCLAIM":
		return read.claim(args[1], args[2], reply.At(1))
	case "LPOP", "RPOP":
		return read.pop(args[1], reply)
	case "BLPOP", "BRPOP", "LMPOP", "BLMPOP":
		return read.pop(reply.At(0).Str, reply.At(1))
	case "LMOVE", "BLMOVE", "RPOPLPUSH", "BRPOPLPUSH":
		return read.move(args[1], args[2], reply)
	}
	return Move{}
}

// acknowledgedAndDeleted is for XACKDEL, which ends with its IDs, and answers -1 for each that was not pending.
func (m *Messages) acknowledgedAndDeleted(args []string, reply resp.Value) Move {
	var ids []string
	first := slices.IndexFunc(args[3:], func(arg string) bool { return command.Option(arg) == "IDS" }) + 5
	for i, result := range reply.Elems {
		if result.Int > 0 {
			ids = append(ids, args[first+i])
		}
	}
	if ids == nil {
		return Move{}
	}
	return Move{Acknowledged, args[1], m.entryNames(args[1], resp.Bulks(ids...))}
}

// reading is a command by which an actor asks for messages. With it, the actor lets go of those that it held.
type reading struct {
	by      *Holder
	arrived bool
}

// give puts what the command returned into the actor's hands, if the reply arrived.
func (r reading) give(key string, names []string) {
	h, messages := r.by, &r.by.ledger.Messages
	if !r.arrived || !messages.follows(key) {
		return
	}
	for _, name := range names {
		name = messages.intern(name)
		if h.keepsReceived {
			h.received = append(h.received, name)
		}
		if h.job.reads(key) {
			h.hands = append(h.hands, Held{Name: name})
		}
	}
}

// inGroup notes that a group has a reader, for each job that the group serves.
func (r reading) inGroup(stream, group string) {
	l := r.by.ledger
	for _, j := range l.jobs {
		serves := j.Groups == nil && j == r.by.job || slices.Contains(j.Groups, group)
		if read := (reader{stream, group}); serves && j.reads(stream) && !j.groups[read] {
			j.groups[read] = true
			l.bytes += itemBytes + int64(len(group))
		}
	}
}

func (r reading) streams(args []string, reply resp.Value) Move {
	r.by.hands = nil
	read := command.ParseRead(args)
	keys, ids := args[read.Keys:][:read.Streams], args[read.Keys+read.Streams:]
	move := Move{Verb: Read}
	for i, key := range keys {
		var entries resp.Value
		if at := slices.IndexFunc(reply.Elems, func(v resp.Value) bool { return v.At(0).Str == key }); at >= 0 {
			entries = reply.Elems[at].At(1)
		}
		names := r.by.ledger.Messages.entryNames(key, entries)
		// The move is from the first stream that had something.
		if move.Key == "" || move.Names == nil && names != nil {
			move.Key = key
		}
		move.Names = append(move.Names, names...)
		r.give(key, names)
		if read.Group > 0 {
			r.inGroup(key, args[read.Group])
		} else if r.by.job.reads(key) {
			r.moveCursor(key, ids[i], entries.Elems)
		}
	}
	return move
}

// moveCursor notes where an XREAD from an ID has left the actor.
func (r reading) moveCursor(stream, from string, entries []resp.Value) {
	cursors, own := r.by.job.cursors, reader{stream, r.by.actor}
	switch {
	case r.arrived && len(entries) > 0:
		cursors[own] = entries[len(entries)-1].At(0).Str
	case from != "$" && from != "+":
		cursors[own] = fullID(from)
	case len(entries) == 0:
		cursors[own] = r.by.ledger.Messages.queues[stream].lastID
	}
}

func (r reading) claim(stream, group string, entries resp.Value) Move {
	r.by.hands = nil
	r.inGroup(stream, group)
	// Redis 6.2 answers nil for a claimed entry that was deleted.
	entries = resp.Array(slices.DeleteFunc(slices.Clone(entries.Elems), resp.Value.IsNil)...)
	names := r.by.ledger.Messages.entryNames(stream, entries)
	r.give(stream, names)
	return Move{Claimed, stream, names}
}

func (r reading) pop(list string, elements resp.Value) Move {
	r.by.hands = nil
	names := elements.Texts()
	if elements.Kind == resp.KindBulk {
		names = []string{elements.Str}
	}
	names = r.by.ledger.Messages.elementNames(names)
	r.give(list, names)
	return Move{Read, list, names}
}

func (r reading) move(from, to string, element resp.Value) Move {
	l, j := r.by.ledger, r.by.job
	// Unless the job names its processing lists, any list that its workers move a message to is one.
	if j.reads(from) && j.Processing == nil && !j.reads(to) && to != l.sc.DLQ && !slices.Contains(j.processing, to) {
		j.processing = append(j.processing, to)
		l.bytes += itemBytes + int64(len(to))
	}
	if element.IsNil() {
		return r.pop(from, element)
	}
	name := l.Messages.ElementName(element.Str)
	l.Messages.add(to, name)
	if !l.Messages.follows(from) {
		return Move{Added, to, []string{name}}
	}
	if to == l.sc.DLQ {
		r.arrived = false // the actor has given the message up, and does not hold it
	}
	return r.pop(from, element)
}
