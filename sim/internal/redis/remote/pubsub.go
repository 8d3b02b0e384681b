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

func (st *store) Listen(sub backend.Subscription, on bool) error {
	st.mu.Lock()
	defer st.mu.Unlock()
	if st.err != nil || st.subscriptions[sub] == on {
		return st.err
	}
	ctx := context.Background()
	if st.subscriber == nil {
		st.subscriber = st.server.client.Subscribe(ctx)
	}
	start, stop := st.subscriber.Subscribe, st.subscriber.Unsubscribe
	if sub.Pattern {
		start, stop = st.subscriber.PSubscribe, st.subscriber.PUnsubscribe
	}
	var err error
	if on {
		st.subscriptions[sub] = true
		err = start(ctx, st.prefix+sub.Name)
	} else {
		delete(st.subscriptions, sub)
		err = stop(ctx, st.prefix+sub.Name)
	}
	if err == nil {
		_, err = st.drain(ctx)
	}
	if err != nil {
		st.err = st.server.unavailable(err)
	}
	// A server with a `timeout` would close the connection once it has no subscriptions.
	if err != nil || len(st.subscriptions) == 0 {
		st.closeSubscriber()
	}
	return st.err
}

func (st *store) Publish(channel, payload string) ([]backend.Subscription, error) {
	st.mu.Lock()
	defer st.mu.Unlock()
	// Only who hears it matters to the caller, so a huge payload with many hearers can be cut short.
	payload = payload[:min(len(payload), burst/max(len(st.subscriptions), 1))]
	if reply := st.call("PUBLISH", st.prefix+channel, payload); reply.IsError() && st.err == nil {
		st.err = st.server.refusal(reply.Str)
	}
	if st.err != nil || st.subscriber == nil {
		return nil, st.err
	}
	messages, err := st.drain(context.Background())
	if err != nil {
		st.err = st.server.unavailable(err)
		return nil, st.err
	}
	var heard []backend.Subscription
	for _, m := range messages {
		pattern := strings.TrimPrefix(m.Pattern, st.prefix)
		switch {
		case m.Channel != st.prefix+channel || m.Payload != payload: // a stranger's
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
func (st *store) drain(ctx context.Context) ([]*redis.Message, error) {
	if err := st.subscriber.Ping(ctx); err != nil {
		return nil, err
	}
	var messages []*redis.Message
	for {
		push, err := st.subscriber.ReceiveTimeout(ctx, st.server.client.Options().ReadTimeout)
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

func (st *store) closeSubscriber() {
	if st.subscriber != nil {
		st.subscriber.Close()
		st.subscriber = nil
	}
}
