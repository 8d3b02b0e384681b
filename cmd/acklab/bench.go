package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/acklab/acklab/sim/bench"
)

const (
	maxBenchCount    = 1_000_000
	maxBenchTime     = 10 * time.Minute
	maxBenchClients  = 64
	maxBenchPipeline = 256
)

type benchCmd struct {
	Redis    string        `placeholder:"URL" env:"ACKLAB_REDIS" help:"The Redis or Valkey to measure, as in redis://localhost:6379. It must be one that you may put under load."`
	Count    int           `default:"100000" help:"The most messages to send with each command."`
	Time     time.Duration `default:"10s" help:"Stop after about this long, if that comes first."`
	Clients  int           `default:"1" help:"How many connections send at once."`
	Pipeline int           `default:"1" help:"How many commands a client sends before it waits for their replies."`
}

func (c benchCmd) check() error {
	switch {
	case c.Redis == "":
		return errors.New("name a real server to measure, as in: acklab bench --redis redis://localhost:6379")
	case c.Count < 1 || c.Count > maxBenchCount:
		return fmt.Errorf("--count is from 1 to %d, so it cannot be %d", maxBenchCount, c.Count)
	case c.Time <= 0 || c.Time > maxBenchTime:
		return fmt.Errorf("--time is above 0s and at most %s, so it cannot be %s", maxBenchTime, c.Time)
	case c.Clients < 1 || c.Clients > maxBenchClients:
		return fmt.Errorf("--clients is from 1 to %d, so it cannot be %d", maxBenchClients, c.Clients)
	case c.Pipeline < 1 || c.Pipeline > maxBenchPipeline:
		return fmt.Errorf("--pipeline is from 1 to %d, so it cannot be %d", maxBenchPipeline, c.Pipeline)
	case c.Count < c.Clients*c.Pipeline:
		return fmt.Errorf("--count must be at least --clients times --pipeline, which is %d", c.Clients*c.Pipeline)
	}
	return nil
}

func (c benchCmd) Run(ctx context.Context, out io.Writer) error {
	if err := c.check(); err != nil {
		return err
	}
	report, err := bench.Run(ctx, c.Redis, bench.Options{Count: c.Count, Time: c.Time, Clients: c.Clients, Pipeline: c.Pipeline})
	if err != nil {
		return nameInterruption(err)
	}
	return c.write(out, report)
}

// nameInterruption puts errInterrupted in the place of a cancellation, and keeps the errors that are joined with it.
func nameInterruption(err error) error {
	if !errors.Is(err, context.Canceled) {
		return err
	}
	joined, ok := err.(interface{ Unwrap() []error })
	if !ok {
		return errInterrupted
	}
	var named []error
	for _, part := range joined.Unwrap() {
		named = append(named, nameInterruption(part))
	}
	return errors.Join(named...)
}

func (c benchCmd) write(to io.Writer, report *bench.Report) error {
	out := bufio.NewWriter(to)
	fmt.Fprintf(out, "%s, %s, %s in each round trip, messages of %d bytes\n\n",
		printable(report.Server), plural(c.Clients, "client"), plural(c.Pipeline, "command"), report.MessageBytes)
	fmt.Fprintf(out, "%-7s %9s %11s %9s %9s %9s %9s\n", "", "messages", "per second", "p50 ms", "p95 ms", "p99 ms", "max ms")
	for _, t := range report.Timings {
		fmt.Fprintf(out, "%-7s %9d %11.0f", t.Command, t.Sent, float64(t.Sent)/max(t.Elapsed, 1).Seconds())
		for _, percent := range []int{50, 95, 99, 100} {
			fmt.Fprintf(out, " %9.3f", percentile(t.Trips, percent).Seconds()*1000)
		}
		fmt.Fprintln(out)
	}
	fmt.Fprintln(out, "\nThe times are of whole round trips. Nobody was reading, or subscribed.")
	if report.Timings[0].Sent < c.Count {
		fmt.Fprintf(out, "It stopped at --time %s, before --count %d.\n", c.Time, c.Count)
	}
	return out.Flush()
}

// percentile returns the time within which that percentage of sorted round trips ended.
func percentile(trips []time.Duration, percent int) time.Duration {
	return trips[max((len(trips)*percent+99)/100-1, 0)]
}
