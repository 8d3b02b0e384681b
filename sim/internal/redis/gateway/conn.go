package gateway

import (
	"bytes"
	"context"
	"errors"
	"io"
	"log/slog"
	"net"
	"os"
	"runtime/debug"
	"sync/atomic"
	"time"

	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// conn is one TCP connection. One goroutine reads its commands, runs them and
// sends the replies that are ready at once.
type conn struct {
	ctx    context.Context // of a guest
	server *server
	socket net.Conn
	out    output
	ending atomic.Bool // no more commands are run

	in      *reader
	backlog bytes.Buffer // what arrived behind a parked command
	gauge   gauge        // of in and backlog
	visit   *visit       // nil until the connection has authenticated
}

func newConn(ctx context.Context, s *server, socket net.Conn) *conn {
	empty := gauge{total: &s.buffered, most: s.limits.buffered}
	c := &conn{ctx: ctx, server: s, socket: socket, gauge: empty}
	c.out = output{socket: socket, progress: make(chan struct{}, 1), limit: MaxGuestOutput, gauge: empty}
	c.in = newReader(c)
	return c
}

// chargeTo moves the connection's buffers to the account of a context's visitor.
func (c *conn) chargeTo(ctx context.Context) {
	evict := func() { c.socket.Close() }
	c.gauge.chargeTo(ctx, evict)
	c.out.mu.Lock()
	defer c.out.mu.Unlock()
	c.out.gauge.chargeTo(ctx, evict)
}

func (c *conn) serve() {
	defer c.close()
	defer c.contain()
	defer c.leave()
	c.demote()
	for c.out.makeRoom() && !c.ending.Load() {
		args, err := c.in.next()
		refusal := refusalIn(err)
		switch {
		case c.ending.Load():
		case err == nil:
			err = c.run(args)
		case refusal != nil && !refusal.fatal:
			err = c.reject(refusal.reply)
		}
		if err != nil {
			c.explain(err)
			return
		}
	}
}

// contain keeps a panic from ending more than this connection.
func (c *conn) contain() {
	if cause := recover(); cause != nil {
		slog.Error("a RESP connection panicked", "cause", cause, "stack", string(debug.Stack()))
		c.say(resp.Error("ERR acklab failed on this command and has closed the connection; its log says why"))
	}
}

// explain tells the client why it is cut off, if it is the client's doing.
func (c *conn) explain(err error) {
	if refusal := refusalIn(err); refusal != nil {
		c.say(refusal.reply)
	} else if c.visit == nil && errors.Is(err, os.ErrDeadlineExceeded) {
		c.say(errAuthTime)
	}
}

func (c *conn) run(args []string) error {
	switch name := command.Upper(args[0]); {
	case name == "POST" || name == "HOST:":
		// A web page can make a browser send commands here as the body of a request.
		c.ending.Store(true)
	case name == "QUIT":
		c.say(resp.OK)
		c.ending.Store(true)
	case name == "AUTH":
		return c.auth(args)
	case name == "HELLO":
		return c.hello(args)
	case name == "RESET" && len(args) == 1:
		if c.visit != nil {
			c.leave()
			c.demote()
		}
		c.say(resp.Status("RESET"))
	case c.visit == nil:
		c.say(guestReply(args))
	default:
		return c.visit.do(request{name: name, resp3: shape(name, args)}, args)
	}
	return nil
}

// say sends a status or an error, which are the same in both protocols.
func (c *conn) say(v resp.Value) {
	c.out.add(&v, func(b []byte) []byte { return resp2(b, v) })
}

// reject refuses a command that the sandbox has not seen. That must spoil a
// transaction, so the sandbox is then given a command that it refuses too.
func (c *conn) reject(refusal resp.Value) error {
	if c.visit != nil && c.visit.state().multi {
		return c.visit.do(request{instead: &refusal}, []string{"(refused)"})
	}
	c.say(refusal)
	return nil
}

// Read is the reader's source. Replies are sent only here, when no whole command
// is left to run, so a pipeline gets one write.
func (c *conn) Read(p []byte) (int, error) {
	if !c.gauge.set(c.in.held + c.backlog.Len()) {
		return 0, &inputError{reply: c.gauge.refusal, fatal: true}
	}
	if c.backlog.Len() > 0 {
		n, err := c.backlog.Read(p)
		if c.backlog.Len() == 0 {
			c.backlog = bytes.Buffer{}
		}
		return n, err
	}
	c.out.flush()
	return c.socket.Read(p)
}

// readAhead waits on the socket while a command is parked, which is the only way
// to notice that the client has gone. It returns when bytes come or it is interrupted.
func (c *conn) readAhead() error {
	c.out.flush()
	c.backlog.Grow(bytes.MinRead)
	room := c.backlog.AvailableBuffer()
	n, err := c.socket.Read(room[:cap(room)])
	c.backlog.Write(room[:n])
	switch {
	case c.backlog.Len() > MaxBacklog:
		return &inputError{reply: errBacklog, fatal: true}
	case !c.gauge.set(c.in.held + c.backlog.Len()):
		return &inputError{reply: c.gauge.refusal, fatal: true}
	case errors.Is(err, os.ErrDeadlineExceeded):
		return nil
	}
	return err
}

func (c *conn) readUntil(deadline time.Time) {
	_ = c.socket.SetReadDeadline(deadline) // fails only on a closed socket, as the read then does
}

// interrupt ends a read of the socket, now or when it is made.
func (c *conn) interrupt() { c.readUntil(time.Unix(1, 0)) }

func (c *conn) close() {
	c.gauge.set(0)
	c.gauge.account.Close()
	c.out.finish()
	// Closing a socket with unread input resets it, and some systems then
	// discard the last reply before the client has read it.
	if half, ok := c.socket.(interface{ CloseWrite() error }); ok && half.CloseWrite() == nil {
		c.readUntil(time.Now().Add(lingerTime))
		_, _ = io.Copy(io.Discard, c.socket)
	}
	c.socket.Close()
}
