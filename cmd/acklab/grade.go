package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"runtime"
	"time"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/project"
)

type gradeCmd struct {
	Command []string `arg:"" optional:"" passthrough:"partial" help:"The worker, after --. It gets REDIS_URL, WORK_URL, CONSUMER, RUN_DIR and RUN_ID."`

	Task     string        `placeholder:"NAME|FILE" help:"A built-in task or a scenario file. The default is the one that acklab.json names here, or else orders."`
	Produce  string        `placeholder:"COMMAND" help:"Your own producer, which adds the messages that MESSAGES names. It takes the place of the task's set-up."`
	Verify   string        `placeholder:"COMMAND" help:"Prints a message's name for each time that it has been performed. It takes the place of WORK_URL."`
	Quick    bool          `help:"Take seconds, and do not wait for the worker's own timers."`
	Patience time.Duration `default:"5m" help:"The real time that the worker gets to recover a message."`
	Parallel *int          `placeholder:"N" help:"The most runs at once. Without it, as many as fit in 3 GiB."`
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
	if err := c.readSettings(); err != nil {
		return c.couldNotRun(out, project.SettingsFile, err)
	}
	sc, err := findOne(c.Task)
	parallel := 0
	switch {
	case len(c.Command) == 0:
		err = errors.New("name the worker to grade after --, as in: acklab grade -- python3 worker.py")
	case c.Patience <= 0:
		err = fmt.Errorf("--patience is a time such as 5m, so it cannot be %s", c.Patience)
	case c.Parallel != nil:
		parallel = *c.Parallel
		err = cmp.Or(checkRuns("--parallel", parallel), err)
	}
	err = cmp.Or(checkRuns("--budget", c.Budget), err)
	if err != nil {
		return c.couldNotRun(out, c.Task, err)
	}
	backend, err := c.backend(ctx)
	if err != nil {
		return c.couldNotRun(out, sc.Name, err)
	}
	defer backend.Close()
	shown := newGradeProgress(os.Stderr)
	report, err := sim.Grade(ctx, sc, sim.GradeOptions{
		Command: c.Command, Produce: inShell(c.Produce), Verify: inShell(c.Verify), Backend: backend,
		Stream: c.Stream, Group: c.Group, Field: c.Field, DLQ: c.DLQ,
		Quick: c.Quick, Patience: c.Patience, Parallel: parallel, Budget: c.Budget, SameName: c.Restart == "same-name", Only: c.Only,
		Progress: shown.progress, Doubted: shown.doubted, Swept: shown.swept, Waiting: shown.waiting,
	})
	if shown.clear(); err != nil {
		return c.couldNotRun(out, sc.Name, err)
	}
	return c.report(ctx, out, sc, report, backend)
}

// readSettings takes the task from a downloaded project, unless a flag names one.
func (c *gradeCmd) readSettings() error {
	if c.Task != "" {
		return nil
	}
	var settings project.Settings
	text, err := os.ReadFile(project.SettingsFile)
	if err == nil {
		settings, err = project.ParseSettings(text)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	c.Task, c.Restart = cmp.Or(settings.Task, "orders"), cmp.Or(c.Restart, settings.Restart)
	return nil
}

// inShell returns the command that runs a line of the system's shell, or nil for no line.
func inShell(line string) []string {
	switch {
	case line == "":
		return nil
	case runtime.GOOS == "windows":
		return []string{"cmd", "/C", line}
	}
	return []string{"sh", "-c", line}
}
