package sim

import (
	"context"

	"github.com/acklab/acklab/sim/internal/share"
)

// Budget is the memory that a server's runs, sandboxes and Redis clients may keep
// between them. It is safe for concurrent use.
//
// One visitor may have three quarters of it. When all of it is taken, a visitor who
// has more than twice as much as the one who asks makes room; otherwise the one who
// asks is refused. A [Run] then fails with [ErrBusy]. A [Sandbox] refuses the command,
// or rests until there is room to rebuild it.
type Budget struct{ shared *share.Budget }

// NewBudget returns a budget of that many bytes.
func NewBudget(bytes int64) *Budget { return &Budget{share.NewBudget(bytes)} }

// Used is how many bytes are taken, by an estimate that errs on the high side.
func (b *Budget) Used() int64 { return b.shared.Used() }

// Watch makes up for what the estimate misses, until ctx ends. While the live heap is near the limit
// that [runtime/debug.SetMemoryLimit] has set, it evicts whatever has had most written to it.
func (b *Budget) Watch(ctx context.Context) { b.shared.Watch(ctx) }

// WithVisitor returns a context for work that is done for the visitor of that name.
// Visitors take turns at the child processes that run programs and scripts, and share
// budget, unless it is nil.
func WithVisitor(ctx context.Context, name string, budget *Budget) context.Context {
	if budget == nil {
		return share.With(ctx, name, nil)
	}
	return share.With(ctx, name, budget.shared)
}
