// Command acklab is a teaching sandbox and scenario simulator for Redis Streams.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"regexp"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/acklab/acklab/sim"
)

// The exit codes.
const (
	exitPassed    = 0
	exitFailed    = 1
	exitCannotRun = 2
)

// exit is an error that a command has already reported.
type exit int

func (e exit) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

type cli struct {
	Serve   serveCmd   `cmd:"" default:"withargs" help:"Serve the course and its scenarios to a browser. This is the default command."`
	List    listCmd    `cmd:"" help:"List the built-in scenarios."`
	Run     runCmd     `cmd:"" help:"Play a scenario and print its transcript."`
	Explore exploreCmd `cmd:"" help:"Try every fault at every point of a scenario's workers. Exits as check does."`
	Grade   gradeCmd   `cmd:"" help:"Put a real worker, in any language, through every fault of a task. Exits as check does."`
	Check   checkCmd   `cmd:"" help:"Check scenarios and lessons: their expectations, exercises and links. Exits 0 if they pass, 1 if one fails, 2 if one cannot run."`
	Inspect inspectCmd `cmd:"" help:"Read the streams of a Redis of your own, and say what is wrong. Changes nothing. Exits 0 if no stream has a finding, 1 if one has, 2 if it cannot look."`
	Bench   benchCmd   `cmd:"" help:"Time XADD, LPUSH and PUBLISH on a Redis of your own."`
	New     newCmd     `cmd:"" help:"Write a worker to be graded, in Go, Python or JavaScript, or a scenario or a lesson to build on."`

	InstructorLink instructorCmd `cmd:"" help:"Print a new link for the instructor of a server, and end the old one."`
	Schema         schemaCmd     `cmd:"" help:"Print the JSON Schema of a scenario file, for editors."`
	Version        versionCmd    `cmd:"" help:"Print acklab's version."`

	ShowVersion kong.VersionFlag `name:"version" hidden:""`
}

// redisFlag chooses the backend.
type redisFlag struct {
	Redis string `placeholder:"URL" env:"ACKLAB_REDIS" help:"Use this real Redis or Valkey in place of the embedded one, as in redis://localhost:6379."`
}

func (f redisFlag) backend(ctx context.Context) (*sim.Backend, error) {
	if f.Redis == "" {
		return nil, nil
	}
	return sim.Dial(ctx, f.Redis)
}

// The parser repeats a misplaced URL with its passwords: one before the host, and one in a Sentinel's query.
var credentials, queryPassword = regexp.MustCompile(`\w+://.*@|[^\s"]*@`), regexp.MustCompile(`password=.*`)

func withoutPasswords(text string) string {
	return queryPassword.ReplaceAllString(credentials.ReplaceAllString(text, "…@"), "password=…")
}

func newParser(options ...kong.Option) *kong.Kong {
	return kong.Must(&cli{}, append(options,
		kong.Name("acklab"),
		kong.Description("See how Redis messages get lost, and how to keep them."),
		kong.Vars{"version": describeVersion()},
		kong.Help(helpWithExamples),
	)...)
}

func main() {
	sim.Main()
	os.Exit(run(os.Args[1:]))
}

func run(args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// After the first signal has asked for a clean end, a second one is left to kill.
	context.AfterFunc(ctx, stop)

	parser := newParser(kong.BindTo(ctx, (*context.Context)(nil)), kong.BindTo(os.Stdout, (*io.Writer)(nil)))
	command, err := parser.Parse(args)
	if err != nil {
		fmt.Fprintf(os.Stderr, "acklab: %v\nRun \"acklab --help\" for the commands and their flags.\n", withoutPasswords(err.Error()))
		return exitCannotRun
	}
	var code exit
	switch err := command.Run(); {
	case errors.As(err, &code):
		return int(code)
	case err != nil:
		fmt.Fprintln(os.Stderr, "acklab:", err)
		return exitCannotRun
	}
	return exitPassed
}
