package lessons_test

import (
	"strings"
	"testing"

	"github.com/acklab/acklab/lessons"
)

func TestEveryWrongBlankSaysWhatDiffers(t *testing.T) {
	course := load()
	for _, c := range []struct {
		id, fills, result, says string
	}{
		{"worker-read-args", `">" | time.Duration(2) * time.Second | redis.Nil`, "passed", ""},
		{"worker-read-args", "`>` | (1500 + 500) * time.Millisecond | redis.Nil", "passed", ""},
		{"worker-read-args", `"\x3e" | 2e9 | redis.Nil`, "passed", ""},
		{"worker-read-args", `">" | 2000 | redis.Nil`, "failed", "Redis counts milliseconds"},
		{"worker-read-args", `">" | 2 | redis.Nil`, "failed", "That is 2ns, since a `time.Duration` counts nanoseconds. The task needs more."},
		{"worker-read-args", `">" | time.Minute | redis.Nil`, "failed", "That is 1m0s. The task needs less."},
		{"worker-read-args", `">" | int64(2e9) | redis.Nil`, "failed", "has the type `int64`"},
		{"worker-read-args", `">" | "2s" | redis.Nil`, "failed", "That is a string, and the code needs a duration here."},
		{"worker-read-args", `> | 2 * time.Second | redis.Nil`, "failed", "needs a string here"},
		{"worker-read-args", `">" | 1 << 1000000000 | redis.Nil`, "failed", "needs a duration here"},
		{"worker-read-args", `">" | 2i | redis.Nil`, "failed", "needs a duration here"},
		{"worker-read-args", `">" | 2 * time.Second | redis.ErrNil`, "failed", "right as far as ` redis. `"},
		{"worker-add-args", "MaxLen | Approx | Err", "failed", "missing at its end"},
		{"streams-outage-window", "6000-0 | 9000-0", "failed", "` 9000-1 order order-4 `."},
		{"streams-outage-window", "- | 9000", "failed", "should not have"},
		{"streams-outage-window", "1 | 2", "failed", "` [[6000-0, [order, order-2]], [9000-0, [order, order-3]], [9000-1"},
		{"retention-last-minute", "minid | 60000", "failed", "a moment in 1970"},
	} {
		answer := lessons.Answer{Parts: strings.Split(c.fills, " | ")}
		if got := judge(t, course.Exercise(c.id), answer); !strings.HasPrefix(got, c.result) || !strings.Contains(got, c.says) {
			t.Errorf("%s, %s: got %s; want it %s, with %q", c.id, c.fills, got, c.result, c.says)
		}
	}
}

func TestAWrongCommandShowsTheStreamThatWasHidden(t *testing.T) {
	e := load().Exercise("streams-outage-window")
	verdict, err := e.Grade(t.Context(), e.Wrong)
	if err != nil || !strings.Contains(show(verdict.Transcript), "XADD orders 9000-1") || strings.Contains(show(e.Form.Transcript), "XADD") {
		t.Errorf("the verdict shows %s, and the form %s: %v", show(verdict.Transcript), show(e.Form.Transcript), err)
	}
}
