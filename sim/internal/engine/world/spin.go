package world

import (
	"fmt"
	"strings"
)

// Commands take no time, so a program that never blocks would stop the clock.
// Such a program is made to rest, and gets another go at each tick.
const (
	tick = 1000 // milliseconds

	// A poller is one that repeats a request after this many which changed nothing.
	pollLimit = 16
	// A hog changes things, and is known by its requests at one instant.
	hogLimit  = 20_000
	hogRation = 100 // a hog's requests at each tick
	// Past this many requests at one instant, they are not shown one by one.
	tediousAfter = 200
)

// spin watches one program for a loop that never waits.
type spin struct {
	on, hog bool
	instant int64
	burst   int    // requests at this instant
	changes uint64 // the sandbox's count when streak began
	streak  int    // requests since anything changed
	seen    map[string]bool
}

// rests puts a to rest, in place of its turn, if it has had its share of this instant.
func (w *World) rests(a *Actor) bool {
	s := &a.spin
	a.state, a.wakeAt = Running, never
	if s.instant != w.Now() {
		s.instant, s.burst, s.streak, s.seen = w.Now(), 0, 0, nil
	}
	if s.changes != w.Sandbox.Changes() {
		s.changes, s.streak, s.seen = w.Sandbox.Changes(), 0, nil
	}
	s.burst++
	s.streak++
	switch {
	case s.burst > hogLimit, s.hog && s.burst > hogRation:
		s.hog = true
	case !s.hog && (s.on || s.streak > pollLimit) && s.repeats(a):
	default:
		return false
	}
	if !s.on {
		w.emit(Event{Kind: Spin, Actor: a.Name, Line: a.Line()})
	}
	s.on = true
	a.state, a.wakeAt = Spinning, w.Now()+tick
	return true
}

func (s *spin) repeats(a *Actor) bool {
	key := fmt.Sprint(a.request.Line, a.request.Name, strings.Join(a.request.Args, "\x00"))
	if s.seen[key] {
		return true
	}
	if s.seen == nil {
		s.seen = map[string]bool{}
	}
	s.seen[key] = true
	return false
}

// stirred reports whether a resting poller has something new to look at.
func (s *spin) stirred(changes uint64) bool { return !s.hog && s.changes != changes }

// worked notes progress that Redis knows nothing of.
func (s *spin) worked() { s.streak, s.seen = 0, nil }

// waited notes that the program gave up its turns of its own accord.
func (s *spin) waited() { s.on, s.hog = false, false }

func (s *spin) tedious() bool { return s.hog || s.burst > tediousAfter }
