package sim

import (
	"context"
	"errors"
	"fmt"

	"github.com/acklab/acklab/sim/internal/backend"
	"github.com/acklab/acklab/sim/internal/embedded"
	"github.com/acklab/acklab/sim/internal/remote"
	"github.com/acklab/acklab/sim/internal/scenario"
)

var (
	// ErrUnavailable is wrapped by every error that comes from a real Redis being out of reach.
	ErrUnavailable = remote.ErrUnavailable
	// ErrSkipped is wrapped by the error for a scenario that needs a newer Redis.
	ErrSkipped = errors.New("skipped")
)

// embeddedVersion is the Redis that the embedded backend answers as.
const embeddedVersion = "8.8"

// Backend is the Redis that runs use. Each run has a sandbox of its own on it,
// so it is safe for concurrent use. The nil *Backend is embedded Redis.
type Backend struct {
	server realServer
}

// realServer is a *remote.Server. Were that the field's type, each package that imports
// this one would compile go-redis's generic types again, which takes seconds.
type realServer interface {
	Name() string
	Version() string
	Ping(context.Context) error
	Open(context.Context) (backend.Store, error)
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
		return "embedded Redis"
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

func (b *Backend) open(ctx context.Context) (backend.Store, error) {
	if b == nil {
		return embedded.New(), nil
	}
	return b.server.Open(ctx)
}

func (b *Backend) supports(sc *scenario.Scenario) error {
	text := embeddedVersion
	if b != nil {
		text = b.server.Version()
	}
	if version, ok := scenario.ParseVersion(text); ok && version.Before(sc.Needs) {
		return fmt.Errorf("%w: it needs Redis %s, and this is %s", ErrSkipped, sc.Needs, b)
	}
	return nil
}
