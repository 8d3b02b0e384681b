package sim_test

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/acklab/acklab/scenarios"
	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/stage"
	"github.com/acklab/acklab/sim/testenv"
)

func task(t testing.TB, name string) *sim.Scenario {
	tasks := scenarios.Tasks()
	i := slices.IndexFunc(tasks, func(sc *sim.Scenario) bool { return sc.Name == name })
	if i < 0 {
		t.Fatalf("no task %s", name)
	}
	return tasks[i]
}

func explore(t testing.TB, sc *sim.Scenario, opts sim.ExploreOptions) *sim.Report {
	t.Helper()
	report, err := sim.Explore(t.Context(), sc, opts)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// edited is the reference of the task orders in Python, with some of its text replaced.
func edited(t testing.TB, oldAndNew ...string) sim.Workers {
	p := task(t, "orders").Programs[0]
	source := strings.NewReplacer(oldAndNew...).Replace(p.In("python"))
	if source == p.In("python") {
		t.Fatalf("the reference has no %q", oldAndNew[0])
	}
	return sim.Workers{Program: p.Name, Source: source, Language: "python"}
}

func ackFirst(t testing.TB) sim.Workers {
	return edited(t, "if work(fields[\"order\"], key=id):\n            r.xack(\"orders\", \"workers\", id)", "r.xack(\"orders\", \"workers\", id)\n        work(fields[\"order\"])")
}

func TestEachTasksReferencePassesAndItsStarterFails(t *testing.T) {
	onEveryBackend(t, func(t *testing.T, backend *sim.Backend) {
		for _, sc := range scenarios.Tasks() {
			if backend != nil && slices.Contains([]string{"busy", "outage", "failover"}, sc.Name) {
				continue // tens of thousands of round trips, and no other commands
			}
			if backend != nil && sc.Name != "poison" && !testenv.All() {
				continue
			}
			if report := explore(t, sc, sim.ExploreOptions{Backend: backend}); !report.Passed || report.Runs < 50 {
				t.Errorf("%s: %d runs, with failures %+v", sc.Name, report.Runs, report.Failures)
			}
			report := explore(t, sc, sim.ExploreOptions{Backend: backend, Workers: sim.Workers{Program: "starter"}, Budget: 12})
			if report.Passed || (report.Failures[0].Fate == sim.Stuck) == slices.Contains([]string{"outbox", "outage", "failover"}, sc.Name) {
				t.Errorf("the starter of %s: %+v", sc.Name, report.Failures)
			}
		}
	})
}

func TestTheTableSaysWhereAMessageIsLost(t *testing.T) {
	report := explore(t, task(t, "orders"), sim.ExploreOptions{Workers: ackFirst(t)})
	got := map[int]string{}
	for _, row := range report.Table {
		for _, cell := range row.Cells {
			got[row.Line] += string(cell.Fate) + " "
		}
	}
	want := map[int]string{1: "done done done done done ", 4: "done done done done done ", 6: "done done done done done ", 10: "done lost done lost duplicated ", 11: "lost done lost done done "}
	if !reflect.DeepEqual(got, want) || len(report.Table) != 11 {
		t.Errorf("want %v, got %v", want, got)
	}
	if got, want := report.Table[9].Cells[1].Story, "killed after line 10 (XACK), before line 11 (work): order-1 was acknowledged by worker-1's XACK at line 10, and email was never performed for it"; got != want {
		t.Errorf("want %q, got %q", want, got)
	}
}

func TestAReplayEndsAsItsTrialDid(t *testing.T) {
	for _, workers := range []sim.Workers{ackFirst(t), {Program: "starter"}} {
		report := explore(t, task(t, "orders"), sim.ExploreOptions{Workers: workers, Budget: 16})
		for _, trial := range report.Trials {
			sc, opts := stage.ReplayOf(report, trial)
			last := until(t, start(t, sc, opts), func(f stage.Frame) bool { return f.Ended })
			has := slices.ContainsFunc(last.Jobs[0].Messages, func(m stage.Message) bool { return m.Fate == trial.Fate && (trial.Passed || m.Name == trial.Message) })
			if !has || strings.HasPrefix(last.Caption, "**Passed") != trial.Passed {
				t.Errorf("%+v\nends with %q and %+v", trial, last.Caption, last.Jobs)
			}
			if only := explore(t, sc, sim.ExploreOptions{Workers: workers, Only: trial.Run}); only.Runs != 1 || only.Trials[0].Story != trial.Story {
				t.Errorf("%+v\nalone is %+v", trial, only.Trials)
			}
		}
	}
}

func TestASecondFaultFindsWhatOneCannot(t *testing.T) {
	// One crash makes a second delivery, which this worker allows. Two make a third.
	workers := edited(t, "        if work(", `        rows = r.xpending_range("orders", "workers", id, id, 1)
        if rows and rows[0]["times_delivered"] > 2:
            r.xadd("orders:dlq", fields)
            r.xack("orders", "workers", id)
        elif work(`)
	sc := task(t, "orders")
	if report := explore(t, sc, sim.ExploreOptions{Workers: workers}); report.Passed || !strings.Contains(report.Failures[0].Fault, "; then ") {
		t.Fatalf("in the usual search: %+v", report.Failures)
	}
	opts := sim.ExploreOptions{Workers: workers, Depth: 2, Budget: 300}
	report := explore(t, sc, opts)
	if report.Passed || report.Failures[0].Fate != sim.Dead || !strings.Contains(report.Failures[0].Fault, "; then ") {
		t.Errorf("at depth 2: %+v", report.Failures)
	}
	if report.Runs != 300 || report.Possible <= 300 || !slices.ContainsFunc(report.Trials, func(t sim.Trial) bool { return strings.Contains(t.Run, "order:") }) {
		t.Errorf("%d runs of %d, or none with another order of turns", report.Runs, report.Possible)
	}
	if again := explore(t, sc, opts); !reflect.DeepEqual(again.Trials, report.Trials) {
		t.Error("a second search differs")
	}
}

func TestAWorkerThatRereadsItsOwnBacklogNeedsItsName(t *testing.T) {
	workers := edited(t, `r.xautoclaim("orders", "workers", me, 60000)[1]`, `r.xreadgroup("workers", me, {"orders": "0"})[0][1]`)
	for _, workers.SameName = range []bool{false, true} {
		if report := explore(t, task(t, "orders"), sim.ExploreOptions{Workers: workers}); report.Passed != workers.SameName {
			t.Errorf("with the same name %t: %+v", workers.SameName, report.Failures)
		}
	}
}

func TestTheAdviceFitsTheCause(t *testing.T) {
	all := scenarios.All()
	for _, c := range []struct {
		scenario string
		sameName bool
		want     string
	}{
		{"retried-xadd", false, "Take the idempotency key from the message"},
		{"readers-vs-group", false, "share one consumer group"},
		{"own-backlog", true, "read your own backlog"},
		{"own-backlog", false, "by itself: claim idle entries"},
	} {
		sc := all[slices.IndexFunc(all, func(sc *sim.Scenario) bool { return sc.Name == c.scenario })]
		report := explore(t, sc, sim.ExploreOptions{Workers: sim.Workers{SameName: c.sameName}})
		if report.Passed || !strings.Contains(report.Failures[0].Advice, c.want) {
			t.Errorf("%+v: got %+v", c, report.Failures)
		}
	}
}

func TestAWorkerThatCannotStartTwiceFails(t *testing.T) {
	report := explore(t, task(t, "orders"), sim.ExploreOptions{Workers: edited(t, "attempt(r.xgroup_create, ", "r.xgroup_create(")})
	if report.Passed || !strings.Contains(report.Failures[0].Story, "times in a row: BUSYGROUP") {
		t.Errorf("got %+v", report.Failures)
	}
}

func TestWhatCannotBeExploredIsAnError(t *testing.T) {
	const worker = "title: t\nqueue: q\njobs: {j: {}}\nsteps: [{say: hi}]\nprograms: {p: \"while True:\\n  work(r.blpop('q')[1])\", feed: \"for n in range(9999999):\\n  r.rpush('q', n)\\n  sleep(60)\"}\n"
	for _, c := range []struct {
		sc   *sim.Scenario
		opts sim.ExploreOptions
		want string
	}{
		{parse(t, worker+"actors: {w: {program: p, job: j}}"), sim.ExploreOptions{}, "no messages"},
		{parse(t, worker), sim.ExploreOptions{}, "no worker"},
		{parse(t, worker+"actors: {w: {program: p, job: j}, shop: {program: feed}}"), sim.ExploreOptions{}, "explore.traffic"},
		{parse(t, worker+"actors: {w: {program: p, job: j}}\nexplore: {setup: [{do: RPUSH q}]}"), sim.ExploreOptions{}, "s.yaml:7:19: RPUSH q"},
		{task(t, "poison"), sim.ExploreOptions{Only: "kill"}, "not the name of a run"},
		{task(t, "orders"), sim.ExploreOptions{Only: "stall:w9:L1:GET:1"}, "never reaches its fault"},
		{task(t, "orders"), sim.ExploreOptions{Workers: sim.Workers{Program: "startr"}}, `did you mean "starter"?`},
	} {
		if _, err := sim.Explore(t.Context(), c.sc, c.opts); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("want %q, got %v", c.want, err)
		}
	}
}

