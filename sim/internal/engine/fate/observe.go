package fate

import (
	"slices"
	"strings"

	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// Move is what a command did with messages, for telling it in words.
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
)

// Observe notes a command that Redis has run for an actor. A read that is still
// parked, or whose reply never reaches the actor, is observed with arrived false.
func (l *Ledger) Observe(actor string, args []string, reply resp.Value, arrived bool) Move {
	if reply.IsError() {
		return Move{}
	}
	h := l.holder(actor)
	switch command.Upper(args[0]) {
	case "XADD":
		return l.entryAdded(args, reply)
	case "LPUSH", "RPUSH", "LPUSHX", "RPUSHX":
		return l.pushed(args[1], args[2:], reply.Int > 0)
	case "LINSERT":
		return l.pushed(args[1], args[4:], reply.Int > 0)
	case "PUBLISH", "SPUBLISH":
		l.add(args[1], args[2])
		return Move{Published, args[1], args[2:]}
	case "XACK":
		if int(reply.Int) == len(args[3:]) {
			return Move{Acknowledged, args[1], l.entryNames(args[1], resp.Bulks(args[3:]...))}
		}
	case "XREAD", "XREADGROUP":
		return l.streamsRead(actor, args, reply, arrived)
	case "XCLAIM":
		return l.claimed(h, args, reply, arrived)
	case "XAUTOCLAIM":
		return l.claimed(h, args, reply.At(1), arrived)
	case "LPOP", "RPOP":
		return l.popped(h, args[1], reply, arrived)
	case "BLPOP", "BRPOP", "LMPOP", "BLMPOP":
		return l.popped(h, reply.At(0).Str, reply.At(1), arrived)
	case "LMOVE", "BLMOVE", "RPOPLPUSH", "BRPOPLPUSH":
		return l.moved(h, args[1], args[2], reply, arrived)
	}
	return Move{}
}

// EntryName returns the name of a stream entry with these fields and values.
// In the dead-letter queue, that is any value which names a message.
func (l *Ledger) EntryName(key string, fields []string) string {
	for i := 0; i+1 < len(fields); i += 2 {
		if fields[i] == l.sc.NameField || key == l.sc.DLQ && l.Known(fields[i+1]) {
			return fields[i+1]
		}
	}
	if len(fields) < 2 {
		return ""
	}
	return fields[1]
}

// NameOf returns the name of an entry that was added to a followed stream.
func (l *Ledger) NameOf(key, id string) (name string, ok bool) {
	if q := l.queues[key]; q != nil {
		name, ok = q.byID[fullID(id)]
	}
	return name, ok
}

func (l *Ledger) entryAdded(args []string, reply resp.Value) Move {
	if reply.IsNil() {
		return Move{}
	}
	key := args[1]
	name := l.EntryName(key, addedFields(args[2:]))
	if q := l.queues[key]; q != nil {
		if earlier, ok := q.byID[reply.Str]; ok && slices.ContainsFunc(args, isIdempotent) {
			name = earlier
		} else {
			l.add(key, name)
			q.byID[reply.Str], q.lastID = l.known[name], reply.Str
			l.messageBytes += itemBytes
		}
	}
	return Move{Added, key, []string{name}}
}

func isIdempotent(arg string) bool {
	return strings.EqualFold(arg, "IDMP") || strings.EqualFold(arg, "IDMPAUTO")
}

// addedFields skips the options and the ID of an XADD that Redis accepted.
func addedFields(args []string) []string {
	for i := 0; i < len(args); i++ {
		switch command.Option(args[i]) {
		case "NOMKSTREAM", "KEEPREF", "DELREF", "ACKED":
		case "IDMP":
			i += 2
		case "IDMPAUTO", "LIMIT":
			i++
		case "MAXLEN", "MINID":
			if i++; slices.Contains([]string{"~", "="}, command.Option(args[i])) {
				i++
			}
		default:
			return args[i+1:]
		}
	}
	return nil
}

func (l *Ledger) pushed(key string, names []string, ok bool) Move {
	if !ok {
		return Move{}
	}
	for _, name := range names {
		l.add(key, name)
	}
	return Move{Added, key, names}
}

