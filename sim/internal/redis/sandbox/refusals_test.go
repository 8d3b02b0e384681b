package sandbox_test

import (
	"crypto/sha1"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/acklab/acklab/sim/internal/redis/embedded"
	"github.com/acklab/acklab/sim/internal/redis/redistest"
	"github.com/acklab/acklab/sim/internal/redis/resp"
	"github.com/acklab/acklab/sim/internal/redis/sandbox"
)

// ownRound returns a round on a process of its own, which has the same settings as the sandbox.
func ownRound(t *testing.T, settings sandbox.Settings) *round {
	options := redistest.StartProcess(t, redistest.Program(t), optionsOf(settings)...).Options()
	r := newRound(t, options, dialWire(t, options), *firstSeed)
	r.Sandbox = sandbox.New(embedded.New(), time.Now().UnixMilli(), nil)
	r.Server.Configure(settings)
	t.Cleanup(func() { r.Close(); r.control.conn.Close() })
	return r
}

// both sends each line to Redis and to the sandbox, and compares the replies.
func (r *round) both(c *sandbox.Conn, lines ...string) {
	for _, line := range lines {
		args, err := resp.Split(line)
		if err != nil {
			r.t.Fatal(err)
		}
		r.note("alone", args)
		reply, _ := c.Do(args)
		r.expect(line, exact(reply), exact(r.control.do(args...)))
	}
}

var scriptsWithFlags = []string{
	`EVAL "#!lua\nreturn 1" 0`, `EVAL_RO "#!lua\nreturn 1" 0`, `EVAL "#!lua flags=no-writes\nreturn 1" 0`,
	`EVAL "#!lua flags=allow-oom\nreturn redis.call('SET','k','v')" 0`, `SCRIPT LOAD "#!lua\nreturn 2"`,
	fmt.Sprintf("EVALSHA %x 0", sha1.Sum([]byte("#!lua\nreturn 2"))),
	`EVAL "redis.call('DEL','none') return redis.call('SET','k','v')" 0`,
	`EVAL "redis.call('PUBLISH','c','m') return redis.call('SET','k','v')" 0`,
	"MULTI", `EVAL "#!lua\nreturn 1" 0`, "EXEC", "MULTI", "XACK s g 1", "GET k", "EXEC",
}

// Redis is filled by setting maxmemory to one byte, and left without replicas by asking for one.
func TestRefusalsAreTheSameAsOnRedis(t *testing.T) {
	for _, lack := range []string{"memory", "replicas", "memory and replicas"} {
		t.Run(lack, func(t *testing.T) {
			settings := sandbox.DefaultSettings()
			if strings.Contains(lack, "replicas") {
				settings.MinReplicasToWrite = 1
			}
			r := ownRound(t, settings)
			c, start := r.Connect("a"), r.Now()
			g := newGenerator(r.seed, theme{opening: twoGroups, templates: slices.Concat(times(9, "XADD <key> <new> f v"),
				groupWork, streamUpkeep, keyWork, stringWork, listWork, hashWork, setWork, sortedSetWork, collectionWork, expiryWork, scriptWork)}, func() int64 { return start })
			for phase := range max(*historyCount/4, 2) {
				if full := phase%2 == 1; strings.Contains(lack, "memory") && full {
					r.control.do("CONFIG", "SET", "maxmemory", "1")
					r.Server.Fail(sandbox.Full, time.Hour.Milliseconds())
					r.both(c, "SUBSCRIBE news")
				}
				r.both(c, scriptsWithFlags...)
				batches := make([]batch, 100)
				for i := range batches {
					batches[i] = r.newBatch(g)
				}
				r.ask(batches)
				for _, b := range batches {
					// Redis does not tell the time in a transaction that it has refused.
					if !b.exec.IsError() && !r.followClock(b.exec.At(0)) {
						r.both(c, "FLUSHALL")
						break
					}
					r.check(c, b)
				}
				r.control.do("CONFIG", "SET", "maxmemory", "0")
				r.Server.Relieve()
			}
			t.Logf("compared %d commands", r.compared)
		})
	}
}

