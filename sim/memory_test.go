package sim_test

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/live"
	"github.com/acklab/acklab/sim/share"
	"github.com/acklab/acklab/sim/stage"
	"github.com/acklab/acklab/sim/testenv"
)

const mebibyte = 1 << 20

func liveHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func large(n, size int) string { return fmt.Sprint(n, strings.Repeat("x", size)) }

func TestATrimmedQueueIsRefusedOnceItsMessagesFillTheLedger(t *testing.T) {
	s := openSandbox(t, builtIn(t, "killed-worker"), nil)
	c := port(t, map[string]*live.Playground{"p": s})("p")
	add := func(key string, n int) error {
		return c.XAdd(t.Context(), &redis.XAddArgs{Stream: key, MaxLen: 2, Values: []string{"order", large(n, mebibyte-10)}}).Err()
	}
	for n := range 32 {
		if err := add("orders", n); err != nil {
			t.Fatalf("message %d: %v", n, err)
		}
	}
	if err := add("orders", 32); err == nil || !strings.Contains(err.Error(), "at most 32 MiB of them") {
		t.Errorf("got %v", err)
	}
	if err := add("another", 0); err != nil {
		t.Errorf("a key that is no queue: %v", err)
	}
}

// Each workload tries to keep memory in another place. The budget must know of all that it keeps.
func TestTheBudgetCountsAllThatASandboxKeeps(t *testing.T) {
	testenv.Long(t)
	repeated := func(count int, word func(int) string, head ...any) []any {
		for i := range count {
			head = append(head, word(i))
		}
		return head
	}
	number, same := func(i int) string { return fmt.Sprint(i) }, func(int) string { return "k" }
	for name, workload := range map[string]struct {
		rounds   int
		commands func(n int) [][]any
	}{
		"a trimmed queue": {100, func(n int) [][]any { return [][]any{{"XADD", "orders", "MAXLEN", 2, "*", "order", large(n, 100_000)}} }},
		"tiny messages":   {10_000, func(n int) [][]any { return [][]any{{"XADD", "orders", "*", "order", n}} }},
		"many fields":     {20, func(int) [][]any { return [][]any{repeated(10_000, number, "XADD", "s", "*")} }},
		"a large hash":    {1, func(int) [][]any { return [][]any{repeated(200_000, number, "HSET", "h")} }},
		"a large reply": {20, func(n int) [][]any {
			return [][]any{{"SET", "k", large(n, 100_000)}, {"SET", "tiny", "v"}, repeated(50, same, "MGET", "tiny")}
		}},
		"a script's leavings": {30, func(n int) [][]any {
			const source = "local v = ARGV[1]..string.rep('x',500000) redis.call('PUBLISH',ARGV[1],v) redis.call('RPUSH','l',v) return #redis.call('LPOP','l')"
			return [][]any{{"EVAL", source, 0, n}}
		}},
		"deleted entries": {100, func(int) [][]any {
			const source = "for i=1,100 do local id = redis.call('XADD','s','*','a','') if i ~= 50 then redis.call('XDEL','s',id) end end"
			return [][]any{{"EVAL", source, 0}}
		}},
		"an open transaction": {10, func(n int) [][]any {
			if n == 0 {
				return [][]any{{"MULTI"}}
			}
			return [][]any{repeated(20_000, number, "DEL")}
		}},
	} {
		t.Run(name, func(t *testing.T) {
			ctx, budget := t.Context(), share.NewBudget(1<<30)
			s := openFor(share.With(ctx, "greedy", budget), t, builtIn(t, "killed-worker"))
			c := port(t, map[string]*live.Playground{"p": s})("p")
			before := liveHeap()
			for n := range workload.rounds {
				for _, command := range workload.commands(n) {
					if err := c.Do(ctx, command...).Err(); err != nil && !errors.Is(err, redis.Nil) {
						t.Fatal(err)
					}
				}
			}
			frame(t, s)
			kept := liveHeap() - before
			if t.Logf("kept %d KiB, counted %d KiB", kept>>10, budget.Used()>>10); kept > budget.Used()/8*9 {
				t.Error("it keeps more than is counted")
			}
		})
	}
}

// fill writes to a sandbox until it is refused, and returns how many keys it took.
func fill(t *testing.T, s *live.Playground) (keys int) {
	t.Helper()
	for ; keys < 1000; keys++ {
		if reply := typed(t, s, fmt.Sprintf("SETRANGE key-%d 100000 x", keys)); strings.Contains(reply, "share of the server's memory") {
			return keys
		}
	}
	t.Fatal("nothing was refused")
	return 0
}

func TestAGreedyVisitorIsRefusedAndThenMakesRoom(t *testing.T) {
	const limit = 16 * mebibyte
	budget := share.NewBudget(limit)
	greedyCtx := share.With(t.Context(), "greedy", budget)
	greedy := openFor(greedyCtx, t, nil)
	keys := fill(t, greedy)
	if used := budget.Used(); used > limit/4*3+mebibyte/4 || used < limit/2 {
		t.Errorf("one visitor has %d of %d bytes", used, limit)
	}
	second := openFor(greedyCtx, t, nil)
	if more := fill(t, second); more > 1 {
		t.Errorf("a second sandbox took %d more keys", more)
	}
	second.Close()

	// A sandbox that has all of its share comes back from a rest, without what was refused.
	for range 200 {
		typed(t, greedy, "SETRANGE refused 100000 x")
	}
	greedy.Rest()
	if got, want := typed(t, greedy, "DBSIZE"), fmt.Sprint("(integer) ", keys); got != want {
		t.Errorf("got %s, want %s", got, want)
	}

	// Between them, two others take what is left and then the greedy one's share.
	evicted := greedy.Changed()
	var others []*live.Playground
	for _, name := range []string{"ann", "bob"} {
		s := openFor(share.With(t.Context(), name, budget), t, nil)
		if got := typed(t, s, "SETRANGE k 1000000 x"); got != "(integer) 1000001" {
			t.Errorf("%s got %s", name, got)
		}
		others = append(others, s)
	}
	<-evicted
	if _, err := greedy.Frame(); !errors.Is(err, sim.ErrBusy) {
		t.Errorf("the evicted sandbox gives %v", err)
	}
	for _, s := range others {
		s.Close()
	}
	if got, want := typed(t, greedy, "DBSIZE"), fmt.Sprint("(integer) ", keys); got != want {
		t.Errorf("with room again got %s, want %s", got, want)
	}
	if greedy.Close(); budget.Used() != 0 {
		t.Errorf("%d bytes are still counted", budget.Used())
	}
}

func TestARunThatFindsNoMemoryFailsAndNeverChanges(t *testing.T) {
	budget, sc := share.NewBudget(16*mebibyte), builtIn(t, "killed-worker")
	for name, commands := range map[string][]string{
		"data":           {"SETRANGE k 10000000 x"},
		"a repeated key": {"SETRANGE k 1000000 x", "MGET" + strings.Repeat(" k", 100)},
		"a transaction":  {"SETRANGE k 1000000 x", "MULTI", "GET k", "GET k", "GET k", "GET k", "GET k", "GET k", "GET k", "EXEC"},
	} {
		var opts stage.Options
		for _, command := range commands {
			opts.Actions = append(opts.Actions, stage.Action{At: 1 << 30, Step: step{"do": command}})
		}
		if _, err := stage.Outline(share.With(t.Context(), "greedy", budget), sc, opts); !errors.Is(err, sim.ErrBusy) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	if budget.Used() != 0 {
		t.Errorf("%d bytes are still counted", budget.Used())
	}
}
