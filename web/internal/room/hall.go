// Package room presents one run to a whole class.
//
// The store holds only the run's address and how far each vote has got. Each replica with someone in
// the room plays the run for itself, and draws each frame once for all of its followers.
package room

import (
	"context"
	"log/slog"
	"sync"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/web/internal/player"
	"github.com/acklab/acklab/web/internal/problem"
	"github.com/acklab/acklab/web/internal/store"
)

// Hall holds the rooms that have someone in them. It is safe for concurrent use.
type Hall struct {
	Store   *store.Store
	Backend *sim.Backend
	Log     *slog.Logger
	// Resolve reads the address of a run. For "" it gives the run that a new class is shown.
	// If the scenario or the exercise is not found, it returns the rest of the link with the error.
	Resolve func(address string) (player.Link, error)

	mu    sync.Mutex
	rooms map[string]*Room
}

// Enter returns a class's room, up to date. Leave it when done.
func (h *Hall) Enter(class string) (*Room, error) {
	h.mu.Lock()
	r := h.rooms[class]
	if r == nil {
		r = h.open(class)
	}
	r.people++
	h.mu.Unlock()
	if r.Scene() != nil {
		return r, nil
	}
	if err := r.refresh(false); err != nil {
		if r.Scene() == nil {
			r.Leave()
			return nil, err
		}
		r.requestReload() // it is on show, and its watcher will try the rest again
	}
	return r, nil
}

// open needs h.mu.
func (h *Hall) open(class string) *Room {
	ctx, cancel := context.WithCancel(problem.WithLog(context.Background(), h.Log.With("part", "room")))
	r := &Room{hall: h, store: h.Store, class: class, ctx: ctx, cancel: cancel, reloads: make(chan struct{}, 1), newScenarios: true}
	changed := h.Store.Watch(ctx, class)
	r.watching.Go(func() { r.watch(changed) })
	if h.rooms == nil {
		h.rooms = map[string]*Room{}
	}
	h.rooms[class] = r
	return r
}

// Reload has every room play its run again, since Resolve now gives other scenarios. It does not wait for them.
func (h *Hall) Reload() {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, r := range h.rooms {
		r.requestReload()
	}
}

// Leave closes the room after the last to go.
func (r *Room) Leave() {
	r.hall.mu.Lock()
	r.people--
	last := r.people == 0
	if last {
		delete(r.hall.rooms, r.class)
	}
	r.hall.mu.Unlock()
	if last {
		r.cancel()
		r.watching.Wait()
		r.dropPlayer()
	}
}
