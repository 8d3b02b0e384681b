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
}

// snapshots keeps what was read of each key, so that only what has changed is read again.
type snapshots struct {
	messages *Messages
	byKey    map[string]*snapshot
	bytes    int64
}

// snapshot is a list, a stream or a sorted set as it was read back.
type snapshot struct {
	version  uint64
	bytes    int64
	elements []string  // the names of a list's
	members  []string  // of a sorted set
	mentions []mention // once resting has worked them out
	entries  []resp.Value
	groups   map[string]groupSnapshot
}

type groupSnapshot struct {
	lastDelivered string
	pending       []resp.Value
}

func (all *snapshots) of(key string, redis Redis) *snapshot {
	s := all.byKey[key]
	switch {
	case s != nil && s.version == redis.Version(key):
		return s
	case s != nil:
		all.bytes -= s.bytes
	case all.byKey == nil:
		all.byKey = map[string]*snapshot{}
	}
	s = readKey(key, redis)
	s.elements = all.messages.elementNames(s.elements)
	all.byKey[key] = s
	all.bytes += s.bytes
	return s
}

func readKey(key string, redis Redis) *snapshot {
	s := &snapshot{version: redis.Version(key), groups: map[string]groupSnapshot{}}
	switch redis.Peek("TYPE", key).Str {
	case "list":
		s.elements = redis.Peek("LRANGE", key, "0", "-1").Texts()
	case "zset":
		s.members = redis.Peek("ZRANGE", key, "0", "-1").Texts()
	case "stream":
		s.entries = redis.Peek("XRANGE", key, "-", "+").Elems
		for _, g := range redis.Peek("XINFO", "GROUPS", key).Elems {
			name := g.Field("name").Str
			s.groups[name] = groupSnapshot{
				lastDelivered: g.Field("last-delivered-id").Str,
				pending:       redis.Peek("XPENDING", key, name, "-", "+", g.Field("pending").Text()).Elems,
			}
			s.bytes += resp.Array(s.groups[name].pending...).Size()
		}
	}
	s.bytes += resp.SizeOf(s.elements...) + resp.SizeOf(s.members...) + resp.Array(s.entries...).Size()
	return s
}

// has reports whether a stream has an entry.
func (s *snapshot) has(id string) bool {
	i := sort.Search(len(s.entries), func(i int) bool { return !After(id, s.entries[i].At(0).Str) })
	return i < len(s.entries) && s.entries[i].At(0).Str == id
}

// resting returns the messages that a key stands for. In a stream, an entry that every group has finished does not count.
func (s *snapshot) resting(messages *Messages) []mention {
	if s.mentions != nil {
		return s.mentions
	}
	s.mentions = append([]mention{}, messages.mentioned(slices.Concat(s.elements, s.members)...)...)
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
			s.mentions = append(s.mentions, messages.mentioned(entry.At(1).Texts()...)...)
		}
	}
	return s.mentions
}
