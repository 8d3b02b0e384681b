package remote

import (
	"context"

	"github.com/redis/go-redis/v9"

	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// send runs commands in one round trip on one connection, and never twice.
// Replies are read raw, since go-redis's own values lose their RESP2 kinds.
func (s *Server) send(ctx context.Context, commands ...[]string) ([]resp.Value, error) {
	pipe := s.client.Pipeline()
	sent := make([]*redis.RawCmd, len(commands))
	for i, command := range commands {
		args := make([]any, len(command))
		for j, arg := range command {
			args[j] = arg
		}
		sent[i] = redis.NewRawCmd(ctx, args...)
		if err := pipe.Process(ctx, sent[i]); err != nil {
			return nil, s.unavailable(err)
		}
	}
	if _, err := pipe.Exec(ctx); err != nil {
		return nil, s.unavailable(err)
	}
	replies := make([]resp.Value, len(sent))
	for i, cmd := range sent {
		var ok bool
		if replies[i], _, ok = resp.Decode(string(cmd.Val())); !ok {
			return nil, s.outage("its reply is not RESP2")
		}
	}
	return replies, nil
}
