package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/acklab/acklab/sim/testenv"
)

// A clientLibrary runs as a "worker" or a "subscriber", with its default settings.
//
// A worker claims what is pending, waits on a quiet stream until that times out,
// and then reads two jobs. It prints each job, and records and acknowledges it in
// one transaction. A subscriber prints its messages until ctx ends.
type clientLibrary struct {
	name  string
	probe []string // a command that succeeds if the library is installed
	run   func(ctx context.Context, redisURL, role string, out io.Writer) error
}

var libraries = []clientLibrary{
	{"redis-cli", []string{"redis-cli", "--version"}, runRedisCLI},
	{"go-redis", nil, runGoRedis},
	{"redis-py", []string{"python3", "-c", "import redis"}, runScript("python3", "redis_py.py")},
	{"node-redis", []string{"node", "-e", "require.resolve('redis')"}, runScript("node", "node_redis.js")},
	{"ioredis", []string{"node", "-e", "require.resolve('ioredis')"}, runScript("node", "ioredis.js")},
}

func TestClientLibraries(t *testing.T) {
	testenv.Long(t)
	t.Run("embedded", func(t *testing.T) { tryLibraries(t, startServer(t)) })
	t.Run("real", func(t *testing.T) {
		for _, server := range testenv.Sample(realServers(t), 2) {
			t.Run(server.version, func(t *testing.T) { tryLibraries(t, startServer(t, "--redis", server.url)) })
		}
	})
}

func tryLibraries(t *testing.T, address string) {
	for _, lib := range libraries {
		t.Run(lib.name, func(t *testing.T) {
			if lib.probe != nil && exec.Command(lib.probe[0], lib.probe[1:]...).Run() != nil {
				testenv.Missing(t, fmt.Sprintf("needs %s: %q fails", lib.name, lib.probe))
			}
			// The limit only ends a test that would otherwise hang.
			ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
			defer cancel()
			redisURL := newSandbox(t, address)
			tryWorker(ctx, t, lib, redisURL)
			trySubscriber(ctx, t, lib, redisURL)
		})
	}
}

func tryWorker(ctx context.Context, t *testing.T, lib clientLibrary, redisURL string) {
	r := connect(t, redisURL)
	do(t, r, "XGROUP CREATE jobs workers 0 MKSTREAM")
	do(t, r, "XGROUP CREATE quiet workers 0 MKSTREAM")
	do(t, r, "XADD jobs 1-0 job abandoned")
	do(t, r, "XREADGROUP GROUP workers dead STREAMS jobs >")

	worker := lib.start(ctx, t, redisURL, "worker")
	worker.expect("abandoned")
	worker.expect("timed out")
	for i, job := range []string{"first", "second"} {
		worker.until("blocked", func() bool { return r.InfoMap(ctx, "clients").Item("Clients", "blocked_clients") == "1" })
		do(t, r, fmt.Sprintf("XADD jobs %d-0 job %s", i+2, job))
		worker.expect(job)
	}
	if err := worker.wait(); err != nil {
		t.Error(err)
	}
	if done := r.LRange(ctx, "done", 0, -1).Val(); !slices.Equal(done, []string{"abandoned", "first", "second"}) {
		t.Errorf("the worker recorded %q", done)
	}
	if pending, err := r.XPending(ctx, "jobs", "workers").Result(); err != nil || pending.Count != 0 {
		t.Errorf("XPENDING gives %+v and error %v, want nothing pending", pending, err)
	}
}

func trySubscriber(ctx context.Context, t *testing.T, lib clientLibrary, redisURL string) {
	r := connect(t, redisURL)
	subscriber := lib.start(ctx, t, redisURL, "subscriber")
	subscriber.until("subscribed", func() bool { return r.PubSubNumSub(ctx, "news").Val()["news"] == 1 })
	for _, message := range []string{"hello", "again"} {
		if heard := do(t, r, "PUBLISH news "+message); heard != int64(1) {
			t.Errorf("PUBLISH reached %v subscribers, want 1", heard)
		}
		subscriber.expect(message)
	}
}

// running is a library at work.
type running struct {
	t     *testing.T
	lines *bufio.Scanner
	ended chan struct{}
	err   error
}

func (lib clientLibrary) start(ctx context.Context, t *testing.T, redisURL, role string) *running {
	// Unlike io.Pipe this one has a buffer, so the library runs on while nobody reads.
	in, out, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	p := &running{t: t, lines: bufio.NewScanner(in), ended: make(chan struct{})}
	go func() {
		p.err = lib.run(ctx, redisURL, role, out)
		out.Close()
		close(p.ended)
	}()
	t.Cleanup(func() {
		<-p.ended
		in.Close()
	})
	return p
}

func (p *running) wait() error {
	<-p.ended
	return p.err
}

// expect reads up to a line.
func (p *running) expect(line string) {
	p.t.Helper()
	var others []string
	for p.lines.Scan() {
		if p.lines.Text() == line {
			return
		}
		others = append(others, p.lines.Text())
	}
	p.t.Fatalf("the client printed %q and not %q: %v", others, line, p.wait())
}

func (p *running) until(state string, reached func() bool) {
	p.t.Helper()
	for !reached() {
		select {
		case <-p.ended:
			p.t.Fatalf("the client ended before it was %s: %v", state, p.err)
		case <-time.After(10 * time.Millisecond):
		}
	}
}

