package sandbox_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/acklab/acklab/sim/internal/redis/redistest"
	"github.com/acklab/acklab/sim/internal/redis/sandbox"
)

// fail takes a transcript's line such as "redis crash 5s" or "redis evict KEY". A closed connection is replaced at its next use.
func (b *bench) fail(failure sandbox.Failure, args []string) []string {
	operand := strings.Join(args, "")
	if failure == sandbox.Evict {
		evicted, _ := b.Server.Evict(operand)
		return []string{evicted}
	}
	d, _ := time.ParseDuration(operand)
	if b.Server.Fail(failure, d.Milliseconds()); failure.Stops() {
		clear(b.conns)
	}
	return nil
}

type serverCase struct {
	name       string
	configure  func(*sandbox.Settings)
	transcript string
}

func defaults(*sandbox.Settings) {}

func appendOnly(policy string) func(*sandbox.Settings) {
	return func(s *sandbox.Settings) { s.AppendOnly, s.AppendFsync = true, policy }
}

func withReplica(s *sandbox.Settings) { s.Replicas = 1 }

func evicting(policy string) func(*sandbox.Settings) {
	return func(s *sandbox.Settings) { s.MaxmemoryPolicy = policy }
}

var serverCases = []serverCase{
	{"a kill before the first snapshot loses everything, and a clean stop saves", defaults, `
		a XGROUP CREATE s g 0 MKSTREAM
		redis crash
		a XREADGROUP GROUP g c STREAMS s > => (error) NOGROUP ...
		a SET k v
		redis restart
		a GET k => v`},
	{"a rule waits for more seconds than it names", defaults, `
		a SET k 1
		wait 3600999ms
		a LASTSAVE => 1700000000
		wait 1ms
		a LASTSAVE => 1700003601
		a SET k 2
		redis crash
		a GET k => 1`},
	{"a rule counts elements", func(s *sandbox.Settings) { s.Save = []sandbox.SaveRule{{Seconds: 1, Changes: 3}} }, `
		a RPUSH l a b
		wait 10s
		a LASTSAVE => 1700000000
		a RPUSH l c
		wait 100ms
		a RPUSH l d
		redis power-cut
		a LLEN l => 3`},
	{"with no rules a clean stop does not save", func(s *sandbox.Settings) { s.Save = nil }, `
		a SET k 1
		a BGSAVE => "Background saving started"
		a SET k 2
		redis restart
		a GET k => 1`},
	{"times run on while it is down", defaults, `
		a XGROUP CREATE s g 0 MKSTREAM
		a XADD s 1 f v
		a XREADGROUP GROUP g c STREAMS s >
		a SET k v EX 5
		a SCRIPT LOAD "return 1"
		redis restart 10s
		early PING => (error) ERR the connection is closed, because Redis went down
		wait 10s
		a XPENDING s g - + 1 => [[1-0, c, 10000, 1]]
		a EXISTS k => 0
		a EVALSHA e0e1f9fabfc9d4800c877a703b823ac0578ff8db 0 => (error) NOSCRIPT ...`},
	{"only a power cut takes the last second", appendOnly(sandbox.FsyncEverySecond), `
		a RPUSH l 1
		redis crash
		a RPUSH l 2
		wait 1s
		a RPUSH l 3
		wait 999ms
		redis power-cut
		a LRANGE l 0 -1 => [1, 2]`},
	{"a write after a quiet second is synced at once", appendOnly(sandbox.FsyncEverySecond), `
		wait 5s
		a SET k v
		a WAITAOF 1 0 0 => parked
		wait 2ms => a [1, 0]
		a SET k w
		b WAITAOF 1 0 0 => [1, 0]
		a WAITAOF 1 0 0 => parked
		deadline => 1000`},
	{"always loses nothing", appendOnly(sandbox.FsyncAlways), `
		a SET k v
		a WAITAOF 1 0 0 => [1, 0]
		redis power-cut
		a GET k => v`},
	{"no leaves it to the kernel", appendOnly(sandbox.FsyncNo), `
		a RPUSH l 1
		a WAITAOF 1 0 31000 => parked
		wait 31s => a [0, 0]
		a RPUSH l 2
		wait 29s
		redis power-cut
		a LRANGE l 0 -1 => [1]`},
	{"a read of history is in no append-only file", appendOnly(sandbox.FsyncAlways), `
		a XGROUP CREATE s g 0 MKSTREAM
		a XADD s 1 f v
		a XREADGROUP GROUP g c STREAMS s >
		wait 1s
		a XREADGROUP GROUP g c STREAMS s 0
		a XPENDING s g - + 1 => [[1-0, c, 0, 2]]
		redis restart
		a XPENDING s g - + 1 => [[1-0, c, 1000, 1]]`},
	{"WAIT is for one connection's writes", withReplica, `
		a SET k 1
		a WAIT 1 0 => parked
		wait 5ms => a 1
		redis cut-replica 10s
		a SET k 2
		b WAIT 1 0 => 1
		a WAIT 1 100 => parked
		wait 100ms => a 0
		a WAIT 1 0 => parked
		wait 9900ms => a 1
		a SET k 3
		redis failover 1s
		wait 1s
		a GET k => 2`},
	{"a replica copies a primary that has come back empty", withReplica, `
		a SET k v
		wait 1s
		redis crash 5s
		wait 5s
		redis failover
		a EXISTS k => 0`},
	{"a replica has the data while the primary is down", withReplica, `
		a SET k v
		wait 1s
		redis crash 1m
		wait 5s
		redis failover
		a GET k => v`},
	{"writes stop once the replica has been silent for too long", func(s *sandbox.Settings) { s.Replicas, s.MinReplicasToWrite = 1, 1 }, `
		redis cut-replica 20s
		wait 10999ms
		a SET k v => OK
		wait 1ms
		a SET k v => (error) NOREPLICAS Not enough good replicas to write.
		a GET k => v
		wait 9s
		a DEL k => 1`},
	{"a blocked move is refused when it wakes", defaults, `
		a RPUSH other x
		b BLMOVE l m LEFT LEFT 0 => parked
		a MULTI
		a SET k v => QUEUED
		redis full 1s
		a EXEC => (error) EXECABORT Transaction discarded because of: OOM ...
		a RENAME other l => OK; b (error) OOM ...
		wait 1s
		a SET k v => OK`},
	{"nothing is evicted by default", defaults, `
		a SET k v EX 9
		redis evict =>
		redis evict k =>`},
	{"a volatile policy leaves the stream", evicting("volatile-ttl"), `
		a XADD s * f v
		a SET late v EX 9
		a SET soon v EX 5
		redis evict s =>
		redis evict => soon
		redis evict => late
		redis evict =>`},
	{"an evicted stream takes its groups along", evicting("allkeys-lru"), `
		a SET k v
		a XGROUP CREATE s g 0 MKSTREAM
		b XREADGROUP GROUP g c BLOCK 0 STREAMS s > => parked
		a GET k
		redis evict => s; b (error) NOGROUP ...`},
}

