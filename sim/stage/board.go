package stage

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"github.com/acklab/acklab/sim/internal/engine/fate"
	"github.com/acklab/acklab/sim/internal/redis/glob"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// How much of a long thing the board shows.
const (
	entriesShown = 8
	pendingShown = 6
	groupsShown  = 8
	keysShown    = 24
	textsShown   = 128  // the names and values of an entry
	bytesShown   = 2000 // of one of those, or of an element
)

// Board is the state of Redis, read back from the backend. Long things are
// windowed, and have their full length beside them.
type Board struct {
	Streams  []Stream
	Lists    []List
	Channels []Channel
	Keys     []Key // of every other type
	MoreKeys int
	Tables   []Table // of the database outside Redis
	// EmptyDLQ is the dead-letter queue's key for as long as it does not exist.
	EmptyDLQ string
	// IdleLimit is the largest minimum idle time of any claim so far, or else 60 s.
	IdleLimit time.Duration
	Server    Server
}

// Stream is a stream with its newest entries.
type Stream struct {
	Key        string
	DLQ        bool
	Length     int
	Entries    []Entry
	Groups     []Group
	MoreGroups int
	Readers    []Reader
}

// Entry is a stream entry.
type Entry struct {
	ID, Name string
	Fields   []string // names and values
	Unsafe   bool     // none of the Server's Copies has it
}

// Reader is a position in a stream: a group's, or that of an actor's latest XREAD.
type Reader struct {
	Name   string
	LastID string
	Passed int // how many of the stream's Entries are at or before LastID
}

// Group is a consumer group with its oldest pending entries.
type Group struct {
	Reader
	Lag          *int // nil if Redis does not say
	PendingCount int
	Pending      []Pending
	UnsafeAcks   Writes // that none of the Server's Copies has
}

// Pending is an entry that was delivered and not acknowledged.
type Pending struct {
	ID, Name   string
	Owner      string
	Idle       time.Duration
	Deliveries int64
}

// List is a list with its leftmost elements.
type List struct {
	Key      string
	DLQ      bool
	Length   int
	Elements []string
	Unsafe   []bool // for each of them as for an Entry, or nil

	names []string // of the messages that they are
}

// Channel is a Pub/Sub channel that has subscribers or was published to.
type Channel struct {
	Name        string
	Pattern     bool // Name is a pattern that no channel has matched yet
	Subscribers []string
	Published   int
	Latest      []Publication // the last few, oldest first
}

// Publication is a message that went through a channel, with PUBLISH's reply.
type Publication struct {
	Payload   string
	Receivers int
}

// Key is a string, hash, set or sorted set.
type Key struct {
	Key, Type string
	Value     string        // the start of a string
	Size      int           // its bytes, or the members of another type
	TTL       time.Duration // 0 if it does not expire
}

// Table is one of the database outside Redis, with its first rows.
type Table struct {
	Name   string
	Length int
	Rows   []Row
}

// Row is a key of a Table, with its value.
type Row struct{ Key, Value string }

func (v *viewer) tables() (tables []Table) {
	all := v.player.World.Ledger.Database.Tables
	for _, t := range all[:min(len(all), groupsShown)] {
		table := Table{Name: shown(t.Name)[0], Length: len(t.Rows)}
		for _, row := range t.Rows[:min(len(t.Rows), entriesShown)] {
			texts := shown(row.Key, row.Value)
			table.Rows = append(table.Rows, Row{texts[0], texts[1]})
		}
		tables = append(tables, table)
	}
	return tables
}

// boardCache holds what was read of each key, so that only what changed is read again.
type boardCache map[string]cachedKey

type cachedKey struct {
	version uint64
	readAt  int64
	value   any // a Stream, List or Key
}

func (v *viewer) readBoard() Board {
	b := v.readKeys()
	v.readServer(&b)
	return b
}

func (v *viewer) readKeys() Board {
	sandbox, now := v.player.World.Sandbox, v.player.World.Now()
	keys, total := sandbox.FirstKeys(keysShown)
	// The followed queues come first, and no number of marker keys pushes out a queue in use.
	var ordered []string
	for _, key := range slices.Concat(v.player.Scenario.Queues, []string{v.player.Scenario.DLQ}, v.player.World.Activity.Queues, keys) {
		if sandbox.Version(key) != 0 && len(ordered) < keysShown && !slices.Contains(ordered, key) {
			ordered = append(ordered, key)
		}
	}
	b := Board{Channels: v.channels(), Tables: v.tables(), IdleLimit: duration(v.player.World.Activity.IdleLimit()), MoreKeys: total - len(ordered)}
	if !slices.Contains(ordered, v.player.Scenario.DLQ) {
		b.EmptyDLQ = v.player.Scenario.DLQ
	}
	cache := boardCache{}
	for _, key := range ordered {
		cached, ok := v.board[key]
		if !ok || cached.version != sandbox.Version(key) {
			cached = cachedKey{sandbox.Version(key), now, v.readKey(key)}
		}
		cache[key] = cached
		switch value := cached.value.(type) {
		case Stream:
			b.Streams = append(b.Streams, v.withReaders(value.aged(duration(now-cached.readAt))))
		case List:
			b.Lists = append(b.Lists, value)
		case Key:
			value.TTL = duration(max(0, sandbox.Peek("PTTL", key).Int))
			b.Keys = append(b.Keys, value)
		}
	}
	v.board = cache
	return b
}

