package sim_test

import (
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/testenv"
)

var (
	producer = []string{os.Args[0], "produces"}
	rows     = shell(`cat "$RUN_DIR/rows"`)
)

func shell(line string) []string { return []string{"sh", "-c", line} }

func needsUnix(t *testing.T) {
	testenv.Long(t)
	if runtime.GOOS == "windows" {
		t.Skip("needs a shell and SIGTERM")
	}
	t.Parallel()
}

// wantVerdict requires a pass if story is "". Otherwise the first failure must have that fate and story, and so must its replay.
func wantVerdict(t *testing.T, report *sim.Report, fate sim.Fate, story string) {
	t.Helper()
	if story == "" {
		if !report.Passed {
			t.Errorf("it is accused: %+v", report.Told())
		}
		return
	}
	if len(report.Failures) == 0 || report.Failures[0].Fate != fate || !strings.Contains(report.Failures[0].Story, story) {
		t.Fatalf("want %s, with %q; got %s, with %+v", fate, story, report.Verdict, report.Told())
	}
	if last, outline := replayed(t, report, report.Failures[0]); !strings.Contains(last.Caption, "Failed ("+string(fate)+")") {
		t.Errorf("the replay ends with %q, after %q", last.Caption, outline)
	}
}

func TestADeployIsAFault(t *testing.T) {
	needsUnix(t)
	const atWork, atRead, atSecondRead = "terminate:w1:L0:work:1", "terminate:w1:L0:XREADGROUP:1", "terminate:w1:L0:XREADGROUP:2"
	for _, c := range []struct {
		traits, run, story string
		verify             []string
		wrapped            bool
	}{
		{traits: "", run: atWork},
		{traits: "ignores-sigterm", run: atWork},
		{traits: "leaves-group", run: atWork, story: "given SIGTERM at work: order-1 was pending on a consumer"},
		{traits: "leaves-group", run: atWork, story: "DELCONSUMER", wrapped: true},
		{traits: "acks-at-exit", run: atWork, story: "order-1 was acknowledged"},
		{traits: "leaves-group rows unique", run: atRead, story: "DELCONSUMER", verify: rows},
		{traits: "acks-at-exit rows unique takes=300ms", run: atSecondRead, story: "order-2 was acknowledged", verify: rows},
	} {
		t.Run(c.traits+" "+c.run, func(t *testing.T) {
			t.Parallel()
			opts := worker(c.traits, sim.GradeOptions{Only: c.run, Verify: c.verify})
			if c.story != "" {
				opts.Patience = 2 * briefPatience
			}
			if c.wrapped {
				opts.Command = append(shell(`"$0"; exit`), opts.Command...)
			}
			report := grade(t, gradedTask(t, "orders"), opts)
			wantVerdict(t, report, sim.Lost, c.story)
			if _, outline := replayed(t, report, report.Trials[0]); !slices.Contains(outline, "worker-1 is sent SIGTERM") && !strings.Contains(c.run, "XREADGROUP") {
				t.Errorf("the replay has no signal: %q", outline)
			}
		})
	}
}

func TestAWorkerIsGradedWithItsOwnProducerAndSideEffect(t *testing.T) {
	needsUnix(t)
	for _, c := range []struct {
		traits          string
		produce, verify []string
		fate            sim.Fate
		story           string
	}{
		{"renamed", producer, nil, "", ""},
		{"renamed no-key", producer, nil, sim.Duplicated, "performed 2 times"},
		{"renamed acks-first", producer, nil, sim.Lost, "its name is no longer anywhere in Redis"},
		{"renamed never-claims", producer, nil, sim.Stuck, "whose name is still in bills"},
		{"rows unique", nil, rows, "", ""},
		{"rows", nil, rows, sim.Duplicated, "by the verifier's count"},
		{"rows unique acks-first", nil, rows, sim.Lost, "was acknowledged by"},
		{"renamed rows unique", producer, rows, "", ""},
		{"renamed rows", producer, rows, sim.Duplicated, "by the verifier's count"},
	} {
		t.Run(c.traits, func(t *testing.T) {
			t.Parallel()
			opts := worker(c.traits, sim.GradeOptions{Produce: c.produce, Verify: c.verify})
			if c.fate == sim.Lost || c.fate == sim.Stuck {
				opts.Patience = 2 * briefPatience
			}
			if strings.Contains(c.traits, "rows unique acks-first") {
				opts.Only = "kill-after:w1:L0:XACK:1"
			}
			report := grade(t, oneOrder(t, ""), opts)
			if wantVerdict(t, report, c.fate, c.story); report.Passed && report.Runs < 13 {
				t.Errorf("it passed after only %d runs", report.Runs)
			}
		})
	}
}

