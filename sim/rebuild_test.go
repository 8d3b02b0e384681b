package sim_test

import (
	"context"
	cryptorand "crypto/rand"
	"errors"
	"math/rand/v2"
	"reflect"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/acklab/acklab/scenarios"
	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/internal/jail"
	"github.com/acklab/acklab/sim/internal/redis/lua"
	"github.com/acklab/acklab/sim/internal/redis/redistest"
	"github.com/acklab/acklab/sim/internal/redis/resp"
	"github.com/acklab/acklab/sim/live"
	"github.com/acklab/acklab/sim/share"
	"github.com/acklab/acklab/sim/stage"
	"github.com/acklab/acklab/sim/testenv"
)

const increment = `EVAL "return redis.call('INCR','n')" 0`

// impatient returns the context of a visitor who gives up at once on a busy pool.
func impatient(t *testing.T) context.Context {
	return jail.WithPatience(share.With(t.Context(), t.Name(), nil), 0)
}

// occupyLua keeps the Lua pool busy for ctx's visitor, until the result is called.
func occupyLua(ctx context.Context, t *testing.T) (free func()) {
	running, done := make(chan struct{}), make(chan struct{})
	var job sync.WaitGroup
	job.Go(func() {
		_, _ = lua.Run(ctx, "return redis.call('PING')", nil, nil, func([]string) resp.Value {
			close(running)
			<-done
			return resp.OK
		})
	})
	<-running
	free = sync.OnceFunc(func() {
		close(done)
		job.Wait()
	})
	t.Cleanup(free)
	return free
}