func (c serverCase) playOn(b *bench) {
	settings := sandbox.DefaultSettings()
	c.configure(&settings)
	b.Server.Configure(settings)
	b.play(c.transcript)
}

func TestTheServerFails(t *testing.T) {
	for _, c := range serverCases {
		t.Run(c.name, func(t *testing.T) { c.playOn(newBench(t)) })
	}
}

func TestTheServerFailsOnEachBackend(t *testing.T) {
	for _, c := range serverCases {
		t.Run(c.name, func(t *testing.T) {
			onEachServer(t, func(_ *testing.T, b *bench, _ redistest.Server) { c.playOn(b) })
		})
	}
}

func TestFilesAndTheReplicaAreNoKeysOfTheSandbox(t *testing.T) {
	b := newBench(t)
	serverCase{configure: func(s *sandbox.Settings) { s.AppendOnly, s.Replicas = true, 1 }, transcript: `
		a RPUSH l x
		a SAVE
		wait 1s
		a RPUSH l y
		a KEYS * => [l]`}.playOn(b)
	lengths := []int64{b.Peek("LLEN", "l").Int, b.Server.Disk().Peek("LLEN", "l").Int, b.Server.Replica().Peek("LLEN", "l").Int}
	if status := b.Server.Status(); !slices.Equal(lengths, []int64{2, 1, 1}) || !status.Unsynced || !status.Unreplicated {
		t.Errorf("memory, the disk and the replica have %v: %+v", lengths, status)
	}
}
