package sim_test

import (
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/acklab/acklab/scenarios"
	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/stage"
)

type step = map[string]string

func builtIn(t testing.TB, name string) *sim.Scenario {
	for _, sc := range scenarios.All() {
		if sc.Name == name {
			return sc
		}
	}
	t.Fatalf("no scenario %s", name)
	return nil
}

func start(t testing.TB, sc *sim.Scenario, opts stage.Options) *stage.Run {
	t.Helper()
	run, err := stage.Start(t.Context(), sc, opts)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { run.Close() })
	return run
}

func frame(t testing.TB, run interface{ Frame() (stage.Frame, error) }) stage.Frame {
	t.Helper()
	f, err := run.Frame()
	if err != nil {
		t.Fatal(err)
	}
	return f
}

// until plays to the first frame that fits, or else to the last.
func until(t testing.TB, run *stage.Run, fits func(stage.Frame) bool) stage.Frame {
	t.Helper()
	for !fits(frame(t, run)) {
		if more, err := run.Next(); err != nil {
			t.Fatal(err)
		} else if !more {
			break
		}
	}
	return frame(t, run)
}

func toTheEnd(stage.Frame) bool { return false }

func act(t testing.TB, run interface{ Act(step) error }, s step) {
	t.Helper()
	if err := run.Act(s); err != nil {
		t.Fatal(err)
	}
}

func TestAnActionSilencesTheScriptUntilItsNextPart(t *testing.T) {
	run := start(t, builtIn(t, "killed-worker"), stage.Options{})
	until(t, run, func(f stage.Frame) bool { return strings.HasPrefix(f.Narration, "worker-2 reads") })
	act(t, run, step{"do": "XPENDING orders workers"})
	if f := frame(t, run); f.Forked {
		t.Errorf("looking at Redis forked the run: %+v", f)
	}
	act(t, run, step{"kill": "worker-2"})
	f := until(t, run, func(f stage.Frame) bool { return f.Differences != nil })
	if want := "done: [], where the script has [order-4, order-5, order-6]"; !f.Forked || f.Caption != "" || f.Differences[0] != want {
		t.Errorf("want no caption and %q, got %q and %q", want, f.Caption, f.Differences)
	}
	if f = until(t, run, toTheEnd); f.Forked || f.Caption == "" || f.Before[0].Messages[5].Fate != sim.Stuck {
		t.Errorf("the next part should be as scripted, beside the changed tally: %+v", f)
	}
}

func TestAWaitTakenDuringAWaitAddsToIt(t *testing.T) {
	run := start(t, builtIn(t, "poison-message"), stage.Options{Exercise: "set-it-aside"})
	act(t, run, step{"wait": "60s"})
	if !frame(t, run).Acting {
		t.Fatal("the wait has one frame only")
	}
	act(t, run, step{"wait": "10s"})
	if got := until(t, run, toTheEnd).Clock; got != 130*time.Second {
		t.Errorf("the clock reads %v", got)
	}
}

func TestARefusedActionChangesNothing(t *testing.T) {
	run := start(t, builtIn(t, "killed-worker"), stage.Options{Exercise: "rescue"})
	act(t, run, step{"do": "BLPOP none 0"})
	before := frame(t, run)
	for _, c := range []struct {
		step step
		want string
	}{
		{step{"kill": "worker-2"}, "does not allow `kill`"},
		{step{"reset": "x"}, `unknown key "reset"`},
		{step{"do": "PING", "times": "9"}, `unknown key "times"`},
		{step{"do": `GET "k`, "as": "stranger"}, "never closed"},
		{step{"do": "PING"}, "still blocked"},
		{step{"run": "worker-1"}, "worker-1 is killed"},
		{step{"start": "nobody"}, "unknown actor"},
		{step{}, "does nothing"},
	} {
		if err := run.Act(c.step); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%v: want an error with %q, got %v", c.step, c.want, err)
		}
	}
	if !reflect.DeepEqual(frame(t, run), before) || len(run.Actions()) != 1 {
		t.Error("the run has changed")
	}
	act(t, run, step{"kill": "you"})
}

func TestInputThatAProgramDidNotForeseeCrashesOnlyThatProgram(t *testing.T) {
	for language, cause := range map[string]string{"go": "is nil, not string", "python": `"order" not in dict`} {
		run := start(t, builtIn(t, "forgotten-xack"), stage.Options{Exercise: "settle-up", Workers: sim.Workers{Language: language}})
		act(t, run, step{"do": "XADD orders * other field"})
		if a := frame(t, run).Actors[0]; a.State != "crashed" || !strings.Contains(a.Cause, cause) {
			t.Errorf("in %s: got %+v", language, a)
		}
	}
}

