package fate

import (
	"strings"
	"testing"

	"github.com/acklab/acklab/sim/internal/engine/scenario"
	"github.com/acklab/acklab/sim/internal/redis/embedded"
	"github.com/acklab/acklab/sim/internal/redis/resp"
	"github.com/acklab/acklab/sim/internal/redis/sandbox"
)

const shop = `
title: t
queue: q
dlq: dlq
jobs:
  email: {fails: {flaky: 1}}
actors: {a: {job: email}, b: {job: email}}
steps: [{say: hi}]`

// replay tells a ledger a history, in which each line is an actor and then a command, "works NAME [KEY]" or "dies".
func replay(t *testing.T, history string) (*Ledger, []Verdict) {
	t.Helper()
	sc, err := scenario.Parse("shop.yaml", []byte(shop))
	if err != nil {
		t.Fatal(err)
	}
	ledger := New(sc)
	var actor *Holder
	redis := sandbox.New(embedded.New(), sandbox.DefaultEpoch, func(_ *sandbox.Conn, args []string, reply resp.Value) { actor.Observe(args, reply, true) })
	defer redis.Close()
	conn := redis.Connect("test")
	for line := range strings.SplitSeq(history, ";") {
		words := strings.Fields(line)
		actor = ledger.Holder(words[0])
		switch words[1] {
		case "works":
			actor.Work(words[2], strings.Join(words[3:], ""))
		case "dies":
			actor.Died()
		default:
			if reply, _ := conn.Do(words[1:]); reply.IsError() {
				t.Fatalf("%s: %s", line, reply)
			}
		}
	}
	return ledger, ledger.Verdicts(redis)
}

func TestOneDifferenceInAHistoryChangesAFate(t *testing.T) {
	const (
		added     = "shop XADD q 1-0 order m; shop XGROUP CREATE q g 0;"
		delivered = added + "a XREADGROUP GROUP g a STREAMS q >;"
		reclaimed = "a dies; b XAUTOCLAIM q g b 0 0;"
		pushed    = "shop RPUSH q m;"
	)
	type history struct {
		steps string
		want  Fate
	}
	for _, c := range []struct {
		name         string
		start        string
		right, wrong history
	}{
		{
			"acknowledging after the work", delivered,
			history{"a works m; a XACK q g 1-0", Done},
			history{"a works m", Stuck},
		}, {
			"acknowledging before a crash", delivered,
			history{reclaimed + "b works m; b XACK q g 1-0", Done},
			history{"a XACK q g 1-0; a dies", Lost},
		}, {
			"an idempotency key", delivered,
			history{"a works m 1-0;" + reclaimed + "b works m 1-0; b XACK q g 1-0", Done},
			history{"a works m;" + reclaimed + "b works m; b XACK q g 1-0", Duplicated},
		}, {
			"a key that is the same on each attempt", delivered,
			history{"a works m k;" + reclaimed + "b works m k; b XACK q g 1-0", Done},
			history{"a works m a-k;" + reclaimed + "b works m b-k; b XACK q g 1-0", Duplicated},
		}, {
			"a dead letter that names its message", delivered,
			history{"a XADD dlq * id 1-0 order m; a XACK q g 1-0; a dies", Dead},
			history{"a XADD dlq * id 1-0; a XACK q g 1-0; a dies", Lost},
		}, {
			"acknowledging a dead letter", delivered,
			history{"a XADD dlq * order m; a XACK q g 1-0; a dies", Dead},
			history{"a XADD dlq * order m; a dies", Stuck},
		}, {
			"NOACK", added,
			history{"a XREADGROUP GROUP g a STREAMS q >; a dies", Stuck},
			history{"a XREADGROUP GROUP g a NOACK STREAMS q >; a dies", Lost},
		}, {
			"where a group starts", "shop XADD q 1-0 order m;",
			history{"a XGROUP CREATE q g 0; a XREADGROUP GROUP g a STREAMS q 0", Waiting},
			history{"a XGROUP CREATE q g $; a XREADGROUP GROUP g a STREAMS q >", Lost},
		}, {
			"trimming what is unread", added,
			history{"shop XTRIM q MAXLEN 1", Waiting},
			history{"shop XTRIM q MAXLEN 0", Lost},
		}, {
			"one group for two readers", added,
			history{"a XREADGROUP GROUP g a STREAMS q >; b XREADGROUP GROUP g b STREAMS q >; a works m; a XACK q g 1-0", Done},
			history{"a XREAD STREAMS q 0; b XREAD STREAMS q 0; a works m; b works m", Duplicated},
		}, {
			"a processing list", pushed,
			history{"a LMOVE q mine LEFT RIGHT; a dies", Stuck},
			history{"a LPOP q; a dies", Lost},
		}, {
			"emptying a processing list", pushed + "a LMOVE q mine LEFT RIGHT; a works m;",
			history{"a LREM mine 1 m", Done},
			history{"a dies", Stuck},
		}, {
			"reading on before the work", pushed + "a LPOP q;",
			history{"a works m; a LPOP q", Done},
			history{"a LPOP q", Lost},
		}, {
			"trying again after a failure", "shop RPUSH q flaky; a LPOP q; a works flaky;",
			history{"a works flaky; a LPOP q", Done},
			history{"a LPOP q", Lost},
		}, {
			"a stream in the place of a channel", "",
			history{"shop XADD q * order m", Waiting},
			history{"shop PUBLISH q m", Lost},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			for _, h := range []history{c.right, c.wrong} {
				if _, verdicts := replay(t, c.start+h.steps); len(verdicts) != 1 || verdicts[0].Fate != h.want {
					t.Errorf("%s: want %s, got %+v", h.steps, h.want, verdicts)
				}
			}
		})
	}
}

