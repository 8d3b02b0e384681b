package sim

import (
	"context"

	"github.com/acklab/acklab/sim/internal/engine/play"
	"github.com/acklab/acklab/sim/internal/redis/remote"
)

// Backend is the Redis that runs use. Each run has a sandbox of its own on it,
// so it is safe for concurrent use. The nil *Backend is embedded Redis.
type Backend struct {
	server realServer
}

// realServer is a *remote.Server. Were that the field's type, each package that imports
// this one would compile go-redis's generic types again, which takes seconds.
type realServer interface {
	play.Backend
	Ping(context.Context) error
	Close() error
}

// Dial connects to the real Redis or Valkey at a redis:// or rediss:// URL.
func Dial(ctx context.Context, url string) (*Backend, error) {
	server, err := remote.Dial(ctx, url)
	if err != nil {
		return nil, err
	}
	return &Backend{server}, nil
}

// String names the backend, as in "embedded Redis" or "Redis 8.8.0".
func (b *Backend) String() string {
	if b == nil {
		return play.EmbeddedName
	}
	return b.server.Name()
}

// Ping checks that the backend can be reached.
func (b *Backend) Ping(ctx context.Context) error {
	if b == nil {
		return nil
	}
	return b.server.Ping(ctx)
}

// Close ends the connections to a real Redis. Close its runs first.
func (b *Backend) Close() error {
	if b == nil {
		return nil
	}
	return b.server.Close()
}

// Engine returns the backend as acklab's own packages use it.
func (b *Backend) Engine() play.Backend {
	if b == nil {
		return nil
	}
	return b.server
}
