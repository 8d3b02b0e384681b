// Package redistest gives tests the real Redis servers named in
// ACKLAB_TEST_REDIS. Tests of all packages use them at once, so a test keeps to
// keys of its own and never flushes.
package redistest

import (
	"context"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/acklab/acklab/sim/testenv"
)

const (
	variable = "ACKLAB_TEST_REDIS"
	howToAdd = "add its URL to " + variable + " (comma-separated)"
)

// Server is one real server.
type Server struct {
	URL     string
	Name    string // "Redis 8.8.0" or "Valkey 9.1.0"
	Version string // redis_version, which on Valkey is the Redis it is compatible with
}

// All returns every server. With none the test is skipped, or fails if CI=true.
// A test that needs a server is long, so -short leaves it out.
func All(t testing.TB) []Server {
	t.Helper()
	testenv.Long(t)
	var servers []Server
	for rawURL := range strings.SplitSeq(os.Getenv(variable), ",") {
		if rawURL = strings.TrimSpace(rawURL); rawURL != "" {
			servers = append(servers, identify(t, rawURL))
		}
	}
	if len(servers) == 0 {
		testenv.Missing(t, "needs a real Redis: "+howToAdd)
	}
	return servers
}

// Redis88 returns the server that is Redis 8.8. Without it the test is skipped,
// or fails if CI=true.
func Redis88(t testing.TB) Server {
	t.Helper()
	for _, s := range All(t) {
		if strings.HasPrefix(s.Name, "Redis 8.8.") {
			return s
		}
	}
	testenv.Missing(t, "needs Redis 8.8: "+howToAdd)
	return Server{}
}

// Each runs test as a subtest on every server.
func Each(t *testing.T, test func(t *testing.T, s Server)) {
	t.Helper()
	for _, s := range All(t) {
		t.Run(s.Name, func(t *testing.T) { test(t, s) })
	}
}

// Client returns a RESP2 client that is closed when the test ends.
func (s Server) Client(t testing.TB) *redis.Client {
	t.Helper()
	options, err := redis.ParseURL(s.URL)
	if err != nil {
		t.Fatalf("%s: %v", variable, err)
	}
	options.Protocol = 2
	client := redis.NewClient(options)
	t.Cleanup(func() { client.Close() })
	return client
}

func (s Server) parse(t testing.TB) *url.URL {
	t.Helper()
	u, err := url.Parse(s.URL)
	if err != nil {
		t.Fatalf("%s: %v", variable, err)
	}
	return u
}

func identify(t testing.TB, rawURL string) Server {
	t.Helper()
	s := Server{URL: rawURL}
	client := s.Client(t)
	defer client.Close()
	info, err := client.InfoMap(context.Background(), "server").Result()
	if err != nil {
		t.Fatalf("%s names %s, which does not answer: %v", variable, s.parse(t).Redacted(), err)
	}
	s.Version = info["Server"]["redis_version"]
	s.Name = "Redis " + s.Version
	if version := info["Server"]["valkey_version"]; version != "" {
		s.Name = "Valkey " + version
	}
	return s
}
