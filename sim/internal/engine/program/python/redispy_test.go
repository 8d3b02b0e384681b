package python

import (
	"context"
	"encoding/json"
	"net"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"

	"go.starlark.net/starlark"

	"github.com/acklab/acklab/sim/internal/engine/program"
	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/embedded"
	"github.com/acklab/acklab/sim/internal/redis/gateway"
	"github.com/acklab/acklab/sim/internal/redis/resp"
	"github.com/acklab/acklab/sim/internal/redis/sandbox"
	"github.com/acklab/acklab/sim/testenv"
)

const everyMethod = "testdata/every_method.star"

func TestSameAsRedisPy(t *testing.T) {
	testenv.Long(t)
	if err := exec.Command("python3", "-c", "import redis").Run(); err != nil {
		const reason = "needs a python3 on PATH that can import redis"
		testenv.Missing(t, reason)
	}
	ours, theirs := newRecorder(t), newRecorder(t)
	printed := runStarlark(t, ours)
	report := runPython(t, theirs)
	compareLines(t, "command", ours.commands, theirs.commands)
	compareLines(t, "result", printed, report.Printed)

	for _, name := range slices.Concat((&client{}).AttrNames(), (&pipeline{}).AttrNames(), (&pubSub{}).AttrNames()) {
		if _, called := report.Methods[name]; !called {
			t.Errorf("%s never calls %s", everyMethod, name)
		}
	}
	for name, method := range methods() {
		// redis-py's execute_command takes its command as the first of *args.
		if python, called := report.Methods[name]; called && name != "execute_command" {
			for i, parameter := range namedParameters(method.(*starlark.Function)) {
				if slices.Index(python.Parameters, parameter) != i {
					t.Errorf("%s has %s at position %d, and redis-py takes %v", name, parameter, i, python.Parameters)
				}
				if !slices.Contains(python.Given, parameter) {
					t.Errorf("%s never gives %s its %s", everyMethod, name, parameter)
				}
			}
		}
	}
}

func namedParameters(f *starlark.Function) []string {
	names := make([]string, f.NumParams())
	for i := range names {
		names[i], _ = f.Param(i)
	}
	if f.HasVarargs() {
		return names[:len(names)-1]
	}
	return names
}

func compareLines(t *testing.T, what string, ours, theirs []string) {
	for i := range min(len(ours), len(theirs)) {
		if ours[i] != theirs[i] {
			t.Errorf("%s %d\n  Starlark %s\n  redis-py %s", what, i+1, ours[i], theirs[i])
		}
	}
	if len(ours) != len(theirs) {
		t.Errorf("Starlark has %d %ss, and redis-py %d", len(ours), what, len(theirs))
	}
}

// recorder is a sandbox that notes its commands. Its clock moves only to end a
// wait, so both runs see the same IDs and idle times.
type recorder struct {
	sync.Mutex
	box      *sandbox.Sandbox
	sinks    map[*sandbox.Conn]gateway.Sink
	commands []string
}

func newRecorder(t *testing.T) *recorder {
	r := &recorder{box: sandbox.New(embedded.New(), sandbox.DefaultEpoch, nil), sinks: map[*sandbox.Conn]gateway.Sink{}}
	t.Cleanup(func() { r.box.Close() })
	return r
}

func (r *recorder) open(_ string, sink gateway.Sink) (gateway.Client, error) {
	r.Lock()
	defer r.Unlock()
	conn := r.box.Connect("")
	r.sinks[conn] = sink
	return recorded{r, conn}, nil
}

type recorded struct {
	*recorder
	conn *sandbox.Conn
}

func (r recorded) Do(args []string) {
	r.Lock()
	defer r.Unlock()
	if name := command.Upper(args[0]); name != "CLIENT" && name != "HELLO" {
		r.commands = append(r.commands, resp.Join(args))
	}
	reply, parked := r.conn.Do(args)
	if parked {
		reply = resp.Error("ERR this would wait for ever")
		if deadline, ok := r.box.NextDeadline(); ok {
			r.box.Advance(deadline)
			reply = r.box.Woken()[0].Reply
		}
	}
	r.sinks[r.conn].Reply(reply)
	for conn, sink := range r.sinks {
		for push, ok := conn.Receive(); ok; push, ok = conn.Receive() {
			sink.Push(push)
		}
	}
}

func (r recorded) Close() {
	r.Lock()
	defer r.Unlock()
	r.conn.Close()
}

// mailbox is one of a Starlark program's connections.
type mailbox struct {
	gateway.Client
	unread []resp.Value
}

func (m *mailbox) Reply(v resp.Value) { m.unread = append(m.unread, v) }
func (m *mailbox) Push(v resp.Value)  { m.unread = append(m.unread, v) }
func (*mailbox) Hangup()              {}

func (m *mailbox) take() (v resp.Value) {
	if len(m.unread) > 0 {
		v, m.unread = m.unread[0], m.unread[1:]
	}
	return v
}

func runStarlark(t *testing.T, r *recorder) (printed []string) {
	source, err := os.ReadFile(everyMethod)
	if err != nil {
		t.Fatal(err)
	}
	compiled, err := Compile(string(source), nil)
	if err != nil {
		t.Fatal(err)
	}
	process := compiled.Start(program.Env{Me: "me"})
	defer process.Stop()
	conns := map[int]*mailbox{}
	var reply resp.Value
	for req, ok := process.Resume(reply); ok; req, ok = process.Resume(reply) {
		conn := conns[req.Conn]
		if conn == nil {
			conn = &mailbox{}
			conn.Client, _ = r.open("", conn)
			conns[req.Conn] = conn
		}
		switch reply = resp.Nil; req.Kind {
		case program.Command:
			// A subscriber reads its confirmations among its messages.
			if conn.Do(req.Args); req.Conn == 0 {
				reply = conn.take()
			}
		case program.Receive:
			reply = conn.take()
		case program.Hangup:
			conn.Close()
		case program.Print:
			printed = append(printed, req.Name)
		}
	}
	if err := process.Err(); err != nil {
		t.Fatalf("Starlark, after %s: %v", r.commands[max(len(r.commands)-1, 0):], err)
	}
	return printed
}

type pythonReport struct {
	Printed []string
	Methods map[string]struct{ Parameters, Given []string }
}

func runPython(t *testing.T, r *recorder) (report pythonReport) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(t.Context())
	var serving sync.WaitGroup
	defer serving.Wait()
	defer stop()
	serving.Go(func() {
		if err := gateway.Serve(ctx, listener, r.open); err != nil {
			t.Error(err)
		}
	})
	var complaints strings.Builder
	python := exec.CommandContext(ctx, "python3", "testdata/redispy.py", "redis://:any@"+listener.Addr().String(), everyMethod)
	python.Stderr = &complaints
	output, err := python.Output()
	if err == nil {
		err = json.Unmarshal(output, &report)
	}
	if err != nil {
		t.Fatalf("redis-py: %v\n%s", err, &complaints)
	}
	return report
}
