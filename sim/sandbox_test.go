package sim_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/internal/redis/redistest"
	"github.com/acklab/acklab/sim/live"
	"github.com/acklab/acklab/sim/stage"
	"github.com/acklab/acklab/sim/testenv"
)

func openSandbox(t *testing.T, sc *sim.Scenario, backend *sim.Backend) *live.Playground {
	t.Helper()
	s, err := live.Open(t.Context(), sc, backend)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return s
}

// port serves sandboxes by password, and returns a way to connect to it.
func port(t *testing.T, sandboxes map[string]*live.Playground) (connect func(password string) *redis.Client) {
	t.Helper()
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	done := make(chan error)
	go func() {
		done <- live.ServeRESP(t.Context(), l, func(password string) *live.Playground { return sandboxes[password] })
	}()
	t.Cleanup(func() {
		if err := <-done; err != nil {
			t.Error(err)
		}
	})
	return func(password string) *redis.Client {
		c := redis.NewClient(&redis.Options{Addr: l.Addr().String(), Password: password, PoolSize: 1, MaxRetries: -1, ReadTimeout: time.Minute})
		t.Cleanup(func() { c.Close() })
		return c
	}
}

// await returns the first frame in which an actor is in a state.
func await(t *testing.T, s *live.Playground, actor, state string) stage.Frame {
	t.Helper()
	for {
		changed := s.Changed()
		f := frame(t, s)
		if slices.ContainsFunc(f.Actors, func(a stage.Actor) bool { return a.Name == actor && a.State == state }) {
			return f
		}
		select {
		case <-changed:
		case <-time.After(time.Minute):
			t.Fatalf("%s is never %s: %+v", actor, state, f.Actors)
		}
	}
}

func TestTheClockOfASandboxKeepsPaceUnlessPaused(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := openSandbox(t, builtIn(t, "killed-worker"), nil)
		act(t, s, step{"start": "worker-1"})
		synctest.Wait()
		changed := s.Changed()
		time.Sleep(time.Second)
		synctest.Wait()
		select {
		case <-changed:
		default:
			t.Error("the worker moves only when someone looks")
		}
		time.Sleep(1500 * time.Millisecond)
		if err := s.Pause(true); err != nil {
			t.Fatal(err)
		}
		time.Sleep(time.Hour)
		if idle := s.Idle(); idle != time.Hour {
			t.Errorf("idle for %v", idle)
		}
		f := frame(t, s)
		if f.Clock != 2500*time.Millisecond || !f.Paused || f.Board.Streams[0].Groups[0].PendingCount != 1 {
			t.Errorf("at %v: %+v", f.Clock, f.Board)
		}
		act(t, s, step{"wait": "10s"})
		if err := s.Pause(false); err != nil {
			t.Fatal(err)
		}
		time.Sleep(time.Second)
		if f = frame(t, s); f.Clock != 13500*time.Millisecond || f.Jobs[0].Messages[5].Fate != sim.Done {
			t.Errorf("at %v: %+v", f.Clock, f.Jobs)
		}
		if err := s.Act(step{"wait": "2h"}); err == nil || !strings.Contains(err.Error(), "at most 60m") {
			t.Errorf("a long wait: %v", err)
		}
	})
}