func randomAction(rng *rand.Rand, f stage.Frame) step {
	pick := func(options ...string) string { return options[rng.IntN(len(options))] }
	if len(f.Actors) == 0 {
		return step{"do": "PING"}
	}
	actor := f.Actors[rng.IntN(len(f.Actors))].Name
	return []step{
		{"kill": actor},
		{"start": actor},
		{"run": actor},
		{"run": actor, "until": pick("work", "blocked", "XACK")},
		{"stall": actor, "for": pick("1s", "70s")},
		{"drop": actor, "what": pick("request", "reply")},
		{"wait": pick("0s", "1s", "12s")},
		{"heal": "email"},
		{"as": pick("you", actor), "do": pick("XADD orders * order extra", "XACK orders workers 1700000000000-0", "DEL orders", "XTRIM orders MAXLEN 1",
			"PUBLISH orders extra", "XAUTOCLAIM orders workers you 0 0", "MULTI", "EXEC", "SUBSCRIBE orders", "XREAD BLOCK 2000 STREAMS orders $", "SET k v EX 5")},
	}[rng.IntN(9)]
}

func TestARunIsAFunctionOfItsActions(t *testing.T) {
	earlier := goleak.IgnoreCurrent()
	for seed := range uint64(60) {
		rng := rand.New(rand.NewPCG(seed, 0))
		sc := scenarios.All()[seed%5]
		var opts stage.Options
		if seed%3 == 0 {
			opts.Exercise = sc.Exercises[0].ID
		}
		live := start(t, sc, opts)
		seen := []stage.Frame{frame(t, live)}
		for range 80 {
			if rng.IntN(5) > 0 || live.Act(randomAction(rng, seen[len(seen)-1])) != nil {
				if _, err := live.Next(); err != nil {
					t.Fatalf("seed %d: %v", seed, err)
				}
			}
			seen = append(seen[:live.Index()], frame(t, live))
		}
		opts.Actions = live.Actions()
		replay := start(t, sc, opts)
		for i, want := range seen {
			if got := until(t, replay, func(f stage.Frame) bool { return f.Index == i }); !reflect.DeepEqual(got, want) {
				t.Fatalf("seed %d, frame %d of %s with %v:\nwant %+v\ngot  %+v", seed, i, sc.Name, opts.Actions, want, got)
			}
		}
		live.Close()
		replay.Close()
	}
	goleak.VerifyNone(t, earlier)
}

func TestTheBoardWindowsWhatIsLong(t *testing.T) {
	f := until(t, start(t, parse(t, `title: t
steps:
  - {do: "XADD z {n}-0 n e{n}", times: 100}
  - {do: XGROUP CREATE z g 0}
  - {do: XREADGROUP GROUP g c COUNT 95 STREAMS z >}
  - {do: "SET k{n} v EX 60", times: 30}
  - wait: 15s`), stage.Options{}), toTheEnd)
	s := f.Board.Streams[0]
	g := s.Groups[0]
	if s.Length != 100 || len(s.Entries) != 8 || s.Entries[0].Name != "e93" || g.Passed != 3 || *g.Lag != 5 {
		t.Errorf("stream: %+v", s)
	}
	if want := (stage.Pending{ID: "1-0", Name: "e1", Owner: "c", Idle: 15 * time.Second, Deliveries: 1}); g.PendingCount != 95 || len(g.Pending) != 6 || g.Pending[0] != want {
		t.Errorf("group: %+v", g)
	}
	if b := f.Board; len(b.Keys) != 23 || b.MoreKeys != 7 || b.Keys[0].TTL != 45*time.Second {
		t.Errorf("keys: %+v and %d more", b.Keys, b.MoreKeys)
	}
}

func TestTheOutlineMarksFaultsAndFirstBadFates(t *testing.T) {
	outline, err := stage.Outline(t.Context(), builtIn(t, "pubsub-loss"), stage.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var marks []string
	for _, b := range outline {
		if mark := b.Mark + string(b.Fate); mark != "" {
			marks = append(marks, mark)
		}
	}
	if got, want := strings.Join(marks, " "), "fault question lost part fault"; got != want {
		t.Errorf("want %q, got %q", want, got)
	}
}

func FuzzConsole(f *testing.F) {
	for _, line := range []string{"XTRIM orders MAXLEN ~", "XCLAIM orders workers c 0 1-0 IDLE", "KEYS [z-a]", `SET "a\x00" 'b'`, "XADD orders NOMKSTREAM MINID = 0 * a b",
		"XREADGROUP GROUP workers c NOACK COUNT 1 STREAMS orders orders > 0", "LINSERT orders BEFORE a b", "SETRANGE k 536870911 x", "XPENDING orders workers IDLE 1 - + 1", `"" ""`} {
		f.Add(line)
	}
	sc := builtIn(f, "killed-worker")
	f.Fuzz(func(t *testing.T, line string) {
		run := start(t, sc, stage.Options{Exercise: "rescue"})
		if run.Act(step{"do": line, "as": "worker-2"}) == nil {
			frame(t, run)
		}
		act(t, run, step{"do": "PING"})
		if log := frame(t, run).Log; log[len(log)-1].Reply.String() != "PONG" {
			t.Errorf("after %q: %+v", line, log[len(log)-1])
		}
	})
}
