package main

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/stage"
)

// A long stretch of idle polls is shown by this many events at each end.
const quietShown = 3

func writeTranscript(to io.Writer, sc *sim.Scenario, result stage.Result, finished bool) error {
	out := bufio.NewWriter(to)
	fmt.Fprintf(out, "== %s ==\n", printable(sc.Title))
	width := 0
	for _, e := range result.Trace {
		width = max(width, len(e.Actor))
	}
	for trace := result.Trace; len(trace) > 0; trace = trace[1:] {
		quiet := 0
		for quiet < len(trace) && trace[quiet].Quiet {
			quiet++
		}
		if hidden := quiet - 2*quietShown; hidden > 1 {
			for _, e := range trace[:quietShown] {
				writeEvent(out, e, width)
			}
			fmt.Fprintf(out, "%9s  … %d more like these\n", "", hidden)
			trace = trace[quietShown+hidden:]
		}
		writeEvent(out, trace[0], width)
	}
	if finished {
		fmt.Fprintln(out)
		writeOutcome(out, result)
	}
	return out.Flush()
}

func writeEvent(out io.Writer, e stage.Event, width int) {
	text := e.Predicate
	switch e.Kind {
	case "say":
		fmt.Fprintf(out, "\n%s\n", printable(strings.ReplaceAll(e.Text, "**", "")))
		return
	case "ask":
		fmt.Fprintf(out, "\nPredict: %s\n", printable(e.Text))
		return
	case "reset":
		fmt.Fprintf(out, "\n== %s ==\n", printable(e.Text))
		return
	case "failure":
		fmt.Fprintf(out, "FAIL %s\n", printable(e.Text))
		return
	case "expect":
		text = "✓ " + e.Text
	case "command":
		text = e.Command + " → " + e.Reply.String()
	case "block":
		if e.Command != "" {
			text = e.Command + " … blocks"
		}
	case "reply":
		text = "… → " + e.Reply.String()
	case "lost-request", "lost-reply":
		text = e.Command + " → (" + strings.ReplaceAll(e.Kind, "-", " ") + ")"
	}
	fmt.Fprintf(out, "%02d:%02d.%03d  %-*s  %s\n", e.Millis/60_000, e.Millis/1000%60, e.Millis%1000, width, printable(e.Actor), printable(text))
}

func writeOutcome(out io.Writer, result stage.Result) {
	for _, job := range result.Jobs {
		var parts []string
		for _, fate := range []sim.Fate{sim.Done, sim.Waiting, sim.Stuck, sim.Duplicated, sim.Lost, sim.Dead} {
			count := 0
			for _, m := range job.Messages {
				if m.Fate == fate {
					count++
				}
			}
			parts = append(parts, fmt.Sprintf("%d %s", count, fate))
		}
		fmt.Fprintf(out, "%s: %s\n", printable(job.Name), strings.Join(parts, ", "))
	}
	if result.Failures == nil {
		fmt.Fprintln(out, "passed")
	} else {
		fmt.Fprintf(out, "FAILED: %s\n", plural(len(result.Failures), "expectation"))
	}
}
