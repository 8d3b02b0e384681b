// Package stream answers Redis's stream commands as Redis 8.8 does, with its
// default configuration, down to the error texts and the order of checks.
package stream

import (
	"fmt"

	"github.com/acklab/acklab/sim/internal/redis/command"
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
	now     int64 // of the command being run
}

// NewDB returns a DB with no streams.
func NewDB(keys Keyspace) *DB {
	return &DB{keys: keys, streams: map[string]*stream{}}
}

// A handler gets the whole command, name first. Its error is a refusal.
type handler func(db *DB, args []string) (resp.Value, error)

var handlers = map[string]handler{
	"XACK":       (*DB).xack,
	"XACKDEL":    (*DB).xackdel,
	"XADD":       (*DB).xadd,
	"XAUTOCLAIM": (*DB).xautoclaim,
	"XCFGSET":    (*DB).xcfgset,
	"XCLAIM":     (*DB).xclaim,
	"XDEL":       (*DB).xdel,
	"XDELEX":     (*DB).xdelex,
	"XGROUP":     (*DB).xgroup,
	"XINFO":      (*DB).xinfo,
	"XLEN":       (*DB).xlen,
	"XNACK":      (*DB).xnack,
	"XPENDING":   (*DB).xpending,
	"XRANGE":     (*DB).xrange,
	"XREAD":      (*DB).xread,
	"XREADGROUP": (*DB).xread,
	"XREVRANGE":  (*DB).xrange,
	"XSETID":     (*DB).xsetid,
	"XTRIM":      (*DB).xtrim,
}

// Do runs a command at now, in Unix milliseconds, or reports that it is not a
// stream command. The name must be in upper case and the arity right. BLOCK is
// checked and then ignored.
func (db *DB) Do(now int64, args []string) (reply resp.Value, ok bool) {
	run, ok := handlers[args[0]]
	if !ok {
		return resp.Nil, false
	}
	db.now = now
	reply, err := run(db, args)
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

// refusal is the text of an error reply.
type refusal string

func (r refusal) Error() string { return string(r) }

// refusef formats a refusal, making the words that it quotes fit on its line.
func refusef(format string, args ...any) error {
	for i, arg := range args {
		if word, ok := arg.(string); ok {
			args[i] = command.Quotable(word)
		}
	}
	return refusal(fmt.Sprintf(format, args...))
}

const (
	errWrongType  = refusal("WRONGTYPE Operation against a key holding the wrong kind of value")
	errSyntax     = refusal("ERR syntax error")
	errNotInteger = refusal("ERR value is not an integer or out of range")
)

// integerOr reads an integer, or gives the refusal.
func integerOr(s string, otherwise refusal) (int64, error) {
	n, ok := command.Int(s)
	if !ok {
		return 0, otherwise
	}
	return n, nil
}

// atLeast reads an integer and refuses one below least with tooSmall.
func atLeast(least int64, s string, tooSmall refusal) (int64, error) {
	n, err := integerOr(s, errNotInteger)
	if err == nil && n < least {
		return 0, tooSmall
	}
	return n, err
}
