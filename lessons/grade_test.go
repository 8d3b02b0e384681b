package lessons_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/acklab/acklab/lessons"
	"github.com/acklab/acklab/sim/stage"
)

// judge returns "passed", "failed" or "refused", and all that the student is told.
func judge(t *testing.T, e *lessons.Exercise, answer lessons.Answer) string {
	t.Helper()
	v, err := e.Grade(t.Context(), answer)
	if err != nil {
		return "refused: " + err.Error()
	}
	text := fmt.Sprint(map[bool]string{true: "passed", false: "failed"}[v.Passed], ": ", v.Text, v.Notes)
	if v.Mistake != nil {
		text += v.Mistake.Error()
	}
	if v.Report != nil && !v.Passed {
		text += v.Report.Failures[0].Story
	}
	return text
}

func TestVerdicts(t *testing.T) {
	const work, ack, note = `        work(fields["order"], key=id)`, `        r.xack("orders", "workers", id)`, `        print(id)`
	const right = "def before(a, b):\n    return int(a[:-2]) < int(b[:-2])\n"
	for _, c := range []struct {
		id           string
		parts        []string
		result, says string
	}{
		{"choice", []string{"XCLAIM", "XACK"}, "passed", "changes hands"},
		{"choice", []string{"XACK"}, "failed", "not all"},
		{"choice", []string{"XACK", "XCLAIM", "A lost connection"}, "failed", "does not notice"},
		{"choice", []string{"XACK", "XACK"}, "refused", "does not fit"},
		{"choice", nil, "refused", "choose"},
		{"sort", []string{"Streams", "Streams"}, "failed", "1 of 2"},
		{"sort", []string{"Streams", ""}, "refused", "each of the 2"},
		{"predict", []string{" (integer) 27 "}, "passed", ""},
		{"predict", []string{"27 28"}, "failed", ""},
		{"predict", []string{" "}, "refused", "prediction"},
		{"fate", []string{"Three"}, "passed", "order-1, order-2, order-3"},
		{"fate", []string{"lots"}, "refused", "a number"},
		{"command", []string{" minid", "“4” "}, "passed", ""},
		{"command", []string{"MAXLEN", "~ 2"}, "failed", "does not get the reply"},
		{"command", []string{"MAXLEN", `"2`}, "failed", "cannot be sent"},
		{"command", []string{"MAXLEN"}, "refused", "every blank"},
		{"spelling", []string{"Max Len", "true"}, "passed", ""},
		{"spelling", []string{"maxlen", "true"}, "failed", "Letter case"},
		{"order", []string{note, work, ack}, "passed", ""},
		{"order", []string{ack, work}, "failed", "never"},
		{"order", []string{work, ack, "        sleep(1)"}, "refused", "does not fit"},
		{"fix", []string{"while True\n  pass"}, "failed", "line 1"},
		{"fix", []string{"while True:\n  pass"}, "failed", "never ends"},
		{"fix", []string{strings.Repeat("#", 20_000)}, "refused", "16 KiB"},
		{"functions", []string{strings.ReplaceAll(right, "    ", "\t")}, "passed", "2 of 2"},
		{"functions", []string{"def before(a, b):\n    print(a)\n    return a < b"}, "failed", "0 of 2 cases hold. Your code printed: 999-0 · 1000-0"},
		{"functions", []string{"\ndef before(a, b):\n    return a[9]"}, "failed", "line 3: "},
		{"functions", []string{"before = 3"}, "failed", "could not go on"},
		{"functions", []string{"def after(a, b):\n    return True"}, "failed", "not defined"},
		{"functions", []string{"def before(a, b):\n    return r.xrange('s')[0][0] == a"}, "failed", "line 2: "},
		{"functions", []string{"def before(a, b):\n    return a < b\ndef check(a, b, c):\n    pass\nprint = len"}, "failed", "0 of 2"},
		{"functions", []string{"def before(a, b):\n    sleep(1e6)"}, "failed", "never came to its end"},
		{"console", nil, "failed", "stuck: 0"},
	} {
		got := judge(t, withKinds().Exercise("kinds-"+c.id), lessons.Answer{Parts: c.parts})
		if !strings.HasPrefix(got, c.result) || !strings.Contains(got, c.says) {
			t.Errorf("%s, %.80q: got %s; want it %s, with %q", c.id, c.parts, got, c.result, c.says)
		}
	}
}

func TestAStageExerciseTakesOnlyTheStepsThatItAllows(t *testing.T) {
	cheat := lessons.Answer{Actions: []stage.Action{{Step: map[string]string{"as": "worker-2", "work": "order-1"}}}}
	if got := judge(t, withKinds().Exercise("kinds-console"), cheat); !strings.Contains(got, "does not allow `work`") {
		t.Error(got)
	}
}

func TestAPredictionMayBeTypedInManyWays(t *testing.T) {
	cases := []struct {
		command, pick string
		right, wrong  []string
	}{
		{"GET nothing", "", []string{"nil", "(nil)", "NULL", "None"}, []string{"0", "empty", `""`}},
		{"XRANGE s 7 +", "", []string{"[]", "(empty array)", "Empty"}, []string{"nil", "0"}},
		{"XLEN s", "", []string{"1", `"1"`, "(integer) 1", "(1)", "1.", "One"}, []string{"2", "1 1", "nil"}},
		{"SET a b", "", []string{"OK", "ok"}, []string{"nil"}},
		{"XRANGE s - +", "", []string{"1-0 name Ada", `[["1-0", ["name", "Ada"]]]`, "1) 1) “1–0”\n 2) 1) \"name\"\n 2) \"Ada\""}, []string{"1-0 name Eda", "1-0"}},
		{"XRANGE s - +", "[0, 1, name]", []string{"Ada", "ada", "Ada."}, []string{"name", "."}},
		{"XREAD STREAMS s $", "count", []string{"0"}, []string{"nil"}},
		{"XREADGROUP GROUP g c STREAMS s >", "", []string{"error", "(error)", "nogroup", "(error) NOGROUP No such key"}, []string{"ERR", "nil", "NO"}},
	}
	text := []byte("---\ntitle: Predictions\n---\n")
	for i, c := range cases {
		if c.pick != "" {
			c.pick = "pick: " + c.pick
		}
		text = fmt.Appendf(text, "```exercise\nid: p%d\nkind: predict\ntask: What?\nrun: |\n  XADD s 1-0 name Ada\n  %s\n%s\nsolution: a\nwrong: b\n```\n", i, c.command, c.pick)
	}
	course := load(write(t, "predictions.md", string(text)))
	if course.Mistakes != nil {
		t.Fatal(course.Mistakes)
	}
	for i, c := range cases {
		e := course.Exercise(fmt.Sprint("p", i))
		if lines := e.Form.Transcript.Lines; lines[0].Reply == nil || lines[1].Reply != nil || e.Form.Transcript.Replay != nil {
			t.Errorf("%s: the form shows %s", c.command, show(e.Form.Transcript))
		}
		for want, answers := range map[string][]string{"passed": c.right, "failed": c.wrong} {
			for _, answer := range answers {
				if got := judge(t, e, lessons.Answer{Parts: []string{answer}}); !strings.HasPrefix(got, want) {
					t.Errorf("%s, %q: %s", c.command, answer, got)
				}
			}
		}
	}
}