// With maxmemory at one byte, Redis evicts all that its policy allows.
func TestEachPolicyEvictsWhatItDoesOnRedis(t *testing.T) {
	for _, policy := range sandbox.EvictionPolicies {
		t.Run(policy, func(t *testing.T) {
			settings := sandbox.DefaultSettings()
			settings.MaxmemoryPolicy = policy
			r := ownRound(t, settings)
			c := r.Connect("a")
			r.both(c, "XGROUP CREATE orders workers 0 MKSTREAM", "XADD orders 1 f v", "XREADGROUP GROUP workers w STREAMS orders >",
				"SET marker 1 EX 1000", "SET lasting 1", "RPUSH list x", "XADD brief 1 f v", "EXPIRE brief 500", "CONFIG GET maxmemory-policy")
			r.control.do("CONFIG", "SET", "maxmemory", "1")
			for evicted := true; evicted; {
				_, evicted = r.Server.Evict("")
			}
			r.Server.Fail(sandbox.Full, 1000)
			r.both(c, "SET k v", "DBSIZE", "EXISTS orders", "EXISTS marker", "EXISTS lasting", "EXISTS list", "EXISTS brief", "XPENDING orders workers")
			r.sameInfo(c, "evicted_keys", "maxmemory_policy")
		})
	}
}

func (r *round) sameInfo(c *sandbox.Conn, fields ...string) {
	ours, _ := c.Do([]string{"INFO"})
	theirs := r.control.do("INFO")
	for _, field := range fields {
		line := regexp.MustCompile(`\n` + field + `:\S+`)
		r.expect("INFO", line.FindString(ours.Str), line.FindString(theirs.Str))
	}
}

func TestTheCommandsForFilesAreTheSameAsOnRedis(t *testing.T) {
	for _, appendOnly := range []bool{false, true} {
		t.Run(fmt.Sprint("appendonly ", appendOnly), func(t *testing.T) {
			settings := sandbox.DefaultSettings()
			settings.AppendOnly, settings.AppendFsync = appendOnly, sandbox.FsyncAlways
			r := ownRound(t, settings)
			c := r.Connect("a")
			for _, line := range []string{
				"XGROUP CREATE s g 0 MKSTREAM", "XADD s 1 f v", "XADD s 2 f v", "XADD s 3 f v", "XADD s 4 f v", "XADD s 5 f v",
				"XREADGROUP GROUP g c COUNT 1 STREAMS s >", "XREADGROUP GROUP g c STREAMS s >", "XREADGROUP GROUP g c STREAMS s 0",
				"XREADGROUP GROUP g d STREAMS s >", "XAUTOCLAIM s g e 0 0", "XAUTOCLAIM s g f 99999 0", "XCLAIM s g c 0 1 2", "XACK s g 1 2",
				"XACKDEL s g IDS 2 3 4", "XTRIM s MAXLEN 0", "RPUSH l a b c d", "LPOP l 2", "LMOVE l m LEFT LEFT", "LPOP none", "SET k v EX 100", "SET k v NX",
				"HSET h a 1 b 2", "SADD e a b", "ZADD z 1 a 2 b", "ZPOPMIN z 2", "DEL h e", "MSET a 1 b 2", "PUBLISH c m", "RENAME a c", "SAVE", "INCR n",
			} {
				r.both(c, line)
				r.sameInfo(c, "rdb_changes_since_last_save", "rdb_saves", "aof_enabled", "connected_slaves")
			}
			r.both(c, "WAITAOF 1 0 0", "WAITAOF 0 0 0", "WAITAOF 2 0 0", "WAITAOF x 0 0", "WAITAOF 1 -1 0", "WAITAOF 1 0 x", "WAITAOF 1 0 -1",
				`EVAL "return redis.call('WAITAOF',0,1,0)" 0`, `EVAL "return redis.pcall('SAVE')" 0`, "BGSAVE now", "BGSAVE SCHEDULE now",
				"CONFIG GET save", "CONFIG GET appendfsync", "CONFIG GET appendonly", "CONFIG GET min-replicas-max-lag",
				"MULTI", "SAVE", "EXEC", "BGSAVE SCHEDULE")
		})
	}
}
