package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/acklab/acklab/sim/inspect"
	"github.com/acklab/acklab/web"
)

type inspectCmd struct {
	Patterns   []string      `arg:"" optional:"" name:"pattern" help:"The streams to read, by name or by a pattern such as \"orders*\". Default: all."`
	Redis      string        `placeholder:"URL" env:"ACKLAB_REDIS" help:"The Redis or Valkey to read, as in redis://localhost:6379. It may be a node of a cluster, or a Sentinel with ?master_name=NAME."`
	Idle       time.Duration `default:"10m" help:"How long an entry may wait, or a consumer be silent."`
	Deliveries int64         `default:"10" help:"How many deliveries make an entry poison."`
	Length     int64         `default:"10000" help:"How many entries make a stream long."`
	Watch      time.Duration `placeholder:"D" help:"Look twice, this long apart, to see whether a lag grows."`
	JSON       bool          `help:"Print the report as one JSON object."`
	HTML       string        `placeholder:"FILE" help:"Also write one page, with the findings beside the board."`
	Scenario   string        `placeholder:"FILE" help:"Also write a scenario that rebuilds the streams in a sandbox."`
	Payloads   bool          `help:"Let the fields of entries leave the server, and put them in the page and the scenario."`
}

var redisURL = regexp.MustCompile(`(?i)^(rediss?|unix)://`)

func (c inspectCmd) check() error {
	switch {
	case c.Redis == "", slices.ContainsFunc(c.Patterns, redisURL.MatchString):
		return errors.New("name the server with --redis, as in: acklab inspect --redis redis://localhost:6379")
	case c.Idle < time.Millisecond:
		return fmt.Errorf("--idle is at least 1ms, so it cannot be %s", c.Idle)
	case c.Deliveries < 2:
		return fmt.Errorf("--deliveries is at least 2, so it cannot be %d", c.Deliveries)
	case c.Length < 1:
		return fmt.Errorf("--length is at least 1, so it cannot be %d", c.Length)
	case c.Watch < 0:
		return fmt.Errorf("--watch is a time to wait, so it cannot be %s", c.Watch)
	}
	return nil
}

func (c inspectCmd) Run(ctx context.Context, out io.Writer) error {
	if err := c.check(); err != nil {
		return err
	}
	progress, stop := showStatus(os.Stderr, statusAfter)
	report, err := inspect.Run(ctx, c.Redis, inspect.Options{
		Patterns: c.Patterns, Idle: c.Idle, Deliveries: c.Deliveries, Length: c.Length, Watch: c.Watch,
		Payloads: c.Payloads, Copy: c.HTML != "" || c.Scenario != "", Progress: progress,
	})
	if stop(); err != nil {
		return errors.New(printable(nameInterruption(err).Error()))
	}
	write := writeInspection
	if c.JSON {
		write = writeInspectionJSON
	}
	switch err := errors.Join(write(out, report), c.writeFiles(ctx, report)); {
	case err != nil:
		return err
	case report.Troubled():
		return exit(exitFailed)
	case report.Refused > 0:
		return exit(exitCannotRun)
	}
	return nil
}

func (c inspectCmd) writeFiles(ctx context.Context, report *inspect.Report) error {
	return errors.Join(
		writeFile(c.HTML, "HTML report", func(w io.Writer) error { return web.WriteInspection(ctx, w, report) }),
		writeFile(c.Scenario, "scenario", func(w io.Writer) error {
			text, err := report.Scenario(ctx)
			if err == nil {
				_, err = w.Write(text)
			}
			return err
		}))
}

// statusAfter is how long a look goes on before it shows its progress.
const statusAfter = time.Second

// showStatus shows the latest status once in each period, as a grading shows what it waits for.
func showStatus(out *os.File, period time.Duration) (set func(string), stop func()) {
	var status atomic.Value
	var shower sync.WaitGroup
	status.Store("Connecting")
	line, began, ticker, stopped := newGradeProgress(out), time.Now(), time.NewTicker(period), make(chan struct{})
	shower.Go(func() {
		for {
			select {
			case <-ticker.C:
				line.waiting(fmt.Sprint(status.Load()), time.Since(began))
			case <-stopped:
				line.clear()
				return
			}
		}
	})
	return func(text string) { status.Store(text) }, func() {
		close(stopped)
		shower.Wait()
	}
}
