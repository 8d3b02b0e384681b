package share

import (
	"context"
	"runtime/metrics"
	"time"
)

const (
	watchEvery = 250 * time.Millisecond
	// suspect is how much an account must have taken in its life to be shed.
	suspect = 8 << 20
)

// Watch guards against what accounts cannot see, such as a hash table that stays large after
// its fields are deleted. Until ctx ends, it calls Shed after each garbage collection that leaves
// the heap within an eighth of the runtime's memory limit. With no such limit it does nothing.
func (b *Budget) Watch(ctx context.Context) {
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/gomemlimit:bytes"}, {Name: "/gc/cycles/total:gc-cycles"}}
	var freedBy uint64 // the first collection that is sure to have freed what was last shed
	for ticks := time.Tick(watchEvery); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		metrics.Read(samples)
		live, limit, cycle := samples[0].Value.Uint64(), samples[1].Value.Uint64(), samples[2].Value.Uint64()
		if live > limit/8*7 && cycle >= freedBy {
			b.Shed()
			freedBy = cycle + 2
		}
	}
}

// Shed evicts the account that has taken most memory in its life, whatever it says that it has given back.
func (b *Budget) Shed() {
	b.mu.Lock()
	defer b.mu.Unlock()
	var worst *Account
	for _, v := range b.visitors {
		for a := range v.accounts {
			if a.taken >= suspect && (worst == nil || a.taken > worst.taken) {
				worst = a
			}
		}
	}
	if worst != nil {
		worst.expel()
	}
}
