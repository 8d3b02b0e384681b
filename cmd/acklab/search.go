package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/web"
)

var errInterrupted = errors.New("interrupted")

// searchFlags are what explore and grade have in common.
type searchFlags struct {
	Restart string `default:"" enum:",new-name,same-name" placeholder:"HOW" help:"What a dead worker's replacement is called: new-name (the default) or same-name."`
	Only    string `placeholder:"RUN" help:"Make just this run of an earlier report."`
	JSON    bool   `help:"Print the result as one JSON object."`
	JUnit   string `name:"junit" placeholder:"FILE" help:"Also write the results as JUnit XML."`
	HTML    string `placeholder:"FILE" help:"Also write one file with the table and the replays, which needs no server."`
}

func checkRuns(flag string, runs int) error {
	if runs < 1 {
		return fmt.Errorf("%s is a number of runs, so it cannot be %d", flag, runs)
	}
	return nil
}

// couldNotRun reports an error in each form that was asked for, so that no earlier report passes for this one.
func (f searchFlags) couldNotRun(out io.Writer, name string, err error) error {
	if errors.Is(err, context.Canceled) {
		err = errInterrupted
	}
	fmt.Fprintln(os.Stderr, printable(strings.TrimSpace(err.Error())))
	written := writeJUnit(f.JUnit, []outcome{{name: name, status: cannotRun, detail: err.Error()}})
	if f.JSON {
		written = errors.Join(written, printJSON(out, map[string]any{"passed": false, "runs": 0, "failures": []any{}, "error": err.Error()}))
	}
	if written != nil {
		return written
	}
	return exit(exitCannotRun)
}

// report prints and writes a search's results, and returns its exit code.
func (f searchFlags) report(ctx context.Context, out io.Writer, sc *sim.Scenario, report *sim.Report, backend *sim.Backend) error {
	var err error
	if f.JSON {
		err = printJSON(out, report)
	} else {
		err = writeReport(out, sc, report, backend)
	}
	var outcomes []outcome
	for _, trial := range report.Trials {
		o := outcome{name: sc.Name + " " + trial.Run, status: passed}
		if !trial.Passed {
			o.status, o.detail = failed, trial.Story+"\n"+trial.Advice+outputBlock(trial.Output)
		}
		if trial.Unconfirmed {
			o.status = skipped
		} else if trial.Undecided {
			o.status = cannotRun
		}
		outcomes = append(outcomes, o)
	}
	err = errors.Join(err, writeJUnit(f.JUnit, outcomes),
		writeFile(f.HTML, "HTML report", func(w io.Writer) error { return web.WriteReport(ctx, w, report) }))
	switch {
	case err != nil || report.Passed:
		return err
	case len(report.Failures) > 0:
		return exit(exitFailed)
	}
	return exit(exitCannotRun)
}
