package main

import (
	"bytes"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/acklab/acklab/sim/testenv"
)

var soak = flag.Int("soak", 0, "grade each correct worker this many times, in full, with its real pauses, while every core is busy")

const workerPrograms = "testdata/workers/programs"

// plantedBug names a file in workerPrograms, the task that exposes it, and the only fate it may be blamed for.
type plantedBug struct {
	program, task, fate string
	needsFault          bool
}

var plantedBugs = []plantedBug{
	{"acks-first", "orders", "lost", true},
	{"marks-first", "orders", "lost", true},
	{"marks-last", "orders", "duplicated", true},
	{"new-key", "orders", "duplicated", true},
	{"acks-then-adds", "orders", "lost", true},
	{"never-claims", "orders", "stuck", true},
	{"never-acks", "orders", "stuck", false},
	{"group-at-dollar", "orders", "lost", false},
	{"no-limit", "poison", "stuck", false},
	{"acks-then-buries", "poison", "lost", true},
	{"claims-when-quiet", "busy", "stuck", true},
}

// correctKinds names a kind of testdata/workers/kinds, and the task that tries it hardest.
var correctKinds = []struct{ kind, task string }{
	{"ticker", "orders"},
	{"poll", "orders"},
	{"pool", "orders"},
	{"connections", "orders"},
	{"pipelines", "orders"},
	{"batches", "orders"},
	{"xclaim", "busy"},
	{"lua", "poison"},
	{"retries", "poison"},
}

var builtInTasks = []string{"orders", "poison", "busy"}

// verdict is what explore and grade print for --json.
type verdict struct {
	Passed   bool
	Runs     int
	Failures []struct{ Run, Fault, Fate, Message, Story string }
}

func judge(t *testing.T, args ...string) verdict {
	t.Helper()
	return judgeIn(t, ".", args...)
}

