package words

import (
	"slices"

	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

var streamReplies = map[string]explainer{
	"XADD":       explainXadd,
	"XLEN":       always("Every entry still in the stream, acknowledged or not. It is not the backlog."),
	"XRANGE":     explainXrange,
	"XREVRANGE":  explainXrange,
	"XDEL":       explainRemoval,
	"XTRIM":      explainRemoval,
	"XREAD":      explainXread,
	"XREADGROUP": explainXreadgroup,
	"XACK":       explainXack,
	"XPENDING":   explainXpending,
	"XCLAIM":     explainXclaim,
	"XAUTOCLAIM": explainXautoclaim,
	"XNACK": counting(
		"1 entry released: still pending, with no owner, and claimable at once.",
		"{n} entries released: still pending, with no owner, and claimable at once."),
	"XACKDEL": always("For each ID: 1 acknowledged and deleted, 2 acknowledged but kept for another group, -1 not found."),
	"XDELEX":  always("For each ID: 1 deleted, 2 kept because a group still needs it, -1 not found."),

	"XGROUP CREATE":         explainGroupPosition,
	"XGROUP SETID":          explainGroupPosition,
	"XGROUP DELCONSUMER":    explainDelconsumer,
	"XGROUP DESTROY":        yesOrNo("The group is gone, with its position and its pending list.", "0: there was no such group."),
	"XGROUP CREATECONSUMER": yesOrNo("The consumer was created. A first read would have done that too.", "0: the consumer was already there."),
	"XINFO GROUPS":          always("For each group, pending is delivered but not acknowledged, and lag is not yet delivered."),
	"XINFO CONSUMERS":       always("A consumer is only a name: idle is the time since it last tried anything, and says nothing of its connection."),
	"XINFO STREAM":          always("Names and values in turn: length is what the stream holds now, and last-generated-id is where the next ID must be above."),
}

// entryCount is the part {entries} of a sentence.
func entryCount[T int | int64](n T) string { return sayCount(n, "1 entry", "{n} entries") }

func (x exchange) streamLength(key string) int64 { return x.peek("XLEN", key).Int }

// pendingClause is the part {pending} of a sentence: who holds a group's pending entries.
func (x exchange) pendingClause(key, group string) string {
	summary := x.peek("XPENDING", key, group)
	total, owners := summary.At(0), summary.At(3).Elems
	switch {
	case summary.IsError():
		return "there is no such group"
	case total.Int == 0:
		return "nothing is pending"
	case len(owners) == 1 && owners[0].At(1).Text() == total.Text():
		return sayCount(total.Int, "1 is pending on {consumer}", "{n} are pending on {consumer}", "consumer", quoted(owners[0].At(0).Str))
	}
	return sayCount(total.Int, "1 is pending in the group", "{n} are pending in the group")
}

func explainXadd(x exchange) string {
	if x.reply.IsNil() {
		return "nil: the stream does not exist, and NOMKSTREAM kept it so."
	}
	key := x.args[1]
	return say("The entry's ID. {stream} now holds {entries}.", "stream", quoted(key), "entries", entryCount(x.streamLength(key)))
}

func explainXrange(x exchange) string {
	if n := len(x.reply.Elems); n > 0 {
		return say("{entries}, each an ID and its fields. Reading removes nothing.", "entries", entryCount(n))
	}
	key := x.args[1]
	return say("Nothing came back; {stream} holds {entries}.", "stream", quoted(key), "entries", entryCount(x.streamLength(key)))
}

func explainRemoval(x exchange) string {
	stream, left := quoted(x.args[1]), x.streamLength(x.args[1])
	if x.reply.Int == 0 && slices.Contains(x.args, "~") {
		return say("0 removed: ~ drops only whole nodes, of up to 100 entries. {stream} still holds {entries}.",
			"stream", stream, "entries", entryCount(left))
	}
	return say("{entries} removed; {stream} now holds {left}.", "entries", entryCount(x.reply.Int), "stream", stream, "left", left)
}

// countRead counts the entries in a reply to XREAD or XREADGROUP, and those of them that have no fields.
func countRead(reply resp.Value) (all, deleted int) {
	for _, stream := range reply.Elems {
		for _, entry := range stream.At(1).Elems {
			all++
			if entry.At(1).IsNil() {
				deleted++
			}
		}
	}
	return all, deleted
}

func explainXread(x exchange) string {
	read := command.ParseRead(x.args)
	n, _ := countRead(x.reply)
	switch {
	case n > 0:
		return say("{entries}. Redis does not remember this read: pass the last ID next time.", "entries", entryCount(n))
	case read.Block > 0:
		return "nil: nothing new arrived before the timeout."
	case slices.Contains(x.args[read.Keys+read.Streams:], "$"):
		return "nil: $ means whatever comes after now, so without BLOCK it never finds anything."
	}
	return "nil: no entry comes after that ID."
}

func explainXreadgroup(x exchange) string {
	read := command.ParseRead(x.args)
	key, group, consumer := x.args[read.Keys], x.args[read.Group], quoted(x.args[read.Group+1])
	history := !slices.Contains(x.args[read.Keys+read.Streams:], ">")
	n, deleted := countRead(x.reply)
	switch {
	case n == 0 && history:
		return say("An ID asks for what is pending on {consumer} after it, and nothing is. Use > for new entries.", "consumer", consumer)
	case n == 0 && read.Streams > 1:
		return "nil: no entry of these streams is new to this group."
	case n == 0:
		return say("nil: no entry is new to this group; {pending}.", "pending", x.pendingClause(key, group))
	case deleted > 0:
		return sayCount(deleted,
			"These were pending on {consumer}; 1 has no fields, having been trimmed or deleted.",
			"These were pending on {consumer}; {n} have no fields, having been trimmed or deleted.",
			"consumer", consumer)
	case history:
		return say("{entries} already pending on {consumer}, delivered once more.", "entries", entryCount(n), "consumer", consumer)
	case read.NoAck:
		return say("{entries} delivered. With NOACK a new entry is never pending, so a crash now loses it.", "entries", entryCount(n))
	default:
		return say("{entries} delivered, and pending on {consumer} until XACK.", "entries", entryCount(n), "consumer", consumer)
	}
}

func explainXack(x exchange) string {
	pending := x.pendingClause(x.args[1], x.args[2])
	if x.reply.Int == 0 {
		return say("0: no such ID was pending in this group, so nothing changed; {pending}.", "pending", pending)
	}
	return say("{entries} left the pending list, but not the stream; {pending}.", "entries", entryCount(x.reply.Int), "pending", pending)
}

func explainXpending(x exchange) string {
	switch summary := len(x.args) == 3; {
	case summary && x.reply.At(0).Int > 0:
		return "How many are pending, their lowest and highest IDs, and how many each consumer holds."
	case summary:
		return "Nothing is pending. Entries that were never delivered do not count here."
	case len(x.reply.Elems) == 0:
		return say("No pending entry fits; {pending}.", "pending", x.pendingClause(x.args[1], x.args[2]))
	}
	return "Each row is an ID, its owner, the milliseconds since its last delivery, and its delivery count."
}

// claimedClause is the part {claimed} of a sentence on XCLAIM or XAUTOCLAIM, which took n entries.
func (x exchange) claimedClause(n int) string {
	if n == 0 {
		return say("Nothing was claimed: it takes a pending entry that has been idle for {idle} ms; {pending}",
			"idle", x.args[4], "pending", x.pendingClause(x.args[1], x.args[2]))
	}
	clause := "{entries} now pending on {consumer}, with the delivery count raised by one"
	if x.hasOption("JUSTID", 5) || x.hasOption("RETRYCOUNT", 5) {
		clause = "{entries} now pending on {consumer}"
	}
	return say(clause, "entries", entryCount(n), "consumer", quoted(x.args[3]))
}

func explainXclaim(x exchange) string {
	return say("{claimed}.", "claimed", x.claimedClause(len(x.reply.Elems)))
}

func explainXautoclaim(x exchange) string {
	cursor, dropped := x.reply.At(0).Str, len(x.reply.At(2).Elems)
	parts := []any{"claimed", x.claimedClause(len(x.reply.At(1).Elems)), "cursor", cursor}
	switch finished := cursor == "0-0"; {
	case dropped == 0 && finished:
		return say("{claimed}.", parts...)
	case dropped == 0:
		return say("{claimed}; start at {cursor} to scan on.", parts...)
	case finished:
		return sayCount(dropped,
			"{claimed}; 1 deleted entry was dropped from the pending list.",
			"{claimed}; {n} deleted entries were dropped from the pending list.", parts...)
	default:
		return sayCount(dropped,
			"{claimed}; 1 deleted entry was dropped from the pending list; start at {cursor} to scan on.",
			"{claimed}; {n} deleted entries were dropped from the pending list; start at {cursor} to scan on.", parts...)
	}
}

func explainGroupPosition(x exchange) string {
	key, name := x.args[2], x.args[3]
	for _, group := range x.peek("XINFO", "GROUPS", key).Elems {
		if group.Field("name").Str != name {
			continue
		}
		id, lag := group.Field("last-delivered-id").Str, group.Field("lag")
		if lag.Kind != resp.KindInt {
			return say("The group will deliver what comes after {id}.", "id", id)
		}
		return say("The group will deliver what comes after {id}: {lag} of the {entries} there now.",
			"id", id, "lag", lag.Int, "entries", entryCount(x.streamLength(key)))
	}
	return ""
}

func explainDelconsumer(x exchange) string {
	if x.reply.Int == 0 {
		return "0: no pending entry went with the consumer."
	}
	return sayCount(x.reply.Int,
		"The consumer is gone, and with it 1 pending entry that nobody can claim now.",
		"The consumer is gone, and with it {n} pending entries that nobody can claim now.")
}
