package gateway

import (
	"sync"
	"time"

	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// login is a connection's time in one sandbox, from AUTH to RESET or its end. It
// is that sandbox's Sink, and ignores it once that time is over, so a connection
// that goes on to another sandbox hears nothing more from the first.
type login struct {
	conn     *conn
	password string
	client   Client

	mu       sync.Mutex // taken before the output's
	protocol protocol
	pending  *request // the command that has no reply yet
	parked   bool     // the connection's goroutine is waiting on the socket for that reply
	over     bool
}

func (l *login) Reply(reply resp.Value) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.over || l.pending == nil {
		return
	}
	l.conn.out.add(&reply, func(b []byte) []byte { return l.protocol.reply(b, *l.pending, reply) })
	l.pending = nil
	if l.parked {
		l.conn.interrupt()
	}
}

func (l *login) Push(message resp.Value) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.over {
		l.conn.out.add(&message, func(b []byte) []byte { return l.protocol.push(b, message) })
		l.conn.out.flushLater()
	}
}

func (l *login) Hangup() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.over {
		l.over = true
		l.conn.ending.Store(true)
		l.conn.interrupt()
	}
}

// do runs a command and returns when it has its reply.
func (l *login) do(r request, args []string) error {
	l.mu.Lock()
	l.pending = &r
	l.mu.Unlock()
	l.client.Do(args)
	for l.waiting() {
		if err := l.conn.readAhead(); err != nil {
			return err
		}
	}
	return nil
}

// waiting reports whether the reply is still to come. If so, its coming
// interrupts the next read of the socket.
func (l *login) waiting() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.over {
		return false
	}
	if l.parked {
		l.conn.readUntil(time.Time{})
	}
	l.parked = l.pending != nil
	return l.parked
}

// unrestrict lifts the limits on a connection that has not authenticated.
func (l *login) unrestrict() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.over {
		l.conn.readUntil(time.Time{})
	}
	l.conn.in.anonymous = false
	l.conn.out.setLimit(MaxOutput)
}

func (l *login) state() protocol {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.protocol
}

func (l *login) end() {
	l.mu.Lock()
	l.over = true
	l.mu.Unlock()
	if l.client != nil {
		l.client.Close()
	}
}
