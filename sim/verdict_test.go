package sim_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/stage"
	"github.com/acklab/acklab/sim/testenv"
)

func load(t *testing.T, file string) *sim.Scenario {
	t.Helper()
	sc, err := sim.Load(file)
	if err != nil {
		t.Fatal(err)
	}
	return sc
}

func mustCheck(t *testing.T, sc *sim.Scenario) {
	t.Helper()
	if failures, err := sim.Check(t.Context(), sc, nil); err != nil || failures != nil {
		t.Errorf("%s: %v, %v", sc.Name, failures, err)
	}
}

// These retell bug reports and tutorials. Their right answers are model-labelled.
func TestWorkersThatOthersWroteGetTheirRightVerdicts(t *testing.T) {
	for _, c := range []struct {
		file, program string
		fate          sim.Fate // "" for a pass
		story, advice string
	}{
		{"ack-then-add-again", "", sim.Lost, "killed after line 3 (XACK), before line 4 (XADD)", "XACK"},
		{"ack-then-add-again", "fixed", "", "", ""},
		{"retry-set", "", sim.Lost, "mover killed after line 3 (ZREM), before line 4 (XADD)", "ZREM"},
		{"retry-set", "buggy", sim.Lost, "mover's ZREM", "ZREM"},
		{"retry-set", "fixed", "", "", ""},
		{"retry-set-15-minutes", "", "", "", ""},
		{"list-lease", "", sim.Stuck, "killed after line 9 (BLMOVE), before line 11 (ZADD)", "busy"},
		{"list-lease", "fixed", "", "", ""},
		{"stream-deleted", "", sim.Lost, "cache's DEL at line 2", "orders"},
		{"reused-idempotent-id", "", sim.Stuck, "stayed pending", "XAUTOCLAIM"},
		{"retrying-producer", "", sim.Duplicated, "shop's XADD", "idempotency key"},
		{"dual-write", "", sim.Lost, "never added to orders", "relay"},
	} {
		t.Run(c.file+" "+c.program, func(t *testing.T) {
			sc := load(t, "testdata/verdicts/"+c.file+".yaml")
			mustCheck(t, sc)
			report := explore(t, sc, sim.ExploreOptions{Workers: sim.Workers{Program: c.program}})
			if report.Passed != (c.fate == "") || report.Undecided != nil {
				t.Fatalf("it has %s: %+v", report.Verdict, report.Told())
			}
			if c.fate == "" {
				return
			}
			if first := report.Failures[0]; first.Fate != c.fate || !strings.Contains(first.Story, c.story) || !strings.Contains(first.Advice, c.advice) {
				t.Errorf("got %+v", first)
			}
			failedCell := func(row sim.Row) bool {
				return slices.ContainsFunc(row.Cells, func(cell sim.Trial) bool { return cell.Fate == c.fate })
			}
			if report.Runs > 1 && !slices.ContainsFunc(report.Table, failedCell) {
				t.Errorf("no cell of the table is %s", c.fate)
			}
		})
	}
}

func TestAFlushLosesWhatADeletionDoes(t *testing.T) {
	text, err := os.ReadFile("testdata/verdicts/stream-deleted.yaml")
	if err != nil {
		t.Fatal(err)
	}
	for call, story := range map[string]string{
		`r.execute_command("FLUSHALL")`:               "the key orders, which cache's FLUSHALL at line 2 deleted",
		`r.eval("redis.call('FLUSHDB', 'ASYNC')", 0)`: "the key orders, which cache's FLUSHDB at line 2 deleted",
	} {
		sc := parse(t, strings.Replace(string(text), `r.delete("orders")`, call, 1))
		mustCheck(t, sc)
		if failures := explore(t, sc, sim.ExploreOptions{}).Failures; failures == nil || !strings.Contains(failures[0].Story, story) {
			t.Errorf("%s: %+v", call, failures)
		}
	}
}

