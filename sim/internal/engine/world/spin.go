package world

import (
	"fmt"
	"strings"

	"github.com/acklab/acklab/sim/internal/engine/program"
)

// Commands take no time, so a program that never blocks would stop the clock.
// Such a program is made to rest for restMillis, and then gets another go.
const (
	restMillis = 1000

	// A program polls if it repeats a request after this many which changed nothing.
	pollLimit = 16
	// A program floods if it makes this many requests at one instant, whatever they change.
	floodLimit = 20_000
	// floodRation is how many requests such a program gets after each rest.
	floodRation = 100
	// Past this many requests at one instant, they are not shown one by one.
	tediousAfter = 200
)

// spin watches one program for a loop that never waits.
type spin struct {
	spinning, floods bool

	instant  int64
	requests int // at that instant

	changes uint64          // the sandbox's count, as the program last saw it
	inVain  int             // requests since anything changed
	seen    map[string]bool // those of them that were checked for a repeat
}

// tooMany counts a request, and reports whether the program must rest before it makes that.
func (s *spin) tooMany(request *program.Request, now int64, changes uint64) bool {
	if s.instant != now {
		s.instant, s.requests = now, 0
		s.worked()
	}
	if s.changes != changes {
		s.changes = changes
		s.worked()
	}
	s.requests++
	s.inVain++
	switch {
	case s.requests > floodLimit:
		s.floods = true
		return true
	case s.floods:
		return s.requests > floodRation
	}
	return (s.spinning || s.inVain > pollLimit) && s.repeats(request)
}

func (s *spin) repeats(request *program.Request) bool {
	key := fmt.Sprint(request.Line, request.Name, strings.Join(request.Args, "\x00"))
	if s.seen[key] {
		return true
	}
	if s.seen == nil {
		s.seen = map[string]bool{}
	}
	s.seen[key] = true
	return false
}

// hasNews reports whether a program that rests from polling has something new to look at.
func (s *spin) hasNews(changes uint64) bool { return !s.floods && s.changes != changes }

// worked notes that the requests so far were not in vain.
func (s *spin) worked() { s.inVain, s.seen = 0, nil }

// waited notes that the program gave up its turns of its own accord.
func (s *spin) waited() { s.spinning, s.floods = false, false }

func (s *spin) tedious() bool { return s.floods || s.requests > tediousAfter }