func openFor(ctx context.Context, t *testing.T, sc *sim.Scenario) *live.Playground {
	t.Helper()
	s, err := live.Open(ctx, sc, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return s
}

// typed sends a command from the console, and returns its reply.
func typed(t *testing.T, s *live.Playground, command string) string {
	t.Helper()
	act(t, s, step{"do": command})
	log := frame(t, s).Log
	return log[len(log)-1].Reply.CLI()
}

func TestScriptsComeBackAsTheyFirstRanWhileThePoolIsBusy(t *testing.T) {
	ctx := impatient(t)
	s := openFor(ctx, t, nil)
	for range 3 {
		typed(t, s, increment)
	}
	free := occupyLua(ctx, t)
	for _, command := range []string{increment, `EVAL "return redis.call('INCRBY','n',10)" 0`} {
		if got := typed(t, s, command); !strings.Contains(got, "too many scripts") {
			t.Fatalf("with the pool busy, got %s", got)
		}
	}
	s.Rest()
	if got := typed(t, s, "GET n"); got != `"3"` {
		t.Errorf("rebuilt while the pool is busy, n is %s", got)
	}
	if _, err := s.Save(ctx); !errors.Is(err, sim.ErrBusy) {
		t.Errorf("saved while the pool is busy: %v", err)
	}
	free()
	s.Rest()
	if got := typed(t, s, "GET n"); got != `"3"` {
		t.Errorf("rebuilt once the pool is free, n is %s", got)
	}
	file, err := s.Save(ctx)
	if err != nil || strings.Count(string(file), "EVAL") != 3 {
		t.Errorf("saved as %s, %v", file, err)
	}
}

func TestATransactionThatLostAScriptComesBackButCannotBeSaved(t *testing.T) {
	ctx := impatient(t)
	s := openFor(ctx, t, nil)
	free := occupyLua(ctx, t)
	for _, command := range []string{"MULTI", "INCR n", increment, "EXEC"} {
		typed(t, s, command)
	}
	free()
	s.Rest()
	if got := typed(t, s, "GET n"); got != `"1"` {
		t.Errorf("n is %s", got)
	}
	if actions, err := s.Actions(); actions != nil || err == nil || !strings.Contains(err.Error(), "would not play the same way") {
		t.Errorf("got %v, %v", actions, err)
	}
}

func TestAScriptStoppedByTheClockComesBackWhereItStopped(t *testing.T) {
	testenv.Long(t)
	const endless = `EVAL "while true do redis.call('INCR','n') string.rep('x',2^20):upper() end" 0`
	s := openSandbox(t, nil, nil)
	if got := typed(t, s, endless); !strings.Contains(got, "may compute for at most") {
		t.Fatalf("got %s", got)
	}
	want := typed(t, s, "GET n")
	for range 3 {
		s.Rest()
		if got := typed(t, s, "GET n"); got != want {
			t.Errorf("n was %s, and is %s", want, got)
		}
	}
	if file, err := s.Save(t.Context()); err == nil || !strings.Contains(err.Error(), "stopped part way") {
		t.Errorf("saved as %s, %v", file, err)
	}
	run := start(t, builtIn(t, "killed-worker"), stage.Options{})
	if err := run.Act(step{"do": endless}); err == nil || !strings.Contains(err.Error(), "after it had changed data") {
		t.Errorf("a run, which has no journal, got %v", err)
	}
}

const scripted = `
title: A script
steps:
  - do: ` + increment + `
  - reset: Again
  - do: ` + increment + `
  - do: ` + increment

func TestABusyPoolEndsARunAndSparesASandboxForkedFromIt(t *testing.T) {
	ctx, sc := impatient(t), parse(t, scripted)
	s, err := live.OpenAt(ctx, sc, stage.Options{}, 100)
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	occupyLua(ctx, t)
	s.Rest()
	if got := typed(t, s, "GET n"); got != `"2"` {
		t.Errorf("n is %s", got)
	}
	_, outlined := stage.Outline(ctx, sc, stage.Options{})
	failures, checked := sim.Check(ctx, sc, nil)
	_, opened := live.OpenAt(ctx, sc, stage.Options{}, 100)
	for what, err := range map[string]error{"Outline": outlined, "Check": checked, "OpenAt": opened} {
		if !errors.Is(err, sim.ErrBusy) {
			t.Errorf("%s: got %v", what, err)
		}
	}
	if failures != nil {
		t.Errorf("the scenario is blamed: %v", failures)
	}
}

func TestABusyPoolIsNoVerdictOnAProgramThatUsesLua(t *testing.T) {
	ctx, sc := impatient(t), parse(t, `
title: Lua in a worker
queue: orders
jobs: {email: {takes: 1s}}
programs:
  worker: |
    work(r.eval("return redis.call('LPOP','orders')", 0))
actors: {worker: {program: worker, job: email}}
steps: [{do: RPUSH orders a}, {start: worker}, {wait: 2s}]`)
	occupyLua(ctx, t)
	if report, err := sim.Explore(ctx, sc, sim.ExploreOptions{}); report != nil || !errors.Is(err, sim.ErrBusy) {
		t.Errorf("Explore: got %v, %v", report, err)
	}
	edit := sim.Workers{Program: "worker", Source: sc.Programs[0].Source + "\n# mine"}
	if _, err := stage.Outline(ctx, sc, stage.Options{Workers: edit}); !errors.Is(err, sim.ErrBusy) {
		t.Errorf("the replay of an edit: got %v", err)
	}
}

func TestAProgramThatSpinsOnAnExpiringKeyComesBackTheSame(t *testing.T) {
	sc := parse(t, `
title: A lock
programs:
  waiter: |
    while r.exists("lock"):
        pass
    r.xadd("done", {"a": "1"})
actors: {waiter: {program: waiter}}
steps: [{start: waiter}]`)
	synctest.Test(t, func(t *testing.T) {
		s := openSandbox(t, sc, nil)
		typed(t, s, "SET lock 1 PX 250")
		act(t, s, step{"start": "waiter"})
		for range 15 {
			time.Sleep(100 * time.Millisecond)
			frame(t, s)
		}
		want := frame(t, s).Board
		s.Rest()
		if got := frame(t, s).Board; len(want.Streams) != 1 || !reflect.DeepEqual(got, want) {
			t.Errorf("want %+v\ngot  %+v", want, got)
		}
	})
}

// The check of a rebuild must never take a sound sandbox for a lost one.
func TestAnySandboxComesBackTheSame(t *testing.T) {
	for seed, sc := range scenarios.All() {
		// A child process cannot be used on the test's own clock.
		if usesLua := strings.Contains(strings.ToLower(source(t, sc.Name)), "eval"); usesLua {
			continue
		}
		synctest.Test(t, func(t *testing.T) {
			rng, s := rand.New(rand.NewPCG(uint64(seed), 0)), openSandbox(t, sc, nil)
			for n := range 40 {
				_ = s.Act(randomAction(rng, frame(t, s))) // some cannot be taken
				for range rng.IntN(4) {
					time.Sleep(time.Duration(rng.IntN(1500)) * time.Millisecond)
					frame(t, s)
				}
				if n%10 == 9 {
					want := frame(t, s)
					s.Rest()
					got, err := s.Frame()
					if err != nil || !reflect.DeepEqual([]any{got.Clock, got.Board, got.Jobs, got.Actors}, []any{want.Clock, want.Board, want.Jobs, want.Actors}) {
						t.Fatalf("%s, after %d actions: %v\nwant %+v\ngot  %+v", sc.Name, n+1, err, want, got)
					}
				}
			}
		})
	}
}

func TestIdempotentEntriesKeepTheirIDsAndTheFirstReconnectWorksAfterARestart(t *testing.T) {
	server := redistest.Redis88(t)
	ctx, proxy, key := t.Context(), server.Proxy(t), cryptorand.Text()
	s := openSandbox(t, nil, dial(t, proxy.URL))
	if err := s.Pause(true); err != nil {
		t.Fatal(err)
	}
	connect := port(t, map[string]*live.Playground{"p": s})
	c := connect("p")
	add := func(c *redis.Client, message string) string {
		id, err := c.Do(ctx, "XADD", key, "IDMP", "shop", message, "*", "order", message).Text()
		if err != nil {
			t.Fatal(err)
		}
		return id
	}
	first, second := add(c, "a"), add(c, "b")
	c.XGroupCreate(ctx, key, "g", "0")
	c.XReadGroup(ctx, &redis.XReadGroupArgs{Group: "g", Consumer: "me", Streams: []string{key, ">"}, Block: -1})
	if acked := c.XAck(ctx, key, "g", first).Val(); acked != 1 {
		t.Fatalf("XACK gave %d", acked)
	}

	// To the sandbox, a restart is the loss of its connections and of its keys.
	direct := server.Client(t)
	prefix, _, _ := strings.Cut(direct.Keys(ctx, "acklab:*:data:"+key).Val()[0], "data:")
	direct.Del(ctx, direct.Keys(ctx, prefix+"*").Val()...)
	proxy.Cut()
	proxy.Restore()

	c = connect("p")
	if pending, err := c.XPending(ctx, key, "g").Result(); err != nil || pending.Count != 1 || pending.Lower != second {
		t.Fatalf("want only %s pending, got %+v, %v", second, pending, err)
	}
	if again := add(c, "a"); again != first {
		t.Errorf("a retry of %s became %s", first, again)
	}
}
