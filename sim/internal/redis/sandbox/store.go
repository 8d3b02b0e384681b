package sandbox

import (
	"github.com/acklab/acklab/sim/internal/redis/backend"
	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// storeClient makes every call to the backend's store. Once the sandbox has failed or
// been closed it sends nothing, and each reply is an error.
type storeClient struct {
	backend backend.Store
	clock   *clock
	err     error // the first failure
	closed  bool
}

// call sends a command. A write goes through database.apply, which notes what it changed.
func (s *storeClient) call(args ...string) resp.Value { return s.callAt(s.clock.now, args) }

func (s *storeClient) callAt(now int64, args []string) resp.Value {
	if s.gone() {
		return s.failure()
	}
	var reply resp.Value
	reply, s.err = s.backend.Do(now, args)
	if s.err != nil {
		return s.failure()
	}
	return reply
}

// members returns a set, a hash or a sorted set as rows sorted by name, with the
// value or score beside each. kind is as TYPE gives it.
func (s *storeClient) members(kind, key string) (table [][]resp.Value, refusal resp.Value) {
	var all resp.Value
	width := 2
	switch kind {
	case "hash":
		all = s.call("HGETALL", key)
	case "zset":
		all = s.call("ZRANGE", key, "0", "-1", "WITHSCORES")
	default:
		all, width = s.call("SMEMBERS", key), 1
	}
	if all.IsError() {
		return nil, all
	}
	return rows(all, width), resp.Nil
}

func (s *storeClient) reload(key string, how backend.Loading) {
	if !s.gone() {
		s.err = s.backend.Reload(s.clock.now, key, how)
	}
}

func (s *storeClient) listen(sub backend.Subscription, on bool) {
	if !s.gone() {
		s.err = s.backend.Listen(sub, on)
	}
}

// publish returns the subscriptions that heard a message, or false if the store is gone.
func (s *storeClient) publish(channel, payload string) (heard []backend.Subscription, ok bool) {
	if s.gone() {
		return nil, false
	}
	heard, s.err = s.backend.Publish(channel, payload)
	return heard, s.err == nil
}

// redisVersion is that of a store that has one, or else the Redis that the sandbox follows.
func (s *storeClient) redisVersion() string {
	if store, ok := s.backend.(interface{ Version() string }); ok {
		return store.Version()
	}
	return "8.8.0"
}

// settings are those of a store that tells them. A real server's are its owner's business.
func (s *storeClient) settings() map[string]string {
	if store, ok := s.backend.(interface{ Settings() map[string]string }); ok {
		return store.Settings()
	}
	return nil
}

func (s *storeClient) gone() bool { return s.err != nil || s.closed }

// failure is the reply to every command once the store is gone.
func (s *storeClient) failure() resp.Value {
	if s.err != nil {
		return resp.Error("ERR " + command.Quotable(s.err.Error()))
	}
	return resp.Error("ERR the sandbox is closed")
}

func (s *storeClient) close() error {
	if s.closed {
		return nil
	}
	s.closed = true
	return s.backend.Close()
}
