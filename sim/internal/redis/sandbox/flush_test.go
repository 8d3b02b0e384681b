package sandbox_test

import (
	"fmt"
	"net"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/acklab/acklab/sim/internal/redis/redistest"
	"github.com/acklab/acklab/sim/internal/redis/resp"
	"github.com/acklab/acklab/sim/internal/redis/sandbox"
	"github.com/acklab/acklab/sim/testenv"
)

func TestAFlushIsADeletionOfEachKey(t *testing.T) {
	const before = `
		a XGROUP CREATE s g 0 MKSTREAM
		a SET k v EX 5
		a RPUSH l x
		group XREADGROUP GROUP g c BLOCK 0 STREAMS s > => parked
		reader XREAD BLOCK 0 STREAMS s $ => parked
		watcher WATCH l
		bystander WATCH none`
	after := func(how string) string {
		b := newBench(t)
		b.play(before)
		changes := b.Changes()
		b.act("a", strings.Fields(how))
		seen := []any{b.Keys(), b.Changes() - changes, b.Version("s"), b.Size()}
		for _, w := range b.Woken() {
			seen = append(seen, w.Conn.Name, w.Reply)
		}
		b.play(`
			a INFO keyspace => "# Keyspace\r\n"
			watcher MULTI
			watcher EXEC => null
			bystander MULTI
			bystander EXEC => []
			a SET k again
			wait 5s
			a GET k => again
			a XADD s 1 f v => 1-0; reader [[s, [[1-0, [f, v]]]]]`)
		return fmt.Sprint(seen...)
	}
	want := after("DEL k l s")
	for _, how := range []string{"FLUSHALL", "flushdb", "FLUSHALL async", "FLUSHDB SYNC"} {
		if got := after(how); got != want || !strings.Contains(got, "NOGROUP") {
			t.Errorf("%s\n got %s\nwant %s", how, got, want)
		}
	}
}

func TestAFlushLeavesTheRestOfARealServer(t *testing.T) {
	onEachServer(t, func(t *testing.T, b *bench, server redistest.Server) {
		client, stranger := server.Client(t), "acklab-test:"+t.Name()+fmt.Sprint(time.Now().UnixNano())
		client.Set(t.Context(), stranger, "v", time.Minute)
		defer client.Del(t.Context(), stranger)
		b.play(`
			a EVAL "for i = 1, 1100, 100 do local t = {} for j = i, i + 99 do t[#t+1] = 'k' .. j t[#t+1] = j end redis.call('MSET', unpack(t)) end" 0
			a DBSIZE => 1100
			a FLUSHALL => OK
			a MGET k1 k999 k1100 => [null, null, null]
			a DBSIZE => 0`)
		if client.Get(t.Context(), stranger).Val() != "v" {
			t.Error("a stranger's key is gone")
		}
	})
}

// ownServer starts a Redis that a test may flush.
func ownServer(t *testing.T) *redis.Options {
	testenv.Long(t)
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	l.Close()
	_, port, _ := net.SplitHostPort(l.Addr().String())
	cmd := exec.CommandContext(t.Context(), "redis-server", "--bind", "127.0.0.1", "--port", port, "--save", "", "--dir", t.TempDir())
	if err := cmd.Start(); err != nil {
		testenv.Missing(t, "no redis-server on the PATH: "+err.Error())
	}
	t.Cleanup(func() { _ = cmd.Wait() }) // its context has killed it
	client := redis.NewClient(&redis.Options{Addr: l.Addr().String()})
	defer client.Close()
	for range 500 {
		if strings.Contains(client.Info(t.Context(), "server").Val(), fmt.Sprintf("process_id:%d\r\n", cmd.Process.Pid)) {
			return client.Options()
		}
		time.Sleep(20 * time.Millisecond)
	}
	t.Fatal("redis-server did not start")
	return nil
}

func TestAFlushIsTheSameAsOnRedis(t *testing.T) {
	options := ownServer(t)
	control := dialWire(t, options)
	defer control.conn.Close()
	m := &mirror{round: newRound(t, options, control, 0), twins: map[*sandbox.Conn]*wire{}, queued: map[*sandbox.Conn][]string{}}
	defer m.Close()
	conns := map[string]*sandbox.Conn{"a": m.connect("a"), "b": m.connect("b"), "c": m.connect("c"), "d": m.connect("d")}
	for _, flush := range []string{"a FLUSHALL", "a FLUSHDB async", "a MULTI; a FLUSHALL SYNC; a EXEC", `a EVAL "return redis.call('FLUSHDB')" 0`, "a FLUSHALL now"} {
		script := "a SET k v EX 1000; a XADD s 5 f v; b WATCH k; c WATCH none; d BLPOP l 0; a SCRIPT LOAD return; " + flush +
			"; a DBSIZE; a EXISTS k s; a XADD s 1 f v; b MULTI; b EXEC; c MULTI; c EXEC; a RPUSH l x; a DEL s" +
			"; a SCRIPT EXISTS 63143b6f8007b98c53ca2149822777b3566f9241"
		for line := range strings.SplitSeq(script, "; ") {
			words, err := resp.Split(line)
			if err != nil {
				t.Fatal(err)
			}
			m.note(words[0], words[1:])
			m.send(conns[words[0]], words[1:])
		}
	}
}
