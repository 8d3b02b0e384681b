package sandbox_test

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/acklab/acklab/sim/internal/redis/embedded"
	"github.com/acklab/acklab/sim/internal/redis/redistest"
	"github.com/acklab/acklab/sim/internal/redis/resp"
	"github.com/acklab/acklab/sim/internal/redis/sandbox"
)

var historyCount = flag.Int("histories", 24, "how many random histories with a failure are compared with Redis processes")

// failingThemes have nothing that shows when a consumer was last seen. That is compared with the whole state.
var failingThemes = []theme{
	{"groups", 0, twoGroups, slices.Concat(times(6, "XADD <key> <new> f <word>"), groupWork, groupWork, streamUpkeep)},
	{"workers", 0, twoGroups, slices.Concat(times(3, "XADD a * f <word>", "XREADGROUP GROUP <group> <consumer> COUNT <n> STREAMS a >|>|0"), []string{
		"XAUTOCLAIM a <group> <consumer> 0|1|5 0 COUNT <n>", "XREADGROUP GROUP <group> <consumer> COUNT <n> CLAIM 0|2 STREAMS a >",
		"XTRIM a MAXLEN 8 [ <policy> ]", "XGROUP DELCONSUMER a <group> <consumer>",
	})},
	{"lists", 0, nil, slices.Concat(listWork, listWork[:1], collectionWork, keyWork)},
	{"producers", 0, nil, slices.Concat(keyWork, times(2,
		"XADD <key> IDMP <consumer> <word> [ MAXLEN <n> ] * f <word>", "XADD <key> IDMPAUTO <consumer> * p|q 1|2",
		"XCFGSET <key> IDMP-MAXSIZE <n>", "XADD <key> * f v"))},
	{"short lives", 0, nil, slices.Concat(expiryWork, collectionWork, []string{"XADD <s> * f v", "XGROUP CREATE <s> g 0"})},
	{"mixed types", 0, twoGroups, slices.Concat(times(3, keyWork...), times(8, "XADD <key> <new> f v"),
		groupWork, streamUpkeep, stringWork, listWork, hashWork, setWork, sortedSetWork[:11], []string{"FLUSHALL|FLUSHDB"})},
}

// TestFailuresAreTheSameAsOnRedis plays random commands on a sandbox and on Redis processes of its own. Twice it makes both
// fail in the same way, and compares all that they come back with. Every reply on the way is compared too.
func TestFailuresAreTheSameAsOnRedis(t *testing.T) {
	program, counts := redistest.Program(t), map[string]int{}
	for seed, left := *firstSeed, *historyCount; left > 0; seed++ {
		same := t.Run(fmt.Sprint(seed), func(t *testing.T) {
			h := newHistory(t, program, seed)
			defer h.Close()
			if h.play() {
				left--
				counts["commands"] += h.compared
				for _, name := range h.failures {
					counts[name]++
				}
			}
		})
		if !same {
			left--
		}
	}
	t.Logf("compared %d histories: %v", *historyCount, counts)
}

// history is a round with processes of its own.
type history struct {
	*round
	program          string
	options          []string
	generator        *generator
	conn             *sandbox.Conn
	primary, replica *redistest.Process
	failures         []string
	// vagueFrom is the time from which a consumer's times depend on when a real process got round to something.
	vagueFrom int64
}

func newHistory(t *testing.T, program string, seed uint64) *history {
	start, chance := time.Now().UnixMilli(), rand.New(rand.NewPCG(seed, 1))
	settings := sandbox.DefaultSettings()
	settings.AppendOnly, settings.Replicas = chance.IntN(2) == 0, chance.IntN(2)
	settings.AppendFsync = sandbox.FsyncPolicies[chance.IntN(len(sandbox.FsyncPolicies))]
	if chance.IntN(4) == 0 {
		settings.Save = nil
	}
	h := &history{program: program, vagueFrom: math.MaxInt64, options: optionsOf(settings)}
	h.round = &round{Sandbox: sandbox.New(embedded.New(), start, nil), t: t, seed: seed, prefix: "k:", keys: map[string]bool{}}
	h.Server.Configure(settings)
	h.history = []string{strings.Join(h.options, " ")}
	h.generator = newGenerator(seed, failingThemes[seed%uint64(len(failingThemes))], func() int64 { return start })
	h.primary = redistest.StartProcess(t, program, h.options...)
	h.connect()
	return h
}

func optionsOf(settings sandbox.Settings) []string {
	options := []string{"--repl-diskless-sync-delay", "0", "--shutdown-timeout", "0"}
	for name, value := range settings.Config() {
		options = append(options, "--"+name, value)
	}
	return options
}

func (h *history) connect() {
	w := dialWire(h.t, h.primary.Options())
	h.t.Cleanup(func() { w.conn.Close() })
	h.control, h.conn = w, h.Connect("a")
}

// play reports false if it had to give up, because Redis's clock read a key's last millisecond.
func (h *history) play() bool {
	for range 2 {
		if !h.failOnce() {
			return false
		}
	}
	return h.commands() && h.sameState()
}

