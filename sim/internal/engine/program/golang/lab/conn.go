package lab

import (
	"bytes"
	"context"
	"io"
	"net"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/maintnotifications"

	"github.com/acklab/acklab/sim/internal/engine/program"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// network is a life's connections to Redis.
type network struct {
	life          *life
	open          []int // the numbers of those for commands
	subscribers   int   // so far
	subscriptions []*subscription
	resubscribing bool   // a subscriber has lost its connection
	patience      *int64 // the Millis of the next Receive, if it has a timeout
}

// bufferSize is far below go-redis's own, which only a real socket gains from.
const bufferSize = 512

// client returns go-redis on connections whose other end is the world. Nothing in it waits on the wall's clock.
func (n *network) client() *redis.Client {
	return redis.NewClient(&redis.Options{
		Dialer:                   func(context.Context, string, string) (net.Conn, error) { return &conn{network: n}, nil },
		Protocol:                 2,
		DisableIdentity:          true,
		MaintNotificationsConfig: &maintnotifications.Config{Mode: maintnotifications.ModeDisabled},
		MinRetryBackoff:          -1,
		MaxRetryBackoff:          -1,
		ConnMaxIdleTime:          -1,
		PoolSize:                 10,
		PoolTimeout:              time.Nanosecond,
		PipelinePoolSize:         -1,
		ReadBufferSize:           bufferSize,
		WriteBufferSize:          bufferSize,
	})
}

// conn turns what go-redis writes into requests, and gives it their replies to read.
type conn struct {
	network  *network
	number   int
	numbered bool
	greeted  bool
	lost     bool
	written  strings.Builder // the start of a command
	unread   bytes.Buffer
}

func (c *conn) Write(data []byte) (int, error) {
	c.written.Write(data)
	wire := c.written.String()
	for {
		command, rest, whole := resp.Decode(wire)
		if !whole {
			break
		}
		c.send(command.Texts())
		wire = rest
	}
	if len(wire) < c.written.Len() {
		c.written.Reset()
		c.written.WriteString(wire)
	}
	return len(data), nil // as on a socket, a failure shows at the next read
}

// noHello is what a Redis without HELLO says, at which go-redis goes on in protocol 2. The greeting is no part of the story.
var noHello = resp.Error("ERR unknown command 'hello'")

func (c *conn) send(args []string) {
	switch {
	case c.lost || len(args) == 0:
		return
	case !c.greeted:
		c.greeted = true
		c.give(noHello)
		return
	}
	subscribes := strings.HasSuffix(strings.ToLower(args[0]), "subscribe")
	if c.takeNumber(subscribes); subscribes && c.network.resubscribing {
		slices.Sort(args[1:]) // go-redis has kept the channels in a map
	}
	// A subscriber gets its confirmations as it gets its messages.
	if reply := c.request(program.Request{Args: args}); !c.lost && (c.number <= 0 || reply.IsError()) {
		c.give(reply)
	}
}

// takeNumber gives the connection its number, at its first use.
func (c *conn) takeNumber(isSubscriber bool) {
	n := c.network
	switch {
	case c.numbered:
	case isSubscriber:
		n.subscribers++
		c.number = n.subscribers
	default:
		for slices.Contains(n.open, c.number) {
			c.number--
		}
		n.open = append(n.open, c.number)
	}
	c.numbered = true
}

func (c *conn) request(request program.Request) resp.Value {
	request.Conn = c.number
	reply, ok := c.network.life.try(request)
	if c.lost = !ok || isLost(reply); c.lost && c.number > 0 {
		c.network.resubscribing = true
	}
	return reply
}

func (c *conn) give(reply resp.Value) { c.unread.Write(resp.Append(c.unread.AvailableBuffer(), reply)) }

func (c *conn) Read(data []byte) (int, error) {
	if c.unread.Len() == 0 && !c.lost {
		c.takeNumber(true)
		if push := c.request(program.Request{Kind: program.Receive, Millis: c.network.timeout()}); push.IsNil() && !c.lost {
			return 0, os.ErrDeadlineExceeded
		} else if !c.lost {
			c.give(push)
		}
	}
	if c.unread.Len() > 0 {
		return c.unread.Read(data)
	}
	if c.network.life.over {
		return 0, errOver // which go-redis does not try again
	}
	return 0, io.EOF
}

func (c *conn) Close() error {
	if !c.numbered {
		return nil
	}
	if !c.lost {
		c.request(program.Request{Kind: program.Hangup})
	}
	c.network.open = slices.DeleteFunc(c.network.open, func(n int) bool { return n == c.number })
	c.numbered, c.lost = false, true
	return nil
}

func (*conn) LocalAddr() net.Addr              { return &net.UnixAddr{Name: "program", Net: "memory"} }
func (*conn) RemoteAddr() net.Addr             { return &net.UnixAddr{Name: "redis", Net: "memory"} }
func (*conn) SetDeadline(time.Time) error      { return nil }
func (*conn) SetReadDeadline(time.Time) error  { return nil }
func (*conn) SetWriteDeadline(time.Time) error { return nil }
