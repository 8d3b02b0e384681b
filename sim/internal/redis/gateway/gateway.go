// Package gateway is the RESP port, which lets any Redis client into a sandbox.
// It owns what belongs to the wire: framing, authentication, the protocol
// version and buffers. What a command means is left to the sandbox.
package gateway

import (
	"context"
	"errors"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// Sink takes what a sandbox has for one connection. Its methods are called from
// any goroutine with the sandbox locked, possibly inside Client.Do, so they
// never block. Values reach the client in the order of the calls.
type Sink interface {
	// Reply is called once for each Do, at once or, for a parked command, later.
	Reply(resp.Value)
	// Push sends a Pub/Sub message, or a confirmation after the first of one command.
	Push(resp.Value)
	// Hangup sends what is buffered, if that is quick, and closes the connection.
	Hangup()
}

// Client is one connection's way into its sandbox.
type Client interface {
	// Do runs a command, and may keep args. It is not called again until the
	// last command has its Reply.
	Do(args []string)
	// Close is called once, when the connection has ended for any reason, even
	// while it is parked, or has left the sandbox with RESET.
	Close()
}

// Owned is a Client whose connection's buffers are charged to the visitor of its Context.
type Owned interface {
	Context() context.Context
}

// ErrWrongPassword is what open returns for a password that selects no sandbox.
var ErrWrongPassword = errors.New("no sandbox has this password")

// ErrDown is what open returns while a sandbox's Redis is down. The connection is closed with no reply.
var ErrDown = errors.New("this sandbox's Redis is down")

// Serve answers connections until ctx ends or l fails, and returns when l and
// every connection are closed. The end of ctx is not an error.
//
// open is called when a connection gives a password. An error from it other
// than these two is shown to the client.
func Serve(ctx context.Context, l net.Listener, open func(password string, sink Sink) (Client, error)) error {
	s := &server{open: open, limits: standardLimits}
	return s.serve(ctx, l)
}

type server struct {
	open        func(password string, sink Sink) (Client, error)
	limits      limits
	connections atomic.Int64
	buffered    atomic.Int64 // bytes, over all connections
}

// acceptPause is how long to wait for a file descriptor to come free.
const acceptPause = 50 * time.Millisecond

func (s *server) serve(ctx context.Context, l net.Listener) error {
	var running sync.WaitGroup
	defer running.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	running.Go(func() {
		<-ctx.Done()
		l.Close()
	})
	for {
		socket, err := l.Accept()
		var passing interface{ Temporary() bool }
		switch {
		case err == nil && s.connections.Load() >= s.limits.connections:
			turnAway(socket)
		case err == nil:
			s.connections.Add(1)
			running.Go(func() {
				defer s.connections.Add(-1)
				defer context.AfterFunc(ctx, func() { socket.Close() })()
				newConn(ctx, s, socket).serve()
			})
		case ctx.Err() != nil:
			return nil
		case errors.As(err, &passing) && passing.Temporary():
			time.Sleep(acceptPause)
		default:
			return err
		}
	}
}

// turnAway does not wait: one line always fits in a new socket's buffer.
func turnAway(socket net.Conn) {
	_, _ = socket.Write(resp.Append(nil, errConnections))
	socket.Close()
}