// workerOf is a scenario with one order in a group, and one worker.
func workerOf(t *testing.T, source string) *sim.Scenario {
	t.Helper()
	return parse(t, fmt.Sprintf(`title: t
queue: orders
jobs: {email: {}}
programs: {p: %q}
actors: {w: {program: p, job: email}}
steps: [{do: XGROUP CREATE orders g 0 MKSTREAM}, {do: XADD orders * order order-1}, {start: w}]`, source))
}

// recovering reads, and where it has found nothing claims if a condition holds.
func recovering(before, condition string) string {
	return before + `
while True:
    read = r.xreadgroup("g", me, {"orders": ">"}, block=5000)
    batch = read[0][1] if read else []
    polls += 1
    if not batch and ` + condition + `:
        batch = r.xautoclaim("orders", "g", me, 60000)[1]
    for id, fields in batch:
        work(fields["order"], key=id)
        r.xack("orders", "g", id)
`
}

func TestARunGoesOnForADayHoweverItsWorkerKeepsTime(t *testing.T) {
	uncounted := func(source string) string { return strings.Replace(source, "    polls += 1\n", "", 1) }
	const claimInRead = `while True:
    read = r.execute_command("XREADGROUP", "GROUP", "g", me, "BLOCK", 5000, "CLAIM", %d, "STREAMS", "orders", ">")
    for entry in read[0][1] if read else []:
        work(entry[1]["order"], key=entry[0])
        r.xack("orders", "g", entry[0])`
	const hour = 3600
	for name, within := range map[string]func(seconds int) string{
		"an idle limit": func(s int) string {
			return strings.Replace(uncounted(recovering("", "True")), "60000", fmt.Sprint(s*1000), 1)
		},
		"CLAIM in the read": func(s int) string { return fmt.Sprintf(claimInRead, s*1000) },
		"the time of day": func(s int) string {
			return uncounted(recovering("began = r.time()[0]", fmt.Sprint("r.time()[0] > began + ", s)))
		},
		"a key's expiry": func(s int) string {
			return uncounted(recovering(fmt.Sprintf("r.set('wait', 1, ex=%d)", s), "not r.exists('wait')"))
		},
		"a count of polls": func(s int) string { return recovering("polls = 0", fmt.Sprint("polls > ", s/5)) },
	} {
		t.Run(name, func(t *testing.T) {
			for seconds, verdict := range map[int]string{15 * 60: "passed", 20 * hour: "passed", 25 * hour: "failed"} {
				report := explore(t, workerOf(t, within(seconds)), sim.ExploreOptions{Budget: 2})
				if report.Verdict != verdict {
					t.Errorf("a worker that recovers after %d s has %s: %+v", seconds, report.Verdict, report.Told())
				}
			}
		})
	}
}

func TestAMessageThatComesBackLongAfterItWasDoneIsADuplicate(t *testing.T) {
	report := explore(t, workerOf(t, `while True:
    read = r.xreadgroup("g", me, {"orders": ">"}, block=5000)
    for id, fields in read[0][1] if read else []:
        r.execute_command("ZADD", "leases", r.time()[0] + 1800, fields["order"])
        work(fields["order"])
        r.xack("orders", "g", id)
    for name in r.execute_command("ZRANGEBYSCORE", "leases", 0, r.time()[0]):
        r.xadd("orders", {"order": name})`), sim.ExploreOptions{})
	if report.Runs != 1 || report.Passed || report.Failures[0].Fate != sim.Duplicated {
		t.Errorf("%d runs: %+v", report.Runs, report.Told())
	}
}

