package play

import (
	"context"
	"errors"
	"fmt"

	"github.com/acklab/acklab/sim/internal/engine/scenario"
	"github.com/acklab/acklab/sim/internal/redis/backend"
	"github.com/acklab/acklab/sim/internal/redis/embedded"
)

// Backend is a real Redis. The nil Backend is embedded Redis.
type Backend interface {
	Name() string
	Version() string
	Open(context.Context) (backend.Store, error)
}

// The name of embedded Redis, and the version that it answers as.
const (
	EmbeddedName    = "embedded Redis"
	EmbeddedVersion = "8.8"
)

// ErrSkipped is matched by the error for a scenario that needs a newer Redis.
var ErrSkipped = errors.New("skipped")

// VersionError is that error.
type VersionError struct {
	Needs   scenario.Version
	Backend string // its name
}

// Reason is the error without the word that it was skipped.
func (e *VersionError) Reason() string {
	return fmt.Sprintf("it needs Redis %s, and this is %s", e.Needs, e.Backend)
}

func (e *VersionError) Error() string { return fmt.Sprintf("%v: %s", ErrSkipped, e.Reason()) }

func (e *VersionError) Unwrap() error { return ErrSkipped }

func checkVersion(b Backend, sc *scenario.Scenario) error {
	name, text := EmbeddedName, EmbeddedVersion
	if b != nil {
		name, text = b.Name(), b.Version()
	}
	if version, ok := scenario.ParseVersion(text); ok && version.Before(sc.Needs) {
		return &VersionError{sc.Needs, name}
	}
	return nil
}

func openStore(ctx context.Context, b Backend) (backend.Store, error) {
	if b == nil {
		return embedded.New(), nil
	}
	return b.Open(ctx)
}
