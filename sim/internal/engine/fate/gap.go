package fate

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/acklab/acklab/sim/internal/engine/scenario"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// How much of a copy of the data is compared.
const (
	keysCompared     = 64
	elementsCompared = 500 // the newest entries of a stream, the oldest pending, and the start of a list
)

// Source is a copy of Redis's data: its memory, its disk or its replica.
type Source interface {
	Peek(args ...string) resp.Value
	Version(key string) uint64
	FirstKeys(n int) (keys []string, total int)
}

// Contents is what has been read of one Source, by key.
type Contents map[string]*content

// content is what was read of one key. It is empty if there is no such key.
type content struct {
	version uint64
	kind    string
	items   []Item // of a stream or a list, in order
	partial bool   // there are more
	groups  map[string]position
	value   string // of another type
}

// position is how far a group has got.
type position struct {
	lastDelivered string
	pending       map[string]bool
	// knownUpTo is the last pending ID that was read, or "" if all were.
	knownUpTo string
}

// Item is a message in a key: a stream's entry, or with no ID a list's element.
type Item struct {
	Key, ID, Name string
	Group         string // that has acknowledged it, or has been given it
}

// Gap is what one copy of the data has, and an older one lacks.
type Gap struct {
	Added []Item
	// Finished are acknowledged, or popped from a list. The older copy would hand them out again.
	Finished []Item
	// Delivered are pending, and to the older copy's group they are new.
	Delivered []Item
	// Groups have only a Key and a Group.
	Groups []Item
	// NewKeys and ChangedKeys are neither streams nor lists. A changed key may have been deleted.
	NewKeys, ChangedKeys []string
}

// Empty reports whether the two copies are the same in all that a Gap tells of.
func (g *Gap) Empty() bool {
	return len(g.Added)+len(g.Finished)+len(g.Delivered)+len(g.Groups)+len(g.NewKeys)+len(g.ChangedKeys) == 0
}

