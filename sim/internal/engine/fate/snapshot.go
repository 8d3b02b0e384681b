package fate

import "github.com/acklab/acklab/sim/internal/redis/resp"

// Redis is a way to read state back without changing it.
type Redis interface {
	Peek(args ...string) resp.Value
	// Version differs whenever the key may have changed.
	Version(key string) uint64
}

// snapshots keeps what was read of each key, so that only what has changed is read again.
type snapshots struct {
	byKey map[string]*snapshot
	bytes int64
}

// snapshot is a list or a stream as it was read back.
type snapshot struct {
	version  uint64
	bytes    int64
	elements []string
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
	all.byKey[key] = s
	all.bytes += s.bytes
	return s
}

func readKey(key string, redis Redis) *snapshot {
	s := &snapshot{version: redis.Version(key), groups: map[string]groupSnapshot{}}
	switch redis.Peek("TYPE", key).Str {
	case "list":
		s.elements = redis.Peek("LRANGE", key, "0", "-1").Texts()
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
	s.bytes += resp.SizeOf(s.elements...) + resp.Array(s.entries...).Size()
	return s
}