func TestASandboxGoesOnFromAFrame(t *testing.T) {
	s, err := live.OpenAt(t.Context(), builtIn(t, "killed-worker"), stage.Options{Exercise: "rescue"}, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	c := port(t, map[string]*live.Playground{"p": s})("p")
	claimed, err := c.XClaimJustID(t.Context(), &redis.XClaimArgs{Stream: "orders", Group: "workers", Consumer: "me", Messages: []string{"1700000000000-1"}}).Result()
	f := frame(t, s)
	if err != nil || len(claimed) != 1 || f.Board.Streams[0].Groups[0].Pending[1].Owner != "me" || len(f.Goal) != 3 {
		t.Errorf("claimed %v, error %v, frame %+v", claimed, err, f)
	}
	if err := s.Act(step{"kill": "worker-2"}); err == nil {
		t.Error("the exercise's limits are gone")
	}
}

func TestFaultsReachARealClient(t *testing.T) {
	testenv.Long(t)
	onEveryBackend(t, func(t *testing.T, backend *sim.Backend) {
		ctx, s := t.Context(), openSandbox(t, nil, backend)
		c := port(t, map[string]*live.Playground{"p": s})("p")
		for _, fault := range []struct{ what, want string }{{"request", "0"}, {"reply", "1"}} {
			c.Set(ctx, "n", 0, 0)
			act(t, s, step{"drop": "client-1", "what": fault.what})
			if err := c.Incr(ctx, "n").Err(); !errors.Is(err, io.EOF) {
				t.Errorf("a lost %s: got %v", fault.what, err)
			}
			if got := c.Get(ctx, "n").Val(); got != fault.want {
				t.Errorf("after a lost %s, n is %q", fault.what, got)
			}
		}

		c.XGroupCreateMkStream(ctx, "s", "g", "0")
		read := make(chan error)
		go func() {
			read <- c.XReadGroup(ctx, &redis.XReadGroupArgs{Group: "g", Consumer: "w", Streams: []string{"s", ">"}}).Err()
		}()
		if a := await(t, s, "client-1", "blocked").Actors[1]; !a.Outside || a.Alias != "w" {
			t.Errorf("got %+v", a)
		}
		if err := s.Act(step{"stall": "client-1", "for": "1s"}); err == nil {
			t.Error("a process outside was said to be stalled")
		}
		act(t, s, step{"kill": "client-1"})
		if err := <-read; !errors.Is(err, io.EOF) {
			t.Errorf("a killed reader got %v", err)
		}
		act(t, s, step{"do": "XADD s * a 1"})
		if g := frame(t, s).Board.Streams[0].Groups[0]; g.PendingCount != 0 {
			t.Errorf("the killed reader was still served: %+v", g)
		}
		if err := c.BLPop(ctx, time.Second, "none").Err(); !errors.Is(err, redis.Nil) {
			t.Errorf("a timeout: got %v", err)
		}
	})
}

func TestSandboxesAreSealedFromEachOther(t *testing.T) {
	onEveryBackend(t, func(t *testing.T, backend *sim.Backend) {
		ctx := t.Context()
		connect := port(t, map[string]*live.Playground{"a": openSandbox(t, nil, backend), "b": openSandbox(t, nil, backend)})
		a, b := connect("a"), connect("b")
		for _, password := range []string{"", "A", "wrong"} {
			if err := connect(password).Get(ctx, "k").Err(); err == nil || errors.Is(err, redis.Nil) {
				t.Errorf("the password %q opened a sandbox", password)
			}
		}
		a.Set(ctx, "secret", "v", 0)
		a.XAdd(ctx, &redis.XAddArgs{Stream: "s", Values: []string{"a", "1"}})
		spy, own := b.PSubscribe(ctx, "*"), a.Subscribe(ctx, "news")
		defer spy.Close()
		defer own.Close()
		for _, sub := range []*redis.PubSub{spy, own} {
			if _, err := sub.Receive(ctx); err != nil {
				t.Fatal(err)
			}
		}
		if n := a.Publish(ctx, "news", "private").Val(); n != 1 {
			t.Errorf("PUBLISH reached %d", n)
		}
		for line, want := range map[string]string{
			"KEYS *": "[]", "SCAN 0": "[0 []]", "DBSIZE": "0", "RANDOMKEY": "<nil>", "GET secret": "<nil>", "GET ../secret": "<nil>", "EXISTS s secret": "0",
			"XREAD STREAMS s 0": "<nil>", "DEL secret": "0", "PUBSUB CHANNELS": "[]", "EVAL return(redis.call('KEYS','*')) 0": "[]",
			"EVAL return(redis.call('GET','secret')) 0": "<nil>", "FLUSHALL": "OK", "EVAL return(redis.call('FLUSHDB')) 0": "OK",
			"CONFIG GET dir requirepass": "map[]",
		} {
			got, err := send(ctx, b, line)
			if fmt.Sprint(got) != want || err != nil && !errors.Is(err, redis.Nil) {
				t.Errorf("%s: want %s, got %v, %v", line, want, got, err)
			}
		}
		for _, line := range []string{"SELECT 1", "SWAPDB 0 1", "MONITOR", "CONFIG SET timeout 0", "SORT s BY *", "CLIENT KILL TYPE normal", "COPY x y DB 1"} {
			if _, err := send(ctx, b, line); err == nil || errors.Is(err, redis.Nil) {
				t.Errorf("%s was not refused", line)
			}
		}
		b.Publish(ctx, "own", "first")
		if m, err := spy.ReceiveMessage(ctx); err != nil || m.Payload != "first" || a.Get(ctx, "secret").Val() != "v" {
			t.Errorf("the other sandbox's first message is %v, %v", m, err)
		}
	})
}

func send(ctx context.Context, c *redis.Client, line string) (any, error) {
	var args []any
	for word := range strings.FieldsSeq(line) {
		args = append(args, word)
	}
	return c.Do(ctx, args...).Result()
}

func TestOneConnectionTooManyIsToldTheLimit(t *testing.T) {
	connect := port(t, map[string]*live.Playground{"p": openSandbox(t, nil, nil)})
	first := connect("p")
	first.Set(t.Context(), "k", "v", 0)
	for n := 2; n <= 256; n++ {
		if err := connect("p").Ping(t.Context()).Err(); err != nil {
			t.Fatalf("connection %d: %v", n, err)
		}
	}
	if err := connect("p").Ping(t.Context()).Err(); err == nil || !strings.Contains(err.Error(), "limit of 256 connections") {
		t.Errorf("got %v", err)
	}
	if got := first.Get(t.Context(), "k").Val(); got != "v" {
		t.Errorf("the first connection gets %q", got)
	}
}

func TestASandboxIsRebuiltAfterAnOutage(t *testing.T) {
	redistest.Each(t, func(t *testing.T, server redistest.Server) {
		ctx, proxy := t.Context(), server.Proxy(t)
		s := openSandbox(t, builtIn(t, "killed-worker"), dial(t, proxy.URL))
		c := port(t, map[string]*live.Playground{"p": s})("p")
		act(t, s, step{"start": "worker-1"})
		act(t, s, step{"wait": "1500ms"})
		c.XReadGroup(ctx, &redis.XReadGroupArgs{Group: "workers", Consumer: "me", Streams: []string{"orders", ">"}, Count: 1})
		c.Set(ctx, "k", "v", time.Minute)
		if err := s.Pause(true); err != nil {
			t.Fatal(err)
		}
		want := frame(t, s)

		proxy.Cut()
		if err := c.Del(ctx, "k").Err(); err == nil {
			t.Error("a command was confirmed with Redis away")
		}
		if _, err := s.Frame(); !errors.Is(err, sim.ErrUnavailable) {
			t.Errorf("got %v", err)
		}
		if err := c.Ping(ctx).Err(); err == nil || !strings.Contains(err.Error(), proxy.Addr) {
			t.Errorf("a new connection is told %v", err)
		}
		proxy.Restore()
		if got := frame(t, s); got.Clock != want.Clock || !reflect.DeepEqual(got.Board, want.Board) || !reflect.DeepEqual(got.Jobs, want.Jobs) {
			t.Errorf("want %+v\ngot  %+v", want.Board, got.Board)
		}
		if got := c.Get(ctx, "k").Val(); got != "v" {
			t.Errorf("k is %q", got)
		}
	})
}

func TestASandboxOutlivesItsJournal(t *testing.T) {
	server := redistest.Redis88(t)
	proxy := server.Proxy(t)
	s := openSandbox(t, nil, dial(t, proxy.URL))
	c := port(t, map[string]*live.Playground{"p": s})("p")
	large := strings.Repeat("x", 1<<20)
	for range 65 {
		if got := c.Echo(t.Context(), large).Val(); got != large {
			t.Fatalf("ECHO returned %d bytes", len(got))
		}
	}
	if log := frame(t, s).Log; len(log[0].Command) > 300 || len(log[0].Reply.String()) > 300 {
		t.Error("the log keeps whole commands")
	}
	proxy.Cut()
	c.Get(t.Context(), "k")
	proxy.Restore()
	if _, err := s.Frame(); err == nil || !strings.Contains(err.Error(), "64 MiB") {
		t.Errorf("got %v", err)
	}
}

func TestTheConsoleSaysWhatAReplyMeans(t *testing.T) {
	s := openSandbox(t, nil, nil)
	if err := s.Pause(true); err != nil {
		t.Fatal(err)
	}
	for _, c := range [][2]string{
		{"XADDD s * a 1", `Did you mean "XADD"?`},
		{"XADD s 1-0 a 1", "s now holds 1 entry"},
		{"XADD s 1-0 a 1", "s has reached 1-0"},
		{"XADD s 2-0 a 1", "2 entries"},
		{"XADD s 3-0 a 1", "3 entries"},
		{"XRANGE s – +", "a long dash"},
		{"XLEN", "It takes: XLEN key"},
		{"XREAD STREAMS s $", "without BLOCK it never finds anything"},
		{"XREADGROUP GROUP g c STREAMS s >", "XGROUP CREATE key group 0 MKSTREAM"},
		{"XGROUP CREATE s g $", "after 3-0: 0 of the 3 entries there now"},
		{"XGROUP SETID s g 0", "3 of the 3 entries"},
		{"XREADGROUP GROUP g worker-2 STREAMS s >", "3 entries delivered, and pending on worker-2 until XACK."},
		{"xreadgroup group g worker-1 streams s >", "nil: no entry is new to this group; 3 are pending on worker-2."},
		{"XREADGROUP GROUP g worker-1 STREAMS s 0", "pending on worker-1 after it, and nothing is"},
		{"XAUTOCLAIM s g worker-1 60000 0", "idle for 60000 ms; 3 are pending on worker-2."},
		{"XAUTOCLAIM s g worker-1 0 0 COUNT 1", "1 entry now pending on worker-1, with the delivery count raised by one; start at 2-0 to scan on."},
		{"XACK s g 9-0", "nothing changed; 3 are pending in the group."},
		{"XACK s g 1-0 2-0", "2 entries left the pending list, but not the stream; 1 is pending on worker-2."},
		{"XTRIM s MAXLEN ~ 1", "only whole nodes"},
		{"XTRIM s MAXLEN 0", "3 entries removed; s now holds 0."},
		{"XREADGROUP GROUP g worker-2 STREAMS s 0", "1 has no fields"},
		{"XAUTOCLAIM s g worker-1 0 0", "1 deleted entry was dropped from the pending list"},
		{"PUBLISH news hi", "nobody is subscribed"},
		{"SET s 1 NX", "NX left it"},
		{"MULTI", "queued"},
		{"INCR s", "Nothing has run yet"},
		{"EXEC", "rolls nothing back"},
		{"BLPOP q 0", "BLPOP waits"},
	} {
		act(t, s, step{"do": c[0]})
		log := frame(t, s).Log
		if got := log[len(log)-1].Meaning; !strings.Contains(got, c[1]) {
			t.Errorf("%s: want %q in %q", c[0], c[1], got)
		}
	}
}