func TestARunThatALimitEndsIsUndecidedUnlessAnotherFails(t *testing.T) {
	testenv.Long(t)
	const neverClaims = `for beat in range(999999999):
    read = r.xreadgroup("g", me, {"orders": ">"}, block=10)
    for id, fields in read[0][1] if read else []:
        work(fields["order"]%s)
        r.xack("orders", "g", id)
`
	sc := workerOf(t, fmt.Sprintf(neverClaims, ", key=id"))
	report := explore(t, sc, sim.ExploreOptions{Budget: 2})
	if report.Passed || report.Verdict != "undecided" || len(report.Failures) > 0 || !strings.Contains(report.Told()[0].Story, "limit of 400000 events") {
		t.Fatalf("it has %s: %+v", report.Verdict, report.Told())
	}
	replayed, opts := stage.ReplayOf(report, report.Told()[0])
	if last := until(t, start(t, replayed, opts), func(f stage.Frame) bool { return f.Ended }); !strings.HasPrefix(last.Caption, "**Undecided") || last.Index > 1000 {
		t.Errorf("its replay ends at frame %d with %q", last.Index, last.Caption)
	}
	// With no key, a worker that starts again from 0 does the work twice.
	sc = workerOf(t, "for id, fields in r.xreadgroup('g', me, {'orders': '0'})[0][1]:\n    if r.exists('worked'):\n        work(fields['order'])\n"+
		strings.Replace(fmt.Sprintf(neverClaims, ""), "        r.xack", "        r.set('worked', 1)\n        r.xack", 1))
	report = explore(t, sc, sim.ExploreOptions{Workers: sim.Workers{SameName: true}, Budget: 5})
	if report.Verdict != "failed" || report.Undecided == nil || report.Told()[0].Undecided {
		t.Errorf("it has %s, with %d undecided: %+v", report.Verdict, len(report.Undecided), report.Told())
	}
}

func TestAKeyThatGrowsAllDayDoesNotHoldUpTheVerdict(t *testing.T) {
	testenv.Long(t)
	const neverWorks = `while True:
    r.xreadgroup("g", me, {"orders": ">"}, block=10000)
    for id, fields in r.xautoclaim("orders", "g", me, 10000)[1]:
        %s`
	for repeated, want := range map[string]string{
		"r.xadd('orders', fields); r.xack('orders', 'g', id)": "failed",
		"r.rpush('log', fields['order'])":                     "undecided",
		"r.xadd('log', fields)":                               "undecided",
	} {
		report := explore(t, workerOf(t, fmt.Sprintf(neverWorks, repeated)), sim.ExploreOptions{})
		if story := report.Told()[0].Story; report.Verdict != want || strings.Contains(story, "kept growing") != (want == "undecided") {
			t.Errorf("with %s it has %s: %s", repeated, report.Verdict, story)
		}
	}
}

func TestAPassSaysWhichLinesItHasNotTested(t *testing.T) {
	source := strings.Replace(recovering("polls = 0", "r.xlen('orders')"), "polls += 1", "if r.exists('never'):\n        r.delete('orders')", 1)
	report := explore(t, workerOf(t, source), sim.ExploreOptions{})
	notes := map[int]string{}
	for _, row := range report.Table {
		if row.Note != "" {
			notes[row.Line] = row.Note
		}
	}
	const want = "map[5:no fault: changed nothing 6:never reached 7:no fault: changed nothing]"
	if !report.Passed || fmt.Sprint(notes) != want || report.Untested != "No run reached line 6." {
		t.Errorf("it has %s, with %v and %q", report.Verdict, notes, report.Untested)
	}
	if sample := explore(t, workerOf(t, source), sim.ExploreOptions{Budget: 3}); !strings.Contains(sample.Untested, "No fault was tried at lines 3 and 8.") {
		t.Errorf("a sample says %q", sample.Untested)
	}
}

func TestASmallBudgetFindsTheUsualBugs(t *testing.T) {
	for fate, workers := range map[sim.Fate]sim.Workers{sim.Lost: ackFirst(t), sim.Duplicated: edited(t, ", key=id", ""), sim.Stuck: {Program: "starter"}} {
		report := explore(t, task(t, "orders"), sim.ExploreOptions{Workers: workers, Budget: 4})
		if report.Passed || report.Failures[0].Fate != fate {
			t.Errorf("want %s, got %+v", fate, report.Failures)
		}
	}
}

