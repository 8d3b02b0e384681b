// Package stream answers Redis's stream commands as Redis 8.8 does, with its
// default configuration, down to the error texts and the order of checks.
//
// A stream is a log of entries, its consumer groups, and what it remembers of idempotent
// producers. Each command is a function in the table of commands.go.
package stream

import (
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// Keyspace is where streams share their names with keys of other types.
type Keyspace interface {
	// Exists reports whether key is in use.
	Exists(key string) bool
	// Reserve marks an unused key as holding a stream.
	Reserve(key string)
}

// DB holds streams by key. One goroutine uses it at a time.
type DB struct {
	keys    Keyspace
	streams map[string]*stream
}

// NewDB returns a DB with no streams.
func NewDB(keys Keyspace) *DB {
	return &DB{keys: keys, streams: map[string]*stream{}}
}

// Do runs a command at now, in Unix milliseconds, or reports that it is not a
// stream command. The name must be in upper case and the arity right. BLOCK is
// checked and then ignored.
func (db *DB) Do(now int64, args []string) (reply resp.Value, ok bool) {
	run, ok := handlers[args[0]]
	if !ok {
		return resp.Nil, false
	}
	reply, err := run(db, now, args)
	if err != nil {
		return resp.Error(err.Error()), true
	}
	return reply, true
}

// Has reports whether key holds a stream.
func (db *DB) Has(key string) bool { return db.streams[key] != nil }

// Delete forgets the stream at key, if any. Like Rename and Copy, it follows a
// change that the caller has made to the Keyspace.
func (db *DB) Delete(key string) { delete(db.streams, key) }

// Rename moves the stream at from, which must exist.
func (db *DB) Rename(from, to string) {
	s := db.streams[from]
	delete(db.streams, from)
	db.streams[to] = s
}

// Copy duplicates the stream at from, which must exist, with its groups.
func (db *DB) Copy(from, to string) { db.streams[to] = db.streams[from].clone() }

// SortDeliveries puts the deliveries of each millisecond in the order of their IDs. The stream must exist.
func (db *DB) SortDeliveries(key string) {
	for _, g := range db.streams[key].groups {
		for _, p := range g.pending.Items() {
			if p.owner != nil {
				g.assign(p.id, p.owner, p.deliveredAt)
			}
		}
	}
}

// TouchConsumers has each consumer be seen at now, and active then if it ever was. The stream must exist.
func (db *DB) TouchConsumers(key string, now int64) {
	for _, g := range db.streams[key].groups {
		for _, c := range g.consumers.Scan {
			if c.seenAt = now; c.activeAt != never {
				c.activeAt = now
			}
		}
	}
}

// find returns the stream at key, or nil if the key is unused.
func (db *DB) find(key string) (*stream, error) {
	s := db.streams[key]
	if s == nil && db.keys.Exists(key) {
		return nil, errWrongType
	}
	return s, nil
}

// need is find for the commands that refuse an unused key.
func (db *DB) need(key string) (*stream, error) {
	s, err := db.find(key)
	if s == nil && err == nil {
		return nil, refusal("ERR no such key")
	}
	return s, err
}

// findGroup returns a nil group if it or its stream is missing.
func (db *DB) findGroup(key, name string) (*stream, *group, error) {
	s, err := db.find(key)
	if s == nil {
		return nil, nil, err
	}
	return s, s.groups[name], nil
}

// needGroup is findGroup for the commands that refuse a missing group.
func (db *DB) needGroup(key, name string) (*stream, *group, error) {
	s, g, err := db.findGroup(key, name)
	if g == nil && err == nil {
		err = refusef("NOGROUP No such key '%s' or consumer group '%s'", key, name)
	}
	return s, g, err
}

func (db *DB) create(key string) *stream {
	s := newStream()
	db.streams[key] = s
	db.keys.Reserve(key)
	return s
}
