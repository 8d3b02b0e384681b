package lab

import (
	"context"
	"errors"
	"os"
	"reflect"
	"slices"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/acklab/acklab/sim/internal/engine/program"
)

// The functions here stand in for those methods of redis.PubSub that would wait on the wall's clock, or start a goroutine.

// timeout is the Millis of the Receive that go-redis is about to cause.
func (n *network) timeout() int64 {
	if n.patience == nil {
		return program.Forever
	}
	return *n.patience
}

// receive waits that many milliseconds, or program.Forever, for whatever the subscriber is sent next.
func (n *network) receive(ctx context.Context, sub *redis.PubSub, wait int64) (any, error) {
	n.patience = &wait
	defer func() { n.patience = nil }()
	// With any timeout of its own, go-redis keeps the connection when the read times out.
	return sub.ReceiveTimeout(context.WithoutCancel(ctx), time.Hour)
}

// ReceiveTimeout is the method of redis.PubSub.
func ReceiveTimeout(sub *redis.PubSub, ctx context.Context, timeout time.Duration) (any, error) { //nolint:revive // the receiver comes first
	l, wait := current(), int64(program.Forever)
	if timeout > 0 {
		wait = millis(timeout)
	}
	if deadline, ok := ctx.Deadline(); ok && (timeout <= 0 || l.clock.until(deadline) < timeout) {
		wait = millis(l.clock.until(deadline))
	}
	return l.network.receive(ctx, sub, wait)
}

// Receive is the method of redis.PubSub.
func Receive(sub *redis.PubSub, ctx context.Context) (any, error) { return ReceiveTimeout(sub, ctx, 0) } //nolint:revive // the receiver comes first

// ReceiveMessage is the method of redis.PubSub.
func ReceiveMessage(sub *redis.PubSub, ctx context.Context) (*redis.Message, error) { //nolint:revive // the receiver comes first
	for {
		got, err := Receive(sub, ctx)
		if message, ok := got.(*redis.Message); ok || err != nil {
			return message, err
		}
	}
}

// subscription is a subscriber whose messages come on a channel.
type subscription struct {
	network  *network
	sub      *redis.PubSub
	messages chan *redis.Message
}

// Channel is the method of redis.PubSub.
func Channel(sub *redis.PubSub, _ ...redis.ChannelOption) <-chan *redis.Message {
	n := &current().network
	i := slices.IndexFunc(n.subscriptions, func(s *subscription) bool { return s.sub == sub })
	if i < 0 {
		i, n.subscriptions = len(n.subscriptions), append(n.subscriptions, &subscription{n, sub, make(chan *redis.Message, 1)})
	}
	return n.subscriptions[i].messages
}

// subscriptionIn returns the one whose channel is among the operations, or nil.
func (n *network) subscriptionIn(ops []operation) (found *subscription) {
	for _, s := range n.subscriptions {
		channel := reflect.ValueOf(s.messages).Pointer()
		if !slices.ContainsFunc(ops, func(op operation) bool { return op.channel.Pointer() == channel }) {
			continue
		}
		if found != nil {
			n.life.fail("a select can wait for only one subscriber here; subscribe to all the channels in one call")
		}
		found = s
	}
	return found
}

// retryPause is how long the goroutine behind a real Channel rests after an error.
const retryPause = 100 * time.Millisecond

// deliver waits that long for one thing from Redis, and puts it on the channel if it is a message.
func (s *subscription) deliver(wait int64) {
	got, err := s.network.receive(context.Background(), s.sub, wait)
	message, isMessage := got.(*redis.Message)
	switch {
	case s.network.life.over:
		s.network.life.exit(nil)
	case isMessage:
		s.messages <- message
	case errors.Is(err, redis.ErrClosed):
		close(s.messages)
	case err != nil && !errors.Is(err, os.ErrDeadlineExceeded) && wait != 0:
		Sleep(retryPause)
	}
}
