package grading

import (
	"slices"
	"sync"
	"time"

	"github.com/acklab/acklab/sim/internal/engine/play"
	"github.com/acklab/acklab/sim/internal/engine/trial"
)

// Wait is what a grading is spending real time on.
type Wait struct {
	Confirming int           // how many runs wait for a message to be recovered; if none do, the watches are all that is left
	For        time.Duration // so far
	Allowed    time.Duration // after each fault, or for the watches the longest timer
}

// status tells the user's functions how a grading is getting on.
type status struct {
	mu sync.Mutex
	g  *grading

	hasSwept, searchEnded  bool
	confirms, watches      int
	confirmsAt, watchingAt time.Time
}

// start tells of the wait once a second, until stop is called.
func (s *status) start(g *grading) (stop func()) {
	s.g = g
	done := make(chan struct{})
	var ticking sync.WaitGroup
	ticking.Go(func() {
		for {
			select {
			case <-done:
				return
			case <-time.After(time.Second):
				s.tick()
			}
		}
	})
	return func() {
		close(done)
		ticking.Wait()
	}
}

func (s *status) tick() {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch patience := s.g.Patience; {
	case s.g.Waiting == nil:
	case s.confirms > 0:
		s.g.Waiting(Wait{s.confirms, time.Since(s.confirmsAt), time.Duration(patience)})
	case s.watches > 0 && s.searchEnded:
		s.g.Waiting(Wait{0, time.Since(s.watchingAt), patience.Watch()})
	}
}

func (s *status) doubted(o trial.Outcome) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.g.Doubted != nil {
		s.g.Doubted(o)
	}
}

// swept shows the sweep's outcomes, the first time that there is something to wait for.
func (s *status) swept(outcomes []trial.Outcome) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.hasSwept || s.g.Swept == nil {
		return
	}
	s.hasSwept, outcomes = true, slices.Clone(outcomes)
	leaveUndecided(outcomes)
	label(outcomes)
	s.g.Swept(s.g.Search.Findings(s.g.task, play.Config{}, outcomes, len(outcomes)))
}

// endSearch notes that only the watches are left.
func (s *status) endSearch() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.searchEnded = true
}

func (s *status) confirming() (done func()) { return s.count(&s.confirms, &s.confirmsAt) }

func (s *status) watching() (done func()) { return s.count(&s.watches, &s.watchingAt) }

func (s *status) count(runs *int, since *time.Time) (done func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if *runs++; *runs == 1 {
		*since = time.Now()
	}
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		*runs--
	}
}
