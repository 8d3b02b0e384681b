package play

import (
	"context"

	"github.com/acklab/acklab/sim/internal/engine/scenario"
	"github.com/acklab/acklab/sim/internal/redis/backend"
	"github.com/acklab/acklab/sim/internal/redis/embedded"
	"github.com/acklab/acklab/sim/words/reason"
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

// VersionError is the error for a scenario that needs a newer Redis. It matches [reason.Skipped].
type VersionError struct {
	Why error // without the word that it was skipped
}

func (e *VersionError) Error() string { return reason.SkippedBecause.With("why", e.Why).Error() }

func (e *VersionError) Unwrap() error { return reason.Skipped }

func checkVersion(b Backend, sc *scenario.Scenario) error {
	name, text := EmbeddedName, EmbeddedVersion
	if b != nil {
		name, text = b.Name(), b.Version()
	}
	if version, ok := scenario.ParseVersion(text); ok && version.Before(sc.Needs) {
		return &VersionError{reason.NeedsNewer.With("version", sc.Needs, "backend", name)}
	}
	return nil
}

func openStore(ctx context.Context, b Backend) (backend.Store, error) {
	if b == nil {
		return embedded.New(), nil
	}
	return b.Open(ctx)
}
