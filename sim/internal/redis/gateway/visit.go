package gateway

import (
	"sync"
	"time"

	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// visit is a connection's stay in one sandbox, from AUTH to RESET or its end. It
// is that sandbox's Sink, and ignores it once the stay is over, so a connection
// that goes on to another sandbox hears nothing more from the first.
type visit struct {
	conn     *conn
	password string
	client   Client

	mu      sync.Mutex // taken before the output's
	dialect dialect
	asked   *request // the command that has no reply yet
	parked  bool     // the connection's goroutine is waiting on the socket for that reply
	over    bool
}

func (v *visit) Reply(reply resp.Value) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.over || v.asked == nil {
		return
	}
	v.conn.out.add(&reply, func(b []byte) []byte { return v.dialect.reply(b, *v.asked, reply) })
	if v.asked = nil; v.parked {
		v.conn.interrupt()
	}
}

func (v *visit) Push(message resp.Value) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if !v.over {
		v.conn.out.add(&message, func(b []byte) []byte { return v.dialect.push(b, message) })
		v.conn.out.flushLater()
	}
}

func (v *visit) Hangup() {
	v.mu.Lock()
	defer v.mu.Unlock()
	if !v.over {
		v.over = true
		v.conn.ending.Store(true)
		v.conn.interrupt()
	}
}

// do runs a command and returns when it has its reply.
func (v *visit) do(r request, args []string) error {
	v.mu.Lock()
	v.asked = &r
	v.mu.Unlock()
	v.client.Do(args)
	for v.waiting() {
		if err := v.conn.readAhead(); err != nil {
			return err
		}
	}
	return nil
}

// waiting reports whether the reply is still to come. If so, its coming
// interrupts the next read of the socket.
func (v *visit) waiting() bool {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.over {
		return false
	}
	if v.parked {
		v.conn.readUntil(time.Time{})
	}
	v.parked = v.asked != nil
	return v.parked
}

// admit lifts the limits on a connection that has not authenticated.
func (v *visit) admit() {
	v.mu.Lock()
	defer v.mu.Unlock()
	if !v.over {
		v.conn.readUntil(time.Time{})
	}
	v.conn.in.guest = false
	v.conn.out.setLimit(MaxOutput)
}

func (v *visit) state() dialect {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.dialect
}

func (v *visit) end() {
	v.mu.Lock()
	v.over = true
	v.mu.Unlock()
	if v.client != nil {
		v.client.Close()
	}
}