func TestAVerifierMayReadRedis(t *testing.T) {
	needsUnix(t)
	if _, err := exec.LookPath("redis-cli"); err != nil {
		testenv.Missing(t, "needs redis-cli")
	}
	members := shell(`redis-cli --no-auth-warning -u "$REDIS_URL" SMEMBERS rows`)
	wantVerdict(t, grade(t, oneOrder(t, ""), worker("rows-in-redis", sim.GradeOptions{Verify: members, Budget: 3})), "", "")
}

func TestAMistakeInAProducerOrAVerifierIsNamed(t *testing.T) {
	needsUnix(t)
	for want, c := range map[string]struct {
		task, traits string
		sim.GradeOptions
	}{
		"the producer failed (exit status 3)\nIts last output:\n  producer | order-1 order-2 order-3": {"orders", "", sim.GradeOptions{Produce: shell(`echo "$MESSAGES"; exit 3`)}},
		"the producer had not ended":                    {"orders", "", sim.GradeOptions{Produce: shell("sleep 600")}},
		"the producer changed nothing in Redis":         {"orders", "", sim.GradeOptions{Produce: shell("true")}},
		"reads the queue that the producer adds to":     {"orders", "", sim.GradeOptions{Produce: append(producer[:2:2], "renamed")}},
		"never reported any work":                       {"orders", "reports-nothing", sim.GradeOptions{Produce: producer}},
		"has another actor":                             {"busy", "", sim.GradeOptions{Produce: producer}},
		"leave out --stream":                            {"orders", "", sim.GradeOptions{Produce: producer, Stream: "bills"}},
		"cannot be graded with --verify":                {"poison", "", sim.GradeOptions{Verify: rows}},
		"the verifier printed none of them":             {"orders", "", sim.GradeOptions{Verify: shell("true")}},
		"(exit status 4)\n  verifier | no such table":   {"orders", "", sim.GradeOptions{Verify: shell("echo no such table >&2; exit 4")}},
		`printed "id,amount", which is not the name`:    {"orders", "", sim.GradeOptions{Verify: shell("echo id,amount")}},
		"printed order-1 before any worker had started": {"orders", "", sim.GradeOptions{Verify: shell("echo order-1")}},
		"less often than it had before":                 {"orders", "rows", sim.GradeOptions{Verify: shell(`grep . "$RUN_DIR/rows" | grep order | tail -n 1`), Only: "none"}},
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			c.Patience = 2 * briefPatience
			_, err := sim.Grade(t.Context(), gradedTask(t, c.task), worker(c.traits, c.GradeOptions))
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestAScriptsRowSaysWhatItDid(t *testing.T) {
	testenv.Long(t)
	t.Parallel()
	report := grade(t, oneOrder(t, ""), worker("lua", sim.GradeOptions{}))
	const label = "Lua (INCR, XACK)"
	i := slices.IndexFunc(report.Table, func(row sim.Row) bool { return row.Text == label })
	if !report.Passed || i < 0 || report.Table[i].Cells[0].Fault != "killed after work, before "+label {
		t.Fatalf("it has %s, with %+v", report.Verdict, report.Table)
	}
	if again := grade(t, oneOrder(t, ""), worker("lua", sim.GradeOptions{Only: report.Table[i].Cells[1].Run})); again.Trials[0].Fault != "killed after "+label {
		t.Errorf("its run is repeated as %+v", again.Trials)
	}
}

func TestAGradedProcessHasTheTimeOfDay(t *testing.T) {
	testenv.Long(t)
	t.Parallel()
	report := grade(t, oneOrder(t, ""), worker("trims-last-week", sim.GradeOptions{Only: "none"}))
	if _, outline := replayed(t, report, report.Trials[0]); !report.Passed || !slices.Contains(outline, "worker-1 acknowledges order-1") {
		t.Errorf("it has %s, after %q", report.Verdict, outline)
	}
}
