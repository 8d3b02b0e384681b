package sandbox

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// loggedWrite is a write as the append-only file and the replica get it.
type loggedWrite struct {
	request
	at     int64
	offset int64 // the bytes of all writes up to its end
}

func (w loggedWrite) publishes() bool { return strings.HasSuffix(w.spec.Name, "PUBLISH") }

// writeLog holds writes that are on their way, oldest first.
type writeLog struct {
	writes []loggedWrite
	bytes  int64
}

func (l *writeLog) add(w loggedWrite) {
	l.writes, l.bytes = append(l.writes, w), l.bytes+argumentBytes(w.args)
}

// oldest returns the time of the first write, or never.
func (l *writeLog) oldest() int64 {
	if len(l.writes) == 0 {
		return never
	}
	return l.writes[0].at
}

// take removes the writes that were made up to a time. So it never parts those of one transaction or script.
func (l *writeLog) take(until int64) []loggedWrite {
	n := 0
	for ; n < len(l.writes) && l.writes[n].at <= until; n++ {
		l.bytes -= argumentBytes(l.writes[n].args)
	}
	taken := l.writes[:n]
	if l.writes = l.writes[n:]; len(l.writes) == 0 {
		l.writes = nil
	}
	return taken
}

// propagation works out what Redis passes on of one command. Most go as they are. A read or a claim in a group
// goes as its results, and a consumer's read of its own history has none.
type propagation struct {
	db       *database
	request  request
	commands [][]string

	// Before an XCLAIM: those of its IDs that were pending, and the group's last delivered ID.
	wasPending []string
	lastID     string
}

// prepare is for a command that is about to run.
func (p *propagation) prepare() {
	if args := p.request.args; p.request.spec.Name == "XCLAIM" {
		p.lastID = p.groupInfo(args[1], args[2]).Field("last-delivered-id").Str
		for _, id := range args[5:] {
			if row := p.pendingRow(args[1], args[2], id); !row.IsNil() {
				p.wasPending = append(p.wasPending, row.At(0).Str)
			}
		}
	}
}

// finish returns the commands to pass on. changed says whether the command changed a key.
func (p *propagation) finish(reply resp.Value, changed bool) [][]string {
	args := p.request.args
	switch name := p.request.spec.Name; {
	case name == "XREADGROUP":
		p.groupRead(reply)
	case name == "XAUTOCLAIM":
		p.claimed(args[1], args[2], reply.At(1).Elems)
		p.dropped(args[1], args[2], reply.At(2).Texts())
	case name == "XCLAIM":
		p.claimed(args[1], args[2], reply.Elems)
		p.dropped(args[1], args[2], slices.DeleteFunc(p.wasPending, func(id string) bool { return !p.pendingRow(args[1], args[2], id).IsNil() }))
		if p.groupInfo(args[1], args[2]).Field("last-delivered-id").Str != p.lastID {
			p.groupMoved(args[1], args[2])
		}
	case name == "SPOP" && changed:
		if reply.Kind == resp.KindBulk {
			reply = resp.Array(reply)
		}
		p.add(append([]string{"SREM", args[1]}, reply.Texts()...)...)
	case changed, name == "XADD" && !reply.IsNil(), strings.HasSuffix(name, "PUBLISH"), name == "FLUSHALL":
		p.add(slices.Clone(args)...)
	}
	return p.commands
}

func (p *propagation) add(args ...string) { p.commands = append(p.commands, args) }

func (p *propagation) groupRead(reply resp.Value) {
	read := command.ParseRead(p.request.args)
	args, places := p.request.args, reply.Elems
	group, consumer := args[read.Group], args[read.Group+1]
	keys, ids := args[read.Keys:][:read.Streams], args[read.Keys+read.Streams:]
	for _, key := range p.db.joined {
		p.add("XGROUP", "CREATECONSUMER", key, group, consumer)
	}
	// A read of history always has a place in the reply. A read of new entries has one only if it found some.
	withNew := len(places) - len(slices.DeleteFunc(slices.Clone(ids), readsNew))
	for i, key := range keys {
		if len(places) == 0 || places[0].At(0).Str != key || readsNew(ids[i]) && withNew == 0 {
			continue
		}
		entries := places[0].At(1).Elems
		if places = places[1:]; !readsNew(ids[i]) {
			continue
		}
		withNew--
		// With CLAIM, an entry that was pending comes with how often it was delivered, or with how long ago.
		isNew := func(entry resp.Value) bool { return entry.At(2).Int == 0 && entry.At(3).Int == 0 }
		for _, entry := range entries {
			if !read.NoAck || !isNew(entry) {
				p.delivered(key, group, consumer, entry.At(0).Str, p.db.clock.now, min(entry.At(3).Int, math.MaxInt64-1)+1)
			}
		}
		if slices.ContainsFunc(entries, isNew) {
			p.groupMoved(key, group)
		}
	}
}

