package fate

import (
	"slices"
	"sort"

	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// Redis is a way to read state back without changing it.
type Redis interface {
	Peek(args ...string) resp.Value
	// Version differs whenever the key may have changed.
	Version(key string) uint64
	// Keys returns all that exist, sorted, in a new slice.
	Keys() []string
}

// longStream is the length from which only the end of a stream is read again, if it has only grown.
const longStream = 64

// snapshots keeps what was read of each key, so that only what has changed is read again.
type snapshots struct {
	messages *Messages
	byKey    map[string]*snapshot
	bytes    int64
	effort   int // how many elements have been gone through
}

// snapshot is a list, a stream or a sorted set as it was read back.
type snapshot struct {
	version    uint64
	bytes      int64
	elements   []string  // the names of a list's
	members    []string  // of a sorted set
	mentions   []mention // once resting has worked them out
	entries    []resp.Value
	entryBytes int64
	groups     map[string]groupSnapshot
}

type groupSnapshot struct {
	lastDelivered string
	pending       []resp.Value
}

func (all *snapshots) of(key string, redis Redis) *snapshot {
	old := all.byKey[key]
	switch {
	case old != nil && old.version == redis.Version(key):
		return old
	case old != nil:
		all.bytes -= old.bytes
	case all.byKey == nil:
		all.byKey = map[string]*snapshot{}
	}
	s := all.read(key, old, redis)
	s.elements = all.messages.elementNames(s.elements)
	all.byKey[key] = s
	all.bytes += s.bytes
	return s
}

// read takes a new snapshot. old is the one before, or nil.
func (all *snapshots) read(key string, old *snapshot, redis Redis) *snapshot {
	s := &snapshot{version: redis.Version(key), groups: map[string]groupSnapshot{}}
	switch redis.Peek("TYPE", key).Str {
	case "list":
		s.elements = redis.Peek("LRANGE", key, "0", "-1").Texts()
	case "zset":
		s.members = redis.Peek("ZRANGE", key, "0", "-1").Texts()
	case "stream":
		added, grown := addedSince(old, key, redis)
		if grown {
			s.entries, s.entryBytes = old.entries, old.entryBytes
		} else {
			added = redis.Peek("XRANGE", key, "-", "+").Elems
		}
		s.entries, s.entryBytes = append(s.entries, added...), s.entryBytes+resp.Array(added...).Size()
		all.effort += len(added)
		for _, g := range redis.Peek("XINFO", "GROUPS", key).Elems {
			name := g.Field("name").Str
			s.groups[name] = groupSnapshot{
				lastDelivered: g.Field("last-delivered-id").Str,
				pending:       redis.Peek("XPENDING", key, name, "-", "+", g.Field("pending").Text()).Elems,
			}
			s.bytes += resp.Array(s.groups[name].pending...).Size()
			all.effort += len(s.groups[name].pending)
		}
	}
	s.bytes += resp.SizeOf(s.elements...) + resp.SizeOf(s.members...) + s.entryBytes
	all.effort += len(s.elements) + len(s.members)
	return s
}

// addedSince returns the entries that a long stream has gained since a snapshot, if it has lost none.
func addedSince(old *snapshot, key string, redis Redis) (added []resp.Value, grown bool) {
	if old == nil || len(old.entries) < longStream {
		return nil, false
	}
	last := old.entries[len(old.entries)-1]
	end := redis.Peek("XRANGE", key, last.At(0).Str, "+").Elems
	if len(end) == 0 || end[0].String() != last.String() {
		return nil, false
	}
	added = end[1:]
	return added, redis.Peek("XLEN", key).Int == int64(len(old.entries)+len(added))
}

// after returns the entries whose IDs are greater than id.
func (s *snapshot) after(id string) []resp.Value {
	return s.entries[sort.Search(len(s.entries), func(i int) bool { return After(s.entries[i].At(0).Str, id) }):]
}

// has reports whether a stream has an entry.
func (s *snapshot) has(id string) bool {
	i := sort.Search(len(s.entries), func(i int) bool { return !After(id, s.entries[i].At(0).Str) })
	return i < len(s.entries) && s.entries[i].At(0).Str == id
}

// resting returns the messages that a key stands for.
func (all *snapshots) resting(key string, redis Redis) []mention {
	s, messages := all.of(key, redis), all.messages
	if s.mentions != nil {
		all.effort += len(s.mentions)
		return s.mentions
	}
	all.effort += len(s.entries)
	s.mentions = append([]mention{}, messages.mentioned(slices.Concat(s.elements, s.members)...)...)
	for _, entry := range s.unfinished() {
		s.mentions = append(s.mentions, messages.mentioned(entry.At(1).Texts()...)...)
	}
	return s.mentions
}

// unfinished returns a stream's entries, but for those that every group has finished.
func (s *snapshot) unfinished() (entries []resp.Value) {
	pending := map[string]bool{}
	for _, g := range s.groups {
		for _, row := range g.pending {
			pending[row.At(0).Str] = true
		}
	}
	for _, entry := range s.entries {
		id := entry.At(0).Str
		unfinished := len(s.groups) == 0 || pending[id]
		for _, g := range s.groups {
			unfinished = unfinished || After(id, g.lastDelivered)
		}
		if unfinished {
			entries = append(entries, entry)
		}
	}
	return entries
}
