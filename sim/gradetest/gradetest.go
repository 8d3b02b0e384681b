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
	// Task is orders (the default), poison, busy, or a scenario file.
	Task                      string
	Stream, Group, Field, DLQ string
	Patience                  time.Duration
}

// Env is what one life of a worker is given.
type Env struct {
	RedisURL string
	Consumer string
	WorkURL  string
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

var (
	// A test may change its folder, and will do so again in each worker. "" is the current one.
	startDir, _ = os.Getwd()
	grading     sync.Map // of the tests that have called Run
)

// Run grades worker, which should consume until it is killed, and fails the test
// with the story of what went wrong. A test may call it once; use subtests for more.
//
// Kills are real: each life of the worker is a new process of the test binary,
// which runs the same test up to this call. So TestMain and whatever comes before
// Run are repeated many times, with no clean-up, and should start nothing.
func Run(t testing.TB, opts Options, worker func(context.Context, Env) error) {
	t.Helper()
	if name := os.Getenv(workerOf); name == t.Name() {
		serve(t.Context(), worker)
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
		t.Error(strings.TrimSpace(fmt.Sprintf("%s: %s\n%s\n%s", f.Fate, f.Story, f.Advice, f.Output)))
	}
	t.Log(strings.TrimSpace(fmt.Sprintf("%d of %d runs failed. %s", len(report.Failures), report.Runs, report.Untested)))
}

// serve does not return.
func serve(ctx context.Context, worker func(context.Context, Env) error) {
	if err := worker(ctx, Env{os.Getenv("REDIS_URL"), os.Getenv("CONSUMER"), os.Getenv("WORK_URL")}); err != nil {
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
	only := "^" + strings.ReplaceAll(regexp.QuoteMeta(t.Name()), "/", "$/^") + "$"
	return sim.Grade(t.Context(), task, sim.GradeOptions{
		Command: []string{self, "-test.run=" + only}, Env: []string{workerOf + "=" + t.Name()}, Dir: startDir,
		Stream: opts.Stream, Group: opts.Group, Field: opts.Field, DLQ: opts.DLQ, Patience: opts.Patience,
	})
}

func findTask(name string) (*sim.Scenario, error) {
	for _, task := range scenarios.Tasks() {
		if name == "" || name == task.Name {
			return task, nil
		}
	}
	return sim.Load(name)
}
