package inspect_test

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/acklab/acklab/sim/inspect"
	"github.com/acklab/acklab/sim/internal/redis/redistest"
	"github.com/acklab/acklab/sim/internal/redis/resp"
	"github.com/acklab/acklab/sim/testenv"
)

// server is a real Redis, with the prefix of the keys that a test may use there.
type server struct {
	*redis.Client
	t      *testing.T
	url    string
	prefix string
}

// shared takes keys of its own on one of the servers that all tests share.
func shared(t *testing.T, s redistest.Server) server {
	own := server{s.Client(t), t, s.URL, "inspect-test:" + rand.Text() + ":"}
	t.Cleanup(func() {
		ctx := context.WithoutCancel(t.Context())
		for _, key := range own.Keys(ctx, own.prefix+"*").Val() {
			own.Unlink(ctx, key)
		}
	})
	return own
}

func freePort(t *testing.T) string {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer l.Close()
	return fmt.Sprint(l.Addr().(*net.TCPAddr).Port)
}

// start runs the redis-server on the path, for this test alone.
func start(t *testing.T, config string, args ...string) server {
	t.Helper()
	testenv.Long(t)
	dir, port := t.TempDir(), freePort(t)
	file := filepath.Join(dir, "redis.conf")
	if err := os.WriteFile(file, fmt.Appendf(nil, "bind 127.0.0.1\nport %s\ndir %q\n%s\n", port, dir, config), 0o600); err != nil {
		t.Fatal(err)
	}
	cmd := redistest.Command("redis-server", append([]string{file}, args...)...)
	if err := cmd.Start(); err != nil {
		testenv.Missing(t, "no redis-server on the PATH: "+err.Error())
	}
	t.Cleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
	s := server{t: t, url: "redis://127.0.0.1:" + port}
	eventually(t, func() bool {
		conn, err := net.Dial("tcp", s.addr())
		return err == nil && conn.Close() == nil
	})
	s.Client = redistest.Server{URL: s.url}.Client(t)
	return s
}

func (s server) addr() string { return strings.TrimPrefix(s.url, "redis://") }

func (s server) isOld() bool {
	return strings.Contains(s.Info(s.t.Context(), "server").Val(), "redis_version:6.")
}

func eventually(t *testing.T, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("it never happened")
		}
	}
}

func (s server) send(args ...string) any {
	s.t.Helper()
	command := make([]any, len(args))
	for i, arg := range args {
		command[i] = arg
	}
	reply, err := s.Do(s.t.Context(), command...).Result()
	if err != nil && !errors.Is(err, redis.Nil) {
		s.t.Fatalf("%q: %v", args, err)
	}
	return reply
}

// do sends commands in redis-cli's quoting, with "; " between them. K stands for the key,
// and "ADD n" adds n entries, with IDs from 1-0 on and a value that must stay on the server.
func (s server) do(key, lines string) {
	s.t.Helper()
	for line := range strings.SplitSeq(lines, "; ") {
		if count, ok := strings.CutPrefix(line, "ADD "); ok {
			s.send("EVAL", "for i = 1, ARGV[1] + 0 do redis.call('XADD', KEYS[1], i, 'card', 'SECRET-' .. i) end", "1", s.prefix+key, count)
			continue
		}
		args := split(s.t, line)
		if i := slices.Index(args, "K"); i >= 0 {
			args[i] = s.prefix + key
		}
		s.send(args...)
	}
}

func split(t *testing.T, line string) []string {
	args, err := resp.Split(line)
	if err != nil {
		t.Fatalf("%s: %v", line, err)
	}
	return args
}

// options are the command's defaults.
func (s server) options() inspect.Options {
	return inspect.Options{Patterns: []string{s.prefix + "*"}, Idle: 10 * time.Minute, Deliveries: 10, Length: 10_000}
}

func (s server) inspect(opts inspect.Options) *inspect.Report {
	s.t.Helper()
	report, err := inspect.Run(s.t.Context(), s.url, opts)
	if err != nil {
		s.t.Fatal(err)
	}
	return report
}

// kinds lists the findings about a key, each with its count. The key "" stands for the server.
func kinds(report *inspect.Report, key string) string {
	var found []string
	for _, f := range report.Findings {
		switch {
		case f.Key == nil && key != "", f.Key != nil && *f.Key != key:
		case f.Count == nil:
			found = append(found, f.Kind)
		default:
			found = append(found, fmt.Sprint(f.Kind, " ", *f.Count))
		}
	}
	return strings.Join(found, ", ")
}

func hasNote(report *inspect.Report, text string) bool {
	return strings.Contains(strings.Join(report.Notes, "\n"), text)
}
