package sandbox_test

import (
	"crypto/rand"
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/embedded"
	"github.com/acklab/acklab/sim/internal/redis/redistest"
	"github.com/acklab/acklab/sim/internal/redis/resp"
	"github.com/acklab/acklab/sim/internal/redis/sandbox"
)

var (
	commandCount = flag.Int("commands", 30_000, "at least how many random commands are compared with Redis")
	firstSeed    = flag.Uint64("seed", 1, "the seed of each theme's first round")
	historyShown = flag.Int("history", 12, "how many earlier commands to show before a difference")
)

// TestSameAsRedis sends the same random commands to an embedded sandbox and
// straight to Redis 8.8, and compares every reply. Each round starts with no
// keys and has its own seed.
func TestSameAsRedis(t *testing.T) {
	options := redistest.Redis88(t).Client(t).Options()
	all := slices.Concat(clockedThemes, mirroredThemes)
	total := 0
	for i, th := range all {
		play := playClocked
		if i >= len(clockedThemes) {
			play = playMirrored
		}
		t.Run(th.name, func(t *testing.T) {
			control := dialWire(t, options)
			defer control.conn.Close()
			for seed, left := *firstSeed, *commandCount/len(all)+1; left > 0; seed++ {
				compared := newRound(t, options, control, seed).run(play, th)
				left, total = left-compared, total+compared
			}
		})
	}
	t.Logf("compared %d commands", total)
}

// round is one sandbox, and its share of a real server.
type round struct {
	*sandbox.Sandbox
	t        *testing.T
	options  *redis.Options
	control  *wire
	seed     uint64
	prefix   string
	keys     map[string]bool
	history  []string
	compared int
}

func newRound(t *testing.T, options *redis.Options, control *wire, seed uint64) *round {
	return &round{
		Sandbox: sandbox.New(embedded.New(), sandbox.DefaultEpoch, nil), t: t, options: options, control: control, seed: seed,
		prefix: "acklab-test:" + rand.Text()[:8] + ":", keys: map[string]bool{},
	}
}

func (r *round) run(play func(*round, theme), th theme) (compared int) {
	defer r.Close()
	defer func() { r.control.do(append([]string{"DEL", r.prefix}, slices.Collect(maps.Keys(r.keys))...)...) }()
	play(r, th)
	return r.compared
}

// confine keeps a command to the round's own keys and channels.
func (r *round) confine(args []string) []string {
	for _, arg := range prefixed(r.prefix, args) {
		if strings.HasPrefix(arg, r.prefix) {
			r.keys[arg] = true
		}
	}
	return args
}

func (r *round) note(who string, args []string) {
	r.compared++
	r.history = append(r.history, fmt.Sprintf("%s: %.200s", who, resp.Join(args)))
}

func (r *round) expect(what, got, want string) {
	if got == want {
		return
	}
	agree := 0
	for agree < min(len(got), len(want)) && got[agree] == want[agree] {
		agree++
	}
	from := max(agree-150, 0)
	report := fmt.Sprintf("-seed %d\n%s\n%s:\n  Redis   %.400q\n  sandbox %.400q", r.seed, tail(r.history), what, want[from:], got[from:])
	r.t.Fatal(strings.ReplaceAll(report, r.prefix, ""))
}

func tail(history []string) string {
	return strings.Join(history[max(0, len(history)-*historyShown):], "\n")
}

// This is what remains of TestSameAsRedis without a server.
func TestRandomCommandsDoNotPanic(t *testing.T) {
	for _, th := range clockedThemes {
		b := newBench(t)
		g := newGenerator(1, th, b.Now)
		for range 2 * th.round {
			b.Advance(b.Now() + 1)
			c, args := b.Connect("a"), g.next()
			if reply, _ := c.Do(args); strings.Contains(reply.Str, "the embedded Redis failed") {
				t.Fatalf("%s: %s: %v", th.name, resp.Join(args), reply)
			}
			c.Close()
		}
	}
}

func TestThemesCoverTheTable(t *testing.T) {
	// These are about the whole server, or would take a connection out of the test's hands.
	// Flushing, saving and waiting for the disk are compared on servers of their own.
	sent := strings.Fields("AUTH BGSAVE DBSIZE FLUSHALL FLUSHDB INFO KEYS LASTSAVE QUIT RANDOMKEY ROLE SAVE SCAN SELECT TIME WAITAOF")
	for _, th := range slices.Concat(clockedThemes, mirroredThemes) {
		for _, template := range th.templates {
			for choice := range strings.SplitSeq(strings.Fields(template)[0], "|") {
				sent = append(sent, strings.Split(choice, ",")[0])
			}
		}
	}
	for _, name := range command.Names() {
		if !slices.Contains(sent, name) {
			t.Errorf("%s is never compared with Redis", name)
		}
	}
}
