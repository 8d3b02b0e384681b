package share

import (
	"context"
	"sync"
	"sync/atomic"
)

// small is the size up to which an account may grow although its visitor has
// used up their share. So a visitor with a full sandbox can still open a stage.
const small = 256 << 10

// grain is what sizes are rounded up to, so that most changes need no lock.
const grain = 8 << 10

// Budget is an amount of memory, which accounts draw on. It is safe for concurrent use.
//
// One visitor may have three quarters of it. When all of it is taken, the largest
// account of the visitor who has most is evicted, provided that they have more
// than twice as much as the one who asks. Otherwise the one who asks is refused.
type Budget struct {
	limit int64

	mu       sync.Mutex
	used     int64
	visitors map[string]*visitor
}

type visitor struct {
	name     string
	used     int64
	accounts map[*Account]bool
}

// NewBudget returns a budget of that many bytes.
func NewBudget(bytes int64) *Budget {
	return &Budget{limit: bytes, visitors: map[string]*visitor{}}
}

// Used returns the sum of all accounts.
func (b *Budget) Used() int64 {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.used
}

// Account is the memory that one thing keeps. The nil *Account has no limit.
type Account struct {
	budget  *Budget
	evict   func()
	visitor *visitor // nil once it is closed or evicted
	size    atomic.Int64
	taken   int64 // the sum of all its growth
}

// Open returns an empty account for a context's visitor, or nil if it has no budget.
//
// If the account is evicted, it refuses everything from then on, and evict is
// called on a goroutine of its own to free the memory. evict may be nil.
func Open(ctx context.Context, evict func()) *Account {
	id := identityOf(ctx)
	b := id.budget
	if b == nil {
		return nil
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	v := b.visitors[id.visitor]
	if v == nil {
		v = &visitor{name: id.visitor, accounts: map[*Account]bool{}}
		b.visitors[v.name] = v
	}
	a := &Account{budget: b, evict: evict, visitor: v}
	v.accounts[a] = true
	return a
}

// Reserve asks for the account to have that size, before the memory is taken.
// If it reports false, the account is as it was.
func (a *Account) Reserve(size int64) bool { return a.resize(size, strict, strict) }

// Report gives the size of what is kept already. That may pass the limits by an
// eighth. Beyond that Report returns false, and the caller must free the memory.
func (a *Account) Report(size int64) bool { return a.resize(size, lenient, lenient) }

// Restore is Reserve for something that once had that size, which Report may have let pass its visitor's share.
func (a *Account) Restore(size int64) bool { return a.resize(size, lenient, strict) }

// How many eighths of a limit may be used.
const (
	strict  = 8
	lenient = 9
)

func (a *Account) resize(size, ofShare, ofBudget int64) bool {
	if a == nil {
		return true
	}
	if spare := a.size.Load() - size; 0 <= spare && spare < 2*grain {
		return true
	}
	size = (size + grain - 1) / grain * grain
	b := a.budget
	b.mu.Lock()
	defer b.mu.Unlock()
	if a.visitor == nil {
		return false
	}
	share, limit := b.limit/4*3/8*ofShare, b.limit/8*ofBudget
	growth := size - a.size.Load()
	if growth > 0 {
		wanted := a.visitor.used + growth
		if size > small && wanted > share {
			return false
		}
		for b.used+growth > limit {
			if !b.makeRoom(a, wanted) {
				return false
			}
		}
	}
	a.grow(growth)
	return true
}

func (a *Account) grow(bytes int64) {
	a.size.Add(bytes)
	a.taken += max(bytes, 0)
	a.visitor.used += bytes
	a.budget.used += bytes
}

// makeRoom evicts an account for one whose visitor wants that much in all, if that is fair.
func (b *Budget) makeRoom(asking *Account, wanted int64) bool {
	greediest := asking.visitor
	for _, v := range b.visitors {
		if v.used > greediest.used {
			greediest = v
		}
	}
	if greediest.used <= 2*wanted {
		return false
	}
	var largest *Account
	for a := range greediest.accounts {
		if largest == nil || a.size.Load() > largest.size.Load() {
			largest = a
		}
	}
	largest.expel()
	return true
}

func (a *Account) expel() {
	a.close()
	if a.evict != nil {
		go a.evict()
	}
}

// Close gives the account's memory back. It may be called more than once.
func (a *Account) Close() {
	if a != nil {
		a.budget.mu.Lock()
		defer a.budget.mu.Unlock()
		a.close()
	}
}

func (a *Account) close() {
	v := a.visitor
	if v == nil {
		return
	}
	a.grow(-a.size.Load())
	a.visitor = nil
	if delete(v.accounts, a); len(v.accounts) == 0 {
		delete(a.budget.visitors, v.name)
	}
}
