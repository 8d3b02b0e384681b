package gateway

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"net"
	"slices"
	"strings"
	"testing"

	"github.com/acklab/acklab/sim/internal/redis/resp"
)

const (
	ok        = "+OK\r\n"
	pong      = "+PONG\r\n"
	queued    = "+QUEUED\r\n"
	noAuth    = "-NOAUTH Authentication required.\r\n"
	wrongPass = "-WRONGPASS invalid username-password pair or user is disabled.\r\n"
	aborted   = "-EXECABORT Transaction discarded because of previous errors.\r\n"
)

// The replies are those of Redis 8.8 with requirepass.
func TestBeforeAuthentication(t *testing.T) {
	l := newLab(t)
	w := l.anonymous()
	for _, c := range [][2]string{
		{"PING", noAuth},
		{"FLUSHALL", noAuth},
		{"NOPE a", "-ERR unknown command 'NOPE', with args beginning with: 'a' \r\n"},
		{"GET", "-ERR wrong number of arguments for 'get' command\r\n"},
		{"EXEC", "-EXECABORT Transaction discarded because of: NOAUTH Authentication required.\r\n"},
		{"RESET", "+RESET\r\n"},
		{"RESET x", "-ERR wrong number of arguments for 'reset' command\r\n"},
		{"AUTH", "-ERR wrong number of arguments for 'auth' command\r\n"},
		{"AUTH a b one", "-ERR syntax error\r\n"},
		{"AUTH nope", wrongPass},
		{`AUTH ""`, wrongPass},
		{"AUTH one nope", wrongPass},
		{"HELLO", "-NOAUTH HELLO must be called with the client already authenticated"},
		{"HELLO 3", "-NOAUTH HELLO must be called with the client already authenticated"},
		{"HELLO 3 AUTH default nope", wrongPass},
		{"HELLO 4 AUTH default one", "-NOPROTO unsupported protocol version\r\n"},
		{"HELLO x", "-ERR Protocol version is not an integer or out of range\r\n"},
		{"HELLO 3 AUTH one", "-ERR Syntax error in HELLO option 'AUTH'\r\n"},
		{"HELLO 3 AUTH default one SETNAME 'a b'", "-ERR Client names cannot contain spaces"},
		{"GET k", noAuth},
	} {
		w.ask(c[0], c[1])
	}
	w.ask("AUTH full", "-ERR this sandbox is full\r\n")
	w.ask("QUIT", ok)
	w.expectEnd()
	if len(l.opened) > 0 {
		t.Error("a sandbox was opened")
	}
}

func TestHelloKeepsThePasswordFromTheSandbox(t *testing.T) {
	l := newLab(t)
	w := l.anonymous()
	w.ask("hello 3 auth anyone one setname me", "%")
	w.ask("GET k", "_\r\n")
	w.ask("HELLO 2 AUTH anyone one", "*")
	w.ask("GET k", "$-1\r\n")
	m := await(t, l.opened, "open")
	l.stop()
	if got, want := resp.Join(m.seen), "hello 3 setname me GET k HELLO 2 GET k"; got != want {
		t.Errorf("the sandbox saw %s, want %s", got, want)
	}
}

func TestMovingToAnotherSandboxTakesReset(t *testing.T) {
	l := newLab(t)
	w, first := l.join()
	w.ask("HELLO 3", "%")
	w.ask("SET k v", ok)
	w.ask("AUTH two", wrongPass)
	w.ask("HELLO 2 AUTH default two", wrongPass)
	w.ask("AUTH default one", ok)
	w.ask("GET k", "$1\r\nv\r\n")

	w.ask("RESET", "+RESET\r\n")
	await(t, first.closed, "Close")
	w.ask("GET k", noAuth)
	w.ask("AUTH two", ok)
	first.sink.Push(resp.Bulks("message", "news", "late"))
	first.sink.Hangup()
	w.ask("GET k", "$-1\r\n")
}

func TestAuthOutOfPlace(t *testing.T) {
	w, _ := newLab(t).join()
	w.ask("MULTI\r\nSET k v\r\nAUTH one\r\nEXEC", ok, queued, "-ERR Command not allowed inside a transaction", aborted)
	w.ask("SUBSCRIBE a b\r\nUNSUBSCRIBE a", "*3", "*3", "*3")
	w.ask("AUTH one", "-ERR Can't execute 'auth'")
	w.ask("SSUBSCRIBE a\r\nUNSUBSCRIBE\r\nAUTH one", "*3", "*3", "-ERR Can't execute 'auth'")
	w.ask("SUNSUBSCRIBE\r\nAUTH one", "*3", ok)
}