func TestAnEditedProgramIsStoppedWithAMessage(t *testing.T) {
	testenv.Long(t)
	sc := task(t, "orders")
	for _, c := range []struct {
		source string
		line   int
		want   string
	}{
		{"x = 1\ny = (", 2, "missing bracket"},
		{"x = 1\ny = {}['k']", 2, "not in dict"},
		{"while True:\n    pass", 1, "a loop that never ends"},
		{"s = 'x'\nwhile True:\n    s += s", 0, "MiB of memory"},
		{"l = ['x' * 100000000 for _ in range(100)]", 0, "MiB of memory"},
		{"#" + strings.Repeat("x", 20_000), 0, "at most 16 KiB"},
	} {
		_, err := sim.Explore(t.Context(), sc, sim.ExploreOptions{Workers: sim.Workers{Program: "starter", Source: c.source}})
		mistake := &sim.SourceError{}
		if errors.As(err, &mistake); err == nil || !strings.Contains(err.Error(), c.want) || (mistake.Line > 0) != (c.line > 0) || mistake.Line > c.line+1 {
			t.Errorf("%.40q: want %q at line %d, got %v", c.source, c.want, c.line, err)
		}
	}
	if _, err := stage.Start(t.Context(), sc, stage.Options{Workers: sim.Workers{Program: "reference", Source: "s = 'x'\nwhile True:\n    s += s"}}); err == nil || !strings.Contains(err.Error(), "MiB of memory") {
		t.Errorf("on the stage: got %v", err)
	}
}

