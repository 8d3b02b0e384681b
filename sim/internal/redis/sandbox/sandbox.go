// Package sandbox is the one door to a backend. It owns the virtual clock,
// connections, transactions, blocking, expiry, Pub/Sub state, random choices and
// limits, so that all of them are the same on every backend.
//
// A command enters at Conn.Do. It is checked against package command's table, admitted
// by the meter, and given to its function in handlers. Most commands have none: the
// database sends those to the backend's store, and notes what they changed. The [Server] passes
// each write on to its append-only file and its replica.
package sandbox

import (
	"context"
	"time"

	"github.com/acklab/acklab/sim/internal/redis/backend"
	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// Options are what the owner of a sandbox may set, and change between commands.
type Options struct {
	// Context is that of its Lua scripts.
	Context context.Context
	// Repeatable is for a sandbox that must answer alike each time that it is given the same
	// commands. It fails with Err where a reply would depend on the server's load or speed.
	Repeatable bool
	// Recording may be nil.
	Recording *Recording
	// Reserve, if not nil, asks for memory beyond Size.
	Reserve func(bytes int64) bool
	// Veto, if not nil, returns an error for a data command that is to be refused.
	Veto func(args []string) resp.Value
	// NeverFails promises that the Server will not be made to fail, nor its Disk be read. Snapshots then copy nothing.
	NeverFails bool
}

// Sandbox is one private Redis. It and its connections belong to one goroutine at a time.
type Sandbox struct {
	Options
	Server  Server
	observe func(c *Conn, args []string, reply resp.Value)

	clock    clock
	store    storeClient
	db       database
	meter    meter
	clients  clientTable
	blocked  blockedClients
	watchers watchTable
	broker   broker
	luaCache luaCache
	luaTimer luaTimer
}

// New returns a sandbox on an empty store, which it then owns. Its clock starts at epoch, in Unix milliseconds.
//
// observe, if not nil, is told of each data command and PUBLISH as it is
// answered: one inside a transaction or a Lua script as that runs, and a blocked one
// when it is served or times out. It must not change args or call the sandbox.
func New(store backend.Store, epoch int64, observe func(c *Conn, args []string, reply resp.Value)) *Sandbox {
	if observe == nil {
		observe = func(*Conn, []string, resp.Value) {}
	}
	s := &Sandbox{
		Options:  Options{Context: context.Background()},
		observe:  observe,
		clock:    clock{epoch: epoch, now: epoch},
		watchers: watchTable{},
		luaTimer: luaTimer{now: time.Now},
	}
	s.store = storeClient{backend: store, clock: &s.clock}
	s.db = database{
		store:  &s.store,
		clock:  &s.clock,
		keys:   keyTable{byName: map[string]*key{}},
		random: newRandom(),
		onChange: func(change keyChange) {
			s.watchers.keyChanged(change)
			s.blocked.keyChanged(change)
		},
		onExpiry: func(name string) { s.Server.propagate([]string{"DEL", name}) },
	}
	s.meter = meter{options: &s.Options, keys: &s.db.keys, store: &s.store, noteAccident: s.noteAccident}
	s.blocked = blockedClients{db: &s.db, run: s.run, observe: observe}
	s.broker = broker{store: &s.store, subscribers: map[topic][]*Conn{}}
	s.Server.memory = image{Sandbox: s, root: &s.store}
	s.Server.Configure(DefaultSettings())
	return s
}

// Now returns the virtual time in Unix milliseconds.
func (s *Sandbox) Now() int64 { return s.clock.now }

// Advance moves the clock forward to a time, including what is due at it. Of
// things due at once, keys expire first and timeouts come last.
func (s *Sandbox) Advance(to int64) {
	for s.Err() == nil {
		next := min(s.db.keys.expiring.next(), s.blocked.nextTimer(), s.Server.nextTimer())
		if next > to || next == never {
			break
		}
		s.clock.advance(next)
		s.db.expireKeys()
		s.Server.fireTimers()
		s.blocked.serveReady()
		s.blocked.fireTimers()
	}
	s.clock.advance(to)
}

// NextDeadline returns the earliest time at which the clock alone may answer a
// blocked command: it times out, an entry becomes due for its CLAIM, or the
// stream of its group expires.
func (s *Sandbox) NextDeadline() (int64, bool) {
	next := min(s.blocked.nextTimer(), s.blocked.nextGroupExpiry())
	if next == never {
		return 0, false
	}
	return next, true
}

// NextExpiry returns the time at which the next key expires, if any does.
func (s *Sandbox) NextExpiry() (at int64, ok bool) {
	at = s.db.keys.expiring.next()
	return at, at != never
}

// Woken returns the blocked commands that were answered since the last call, in order.
func (s *Sandbox) Woken() []Wakeup {
	woken := s.blocked.woken
	s.blocked.woken = nil
	return woken
}

// Peek answers a command that only reads, without blocking. Nothing can tell
// afterwards that it ran.
func (s *Sandbox) Peek(args ...string) resp.Value {
	r, refusal := s.check(args)
	if r.spec == nil {
		return refusal
	}
	if !r.onlyReadsData() {
		return resp.Errorf("ERR %s does not only read data", r.spec.Name)
	}
	random := s.db.random
	reply := s.meter.checkSize(r, r.keyPositions())
	if !reply.IsError() {
		reply = s.perform(r)
	}
	s.db.random = random
	s.blocked.serveReady()
	return reply
}

// Keys returns the keys that exist, sorted.
func (s *Sandbox) Keys() []string { return s.db.keys.sorted.Keys() }

// FirstKeys returns the first n of Keys and the number of all, at a cost that depends only on n.
func (s *Sandbox) FirstKeys(n int) (keys []string, total int) {
	s.db.keys.sorted.Scan(func(name string) bool {
		if len(keys) < n {
			keys = append(keys, name)
		}
		return len(keys) < n
	})
	return keys, s.db.keys.count()
}

// Version returns a number that differs whenever anything about a key may have
// changed, other than by the passing of time. It is 0 while there is no such key.
func (s *Sandbox) Version(key string) uint64 {
	if k := s.db.keys.get(key); k != nil {
		return k.version
	}
	return 0
}

// Changes grows with each command or expiry that changes what a reader could
// see, and with each PUBLISH. Polls that find nothing leave it alone.
func (s *Sandbox) Changes() uint64 { return s.db.changes + s.broker.published }

// Expired counts the keys that the clock has removed.
func (s *Sandbox) Expired() uint64 { return s.db.expired }

// HasScript reports whether a Lua script is in the cache.
func (s *Sandbox) HasScript(source string) bool { return s.luaCache.has(digest(source)) }

// Size is about how much memory the sandbox takes, with its store and its connections.
func (s *Sandbox) Size() int64 {
	return memoryPerByte*s.db.keys.bytes + int64(s.luaCache.bytes) + s.clients.memory() + s.Server.size()
}

// Err returns the first failure of the backend, or of being Repeatable. After it every reply is an error.
func (s *Sandbox) Err() error { return s.store.err }

// Close closes the store. It may be called more than once.
func (s *Sandbox) Close() error {
	s.blocked.waiters, s.db.keys.expiring = nil, nil
	return s.store.close()
}

// check is what every command passes first. For one that cannot be run, it returns
// a request with no spec, and the refusal.
func (s *Sandbox) check(args []string) (request, resp.Value) {
	if s.store.gone() {
		return request{}, s.store.failure()
	}
	spec, refusal := command.Lookup(args)
	if spec == nil {
		return request{}, refusal
	}
	r := request{spec: spec, args: args}
	if refusal := checkArguments(r); refusal.IsError() {
		return request{}, refusal
	}
	if args[0] != spec.Name {
		r.args = append([]string{spec.Name}, args[1:]...)
	}
	return r, resp.Nil
}

// run answers a command that needs no connection, if there is room for it. A
// blocking command that finds nothing replies with nil.
func (s *Sandbox) run(r request) resp.Value {
	if refusal := s.meter.admit(r); refusal.IsError() {
		return refusal
	}
	defer s.Server.evictor.noteUse(r)
	if r.spec.Is(command.Write) {
		return s.Server.write(r)
	}
	return s.perform(r)
}

// perform answers a command that has been admitted.
func (s *Sandbox) perform(r request) resp.Value {
	before := s.db.changes
	reply := handlerOf(r.spec)(s, nil, r)
	s.db.changes = min(s.db.changes, before+1) // one command may take several writes
	if s.store.gone() {
		return s.store.failure()
	}
	return reply
}

// noteAccident notes that a reply was decided by the server's load or speed. That ends a Repeatable sandbox.
func (s *Sandbox) noteAccident(cause error) {
	s.Recording.noteAccident()
	if s.Repeatable && s.store.err == nil {
		s.store.err = cause
	}
}