// runQuietly counts a warning as a failure.
func runQuietly(cmd *exec.Cmd, out io.Writer) error {
	var complaints strings.Builder
	cmd.Stdout, cmd.Stderr = out, &complaints
	err := cmd.Run()
	if complaints.Len() > 0 {
		err = errors.Join(err, errors.New(complaints.String()))
	}
	return err
}

func runScript(interpreter, file string) func(context.Context, string, string, io.Writer) error {
	return func(ctx context.Context, redisURL, role string, out io.Writer) error {
		return runQuietly(exec.CommandContext(ctx, interpreter, "testdata/clients/"+file, redisURL, role), out)
	}
}

func runRedisCLI(ctx context.Context, redisURL, role string, out io.Writer) error {
	cmd := exec.CommandContext(ctx, "redis-cli", "--no-auth-warning", "-u", redisURL)
	if role == "subscriber" {
		cmd.Args = append(cmd.Args, "SUBSCRIBE", "news")
		return runQuietly(cmd, out)
	}
	commands, err := os.Open("testdata/clients/redis-cli.txt")
	if err != nil {
		return err
	}
	defer commands.Close()
	cmd.Stdin = commands
	return runQuietly(cmd, out)
}

func runGoRedis(ctx context.Context, redisURL, role string, out io.Writer) error {
	options, err := redis.ParseURL(redisURL)
	if err != nil {
		return err
	}
	r := redis.NewClient(options)
	defer r.Close()
	context.AfterFunc(ctx, func() { r.Close() }) // nothing else ends a blocked read
	if role == "worker" {
		return goRedisWorker(ctx, r, out)
	}
	for subscription := r.Subscribe(ctx, "news"); ; {
		message, err := subscription.ReceiveMessage(ctx)
		if err != nil {
			return err
		}
		fmt.Fprintln(out, message.Payload)
	}
}

func goRedisWorker(ctx context.Context, r *redis.Client, out io.Writer) error {
	finish := func(entries []redis.XMessage) error {
		_, err := r.TxPipelined(ctx, func(tx redis.Pipeliner) error {
			for _, entry := range entries {
				tx.RPush(ctx, "done", entry.Values["job"])
				tx.XAck(ctx, "jobs", "workers", entry.ID)
				fmt.Fprintln(out, entry.Values["job"])
			}
			return nil
		})
		return err
	}
	read := func(stream string, block time.Duration) ([]redis.XStream, error) {
		args := &redis.XReadGroupArgs{Group: "workers", Consumer: "me", Streams: []string{stream, ">"}, Count: 1, Block: block}
		return r.XReadGroup(ctx, args).Result()
	}
	claimed, _, err := r.XAutoClaim(ctx, &redis.XAutoClaimArgs{Stream: "jobs", Group: "workers", Consumer: "me", Start: "0"}).Result()
	if err = errors.Join(err, finish(claimed)); err != nil {
		return err
	}
	if _, err := read("quiet", 20*time.Millisecond); errors.Is(err, redis.Nil) {
		fmt.Fprintln(out, "timed out")
	}
	for range 2 {
		streams, err := read("jobs", 0)
		if err == nil {
			err = finish(streams[0].Messages)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// newSandbox returns the redis_url of a new sandbox.
func newSandbox(t testing.TB, address string) string {
	t.Helper()
	endpoint, err := url.Parse(address)
	if err != nil {
		t.Fatal(err)
	}
	endpoint.Path = "/api/sandboxes"
	response, err := http.Post(endpoint.String(), "application/json", strings.NewReader("{}"))
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	var created struct {
		RedisURL string `json:"redis_url"`
	}
	if err := json.NewDecoder(response.Body).Decode(&created); err != nil || created.RedisURL == "" {
		t.Fatalf("POST %s gave %s and no redis_url: %v", endpoint, response.Status, err)
	}
	return created.RedisURL
}

func connect(t testing.TB, redisURL string) *redis.Client {
	t.Helper()
	options, err := redis.ParseURL(redisURL)
	if err != nil {
		t.Fatal(err)
	}
	r := redis.NewClient(options)
	t.Cleanup(func() { r.Close() })
	return r
}

func words(line string) (args []any) {
	for word := range strings.FieldsSeq(line) {
		args = append(args, word)
	}
	return args
}

func do(t testing.TB, r *redis.Client, line string) any {
	t.Helper()
	reply, err := r.Do(context.Background(), words(line)...).Result()
	if err != nil {
		t.Fatalf("%s: %v", line, err)
	}
	return reply
}

type realServer struct{ url, version string }

func realServers(t testing.TB) (servers []realServer) {
	t.Helper()
	for redisURL := range strings.FieldsSeq(strings.ReplaceAll(os.Getenv("ACKLAB_TEST_REDIS"), ",", " ")) {
		info := connect(t, redisURL).InfoMap(t.Context(), "server")
		if info.Err() != nil {
			t.Fatalf("a server in ACKLAB_TEST_REDIS does not answer: %v", info.Err())
		}
		version := "Redis " + info.Item("Server", "redis_version")
		if valkey := info.Item("Server", "valkey_version"); valkey != "" {
			version = "Valkey " + valkey
		}
		servers = append(servers, realServer{redisURL, version})
	}
	if len(servers) == 0 {
		testenv.Missing(t, "needs a real Redis: add its URL to ACKLAB_TEST_REDIS (comma-separated)")
	}
	return servers
}
