package room

import "sync"

// signal wakes any number of goroutines, any number of times. Its zero value is ready for use.
type signal struct {
	mu     sync.Mutex
	closes chan struct{}
}

// next returns a channel that the next send closes.
func (s *signal) next() <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closes == nil {
		s.closes = make(chan struct{})
	}
	return s.closes
}

func (s *signal) send() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closes != nil {
		close(s.closes)
		s.closes = nil
	}
}
