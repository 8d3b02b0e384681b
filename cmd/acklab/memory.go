package main

import (
	"errors"
	"math"
	"os"
	"runtime/debug"

	"github.com/dustin/go-humanize"
)

// leastMemory leaves room for a few sandboxes beside the server itself.
const leastMemory = 128 << 20

// memorySize is the value of --memory, in bytes.
type memorySize int64

func (m *memorySize) UnmarshalText(text []byte) error {
	bytes, err := humanize.ParseBytes(string(text))
	if err != nil || bytes < leastMemory || bytes > math.MaxInt64 {
		return errors.New("give a size of at least 128MiB, such as 512MiB or 2GiB")
	}
	*m = memorySize(bytes)
	return nil
}

// tuneCollector keeps the process within m, unless Go's own variables say otherwise.
func (m memorySize) tuneCollector() {
	// A full room makes garbage fast and keeps little. At Go's default, the collector would be at work a third of the time.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(400)
	}
	// The last quarter is for what Go does not count: the executable, SQLite, and child processes.
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(int64(m) / 4 * 3)
	}
}
