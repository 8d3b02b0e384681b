package gradetest_test

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/acklab/acklab/sim/gradetest"
	"github.com/acklab/acklab/sim/testenv"
)

// recorder keeps the failures that would fail a test.
type recorder struct {
	testing.TB
	failures []string
}

func (r *recorder) Error(args ...any) { r.failures = append(r.failures, fmt.Sprint(args...)) }

func (r *recorder) Fatal(args ...any) {
	r.Error(args...)
	runtime.Goexit()
}

func (r *recorder) Fatalf(format string, args ...any) { r.Fatal(fmt.Sprintf(format, args...)) }

func failuresOf(t *testing.T, test func(testing.TB)) []string {
	r, ended := &recorder{TB: t}, make(chan struct{})
	go func() {
		defer close(ended)
		test(r)
	}()
	<-ended
	return r.failures
}

func expectOne(t *testing.T, failures []string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if len(failures) != 1 || !strings.Contains(failures[0], part) {
			t.Fatalf("want one failure with %q, got %q", part, failures)
		}
	}
}

func acknowledgeFirst(ctx context.Context, env gradetest.Env) error {
	options, err := redis.ParseURL(env.RedisURL)
	if err != nil {
		return err
	}
	r := redis.NewClient(options)
	r.XGroupCreate(ctx, "orders", "workers", "0")
	fmt.Println("ready for orders")
	for {
		streams, err := r.XReadGroup(ctx, &redis.XReadGroupArgs{Group: "workers", Consumer: env.Consumer, Streams: []string{"orders", ">"}, Count: 1, NoAck: true}).Result()
		if err == nil {
			err = env.Work(ctx, streams[0].Messages[0].Values["order"].(string), "")
		}
		if err != nil {
			return err
		}
	}
}

func TestAFailureIsToldOnceWithTheWorkersOutput(t *testing.T) {
	testenv.Long(t)
	t.Run("a name (with) [odd/characters]+", func(t *testing.T) {
		t.Chdir("..")
		failures := failuresOf(t, func(t testing.TB) {
			gradetest.Run(t, gradetest.Options{Task: "../scenarios/tasks/orders.yaml", Patience: time.Second}, acknowledgeFirst)
		})
		expectOne(t, failures, "lost: ", "order-", "| ready for orders")
	})
}

// invoices has a queue of its own, and writes a file for each sale, or with no unique name for each attempt.
func invoices(unique bool) (gradetest.Options, func(context.Context, gradetest.Env) error) {
	connect := func(env gradetest.Env) *redis.Client {
		options, _ := redis.ParseURL(env.RedisURL)
		return redis.NewClient(options)
	}
	opts := gradetest.Options{Quick: true, SameName: true, Budget: 7}
	opts.Produce = func(ctx context.Context, env gradetest.Env) error {
		return connect(env).RPush(ctx, "sales", env.Messages).Err()
	}
	opts.Verify = func(_ context.Context, env gradetest.Env) (names []string, err error) {
		files, err := os.ReadDir(env.RunDir)
		for _, file := range files {
			names = append(names, strings.Fields(file.Name())[0])
		}
		return names, err
	}
	return opts, func(ctx context.Context, env gradetest.Env) error {
		for r := connect(env); ; {
			sale, err := r.LIndex(ctx, env.Consumer, 0).Result()
			if errors.Is(err, redis.Nil) {
				sale, err = r.BLMove(ctx, "sales", env.Consumer, "LEFT", "LEFT", 0).Result()
			}
			if err != nil {
				return err
			}
			file := sale
			if !unique {
				file += " " + rand.Text()
			}
			if err := errors.Join(os.WriteFile(filepath.Join(env.RunDir, file), nil, 0o600), r.LRem(ctx, env.Consumer, 1, sale).Err()); err != nil {
				return err
			}
		}
	}
}

func TestAWorkersOwnProducerAndSideEffectAreGraded(t *testing.T) {
	testenv.Long(t)
	t.Run("unique", func(t *testing.T) {
		opts, worker := invoices(true)
		gradetest.Run(t, opts, worker)
	})
	t.Run("not unique", func(t *testing.T) {
		opts, worker := invoices(false)
		expectOne(t, failuresOf(t, func(t testing.TB) { gradetest.Run(t, opts, worker) }), "duplicated: ", "a unique index", `Only: "`)
	})
}

func TestAWorkerThatCannotStartFailsWithItsError(t *testing.T) {
	failures := failuresOf(t, func(t testing.TB) {
		gradetest.Run(t, gradetest.Options{}, func(context.Context, gradetest.Env) error { return errors.New("no database") })
	})
	expectOne(t, failures, "could not be graded", "no database")
}

func TestMisuseIsNamed(t *testing.T) {
	run := func(t testing.TB) { gradetest.Run(t, gradetest.Options{Task: "nowhere.yaml"}, acknowledgeFirst) }
	r := &recorder{TB: t}
	for range 2 {
		failuresOf(t, func(testing.TB) { run(r) })
	}
	expectOne(t, r.failures[:1], "nowhere.yaml")
	expectOne(t, r.failures[1:], "give each its own t.Run")
}