func TestRequestsFromABrowserRunNothing(t *testing.T) {
	l := newLab(t)
	for _, head := range []string{"POST / HTTP/1.1\r\n", "\r\nhost: localhost\r\n"} {
		w := l.anonymous()
		w.send(head + "\r\nAUTH one\r\n")
		w.expectEnd()
	}
	if len(l.opened) > 0 {
		t.Error("a sandbox was opened")
	}
}

func TestCommandsBehindAParkedOneWaitTheirTurn(t *testing.T) {
	l := newLab(t)
	w, m := l.join()
	other, _ := l.join()
	for range 20 {
		w.send("PING\r\nBLPOP jobs 0\r\nLLEN jobs\r\nEC")
		w.expect(pong)
		await(t, m.parked, "BLPOP to park")
		w.send("HO late\r\n")
		other.ask("RPUSH jobs a b", ":2\r\n")
		w.expect(multibulk("jobs", "a"), ":1\r\n", "$4\r\nlate\r\n")
		w.ask("DEL jobs", ":1\r\n")
	}
}

func TestLeavingWhileParked(t *testing.T) {
	l := newLab(t)
	w, m := l.join()
	w.send("BLPOP jobs 0\r\nDEL jobs\r\n")
	await(t, m.parked, "BLPOP to park")
	w.Close()
	await(t, m.closed, "Close")
	other, _ := l.join()
	other.ask("RPUSH jobs a\r\nLLEN jobs", ":1\r\n", ":1\r\n")
}

func TestHangupSendsWhatIsBuffered(t *testing.T) {
	l := newLab(t)
	for _, parked := range []bool{false, true} {
		w, m := l.join()
		if parked {
			w.send("BLPOP jobs 0\r\nSET k v\r\n")
			await(t, m.parked, "BLPOP to park")
		}
		m.sink.Push(resp.Bulks("last"))
		m.sink.Hangup()
		w.expect(multibulk("last"))
		w.expectEnd()
		await(t, m.closed, "Close")
		if slices.Contains(m.seen, "SET") {
			t.Error("a command ran after the hangup")
		}
	}
}

func TestRepliesSurviveAHalfClose(t *testing.T) {
	w := newLab(t).anonymous()
	w.send("AUTH one\r\nPING\r\n")
	if err := w.Conn.(*net.TCPConn).CloseWrite(); err != nil {
		t.Fatal(err)
	}
	w.expect(ok, pong)
	w.expectEnd()
}

func TestAnErrorCannotForgeAReply(t *testing.T) {
	if got := string(resp.Append(nil, resp.Error("ERR no key 'a\r\n+OK'"))); got != "-ERR no key 'a  +OK'\r\n" {
		t.Errorf("got %q", got)
	}
}

func TestPanicEndsOneConnection(t *testing.T) {
	var log bytes.Buffer
	defer slog.SetDefault(slog.Default())
	slog.SetDefault(slog.New(slog.NewTextHandler(&log, nil)))
	l := newLab(t)
	w, m := l.join()
	other, _ := l.join()
	w.ask("PANIC", "-ERR acklab failed on this command")
	w.expectEnd()
	await(t, m.closed, "Close")
	other.ask("PING", pong)
	l.stop()
	if !strings.Contains(log.String(), "asked for") {
		t.Errorf("the log lacks the cause: %s", &log)
	}
}

func TestServeClosesEveryConnection(t *testing.T) {
	l := newLab(t)
	anonymous := l.anonymous()
	anonymous.ask("PING", noAuth)
	parked, m := l.join()
	parked.send("BLPOP jobs 0\r\n")
	await(t, m.parked, "BLPOP to park")
	l.stop()
	anonymous.expectEnd()
	parked.expectEnd()
}

func TestServeReportsAFailedListener(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	listener.Close()
	if err := Serve(context.Background(), listener, nil); !errors.Is(err, net.ErrClosed) {
		t.Errorf("got %v, want %v", err, net.ErrClosed)
	}
}
