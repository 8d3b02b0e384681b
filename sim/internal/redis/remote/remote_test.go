package remote

import (
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/acklab/acklab/sim/internal/redis/backend"
	"github.com/acklab/acklab/sim/internal/redis/redistest"
	"github.com/acklab/acklab/sim/internal/redis/resp"
	"github.com/acklab/acklab/sim/internal/redis/sandbox"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func connect(t testing.TB, url string, lease time.Duration) *Server {
	t.Helper()
	s, err := dial(t.Context(), url, lease)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	return s
}

// testClient is one connection to a sandbox on a store.
type testClient struct {
	*sandbox.Sandbox
	t     testing.TB
	store *store
	conn  *sandbox.Conn
}

func open(t testing.TB, s *Server) *testClient {
	t.Helper()
	st, err := s.Open(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	box := sandbox.New(st, sandbox.DefaultEpoch, nil)
	return &testClient{box, t, st.(*store), box.Connect("a")}
}

func (c *testClient) do(line string) resp.Value {
	reply, _ := c.conn.Do(strings.Fields(line))
	return reply
}

func (c *testClient) expect(line, want string) {
	c.t.Helper()
	if got := c.do(line).String(); got != want {
		c.t.Errorf("%s\n  want %s\n  got  %s", line, want, got)
	}
}

// traces returns what the server holds of a store.
func traces(t *testing.T, server redistest.Server, id string) []string {
	t.Helper()
	direct := server.Client(t)
	defer direct.Close()
	keys, err := direct.Keys(t.Context(), "*"+id+"*").Result()
	if err != nil {
		t.Fatal(err)
	}
	if direct.SIsMember(t.Context(), registryKey, id).Val() {
		keys = append(keys, registryKey)
	}
	return keys
}

func TestSandboxesShareAServerUnseen(t *testing.T) {
	redistest.Each(t, func(t *testing.T, server redistest.Server) {
		s, direct, key := connect(t, server.URL, leaseTime), server.Client(t), "acklab-test:"+rand.Text()
		if s.Name() != server.Name || s.Version() != server.Version {
			t.Errorf("the server is %s, version %s", s.Name(), s.Version())
		}
		direct.Set(t.Context(), key, "theirs", time.Minute)
		defer direct.Del(t.Context(), key)
		stranger := direct.PSubscribe(t.Context(), namespace+"*")
		defer stranger.Close()
		if _, err := stranger.Receive(t.Context()); err != nil {
			t.Fatal(err)
		}

		clients, listeners := make([]*testClient, 20), make([]*sandbox.Conn, 20)
		for i := range clients {
			clients[i] = open(t, s)
			listeners[i] = clients[i].Connect("listener")
			listeners[i].Do([]string{"PSUBSCRIBE", "*"})
		}
		var all sync.WaitGroup
		for i, c := range clients {
			all.Go(func() {
				n := strconv.Itoa(i)
				c.expect("GET "+key, "null")
				c.expect("SET "+key+" "+n, "OK")
				c.expect("XADD s * n "+n, "1700000000000-0")
				c.expect("XREAD STREAMS s 0", "[[s, [[1700000000000-0, [n, "+n+"]]]]]")
				c.expect("XPENDING s g", "(error) NOGROUP No such key 's' or consumer group 'g'")
				c.expect("RENAME "+key+" moved", "OK")
				c.expect("GET moved", n)
				c.expect("PUBLISH news "+n, "1")
			})
		}
		all.Wait()
		for i, c := range clients {
			c.expect("PUBLISH news last", "1")
			want := fmt.Sprintf("[[pmessage, *, news, %d], [pmessage, *, news, last]]", i)
			if got := resp.Array(listeners[i].Inbox()...).String(); got != want {
				t.Errorf("listener %d heard %s", i, got)
			}
		}

		for _, c := range clients[:10] {
			if err := c.Close(); err != nil || len(traces(t, server, c.store.id)) > 0 {
				t.Errorf("closing a store: %v, leaving %v", err, traces(t, server, c.store.id))
			}
		}
		clients[10].expect("GET moved", "10")
		if err := s.Close(); err != nil || len(traces(t, server, clients[19].store.id)) > 0 {
			t.Errorf("closing the server: %v, leaving %v", err, traces(t, server, clients[19].store.id))
		}
		if got := direct.Get(t.Context(), key).Val(); got != "theirs" {
			t.Errorf("the key that was there before is %q", got)
		}
	})
}

func TestRealTimeChangesNothing(t *testing.T) {
	redistest.Each(t, func(t *testing.T, server redistest.Server) {
		c := open(t, connect(t, server.URL, leaseTime))
		c.do("XGROUP CREATE s g 0 MKSTREAM")
		c.do("XADD s 1 f v")
		c.do("XREADGROUP GROUP g a STREAMS s >")
		c.do("SET k v PX 5")
		c.Advance(c.Now() + 4)
		time.Sleep(30 * time.Millisecond)
		c.expect("GET k", "v")
		c.expect("XPENDING s g IDLE 5 - + 9", "[]")
		c.expect("XPENDING s g - + 9", "[[1-0, a, 4, 1]]")
		c.expect("XCLAIM s g b 5 1", "[]")
		if reply := c.do("XAUTOCLAIM s g b 5 0"); reply.IsError() || len(reply.At(1).Elems) > 0 {
			t.Errorf("claimed too soon: %s", reply)
		}
		c.Advance(c.Now() + 1)
		c.expect("GET k", "null")
		c.expect("XCLAIM s g b 5 1", "[[1-0, [f, v]]]")
		c.Advance(c.Now() + 3_600_000)
		if reply := c.do("XAUTOCLAIM s g c 3600000 0").At(1); reply.String() != "[[1-0, [f, v]]]" {
			t.Errorf("after an hour: %s", reply)
		}
		c.expect("XPENDING s g - + 9", "[[1-0, c, 0, 3]]")
		if idle := c.do("XINFO CONSUMERS s g").At(0).Field("idle"); idle.Int != 3_600_005 {
			t.Errorf("the first consumer has been idle for %s", idle)
		}
	})
}

func TestDeletedEntriesAreClaimedAsEachServerDoes(t *testing.T) {
	redistest.Each(t, func(t *testing.T, server redistest.Server) {
		c := open(t, connect(t, server.URL, leaseTime))
		for _, line := range []string{
			"XGROUP CREATE s g 0 MKSTREAM", "XADD s 1 f v", "XADD s 2 f v", "XADD s 3 f v",
			"XREADGROUP GROUP g a STREAMS s >", "XDEL s 1",
		} {
			c.do(line)
		}
		c.Advance(c.Now() + 100)
		c.do("XCLAIM s g a 0 3")
		claimed, pending := "[0-0, [[2-0, [f, v]]], [1-0]]", "[[2-0, b, 0, 2]]"
		if strings.HasPrefix(server.Version, "6.") {
			claimed, pending = "[0-0, [null, [2-0, [f, v]]]]", "[[1-0, b, 0, 2], [2-0, b, 0, 2]]"
			c.expect("LMPOP 1 l LEFT", "(error) ERR unknown command 'LMPOP': "+server.Name+" does not have it")
		}
		c.expect("XAUTOCLAIM s g b 100 0", claimed)
		c.expect("XPENDING s g - + 9 b", pending)
	})
}

func TestLongListsSpanBatches(t *testing.T) {
	redistest.Each(t, func(t *testing.T, server redistest.Server) {
		c := open(t, connect(t, server.URL, leaseTime))
		c.do("XGROUP CREATE s g 0 MKSTREAM")
		for i := 1; i <= batch+100; i++ {
			c.do(fmt.Sprint("XADD s ", i, " f v"))
			c.do(fmt.Sprint("LPOP missing-", i))
		}
		c.do("XREADGROUP GROUP g a STREAMS s >")
		c.Advance(c.Now() + 100)
		c.do("XCLAIM s g a 0 7")
		if reply := c.do(fmt.Sprint("XAUTOCLAIM s g b 100 0 JUSTID COUNT ", batch+50)); len(reply.At(1).Elems) != batch+50 {
			t.Errorf("claimed %d", len(reply.At(1).Elems))
		}
		c.expect("XPENDING s g IDLE 100 - + 1", fmt.Sprintf("[[%d-0, a, 100, 1]]", batch+52))
		if n := server.Client(t).SCard(t.Context(), indexKey(c.store.id)).Val(); n > batch/2 {
			t.Errorf("the index lists %d names for one key", n)
		}
		if c.Close(); len(traces(t, server, c.store.id)) > 0 {
			t.Errorf("left %v", traces(t, server, c.store.id))
		}
	})
}

func TestAnOutageIsReportedAndRecoveredFrom(t *testing.T) {
	redistest.Each(t, func(t *testing.T, server redistest.Server) {
		proxy := server.Proxy(t)
		s := connect(t, proxy.URL, leaseTime)
		writer, listener := open(t, s), open(t, s)
		writer.expect("INCR n", "1")
		listener.expect("SUBSCRIBE news", "[subscribe, news, 1]")

		proxy.Cut()
		writer.do("INCR n")
		listener.do("SUBSCRIBE sport")
		_, openErr := s.Open(t.Context())
		_, dialErr := Dial(t.Context(), proxy.URL)
		for i, err := range []error{writer.Err(), listener.Err(), openErr, dialErr, s.Ping(t.Context())} {
			if !errors.Is(err, ErrUnavailable) || !strings.Contains(err.Error(), proxy.Addr) {
				t.Errorf("call %d during the outage: %v", i, err)
			}
		}

		proxy.Restore()
		if _, err := writer.store.Do(sandbox.DefaultEpoch, []string{"GET", "n"}); !errors.Is(err, ErrUnavailable) {
			t.Errorf("a store that may have missed a command went on: %v", err)
		}
		open(t, s).expect("INCR n", "1")
		if err := writer.Close(); err != nil || len(traces(t, server, writer.store.id)) > 0 {
			t.Errorf("closing afterwards: %v, leaving %v", err, traces(t, server, writer.store.id))
		}
	})
}

func TestAStoreThatLostItsDataFails(t *testing.T) {
	redistest.Each(t, func(t *testing.T, server redistest.Server) {
		s, direct := connect(t, server.URL, leaseTime), server.Client(t)
		emptied, rolledBack := open(t, s), open(t, s)
		emptied.do("SET k v")
		rolledBack.do("SET k v")
		direct.Del(t.Context(), leaseKey(emptied.store.id), emptied.store.prefix+"k")
		direct.Decr(t.Context(), leaseKey(rolledBack.store.id))
		for _, c := range []*testClient{emptied, rolledBack} {
			if reply := c.do("GET k"); !reply.IsError() || !errors.Is(c.Err(), ErrUnavailable) {
				t.Errorf("GET: %s, %v", reply, c.Err())
			}
		}
	})
}

func TestLeftoversAreSweptOnceTheirLeaseExpires(t *testing.T) {
	redistest.Each(t, func(t *testing.T, server redistest.Server) {
		proxy, direct := server.Proxy(t), server.Client(t)
		live, dead := open(t, connect(t, server.URL, leaseTime)), open(t, connect(t, proxy.URL, leaseTime))
		live.do("SET k v")
		dead.do("SET k v")
		lookalike := dataPrefix(rand.Text()) + "k"
		direct.Set(t.Context(), lookalike, "theirs", time.Minute)
		proxy.Cut()
		if err := dead.Close(); !errors.Is(err, ErrUnavailable) {
			t.Errorf("Close during an outage: %v", err)
		}

		connect(t, server.URL, leaseTime)
		if left := traces(t, server, dead.store.id); len(left) != 4 || direct.PTTL(t.Context(), leaseKey(dead.store.id)).Val() <= 0 {
			t.Errorf("while the lease runs there is %v", left)
		}
		direct.PExpire(t.Context(), leaseKey(dead.store.id), -time.Second)
		connect(t, server.URL, leaseTime)
		if left := traces(t, server, dead.store.id); len(left) > 0 {
			t.Errorf("after the lease there is %v", left)
		}
		live.expect("GET k", "v")
		if direct.Del(t.Context(), lookalike).Val() != 1 {
			t.Error("a stranger's key was swept")
		}
	})
}

func TestAnIdleStoreKeepsItsLease(t *testing.T) {
	server := redistest.All(t)[0]
	c, direct := open(t, connect(t, server.URL, 2*time.Second)), server.Client(t)
	lease := leaseKey(c.store.id)
	direct.PExpire(t.Context(), lease, time.Hour)
	for tries := 0; direct.PTTL(t.Context(), lease).Val() > time.Minute; tries++ {
		if tries == 1000 {
			t.Fatal("the lease was never renewed")
		}
		time.Sleep(20 * time.Millisecond)
	}
}

func TestPublishSurvivesManyHearersOfAHugePayload(t *testing.T) {
	st := open(t, connect(t, redistest.All(t)[0].URL, leaseTime)).store
	for n := range 40 {
		if err := st.Listen(backend.Subscription{Name: strings.Repeat("*", n+1), Pattern: true}, true); err != nil {
			t.Fatal(err)
		}
	}
	if heard, err := st.Publish("news", strings.Repeat("x", sandbox.MaxArgument)); len(heard) != 40 {
		t.Errorf("%d heard it: %v", len(heard), err)
	}
}

func TestDialErrorsNeverShowThePassword(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	listener.Close()
	addr := listener.Addr().String()
	for url, want := range map[string]string{
		"redis://:secret@" + addr:          addr + " is not available: nothing is listening there",
		"http://:secret@" + addr:           "not valid",
		"redis://:secret@" + addr + "/one": "not valid",
		"redis://:secret%zz@" + addr:       "not valid",
		"redis://:secret/x@" + addr:        "not valid",
		"redis://secret:1#x@" + addr:       "not valid",
		"redis:secret@" + addr:             "not valid",
	} {
		if _, err := Dial(t.Context(), url); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: %v", url, err)
		}
	}
}

func TestAWrongPasswordIsNotAnOutage(t *testing.T) {
	redistest.Each(t, func(t *testing.T, server redistest.Server) {
		u, _ := url.Parse(server.URL)
		u.User = url.UserPassword("nobody", "secret")
		_, err := Dial(t.Context(), u.String())
		if want := "the Redis at " + u.Host + " refused the user name or password"; err == nil || err.Error() != want {
			t.Errorf("Dial: %v", err)
		}
	})
}

func TestUnsuitableServersAreRefused(t *testing.T) {
	for info, want := range map[string]string{
		"redis_version:6.0.16\r\nredis_mode:standalone":                    "is Redis 6.0.16, and acklab needs 6.2 or later",
		"redis_version:8.8.0\r\nredis_mode:cluster":                        "cluster mode",
		"redis_version:7.2.4\r\nvalkey_version:9.1\r\nserver_mode:cluster": "Valkey 9.1 at here runs in cluster mode",
		"": "does not say which version",
	} {
		if _, err := parseInfo("here", info); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", info, err)
		}
	}
}

// BenchmarkJob is one entry's way through a group: four commands.
func BenchmarkJob(b *testing.B) {
	c := open(b, connect(b, redistest.Redis88(b).URL, leaseTime))
	c.do("XGROUP CREATE s g 0 MKSTREAM")
	for b.Loop() {
		id := c.do("XADD s MAXLEN 100 * f v")
		c.do("XAUTOCLAIM s g a 60000 0")
		c.do("XREADGROUP GROUP g a STREAMS s >")
		c.do("XACK s g " + id.Str)
	}
}
