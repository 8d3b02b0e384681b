package redistest

import (
	"io"
	"net"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/acklab/acklab/sim/testenv"
)

// Process is a Redis 8.8 of a test's own, which it may stop, kill and configure.
type Process struct {
	Port string

	t    testing.TB
	argv []string
	cmd  *exec.Cmd
}

// Program returns the file that the Redis 8.8 of [Redis88] was started from. The test is skipped if that is on another machine.
func Program(t testing.TB) string {
	t.Helper()
	path := Redis88(t).Client(t).InfoMap(t.Context(), "server").Item("Server", "executable")
	if _, err := exec.LookPath(path); err != nil {
		testenv.Missing(t, "needs to start a Redis 8.8, so the one in "+variable+" must run on this machine: "+err.Error())
	}
	return path
}

// Command is a Redis whose Wait also waits for its forks. One that is saving outlives a killed
// server, and would write into a folder that the test is removing. They share its output's pipe.
func Command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Stdout, cmd.WaitDelay = io.Discard, 10*time.Second
	return cmd
}

// StartProcess starts a program on a free port and in an empty folder. It is killed when the test ends.
func StartProcess(t testing.TB, program string, options ...string) *Process {
	t.Helper()
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	l.Close()
	p := &Process{t: t}
	_, p.Port, _ = net.SplitHostPort(l.Addr().String())
	// With a high hz it sees a signal sooner.
	p.argv = slices.Concat([]string{program, "--bind", "127.0.0.1", "--port", p.Port, "--dir", t.TempDir(), "--hz", "200"}, options)
	t.Cleanup(func() { p.Stop(os.Kill) })
	p.Start()
	return p
}

// Start starts it from its files, and waits until it has loaded them.
func (p *Process) Start() {
	p.t.Helper()
	p.cmd = Command(p.argv[0], p.argv[1:]...)
	if err := p.cmd.Start(); err != nil {
		p.t.Fatal(err)
	}
	for deadline := time.Now().Add(20 * time.Second); time.Now().Before(deadline); time.Sleep(2 * time.Millisecond) {
		if p.ready() {
			return
		}
	}
	p.t.Fatalf("%v did not start", p.argv)
}

func (p *Process) ready() bool {
	conn, err := net.Dial("tcp", p.Options().Addr)
	if err != nil {
		return false
	}
	conn.Close()
	client := redis.NewClient(p.Options())
	defer client.Close()
	info := client.InfoMap(p.t.Context())
	// Another test's server may have taken the port.
	return info.Item("Server", "process_id") == strconv.Itoa(p.cmd.Process.Pid) && info.Item("Persistence", "loading") == "0"
}

// Stop sends a signal, and waits until the process has ended.
func (p *Process) Stop(signal os.Signal) {
	if p.cmd != nil && p.cmd.Process != nil {
		_ = p.cmd.Process.Signal(signal) // it may have ended already
		_ = p.cmd.Wait()                 // a killed process ends with an error
	}
	p.cmd = nil
}

// Options are those of a RESP2 client.
func (p *Process) Options() *redis.Options {
	options := &redis.Options{Network: "tcp", Addr: "127.0.0.1:" + p.Port, Protocol: 2}
	options.Dialer = redis.NewDialer(options)
	return options
}
