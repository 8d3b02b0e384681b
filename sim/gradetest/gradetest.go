// Package gradetest runs acklab's grader from a Go test.
//
//	func TestWorker(t *testing.T) {
//		gradetest.Run(t, gradetest.Options{Task: "poison"}, func(ctx context.Context, env gradetest.Env) error {
//			return consume(ctx, env.RedisURL, env.Consumer, env.Work)
//		})
//	}
//
// The folder docs/examples/billing has a whole example, whose handler writes to a database.
package gradetest

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/acklab/acklab/scenarios"
	"github.com/acklab/acklab/sim"
)

// Options are the flags of "acklab grade" that have the same names. All are optional.
type Options struct {
	// Task is orders (the default), poison, busy, outbox, or a scenario file.
	Task                      string
	Stream, Group, Field, DLQ string

	// Produce takes the place of the task's set-up. It adds each of the Env's Messages, in the worker's own way.
	Produce func(context.Context, Env) error
	// Verify takes the place of Work. It returns a message's name for each time that the message has been performed.
	Verify func(context.Context, Env) ([]string, error)

	// Quick leaves out the runs in real time, which take at least 90 s. It is always on under "go test -short".
	Quick            bool
	Patience         time.Duration
	Parallel, Budget int
	SameName         bool // is --restart same-name
	Only             string
}

// Env is what one life of a worker is given, and so are Produce and Verify.
type Env struct {
	RedisURL string
	Consumer string
	WorkURL  string
	// RunDir is a folder that starts empty, and RunID a name. All the processes of one run share them, and no others do.
	RunDir, RunID string
	// Messages are the names of those that Produce is to add.
	Messages []string
}

// Work performs the side effect for a message. It is not performed again for a
// key that it has succeeded with; "" is no key.
func (e Env) Work(ctx context.Context, message, key string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, e.WorkURL, strings.NewReader(message))
	if err != nil {
		return err
	}
	if key != "" {
		request.Header.Set("Idempotency-Key", key)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode/100 != 2 {
		return fmt.Errorf("the work for %s failed: %s", message, response.Status)
	}
	return nil
}

// workerOf, in the environment, names the test whose worker this process is to be.
const workerOf = "ACKLAB_GRADETEST"

// One of these is the last argument of a process that is to run Produce or Verify in its place.
const (
	asProducer = "acklab-producer"
	asVerifier = "acklab-verifier"
)

var (
	// A test may change its folder, and will do so again in each worker. "" is the current one.
	startDir, _ = os.Getwd()
	grading     sync.Map // of the tests that have called Run
)

// Run grades worker, which should consume until it is killed or sent SIGTERM, and fails the test
// with the story of what went wrong. A test may call it once; use subtests for more.
//
// Kills are real: each life of the worker is a new process of the test binary,
// which runs the same test up to this call. So TestMain and whatever comes before
// Run are repeated many times, with no clean-up, and should start nothing. With Verify they must print nothing either.
func Run(t testing.TB, opts Options, worker func(context.Context, Env) error) {
	t.Helper()
	if name := os.Getenv(workerOf); name == t.Name() {
		serve(t.Context(), opts, worker)
	} else if name != "" {
		return // on the way to a subtest
	}
	if _, again := grading.LoadOrStore(t, true); again {
		t.Fatal("gradetest: a test can grade only one worker; give each its own t.Run")
	}
	t.Cleanup(func() { grading.Delete(t) })

	report, err := grade(t, opts)
	if err != nil {
		t.Fatalf("gradetest: the worker could not be graded: %v", err)
	}
	for _, f := range report.Told() {
		t.Error(strings.TrimSpace(fmt.Sprintf("%s: %s\n%s\nTo repeat it: Only: %q\n%s", f.Fate, f.Story, f.Advice, f.Run, f.Output)))
	}
	t.Log(strings.TrimSpace(fmt.Sprintf("%d of %d runs failed. %s", len(report.Failures), report.Runs, report.Untested)))
}

// serve does not return.
func serve(ctx context.Context, opts Options, worker func(context.Context, Env) error) {
	env := Env{
		RedisURL: os.Getenv("REDIS_URL"), Consumer: os.Getenv("CONSUMER"), WorkURL: os.Getenv("WORK_URL"),
		RunDir: os.Getenv("RUN_DIR"), RunID: os.Getenv("RUN_ID"), Messages: strings.Fields(os.Getenv("MESSAGES")),
	}
	var err error
	switch os.Args[len(os.Args)-1] {
	case asProducer:
		err = opts.Produce(ctx, env)
	case asVerifier:
		var names []string
		names, err = opts.Verify(ctx, env)
		fmt.Println(strings.Join(names, "\n"))
	default:
		err = worker(ctx, env)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}

func grade(t testing.TB, opts Options) (*sim.Report, error) {
	task, err := findTask(opts.Task)
	if err != nil {
		return nil, err
	}
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	only := "-test.run=^" + strings.ReplaceAll(regexp.QuoteMeta(t.Name()), "/", "$/^") + "$"
	options := sim.GradeOptions{
		Command: []string{self, only}, Env: []string{workerOf + "=" + t.Name()}, Dir: startDir,
		Stream: opts.Stream, Group: opts.Group, Field: opts.Field, DLQ: opts.DLQ,
		Quick: opts.Quick || testing.Short(), Patience: opts.Patience, Parallel: opts.Parallel, Budget: opts.Budget, SameName: opts.SameName, Only: opts.Only,
	}
	if opts.Produce != nil {
		options.Produce = []string{self, only, asProducer}
	}
	if opts.Verify != nil {
		options.Verify = []string{self, only, asVerifier}
	}
	return sim.Grade(t.Context(), task, options)
}

func findTask(name string) (*sim.Scenario, error) {
	for _, task := range scenarios.Tasks() {
		if name == "" || name == task.Name {
			return task, nil
		}
	}
	return sim.Load(name)
}
