package remote

import (
	"context"
	"strings"

	"github.com/redis/go-redis/v9"

	"github.com/acklab/acklab/sim/internal/redis/backend"
)

// burst is the most that one PUBLISH may send to the subscriber connection. By
// default Redis cuts off a subscriber that is 32 MiB behind.
const burst = 8 << 20

// subscriber is the connection on which a store hears its own messages.
type subscriber struct {
	client        *client
	prefix        string
	pubsub        *redis.PubSub // nil while there are no subscriptions
	subscriptions map[backend.Subscription]bool
}

// listen starts or stops a subscription, and waits until the server has done so.
func (s *subscriber) listen(ctx context.Context, sub backend.Subscription, on bool) (err error) {
	if s.subscriptions[sub] == on {
		return nil
	}
	if s.pubsub == nil {
		s.pubsub = s.client.pool.Subscribe(ctx)
	}
	start, stop := s.pubsub.Subscribe, s.pubsub.Unsubscribe
	if sub.Pattern {
		start, stop = s.pubsub.PSubscribe, s.pubsub.PUnsubscribe
	}
	if on {
		s.subscriptions[sub] = true
		err = start(ctx, s.prefix+sub.Name)
	} else {
		delete(s.subscriptions, sub)
		err = stop(ctx, s.prefix+sub.Name)
	}
	if err == nil {
		_, err = s.drain(ctx)
	}
	// A server with a `timeout` would close the connection once it has no subscriptions.
	if err != nil || len(s.subscriptions) == 0 {
		s.close()
	}
	return err
}

// largestPayload is the most that stays within burst if every subscription hears it.
func (s *subscriber) largestPayload() int { return burst / max(len(s.subscriptions), 1) }

// heard returns the subscriptions that got a message which has just been published.
func (s *subscriber) heard(ctx context.Context, channel, payload string) ([]backend.Subscription, error) {
	if s.pubsub == nil {
		return nil, nil
	}
	messages, err := s.drain(ctx)
	if err != nil {
		return nil, err
	}
	var heard []backend.Subscription
	for _, m := range messages {
		pattern := strings.TrimPrefix(m.Pattern, s.prefix)
		switch {
		case m.Channel != s.prefix+channel || m.Payload != payload: // a stranger's
		case m.Pattern == "":
			heard = append(heard, backend.Subscription{Name: channel})
		case channel != "" || pattern == "": // without the prefix, not even a star matches an empty name
			heard = append(heard, backend.Subscription{Name: pattern, Pattern: true})
		}
	}
	return heard, nil
}

// drain returns the messages that the server has sent so far, which all come
// before its answer to a PING.
func (s *subscriber) drain(ctx context.Context) ([]*redis.Message, error) {
	if err := s.pubsub.Ping(ctx); err != nil {
		return nil, err
	}
	var messages []*redis.Message
	for {
		push, err := s.pubsub.ReceiveTimeout(ctx, s.client.pool.Options().ReadTimeout)
		if err != nil {
			return nil, err
		}
		switch push := push.(type) {
		case *redis.Message:
			messages = append(messages, push)
		case *redis.Pong:
			return messages, nil
		}
	}
}

func (s *subscriber) close() {
	if s.pubsub != nil {
		s.pubsub.Close()
		s.pubsub = nil
	}
}
