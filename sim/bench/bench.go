// Package bench times commands on a real Redis, for `acklab bench`. It is not promised to other programs.
package bench

import (
	"context"
	"time"

	"github.com/acklab/acklab/sim/internal/redis/remote"
)

// Options bound and shape a benchmark. Each must be above zero.
type Options struct {
	Count    int           // the most messages to time for each command
	Time     time.Duration // no round begins after this
	Clients  int           // connections that send at once
	Pipeline int           // commands in each round trip
}

// Report is what a benchmark measured.
type Report struct {
	Server       string // its product and version
	MessageBytes int
	Timings      []Timing
}

// Timing is how one command fared.
type Timing struct {
	Command string
	Sent    int
	Elapsed time.Duration   // the sum of its turns
	Trips   []time.Duration // each round trip, from the shortest
}

// Run times XADD, LPUSH and PUBLISH on the real Redis or Valkey at a URL. It uses two
// keys and a channel under a random prefix, and removes the keys however it ends.
func Run(ctx context.Context, url string, opts Options) (*Report, error) {
	measured, err := remote.Bench(ctx, url, remote.BenchOptions(opts))
	if err != nil {
		return nil, err
	}
	report := &Report{Server: measured.Server, MessageBytes: measured.MessageBytes}
	for _, t := range measured.Timings {
		report.Timings = append(report.Timings, Timing(t))
	}
	return report, nil
}
