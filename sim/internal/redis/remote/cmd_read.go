package remote

import (
	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

func (s *streams) xreadgroup(args []string) resp.Value {
	read := command.ParseRead(args)
	if read.Group == 0 {
		return s.conn.callWithoutBlocking(args)
	}
	group, consumer := args[read.Group], args[read.Group+1]
	keys, ids := args[read.Keys:][:read.Streams], args[read.Keys+read.Streams:][:read.Streams]
	if minIdle, ok := command.Int(args[read.Claim]); ok && minIdle >= 0 {
		count, _ := command.Int(args[read.Count])
		if count <= 0 || count > mostPending {
			count = mostPending
		}
		mentions := map[string]int64{}
		for _, key := range keys {
			mentions[key]++
		}
		for key, n := range mentions {
			s.pendingList(key, group).prepareReadClaim(minIdle, count*n)
		}
		args[read.Claim] = horizonText
	}
	reply := s.conn.callWithoutBlocking(args)
	if reply.IsError() {
		return reply
	}
	for i, entries := range entriesByKey(reply, keys, ids) {
		g, readsNew := s.times.group(keys[i], group), ids[i] == ">"
		delivered := noteRead(g, s.now, entries, readsNew && read.NoAck)
		g.touchConsumer(consumer, s.now, readsNew && delivered)
	}
	return reply
}

// entriesByKey returns what XREADGROUP read for each of its keys, which may repeat. A read of
// history always has a place in the reply; a read of new entries has one only if it found some.
func entriesByKey(reply resp.Value, keys, ids []string) [][]resp.Value {
	places, placesForNew := reply.Elems, len(reply.Elems)
	for _, id := range ids {
		if id != ">" {
			placesForNew--
		}
	}
	entries := make([][]resp.Value, len(keys))
	for i, key := range keys {
		if len(places) == 0 || places[0].At(0).Str != key {
			continue
		}
		if ids[i] == ">" {
			if placesForNew <= 0 {
				continue
			}
			placesForNew--
		}
		entries[i], places = places[0].At(1).Elems, places[1:]
	}
	return entries
}

// noteRead records the entries of one stream that are now pending on the
// reader, and reports whether there were any. It gives those that CLAIM took
// their virtual idle time.
func noteRead(g *groupTimes, now int64, entries []resp.Value, noAck bool) (some bool) {
	for _, entry := range entries {
		id, claimed := entry.At(0).Str, entry.At(2).Int > 0
		if claimed {
			entry.Elems[2] = resp.Int(g.idle(id, now))
		}
		if deleted := entry.At(1).IsNil(); claimed || !noAck && !deleted {
			g.deliver(id, now)
			some = true
		}
	}
	return some
}
