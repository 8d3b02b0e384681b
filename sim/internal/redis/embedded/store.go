// Package embedded is the backend that needs no server: miniredis for the
// keyspace and the plain types, with streams, lists and sorted sets kept in front of it.
package embedded

import (
	"errors"

	"github.com/acklab/acklab/sim/internal/redis/backend"
	"github.com/acklab/acklab/sim/internal/redis/glob"
	"github.com/acklab/acklab/sim/internal/redis/resp"
	"github.com/acklab/acklab/sim/internal/redis/stream"
)

// Store is a private Redis in this process. It opens no port.
type Store struct {
	keys     *keyspace // nil once closed
	streams  *stream.DB
	channels map[string]bool
	patterns map[string]bool
}

var _ backend.Store = (*Store)(nil)

var errClosed = errors.New("the embedded Redis is closed")

const errPanic = "ERR the embedded Redis failed on this command"

// New returns an empty store.
func New() *Store {
	keys := newKeyspace()
	return &Store{keys: keys, streams: stream.NewDB(keys), channels: map[string]bool{}, patterns: map[string]bool{}}
}

// Do implements [backend.Store]. A panic, which would be a bug here or in
// miniredis, becomes an error reply: one command must not stop the server.
func (s *Store) Do(now int64, args []string) (reply resp.Value, err error) {
	if s.keys == nil {
		return resp.Nil, errClosed
	}
	defer func() {
		if p := recover(); p != nil {
			s.keys.mini.unlock()
			reply = resp.Errorf("%s: %v", errPanic, p)
		}
	}()
	if reply, ok := s.streams.Do(now, args); ok {
		return reply, nil
	}
	reply = run(s.keys, args)
	if !reply.IsError() {
		s.followKeys(args, reply)
	}
	return reply, nil
}

// Settings returns those of Redis's settings that are a store's own, by their names in CONFIG GET.
func (*Store) Settings() map[string]string { return stream.Settings() }

// followKeys does to streams and collections what a command has done to their placeholders.
func (s *Store) followKeys(args []string, reply resp.Value) {
	renamed := args[0] == "RENAME" || args[0] == "RENAMENX" && reply.Int == 1
	copied := args[0] == "COPY" && reply.Int == 1
	collections := s.keys.collections
	switch held := collections[args[1]]; {
	case renamed && s.streams.Has(args[1]):
		s.streams.Rename(args[1], args[2])
	case copied && s.streams.Has(args[1]):
		s.streams.Copy(args[1], args[2])
	case renamed && held != nil:
		collections[args[2]] = held
	case copied && held != nil:
		collections[args[2]] = held.clone()
	}
	for _, arg := range args[1:] {
		if s.streams.Has(arg) && s.keys.kind(arg) != "stream" {
			s.streams.Delete(arg)
		}
		if held := collections[arg]; held != nil && s.keys.kind(arg) != held.kind() {
			delete(collections, arg)
		}
	}
}

// Reload implements [backend.Store].
func (s *Store) Reload(now int64, key string, how backend.Loading) error {
	switch {
	case s.keys == nil:
		return errClosed
	case how == backend.FromSnapshot:
		s.streams.SortDeliveries(key)
	default:
		s.streams.TouchConsumers(key, now)
	}
	return nil
}

// Listen implements [backend.Store].
func (s *Store) Listen(sub backend.Subscription, on bool) error {
	if s.keys == nil {
		return errClosed
	}
	names := s.channels
	if sub.Pattern {
		names = s.patterns
	}
	if on {
		names[sub.Name] = true
	} else {
		delete(names, sub.Name)
	}
	return nil
}

// Publish implements [backend.Store].
func (s *Store) Publish(channel, _ string) ([]backend.Subscription, error) {
	if s.keys == nil {
		return nil, errClosed
	}
	var heard []backend.Subscription
	if s.channels[channel] {
		heard = append(heard, backend.Subscription{Name: channel})
	}
	for pattern := range s.patterns {
		if glob.Match(pattern, channel) {
			heard = append(heard, backend.Subscription{Name: pattern, Pattern: true})
		}
	}
	return heard, nil
}

// Close implements [backend.Store]. Closing twice is harmless.
func (s *Store) Close() error {
	if s.keys != nil {
		s.keys.mini.redis.Close()
	}
	*s = Store{}
	return nil
}
