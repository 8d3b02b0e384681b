package main

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/acklab/acklab/sim/testenv"
	"github.com/redis/go-redis/v9"
)

const benchPassword = "hunter2"

func freeAddress(t testing.TB) string {
	t.Helper()
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer l.Close()
	return l.Addr().String()
}

// benchServer is a Redis that one test has to itself, with a password and one key of someone else's.
type benchServer struct {
	*redis.Client
	addr, url string
	process   *os.Process
}

func startBenchServer(t testing.TB) benchServer {
	t.Helper()
	addr := freeAddress(t)
	_, port, _ := net.SplitHostPort(addr)
	cmd := exec.Command("redis-server", "--bind", "127.0.0.1", "--port", port, "--save", "", "--dir", t.TempDir(), "--requirepass", benchPassword)
	if err := cmd.Start(); err != nil {
		testenv.Missing(t, "no redis-server on the PATH: "+err.Error())
	}
	t.Cleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
	s := benchServer{addr: addr, url: "redis://:" + benchPassword + "@" + addr, process: cmd.Process}
	s.Client = connect(t, s.url)
	if !eventually(func() bool { return s.Set(t.Context(), "orders", "theirs", 0).Err() == nil }) {
		t.Fatal("redis-server did not start")
	}
	return s
}

func (s benchServer) mustBeAsItWas(t *testing.T) {
	t.Helper()
	keys, value := s.Keys(t.Context(), "*").Val(), s.Get(t.Context(), "orders").Val()
	if !slices.Equal(keys, []string{"orders"}) || value != "theirs" {
		t.Errorf("the server has the keys %q, and orders is %q", keys, value)
	}
}

// startBench runs acklab bench. Its wait returns all that was printed, and the exit code.
func startBench(t *testing.T, args ...string) (process *os.Process, wait func() (string, int)) {
	t.Helper()
	// The limit only ends a test that would otherwise hang.
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	t.Cleanup(cancel)
	var out bytes.Buffer
	cmd := exec.CommandContext(ctx, "acklab", append([]string{"bench"}, args...)...)
	cmd.Stdout, cmd.Stderr = &out, &out
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "ACKLAB_REDIS=") })
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	return cmd.Process, func() (string, int) {
		t.Helper()
		_ = cmd.Wait()
		if strings.Contains(out.String(), benchPassword) {
			t.Errorf("it printed the password:\n%s", &out)
		}
		return out.String(), cmd.ProcessState.ExitCode()
	}
}

// mustBench runs acklab bench, checks its table, and returns how many of each command it says it sent.
func mustBench(t *testing.T, args ...string) (out string, sent int) {
	t.Helper()
	_, wait := startBench(t, args...)
	out, code := wait()
	rows := regexp.MustCompile(`(?m)^(XADD|LPUSH|PUBLISH) .*`).FindAllString(out, -1)
	if code != exitPassed || len(rows) != 3 {
		t.Fatalf("exit code %d:\n%s", code, out)
	}
	sent, _ = strconv.Atoi(strings.Fields(rows[0])[1])
	for _, row := range rows {
		var name string
		var n, rate int
		times := make([]float64, 4)
		_, err := fmt.Sscan(row, &name, &n, &rate, &times[0], &times[1], &times[2], &times[3])
		if err != nil || n != sent || n < 1 || rate < 1 || !slices.IsSorted(times) {
			t.Errorf("a bad row (%v) in:\n%s", err, out)
		}
	}
	return out, sent
}

func mustRefuseBench(t *testing.T, want string, args ...string) {
	t.Helper()
	_, wait := startBench(t, args...)
	if out, code := wait(); code != exitCannotRun || !strings.Contains(out, want) || strings.Contains(out, "could not be removed") {
		t.Errorf("bench %q: want exit code 2 and just %q, got %d:\n%s", args, want, code, out)
	}
}

