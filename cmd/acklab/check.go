package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/stage"
)

type checkCmd struct {
	Targets []string `arg:"" optional:"" name:"name|file|dir" help:"What to check. The default is everything built in."`
	JUnit   string   `name:"junit" placeholder:"FILE" help:"Also write the results as JUnit XML."`
	folderFlags
	redisFlag
}

type status string

const (
	passed    status = "ok"
	failed    status = "FAIL"
	skipped   status = "skip"
	cannotRun status = "ERROR"
)

// outcome is the result of checking one scenario or lesson.
type outcome struct {
	name   string
	status status
	detail string
	took   time.Duration
}

func (c checkCmd) Run(ctx context.Context, out io.Writer) error {
	list := c.checklist()
	backend, err := c.backend(ctx)
	if err != nil {
		// A report from an earlier run must not pass for this one.
		return errors.Join(err, writeJUnit(c.JUnit, []outcome{{name: "connect to Redis", status: cannotRun, detail: err.Error()}}))
	}
	defer backend.Close()

	var outcomes []outcome
	counts := map[status]int{}
	for _, item := range list.items {
		o := item.outcome(ctx, backend)
		outcomes = append(outcomes, o)
		counts[o.status]++
		o.write(out)
		warn(out, item.warnings)
		if ctx.Err() != nil {
			break
		}
	}
	total := fmt.Sprintf("%d passed, %d failed", counts[passed], counts[failed])
	if counts[skipped] > 0 {
		total += fmt.Sprintf(", %d skipped", counts[skipped])
	}
	if counts[cannotRun] > 0 {
		total += fmt.Sprintf(", %d could not run", counts[cannotRun])
	}
	fmt.Fprintf(out, "%s, %s, %s on %s: %s\n", plural(list.scenarios, "scenario"), plural(list.lessons, "lesson"), plural(len(list.exercises), "exercise"), backend, total)

	switch err := writeJUnit(c.JUnit, outcomes); {
	case err != nil:
		return err
	case counts[cannotRun] > 0 || len(outcomes) < len(list.items):
		return exit(exitCannotRun)
	case counts[failed] > 0:
		return exit(exitFailed)
	}
	return nil
}

func (i item) outcome(ctx context.Context, backend *sim.Backend) outcome {
	start := time.Now()
	failures, left, err := i.check(ctx, backend)
	o := outcome{name: i.name, status: passed, took: time.Since(start)}
	switch {
	case errors.Is(err, sim.ErrSkipped):
		o.status, o.detail = skipped, stage.WhySkipped(err)
	case errors.Is(err, context.Canceled):
		o.status, o.detail = cannotRun, "interrupted"
	case err != nil:
		o.status, o.detail = cannotRun, err.Error()
	case failures != nil:
		o.status, o.detail = failed, describe(failures)
	case left > 0:
		o.detail = "but for " + plural(left, "block") + " for a newer Redis"
	}
	return o
}

// failuresShown keeps the first failure in view: later ones often just follow from it.
const failuresShown = 5

func describe(failures []sim.Failure) string {
	shown := min(len(failures), failuresShown)
	// A lesson's failures have nothing to do with each other.
	if extension(failures[0].File) == ".md" {
		shown = len(failures)
	}
	var lines []string
	for _, f := range failures[:shown] {
		lines = append(lines, f.String())
	}
	if more := len(failures) - shown; more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more; \"acklab run\" shows each in its place", more))
	}
	return strings.Join(lines, "\n")
}

func (o outcome) write(out io.Writer) {
	line := fmt.Sprintf("%-5s %s", o.status, o.name)
	switch {
	case o.status == skipped, o.status == passed && o.detail != "":
		line += ": " + o.detail
	case o.detail != "":
		line += "\n" + o.detail
	}
	fmt.Fprintln(out, printable(line))
}