// entryNames names a list of entries, or of bare IDs.
func (l *Ledger) entryNames(key string, entries resp.Value) []string {
	var names []string
	for _, entry := range entries.Elems {
		id := entry.Str + entry.At(0).Str
		name, ok := l.NameOf(key, id)
		if !ok {
			if name = l.EntryName(key, entry.At(1).Texts()); name == "" {
				name = id
			}
		}
		names = append(names, name)
	}
	return names
}

// give puts what a read returned into the reader's hands.
func (l *Ledger) give(h *holder, key string, names []string) {
	if l.queues[key] == nil {
		return
	}
	for _, name := range names {
		name = l.intern(name)
		h.receive(name)
		if h.job.reads(key) {
			h.hands = append(h.hands, Held{Name: name})
		}
	}
}

// groupRead notes that a group has a reader for each job that it serves.
func (l *Ledger) groupRead(h *holder, stream, group string) {
	for _, j := range l.jobs {
		if j.reads(stream) && (j.Groups == nil && j == h.job || slices.Contains(j.Groups, group)) {
			if r := (reader{stream, group}); !j.groups[r] {
				j.groups[r] = true
				l.otherBytes += itemBytes + int64(len(group))
			}
		}
	}
}

func (l *Ledger) streamsRead(actor string, args []string, reply resp.Value, arrived bool) Move {
	h := l.holder(actor)
	h.hands = nil
	read := command.ParseRead(args)
	keys, ids := args[read.Keys:][:read.Streams], args[read.Keys+read.Streams:]
	move := Move{Verb: Read}
	for i, key := range keys {
		var entries resp.Value
		if at := slices.IndexFunc(reply.Elems, func(v resp.Value) bool { return v.At(0).Str == key }); at >= 0 {
			entries = reply.Elems[at].At(1)
		}
		names := l.entryNames(key, entries)
		if move.Key == "" || move.Names == nil && names != nil {
			move.Key = key
		}
		move.Names = append(move.Names, names...)
		if arrived {
			l.give(h, key, names)
		}
		switch {
		case read.Group > 0:
			l.groupRead(h, key, args[read.Group])
		case !h.job.reads(key):
		case arrived && names != nil:
			h.job.cursors[reader{key, actor}] = entries.At(len(names) - 1).At(0).Str
		case ids[i] != "$" && ids[i] != "+":
			h.job.cursors[reader{key, actor}] = fullID(ids[i])
		case names == nil:
			h.job.cursors[reader{key, actor}] = l.queues[key].lastID
		}
	}
	return move
}

func (l *Ledger) claimed(h *holder, args []string, entries resp.Value, arrived bool) Move {
	h.hands = nil
	l.groupRead(h, args[1], args[2])
	// Redis 6.2 answers nil for a claimed entry that was deleted.
	entries = resp.Array(slices.DeleteFunc(slices.Clone(entries.Elems), resp.Value.IsNil)...)
	names := l.entryNames(args[1], entries)
	if arrived {
		l.give(h, args[1], names)
	}
	return Move{Claimed, args[1], names}
}

func (l *Ledger) popped(h *holder, key string, elements resp.Value, arrived bool) Move {
	h.hands = nil
	names := elements.Texts()
	if elements.Kind == resp.KindBulk {
		names = []string{elements.Str}
	}
	if arrived {
		l.give(h, key, names)
	}
	return Move{Read, key, names}
}

func (l *Ledger) moved(h *holder, from, to string, element resp.Value, arrived bool) Move {
	if j := h.job; j.reads(from) && j.Processing == nil && !j.reads(to) && to != l.sc.DLQ && !j.processing[to] {
		j.processing[to] = true
		l.otherBytes += itemBytes + int64(len(to))
	}
	if element.IsNil() {
		return l.popped(h, from, element, arrived)
	}
	l.add(to, element.Str)
	if l.queues[from] == nil {
		return Move{Added, to, []string{element.Str}}
	}
	return l.popped(h, from, element, arrived && to != l.sc.DLQ)
}