func judgeIn(t *testing.T, dir string, args ...string) verdict {
	t.Helper()
	var out, complaints bytes.Buffer
	ctx := t.Context()
	// The test's time limit would leave acklab and its workers running.
	if deadline, limited := t.Deadline(); limited {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, deadline.Add(-5*time.Second))
		defer cancel()
	}
	cmd := exec.CommandContext(ctx, "acklab", args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &out, &complaints
	ended := cmd.Run()
	var v verdict
	err := json.Unmarshal(out.Bytes(), &v)
	want := exitFailed
	if v.Passed {
		want = exitPassed
	}
	if err != nil || cmd.ProcessState.ExitCode() != want || v.Passed != (len(v.Failures) == 0) {
		t.Fatalf("%s: %v\n%s%s", cmd, ended, &out, &complaints)
	}
	t.Logf("%s: %d of %d runs failed, in %.1f s of processor time", args[0], len(v.Failures), v.Runs, (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds())
	return v
}

// oneOrder cuts a built-in task down to its first order, which in poison is the one that fails.
var oneOrder = strings.NewReplacer("times: 3", "times: 1", "times: 4", "times: 1", "order-4", "order-1")

// taskWith writes a copy of a built-in task that has one more program, called tried.
func taskWith(t *testing.T, task, program string, small bool) (file string) {
	t.Helper()
	block := "\nprograms:\n  tried: |" + strings.ReplaceAll("\n"+readText(t, workerPrograms, program+".star"), "\n", "\n    ") + "\n"
	text := strings.Replace(readText(t, repository, "scenarios/tasks", task+".yaml"), "\nprograms:\n", block, 1)
	if small {
		text = oneOrder.Replace(text)
	}
	file = filepath.Join(t.TempDir(), task+".yaml")
	if err := os.WriteFile(file, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return file
}

func exploreTried(t *testing.T, file string) verdict {
	t.Helper()
	return judge(t, "explore", file, "--program", "tried", "--json")
}

// overlap runs a subtest for each case, a few at a time. A grading spends much of
// its time waiting, so the limit that t.Parallel has would leave the cores idle.
func overlap[T any](t *testing.T, cases []T, name func(T) string, test func(*testing.T, T)) {
	var group errgroup.Group
	if group.SetLimit(3); *soak > 0 {
		group.SetLimit(7) // a full grading waits for 90 s at the least
	}
	for _, c := range cases {
		group.Go(func() error {
			t.Run(name(c), func(t *testing.T) { test(t, c) })
			return nil
		})
	}
	_ = group.Wait() // the subtests report for themselves
}

func underRedisPy(t *testing.T, program string) []string {
	return []string{pythonWithRedis(t), "testdata/workers/prelude.py", filepath.Join(workerPrograms, program+".star")}
}

func gradeWorker(t *testing.T, task string, command []string, flags ...string) verdict {
	t.Helper()
	if *soak == 0 {
		flags = append(flags, "--quick")
	}
	return judge(t, slices.Concat([]string{"grade", "--task", task, "--json"}, flags, []string{"--"}, command)...)
}

// impatient is for a worker that is to fail. A correct one has the default, which costs it nothing.
const impatient = "--patience=4s"

func (v verdict) mustPass(t *testing.T) {
	t.Helper()
	for _, f := range v.Failures {
		t.Errorf("run %s accuses it: %s", f.Run, f.Story)
	}
	// An order is read and performed, at the least, and each of those can meet five faults.
	if v.Passed && v.Runs < 10 {
		t.Errorf("it passed after only %d runs", v.Runs)
	}
}

func (v verdict) mustFail(t *testing.T, fate string, needsFault bool) {
	t.Helper()
	if v.Passed {
		t.Fatalf("it passed %d runs, want a message that is %s", v.Runs, fate)
	}
	faultless := false
	for _, f := range v.Failures {
		faultless = faultless || f.Run == "none"
		if f.Fate != fate || !strings.HasPrefix(f.Message, "order-") || f.Fault == "" || !strings.Contains(f.Story, f.Message) {
			t.Errorf("want an order that is %s, and its story; got %+v", fate, f)
		}
	}
	if faultless == needsFault {
		t.Errorf("the run with no fault passed: %t, want %t", !faultless, needsFault)
	}
}

// weakSpots lists the single faults that fail, by their kind and request, as in "kill-after XACK".
func (v verdict) weakSpots() (spots []string) {
	for _, f := range v.Failures {
		if parts := strings.Split(f.Run, ":"); len(parts) > 3 && !strings.Contains(f.Run, ",") {
			spots = append(spots, parts[0]+" "+parts[3])
		}
	}
	slices.Sort(spots)
	return slices.Compact(spots)
}

func TestPlantedBugsAreCaughtInStarlarkAndUnderRedisPy(t *testing.T) {
	testenv.Long(t)
	t.Parallel()
	overlap(t, plantedBugs, func(bug plantedBug) string { return bug.program }, func(t *testing.T, bug plantedBug) {
		exploreTried(t, taskWith(t, bug.task, bug.program, false)).mustFail(t, bug.fate, bug.needsFault)
		t.Run("process", func(t *testing.T) {
			if !slices.Contains(testenv.Sample(plantedBugs, 3), bug) {
				t.Skip("it needs ACKLAB_TEST_ALL=true")
			}
			// Under traffic, it takes a backlog to keep every read from timing out.
			task := taskWith(t, bug.task, bug.program, !testenv.All() && bug.task != "busy")
			flags := []string{impatient}
			sampled := !testenv.All() && bug.task == "busy"
			if sampled {
				flags = append(flags, "--budget=7")
			}
			graded := gradeWorker(t, task, underRedisPy(t, bug.program), flags...)
			graded.mustFail(t, bug.fate, bug.needsFault)
			got, want := graded.weakSpots(), exploreTried(t, task).weakSpots()
			// Only a real process can be sent SIGTERM.
			got = slices.DeleteFunc(got, func(spot string) bool { return strings.HasPrefix(spot, "terminate") })
			if slices.ContainsFunc(got, func(spot string) bool { return !slices.Contains(want, spot) }) || !sampled && len(got) < len(want) {
				t.Errorf("it fails the grader at %q, and the explorer at %q", got, want)
			}
		})
	})
}

func TestTheProgramWithNoBugPassesInStarlarkAndUnderRedisPy(t *testing.T) {
	testenv.Long(t)
	t.Parallel()
	for _, task := range builtInTasks {
		exploreTried(t, taskWith(t, task, "correct", false)).mustPass(t)
	}
	gradeWorker(t, taskWith(t, "poison", "correct", !testenv.All()), underRedisPy(t, "correct")).mustPass(t)
}

func TestStartersFailForNeverClaiming(t *testing.T) {
	testenv.Long(t)
	t.Parallel()
	overlap(t, languages, func(language string) string { return language }, func(t *testing.T, language string) {
		dir := newStarter(t, language)
		command := workerCommand(t, language, dir)
		if language == "node" {
			modules, err := filepath.Abs(repository + "/node_modules")
			if err == nil {
				err = os.Symlink(modules, filepath.Join(dir, "node_modules"))
			}
			if err != nil {
				testenv.Missing(t, "needs a link to node_modules: "+err.Error())
			}
		}
		gradeWorker(t, "orders", command, impatient, "--budget=7").mustFail(t, "stuck", true)
	})
}

func TestTheNewScenarioExploresAsItsCommentSays(t *testing.T) {
	file := filepath.Join(t.TempDir(), "mine.yaml")
	succeed(t, ".", "acklab", "new", "scenario", file)
	judge(t, "explore", file, "--json").mustPass(t)
	hasty := strings.Replace(readText(t, file), "actors: [careful-1]", "actors: [hasty-1]", 1)
	if err := os.WriteFile(file, []byte(hasty), 0o666); err != nil {
		t.Fatal(err)
	}
	if judge(t, "explore", file, "--json").Passed {
		t.Error("the hasty worker passed")
	}
}

// correctWorker is graded on one task. Its command is found only when it is wanted.
type correctWorker struct {
	name, task string
	command    func(*testing.T) []string
	slowStart  bool // an interpreter's start costs as much as twenty runs of a binary
}

// correctWorkers lists the references, and the kinds with their pauses divided by haste.
func correctWorkers(t *testing.T, haste int) (workers []correctWorker) {
	kinds := workerCommand(t, "go", "testdata/workers/kinds")[0]
	for _, k := range correctKinds {
		command := func(*testing.T) []string { return []string{kinds, fmt.Sprint("-haste=", haste), k.kind} }
		workers = append(workers, correctWorker{k.kind, k.task, command, false})
	}
	for _, language := range languages {
		command := func(t *testing.T) []string { return workerCommand(t, language, filepath.Join(examples, language)) }
		if language == "go" {
			built := command(t)
			command = func(*testing.T) []string { return built }
		}
		for _, task := range builtInTasks {
			workers = append(workers, correctWorker{language, task, command, language != "go"})
		}
		if language == "go" {
			workers = append(workers, correctWorker{language, "outbox", command, true})
		}
	}
	return workers
}

func mustAllPass(t *testing.T, workers []correctWorker, whole bool) {
	overlap(t, workers, func(w correctWorker) string { return w.name + "-" + w.task }, func(t *testing.T, w correctWorker) {
		var flags []string
		if w.slowStart && !whole {
			flags = []string{"--budget=11"}
		}
		gradeWorker(t, w.task, w.command(t), flags...).mustPass(t)
	})
}

func TestCorrectWorkersPass(t *testing.T) {
	testenv.Long(t)
	t.Parallel()
	// Interpreters are slow to start, so each gets one task.
	workers := slices.DeleteFunc(correctWorkers(t, 20), func(w correctWorker) bool {
		return !testenv.All() && (w.name == "python" && w.task != "poison" || w.name == "node" && w.task != "orders")
	})
	mustAllPass(t, workers, testenv.All())
}

func TestSoak(t *testing.T) {
	if *soak == 0 {
		t.Skip("a round takes minutes: ask for it with -soak 3 -timeout 0")
	}
	for range runtime.NumCPU() {
		go burn(t.Context())
	}
	workers := correctWorkers(t, 1)
	for round := range *soak {
		t.Run(fmt.Sprint("round-", round+1), func(t *testing.T) { mustAllPass(t, workers, testenv.All()) })
	}
}

func burn(ctx context.Context) {
	for ctx.Err() == nil {
		continue
	}
}
