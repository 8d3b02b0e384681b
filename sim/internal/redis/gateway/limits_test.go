package gateway

import (
	"fmt"
	"io"
	"net"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/acklab/acklab/sim/testenv"
)

var megabyte = strings.Repeat("x", 1<<20)

func TestOversizedCommandsAreRefusedAndSkipped(t *testing.T) {
	w, _ := newLab(t).join()
	w.send(multibulk("SET", "k", megabyte))
	w.expect(ok)

	w.send(fmt.Sprintf("*4\r\n$3\r\nSET\r\n$1\r\nk\r\n$%d\r\n", MaxArgument+1))
	w.expect("-ERR acklab limit: an argument may have at most 1 MiB\r\n")
	w.ask(megabyte+"y\r\n$3\r\nGET\r\nSTRLEN k", ":1048576\r\n")

	w.send(fmt.Sprintf("*%d\r\n", MaxArguments+1))
	w.expect("-ERR acklab limit: a command may have at most 262144 arguments\r\n")
	w.ask(strings.Repeat("$0\r\n\r\n", MaxArguments+1)+"PING", pong)

	const words = MaxCommand>>20 + 2
	w.send(fmt.Sprintf("*%d\r\n", words))
	for range words {
		w.send("$1048576\r\n" + megabyte + crlf)
	}
	w.ask("PING", "-ERR acklab limit: a command may have at most 64 MiB\r\n", pong)
}

func TestOversizedCommandSpoilsATransaction(t *testing.T) {
	w, _ := newLab(t).join()
	w.ask("MULTI\r\nSET a 1", ok, queued)
	w.send(multibulk("SET", "b", megabyte+"y"))
	w.ask("EXEC\r\nEXISTS a", "-ERR acklab limit: an argument", aborted, ":0\r\n")
}

func TestSpoiledTransactionKeepsNothing(t *testing.T) {
	w, m := newLab(t).join()
	w.ask("MULTI\r\nMULTI now\r\nPING", ok, "-ERR wrong number", queued)
	if kept := m.sink.(*login).state().queued; len(kept) > 0 {
		t.Errorf("%d commands are kept, and no limit applies to them", len(kept))
	}
}

func TestProtocolErrorEndsTheConnection(t *testing.T) {
	w, m := newLab(t).join()
	w.ask("PING\r\n*1\r\n$99999999999\r\nPING", pong, "-ERR Protocol error: invalid bulk length\r\n")
	w.expectEnd()
	await(t, m.closed, "Close")
}

func TestResetRestoresTheLimitsOfAnAnonymousClient(t *testing.T) {
	w, _ := newLab(t).join()
	w.ask("RESET\r\n*11", "+RESET\r\n", "-ERR Protocol error: unauthenticated multibulk length\r\n")
}

// The pipeline and its replies are each more than the sockets can hold.
func TestPipelineSentWholeBeforeReading(t *testing.T) {
	w, _ := newLab(t).join()
	const commands = 24
	for i := range commands {
		w.send(multibulk("ECHO", fmt.Sprintf("%02d", i)+megabyte[2:]))
	}
	for i := range commands {
		w.expect(fmt.Sprintf("$1048576\r\n%02d%s\r\n", i, megabyte[2:]))
	}
}

func TestReaderMayPassTheOutputLimit(t *testing.T) {
	w, _ := newLab(t).join()
	w.send(multibulk("SET", "k", megabyte))
	w.ask("MGET"+strings.Repeat(" k", MaxOutput>>20+16)+"\r\nPING", ok, "*48\r\n", pong)
}

type countingConn struct {
	net.Conn
	writes atomic.Int64
}

func (c *countingConn) Write(b []byte) (int, error) {
	c.writes.Add(1)
	return c.Conn.Write(b)
}

func TestPipelineGetsOneWrite(t *testing.T) {
	l := newLab(t)
	near, far := net.Pipe()
	socket := &countingConn{Conn: far}
	go func() {
		_, _ = io.WriteString(near, "AUTH one\r\n"+strings.Repeat("PING\r\n", 100)+"QUIT\r\n")
		_, _ = io.Copy(io.Discard, near)
	}()
	newConn(t.Context(), l.server, socket).serve()
	if n := socket.writes.Load(); n != 1 {
		t.Errorf("102 replies took %d writes", n)
	}
}

func TestClientsThatNeverReadAreCutOff(t *testing.T) {
	testenv.Long(t)
	const plenty = MaxOutput>>20 + 16 // megabytes, with room for what sockets hold
	l := newLab(t)
	other, _ := l.join()
	other.send(multibulk("SET", "k", megabyte))
	other.expect(ok)

	asker, askerClient := l.join()
	asker.send(strings.Repeat("GET k\r\n", plenty))

	subscriber, subscriberClient := l.join()
	subscriber.ask("SUBSCRIBE news", "*3")
	for range plenty {
		other.send(multibulk("PUBLISH", "news", megabyte))
		other.expect(":")
	}
	await(t, subscriberClient.closed, "the subscriber to be cut off")
	await(t, askerClient.closed, "the asker to be cut off")
	other.ask("PUBLISH news again", ":0\r\n")
}

func TestBacklogLimit(t *testing.T) {
	w, m := newLab(t).join()
	w.send("BLPOP jobs 0\r\n")
	await(t, m.parked, "BLPOP to park")
	w.send(strings.Repeat("\n", MaxBacklog+1))
	w.expect("-ERR acklab limit: at most 16 MiB may be sent behind a blocked command\r\n")
	w.expectEnd()
}

func TestSharedBufferLimitSparesSmallClients(t *testing.T) {
	l := newLab(t, func(l *limits) { l.buffered = 0 })
	small, _ := l.join()
	small.ask("SETRANGE k 500000 x", ":")

	sender, _ := l.join()
	sender.send(multibulk("ECHO", megabyte[:2*FairShare]))
	sender.expect("-ERR acklab limit: all connections together may buffer")
	sender.expectEnd()

	asker, _ := l.join()
	asker.send("GET k\r\n")
	asker.expectEnd()

	small.send(multibulk("ECHO", megabyte[:FairShare/2]))
	small.expect("$")
}

func TestConnectionLimit(t *testing.T) {
	l := newLab(t, func(l *limits) { l.connections = 1 })
	first, _ := l.join()
	l.anonymous().expect("-ERR max number of clients reached")
	first.ask("PING", pong)
	first.Close()
	for deadline := time.Now().Add(patience); l.server.connections.Load() > 0 && time.Now().Before(deadline); {
		time.Sleep(time.Millisecond)
	}
	l.join()
}

func TestOnlyAnonymousClientsTimeOut(t *testing.T) {
	testenv.Long(t)
	l := newLab(t, func(l *limits) { l.authTimeout = time.Second })
	member, _ := l.join()
	anonymous := l.anonymous()
	anonymous.send("*2\r\n$4\r\nAUTH\r\n")
	anonymous.expect("-ERR acklab limit: a connection must authenticate within")
	anonymous.expectEnd()
	member.ask("PING", pong)
}
