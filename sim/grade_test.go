package sim_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/internal/redis/redistest"
	"github.com/acklab/acklab/sim/stage"
	"github.com/acklab/acklab/sim/testenv"
)

const (
	// briefPatience is for a worker that is to fail. Correct ones get the default, which costs them nothing.
	briefPatience = 500 * time.Millisecond

	killedAtWork  = "kill-before:w1:L0:work:1"
	stalledAtWork = "stall:w1:L0:work:1"
)

// worker is fullWorker for the sweep alone.
func worker(traits string, opts sim.GradeOptions) sim.GradeOptions {
	opts.Quick = true
	return fullWorker(traits, opts)
}

// fullWorker runs this test binary with some of the traits of a testWorker.
func fullWorker(traits string, opts sim.GradeOptions) sim.GradeOptions {
	opts.Command, opts.Env = []string{os.Args[0]}, []string{traitsVariable + "=" + traits, "GORACE=atexit_sleep_ms=0"}
	return opts
}

func grade(t testing.TB, sc *sim.Scenario, opts sim.GradeOptions) *sim.Report {
	t.Helper()
	report, err := sim.Grade(t.Context(), sc, opts)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func gradedTask(t testing.TB, name string) *sim.Scenario {
	t.Helper()
	sc, err := sim.Load("../scenarios/tasks/" + name + ".yaml")
	if err != nil {
		t.Fatal(err)
	}
	return sc
}

// oneOrder is a task from a file, with few points. Its worker has no program.
func oneOrder(t testing.TB, job string) *sim.Scenario {
	t.Helper()
	sc, err := sim.Parse("one.yaml", fmt.Appendf(nil, `
title: One order
queue: orders
dlq: orders:dlq
jobs: {email: {%s}}
actors: {worker-1: {job: email}}
steps:
  - do: XGROUP CREATE orders workers 0 MKSTREAM
  - do: XADD orders * order order-1
`, job))
	if err != nil {
		t.Fatal(err)
	}
	return sc
}

// replayed plays a trial's replay, and returns its last frame and what each frame tells.
func replayed(t *testing.T, report *sim.Report, trial sim.Trial) (last stage.Frame, told []string) {
	t.Helper()
	sc, opts := stage.ReplayOf(report, trial)
	until(t, start(t, sc, opts), func(f stage.Frame) bool {
		last, told = f, append(told, f.Narration)
		return toTheEnd(f)
	})
	return last, told
}

func passesEveryFault(t *testing.T, backend *sim.Backend) {
	report := grade(t, oneOrder(t, "takes: 1s"), worker("", sim.GradeOptions{Backend: backend}))
	// XREADGROUP, work and XACK under six faults each, and then XAUTOCLAIM, which only a fault brings out.
	if !report.Passed || report.Runs < 25 || len(report.Table) != 4 || report.Table[3].Text != "XAUTOCLAIM" {
		t.Fatalf("got %d runs and %d rows, with failures %+v", report.Runs, len(report.Table), report.Failures)
	}
	for _, trial := range report.Trials[1:] {
		if trial.Fault == "no fault" {
			t.Errorf("%s never met its fault", trial.Run)
		}
	}
}

func TestGradeTriesEveryFault(t *testing.T) {
	testenv.Long(t)
	t.Parallel()
	t.Run("embedded", func(t *testing.T) { passesEveryFault(t, nil) })
	t.Run("real", func(t *testing.T) {
		redistest.Each(t, func(t *testing.T, s redistest.Server) {
			backend, err := sim.Dial(t.Context(), s.URL)
			if err != nil {
				t.Fatal(err)
			}
			defer backend.Close()
			passesEveryFault(t, backend)
		})
	})
}

// Each case shows in its replay that the fault did what it is there for.
func TestGradeAccusesNoCorrectWorker(t *testing.T) {
	testenv.Long(t)
	t.Parallel()
	plain, poison := oneOrder(t, ""), oneOrder(t, "fails: [order-1]")
	for _, c := range []struct {
		traits  string
		task    *sim.Scenario
		opts    sim.GradeOptions
		summary string
	}{
		{"ticker", plain, sim.GradeOptions{Only: killedAtWork}, "worker-2 claims order-1"},
		{"ticker", plain, sim.GradeOptions{Only: stalledAtWork}, "worker-2 claims order-1"},
		{"ticker", poison, sim.GradeOptions{Only: "none"}, "worker-1 adds order-1 to orders:dlq and acknowledges order-1"},
		{"exits-when-idle", poison, sim.GradeOptions{Only: "none"}, "adds order-1 to orders:dlq and acknowledges order-1"},
		{"ticker long-limit", plain, sim.GradeOptions{Only: killedAtWork}, "worker-2 claims order-1"},
		{"spins", plain, sim.GradeOptions{Only: killedAtWork, SameName: true}, "worker-1 claims order-1"},
		{"restless", plain, sim.GradeOptions{Only: stalledAtWork}, "worker-1 repeats a key, so email is not performed again for order-1"},
		{"slow", plain, sim.GradeOptions{Only: "none"}, "worker-1 performs email for order-1"},
		{"own-list", plain, sim.GradeOptions{Only: "none"}, "worker-1 performs email for order-1"},
		{"", plain, sim.GradeOptions{Only: "lost-reply:w1:L0:XREADGROUP:1"}, "worker-1 claims order-1"},
		{"", plain, sim.GradeOptions{Only: "lost-request:w1:L0:XACK:1"}, "worker-1 acknowledges order-1"},
		{"", oneOrder(t, "crashes: {order-1: 1}"), sim.GradeOptions{Only: "none"}, "worker-2 performs email for order-1"},
	} {
		t.Run(c.traits+" "+c.opts.Only, func(t *testing.T) {
			t.Parallel()
			report := grade(t, c.task, worker(c.traits, c.opts))
			if !report.Passed {
				t.Fatalf("it is accused: %+v", report.Failures)
			}
			if _, outline := replayed(t, report, report.Trials[0]); !strings.Contains(strings.Join(outline, "\n"), c.summary) {
				t.Errorf("the replay has no %q: %q", c.summary, slices.Compact(outline))
			}
		})
	}
}

func TestGradeCatchesABugAndReplaysIt(t *testing.T) {
	testenv.Long(t)
	t.Parallel()
	plain := oneOrder(t, "")
	for _, c := range []struct {
		traits     string
		task       *sim.Scenario
		run, story string
		fate       sim.Fate
	}{
		{"acks-first", plain, killedAtWork, "killed after XACK, before work: order-1 was acknowledged", "lost"},
		{"no-key", plain, stalledAtWork, "stalled before work: email was performed 2 times", "duplicated"},
		{"no-key", plain, "lost-reply:w1:L0:work:1", "lost the reply at work: email was performed 2 times", "duplicated"},
		{"never-claims", plain, "kill-after:w1:L0:XREADGROUP:1", "killed after XREADGROUP: order-1 was delivered", "stuck"},
		{"no-limit", oneOrder(t, "fails: [order-1]"), "none", "was never set aside", "stuck"},
		{"json-letters", oneOrder(t, "fails: [order-1]"), "none", "no entry of orders:dlq names it", "lost"},
		{"wrong-group", plain, "none", "meanwhile Redis answers: NOGROUP", "waiting"},
		{"hangs-with-it", plain, "none", "worker-1 hangs, and has sent nothing", "stuck"},
		{"claims-when-quiet", gradedTask(t, "busy"), killedAtWork, "order-1 stayed pending", "stuck"},
	} {
		t.Run(c.traits+" "+c.run, func(t *testing.T) {
			t.Parallel()
			report := grade(t, c.task, worker(c.traits, sim.GradeOptions{Only: c.run, Patience: briefPatience}))
			trial := report.Trials[0]
			if report.Passed || trial.Fate != c.fate || !strings.Contains(trial.Story, c.story) || !strings.HasPrefix(trial.Output, "worker-1 | starting") {
				t.Fatalf("want %s, with %q and the output; got %+v", c.fate, c.story, trial)
			}
			last, outline := replayed(t, report, trial)
			if last.Clock > 3*time.Minute && c.traits == "claims-when-quiet" {
				t.Errorf("the replay shows %s of traffic", last.Clock)
			}
			if !strings.Contains(last.Caption, "Failed ("+string(c.fate)+")") {
				t.Errorf("the replay ends with %q, after %q", last.Caption, outline)
			}
			sc, opts := stage.ReplayOf(report, trial)
			if outline, _ := stage.Outline(t.Context(), sc, opts); c.run != "none" &&
				!slices.ContainsFunc(outline, func(b stage.FrameSummary) bool { return b.Fate == c.fate }) {
				t.Errorf("no message of the replay is %s: %v", c.fate, outline)
			}
		})
	}
}

func TestGradeNamesWhyItCannot(t *testing.T) {
	testenv.Long(t)
	t.Parallel()
	for traits, want := range map[string]string{
		"exits":              "ended (exit status 1) before it connected to Redis",
		"never-connects":     "never connected to Redis",
		"only-connects":      "hangs: worker-1 connected to Redis, and then asked for nothing",
		"never-reads":        "hangs: it connected to Redis, and did not read orders",
		"connects-and-exits": "ended (exit status 1) each time before it read orders",
		"floods-commands":    "floods Redis",
		"floods-bytes":       "floods Redis",
		"floods-output":      "floods its output",
		"renamed":            "reads bills, and the messages are in orders",
		"reports-nothing":    "never reported any work: have it POST",
		"remembers":          "keep its state under RUN_DIR",
		"posts-json":         `posted "{\"order\": \"order-1\"}" to WORK_URL`,
	} {
		t.Run(traits, func(t *testing.T) {
			t.Parallel()
			patience := briefPatience
			if traits == "floods-commands" {
				patience = 8 * time.Second // it is slowed, and so is known only when this is spent
			} else if strings.HasPrefix(traits, "floods") {
				patience = time.Minute // the flood ends it, however slow the machine
			}
			_, err := sim.Grade(t.Context(), oneOrder(t, ""), worker(traits, sim.GradeOptions{Patience: patience, Dir: t.TempDir()}))
			if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), " | starting") && traits != "remembers" || len(err.Error()) > 10_000 {
				t.Errorf("want %q and a little output, got %.2000v", want, err)
			}
		})
	}
}

func TestGradeTakesAWorkersOwnNames(t *testing.T) {
	t.Parallel()
	names := sim.GradeOptions{Stream: "bills", Group: "billing", Field: "bill", DLQ: "bills:dead", Only: killedAtWork}
	for _, sc := range []*sim.Scenario{oneOrder(t, "group: workers"), gradedTask(t, "poison"), gradedTask(t, "busy")} {
		report := grade(t, sc, worker("renamed", names))
		_, outline := replayed(t, report, report.Trials[0])
		if story := strings.Join(outline, "\n"); !report.Passed || strings.Contains(story, "to orders") || !strings.Contains(story, "worker-2 claims order-1") {
			t.Errorf("%s: got %+v after\n%s", sc.Name, report.Failures, story)
		}
	}
	names.Group = "shipping"
	if _, err := sim.Grade(t.Context(), gradedTask(t, "orders"), worker("renamed", names)); err == nil || !strings.Contains(err.Error(), "in the group shipping") {
		t.Errorf("with the wrong group, got %v", err)
	}
}
