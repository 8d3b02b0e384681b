package gateway

import (
	"bufio"
	"context"
	"errors"
	"io"
	"net"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/acklab/acklab/sim/internal/redis/embedded"
	"github.com/acklab/acklab/sim/internal/redis/resp"
	"github.com/acklab/acklab/sim/internal/redis/sandbox"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// patience only ends a test that would otherwise hang.
const patience = time.Minute

// lab is a gateway in front of two sandboxes, whose passwords are "one" and "two".
type lab struct {
	t      testing.TB
	addr   string
	server *server
	stop   func()
	opened chan *member

	mu      sync.Mutex
	boxes   map[string]*sandbox.Sandbox
	members map[*sandbox.Conn]*member
}

func newLab(t testing.TB, changes ...func(*limits)) *lab {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	l := &lab{t: t, addr: listener.Addr().String(), opened: make(chan *member, 64)}
	l.members = map[*sandbox.Conn]*member{}
	l.boxes = map[string]*sandbox.Sandbox{"one": sandbox.New(embedded.New(), sandbox.DefaultEpoch, nil), "two": sandbox.New(embedded.New(), sandbox.DefaultEpoch, nil)}
	l.server = &server{open: l.open, limits: standardLimits}
	for _, change := range changes {
		change(&l.server.limits)
	}
	ctx, cancel := context.WithCancel(context.Background())
	served := make(chan error)
	go func() { served <- l.server.serve(ctx, listener) }()
	l.stop = sync.OnceFunc(func() {
		cancel()
		if err := <-served; err != nil {
			t.Errorf("serve: %v", err)
		}
		if clients, bytes := len(l.members), l.server.buffered.Load(); clients != 0 || bytes != 0 {
			t.Errorf("after serve, %d clients are open and %d bytes counted as buffered", clients, bytes)
		}
		for _, box := range l.boxes {
			box.Close()
		}
	})
	t.Cleanup(l.stop)
	return l
}

func (l *lab) open(password string, sink Sink) (Client, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if password == "full" {
		return nil, errors.New("this sandbox is full")
	}
	box := l.boxes[password]
	if box == nil {
		return nil, ErrWrongPassword
	}
	m := &member{lab: l, box: box, conn: box.Connect("client"), sink: sink,
		parked: make(chan struct{}, 64), closed: make(chan struct{})}
	l.members[m.conn] = m
	select {
	case l.opened <- m:
	default:
	}
	return m, nil
}

// member is a Client.
type member struct {
	lab    *lab
	box    *sandbox.Sandbox
	conn   *sandbox.Conn
	sink   Sink
	seen   []string
	parked chan struct{}
	closed chan struct{}
}

func (m *member) Do(args []string) {
	m.lab.mu.Lock()
	defer m.lab.mu.Unlock()
	if args[0] == "PANIC" {
		panic("asked for")
	}
	m.seen = append(m.seen, args[:min(len(args), 8)]...)
	if reply, parked := m.conn.Do(args); parked {
		m.parked <- struct{}{}
	} else {
		m.sink.Reply(reply)
	}
	for _, woken := range m.box.Woken() {
		m.lab.members[woken.Conn].sink.Reply(woken.Reply)
	}
	for conn, other := range m.lab.members {
		for push, ok := conn.Receive(); ok; push, ok = conn.Receive() {
			other.sink.Push(push)
		}
	}
}

func (m *member) Close() {
	m.lab.mu.Lock()
	defer m.lab.mu.Unlock()
	m.conn.Close()
	delete(m.lab.members, m.conn)
	close(m.closed)
}

func await[T any](t testing.TB, ch <-chan T, what string) T {
	t.Helper()
	select {
	case v := <-ch:
		return v
	case <-time.After(patience):
		t.Fatal("still waiting for " + what)
		panic("unreachable")
	}
}

// wire is a client that sees the bytes.
type wire struct {
	t testing.TB
	net.Conn
	in *bufio.Reader
}

func dial(t testing.TB, addr string) *wire {
	t.Helper()
	conn, err := net.Dial("tcp", addr)
	if err == nil {
		err = conn.SetDeadline(time.Now().Add(patience))
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.Close() })
	return &wire{t, conn, bufio.NewReader(conn)}
}

func (l *lab) anonymous() *wire { return dial(l.t, l.addr) }

// join connects to the first sandbox.
func (l *lab) join() (*wire, *member) {
	l.t.Helper()
	w := l.anonymous()
	w.ask("AUTH one", "+OK\r\n")
	return w, await(l.t, l.opened, "open")
}

func multibulk(args ...string) string { return string(resp.Append(nil, resp.Bulks(args...))) }

func (w *wire) send(raw string) {
	w.t.Helper()
	if _, err := io.WriteString(w, raw); err != nil {
		w.t.Fatal(err)
	}
}

// frame returns the bytes of one value of either protocol.
func (w *wire) frame() string {
	w.t.Helper()
	line, err := w.in.ReadString('\n')
	if err != nil {
		w.t.Fatalf("reading a reply: got %q and %v", line, err)
	}
	n, _ := strconv.Atoi(strings.TrimSpace(line[1:]))
	var text strings.Builder
	text.WriteString(line)
	switch mark := line[0]; {
	case (mark == '$' || mark == '=') && n >= 0:
		if _, err := io.CopyN(&text, w.in, int64(n+len(crlf))); err != nil {
			w.t.Fatal(err)
		}
	case strings.ContainsAny(line[:1], "*~>%"):
		if mark == '%' {
			n *= 2
		}
		for range n {
			text.WriteString(w.frame())
		}
	}
	return text.String()
}

// expect reads a value for each of the beginnings.
func (w *wire) expect(beginnings ...string) {
	w.t.Helper()
	for _, want := range beginnings {
		if got := w.frame(); !strings.HasPrefix(got, want) {
			w.t.Fatalf("got %.200q, want %.200q", got, want)
		}
	}
}

func (w *wire) ask(line string, beginnings ...string) {
	w.t.Helper()
	w.send(line + crlf)
	w.expect(beginnings...)
}

func (w *wire) expectEnd() {
	w.t.Helper()
	if rest, err := io.ReadAll(w.in); len(rest) > 0 || err != nil {
		w.t.Fatalf("got %.200q and error %v, want the connection closed", rest, err)
	}
}
