package remote

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"syscall"

	"github.com/redis/go-redis/v9"
)

// ErrUnavailable is wrapped by the errors of a server that cannot be reached,
// cannot serve for now, or has lost a store's data.
var ErrUnavailable = errors.New("not available")

var (
	errLost   = errors.New("the connection was lost")
	errClosed = errors.New("the sandbox's share of Redis is closed")
)

// Windows reports Winsock's numbers, and never package syscall's names for the same failures.
const (
	wsaeconnaborted = syscall.Errno(10053)
	wsaeconnreset   = syscall.Errno(10054)
	wsaeconnrefused = syscall.Errno(10061)
)

func (c *client) outage(reason string) error {
	return fmt.Errorf("the Redis at %s is %w: %s", c.addr, ErrUnavailable, reason)
}

// unavailable puts an error of go-redis in plain words.
func (c *client) unavailable(err error) error {
	if reply, ok := errors.AsType[redis.Error](err); ok {
		return c.refusal(reply.Error())
	}
	if _, ok := errors.AsType[*net.DNSError](err); ok {
		return c.outage("its host name cannot be resolved")
	}
	timeout, _ := errors.AsType[net.Error](err)
	switch {
	case errors.Is(err, context.Canceled):
		return fmt.Errorf("stopped waiting for the Redis at %s: %w", c.addr, err)
	case timeout != nil && timeout.Timeout():
		return c.outage("it did not answer in time")
	case errors.Is(err, syscall.ECONNREFUSED), errors.Is(err, wsaeconnrefused):
		return c.outage("nothing is listening there")
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF),
		errors.Is(err, syscall.ECONNRESET), errors.Is(err, syscall.EPIPE), errors.Is(err, wsaeconnaborted), errors.Is(err, wsaeconnreset):
		return fmt.Errorf("the Redis at %s is %w: %w", c.addr, ErrUnavailable, errLost)
	case errors.Is(err, redis.ErrClosed):
		return c.outage("acklab has closed its connections")
	default:
		return c.outage(err.Error())
	}
}

// refusal explains an error reply to a command that acklab cannot do without.
func (c *client) refusal(reply string) error {
	code, _, _ := strings.Cut(reply, " ")
	switch {
	case code == "NOAUTH":
		return fmt.Errorf("the Redis at %s needs a password: write redis://:PASSWORD@%[1]s", c.addr)
	case code == "WRONGPASS":
		return fmt.Errorf("the Redis at %s refused the user name or password", c.addr)
	case code == "NOPERM":
		return fmt.Errorf("the Redis at %s must let this user reach the keys and channels %s*, and all channels for PSUBSCRIBE: %s", c.addr, namespace, reply)
	case code == "READONLY":
		return c.outage("it is a read-only replica")
	case code == "OOM":
		return c.outage("it is out of memory")
	case strings.Contains(reply, "AUTH"):
		// A server that does not know AUTH would repeat its arguments.
		return fmt.Errorf("the Redis at %s does not take a password: remove it from the URL", c.addr)
	case strings.Contains(reply, "DB index"):
		return fmt.Errorf("the Redis at %s has no database %d", c.addr, c.pool.Options().DB)
	case strings.Contains(reply, "cluster mode"):
		return fmt.Errorf("the Redis at %s runs in cluster mode, and acklab needs a standalone server", c.addr)
	default:
		return c.outage("it answered " + reply)
	}
}