func TestAMessageIsInFlightOnlyWhileItsHolderLives(t *testing.T) {
	const read = "shop XADD q 1-0 order m; shop XGROUP CREATE q g 0; a XREADGROUP GROUP g a STREAMS q >"
	for history, want := range map[string]bool{read: true, read + "; a dies": false} {
		if _, verdicts := replay(t, history); verdicts[0].Fate != Stuck || verdicts[0].InFlight != want {
			t.Errorf("%s: got %+v", history, verdicts[0])
		}
	}
}

func TestAJudgementSaysWhatWasFound(t *testing.T) {
	ledger, verdicts := replay(t, "shop RPUSH q m n; a LPOP q 2; a works n; a works m; a works m")
	for _, c := range []struct {
		condition scenario.Condition
		want      Judgement
	}{
		{scenario.Condition{What: "done", Count: 1}, Judgement{"done", "1", "1 (n)", true}},
		{scenario.Condition{What: "duplicated"}, Judgement{"duplicated", "0", "1 (m)", false}},
		{scenario.Condition{What: scenario.Attempts, Subject: "m", Count: 2}, Judgement{"attempts at m", "2", "2", true}},
		{scenario.Condition{What: scenario.Performed, Subject: "b", Count: 3}, Judgement{"performed by b", "3", "0", false}},
		{scenario.Condition{What: scenario.Order, Names: []string{"m", "n"}}, Judgement{"order", "[m, n]", "[n, m]", false}},
	} {
		if got := ledger.Judge(c.condition, verdicts); got != c.want {
			t.Errorf("want %+v, got %+v", c.want, got)
		}
	}
}

func TestIDsAreComparedAsNumbers(t *testing.T) {
	for _, ids := range [][2]string{{"10-0", "9-0"}, {"1-10", "1-9"}, {"2", "1-5"}, {"18446744073709551615-0", "1-0"}} {
		if !After(ids[0], ids[1]) || After(ids[1], ids[0]) || After(ids[0], ids[0]) {
			t.Errorf("%s is to be after %s, and only that", ids[0], ids[1])
		}
	}
}
