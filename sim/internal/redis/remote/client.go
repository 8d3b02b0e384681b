package remote

import (
	"context"
	"errors"
	"slices"

	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/logging"

	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// client is a pool of connections to one server. Its errors are in plain words: see errors.go.
type client struct {
	pool *redis.Client
	addr string
}

// newClient turns off go-redis's log for the whole process: every failure is returned.
func newClient(options *redis.Options) *client {
	logging.Disable()
	return &client{pool: redis.NewClient(options), addr: options.Addr}
}

func (c *client) close() error { return c.pool.Close() }

// send runs commands in one round trip on one connection, and never twice.
// Replies are read raw, since go-redis's own values lose their RESP2 kinds.
func (c *client) send(ctx context.Context, commands ...[]string) ([]resp.Value, error) {
	pipe := c.pool.Pipeline()
	sent := make([]*redis.RawCmd, len(commands))
	for i, command := range commands {
		args := make([]any, len(command))
		for j, arg := range command {
			args[j] = arg
		}
		sent[i] = redis.NewRawCmd(ctx, args...)
		if err := pipe.Process(ctx, sent[i]); err != nil {
			return nil, c.unavailable(err)
		}
	}
	if _, err := pipe.Exec(ctx); err != nil {
		return nil, c.unavailable(err)
	}
	replies := make([]resp.Value, len(sent))
	for i, cmd := range sent {
		var ok bool
		if replies[i], _, ok = resp.Decode(string(cmd.Val())); !ok {
			return nil, c.outage("its reply is not RESP2")
		}
	}
	return replies, nil
}

// sendAll is send for housekeeping, where an error reply is a failure and
// repeating a command does no harm. go-redis cannot tell that an idle TLS
// connection has died, so after an outage this works through those in the pool.
func (c *client) sendAll(ctx context.Context, commands ...[]string) ([]resp.Value, error) {
	idle := c.pool.PoolStats().IdleConns
	replies, err := c.send(ctx, commands...)
	for ; idle > 0 && errors.Is(err, errLost); idle-- {
		replies, err = c.send(ctx, commands...)
	}
	if i := slices.IndexFunc(replies, resp.Value.IsError); i >= 0 {
		return nil, c.refusal(replies[i].Str)
	}
	return replies, err
}