var sizeCommands = map[string]string{"string": "STRLEN", "hash": "HLEN", "set": "SCARD", "zset": "ZCARD"}

func (v *viewer) readKey(key string) any {
	peek := v.player.World.Sandbox.Peek
	switch kind := peek("TYPE", key).Str; kind {
	case "stream":
		return v.readStream(key)
	case "list":
		elements := peek("LRANGE", key, "0", strconv.Itoa(entriesShown-1)).Texts()
		l := List{Key: key, DLQ: key == v.player.Scenario.DLQ && key != "", Length: int(peek("LLEN", key).Int), Elements: shown(elements...)}
		for _, element := range elements {
			l.names = append(l.names, resp.Shorten(v.player.World.Ledger.Messages.ElementName(element)))
		}
		return l
	default:
		k := Key{Key: key, Type: kind, Size: int(peek(cmp.Or(sizeCommands[kind], "EXISTS"), key).Int)}
		if kind == "string" {
			k.Value = peek("GETRANGE", key, "0", "79").Str
		}
		return k
	}
}

// shown cuts texts down, so that a frame does not keep large values that Redis has let go.
func shown(texts ...string) []string {
	short := make([]string, min(len(texts), textsShown))
	for i := range short {
		short[i] = resp.Abridge(texts[i], bytesShown)
	}
	return short
}

func (v *viewer) readStream(key string) Stream {
	peek := v.player.World.Sandbox.Peek
	s := Stream{Key: key, DLQ: key == v.player.Scenario.DLQ && key != "", Length: int(peek("XLEN", key).Int)}
	for _, e := range slices.Backward(peek("XREVRANGE", key, "+", "-", "COUNT", strconv.Itoa(entriesShown)).Elems) {
		fields := e.At(1).Texts()
		s.Entries = append(s.Entries, Entry{ID: e.At(0).Str, Name: shown(v.player.World.Ledger.Messages.EntryName(key, fields))[0], Fields: shown(fields...)})
	}
	groups := peek("XINFO", "GROUPS", key).Elems
	s.MoreGroups = max(0, len(groups)-groupsShown)
	for _, info := range groups[:len(groups)-s.MoreGroups] {
		g := Group{
			Reader:       s.reader(info.Field("name").Str, info.Field("last-delivered-id").Str),
			PendingCount: int(info.Field("pending").Int),
		}
		if lag := info.Field("lag"); lag.Kind == resp.KindInt {
			g.Lag = new(int(lag.Int))
		}
		for _, row := range peek("XPENDING", key, g.Name, "-", "+", strconv.Itoa(pendingShown)).Elems {
			id := row.At(0).Str
			g.Pending = append(g.Pending, Pending{id, shown(v.entryName(key, id))[0], row.At(1).Str, duration(row.At(2).Int), row.At(3).Int})
		}
		s.Groups = append(s.Groups, g)
	}
	return s
}

// entryName names an entry that may be outside the window, or trimmed away.
func (v *viewer) entryName(key, id string) string {
	if name, ok := v.player.World.Ledger.Messages.NameOf(key, id); ok {
		return name
	}
	fields := v.player.World.Sandbox.Peek("XRANGE", key, id, id).At(0).At(1).Texts()
	return cmp.Or(v.player.World.Ledger.Messages.EntryName(key, fields), id)
}

func (s Stream) reader(name, lastID string) Reader {
	reader := Reader{Name: name, LastID: lastID}
	for _, e := range s.Entries {
		if !fate.After(e.ID, lastID) {
			reader.Passed++
		}
	}
	return reader
}

// aged returns s as it is after that much time in which nothing changed it.
func (s Stream) aged(by time.Duration) Stream {
	s.Groups = slices.Clone(s.Groups)
	for i := range s.Groups {
		g := &s.Groups[i]
		g.Pending = slices.Clone(g.Pending)
		for j := range g.Pending {
			g.Pending[j].Idle += by
		}
	}
	return s
}

func (v *viewer) withReaders(s Stream) Stream {
	for _, a := range v.player.Scenario.Actors {
		if id, ok := v.player.World.Ledger.Holder(a.Name).Cursor(s.Key); ok {
			s.Readers = append(s.Readers, s.reader(a.Name, id))
		}
	}
	return s
}

func (v *viewer) channels() []Channel {
	var channels []Channel
	for _, c := range v.player.World.Activity.Channels {
		channel := Channel{Name: c.Name, Published: c.Count}
		for _, sent := range c.Sent {
			channel.Latest = append(channel.Latest, Publication(sent))
		}
		channels = append(channels, channel)
	}
	for _, a := range v.player.World.Actors.All() {
		for _, sub := range a.Connections.Subscriptions() {
			heard := false
			for i := range channels {
				if c := &channels[i]; c.Name == sub.Name || sub.Pattern && glob.Match(sub.Name, c.Name) {
					heard, c.Subscribers = true, append(c.Subscribers, a.Name)
				}
			}
			if !heard && len(channels) < keysShown {
				channels = append(channels, Channel{Name: sub.Name, Pattern: sub.Pattern, Subscribers: []string{a.Name}})
			}
		}
	}
	return channels[:min(len(channels), keysShown)]
}
