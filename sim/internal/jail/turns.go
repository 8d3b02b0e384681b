package jail

import "sync"

// turns lets each visitor have one job in a pool at a time. Their other jobs
// wait outside it, so the pool's own queue goes round the visitors.
type turns struct {
	mu       sync.Mutex
	visitors map[string]*turn
}

type turn struct {
	taken chan struct{}
	jobs  int // that have it or wait for it
}

// join returns a channel that holds a value while one of a visitor's jobs has the
// turn. The program's own jobs, whose visitor is "", each have a turn to themselves.
func (t *turns) join(visitor string) (taken chan struct{}, leave func()) {
	if visitor == "" {
		return make(chan struct{}, 1), func() {}
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.visitors == nil {
		t.visitors = map[string]*turn{}
	}
	own := t.visitors[visitor]
	if own == nil {
		own = &turn{taken: make(chan struct{}, 1)}
		t.visitors[visitor] = own
	}
	own.jobs++
	return own.taken, func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		if own.jobs--; own.jobs == 0 {
			delete(t.visitors, visitor)
		}
	}
}
