// Package remote is the backend on a real Redis, which may be someone's shared
// server. Each store keeps to keys and channels with a prefix of its own, and
// makes the server answer as if it ran on the virtual clock.
//
// A Server opens stores. A store puts the prefix on a command's keys and gives it to its
// streams, which adapt the commands that read the server's clock, in the files cmd_*.go.
// Everything is sent through the store's storeConn, which notices if the server loses data.
package remote

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/acklab/acklab/sim/internal/redis/backend"
)

// Server is one real Redis, and the stores that are open on it. It is safe for concurrent use.
type Server struct {
	client   *client
	version  version
	registry registry

	stopUpkeep context.CancelFunc
	upkeep     sync.WaitGroup

	mu     sync.Mutex
	stores map[*store]bool // nil once closed
}

// Dial connects to the server at a redis://, rediss:// or unix:// URL, and
// removes what stores with an expired lease have left there. Its errors never
// show the password.
//
// It turns off go-redis's log for the whole process: every failure is returned.
func Dial(ctx context.Context, url string) (*Server, error) { return dial(ctx, url, leaseTime) }

func dial(ctx context.Context, url string, lease time.Duration) (*Server, error) {
	options, err := parseURL(url)
	if err != nil {
		return nil, err
	}
	c := newClient(options)
	version, err := identify(ctx, c)
	if err != nil {
		_ = c.close() // the first error says more
		return nil, err
	}
	s := &Server{client: c, version: version, registry: registry{c, lease}, stores: map[*store]bool{}}
	s.registry.sweep(ctx)
	ctx, s.stopUpkeep = context.WithCancel(context.WithoutCancel(ctx))
	s.upkeep.Go(func() { s.keepLeases(ctx) })
	return s, nil
}

// Name returns the product and its version, such as "Redis 8.8.0" or "Valkey 9.1.0".
func (s *Server) Name() string { return s.version.name }

// Version returns redis_version, which on Valkey is the Redis that it is compatible with.
func (s *Server) Version() string { return s.version.redis }

// Ping returns nil if the server answers.
func (s *Server) Ping(ctx context.Context) error {
	_, err := s.client.sendAll(ctx, []string{"PING"})
	return err
}

// Open returns a new, empty store. The context covers only the opening.
func (s *Server) Open(ctx context.Context) (backend.Store, error) {
	st := newStore(s)
	if err := s.registry.register(ctx, st.id); err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.stores == nil {
		return nil, s.client.unavailable(redis.ErrClosed)
	}
	s.stores[st] = true
	return st, nil
}

// Close closes the stores that are still open, and then the connections.
func (s *Server) Close() error {
	s.mu.Lock()
	stores := s.stores
	s.stores = nil
	s.mu.Unlock()
	if stores == nil {
		return nil
	}
	s.stopUpkeep()
	s.upkeep.Wait()
	var err error
	for st := range stores {
		if closeErr := st.Close(); closeErr != nil && err == nil {
			// The rest then fail at once, instead of each waiting for a server that is gone.
			err = errors.Join(closeErr, s.client.close())
		}
	}
	if err != nil {
		return err
	}
	return s.client.close()
}

func (s *Server) openStores() []*store {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Collect(maps.Keys(s.stores))
}

func (s *Server) release(st *store) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.stores, st)
}

// keepLeases renews and sweeps until ctx is done. It ignores failures: a store
// finds out that its lease is gone at its next command.
func (s *Server) keepLeases(ctx context.Context) {
	ticker := time.NewTicker(s.registry.leaseTime / renewals)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		var commands [][]string
		for _, st := range s.openStores() {
			commands = append(commands, s.registry.renewal(st.id))
		}
		if _, err := s.client.send(ctx, commands...); err == nil {
			s.registry.sweep(ctx)
		}
	}
}
