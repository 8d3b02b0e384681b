package gateway

import (
	"errors"
	"net"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/acklab/acklab/sim/internal/redis/resp"
)

const (
	// writePiece is the most given to the socket at once, so that a slow reader shows progress.
	writePiece = 64 << 10
	// writeWait is how long the connection's own goroutine may wait for the socket.
	writeWait = 50 * time.Millisecond
	// stallTime is how long a client that is over its output limit may read nothing.
	stallTime = 2 * time.Second
	// lingerTime is how long a connection that is over may take to send its last bytes.
	lingerTime = time.Second
)

// output is the bytes on their way to a client. The connection's goroutine
// writes them itself while the socket takes them. When it does not, or for a
// push, a goroutine is started that lasts until they are sent: the connection
// must go on reading, as many clients send a whole pipeline before they read.
type output struct {
	socket   net.Conn
	progress chan struct{} // signalled when bytes leave or the output fails
	writer   sync.WaitGroup

	mu       sync.Mutex
	waiting  []byte
	spare    []byte
	unsent   int // waiting, and what is being written
	limit    int
	quota    quota
	writing  bool
	deadline time.Time // the socket's, for writes
	closed   bool      // nothing more is accepted
}

// add appends a value, as encode writes it. It cuts off a client that is already over its limit.
func (o *output) add(v *resp.Value, encode func([]byte) []byte) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.closed {
		return
	}
	size := wireSize(v)
	if o.unsent > o.limit || !o.quota.set(o.unsent+size) {
		o.fail()
		return
	}
	before := len(o.waiting)
	o.waiting = encode(slices.Grow(o.waiting, size))
	o.unsent += len(o.waiting) - before
	if !o.quota.set(o.unsent) {
		o.fail()
	}
}

// wireSize is about how many bytes a value is sent as.
func wireSize(v *resp.Value) int {
	const framing = 8
	size := framing + len(v.Str)
	for i := range v.Elems {
		size += wireSize(&v.Elems[i])
	}
	return size
}

func (o *output) setLimit(limit int) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.limit = limit
}

// fail drops the output. Closing the socket ends the connection's goroutine too.
func (o *output) fail() {
	o.closed, o.waiting, o.unsent = true, nil, 0
	o.quota.set(0)
	o.socket.Close()
	o.signal()
}

func (o *output) signal() {
	select {
	case o.progress <- struct{}{}:
	default:
	}
}

// makeRoom is called between commands. It holds a pipeline back while its client
// is over the limit but reading, and reports whether the connection goes on.
func (o *output) makeRoom() bool {
	for {
		o.mu.Lock()
		unsent, limit, closed := o.unsent, o.limit, o.closed
		o.mu.Unlock()
		if unsent >= writePiece {
			o.flush()
		}
		if closed || unsent <= limit {
			return !closed
		}
		select {
		case <-o.progress:
		case <-time.After(stallTime):
			return false
		}
	}
}

// flush sends what is waiting, on the caller's goroutine if that is quick.
func (o *output) flush() {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.writing || len(o.waiting) == 0 {
		return
	}
	o.writing = true
	// Moving a deadline can wake a thread, so one serves many writes.
	if time.Until(o.deadline) < writeWait/2 {
		o.setDeadline(time.Now().Add(writeWait))
	}
	if rest := o.write(o.take()); len(rest) > 0 || len(o.waiting) > 0 {
		o.handOver(rest)
	} else {
		o.writing = false
	}
}

// flushLater sends what is waiting, and never blocks.
func (o *output) flushLater() {
	o.mu.Lock()
	defer o.mu.Unlock()
	if !o.writing && len(o.waiting) > 0 {
		o.writing = true
		o.handOver(nil)
	}
}

func (o *output) handOver(rest []byte) {
	o.setDeadline(time.Time{})
	o.writer.Go(func() {
		o.mu.Lock()
		defer o.mu.Unlock()
		rest = o.write(rest)
		for len(rest) == 0 && len(o.waiting) > 0 {
			rest = o.write(o.take())
		}
		o.writing = false
		if len(rest) > 0 {
			o.fail()
		}
	})
}

func (o *output) setDeadline(t time.Time) {
	o.deadline = t
	_ = o.socket.SetWriteDeadline(t) // fails only on a closed socket, as the write then does
}

// take swaps the two buffers, and lets go of one that has grown large.
func (o *output) take() []byte {
	taken := o.waiting
	o.waiting, o.spare = o.spare[:0], nil
	if cap(taken) <= 2*writePiece {
		o.spare = taken
	}
	return taken
}

// write releases the lock while it writes b. It returns what was left at the deadline.
func (o *output) write(b []byte) (rest []byte) {
	// A buffer keeps its memory until its last byte has gone.
	defer func() {
		if rest == nil {
			o.quota.set(o.unsent)
		}
	}()
	for len(b) > 0 {
		o.mu.Unlock()
		n, err := o.socket.Write(b[:min(len(b), writePiece)])
		o.mu.Lock()
		b, o.unsent = b[n:], max(o.unsent-n, 0)
		o.signal()
		if errors.Is(err, os.ErrDeadlineExceeded) {
			return b
		}
		if err != nil {
			o.fail()
			break
		}
	}
	return nil
}

// finish sends what it can within lingerTime. Nothing else may use the output by then.
func (o *output) finish() {
	o.flushLater()
	o.mu.Lock()
	o.closed = true
	o.setDeadline(time.Now().Add(lingerTime))
	o.mu.Unlock()
	o.writer.Wait()
	o.quota.account.Close()
}