func TestBenchRunsOnEveryServer(t *testing.T) {
	testenv.Long(t)
	for _, server := range realServers(t) {
		out, sent := mustBench(t, "--redis", server.url, "--count", "101", "--clients", "3", "--pipeline", "7", "--time", "10m")
		if sent != 101 || !strings.HasPrefix(out, server.version+", 3 clients, 7 commands") || strings.Contains(out, "It stopped") {
			t.Errorf("on %s:\n%s", server.version, out)
		}
	}
}

func TestBenchTakesEqualTurnsOnItsOwnKeys(t *testing.T) {
	testenv.Long(t)
	s := startBenchServer(t)
	conn, err := net.Dial("tcp", s.addr)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	fmt.Fprintf(conn, "AUTH %s\r\nMONITOR\r\n", benchPassword)
	monitor := bufio.NewScanner(conn)
	monitor.Scan()
	monitor.Scan()
	mustBench(t, "--redis", s.url, "--count", "203", "--clients", "3", "--pipeline", "4", "--time", "10m")
	s.Echo(t.Context(), "the end")

	var turns []string
	sent, senders, prefixes := map[string]int{}, map[string]bool{}, map[string]bool{}
	ownKey := regexp.MustCompile(`^"(acklab:bench:\w{20,}:)\w+"$`)
	for monitor.Scan() && !strings.Contains(monitor.Text(), "the end") {
		words := strings.Fields(monitor.Text()) // time, database, sender, command, arguments
		switch name := strings.ToUpper(strings.Trim(words[3], `"`)); name {
		case "HELLO", "AUTH", "INFO", "PING":
			continue
		case "XADD", "LPUSH", "PUBLISH":
			sent[name]++
			senders[words[2]] = true
		case "PEXPIRE":
			turns = append(turns, words[4][strings.LastIndex(words[4], ":")+1:len(words[4])-1])
		}
		key := ownKey.FindStringSubmatch(words[4])
		if key == nil {
			t.Fatalf("not its own key: %s", monitor.Text())
		}
		prefixes[key[1]] = true
	}
	if want := "stream list channel list channel stream channel stream list"; !strings.HasPrefix(strings.Join(turns, " "), want) {
		t.Errorf("the turns went %s", turns)
	}
	// Each turn has one message more, which makes its key.
	if want := 203 + len(turns)/3; sent["XADD"] != want || sent["LPUSH"] != want || sent["PUBLISH"] != want {
		t.Errorf("want %d of each, got %v", want, sent)
	}
	if len(prefixes) != 1 || len(senders) > 3 {
		t.Errorf("it used the prefixes %v and the connections %v", prefixes, senders)
	}
	s.mustBeAsItWas(t)
}

func TestBenchStopsAtItsTime(t *testing.T) {
	testenv.Long(t)
	s := startBenchServer(t)
	// The first round is always made, and has one round trip for each client.
	out, sent := mustBench(t, "--redis", s.url, "--time", "1ns", "--clients", "2", "--pipeline", "5")
	if sent != 10 || !strings.Contains(out, "It stopped at --time 1ns") {
		t.Error(out)
	}
	s.mustBeAsItWas(t)
}

