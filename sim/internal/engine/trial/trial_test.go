package trial

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/acklab/acklab/sim/internal/engine/fate"
	"github.com/acklab/acklab/sim/internal/engine/scenario"
	"github.com/acklab/acklab/sim/internal/engine/world"
	"github.com/acklab/acklab/sim/internal/redis/embedded"
	"github.com/acklab/acklab/sim/words/reason"
)

// correct survives any one fault. Each case below changes one line of it.
const correct = `while True:
    batch = r.xautoclaim("q", "g", me, 60000)[1]
    if not batch:
        read = r.xreadgroup("g", me, {"q": ">"}, count=1, block=5000)
        batch = read[0][1] if read else []
    for id, fields in batch:
        if work(fields["order"], key=id):
            r.xack("q", "g", id)
        elif r.xpending_range("q", "g", id, id, 1)[0]["times_delivered"] >= 3:
            r.xadd("dlq", fields)
            r.xack("q", "g", id)
`

type follower struct{ *Trial }

func (*follower) Pause(bool) {}

// play runs a worker under a plan, with one entry for each of the messages. The message "bad" always fails.
func play(t *testing.T, source, planName string, settings Settings, messages ...string) (Outcome, error) {
	t.Helper()
	sc, err := scenario.Parse("t.yaml", fmt.Appendf(nil, `
title: t
queue: q
dlq: dlq
jobs: {email: {takes: 100ms, fails: [bad]}}
programs: {worker: %s}
actors: {worker-1: {program: worker, job: email}}
steps: [{say: hi}]`, strconv.Quote(source)))
	if err != nil {
		t.Fatal(err)
	}
	plan, err := ParsePlan(planName)
	if err != nil {
		t.Fatal(err)
	}
	var f follower
	w := world.New(t.Context(), sc, embedded.New(), &f, world.AsWritten)
	defer w.Close()
	f.Trial = New(sc, w, plan, settings)
	shop := w.Actors.Get("shop")
	shop.Send([]string{"XGROUP", "CREATE", "q", "g", "0", "MKSTREAM"}, false, nil)
	for _, name := range messages {
		shop.Send([]string{"XADD", "q", "*", "order", name}, false, nil)
	}
	if err := f.Begin(); err != nil {
		t.Fatal(err)
	}
	if f.Play(nil); w.Err() != nil {
		t.Fatal(w.Err())
	}
	return f.Outcome()
}

func TestAFaultTellsAWrongWorkerFromARightOne(t *testing.T) {
	const (
		claim  = `r.xautoclaim("q", "g", me, 60000)[1]`
		work   = `work(fields["order"], key=id)`
		letter = `r.xadd("dlq", fields)`
	)
	for _, c := range []struct {
		name         string
		right, wrong string // the text that differs
		message      string
		plan         string
		fate         fate.Fate
	}{
		{"no key", work, `work(fields["order"])`, "m", "kill-after:w1:L7:work:1", fate.Duplicated},
		{"no key, and a lost acknowledgement", work, `work(fields["order"])`, "m", "lost-request:w1:L8:XACK:1", fate.Duplicated},
		{"a key of the worker's own", "key=id", "key=me+id", "m", "stall:w1:L8:XACK:1", fate.Duplicated},
		{"acknowledging first", work, `r.xack("q", "g", id) and ` + work, "m", "kill-before:w1:L7:work:1", fate.Lost},
		{"NOACK", "count=1", "count=1, noack=True", "m", "lost-reply:w1:L4:XREADGROUP:1", fate.Lost},
		{"no claims", claim, "[]", "m", "kill-after:w1:L4:XREADGROUP:1", fate.Stuck},
		{"no limit on deliveries", ">= 3", "< 0", "bad", "none", fate.Stuck},
		{"no dead letter", letter, "pass", "bad", "none", fate.Lost},
		{"a dead letter after the acknowledgement", letter, `r.xack("q", "g", id); ` + letter, "bad", "kill-before:w1:L10:XADD:1", fate.Lost},
	} {
		t.Run(c.name, func(t *testing.T) {
			right, err := play(t, correct, c.plan, Settings{}, c.message)
			if err != nil || !right.Passed || !right.Fired() {
				t.Errorf("the right worker: %+v, %v", right, err)
			}
			wrongWorker := strings.Replace(correct, c.right, c.wrong, 1)
			wrong, err := play(t, wrongWorker, c.plan, Settings{}, c.message)
			if err != nil || wrong.Passed || wrong.Fate != c.fate || wrong.Message != c.message {
				t.Errorf("the wrong worker is to leave %s %s: %+v, %v", c.message, c.fate, wrong, err)
			}
			if calm, _ := play(t, wrongWorker, "none", Settings{}, c.message); c.plan != "none" && !calm.Passed {
				t.Errorf("the wrong worker fails even with no fault: %s", calm.Fate)
			}
		})
	}
}

func TestAWorkerThatRereadsItsBacklogNeedsItsOwnName(t *testing.T) {
	source := strings.Replace(correct, `r.xautoclaim("q", "g", me, 60000)[1]`, `r.xreadgroup("g", me, {"q": "0"})[0][1]`, 1)
	for _, sameName := range []bool{true, false} {
		if o, err := play(t, source, "kill-before:w1:L7:work:1", Settings{SameName: sameName}, "m"); err != nil || o.Passed != sameName {
			t.Errorf("with SameName %v: %+v, %v", sameName, o, err)
		}
	}
}

func TestThePointsAreTheRequestsThatChangedSomething(t *testing.T) {
	o, err := play(t, correct, "none", Settings{}, "m")
	var got []string
	for _, opening := range o.Openings {
		got = append(got, fmt.Sprint(opening.Name, " at ", opening.Line))
	}
	if want := []string{"XREADGROUP at 4", "work at 7", "XACK at 8"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("want %v, got %v, %v", want, got, err)
	}
}

func TestAFaultThatFindsNoPointHasNotFired(t *testing.T) {
	if o, err := play(t, correct, "kill-after:w1:L8:XACK:2", Settings{}, "m"); err != nil || o.Fired() {
		t.Errorf("got %+v, %v", o, err)
	}
}

func TestARunWithNoMessagesHasNoVerdict(t *testing.T) {
	if _, err := play(t, correct, "none", Settings{}); !errors.Is(err, reason.NoMessages) {
		t.Errorf("got %v", err)
	}
}