// readsNew reports whether XREADGROUP takes an ID to ask for new entries. To Redis, > is the greatest ID.
func readsNew(id string) bool { return id == ">" || id == "18446744073709551615-18446744073709551615" }

// claimed passes on the owner, the time and the count of deliveries of some entries, or of their bare IDs.
func (p *propagation) claimed(key, group string, entries []resp.Value) {
	for _, entry := range entries {
		if row := p.pendingRow(key, group, entry.Str+entry.At(0).Str); !row.IsNil() {
			p.delivered(key, group, row.At(1).Str, row.At(0).Str, p.db.clock.now-row.At(2).Int, row.At(3).Int)
		}
	}
}

func (p *propagation) delivered(key, group, consumer, id string, at, count int64) {
	p.add("XCLAIM", key, group, consumer, "0", id, "TIME", strconv.FormatInt(at, 10), "RETRYCOUNT", strconv.FormatInt(count, 10), "FORCE", "JUSTID")
}

// dropped is for deleted entries that a claim has taken off the pending list.
func (p *propagation) dropped(key, group string, ids []string) {
	if len(ids) > 0 {
		p.add(append([]string{"XACK", key, group}, ids...)...)
	}
}

func (p *propagation) groupMoved(key, group string) {
	info := p.groupInfo(key, group)
	args := []string{"XGROUP", "SETID", key, group, info.Field("last-delivered-id").Str}
	if read := info.Field("entries-read"); !read.IsNil() {
		args = append(args, "ENTRIESREAD", read.Text())
	}
	p.add(args...)
}

func (p *propagation) groupInfo(key, group string) resp.Value {
	for _, info := range p.db.store.call("XINFO", "GROUPS", key).Elems {
		if info.Field("name").Str == group {
			return info
		}
	}
	return resp.Nil
}

// pendingRow returns nil unless id is that of a pending entry.
func (p *propagation) pendingRow(key, group, id string) resp.Value {
	if !strings.Contains(id, "-") {
		id += "-0"
	}
	return p.db.store.call("XPENDING", key, group, id, id, "1").At(0)
}

// dirtied returns how many changes Redis counts for a write that has changed a key. The rules for snapshots go by that count.
func dirtied(r request, reply resp.Value) int64 {
	n := 1
	switch r.spec.Name {
	case "XADD", "LINSERT":
	case "LPUSH", "RPUSH", "LPUSHX", "RPUSHX":
		n = len(r.args) - 2
	case "HSET", "HMSET":
		n = len(r.args)/2 - 1
	case "MSET", "MSETNX":
		n = len(r.args) / 2
	case "LPOP", "RPOP", "SPOP", "XCLAIM", "XDELEX", "XACKDEL":
		n = len(reply.Elems)
	case "ZPOPMIN", "ZPOPMAX":
		n = len(reply.Elems) / 2
	case "LMPOP", "BLMPOP", "ZMPOP", "BZMPOP":
		n = len(reply.At(1).Elems)
	case "XAUTOCLAIM":
		n = len(reply.At(1).Elems) + len(reply.At(2).Elems)
	case "XREADGROUP":
		if !readsNew(r.args[len(r.args)-1]) {
			return 0
		}
		n = len(reply.Elems)
	default:
		if r.spec.Is(command.Counts) || r.spec.Name == "ZADD" {
			n = int(reply.Int)
		}
	}
	return int64(max(n, 1))
}

// write performs a command that may change data, and counts its changes.
func (im image) write(r request) (reply resp.Value, changed bool) {
	db := &im.db
	before := db.changes
	db.joined = db.joined[:0]
	reply = im.perform(r)
	dirty := int64(len(db.joined))
	if changed = db.changes != before; changed {
		dirty += dirtied(r, reply)
	}
	if dirty > 0 {
		db.dirty, db.dirtyAt = db.dirty+dirty, db.clock.now
	}
	return reply, changed
}
