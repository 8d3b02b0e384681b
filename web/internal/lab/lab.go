// Package lab keeps a server's live sandboxes, and finds them by ID or password.
package lab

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

	visited bool // its page or its password has been used; under the lab's lock
}

// Lab is a set of live sandboxes. Its zero value is empty, and it is safe for concurrent use.
type Lab struct {
	mu               sync.Mutex
	byID, byPassword map[string]*Entry
	owned            map[string]int // how many each Owner has
}

// Add gives an entry its ID and password, and takes over its sandbox.
func (l *Lab) Add(e *Entry) error {
	leaving, err := l.insert(e)
	if err != nil {
		leaving = e
	}
	// A busy sandbox is slow to close, so the lab is not locked meanwhile.
	if leaving != nil {
		leaving.Sandbox.Close()
	}
	return err
}

// insert adds an entry, and returns the one that it has taken the place of, or nil.
func (l *Lab) insert(e *Entry) (leaving *Entry, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if leaving, err = l.makeRoom(e); err != nil {
		return nil, err
	}
	if leaving != nil {
		l.unlist(leaving)
	}
	if l.byID == nil {
		l.byID, l.byPassword, l.owned = map[string]*Entry{}, map[string]*Entry{}, map[string]int{}
	}
	e.ID, e.Password = strings.ToLower(rand.Text()), strings.ToLower(rand.Text())
	l.byID[e.ID], l.byPassword[e.Password] = e, e
	l.owned[e.Owner]++
	return leaving, nil
}

func (l *Lab) unlist(e *Entry) {
	if l.byID[e.ID] == nil {
		return
	}
	delete(l.byID, e.ID)
	delete(l.byPassword, e.Password)
	if l.owned[e.Owner]--; l.owned[e.Owner] == 0 {
		delete(l.owned, e.Owner)
	}
}

func (l *Lab) remove(e *Entry) {
	l.mu.Lock()
	l.unlist(e)
	l.mu.Unlock()
	e.Sandbox.Close()
}

// Entries returns them all.
func (l *Lab) Entries() []*Entry {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Collect(maps.Values(l.byID))
}

// Find returns the entry with an ID, or nil.
func (l *Lab) Find(id string) *Entry {
	l.mu.Lock()
	defer l.mu.Unlock()
	e := l.byID[id]
	if e != nil {
		e.visited = true
	}
	return e
}

// Unlock returns the sandbox with a password, or nil.
func (l *Lab) Unlock(password string) *live.Playground {
	l.mu.Lock()
	defer l.mu.Unlock()
	if e := l.byPassword[password]; e != nil {
		e.visited = true
		return e.Sandbox
	}
	return nil
}

// Sweep closes the sandboxes that have been idle for at least that long, and rests the other idle ones.
func (l *Lab) Sweep(limit time.Duration) {
	for _, e := range l.Entries() {
		if idle := e.Sandbox.Idle(); idle >= limit {
			l.remove(e)
		} else if idle >= restAfter {
			e.Sandbox.Rest()
		}
	}
}
