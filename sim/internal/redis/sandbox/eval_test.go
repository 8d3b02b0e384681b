package sandbox_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/acklab/acklab/sim/internal/redis/backend"
	"github.com/acklab/acklab/sim/internal/redis/embedded"
	"github.com/acklab/acklab/sim/internal/redis/resp"
	"github.com/acklab/acklab/sim/internal/redis/sandbox"
)

func TestAScriptsCommandsAreObserved(t *testing.T) {
	b := newBench(t)
	b.play(`
		b BLPOP l 0 => parked
		a EVAL "redis.call('rpush','l','x') return redis.call('LLEN','l')" 0 => 1; b [l, x]`)
	if want := []string{"a RPUSH l x: 1", "a LLEN l: 1", "b BLPOP l 0: [l, x]"}; !slices.Equal(b.observed, want) {
		t.Errorf("observed %q", b.observed)
	}
}

func TestLimitsApplyInAScript(t *testing.T) {
	newBench(t).play(`
		a EVAL "return redis.pcall('SET','k',string.rep('x',2^20+1))" 0 => (error) ERR acklab limit: an argument may have at most 1 MiB
		a EVAL "return redis.pcall('SETRANGE','k',2^27,'x')" 0 => (error) OOM acklab limit: a sandbox may hold ...
		a EVAL "return redis.pcall('SWAPDB',0,1)" 0 => (error) ERR SWAPDB is not available in acklab...`)
}

// costlyStore makes each command take time on a clock of its own, and pads the reply to GET.
type costlyStore struct {
	backend.Store
	cost    time.Duration
	padding string
	clock   time.Time
	calls   int
}

func (s *costlyStore) Do(now int64, args []string) (resp.Value, error) {
	s.clock = s.clock.Add(s.cost)
	if args[0] != "GET" {
		return s.Store.Do(now, args)
	}
	s.calls++
	// The padding of an integer is counted, but is not sent to the script's process.
	return resp.Value{Kind: resp.KindInt, Str: s.padding}, nil
}

func TestAnEndlessScriptIsStopped(t *testing.T) {
	const endless = `a EVAL "for i=1,1000 do redis.pcall('GET','k') end return 1" 0`
	for name, c := range map[string]struct {
		store costlyStore
		limit string
		calls int
	}{
		"on a distant server": {costlyStore{cost: 100 * time.Millisecond}, "the scripts of a command or transaction may take", 21},
		"by what it reads":    {costlyStore{padding: strings.Repeat("x", sandbox.MaxReply/32)}, "a command or transaction may read", 32},
	} {
		t.Run(name, func(t *testing.T) {
			c.store.Store = embedded.New()
			b := newBenchOn(t, &c.store)
			b.SetStopwatch(func() time.Time { return c.store.clock })
			b.play(endless + " => (error) ERR acklab limit: " + c.limit + "...")
			if c.store.calls != c.calls {
				t.Errorf("%d commands reached the store, want %d", c.store.calls, c.calls)
			}
			b.play(`a EVAL "return redis.call('LLEN','l')" 0 => 0`)
		})
	}
}

func TestATransactionsScriptsShareTheirTime(t *testing.T) {
	store := &costlyStore{Store: embedded.New(), cost: sandbox.MaxScriptTime * 3 / 4}
	b := newBenchOn(t, store)
	b.SetStopwatch(func() time.Time { return store.clock })
	b.play("a MULTI\n" + strings.Repeat(`a EVAL "return redis.call('LLEN','l')" 0`+"\n", 3) + "a EXEC => [0, 0, (error) ...")
}

func TestTheScriptUsedLongestAgoIsForgotten(t *testing.T) {
	for _, c := range []struct{ padding, fit int }{
		{0, sandbox.MaxScripts},
		{sandbox.MaxArgument - 100, sandbox.MaxScriptBytes / sandbox.MaxArgument},
	} {
		b := newBench(t)
		load := func(n int) string {
			reply, _ := b.conn("a").Do([]string{"SCRIPT", "LOAD", fmt.Sprint("return ", n, " --", strings.Repeat("x", c.padding))})
			return reply.Str
		}
		first, second := load(0), load(1)
		for n := 2; n < c.fit; n++ {
			load(n)
		}
		b.play("a EVALSHA " + first + " 0 => 0\na SCRIPT EXISTS " + second + " => [1]")
		load(c.fit)
		b.play("a SCRIPT EXISTS " + first + " " + second + " => [1, 0]")
	}
}