func TestBenchTidiesUpWhenItIsCutShort(t *testing.T) {
	testenv.Long(t)
	// underWay starts a long benchmark, and returns once both its keys exist.
	underWay := func(t *testing.T) (benchServer, *os.Process, func() (string, int)) {
		s := startBenchServer(t)
		process, wait := startBench(t, "--redis", s.url, "--count", "1000000", "--time", "10m", "--clients", "4")
		if !eventually(func() bool { return s.DBSize(t.Context()).Val() == 3 }) {
			t.Fatal("it made no keys")
		}
		return s, process, wait
	}
	t.Run("Ctrl-C", func(t *testing.T) {
		if runtime.GOOS == "windows" {
			t.Skip("Windows has no interrupt to send")
		}
		s, process, wait := underWay(t)
		_ = process.Signal(os.Interrupt)
		if out, code := wait(); code != exitCannotRun || out != "acklab: interrupted\n" {
			t.Errorf("exit code %d:\n%s", code, out)
		}
		s.mustBeAsItWas(t)
	})
	t.Run("memory runs out", func(t *testing.T) {
		s, _, wait := underWay(t)
		do(t, s.Client, "CONFIG SET maxmemory 1")
		if out, code := wait(); code != exitCannotRun || !strings.Contains(out, "out of memory") {
			t.Errorf("exit code %d:\n%s", code, out)
		}
		s.mustBeAsItWas(t)
	})
	t.Run("killed", func(t *testing.T) {
		s, process, wait := underWay(t)
		_ = process.Kill()
		wait()
		for _, key := range s.Keys(t.Context(), "acklab:*").Val() {
			if left := s.PTTL(t.Context(), key).Val(); left <= 0 || left > time.Minute {
				t.Errorf("%s has %s to live", key, left)
			}
		}
	})
	t.Run("the server dies", func(t *testing.T) {
		s, _, wait := underWay(t)
		_ = s.process.Kill()
		if out, code := wait(); code != exitCannotRun || !strings.Contains(out, "is not available") || !strings.Contains(out, "expire within a minute") {
			t.Errorf("exit code %d:\n%s", code, out)
		}
	})
}

func TestBenchSaysWhatIsWrong(t *testing.T) {
	testenv.Long(t)
	s := startBenchServer(t)
	mustRefuseBench(t, "name a real server")
	mustRefuseBench(t, "unexpected argument …@"+s.addr, s.url)
	mustRefuseBench(t, "URL is not valid", "--redis", "http://:"+benchPassword+"@"+s.addr)
	mustRefuseBench(t, "URL is not valid", "--redis", "redis://:a/"+benchPassword+"@"+s.addr)
	mustRefuseBench(t, "nothing is listening", "--redis", "redis://:"+benchPassword+"@"+freeAddress(t))
	mustRefuseBench(t, "needs a password", "--redis", "redis://"+s.addr)
	mustRefuseBench(t, "refused the user name or password", "--redis", "redis://:"+benchPassword+"x@"+s.addr)
	for _, flag := range []string{"--count=0", "--count=1000001", "--time=0s", "--time=11m", "--clients=0", "--clients=65", "--pipeline=-1", "--pipeline=257"} {
		name, _, _ := strings.Cut(flag, "=")
		mustRefuseBench(t, name+" is ", "--redis", s.url, flag)
	}
	mustRefuseBench(t, "which is 12", "--redis", s.url, "--count=11", "--clients=3", "--pipeline=4")

	do(t, s.Client, "ACL SETUSER hoarder on >"+benchPassword+" ~* &* +@all -unlink")
	mustRefuseBench(t, "NOPERM", "--redis", "redis://hoarder:"+benchPassword+"@"+s.addr)
	do(t, s.Client, "CONFIG SET maxmemory 1")
	mustRefuseBench(t, "out of memory", "--redis", s.url)
	do(t, s.Client, "CONFIG SET maxmemory 0")
	do(t, s.Client, "REPLICAOF "+strings.Replace(freeAddress(t), ":", " ", 1))
	mustRefuseBench(t, "read-only", "--redis", s.url)
	s.mustBeAsItWas(t)
}

func TestAPercentileIsTheTripOfThatRank(t *testing.T) {
	for _, c := range []struct{ trips, percent, want int }{
		{1, 50, 1}, {2, 50, 1}, {3, 50, 2}, {10, 95, 10}, {200, 50, 100}, {200, 99, 198}, {200, 100, 200},
	} {
		var trips []time.Duration
		for n := range c.trips {
			trips = append(trips, time.Duration(n+1))
		}
		if got := percentile(trips, c.percent); got != time.Duration(c.want) {
			t.Errorf("p%d of 1 to %d is %d, want %d", c.percent, c.trips, got, c.want)
		}
	}
}
