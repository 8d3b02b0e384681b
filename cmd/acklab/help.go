package main

import (
	"fmt"
	"text/tabwriter"

	"github.com/alecthomas/kong"
)

// helpExamples are shown by --help: a command's own under it, and the first of each at the top.
var helpExamples = []struct{ command, line, does string }{
	{"serve", "acklab", "take the course in a browser"},
	{"serve", "acklab --addr :8080", "serve a class on your network"},
	{"serve", "acklab --lessons course", "add lessons of your own"},
	{"list", "acklab list", "see what is built in"},
	{"run", "acklab run killed-worker", "read how a scenario goes"},
	{"run", "acklab run killed-worker --html run.html", "keep it as a page"},
	{"explore", "acklab explore orders --program starter", "find the crash that strands an order"},
	{"explore", "acklab explore orders --depth 2 --budget 500", "try pairs of faults"},
	{"new", "acklab new go mine", "start a worker"},
	{"new", "acklab new scenario mine.yaml", "start a scenario"},
	{"grade", "acklab grade --quick -- go run .", "grade the worker in this folder, in seconds"},
	{"grade", "acklab grade -- go run .", "also wait for its own timers"},
	{"grade", "acklab grade --task poison -- python3 worker.py", "add an order that always fails"},
	{"grade", `acklab grade --produce "node add.js" -- node worker.js`, "let your queue library add the orders"},
	{"check", "acklab check mine.yaml --junit report.xml", "check a scenario in CI"},
	{"check", "acklab check --redis redis://localhost:6379", "check all that is built in, on your Redis"},
	{"inspect", "acklab inspect --redis redis://localhost:6379", "find what is wrong with your own streams"},
	{"inspect", `acklab inspect --redis redis://localhost:6379 --watch 30s "orders*"`, "see whether some are falling behind"},
	{"inspect", "acklab inspect --redis redis://localhost:6379 --scenario case.yaml", "copy them, to try a repair"},
	{"bench", "acklab bench --redis redis://localhost:6379", "time three ways to send a message"},
	{"instructor-link", "acklab instructor-link --data /var/lib/acklab", "replace a link that was lost or seen"},
	{"schema", "acklab schema > scenario.schema.json", "give your editor the format"},
	{"version", "acklab version", "see which acklab this is"},
}

func helpWithExamples(options kong.HelpOptions, ctx *kong.Context) error {
	// Plain "acklab --help" selects the default command, without naming it.
	command := ""
	if selected := ctx.Selected(); selected != nil && len(ctx.Args) > 1 {
		command = selected.Name
	}
	if err := kong.DefaultHelpPrinter(options, ctx); err != nil {
		return err
	}
	out := tabwriter.NewWriter(ctx.Stdout, 0, 0, 3, ' ', 0)
	fmt.Fprintln(out, "\nExamples:")
	for i, e := range helpExamples {
		if e.command == command || command == "" && (i == 0 || helpExamples[i-1].command != e.command) {
			fmt.Fprintf(out, "  %s\t# %s\n", e.line, e.does)
		}
	}
	return out.Flush()
}
