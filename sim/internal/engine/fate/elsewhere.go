package fate

import (
	"slices"

	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// otherKeysKept is the most keys beside the queues in which a ledger looks for messages.
const otherKeysKept = 64

// carried is a message that an actor has only in its memory.
type carried struct {
	name string
	from string // the key or table, or "" if the actor accepted it
}

// noteOtherKeys follows messages into keys that are not the scenario's queues, and out of them. name is in upper case.
func (l *Ledger) noteOtherKeys(h *Holder, name string, args []string, reply resp.Value) {
	switch name {
	case "XADD", "LPUSH", "RPUSH", "LPUSHX", "RPUSHX", "LINSERT", "ZADD", "ZINCRBY":
		if l.isNewPlace(args[1]) && l.Messages.mentioned(args[2:]...) != nil {
			l.otherKeys = append(l.otherKeys, args[1])
		}
		return
	case "LMOVE", "BLMOVE", "RPOPLPUSH", "BRPOPLPUSH", "RENAME", "RENAMENX", "COPY":
		if (l.Messages.follows(args[1]) || slices.Contains(l.otherKeys, args[1])) && l.isNewPlace(args[2]) {
			l.otherKeys = append(l.otherKeys, args[2])
		}
		return
	}
	if l.otherKeys == nil || !h.Program || reply.Kind == resp.KindInt {
		return
	}
	if spec := command.Find(args); spec != nil {
		for _, i := range spec.Keys(args) {
			if slices.Contains(l.otherKeys, args[i]) {
				h.carry(args[i], l.Messages.mentioned(texts(reply)...))
			}
		}
	}
}

func (l *Ledger) isNewPlace(key string) bool {
	return !l.Messages.follows(key) && key != l.sc.DLQ && len(l.otherKeys) < otherKeysKept && !slices.Contains(l.otherKeys, key)
}

// carry notes what the actor has just read from a key or a table. With that it lets go of what it read there before.
func (h *Holder) carry(from string, read []mention) {
	h.carried = slices.DeleteFunc(h.carried, func(c carried) bool { return c.from == from })
	for _, found := range read {
		h.carried = append(h.carried, carried{found.name, from})
	}
}

// Rests notes that the actor sleeps or blocks, and so is taken to be through with what it has read from other keys.
func (h *Holder) Rests() {
	h.carried = slices.DeleteFunc(h.carried, func(c carried) bool { return c.from != "" })
}

// handOver notes that the actor has added messages to a queue.
func (h *Holder) handOver(names []string) {
	h.carried = slices.DeleteFunc(h.carried, func(c carried) bool { return slices.Contains(names, c.name) })
}

// texts returns every text in a reply, however deep.
func texts(v resp.Value) (all []string) {
	if v.Kind == resp.KindBulk {
		return []string{v.Str}
	}
	for _, e := range v.Elems {
		all = append(all, texts(e)...)
	}
	return all
}

func (l *Ledger) locateElsewhere(j *job, redis Redis, at locations) {
	put := func(mentions []mention, place Place, in string) {
		for _, found := range mentions {
			// An ID is no use once its entry has gone.
			if found.id == "" || l.snapshots.of(found.stream, redis).has(found.id) {
				at.put(found.name, place, in)
			}
		}
	}
	for _, key := range l.otherKeys {
		if !l.servesAnother(j, key) {
			put(l.snapshots.resting(key, redis), InOtherKey, key)
		}
	}
	for _, t := range l.Database.Tables {
		l.snapshots.effort += len(t.Rows)
		for _, row := range t.Rows {
			put(l.Messages.mentioned(row.Key, row.Value), InTable, t.Name)
		}
	}
}

// servesAnother reports whether a key is the processing list of a job other than j.
func (l *Ledger) servesAnother(j *job, key string) bool {
	for _, other := range l.jobs {
		if other != j && slices.Contains(other.processing, key) {
			return true
		}
	}
	return false
}
