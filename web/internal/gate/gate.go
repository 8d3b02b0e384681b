// Package gate admits visitors to a server, and holds each to their share of it.
// A whole class may have one network address, so nothing here knows of addresses.
package gate

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/acklab/acklab/web/internal/problem"
)

// A visitor's share.
const (
	maxSockets = 64  // pages, and stages in lessons
	maxAtOnce  = 4   // requests; more wait their turn
	perSecond  = 100 // requests and socket messages; more are slowed
	burst      = 500
	// Grace is how long a visitor with no page open keeps their place.
	Grace = 5 * time.Minute
	// fewIdle is how many such visitors keep their places however small the server is.
	fewIdle = 8
)

// The gate's refusals.
var (
	ErrFull    = problem.New(http.StatusServiceUnavailable, "this server is full. Those who are in can go on, and a place comes free a few minutes after someone leaves")
	ErrTooMany = problem.New(http.StatusTooManyRequests, "too much at once from this browser")
)

func tooMany(why string) error {
	return &problem.Error{Status: http.StatusTooManyRequests, Message: ErrTooMany.Error() + ": " + why, Cause: ErrTooMany}
}

// Gate is safe for concurrent use.
type Gate struct {
	most    int
	guesses *rate.Limiter // everyone's

	mu     sync.Mutex
	passes map[string]*Pass
}

// Pass is one visitor's share.
type Pass struct {
	gate          *Gate
	pace, guesses *rate.Limiter
	turns         chan struct{}

	sockets int // under gate.mu, as is seen
	seen    time.Time
}

// New returns a gate for at most that many visitors.
func New(most int) *Gate {
	return &Gate{most: most, guesses: rate.NewLimiter(allGuessesPerSecond, allGuesses), passes: map[string]*Pass{}}
}

// Enter returns a visitor's pass. One with no name takes no place, and one who is privileged needs none.
func (g *Gate) Enter(name string, privileged bool) (*Pass, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	p := g.passes[name]
	if p == nil {
		if len(g.passes) >= g.most && !privileged {
			idlest, crowded := g.idlest()
			if !crowded {
				return nil, ErrFull
			}
			if name != "" {
				delete(g.passes, idlest)
			}
		}
		p = &Pass{gate: g, pace: rate.NewLimiter(perSecond, burst), guesses: rate.NewLimiter(rate.Every(guessEvery), ownGuesses), turns: make(chan struct{}, maxAtOnce)}
		if name != "" {
			g.passes[name] = p
		}
	}
	p.seen = time.Now()
	return p, nil
}

// idlest returns the visitor who was seen longest ago, of those with no page open and no request under way.
// Anyone can make up cookies, so such visitors are crowding the server once they have half of its places.
func (g *Gate) idlest() (name string, crowded bool) {
	idle := 0
	for candidate, p := range g.passes {
		if p.sockets > 0 || len(p.turns) > 0 {
			continue
		}
		if idle++; idle == 1 || p.seen.Before(g.passes[name].seen) {
			name = candidate
		}
	}
	return name, idle > max(g.most/2, fewIdle)
}

// Sweep frees the places of those who have left.
func (g *Gate) Sweep() {
	g.mu.Lock()
	defer g.mu.Unlock()
	maps.DeleteFunc(g.passes, func(_ string, p *Pass) bool { return p.sockets == 0 && time.Since(p.seen) >= Grace })
}

// Visitors returns how many have a place.
func (g *Gate) Visitors() int {
	g.mu.Lock()
	defer g.mu.Unlock()
	return len(g.passes)
}

// Pace waits until the visitor may have one more request served.
func (p *Pass) Pace(ctx context.Context) error { return p.pace.Wait(ctx) }

// Turn is Pace, and it also waits until the visitor has few enough requests under way.
func (p *Pass) Turn(ctx context.Context) (done func(), err error) {
	select {
	case p.turns <- struct{}{}:
		return func() { <-p.turns }, p.Pace(ctx)
	case <-ctx.Done():
		return func() {}, ctx.Err()
	}
}

// Socket counts a connection, which holds the visitor's place until it is done.
func (p *Pass) Socket() (done func(), err error) {
	p.gate.mu.Lock()
	defer p.gate.mu.Unlock()
	if p.sockets >= maxSockets {
		return nil, tooMany(fmt.Sprintf("it has %d stages open; close some tabs", maxSockets))
	}
	p.sockets++
	return func() {
		p.gate.mu.Lock()
		defer p.gate.mu.Unlock()
		p.sockets, p.seen = p.sockets-1, time.Now()
	}, nil
}
