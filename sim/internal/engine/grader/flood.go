package grader

import (
	"time"

	"github.com/acklab/acklab/sim/internal/engine/journal"
	"github.com/acklab/acklab/sim/words/reason"
)

const (
	// After this many requests with no progress, a run's processes share one in each throttleGap.
	freeRequests = 500
	throttleGap  = 2500 * time.Microsecond
	// longGap is the same in real time, where a run lasts for minutes, and for work, which under traffic makes one more message.
	longGap = 25 * time.Millisecond
	// A run is a flood past this many requests, and perMessage more for each message that it began with, and one for each longGap.
	maxRequests = 50_000
	perMessage  = 100
	maxBytes    = 64 << 20
)

// flood keeps a program that never stops sending from costing much.
type flood struct {
	driver *Driver

	began           time.Time
	messages        int // that the run began with
	requests, bytes int
	nextSlot        time.Time // of a request that is throttled
}

func (f *flood) begin() { f.began, f.messages = time.Now(), len(f.driver.standing.Verdicts) }

// note ends the run if an entry is one too many.
func (f *flood) note(e journal.Entry) {
	if e.Actor == "" {
		return
	}
	for _, arg := range e.Args {
		f.bytes += len(arg)
	}
	allowed := maxRequests + perMessage*f.messages
	if f.driver.Pace >= RealTime && !f.began.IsZero() {
		allowed += int(time.Since(f.began) / longGap)
	}
	switch f.requests++; {
	case f.requests > allowed:
		f.driver.world.Abort(reason.FloodsRequests.With("count", allowed))
	case f.bytes > maxBytes:
		f.driver.world.Abort(reason.FloodsBytes.With("mib", maxBytes>>20))
	}
}

// gap is the least time between two requests that are throttled.
func (f *flood) gap() time.Duration {
	if f.driver.wall != nil {
		return longGap
	}
	return throttleGap
}

// throttle slows a worker that spins, so that it can be waited for at little cost. It takes the driver's lock.
func (f *flood) throttle(p *process, gap time.Duration) {
	d := f.driver
	d.mu.Lock()
	gap = max(gap, f.gap())
	var wait time.Duration
	if d.progress.requests++; d.progress.requests > freeRequests && p != d.producer {
		wait = max(time.Until(f.nextSlot), 0)
		f.nextSlot = time.Now().Add(wait + gap)
	}
	d.mu.Unlock()
	if wait > 0 {
		select {
		case <-time.After(wait):
		case <-p.life.Done():
		}
	}
}
