package embedded

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"github.com/acklab/acklab/sim/internal/redis/backend"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// play checks lines of "command → reply" on a store.
func play(t *testing.T, s *Store, transcript string) {
	t.Helper()
	for line := range strings.Lines(strings.TrimSpace(transcript)) {
		text, want, _ := strings.Cut(strings.TrimSpace(line), " → ")
		got, err := s.Do(1000, strings.Fields(text))
		if err != nil || got.String() != want {
			t.Fatalf("%s\n  want %s\n  got  %v (%v)", text, want, got, err)
		}
	}
}

func open(t testing.TB) *Store {
	s := New()
	t.Cleanup(func() { s.Close() })
	return s
}

func TestStreamsAreKeys(t *testing.T) {
	play(t, open(t), `
		XADD s * n 1 → 1000-0
		XGROUP CREATE s g 0 → OK
		XREADGROUP GROUP g ann STREAMS s > → [[s, [[1000-0, [n, 1]]]]]
		TYPE s → stream
		LPUSH s x → (error) `+errWrongType+`
		RENAME s t → OK
		XLEN s → 0
		COPY t u → 1
		XACK t g 1000-0 → 1
		XDEL t 1000-0 → 1
		EXISTS s t u → 2
		XPENDING u g → [1, 1000-0, 1000-0, [[ann, 1]]]
		RENAMENX t u → 0
		COPY t u → 0
		XLEN u → 1
		SET t u → OK
		XLEN t → (error) `+errWrongType+`
		XLEN u → 1
		SUNIONSTORE u nothing → 0
		XADD u * n 2 → 1000-0
		COPY t u REPLACE → 1
		GET u → u
		DEL u → 1
		XLEN u → 0`)
}

func TestMends(t *testing.T) {
	play(t, open(t), `
		RPUSH l a b c → 3
		LRANGE l -9223372036854775808 9223372036854775807 → [a, b, c]
		LRANGE l 0 01 → (error) `+errNotInteger+`
		LINDEX nothing x → null
		LPOP l x → (error) `+errNegative+`
		LMPOP 2 nothing l RIGHT COUNT 2 → [l, [c, b]]
		SET n 01 → OK
		INCR n → (error) `+errNotInteger+`
		SET n 0.1 → OK
		INCRBYFLOAT n 0.2 → 0.3
		INCRBYFLOAT m 12345678.9 → 12345678.8999999999996362
		HSET h f x → 1
		HINCRBY h f 1 → (error) ERR hash value is not an integer
		ZADD z 1e17 a inf b → 2
		ZRANGEBYSCORE z 0 (inf WITHSCORES → [a, 100000000000000000]
		ZINCRBY z -inf b → (error) ERR resulting score is not a number (NaN)
		ZUNION 2 z z AGGREGATE COUNT WITHSCORES → [a, 2, b, 2]`)
}

func TestPanicLeavesTheStoreWorking(t *testing.T) {
	s := open(t)
	play(t, s, "SET k v → OK")
	// KEYS never reaches a store, and this one makes miniredis panic with its lock held.
	if reply, _ := s.Do(0, []string{"KEYS", "[z-a]"}); !strings.HasPrefix(reply.Str, errPanic) {
		t.Fatalf("got %v, want a recovered panic", reply)
	}
	play(t, s, "GET k → v")
}

func TestPublish(t *testing.T) {
	s := open(t)
	channel, pattern := backend.Subscription{Name: "news"}, backend.Subscription{Name: "n*", Pattern: true}
	heardBy := func(want ...backend.Subscription) {
		t.Helper()
		if got, err := s.Publish("news", "hello"); err != nil || !slices.Equal(got, want) {
			t.Fatalf("heard by %v (%v), want %v", got, err, want)
		}
	}
	listen := func(sub backend.Subscription, on bool) {
		t.Helper()
		if err := s.Listen(sub, on); err != nil {
			t.Fatal(err)
		}
	}
	listen(backend.Subscription{Name: "n*"}, true)
	listen(backend.Subscription{Name: "x*", Pattern: true}, true)
	heardBy()
	listen(channel, true)
	listen(pattern, true)
	heardBy(channel, pattern)
	listen(channel, false)
	heardBy(pattern)
}

func TestClosed(t *testing.T) {
	s := open(t)
	play(t, s, "SET k v → OK")
	s.Close()
	_, doErr := s.Do(0, []string{"GET", "k"})
	_, publishErr := s.Publish("news", "hello")
	for _, err := range []error{doErr, publishErr, s.Listen(backend.Subscription{}, true)} {
		if !errors.Is(err, errClosed) {
			t.Errorf("got %v, want %v", err, errClosed)
		}
	}
}
