package sim

import (
	"context"

	"github.com/acklab/acklab/sim/internal/share"
)

// runBytes is the memory of a run in which nothing has happened.
const runBytes = 24 << 10

// meter charges a run's memory to its visitor.
type meter struct {
	account *share.Account  // nil if there is no budget
	evicted context.Context // ends when the account is evicted
}

func openMeter(ctx context.Context) meter {
	evicted, evict := context.WithCancel(context.Background())
	return meter{share.Open(ctx, evict), evicted}
}

// AfterEviction has f called on a goroutine of its own if the run's [Budget] needs its
// memory for another visitor. The run can then not go on, and f is to see that it is closed.
func (r *Run) AfterEviction(f func()) { context.AfterFunc(r.meter.evicted, f) }

// size is about how much memory the run keeps.
func (r *Run) size() int64 {
	size := runBytes + r.world.Size() + r.trace.size + r.scene.shown.size + r.scene.next.size
	if r.recorder != nil {
		size += r.recorder.size + r.recorder.gauges.size
	}
	if r.opts.edit != nil {
		size += r.opts.edit.size
	}
	return size
}

// reserve asks for the memory that a command is about to take.
func (r *Run) reserve(bytes int64) bool { return r.meter.account.Reserve(r.size() + bytes) }

// charge brings the run's account up to date, and ends a run that has grown too far past its share.
func (r *Run) charge() {
	if r.meter.account != nil && !r.meter.account.Report(r.size()) {
		r.world.Abort(share.ErrNoMemory)
	}
}
