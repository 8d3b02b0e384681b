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
	ctx    context.Context // until the connection has logged in
	server *server
	socket net.Conn
	out    output
	ending atomic.Bool // no more commands are run

	in      *reader
	backlog bytes.Buffer // what arrived behind a parked command
	quota   quota        // of in and backlog
	login   *login       // nil until the connection has authenticated
}

func newConn(ctx context.Context, s *server, socket net.Conn) *conn {
	empty := quota{total: &s.buffered, most: s.limits.buffered}
	c := &conn{ctx: ctx, server: s, socket: socket, quota: empty}
	c.out = output{socket: socket, progress: make(chan struct{}, 1), limit: MaxAnonymousOutput, quota: empty}
	c.in = newReader(c)
	return c
}

// chargeTo moves the connection's buffers to the account of a context's visitor.
func (c *conn) chargeTo(ctx context.Context) {
	evict := func() { c.socket.Close() }
	c.quota.chargeTo(ctx, evict)
	c.out.mu.Lock()
	defer c.out.mu.Unlock()
	c.out.quota.chargeTo(ctx, evict)
}

func (c *conn) serve() {
	defer c.close()
	defer c.recoverPanic()
	defer c.logOut()
	c.restrict()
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
			c.explainClose(err)
			return
		}
	}
}

// recoverPanic keeps a panic from ending more than this connection.
func (c *conn) recoverPanic() {
	if cause := recover(); cause != nil {
		slog.Error("a RESP connection panicked", "cause", cause, "stack", string(debug.Stack()))
		c.send(resp.Error("ERR acklab failed on this command and has closed the connection; its log says why"))
	}
}

// explainClose tells the client why it is cut off, if it is the client's doing.
func (c *conn) explainClose(err error) {
	if refusal := refusalIn(err); refusal != nil {
		c.send(refusal.reply)
	} else if c.login == nil && errors.Is(err, os.ErrDeadlineExceeded) {
		c.send(errAuthTime)
	}
}

func (c *conn) run(args []string) error {
	switch name := command.Upper(args[0]); {
	case name == "POST" || name == "HOST:":
		// A web page can make a browser send commands here as the body of a request.
		c.ending.Store(true)
	case name == "QUIT":
		c.send(resp.OK)
		c.ending.Store(true)
	case name == "AUTH":
		return c.auth(args)
	case name == "HELLO":
		return c.hello(args)
	case name == "RESET" && len(args) == 1:
		if c.login != nil {
			c.logOut()
			c.restrict()
		}
		c.send(resp.Status("RESET"))
	case c.login == nil:
		c.send(anonymousReply(args))
	default:
		return c.login.do(request{name: name, resp3: shape(name, args)}, args)
	}
	return nil
}

// send writes a status or an error, which are the same in both protocols.
func (c *conn) send(v resp.Value) {
	c.out.add(&v, func(b []byte) []byte { return resp.Append(b, v) })
}

// reject refuses a command that the sandbox has not seen. That must spoil a
// transaction, so the sandbox is then given a command that it refuses too.
func (c *conn) reject(refusal resp.Value) error {
	if c.login != nil && c.login.state().multi {
		return c.login.do(request{instead: &refusal}, []string{"(refused)"})
	}
	c.send(refusal)
	return nil
}

// Read is the reader's source. Replies are sent only here, when no whole command
// is left to run, so a pipeline gets one write.
func (c *conn) Read(p []byte) (int, error) {
	if !c.quota.set(c.in.held + c.backlog.Len()) {
		return 0, &inputError{reply: c.quota.refusal, fatal: true}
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
	case !c.quota.set(c.in.held + c.backlog.Len()):
		return &inputError{reply: c.quota.refusal, fatal: true}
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
	c.quota.set(0)
	c.quota.account.Close()
	c.out.finish()
	// Closing a socket with unread input resets it, and some systems then
	// discard the last reply before the client has read it.
	if half, ok := c.socket.(interface{ CloseWrite() error }); ok && half.CloseWrite() == nil {
		c.readUntil(time.Now().Add(lingerTime))
		_, _ = io.Copy(io.Discard, c.socket)
	}
	c.socket.Close()
}
