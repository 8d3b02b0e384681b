package live

import (
	"sync/atomic"
	"time"
)

// usage is when and how a playground has been used. It is read without the playground's lock, which a busy one holds for long.
type usage struct {
	opened   time.Time
	lastUsed atomic.Int64 // a time.Duration since opened
	clients  atomic.Int32
	worked   atomic.Bool // it has had a client or an action
}

func (u *usage) mark() { u.lastUsed.Store(int64(time.Since(u.opened))) }

func (u *usage) idle() time.Duration {
	if u.clients.Load() > 0 {
		return 0
	}
	return time.Since(u.opened) - time.Duration(u.lastUsed.Load())
}
