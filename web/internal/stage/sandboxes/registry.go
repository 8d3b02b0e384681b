// Package sandboxes keeps a server's live sandboxes, and finds them by ID or password.
package sandboxes

import (
	"crypto/rand"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/live"
)

// Limits on a server's live sandboxes.
const (
	maxSandboxes = 2000
	maxEach      = 10 // for one visitor
	// restAfter is when an idle sandbox gives up its store, and may be closed to make room.
	restAfter = 5 * time.Minute
	// MaxIdle is when it is closed in any case.
	MaxIdle = 24 * time.Hour
	// justLeft is when it may be closed for its own visitor's next. An open page uses it each second.
	justLeft = 3 * time.Second
)

// Entry is a live sandbox, with what its page needs. Its ID and its Password are both secrets.
type Entry struct {
	ID, Password string
	Owner        string // the visitor who opened it, or ""
	Privileged   bool   // it is the instructor's, and so is never refused, nor closed for another's
	Sandbox      *live.Playground
	Scenario     *sim.Scenario // or nil
	Exercise     *sim.Exercise // or nil

	visited bool // its page or its password has been used; under the registry's lock
}

// Registry is a set of live sandboxes. Its zero value is empty, and it is safe for concurrent use.
type Registry struct {
	mu               sync.Mutex
	byID, byPassword map[string]*Entry
	owned            map[string]int // how many each Owner has
}

// Add gives an entry its ID and password, and takes over its sandbox.
func (r *Registry) Add(e *Entry) error {
	leaving, err := r.insert(e)
	if err != nil {
		leaving = e
	}
	// A busy sandbox is slow to close, so the registry is not locked meanwhile.
	if leaving != nil {
		leaving.Sandbox.Close()
	}
	return err
}

// insert adds an entry, and returns the one that it has taken the place of, or nil.
func (r *Registry) insert(e *Entry) (leaving *Entry, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if leaving, err = r.makeRoom(e); err != nil {
		return nil, err
	}
	if leaving != nil {
		r.unlist(leaving)
	}
	if r.byID == nil {
		r.byID, r.byPassword, r.owned = map[string]*Entry{}, map[string]*Entry{}, map[string]int{}
	}
	e.ID, e.Password = strings.ToLower(rand.Text()), strings.ToLower(rand.Text())
	r.byID[e.ID], r.byPassword[e.Password] = e, e
	r.owned[e.Owner]++
	return leaving, nil
}

func (r *Registry) unlist(e *Entry) {
	if r.byID[e.ID] == nil {
		return
	}
	delete(r.byID, e.ID)
	delete(r.byPassword, e.Password)
	if r.owned[e.Owner]--; r.owned[e.Owner] == 0 {
		delete(r.owned, e.Owner)
	}
}

func (r *Registry) remove(e *Entry) {
	r.mu.Lock()
	r.unlist(e)
	r.mu.Unlock()
	e.Sandbox.Close()
}

// Entries returns them all.
func (r *Registry) Entries() []*Entry {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Collect(maps.Values(r.byID))
}

// Find returns the entry with an ID, or nil.
func (r *Registry) Find(id string) *Entry {
	r.mu.Lock()
	defer r.mu.Unlock()
	e := r.byID[id]
	if e != nil {
		e.visited = true
	}
	return e
}

// WithPassword returns the sandbox with a password, or nil.
func (r *Registry) WithPassword(password string) *live.Playground {
	r.mu.Lock()
	defer r.mu.Unlock()
	if e := r.byPassword[password]; e != nil {
		e.visited = true
		return e.Sandbox
	}
	return nil
}

// Sweep closes the sandboxes that have been idle for at least that long, and rests the other idle ones.
func (r *Registry) Sweep(limit time.Duration) {
	for _, e := range r.Entries() {
		if idle := e.Sandbox.Idle(); idle >= limit {
			r.remove(e)
		} else if idle >= restAfter {
			e.Sandbox.Rest()
		}
	}
}
