package sandbox_test

import (
	"flag"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/acklab/acklab/sim/internal/redis/backend"
	"github.com/acklab/acklab/sim/internal/redis/embedded"
	"github.com/acklab/acklab/sim/internal/redis/redistest"
	"github.com/acklab/acklab/sim/internal/redis/remote"
	"github.com/acklab/acklab/sim/internal/redis/resp"
	"github.com/acklab/acklab/sim/internal/redis/sandbox"
)

// player drives a sandbox and writes down all that can be seen of it.
type player struct {
	*sandbox.Sandbox
	conns [4]*sandbox.Conn
	log   strings.Builder
}

func newPlayer(t *testing.T, store backend.Store) *player {
	p := &player{}
	p.Sandbox = sandbox.New(store, sandbox.DefaultEpoch, func(c *sandbox.Conn, args []string, reply resp.Value) {
		fmt.Fprintf(&p.log, "observed %s: %s: %s\n", c.Name, resp.Join(args), exact(reply))
	})
	t.Cleanup(func() { p.Close() })
	for i := range p.conns {
		p.conns[i] = p.Connect(strconv.Itoa(i))
	}
	return p
}

// play waits and then sends a command. A parked connection is replaced first.
func (p *player) play(wait int64, who int, args []string) string {
	p.log.Reset()
	p.Advance(p.Now() + wait)
	if c := p.conns[who]; c.Parked() {
		c.Close()
		p.conns[who] = p.Connect(c.Name)
	}
	reply, parked := p.conns[who].Do(args)
	fmt.Fprintln(&p.log, exact(reply), parked)
	for _, w := range p.Woken() {
		fmt.Fprintln(&p.log, "woke", w.Conn.Name, exact(w.Reply))
	}
	for _, c := range p.conns {
		for push, ok := c.Receive(); ok; push, ok = c.Receive() {
			fmt.Fprintln(&p.log, "push", c.Name, exact(push))
		}
	}
	deadline, _ := p.NextDeadline()
	fmt.Fprintln(&p.log, "keys", p.Keys(), "changes", p.Changes(), "deadline", deadline, p.Err())
	return p.log.String()
}

// virtualGenerator uses IDs that are likely to exist.
func virtualGenerator(seed int, s *sandbox.Sandbox, templates []string) *generator {
	g := newGenerator(uint64(seed), theme{templates: templates}, s.Now)
	g.pools["id"] = func() string {
		known := slices.Concat(s.Peek("XRANGE", "s", "-", "+").Elems, s.Peek("XPENDING", "s", "g", "-", "+", "9").Elems)
		if len(known) == 0 {
			return "5-1"
		}
		return known[g.IntN(len(known))].At(0).Str
	}
	return g
}

func (g *generator) pause() int64 { return []int64{0, 0, 0, 0, 1, 9, 10, 90, 100}[g.IntN(9)] }

var seeds = flag.Int("seeds", 4, "how many random sequences are played on two backends at once")

var themes = map[string][]string{
	"streams": clockedStreamWork,
	"producers": {
		"XADD <key> [ NOMKSTREAM ] IDMP p|q a|b|c [ MAXLEN <n> ] * f <word>", "XADD <key> IDMPAUTO p|q * f 1|2", "XADD <key> IDMP p a * f v",
		"XCFGSET <key> [ IDMP-DURATION 1|2 ] [ IDMP-MAXSIZE <n> ]", "XINFO STREAM <key> [ FULL ]", "XADD <key> * f v",
		"COPY <key> <key> REPLACE", "RENAME|RENAMENX <key> <key>", "DEL|GETDEL <key>", "SET <key> v PX 10",
	},
	"everything": slices.Concat(clockedStreamWork, unorderedWork, transactionWork, pubsubWork, expiryWork, collectionWork, scriptWork,
		[]string{"FLUSHALL|FLUSHDB [ SYNC|ASYNC ]", "ZRANGESTORE <any> <z> 0 <index>", "MEMORY USAGE <any>"}),
}

func TestBackendsAgree(t *testing.T) {
	server, err := remote.Dial(t.Context(), redistest.Redis88(t).URL)
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()
	for name, templates := range themes {
		for seed := range *seeds {
			t.Run(fmt.Sprint(name, "/", seed), func(t *testing.T) {
				store, err := server.Open(t.Context())
				if err != nil {
					t.Fatal(err)
				}
				local, distant := newPlayer(t, embedded.New()), newPlayer(t, store)
				g := virtualGenerator(seed, local.Sandbox, templates)
				var history []string
				for range 500 {
					wait, who, args := g.pause(), g.IntN(len(local.conns)), g.next()
					history = append(history, fmt.Sprintf("+%dms %d: %s", wait, who, resp.Join(args)))
					if got, want := local.play(wait, who, args), distant.play(wait, who, args); got != want {
						t.Fatalf("%s\nembedded:\n%s\nRedis:\n%s", tail(history), got, want)
					}
				}
			})
		}
	}
}

