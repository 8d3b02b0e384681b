// Package lab keeps a server's live sandboxes, and finds them by ID or password.
package lab

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/web/internal/problem"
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

// ErrFull is wrapped by the error for one sandbox too many.
var ErrFull = problem.New(http.StatusServiceUnavailable, "no room for another live sandbox")

// Entry is a live sandbox, with what its page needs. Its ID and its Password are both secrets.
type Entry struct {
	ID, Password string
	Owner        string // the visitor who opened it, or ""
	Sandbox      *sim.Sandbox
	Scenario     *sim.Scenario // or nil
	Exercise     *sim.Exercise // or nil
}

// Lab is a set of live sandboxes. Its zero value is empty, and it is safe for concurrent use.
type Lab struct {
	mu               sync.Mutex
	byID, byPassword map[string]*Entry
}

// Add gives an entry its ID and password, and takes over its sandbox.
func (l *Lab) Add(e *Entry) error {
	for {
		rivals, least, refusal := l.insert(e)
		if rivals == nil {
			return nil
		}
		// A busy sandbox is slow to answer, so the lab is not locked meanwhile.
		idlest := slices.MaxFunc(rivals, func(a, e *Entry) int { return cmp.Compare(a.Sandbox.Idle(), e.Sandbox.Idle()) })
		if idlest.Sandbox.Idle() < least {
			e.Sandbox.Close()
			return &problem.Error{Status: http.StatusServiceUnavailable, Message: ErrFull.Error() + ": " + refusal, Cause: ErrFull}
		}
		l.remove(idlest)
	}
}

// insert adds an entry if there is room. If not, one of rivals must go that has been idle for at least that long.
func (l *Lab) insert(e *Entry) (rivals []*Entry, least time.Duration, refusal string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	all := slices.Collect(maps.Values(l.byID))
	if own := slices.DeleteFunc(slices.Clone(all), func(o *Entry) bool { return o.Owner != e.Owner }); e.Owner != "" && len(own) >= maxEach {
		return own, justLeft, fmt.Sprintf("you are using %d; close one of their pages, and its clients", maxEach)
	}
	if len(all) >= maxSandboxes {
		return all, restAfter, fmt.Sprintf("this server has its limit of %d in use; try again in a few minutes", maxSandboxes)
	}
	if l.byID == nil {
		l.byID, l.byPassword = map[string]*Entry{}, map[string]*Entry{}
	}
	e.ID, e.Password = strings.ToLower(rand.Text()), strings.ToLower(rand.Text())
	l.byID[e.ID], l.byPassword[e.Password] = e, e
	return nil, 0, ""
}

func (l *Lab) remove(e *Entry) {
	l.mu.Lock()
	delete(l.byID, e.ID)
	delete(l.byPassword, e.Password)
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
	return l.byID[id]
}

// Unlock returns the sandbox with a password, or nil.
func (l *Lab) Unlock(password string) *sim.Sandbox {
	l.mu.Lock()
	defer l.mu.Unlock()
	if e := l.byPassword[password]; e != nil {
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
