package play

import (
	"context"

	"github.com/acklab/acklab/sim/share"
)

// playerBytes is the memory of a player that has done nothing.
const playerBytes = 24 << 10

// Meter charges a player's memory to its visitor.
type Meter struct {
	player  *Player
	account *share.Account  // nil if there is no budget
	evicted context.Context // ends when the account is evicted
}

func openMeter(ctx context.Context, p *Player) Meter {
	evicted, evict := context.WithCancel(context.Background())
	return Meter{p, share.Open(ctx, evict), evicted}
}

// AfterEviction has f called on a goroutine of its own if the budget needs the player's
// memory for another visitor. The player can then not go on, and f is to see that it is closed.
func (m *Meter) AfterEviction(f func()) { context.AfterFunc(m.evicted, f) }

// Size is about how much memory the player keeps.
func (m *Meter) Size() int64 {
	p := m.player
	size := playerBytes + p.World.Size() + p.Config.Observer.Size() + p.frames.size()
	if p.Config.Edit != nil {
		size += p.Config.Edit.size
	}
	return size
}

// reserve asks for the memory that a command is about to take.
func (m *Meter) reserve(bytes int64) bool { return m.account.Reserve(m.Size() + bytes) }

// Charge brings the account up to date, and ends a run that has grown too far past its share.
func (m *Meter) Charge() {
	if m.account != nil && !m.account.Report(m.Size()) {
		m.player.World.Abort(share.ErrNoMemory)
	}
}
