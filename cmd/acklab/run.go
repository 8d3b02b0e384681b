package main

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/stage"
	"github.com/acklab/acklab/web"
)

type runCmd struct {
	Scenario string `arg:"" name:"name|file" help:"A built-in scenario, a scenario file, or a lesson's file."`
	JSON     bool   `help:"Print the whole trace as one JSON object."`
	HTML     string `placeholder:"FILE" help:"Also write one file that replays the run on the stage, with no server."`
	languageFlag
	redisFlag
}

type languageFlag struct {
	Language string `default:"go" enum:"go,python" help:"Which text to run of a program that has both: go or python."`
}

func (c runCmd) Run(ctx context.Context, out io.Writer) error {
	if extension(c.Scenario) == ".md" {
		return c.runLesson(out)
	}
	sc, err := findOne(c.Scenario)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return exit(exitCannotRun)
	}
	backend, err := c.backend(ctx)
	if err != nil {
		return err
	}
	defer backend.Close()

	result, runErr := stage.PlayIn(ctx, sc, backend, c.Language)
	if c.JSON {
		err = writeJSON(out, sc, result, runErr)
	} else {
		err = writeTranscript(out, sc, result, runErr == nil)
	}
	if err == nil && runErr == nil {
		opts := stage.Options{Backend: backend, Workers: sim.Workers{Language: c.Language}}
		err = writeFile(c.HTML, "HTML replay", func(w io.Writer) error { return web.WriteRun(ctx, w, sc, opts) })
	}
	switch {
	case runErr != nil:
		fmt.Fprintln(os.Stderr, runErr)
		return exit(exitCannotRun)
	case err == nil && result.Failures != nil:
		return exit(exitFailed)
	}
	return err
}

// warn prints the warnings of a file. They never change the exit code.
func warn(out io.Writer, warnings []string) {
	for _, warning := range warnings {
		fmt.Fprintln(out, printable(warning))
	}
}

func writeJSON(out io.Writer, sc *sim.Scenario, result stage.Result, runErr error) error {
	report := struct {
		Scenario string        `json:"scenario"`
		Title    string        `json:"title"`
		Passed   bool          `json:"passed"`
		Error    string        `json:"error,omitempty"`
		Failures []sim.Failure `json:"failures"`
		Jobs     []stage.Job   `json:"jobs"`
		Trace    []stage.Event `json:"trace"`
	}{
		Scenario: sc.Name,
		Title:    sc.Title,
		Passed:   runErr == nil && result.Failures == nil,
		Failures: append([]sim.Failure{}, result.Failures...),
		Jobs:     append([]stage.Job{}, result.Jobs...),
		Trace:    append([]stage.Event{}, result.Trace...),
	}
	if runErr != nil {
		report.Error = runErr.Error()
	}
	return printJSON(out, report)
}
