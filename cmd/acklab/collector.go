package main

import (
	"context"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// tuneCollector keeps the process within m until ctx ends, unless Go's own variables say otherwise.
func (m memorySize) tuneCollector(ctx context.Context) {
	// A full room makes garbage fast and keeps little. At Go's default, the collector would be at work a third of the time.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(400)
	}
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(m.usualLimit())
	}
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		go m.collectEarly(ctx)
	}
}

// usualLimit leaves a quarter for what Go does not count: the executable, SQLite, and child processes.
func (m memorySize) usualLimit() int64 { return int64(m) / 4 * 3 }

// collectEarly starts each collection of a large heap before Go would, and lends it more room.
//
// The nearer a collection is to the limit, the more of its work Go gives to the goroutines that allocate.
// With a full room on two cores, that makes frames queue. With room to spare, the work is done in the gaps between frames.
func (m memorySize) collectEarly(ctx context.Context) {
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/memory/classes/heap/objects:bytes"}, {Name: "/gc/heap/goal:bytes"}}
	for ticks := time.Tick(100 * time.Millisecond); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		metrics.Read(samples)
		if m.isDue(heapSize{samples[0].Value.Uint64(), samples[1].Value.Uint64(), samples[2].Value.Uint64()}) {
			debug.SetMemoryLimit(int64(m) / 8 * 7)
			runtime.GC()
			debug.SetMemoryLimit(m.usualLimit())
		}
	}
}

// heapSize is in bytes.
type heapSize struct {
	live uint64 // after the last collection
	now  uint64 // with the garbage since
	goal uint64 // by which Go means to finish the next one
}

// isDue reports whether to collect now. A small heap is collected in a moment, and one that is nearly full gets no more room.
func (m memorySize) isDue(h heapSize) bool {
	limit := uint64(m.usualLimit())
	if h.live < limit/8 || h.live > limit/2 || h.goal < h.live+limit/8 {
		return false
	}
	// Go itself starts at seven tenths of the way, or later.
	return h.now > h.live+(h.goal-h.live)/10*6
}
