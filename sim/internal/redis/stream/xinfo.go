package stream

import (
	"maps"
	"slices"

	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

func (db *DB) xinfo(args []string) (resp.Value, error) {
	sub := command.Option(args[1])
	if sub != "STREAM" && sub != "GROUPS" && sub != "CONSUMERS" {
		return resp.Nil, errUnknownSubcommand(args)
	}
	s, err := db.need(args[2])
	switch options := args[3:]; {
	case err != nil:
		return resp.Nil, err
	case sub == "GROUPS":
		return s.describeGroups(s.groupInfo), nil
	case sub == "CONSUMERS":
		g := s.groups[args[3]]
		if g == nil {
			return resp.Nil, errNoGroup(args[2], args[3])
		}
		return g.consumersInfo(db.now), nil
	case len(options) == 0:
		return s.info(db.now), nil
	case command.Option(options[0]) != "FULL":
	case len(options) == 1:
		return s.fullInfo(db.now, -1), nil
	case len(options) == 3 && command.Option(options[1]) == "COUNT":
		count, err := integerOr(options[2], errNotInteger)
		if err != nil {
			return resp.Nil, err
		}
		return s.fullInfo(db.now, count), nil
	}
	return resp.Nil, errSubcommand(args)
}

// record builds an array of names and values.
type record []resp.Value

func (r record) with(name string, v resp.Value) record { return append(r, resp.Bulk(name), v) }

func (r record) reply() resp.Value { return resp.Array(r...) }

func newRecord(name string) record { return make(record, 0, 16).with("name", resp.Bulk(name)) }

func (s *stream) counters(now int64) record {
	if s.radix == 0 {
		s.radix = radixSize(s.nodes, 0)
	}
	producers, messages := s.dedup.tracked(now)
	return make(record, 0, 32).
		with("length", resp.Int(s.length)).
		with("radix-tree-keys", resp.Int(len(s.nodes))).
		with("radix-tree-nodes", resp.Int(s.radix)).
		with("last-generated-id", s.lastID.reply()).
		with("max-deleted-entry-id", s.maxDeleted.reply()).
		with("entries-added", resp.Int(s.added)).
		with("recorded-first-entry-id", s.firstID.reply()).
		with("idmp-duration", resp.Int(s.dedup.seconds)).
		with("idmp-maxsize", resp.Int(s.dedup.maxSize)).
		with("pids-tracked", resp.Int(producers)).
		with("iids-tracked", resp.Int(messages)).
		with("iids-added", resp.Int(s.dedup.added)).
		with("iids-duplicates", resp.Int(s.dedup.duplicates))
}

func (s *stream) info(now int64) resp.Value {
	var first, last resp.Value
	if s.length > 0 {
		first, last = s.first().reply(), s.last().reply()
	}
	return s.counters(now).
		with("groups", resp.Int(len(s.groups))).
		with("first-entry", first).
		with("last-entry", last).reply()
}

func (s *stream) describeGroups(describe func(record, *group) record) resp.Value {
	var groups []resp.Value
	for _, name := range slices.Sorted(maps.Keys(s.groups)) {
		groups = append(groups, describe(newRecord(name), s.groups[name]).reply())
	}
	return resp.Array(groups...)
}

func (s *stream) groupInfo(r record, g *group) record {
	return s.progress(r.with("consumers", resp.Int(g.consumers.Len())).with("pending", resp.Int(g.pending.Len())), g)
}

func (s *stream) progress(r record, g *group) record {
	var read, lag resp.Value
	if g.read != unknown {
		read = resp.Int(g.read)
	}
	if n, known := s.lag(g); known {
		lag = resp.Int(n)
	}
	return r.with("last-delivered-id", g.lastID.reply()).with("entries-read", read).with("lag", lag)
}

func (g *group) consumersInfo(now int64) resp.Value {
	var consumers []resp.Value
	for name, c := range g.consumers.Scan {
		inactive := int64(never)
		if c.activeAt != never {
			inactive = now - c.activeAt
		}
		consumers = append(consumers, newRecord(name).
			with("pending", resp.Int(c.pending.Len())).
			with("idle", resp.Int(now-c.seenAt)).
			with("inactive", resp.Int(inactive)).reply())
	}
	return resp.Array(consumers...)
}

// fullInfo cuts each list at count: 0 is no limit, and a negative count is the default.
func (s *stream) fullInfo(now, count int64) resp.Value {
	if count < 0 {
		count = 10
	}
	groups := s.describeGroups(func(r record, g *group) record {
		var consumers []resp.Value
		for name, c := range g.consumers.Scan {
			consumers = append(consumers, newRecord(name).
				with("seen-time", resp.Int(c.seenAt)).
				with("active-time", resp.Int(c.activeAt)).
				with("pel-count", resp.Int(c.pending.Len())).
				with("pending", c.pending.rows(count, false)).reply())
		}
		return s.progress(r, g).
			with("pel-count", resp.Int(g.pending.Len())).
			with("nacked-count", resp.Int(g.released)).
			with("pending", g.pending.rows(count, true)).
			with("consumers", resp.Array(consumers...))
	})
	return s.counters(now).
		with("entries", resp.Array(take(s.ascend(minID, maxID), count)...)).
		with("groups", groups).reply()
}

func (l pendingList) rows(count int64, withOwner bool) resp.Value {
	var rows []resp.Value
	for p := range l.Scan {
		row := []resp.Value{p.id.reply()}
		if withOwner {
			row = append(row, resp.Bulk(p.ownerName()))
		}
		rows = append(rows, resp.Array(append(row, resp.Int(p.deliveredAt), resp.Int(p.deliveries))...))
		if int64(len(rows)) == count {
			break
		}
	}
	return resp.Array(rows...)
}