func TestAnEditedProgramPlaysAsItWouldFromAFile(t *testing.T) {
	t.Run("go", func(t *testing.T) { playEdited(t, "go", "// edited") })
	t.Run("python", func(t *testing.T) { playEdited(t, "python", "# edited") })
}

func playEdited(t *testing.T, language, comment string) {
	sc := builtIn(t, "poison-message")
	p := sc.Programs[0]
	plain := start(t, sc, stage.Options{Workers: sim.Workers{Language: language}})
	taped := start(t, sc, stage.Options{Workers: sim.Workers{Program: p.Name, Source: p.In(language) + comment + "\n", Language: language}})
	for _, run := range []*stage.Run{plain, taped} {
		until(t, run, func(f stage.Frame) bool { return f.Narration == "worker reads order-3" })
		act(t, run, step{"do": "XADD orders * other field"})
		until(t, run, func(f stage.Frame) bool { return f.Actors[0].State == "crashed" })
		act(t, run, step{"start": "worker"})
		act(t, run, step{"wait": "30s"})
		until(t, run, func(f stage.Frame) bool { return !f.Acting })
	}
	want, got := frame(t, plain), frame(t, taped)
	if !reflect.DeepEqual(got.Log, want.Log) || !reflect.DeepEqual(got.Board, want.Board) || !strings.HasSuffix(got.Actors[0].Source, comment) {
		t.Errorf("want %+v\ngot  %+v", want.Log, got.Log)
	}
}

// The baseline is one run without a fault.
func BenchmarkExplore(b *testing.B) {
	sc := task(b, "orders")
	for _, c := range []struct {
		name string
		opts sim.ExploreOptions
	}{
		{"no-fault", sim.ExploreOptions{Budget: 1}},
		{"depth-1", sim.ExploreOptions{}},
		{"depth-1-failing", sim.ExploreOptions{Workers: sim.Workers{Program: "starter"}}},
		{"depth-1-edited", sim.ExploreOptions{Workers: edited(b, "60000", "30000")}},
		{"depth-2", sim.ExploreOptions{Depth: 2}},
	} {
		b.Run(c.name, func(b *testing.B) {
			runs := 0
			for b.Loop() {
				runs += explore(b, sc, c.opts).Runs
			}
			b.ReportMetric(float64(runs)/b.Elapsed().Seconds(), "runs/s")
		})
	}
}
