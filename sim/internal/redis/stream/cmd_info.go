package stream

import (
	"cmp"
	"maps"
	"slices"

	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

func xinfo(db *DB, now int64, args []string) (resp.Value, error) {
	sub := command.Option(args[1])
	if sub != "STREAM" && sub != "GROUPS" && sub != "CONSUMERS" {
		return resp.Nil, errUnknownSubcommand(args)
	}
	s, err := db.need(args[2])
	if err != nil {
		return resp.Nil, err
	}
	switch sub {
	case "GROUPS":
		return groupsInfo(s), nil
	case "CONSUMERS":
		g := s.groups[args[3]]
		if g == nil {
			return resp.Nil, errNoGroup(args[2], args[3])
		}
		return consumersInfo(g, now), nil
	default:
		return xinfoStream(s, now, args)
	}
}

// defaultFullCount is where XINFO STREAM FULL cuts each list.
const defaultFullCount = 10

func xinfoStream(s *stream, now int64, args []string) (resp.Value, error) {
	options := args[3:]
	if len(options) == 0 {
		return streamInfo(s, now), nil
	}
	full := command.Option(options[0]) == "FULL"
	switch {
	case full && len(options) == 1:
		return fullStreamInfo(s, now, defaultFullCount), nil
	case full && len(options) == 3 && command.Option(options[1]) == "COUNT":
		count, err := integerOr(options[2], errNotInteger)
		if err != nil {
			return resp.Nil, err
		}
		if count < 0 {
			count = defaultFullCount
		}
		return fullStreamInfo(s, now, count), nil
	default:
		return resp.Nil, errSubcommand(args)
	}
}

// record builds an array of names and values.
type record []resp.Value

func (r record) with(name string, v resp.Value) record { return append(r, resp.Bulk(name), v) }

func (r record) reply() resp.Value { return resp.Array(r...) }

func newRecord(name string) record { return make(record, 0, 16).with("name", resp.Bulk(name)) }

func streamCounters(s *stream, now int64) record {
	producers, messages := s.dedup.tracked(now)
	return make(record, 0, 32).
		with("length", resp.Int(s.log.length)).
		with("radix-tree-keys", resp.Int(len(s.log.nodes))).
		with("radix-tree-nodes", resp.Int(s.log.radixTreeNodes())).
		with("last-generated-id", s.log.lastID.reply()).
		with("max-deleted-entry-id", s.log.maxDeleted.reply()).
		with("entries-added", resp.Int(s.log.added)).
		with("recorded-first-entry-id", s.log.firstID.reply()).
		with("idmp-duration", resp.Int(s.dedup.seconds)).
		with("idmp-maxsize", resp.Int(s.dedup.maxSize)).
		with("pids-tracked", resp.Int(producers)).
		with("iids-tracked", resp.Int(messages)).
		with("iids-added", resp.Int(s.dedup.added)).
		with("iids-duplicates", resp.Int(s.dedup.duplicates))
}

func streamInfo(s *stream, now int64) resp.Value {
	var first, last resp.Value
	if s.log.length > 0 {
		first, last = s.log.first().reply(), s.log.last().reply()
	}
	return streamCounters(s, now).
		with("groups", resp.Int(len(s.groups))).
		with("first-entry", first).
		with("last-entry", last).reply()
}

func groupsInfo(s *stream) resp.Value {
	var groups []resp.Value
	for _, name := range slices.Sorted(maps.Keys(s.groups)) {
		g := s.groups[name]
		groups = append(groups, newRecord(name).
			with("consumers", resp.Int(g.consumers.Len())).
			with("pending", resp.Int(g.pending.Len())).
			withProgress(s, g).reply())
	}
	return resp.Array(groups...)
}

// withProgress adds how far a group has read.
func (r record) withProgress(s *stream, g *group) record {
	var read, lag resp.Value
	if g.entriesRead != unknown {
		read = resp.Int(g.entriesRead)
	}
	if n, known := g.lag(&s.log); known {
		lag = resp.Int(n)
	}
	return r.with("last-delivered-id", g.lastID.reply()).with("entries-read", read).with("lag", lag)
}

func consumersInfo(g *group, now int64) resp.Value {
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

// fullStreamInfo cuts each list at count, or nowhere if that is 0.
func fullStreamInfo(s *stream, now, count int64) resp.Value {
	var groups []resp.Value
	for _, name := range slices.Sorted(maps.Keys(s.groups)) {
		g := s.groups[name]
		groups = append(groups, newRecord(name).
			withProgress(s, g).
			with("pel-count", resp.Int(g.pending.Len())).
			with("nacked-count", resp.Int(g.released)).
			with("pending", pendingRows(g.pending, count, true)).
			with("consumers", fullConsumersInfo(g, count)).reply())
	}
	entries := make([]resp.Value, 0, min(cmp.Or(count, s.log.length), s.log.length))
	return streamCounters(s, now).
		with("entries", resp.Array(appendEntries(entries, s.log.ascend(minID, maxID), count)...)).
		with("groups", resp.Array(groups...)).reply()
}

func fullConsumersInfo(g *group, count int64) resp.Value {
	var consumers []resp.Value
	for name, c := range g.consumers.Scan {
		consumers = append(consumers, newRecord(name).
			with("seen-time", resp.Int(c.seenAt)).
			with("active-time", resp.Int(c.activeAt)).
			with("pel-count", resp.Int(c.pending.Len())).
			with("pending", pendingRows(c.pending, count, false)).reply())
	}
	return resp.Array(consumers...)
}

func pendingRows(l pendingList, count int64, withOwner bool) resp.Value {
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
