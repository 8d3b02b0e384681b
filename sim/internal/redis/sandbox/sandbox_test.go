package sandbox_test

import (
	"errors"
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

// bench is a sandbox on the embedded backend that plays transcripts.
type bench struct {
	*sandbox.Sandbox
	t        *testing.T
	conns    map[string]*sandbox.Conn
	observed []string
}

func newBench(t *testing.T) *bench { return newBenchOn(t, embedded.New()) }

func newBenchOn(t *testing.T, store backend.Store) *bench {
	b := &bench{t: t, conns: map[string]*sandbox.Conn{}}
	b.Sandbox = sandbox.New(store, sandbox.DefaultEpoch, func(c *sandbox.Conn, args []string, reply resp.Value) {
		b.observed = append(b.observed, fmt.Sprintf("%s %s: %s", c.Name, resp.Join(args), reply))
	})
	t.Cleanup(func() { b.Close() })
	return b
}

func (b *bench) conn(name string) *sandbox.Conn {
	if b.conns[name] == nil {
		b.conns[name] = b.Connect(name)
	}
	return b.conns[name]
}

// play runs lines of the form "WHO COMMAND => RESULT". Besides a connection, WHO
// may be wait, redis, close, inbox or deadline. The result is the reply and then, after
// semicolons, whoever was woken. One that ends in ... need only start that way.
func (b *bench) play(transcript string) {
	b.t.Helper()
	for line := range strings.Lines(strings.TrimSpace(transcript)) {
		action, want, checked := strings.Cut(strings.TrimSpace(line), " =>")
		args, err := resp.Split(action)
		if err != nil {
			b.t.Fatal(err)
		}
		results := b.act(args[0], args[1:])
		for _, w := range b.Woken() {
			results = append(results, fmt.Sprint(w.Conn.Name, " ", w.Reply))
		}
		got := strings.Join(results, "; ")
		want, partial := strings.CutSuffix(strings.TrimSpace(want), "...")
		if checked && got != want && (!partial || !strings.HasPrefix(got, want)) || !checked && strings.Contains(got, "(error)") {
			b.t.Fatalf("%s\n  want %s\n  got  %s", action, want, got)
		}
	}
}

func (b *bench) act(who string, args []string) []string {
	switch who {
	case "wait":
		d, _ := time.ParseDuration(args[0])
		b.Advance(b.Now() + d.Milliseconds())
	case "redis":
		return b.fail(sandbox.Failure(args[0]), args[1:])
	case "close":
		b.conn(args[0]).Close()
	case "inbox":
		return []string{resp.Array(b.conn(args[0]).Inbox()...).String()}
	case "deadline":
		if at, ok := b.NextDeadline(); ok {
			return []string{fmt.Sprint(at - b.Now())}
		}
	default:
		reply, parked := b.conn(who).Do(args)
		if parked {
			return []string{"parked"}
		}
		return []string{reply.String()}
	}
	return nil
}

func TestTranscripts(t *testing.T) {
	for name, transcript := range map[string]string{
		"the clock is virtual": `
			a XADD s * f v => 1700000000000-0
			wait 1500ms
			a xadd s * f v => 1700000001500-0
			a TIME => [1700000001, 500000]`,
		"waiters are served in arrival order": `
			b BLPOP l 0 => parked
			c BRPOP m l 0 => parked
			d BLPOP l 0 => parked
			b PING => (error) ERR this connection is still waiting for the reply to BLPOP
			a RPUSH l 1 2 => 2; b [l, 1]; c [l, 2]
			close d
			a RPUSH l 3 => 1`,
		"a served move wakes the next waiter": `
			c BLPOP done 0 => parked
			b BLMOVE todo done LEFT LEFT 0 => parked
			a RPUSH todo x => 1; b x; c [done, x]`,
		"timeouts come in time order": `
			a BLPOP l 1.1 => parked
			b XREAD BLOCK 500 STREAMS s $ => parked
			c BZPOPMIN z 0 => parked
			d XREAD BLOCK 500 STREAMS s $ => parked
			deadline => 500
			wait 499ms =>
			wait 601ms => b null; d null; a null
			deadline =>`,
		"a dollar is resolved when parked": `
			a XADD s 5 f v
			b XREAD BLOCK 0 STREAMS s $ => parked
			a DEL s => 1
			a XADD s 4 f v => 4-0
			a XADD s 6 f v => 6-0; b [[s, [[6-0, [f, v]]]]]`,
		"a parked CLAIM wakes when an entry is due": `
			a XGROUP CREATE s g 0 MKSTREAM
			a XADD s 1 f v
			a XADD s 2 f v
			a XREADGROUP GROUP g a COUNT 1 STREAMS s >
			wait 100ms
			a XREADGROUP GROUP g a COUNT 1 STREAMS s >
			b XREADGROUP GROUP g b BLOCK 1000 CLAIM 1000 STREAMS s > => parked
			deadline => 900
			a XDEL s 1 => 1
			wait 999ms =>
			wait 1ms => b [[s, [[2-0, [f, v], 1000, 1]]]]
			b XREADGROUP GROUP g b BLOCK 0 CLAIM 1000 STREAMS s > => parked
			a XNACK s g FAIL IDS 1 2 => 1; b [[s, [[2-0, ...`,
		"expiry wakes a group's reader": `
			a XGROUP CREATE s g 0 MKSTREAM
			a EXPIRE s 2
			b XREADGROUP GROUP g b BLOCK 5000 STREAMS s > => parked
			deadline => 2000
			wait 1h => b (error) NOGROUP ...`,
		"keys expire on the virtual clock": `
			a SET k v EX 10
			a COPY k copy
			a SETEX kept 10 v
			a SET kept w
			a PSETEX old 20000 v
			a RENAME old new
			wait 9499ms
			a TTL k => 1
			wait 500ms
			a PTTL copy => 1
			a WATCH k
			wait 1ms
			a KEYS * => [kept, new]
			a MULTI
			a EXEC => null
			a GETEX new PX 5 => v
			wait 5ms
			a EXISTS k copy new => 0`,
		"nobody is woken in the middle of a transaction": `
			b BLPOP l 0 => parked
			a MULTI
			a RPUSH l x y
			a LPOP l
			a BLPOP m 0
			a EXEC => [2, x, null]; b [l, y]`,
		"a duplicate XADD does not spoil a WATCH": `
			a XADD s IDMP p m * f v
			b WATCH s
			a XADD s IDMP p m * f v
			b MULTI
			b EXEC => []`,
		"a closed connection leaves nothing behind": `
			a MULTI
			a SET k v
			b SUBSCRIBE news
			close a
			close b
			close b
			a EXEC => (error) ERR the connection is closed
			c EXISTS k => 0
			c PUBLISH news x => 0`,
		"pushes wait in the inbox": `
			b SUBSCRIBE news sport => [subscribe, news, 1]
			b PSUBSCRIBE n* => [psubscribe, n*, 3]
			a PUBLISH news x => 2
			inbox b => [[subscribe, sport, 2], [message, news, x], [pmessage, n*, news, x]]
			a PUBSUB CHANNELS => [news, sport]
			a PUBSUB CHANNELS s* => [sport]
			a PUBSUB NUMPAT => 1
			b UNSUBSCRIBE => [unsubscribe, news, 2]
			a PUBLISH sport x => 0`,
		"unordered replies are sorted": `
			a HSET h b 1 a 2
			a SADD e 10 9 x
			a HGETALL h => [a, 2, b, 1]
			a HVALS h => [2, 1]
			a SMEMBERS e => [10, 9, x]
			a SCAN 0 => [0, [e, h]]
			a SCAN 0 TYPE HASH => [0, [h]]
			a SCAN 0 MATCH e => [0, [e]]
			a DBSIZE => 2`,
		"a key's memory is what it counts for": `
			a RPUSH l abc de
			a MEMORY USAGE l => 310
			a LPOP l
			a MEMORY USAGE l SAMPLES 0 => 291
			a MEMORY USAGE none => null`,
		"other databases and the server are out of reach": `
			a SET k v
			a COPY k j DB 1 => (error) ERR DB index is out of range
			a COPY k j DB 0 => 1
			a swapdb 0 1 => (error) ERR SWAPDB is not available in acklab: ...
			a MULTI
			a FCALL f 0 => (error) ERR FCALL is not available in acklab: ...
			a EXEC => (error) EXECABORT ...`,
	} {
		t.Run(name, func(t *testing.T) { newBench(t).play(transcript) })
	}
}

func TestObserveSeesCommandsAsTheyAreAnswered(t *testing.T) {
	b := newBench(t)
	b.play(`
		b xread block 0 streams s $
		c blpop l 1
		a PING
		a MULTI
		a xadd s 1 f v
		a publish news x
		a EXEC
		a GET s => (error) WRONGTYPE ...
		a GET => (error) ERR wrong number ...
		wait 1s`)
	b.Peek("XLEN", "s")
	want := []string{
		"a XADD s 1 f v: 1-0",
		"a PUBLISH news x: 0",
		"b XREAD block 0 streams s $: [[s, [[1-0, [f, v]]]]]",
		"a GET s: (error) WRONGTYPE Operation against a key holding the wrong kind of value",
		"c BLPOP l 1: null",
	}
	if !slices.Equal(b.observed, want) {
		t.Errorf("observed:\n%s", strings.Join(b.observed, "\n"))
	}
}

func TestChangesAndVersionsIgnoreEmptyPolls(t *testing.T) {
	b := newBench(t)
	b.play(`
		a XGROUP CREATE s g 0 MKSTREAM
		a XADD s * f v
		a XREADGROUP GROUP g a STREAMS s >
		a SET k v
		a ZADD z 1 m`)
	state := func() string { return fmt.Sprint(b.Changes(), b.Version("s"), b.Version("k"), b.Version("z")) }
	for _, line := range []string{
		"XREADGROUP GROUP g a STREAMS s >", "XAUTOCLAIM s g a 1000 0", "XACK s g 9", "XTRIM s MAXLEN 5",
		"XADD n NOMKSTREAM * f v", "LPOP l", "LPOP l 2", "LTRIM l 0 1", "SET k w NX",
		"INCR k", "PERSIST k", "ZADD z 1 m", "DEL l",
	} {
		before := state()
		b.act("a", strings.Fields(line))
		if after := state(); after != before {
			t.Errorf("%s changed %s to %s", line, before, after)
		}
	}
	for _, line := range []string{
		"a XAUTOCLAIM s g b 0 0", "a XACK s g 1700000000000", "a PUBLISH news x", "a SET k w EX 1", "wait 1s",
		"a ZADD z 2 m", "a RENAME z y", "a MSET p 1 q 2",
	} {
		before := b.Changes()
		if b.play(line); b.Changes() != before+1 {
			t.Errorf("%s counted as %d changes", line, b.Changes()-before)
		}
	}
}

func TestChanceIsTheSameInEveryRunAndPeekLeavesItAlone(t *testing.T) {
	picks := func(peek bool) []string {
		b := newBench(t)
		b.play("a SADD e a b c d e f g h")
		var picked []string
		for range 8 {
			if peek {
				b.Peek("SRANDMEMBER", "e")
			}
			picked = append(picked, b.act("a", []string{"SPOP", "e"})...)
		}
		return picked
	}
	first, second := picks(false), picks(true)
	if !slices.Equal(first, second) || slices.IsSorted(first) || strings.Join(slices.Sorted(slices.Values(first)), "") != "abcdefgh" {
		t.Errorf("popped %v and then %v", first, second)
	}
}

func TestPeekOnlyReads(t *testing.T) {
	b := newBench(t)
	for _, line := range []string{"SET k v", "XREADGROUP GROUP g a STREAMS s >", "PUBLISH news x", "MULTI", ""} {
		if reply := b.Peek(strings.Fields(line)...); !reply.IsError() || b.Changes() > 0 {
			t.Errorf("%q: %s", line, reply)
		}
	}
	if reply := b.Peek("XREAD", "BLOCK", "0", "STREAMS", "s", "$"); !reply.IsNil() {
		t.Errorf("a blocking read: %s", reply)
	}
}

// flaky is a store that fails while it has an error.
type flaky struct {
	backend.Store
	err error
}

func (f *flaky) Do(now int64, args []string) (resp.Value, error) {
	if f.err != nil {
		return resp.Nil, f.err
	}
	return f.Store.Do(now, args)
}

func TestABackendFailureIsFinal(t *testing.T) {
	store, gone := &flaky{Store: embedded.New()}, errors.New("gone")
	b := newBenchOn(t, store)
	b.play("b BLPOP l 0 => parked")
	store.err = gone
	b.play("a SET k v => (error) ERR gone; b (error) ERR gone")
	store.err = nil
	b.play("a PING => (error) ERR gone")
	if !errors.Is(b.Err(), gone) || !b.Peek("DBSIZE").IsError() {
		t.Errorf("Err() = %v", b.Err())
	}
}

// BenchmarkHundredCommands is a whole short run, with its sandbox.
func BenchmarkHundredCommands(b *testing.B) {
	create, add := strings.Fields("XGROUP CREATE s g 0 MKSTREAM"), strings.Fields("XADD s * order one")
	read, claim := strings.Fields("XREADGROUP GROUP g a BLOCK 5000 STREAMS s >"), strings.Fields("XAUTOCLAIM s g a 60000 0")
	b.ReportAllocs()
	for b.Loop() {
		s := sandbox.New(embedded.New(), sandbox.DefaultEpoch, nil)
		shop, worker := s.Connect("shop"), s.Connect("worker")
		shop.Do(create)
		for range 25 {
			worker.Do(claim)
			worker.Do(read)
			id, _ := shop.Do(add)
			s.Woken()
			worker.Do([]string{"XACK", "s", "g", id.Str})
		}
		s.Close()
	}
}
