package words

import (
	"fmt"
	"slices"
	"strings"

	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

var streams = map[string]func(exchange) string{
	"XADD": func(x exchange) string {
		if x.reply.IsNil() {
			return "nil: the stream does not exist, and NOMKSTREAM kept it so."
		}
		return fmt.Sprintf("The entry's ID. %s now holds %s.", word(x.args[1]), entries(x.length()))
	},
	"XLEN":       always("Every entry still in the stream, acknowledged or not. It is not the backlog."),
	"XRANGE":     ranged,
	"XREVRANGE":  ranged,
	"XDEL":       removed,
	"XTRIM":      removed,
	"XREAD":      read,
	"XREADGROUP": groupRead,
	"XACK": func(x exchange) string {
		if x.reply.Int == 0 {
			return "0: no such ID was pending in this group, so nothing changed; " + x.pending(x.args[1], x.args[2]) + "."
		}
		return fmt.Sprintf("%s left the pending list, but not the stream; %s.", entries(x.reply.Int), x.pending(x.args[1], x.args[2]))
	},
	"XPENDING": func(x exchange) string {
		switch {
		case len(x.args) == 3 && x.reply.At(0).Int > 0:
			return "How many are pending, their lowest and highest IDs, and how many each consumer holds."
		case len(x.args) == 3:
			return "Nothing is pending. Entries that were never delivered do not count here."
		case len(x.reply.Elems) == 0:
			return "No pending entry fits; " + x.pending(x.args[1], x.args[2]) + "."
		}
		return "Each row is an ID, its owner, the milliseconds since its last delivery, and its delivery count."
	},
	"XCLAIM":     func(x exchange) string { return claimed(x, x.reply) },
	"XAUTOCLAIM": autoclaimed,
	"XNACK": func(x exchange) string {
		return entries(x.reply.Int) + " released: still pending, with no owner, and claimable at once."
	},
	"XACKDEL": always("For each ID: 1 acknowledged and deleted, 2 acknowledged but kept for another group, -1 not found."),
	"XDELEX":  always("For each ID: 1 deleted, 2 kept because a group still needs it, -1 not found."),

	"XGROUP CREATE": positioned,
	"XGROUP SETID":  positioned,
	"XGROUP DELCONSUMER": func(x exchange) string {
		if x.reply.Int == 0 {
			return "0: no pending entry went with the consumer."
		}
		return fmt.Sprintf("The consumer is gone, and with it %s that nobody can claim now.", count(x.reply.Int, "pending entry", "pending entries"))
	},
	"XGROUP DESTROY":        flag("The group is gone, with its position and its pending list.", "0: there was no such group."),
	"XGROUP CREATECONSUMER": flag("The consumer was created. A first read would have done that too.", "0: the consumer was already there."),
	"XINFO GROUPS":          always("For each group, pending is delivered but not acknowledged, and lag is not yet delivered."),
	"XINFO CONSUMERS":       always("A consumer is only a name: idle is the time since it last tried anything, and says nothing of its connection."),
	"XINFO STREAM":          always("Names and values in turn: length is what the stream holds now, and last-generated-id is where the next ID must be above."),
}

func flag(yes, no string) func(exchange) string {
	return func(x exchange) string {
		if x.reply.Int > 0 {
			return yes
		}
		return no
	}
}

func (x exchange) length() int64 { return x.peek("XLEN", x.args[1]).Int }

// pending says who holds a group's pending entries, as the end of a sentence.
func (x exchange) pending(key, group string) string {
	summary := x.peek("XPENDING", key, group)
	total, owners := summary.At(0).Int, summary.At(3).Elems
	switch {
	case summary.IsError():
		return "there is no such group"
	case total == 0:
		return "nothing is pending"
	case len(owners) == 1 && owners[0].At(1).Text() == summary.At(0).Text():
		return count(total, "is", "are") + " pending on " + word(owners[0].At(0).Str)
	}
	return count(total, "is", "are") + " pending in the group"
}

func ranged(x exchange) string {
	if len(x.reply.Elems) == 0 {
		return fmt.Sprintf("Nothing came back; %s holds %s.", word(x.args[1]), entries(x.length()))
	}
	return entries(len(x.reply.Elems)) + ", each an ID and its fields. Reading removes nothing."
}

func removed(x exchange) string {
	if x.reply.Int == 0 && slices.Contains(x.args, "~") {
		return fmt.Sprintf("0 removed: ~ drops only whole nodes, of up to 100 entries. %s still holds %s.", word(x.args[1]), entries(x.length()))
	}
	return fmt.Sprintf("%s removed; %s now holds %d.", entries(x.reply.Int), word(x.args[1]), x.length())
}

func delivered(reply resp.Value) (n, bodiless int) {
	for _, stream := range reply.Elems {
		for _, entry := range stream.At(1).Elems {
			if n++; entry.At(1).IsNil() {
				bodiless++
			}
		}
	}
	return n, bodiless
}

func read(x exchange) string {
	parts := command.ParseRead(x.args)
	switch n, _ := delivered(x.reply); {
	case n > 0:
		return entries(n) + ". Redis does not remember this read: pass the last ID next time."
	case parts.Block > 0:
		return "nil: nothing new arrived before the timeout."
	case slices.Contains(x.args[parts.Keys+parts.Streams:], "$"):
		return "nil: $ means whatever comes after now, so without BLOCK it never finds anything."
	}
	return "nil: no entry comes after that ID."
}

func groupRead(x exchange) string {
	parts := command.ParseRead(x.args)
	key, group, consumer := x.args[parts.Keys], x.args[parts.Group], word(x.args[parts.Group+1])
	ids := x.args[parts.Keys+parts.Streams:]
	history := !slices.Contains(ids, ">")
	switch n, bodiless := delivered(x.reply); {
	case n == 0 && history:
		return fmt.Sprintf("An ID asks for what is pending on %s after it, and nothing is. Use > for new entries.", consumer)
	case n == 0 && parts.Streams > 1:
		return "nil: no entry of these streams is new to this group."
	case n == 0:
		return "nil: no entry is new to this group; " + x.pending(key, group) + "."
	case bodiless > 0:
		return fmt.Sprintf("These were pending on %s; %s no fields, having been trimmed or deleted.", consumer, count(bodiless, "has", "have"))
	case history:
		return fmt.Sprintf("%s already pending on %s, delivered once more.", entries(n), consumer)
	case parts.NoAck:
		return entries(n) + " delivered. With NOACK a new entry is never pending, so a crash now loses it."
	default:
		return fmt.Sprintf("%s delivered, and pending on %s until XACK.", entries(n), consumer)
	}
}

func claimed(x exchange, taken resp.Value) string {
	if len(taken.Elems) == 0 {
		return fmt.Sprintf("Nothing was claimed: it takes a pending entry that has been idle for %s ms; %s.", x.args[4], x.pending(x.args[1], x.args[2]))
	}
	sentence := fmt.Sprintf("%s now pending on %s", entries(len(taken.Elems)), word(x.args[3]))
	if x.has("JUSTID", 5) || x.has("RETRYCOUNT", 5) {
		return sentence + "."
	}
	return sentence + ", with the delivery count raised by one."
}

func autoclaimed(x exchange) string {
	sentence := strings.TrimSuffix(claimed(x, x.reply.At(1)), ".")
	if gone := len(x.reply.At(2).Elems); gone > 0 {
		sentence += fmt.Sprintf("; %s dropped from the pending list", count(gone, "deleted entry was", "deleted entries were"))
	}
	if cursor := x.reply.At(0).Str; cursor != "0-0" {
		sentence += "; start at " + cursor + " to scan on"
	}
	return sentence + "."
}

func positioned(x exchange) string {
	for _, group := range x.peek("XINFO", "GROUPS", x.args[2]).Elems {
		if group.Field("name").Str != x.args[3] {
			continue
		}
		sentence := "The group will deliver what comes after " + group.Field("last-delivered-id").Str
		if lag := group.Field("lag"); lag.Kind == resp.KindInt {
			sentence += fmt.Sprintf(": %d of the %s there now", lag.Int, entries(x.peek("XLEN", x.args[2]).Int))
		}
		return sentence + "."
	}
	return ""
}
