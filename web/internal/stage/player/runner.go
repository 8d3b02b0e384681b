package player

import (
	"sync"

	"github.com/acklab/acklab/sim/stage"
)

// runner holds a Player's run, which the memory budget may take away at any time.
// The Player holds its lock for the whole of each move.
type runner struct {
	mu  sync.Mutex
	run *stage.Run // nil after a failure or an eviction
}

// advance takes the run to a frame, or to its last. If there is no run, or it is past that frame, start makes another.
func (r *runner) advance(frame int, start func() (*stage.Run, error)) (err error) {
	if r.run == nil || r.run.Index() > frame {
		r.close()
		run, err := start()
		if err != nil {
			return err
		}
		r.run = run
		run.AfterEviction(func() { r.evict(run) })
	}
	for more := true; more && err == nil && r.run.Index() < frame; {
		more, err = r.run.Next()
	}
	return err
}

// evict closes a run whose memory is needed for another visitor, unless it has been replaced. It takes the lock itself.
func (r *runner) evict(run *stage.Run) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.run == run {
		r.close()
	}
}

func (r *runner) close() {
	if r.run != nil {
		// What an outage keeps this from removing is swept when its lease ends.
		_ = r.run.Close()
		r.run = nil
	}
}