func (h *history) failOnce() bool {
	g, fail := h.generator, sandbox.Failover
	if h.Server.Replica() == nil {
		fail = sandbox.Failure(g.pick("restart|crash"))
	} else {
		h.attachReplica()
	}
	if !h.commands() || g.IntN(2) == 0 && !h.save() {
		return false
	}
	if fail == sandbox.Failover {
		h.cutReplica()
	}
	if !h.commands() {
		return false
	}
	h.note("failure", []string{string(fail)})
	h.expect("SCRIPT LOAD", h.ours("SCRIPT", "LOAD", "return 1"), exact(h.control.do("SCRIPT", "LOAD", "return 1")))
	// The sandbox is to fail before the next command's millisecond, and after the last one's.
	stoppedAt := h.pause()
	h.failForReal(fail)
	h.Server.Fail(fail, 0)
	h.connect()
	switch name := string(fail); {
	case fail == sandbox.Failover:
		h.vagueFrom, h.failures = 0, append(h.failures, name)
	case h.Server.Settings().AppendOnly:
		h.vagueFrom, h.failures = min(h.vagueFrom, stoppedAt), append(h.failures, name+" with appendonly")
	default:
		h.failures = append(h.failures, name)
	}
	return h.sameState()
}

func (h *history) failForReal(fail sandbox.Failure) {
	switch fail {
	case sandbox.Restart:
		h.primary.Stop(syscall.SIGTERM)
		h.primary.Start()
	case sandbox.Crash:
		h.primary.Stop(os.Kill)
		h.primary.Start()
	default:
		h.primary.Stop(os.Kill)
		h.primary = h.replica
		h.must(h.primary, "REPLICAOF NO ONE")
	}
}

// pause lets some time pass on both, and returns the time.
func (h *history) pause() int64 {
	time.Sleep(7 * time.Millisecond)
	h.Advance(time.Now().UnixMilli() - 1)
	return h.Now()
}

func (h *history) must(p *redistest.Process, line string) resp.Value {
	w := dialWire(h.t, p.Options())
	defer w.conn.Close()
	reply := w.do(strings.Fields(line)...)
	if reply.IsError() {
		h.t.Fatalf("%s: %v", line, reply)
	}
	return reply
}

// attachReplica starts a replica, as the sandbox has one at the start and after each failover.
func (h *history) attachReplica() {
	h.replica = redistest.StartProcess(h.t, h.program, h.options...)
	h.must(h.replica, "REPLICAOF 127.0.0.1 "+h.primary.Port)
	h.awaitReplica()
}

func (h *history) awaitReplica() {
	offset := regexp.MustCompile(`master_repl_offset:\d+`)
	for deadline := time.Now().Add(30 * time.Second); time.Now().Before(deadline); time.Sleep(2 * time.Millisecond) {
		theirs, primary := h.must(h.replica, "INFO replication").Str, h.control.do("INFO", "replication", "persistence").Str
		synced := strings.Contains(theirs, "master_link_status:up") && strings.Contains(primary, "rdb_bgsave_in_progress:0")
		if synced && offset.FindString(theirs) == offset.FindString(primary) {
			return
		}
	}
	h.t.Fatal("the replica does not catch up")
}

// cutReplica breaks the link once the replica has caught up. With a wrong password it cannot come back.
func (h *history) cutReplica() {
	h.note("failure", []string{"cut-replica"})
	h.awaitReplica()
	h.must(h.replica, "CONFIG SET masteruser nobody masterauth wrong")
	h.must(h.replica, "CLIENT KILL TYPE master")
	h.pause()
	h.Server.Fail(sandbox.CutReplica, time.Hour.Milliseconds())
}

func (h *history) save() bool {
	h.note("alone", []string{"SAVE"})
	h.expect("SAVE", h.ours("SAVE"), exact(h.control.do("SAVE")))
	return h.commands()
}

func (h *history) ours(args ...string) string {
	reply, _ := h.conn.Do(args)
	return exact(reply)
}

func (h *history) commands() bool {
	batches := make([]batch, 5+h.generator.IntN(50))
	for i := range batches {
		for batches[i].commands == nil || slices.ContainsFunc(batches[i].commands, divergesWhenPassedOn) {
			batches[i] = h.newBatch(h.generator)
		}
	}
	h.ask(batches)
	for _, b := range batches {
		if !h.followClock(b.exec.At(0)) {
			return false
		}
		h.check(h.conn, b)
	}
	return true
}

var consumerTime = regexp.MustCompile(`(seen|active)-time :\d+`)

// sameState compares the names of all keys, each key's value and time to live, and the cache of scripts.
func (h *history) sameState() bool {
	reads := [][]string{{"KEYS", "*"}, {"SCRIPT", "EXISTS", "e0e1f9fabfc9d4800c877a703b823ac0578ff8db"}}
	for _, key := range h.Keys() {
		reads = append(reads, []string{"PEXPIRETIME", key}, []string{"GET", key}, []string{"LRANGE", key, "0", "-1"}, []string{"HGETALL", key},
			[]string{"SMEMBERS", key}, []string{"ZRANGE", key, "0", "-1", "WITHSCORES"}, []string{"XINFO", "STREAM", key, "FULL", "COUNT", "0"})
	}
	all := []batch{{commands: reads}}
	if h.ask(all); !h.followClock(all[0].exec.At(0)) {
		return false
	}
	show := func(name string, v resp.Value) string {
		if name == "KEYS" {
			return unordered(v, 1)
		}
		return consumerTime.ReplaceAllStringFunc(masked(name, v), func(field string) string {
			name, digits, _ := strings.Cut(field, ":")
			if at, _ := strconv.ParseInt(digits, 10, 64); at >= h.vagueFrom {
				return name + "lately"
			}
			return field
		})
	}
	for i, args := range reads {
		reply, _ := h.conn.Do(args)
		h.expect(resp.Join(args), show(args[0], reply), show(args[0], all[0].exec.At(i+1)))
	}
	return true
}