func TestBackendsAgreeAcrossFailures(t *testing.T) {
	server, err := remote.Dial(t.Context(), redistest.Redis88(t).URL)
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()
	for name, templates := range themes {
		for seed := range *seeds {
			t.Run(fmt.Sprint(name, "/", seed), func(t *testing.T) {
				store, err := server.Open(t.Context())
				if err != nil {
					t.Fatal(err)
				}
				settings := sandbox.DefaultSettings()
				settings.AppendOnly, settings.Replicas, settings.MaxmemoryPolicy = seed%2 == 0, 1, "allkeys-lru"
				local, distant := newPlayer(t, embedded.New()), newPlayer(t, store)
				local.Server.Configure(settings)
				distant.Server.Configure(settings)
				g := virtualGenerator(seed, local.Sandbox, slices.Concat(templates, []string{"SAVE|WAIT,1,10|WAITAOF,0,1,10|ROLE"}))
				var history []string
				for range 250 {
					if g.IntN(25) == 0 {
						failure := sandbox.Failures[g.IntN(len(sandbox.Failures))]
						history = append(history, string(failure))
						local.fail(failure)
						distant.fail(failure)
					}
					wait, who, args := g.pause(), g.IntN(len(local.conns)), g.next()
					history = append(history, fmt.Sprintf("+%dms %d: %s", wait, who, resp.Join(args)))
					if got, want := local.play(wait, who, args), distant.play(wait, who, args); got != want {
						t.Fatalf("%s\nembedded:\n%s\nRedis:\n%s", tail(history), got, want)
					}
				}
			})
		}
	}
}

func (p *player) fail(failure sandbox.Failure) {
	if failure == sandbox.Evict {
		p.Server.Evict("")
		return
	}
	if p.Server.Fail(failure, 100); failure.Stops() {
		p.Advance(p.Now() + 100)
		for i, c := range p.conns {
			p.conns[i] = p.Connect(c.Name)
		}
	}
}

// Older servers answer differently, so there is nothing to compare them with.
func TestNoServerFailsOrShowsThePrefix(t *testing.T) {
	redistest.Each(t, func(t *testing.T, target redistest.Server) {
		server, err := remote.Dial(t.Context(), target.URL)
		if err != nil {
			t.Fatal(err)
		}
		defer server.Close()
		store, err := server.Open(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		p := newPlayer(t, store)
		g := virtualGenerator(0, p.Sandbox, slices.Concat(clockedStreamWork, themes["everything"]))
		for range 200 * *seeds {
			args := g.next()
			if seen := p.play(g.pause(), g.IntN(len(p.conns)), args); p.Err() != nil || strings.Contains(seen, "acklab:") {
				t.Fatalf("%s\n%s", resp.Join(args), seen)
			}
		}
	})
}

// The sandbox's books are checked against what the store really holds.
func TestKeysVersionsAndChangesFollowTheData(t *testing.T) {
	for name, templates := range themes {
		for seed := range *seeds {
			store := embedded.New()
			p := newPlayer(t, store)
			g := virtualGenerator(seed, p.Sandbox, templates)
			contents, versions := map[string]string{}, map[string]uint64{}
			for range 1000 {
				args := g.next()
				p.play(g.pause(), g.IntN(len(p.conns)), args)
				for key := range strings.FieldsSeq("s t l m z y k j e f h x") {
					kind, _ := store.Do(p.Now(), []string{"TYPE", key})
					if listed := slices.Contains(p.Keys(), key); listed != (kind.Str != "none") {
						t.Fatalf("%s %d: after %q, %s is a %s but listed is %v", name, seed, args, key, kind, listed)
					}
					now := content(p.Sandbox, key, kind.Str)
					if before, seen := contents[key]; seen && now != before && p.Version(key) == versions[key] {
						t.Fatalf("%s %d: %q kept the version of %s:\n%s\n%s", name, seed, args, key, before, now)
					}
					contents[key], versions[key] = now, p.Version(key)
				}
			}
		}
	}
}

// content is all of a key except when its consumers last polled.
func content(s *sandbox.Sandbox, key, kind string) string {
	read := map[string][]string{
		"none":   {"GET", key},
		"string": {"GET", key},
		"list":   {"LRANGE", key, "0", "-1"},
		"set":    {"SMEMBERS", key},
		"hash":   {"HGETALL", key},
		"zset":   {"ZRANGE", key, "0", "-1", "WITHSCORES"},
		"stream": {"XINFO", "STREAM", key, "FULL", "COUNT", "0"},
	}
	return seenTime.ReplaceAllString(exact(s.Peek(read[kind]...)), "") + exact(s.Peek("PEXPIRETIME", key))
}

var seenTime = regexp.MustCompile(`seen-time :\d+`)