// KeysToCompare returns the keys that matter most of those in some sources: the queues, and then the first others.
func KeysToCompare(sc *scenario.Scenario, queuesInUse []string, sources ...Source) []string {
	all := slices.Concat(sc.Queues, []string{sc.DLQ}, queuesInUse)
	for _, source := range sources {
		first, _ := source.FirstKeys(keysCompared)
		all = append(all, first...)
	}
	var keys []string
	for _, key := range all {
		exists := slices.ContainsFunc(sources, func(s Source) bool { return s.Version(key) != 0 })
		if exists && len(keys) < keysCompared && !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	return keys
}

// ReadContents reads some keys of a source, with the names that m gives to messages.
// It takes those that have not changed from an earlier reading of it, which may be nil.
func ReadContents(m *Messages, source Source, keys []string, earlier Contents) Contents {
	all := Contents{}
	for _, key := range keys {
		if all[key] = earlier[key]; all[key] == nil || all[key].version != source.Version(key) {
			all[key] = readKey(m, source, key)
		}
	}
	return all
}

func readKey(m *Messages, source Source, key string) *content {
	c := &content{version: source.Version(key)}
	if c.version == 0 {
		return c
	}
	switch c.kind = source.Peek("TYPE", key).Str; c.kind {
	case "stream":
		c.readStream(m, source, key)
	case "list":
		elements := source.Peek("LRANGE", key, "0", strconv.Itoa(elementsCompared)).Texts()
		c.partial = len(elements) > elementsCompared
		for _, name := range m.elementNames(elements) {
			c.items = append(c.items, Item{Key: key, Name: resp.Shorten(name)})
		}
	default:
		c.value = summaryOf(source, key, c.kind)
	}
	return c
}

func (c *content) readStream(m *Messages, source Source, key string) {
	limit := strconv.Itoa(elementsCompared)
	for _, entry := range slices.Backward(source.Peek("XREVRANGE", key, "+", "-", "COUNT", limit).Elems) {
		c.items = append(c.items, Item{Key: key, ID: entry.At(0).Str, Name: resp.Shorten(m.EntryName(key, entry.At(1).Texts()))})
	}
	c.partial, c.groups = len(c.items) == elementsCompared, map[string]position{}
	groups := source.Peek("XINFO", "GROUPS", key).Elems
	for _, info := range groups[:min(len(groups), keysCompared)] {
		name, at := info.Field("name").Str, position{lastDelivered: info.Field("last-delivered-id").Str, pending: map[string]bool{}}
		rows := source.Peek("XPENDING", key, name, "-", "+", limit).Elems
		for _, row := range rows {
			at.pending[row.At(0).Str] = true
		}
		if len(rows) == elementsCompared {
			at.knownUpTo = rows[len(rows)-1].At(0).Str
		}
		c.groups[name] = at
	}
}

// summaryOf is all of a small value, and the size of a large one.
func summaryOf(source Source, key, kind string) string {
	const longest = 200
	size, whole := "STRLEN", []string{"GET", key}
	switch kind {
	case "hash":
		size, whole = "HLEN", []string{"HGETALL", key}
	case "set":
		size, whole = "SCARD", []string{"SMEMBERS", key}
	case "zset":
		size, whole = "ZCARD", []string{"ZRANGE", key, "0", "-1", "WITHSCORES"}
	}
	if n := source.Peek(size, key); n.Int > longest {
		return n.Text()
	}
	return source.Peek(whole...).Abridged(2*longest, longest).String()
}

// Ahead returns what c has and an older reading of the same keys lacks.
func (c Contents) Ahead(older Contents) (g Gap) {
	for _, key := range slices.Sorted(maps.Keys(c)) {
		now, then := c[key], older[key]
		switch {
		case now.kind == "stream" || now.kind == "" && then.kind == "stream":
			g.compareStreams(key, now, then)
		case now.kind == "list" || now.kind == "" && then.kind == "list":
			g.compareLists(key, now, then)
		case now.kind != "" && then.kind == "":
			g.NewKeys = append(g.NewKeys, key)
		case now.kind != then.kind || now.value != then.value:
			g.ChangedKeys = append(g.ChangedKeys, key)
		}
	}
	return g
}

func (g *Gap) compareStreams(key string, now, then *content) {
	old := map[Item]bool{}
	for _, item := range then.items {
		old[item] = true
	}
	for _, item := range now.items {
		if outOfSight := then.partial && After(then.items[0].ID, item.ID); !old[item] && !outOfSight {
			g.Added = append(g.Added, item)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(now.groups)) {
		group := now.groups[name]
		oldGroup, existed := then.groups[name]
		if !existed {
			g.Groups = append(g.Groups, Item{Key: key, Group: name})
			oldGroup.lastDelivered = "0-0"
		}
		for _, item := range then.items {
			wasNew := After(item.ID, oldGroup.lastDelivered)
			switch item.Group = name; {
			case group.hasFinished(item.ID) && (wasNew || oldGroup.pending[item.ID]):
				g.Finished = append(g.Finished, item)
			case group.pending[item.ID] && wasNew:
				g.Delivered = append(g.Delivered, item)
			}
		}
	}
}

func (p position) hasFinished(id string) bool {
	return !After(id, p.lastDelivered) && !p.pending[id] && (p.knownUpTo == "" || !After(id, p.knownUpTo))
}

func (g *Gap) compareLists(key string, now, then *content) {
	// Of a long list only the start is known, and an element may just have moved out of that.
	if now.partial || then.partial {
		if !slices.Equal(now.items, then.items) {
			g.ChangedKeys = append(g.ChangedKeys, key)
		}
		return
	}
	g.Added, g.Finished = append(g.Added, surplus(now.items, then.items)...), append(g.Finished, surplus(then.items, now.items)...)
}

// surplus returns the items that are more often in some than in others.
func surplus(some, others []Item) (extra []Item) {
	counts := map[Item]int{}
	for _, item := range others {
		counts[item]++
	}
	for _, item := range some {
		if counts[item]--; counts[item] < 0 {
			extra = append(extra, item)
		}
	}
	return extra
}

// Names returns the names of some items, each once.
func Names(items []Item) (names []string) {
	for _, item := range items {
		if name := strings.TrimSpace(item.Name); name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// IsNamed reports whether the name of a produced message is anywhere in Redis.
func (l *Ledger) IsNamed(message string, redis Redis) bool { return l.keyNaming(message, redis) != "" }

// WentBack notes that Redis has gone back to older data, in which a stream may give out an ID again.
func (l *Ledger) WentBack(redis Redis) {
	l.snapshots.byKey, l.snapshots.bytes = nil, 0
	for key, q := range l.Messages.queues {
		if q.lastID = redis.Peek("XINFO", "STREAM", key).Field("last-generated-id").Str; q.lastID == "" {
			q.lastID = "0-0"
		}
	}
}
