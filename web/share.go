package web

import (
	"context"

	"github.com/acklab/acklab/sim/share"
)

const (
	// DefaultMemory is the [Config.Memory] of a server that is given none.
	DefaultMemory = 1 << 30

	// Those who cannot be told apart share the server as one visitor. No cookie's secret looks like these.
	anonymous = "anonymous"
	guests    = "Redis clients with no password"
)

// newBudget returns the part of a server's memory that visitors' runs and sandboxes may keep.
// The rest is for the server's own data, requests under way, and garbage.
func newBudget(memory int64) *share.Budget { return share.NewBudget(memory / 16 * 7) }

// workFor returns a context whose work takes a visitor's turns at the child processes, and their share of memory.
func (s *server) workFor(ctx context.Context, v visitor) context.Context {
	if !v.known {
		return share.With(ctx, anonymous, s.budget)
	}
	return share.With(ctx, v.secret, s.budget)
}
