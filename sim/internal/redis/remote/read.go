package remote

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

func (st *store) xreadgroup(args []string) resp.Value {
	read := command.ParseRead(args)
	if read.Group == 0 {
		return st.callWithoutBlocking(args)
	}
	groupName, reader := args[read.Group], args[read.Group+1]
	keys, ids := args[read.Keys:][:read.Streams], args[read.Keys+read.Streams:][:read.Streams]
	if minIdle, ok := command.Int(args[read.Claim]); ok && minIdle >= 0 {
		count, _ := command.Int(args[read.Count])
		if count <= 0 {
			count = mostPending
		}
		times := map[string]int64{}
		for _, key := range keys {
			times[key]++
		}
		for key, n := range times {
			st.ageOldestFirst(key, groupName, minIdle, min(count, mostPending)*n)
		}
		args[read.Claim] = horizonText
	}
	reply := st.callWithoutBlocking(args)
	if reply.IsError() {
		return reply
	}

	// A history read always has a place in the reply; a read of new entries, only if it found some.
	streams, spare := reply.Elems, len(reply.Elems)
	for _, id := range ids {
		if id != ">" {
			spare--
		}
	}
	for i, key := range keys {
		var entries []resp.Value
		fresh := ids[i] == ">"
		if len(streams) > 0 && streams[0].At(0).Str == key && (!fresh || spare > 0) {
			entries, streams = streams[0].At(1).Elems, streams[1:]
			if fresh {
				spare--
			}
		}
		g := st.group(key, groupName)
		delivered := st.delivered(g, entries, fresh && read.NoAck)
		st.visit(g, reader, fresh && delivered)
	}
	return reply
}

// ageOldestFirst prepares for XREADGROUP's CLAIM, which takes entries in the
// order of their last delivery.
func (st *store) ageOldestFirst(key, groupName string, minIdle, count int64) {
	g := st.group(key, groupName)
	rows := pendingRows(st.call("XPENDING", key, groupName, "-", "+", strconv.Itoa(mostPending)))
	for _, r := range rows {
		if r.released {
			st.deliver(g, r.id, 0)
		}
	}
	slices.SortFunc(rows, func(a, b row) int {
		x, y := g.deliveries[a.id], g.deliveries[b.id]
		return cmp.Or(cmp.Compare(x.at, y.at), cmp.Compare(x.turn, y.turn))
	})
	// One that an earlier claim left beyond the horizon could jump the queue.
	aged := slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return !r.aged })
	st.age(key, groupName, nil, st.undeleted(key, aged, mostPending))
	for i := range rows {
		rows[i].aged = false
	}
	st.ageFor(key, groupName, rows, minIdle, count)
}

// delivered records the entries of one stream that are now pending on the
// reader, and reports whether there were any. It gives those that CLAIM took
// their virtual idle time.
func (st *store) delivered(g *group, entries []resp.Value, noAck bool) (some bool) {
	for _, entry := range entries {
		id, claimed := entry.At(0).Str, entry.At(2).Int > 0
		if claimed {
			entry.Elems[2] = resp.Int(st.idle(g, id))
		}
		if deleted := entry.At(1).IsNil(); claimed || !noAck && !deleted {
			st.deliver(g, id, st.now)
			some = true
		}
	}
	return some
}