func TestNoCheckPassesInVain(t *testing.T) {
	const (
		jobs   = "title: t\njobs: {email: {}}\n"
		orders = "steps: [{do: XGROUP CREATE orders g 0 MKSTREAM}, {do: XADD orders * order order-1}, {do: XREADGROUP GROUP g c NOACK STREAMS orders >}, {do: RPUSH orders:dlq x}, {expect: {stuck: 0}}]\n"
	)
	cases := map[string]string{
		jobs + orders + "queue: “orders”":                                    `did you mean "orders"?`,
		jobs + orders + "queue: ordres":                                      `did you mean "orders"?`,
		jobs + orders + "queue: [orders:dlq, Orders]":                        `nothing is ever added to "Orders"`,
		jobs + orders + "queue: orders\ndlq: orders:DLQ":                     `did you mean "orders:dlq"?`,
		jobs + orders + "queue: orders\nname_field: Order":                   "no entry has the `name_field`",
		"title: t\n" + orders + "jobs: {j: {queue: orders, group: G}}":       `nobody ever reads in the group "G"`,
		"title: t\n" + orders + "queue: orders\njobs: {j: {fails: Order-1}}": `no message is ever called "Order-1"`,
		jobs + "queue: orders\nsteps: [{expect: {lost: 0}}]":                 "add a message to it",
	}
	for file, want := range map[string]string{
		"queue-in-another-case": `did you mean "orders"?`, "queue-with-a-comma": "[orders, refunds]", "same-first-field": "`name_field: order`",
	} {
		text, err := os.ReadFile("testdata/vain/" + file + ".yaml")
		if err != nil {
			t.Fatal(err)
		}
		cases[string(text)] = want
	}
	for text, want := range cases {
		_, checked := sim.Check(t.Context(), parse(t, text), nil)
		_, played := stage.Play(t.Context(), parse(t, text), nil)
		for _, err := range []error{checked, played} {
			if err == nil || !strings.HasPrefix(err.Error(), "s.yaml: ") || !strings.Contains(err.Error(), want) {
				t.Errorf("%s\nwant %q, got %v", text, want, err)
			}
		}
	}
	// A queue that only an exercise fills, or that a retry never needs, is no mistake.
	mustCheck(t, parse(t, jobs+orders+"queue: [orders, retries]"))
	mustCheck(t, parse(t, jobs+"queue: q\nsteps: [{expect: {lost: 0}}]\nexercises: [{id: e, task: t, goal: {waiting: 1}, solution: [{do: RPUSH q m}]}]"))
}

func TestAFailedCheckBlamesTheQueuesNameOnlyIfNoExerciseFillsIt(t *testing.T) {
	const failing = "title: t\njobs: {email: {}}\nsteps: [{expect: {lost: 1}}]\nexercises: [{id: e, task: t, goal: {waiting: 1}, solution: [{do: RPUSH orders m}]}]\n"
	mistyped := parse(t, failing+"queue: orders.")
	_, checked := sim.Check(t.Context(), mistyped, nil)
	_, played := stage.Play(t.Context(), mistyped, nil)
	for _, err := range []error{checked, played} {
		if err == nil || !strings.Contains(err.Error(), `did you mean "orders"?`) {
			t.Errorf("a mistyped queue gave %v", err)
		}
	}
	if failures, err := sim.Check(t.Context(), parse(t, failing+"queue: orders"), nil); err != nil || len(failures) != 1 {
		t.Errorf("the right queue gave %v, %v", failures, err)
	}
	if result, err := stage.Play(t.Context(), parse(t, failing+"queue: orders"), nil); err != nil || len(result.Trace) != 1 {
		t.Errorf("want only the failure in the trace, got %v, %v", result.Trace, err)
	}
}
