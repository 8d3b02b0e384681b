package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/acklab/acklab/sim"
)

type gradeCmd struct {
	Command []string `arg:"" optional:"" passthrough:"partial" help:"The worker, after --. It gets REDIS_URL, WORK_URL and CONSUMER."`

	Task     string        `default:"orders" placeholder:"NAME|FILE" help:"orders (the default), poison, busy, or a scenario file."`
	Patience time.Duration `default:"15s" help:"The real time that the worker gets to show progress before a run fails."`
	Parallel int           `default:"32" help:"The most runs at once. Each has one or two processes."`
	Budget   int           `default:"300" help:"The most runs. The faults around the work come first, and the report says what was left out."`
	Stream   string        `placeholder:"KEY" help:"The stream that the worker reads, in place of the task's."`
	Group    string        `placeholder:"NAME" help:"Its consumer group."`
	Field    string        `placeholder:"NAME" help:"The field in which it expects a message's name."`
	DLQ      string        `name:"dlq" placeholder:"KEY" help:"Its dead-letter queue."`
	searchFlags
	redisFlag
}

func (c gradeCmd) Run(ctx context.Context, out io.Writer) error {
	if len(c.Command) > 0 && c.Command[0] == "--" {
		c.Command = c.Command[1:]
	}
	sc, err := findOne(c.Task)
	switch {
	case len(c.Command) == 0:
		err = errors.New("name the worker to grade after --, as in: acklab grade -- python3 worker.py")
	case c.Patience <= 0:
		err = fmt.Errorf("--patience is a time such as 15s, so it cannot be %s", c.Patience)
	default:
		err = cmp.Or(checkRuns("--parallel", c.Parallel), checkRuns("--budget", c.Budget), err)
	}
	if err != nil {
		return c.couldNotRun(out, c.Task, err)
	}
	backend, err := c.backend(ctx)
	if err != nil {
		return c.couldNotRun(out, sc.Name, err)
	}
	defer backend.Close()
	progress, done := progressBar("grading")
	report, err := sim.Grade(ctx, sc, sim.GradeOptions{
		Command: c.Command, Backend: backend, Stream: c.Stream, Group: c.Group, Field: c.Field, DLQ: c.DLQ,
		Patience: c.Patience, Parallel: c.Parallel, Budget: c.Budget, SameName: c.Restart == "same-name", Only: c.Only, Progress: progress,
	})
	if done(); err != nil {
		return c.couldNotRun(out, sc.Name, err)
	}
	return c.report(ctx, out, sc, report, backend)
}
