package acklab_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/acklab/acklab/scenarios"
	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/stage"
	"github.com/acklab/acklab/sim/testenv"
)

func serverURLs(t testing.TB) []string {
	t.Helper()
	urls := strings.FieldsFunc(os.Getenv("ACKLAB_TEST_REDIS"), func(r rune) bool { return r == ',' || r == ' ' })
	if len(urls) == 0 {
		testenv.Missing(t, "no real Redis: set ACKLAB_TEST_REDIS to comma-separated URLs")
	}
	return urls
}

func servers(t testing.TB) []*sim.Backend {
	t.Helper()
	var all []*sim.Backend
	for _, url := range serverURLs(t) {
		backend, err := sim.Dial(t.Context(), url)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { backend.Close() })
		all = append(all, backend)
	}
	return all
}

func redis88(t testing.TB) *sim.Backend {
	t.Helper()
	all := servers(t)
	i := slices.IndexFunc(all, func(b *sim.Backend) bool { return strings.HasPrefix(b.String(), "Redis 8.8") })
	if i < 0 {
		testenv.Missing(t, "ACKLAB_TEST_REDIS names no Redis 8.8")
	}
	return all[i]
}

func each(t *testing.T, test func(t *testing.T, sc *sim.Scenario)) {
	for _, sc := range scenarios.All() {
		t.Run(sc.Name, func(t *testing.T) {
			t.Parallel()
			test(t, sc)
		})
	}
}

// thorough gives the five core scenarios all of a costly check, and the others some of it.
func thorough(sc *sim.Scenario, all, some int) int {
	if slices.Contains(scenarios.All()[:5], sc) {
		return all
	}
	return some
}

func mustPass(t *testing.T, sc *sim.Scenario, backend *sim.Backend) {
	t.Helper()
	failures, err := sim.Check(t.Context(), sc, backend)
	if errors.Is(err, sim.ErrSkipped) {
		t.Skip(err)
	}
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range failures {
		t.Error(f)
	}
}

