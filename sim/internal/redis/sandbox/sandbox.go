// Package sandbox is the one door to a backend. It owns the virtual clock,
// connections, transactions, blocking, expiry, Pub/Sub state, chance and limits,
// so that all of them are the same on every backend.
package sandbox

import (
	"context"
	"math"
	"math/rand/v2"
	"time"

	"github.com/tidwall/btree"

	"github.com/acklab/acklab/sim/internal/redis/backend"
	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// Epoch is where the virtual clock starts, in Unix milliseconds.
const Epoch int64 = 1700000000000

// never is later than any time on the clock.
const never int64 = math.MaxInt64

// Sandbox is one private Redis. It and its connections belong to one goroutine at a time.
type Sandbox struct {
	// Context is that of its scripts.
	Context context.Context
	// Repeatable is for a sandbox that must answer alike each time that it is given the same
	// commands. It fails with Err where a reply would depend on the server's load or speed.
	Repeatable bool
	// Recording, Reserve and Veto may be nil. Reserve asks for memory beyond Size.
	// Veto returns an error for a data command that is to be refused.
	Recording *Recording
	Reserve   func(bytes int64) bool
	Veto      func(args []string) resp.Value

	store   backend.Store
	observe func(c *Conn, args []string, reply resp.Value)
	now     int64
	chance  rand.PCG
	err     error
	closed  bool

	conns     map[int64]*Conn // by ID
	connected int64           // how many there have been

	keys     map[string]*key
	names    btree.Set[string]
	serials  btree.Map[uint64, *key]
	made     uint64 // how many keys there have been
	expiring expiryHeap
	bytes    int64 // the sum over keys
	versions uint64
	changes  uint64
	expired  uint64

	measuredBytes int64 // what bytes was when they were last measured
	replied       int64 // the bytes that the transaction being run has read

	waiters []*waiter // in arrival order
	ready   []signal
	woken   []Wakeup

	watchers    map[string][]*Conn
	subscribers map[topic][]*Conn

	scripts    scriptCache
	scriptTime time.Duration    // of the command being run
	stopwatch  func() time.Time // the real clock, for MaxScriptTime alone
}

// New returns a sandbox on an empty store, which it then owns.
//
// observe, if not nil, is told of each data command and PUBLISH as it is
// answered: one inside a transaction or a script as that runs, and a parked one
// when it is served or times out. It must not change args or call the sandbox.
func New(store backend.Store, observe func(c *Conn, args []string, reply resp.Value)) *Sandbox {
	if observe == nil {
		observe = func(*Conn, []string, resp.Value) {}
	}
	return &Sandbox{
		Context:     context.Background(),
		store:       store,
		observe:     observe,
		now:         Epoch,
		stopwatch:   time.Now,
		chance:      *rand.NewPCG(uint64(Epoch), 0),
		keys:        map[string]*key{},
		watchers:    map[string][]*Conn{},
		subscribers: map[topic][]*Conn{},
		conns:       map[int64]*Conn{},
	}
}

// Now returns the virtual time in Unix milliseconds.
func (s *Sandbox) Now() int64 { return s.now }

// Advance moves the clock forward to a time, including what is due at it. Of
// things due at once, keys expire first and timeouts come last.
func (s *Sandbox) Advance(to int64) {
	for s.err == nil {
		next := min(s.expiring.next(), s.nextAlarm())
		if next > to || next == never {
			break
		}
		s.now = max(s.now, next)
		s.expireKeys()
		s.settle()
		s.soundAlarms()
	}
	s.now = max(s.now, to)
}

// Peek answers a command that only reads, without blocking. Nothing can tell
// afterwards that it ran.
func (s *Sandbox) Peek(args ...string) resp.Value {
	spec, args, refusal := s.check(args)
	if spec == nil {
		return refusal
	}
	if spec.Is(command.Write) || spec.Is(command.Control) && spec.Name != "PUBSUB" {
		return resp.Errorf("ERR %s does not only read data", spec.Name)
	}
	chance := s.chance
	reply := s.admit(spec, args)
	if !reply.IsError() {
		reply = s.perform(spec, args)
	}
	s.chance = chance
	s.settle()
	return reply
}

// Keys returns the keys that exist, sorted.
func (s *Sandbox) Keys() []string { return s.names.Keys() }

// FirstKeys returns the first n of Keys and the number of all, at a cost that depends only on n.
func (s *Sandbox) FirstKeys(n int) (keys []string, total int) {
	s.names.Scan(func(name string) bool {
		if len(keys) < n {
			keys = append(keys, name)
		}
		return len(keys) < n
	})
	return keys, len(s.keys)
}

// Version returns a number that differs whenever anything about a key may have
// changed, other than by the passing of time. It is 0 while there is no such key.
func (s *Sandbox) Version(key string) uint64 {
	if k := s.keys[key]; k != nil {
		return k.version
	}
	return 0
}

// Changes grows with each command or expiry that changes what a reader could
// see, and with each PUBLISH. Polls that find nothing leave it alone.
func (s *Sandbox) Changes() uint64 { return s.changes }

// Expired counts the keys that the clock has removed.
func (s *Sandbox) Expired() uint64 { return s.expired }

// HasScript reports whether a script is in the cache.
func (s *Sandbox) HasScript(source string) bool { return s.scripts.has(digest(source)) }

// Err returns the first failure of the backend, or of being Repeatable. After it every reply is an error.
func (s *Sandbox) Err() error { return s.err }

// Close closes the store. It may be called more than once.
func (s *Sandbox) Close() error {
	if s.closed {
		return nil
	}
	s.closed = true
	s.waiters, s.expiring = nil, nil
	return s.store.Close()
}

// check is what every command passes first. It returns the arguments with the
// name in upper case, or a nil Spec and the refusal.
func (s *Sandbox) check(args []string) (*command.Spec, []string, resp.Value) {
	if s.gone() {
		return nil, nil, s.failure()
	}
	spec, refusal := command.Lookup(args)
	if spec == nil {
		return nil, nil, refusal
	}
	if refusal := checkArguments(spec, args); refusal.IsError() {
		return nil, nil, refusal
	}
	if args[0] != spec.Name {
		args = append([]string{spec.Name}, args[1:]...)
	}
	return spec, args, resp.Nil
}

// call sends a command to the store. Writes go through apply, which keeps the books.
func (s *Sandbox) call(args ...string) resp.Value {
	if s.gone() {
		return s.failure()
	}
	reply, err := s.store.Do(s.now, args)
	if s.err = err; err != nil {
		return s.failure()
	}
	return reply
}

func (s *Sandbox) gone() bool { return s.err != nil || s.closed }

func (s *Sandbox) failure() resp.Value {
	if s.err != nil {
		return resp.Error("ERR " + command.Quotable(s.err.Error()))
	}
	return resp.Error("ERR the sandbox is closed")
}