func source(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("scenarios", name+".yaml"))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func parse(t testing.TB, file, text string) *sim.Scenario {
	t.Helper()
	sc, err := sim.Parse(file, []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return sc
}

func TestEveryFileIsBuiltIn(t *testing.T) {
	files, _ := filepath.Glob("scenarios/*.yaml")
	var builtIn []string
	for _, sc := range scenarios.All() {
		builtIn = append(builtIn, filepath.Join("scenarios", sc.Name+".yaml"))
	}
	tasks, _ := filepath.Glob("scenarios/tasks/*.yaml")
	files = append(files, tasks...)
	for _, sc := range scenarios.Tasks() {
		builtIn = append(builtIn, filepath.Join("scenarios", "tasks", sc.Name+".yaml"))
	}
	slices.Sort(files)
	if slices.Sort(builtIn); !slices.Equal(files, builtIn) {
		t.Errorf("the folder has %v, and scenarios.All has %v", files, builtIn)
	}
}

func TestOnEmbedded(t *testing.T) {
	each(t, func(t *testing.T, sc *sim.Scenario) { mustPass(t, sc, nil) })
}

func TestOnRealRedis(t *testing.T) {
	testenv.Long(t)
	for _, backend := range servers(t) {
		t.Run(backend.String(), func(t *testing.T) {
			each(t, func(t *testing.T, sc *sim.Scenario) { mustPass(t, sc, backend) })
		})
	}
}

func TestTheExampleInTheDocs(t *testing.T) {
	page, err := os.ReadFile("docs/scenarios.md")
	if err != nil {
		t.Fatal(err)
	}
	example := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindSubmatch(page)
	mustPass(t, parse(t, "example.yaml", string(example[1])), nil)
}

func traceOf(t testing.TB, sc *sim.Scenario, backend *sim.Backend) string {
	result, err := stage.Play(t.Context(), sc, backend)
	if err != nil || len(result.Trace) == 0 {
		t.Errorf("%d events, error %v", len(result.Trace), err)
	}
	return asJSON(t, result)
}

func asJSON(t testing.TB, value any) string {
	text, err := json.MarshalIndent(value, "", " ")
	if err != nil {
		t.Error(err)
	}
	return string(text)
}

func firstDifference(want, got string) string {
	a, b := strings.Split(want, "\n"), strings.Split(got, "\n")
	for i := range min(len(a), len(b)) {
		if a[i] != b[i] {
			return fmt.Sprintf("after\n%s\nwant %s\ngot  %s", strings.Join(a[max(0, i-8):i], "\n"), a[i], b[i])
		}
	}
	return fmt.Sprintf("want %d lines, got %d", len(a), len(b))
}

func TestSameTraceEveryTime(t *testing.T) {
	testenv.Long(t)
	each(t, func(t *testing.T, sc *sim.Scenario) {
		want := traceOf(t, sc, nil)
		for run := range thorough(sc, 100, 3) {
			if got := traceOf(t, sc, nil); got != want {
				t.Fatalf("run %d: %s", run, firstDifference(want, got))
			}
		}
	})
}

func TestSameTraceOnRedis88TwentyAtOnce(t *testing.T) {
	testenv.Long(t)
	backend := redis88(t)
	each(t, func(t *testing.T, sc *sim.Scenario) {
		want := traceOf(t, sc, nil)
		var runs sync.WaitGroup
		for range thorough(sc, 20, 1) {
			runs.Go(func() {
				if got := traceOf(t, sc, backend); got != want {
					t.Error(firstDifference(want, got))
				}
			})
		}
		runs.Wait()
	})
}

// frames plays a run to its end, looking only at the frames from the given one on.
func frames(t *testing.T, sc *sim.Scenario, opts stage.Options, from, to int) []stage.Frame {
	t.Helper()
	run, err := stage.Start(t.Context(), sc, opts)
	if err != nil {
		t.Fatal(err)
	}
	defer run.Close()
	var all []stage.Frame
	for more := true; more && run.Index() <= to; {
		if run.Index() >= from {
			frame, err := run.Frame()
			if err != nil {
				t.Fatal(err)
			}
			all = append(all, frame)
		}
		if more, err = run.Next(); err != nil {
			t.Fatal(err)
		}
	}
	return all
}

const theEnd = 1 << 30

func TestRewindingGivesTheSameFrames(t *testing.T) {
	testenv.Long(t)
	each(t, func(t *testing.T, sc *sim.Scenario) {
		all := frames(t, sc, stage.Options{}, 0, theEnd)
		for i := len(all) - 1; i >= 0; i -= thorough(sc, 1, 1+len(all)/3) {
			want := all[i]
			if got := frames(t, sc, stage.Options{}, i, i)[0]; !reflect.DeepEqual(got, want) {
				t.Fatalf("frame %d: %s", i, firstDifference(asJSON(t, want), asJSON(t, got)))
			}
		}
	})
}

func TestSameFramesOnRedis88(t *testing.T) {
	testenv.Long(t)
	backend := redis88(t)
	each(t, func(t *testing.T, sc *sim.Scenario) {
		want, got := frames(t, sc, stage.Options{}, 0, theEnd), frames(t, sc, stage.Options{Backend: backend}, 0, theEnd)
		if want, got := asJSON(t, want), asJSON(t, got); got != want {
			t.Error(firstDifference(want, got))
		}
	})
}

// repairedInPlace reports whether an on-call case gets more messages done after its alert.
func repairedInPlace(all []stage.Frame) bool {
	done := func(f stage.Frame) (n int) {
		for _, job := range f.Jobs {
			for _, m := range job.Messages {
				if m.Fate == sim.Done {
					n++
				}
			}
		}
		return n
	}
	paged := slices.IndexFunc(all, func(f stage.Frame) bool { return f.Step == "paged" })
	return paged >= 0 && done(all[len(all)-1]) > done(all[paged])
}

func TestEachTeachesAndGrades(t *testing.T) {
	each(t, func(t *testing.T, sc *sim.Scenario) {
		all := frames(t, sc, stage.Options{}, 0, theEnd)
		if !slices.ContainsFunc(all, func(f stage.Frame) bool { return f.Question != nil }) {
			t.Error("it asks for no prediction")
		}
		// The fix of lost-ack is the next scenario, dedupe.
		if all[len(all)-1].Before == nil && !repairedInPlace(all) && sc.Name != "lost-ack" {
			t.Error("it has no second part with the fix")
		}
		if len(sc.Exercises) == 0 {
			t.Error("it has no exercise")
		}
		for _, e := range sc.Exercises {
			goal := frames(t, sc, stage.Options{Exercise: e.ID}, 0, 0)[0].Goal
			if !slices.ContainsFunc(goal, func(c stage.Condition) bool { return !c.Holds }) {
				t.Errorf("exercise %s is passed by doing nothing", e.ID)
			}
		}
	})
}

func TestExpectationsFailWhenTheStoryChanges(t *testing.T) {
	for _, c := range []struct {
		name, old, replacement string
		line                   string // the first failure is on the first line that has this
		subject, want, got     string
	}{
		{"pubsub-loss", "kill: mailer, say: The mailer goes", "say: The mailer goes", "do: PUBLISH orders order-2", "PUBLISH orders order-2", "0", "1"},
		{"pubsub-loss", `            r.xack("orders", "mailers", id)`, "", "waiting: [order-2]", "in Python: done", "[order-1]", "[]"},
		{"readers-vs-group", `r.xread({"orders": cursor}`, `r.xread({"orders": cursor if me == "mailer-1" else "1700000000000-2" if cursor == "0" else cursor}`, "duplicated: 6", "in Python: duplicated", "6", "3 (order-4, order-5, order-6)"},
		{"readers-vs-group", "  - {start: mailer-2, program: in-a-group}\n  - {run", "  - start: mailer-2\n  - {run", "{as: shop, do: XPENDING", "XPENDING orders mailers", "[0, null, null, null]", "[1, 1700000000000-4, 1700000000000-4, [[mailer-1, 1]]]"},
		{"forgotten-xack", "count=1, block=0)", "count=1, block=0, noack=True)", "do: XPENDING orders workers\n", "in Python: XPENDING orders workers", "[3, 1700000000000-0, 1700000000000-2, [[worker, 3]]]", "[0, null, null, null]"},
		{"forgotten-xack", "    program: claims-only", "    program: acknowledges", "performed: {worker: 9}", "performed by worker", "9", "6"},
		{"killed-worker", "kill: worker-1, say: It dies", "say: It dies", "stuck: [order-1, order-2, order-3]", "done", "[order-4, order-5, order-6]", "[order-1, order-2, order-3, order-4, order-5, order-6]"},
		{"killed-worker", "me, 60000)", "me, 30000)", "done: 3, stuck: 3", "in Python: done", "3", "6 (order-1, order-2, order-3, order-4, order-5, order-6)"},
		{"killed-worker", "time.Minute", "time.Minute / 2", "done: 3, stuck: 3", "in Go: done", "3", "6 (order-1, order-2, order-3, order-4, order-5, order-6)"},
		{"poison-message", ", fails: [order-2]", "", "stuck: [order-2], attempts", "done", "[order-1, order-3, order-4]", "[order-1, order-2, order-3, order-4]"},
		{"poison-message", `                both.xadd("orders:dlq", fields)`, "", "do: XRANGE orders:dlq", "in Python: XRANGE orders:dlq - +", "[[_, [order, order-2, original_id, 1700000000000-1]]]", "[]"},
	} {
		t.Run(c.name, func(t *testing.T) {
			text := source(t, c.name)
			if !strings.Contains(text, c.old) {
				t.Fatalf("the file has no %q", c.old)
			}
			text = strings.Replace(text, c.old, c.replacement, 1)
			failures, err := sim.Check(t.Context(), parse(t, "changed.yaml", text), nil)
			if err != nil || failures == nil {
				t.Fatalf("failures %v, error %v", failures, err)
			}
			got := failures[0]
			// A step starts on the line before its `do` when `as` comes first.
			above, _, _ := strings.Cut(text, c.line)
			line := strings.Count(above, "\n") + 1
			if strings.HasPrefix(c.line, "do:") {
				line--
			}
			want := sim.Failure{File: "changed.yaml", Line: line, Column: got.Column, Subject: c.subject, Want: c.want, Got: c.got}
			if got != want {
				t.Errorf("want\n%v\ngot\n%v", want, got)
			}
		})
	}
}

// Each expected value in each file is changed in turn: a count, a name, or a scalar of a reply.
func TestEveryExpectationCanFail(t *testing.T) {
	testenv.Long(t)
	expectation := regexp.MustCompile(`(expect|reply|goal): [^"\n]*`)
	value := regexp.MustCompile(`[ \[]([\w-]*\d|OK|null)[,\]}]`)
	each(t, func(t *testing.T, sc *sim.Scenario) {
		text, changed := source(t, sc.Name), 0
		for _, span := range testenv.Sample(expectation.FindAllStringIndex(text, -1), thorough(sc, 1, 3)) {
			for _, at := range value.FindAllStringSubmatchIndex(text[span[0]:span[1]]+",", -1) {
				end := span[0] + at[3]
				if strings.Contains(text[span[0]:end], "running:") {
					continue // the name of an actor that is not there is a mistake in the file
				}
				failures, err := sim.Check(t.Context(), parse(t, "changed.yaml", text[:end]+"7"+text[end:]), nil)
				if changed++; err != nil || failures == nil {
					t.Errorf("a 7 after %q fails nothing (error %v)", text[span[0]:end], err)
				}
			}
		}
		if changed < 5 && (testenv.All() || thorough(sc, 1, 3) == 1) {
			t.Errorf("only %d values were found to change", changed)
		}
	})
}
