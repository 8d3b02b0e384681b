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
	"github.com/acklab/acklab/web/internal/content"
	"github.com/acklab/acklab/web/internal/problem"
	"github.com/acklab/acklab/web/internal/store"
)

// Registry holds the rooms that have someone in them. It is safe for concurrent use.
type Registry struct {
	Store   *store.Store
	Backend *sim.Backend
	Log     *slog.Logger
	Content *content.Current

	mu    sync.Mutex
	rooms map[string]*Room
}

// Enter returns a class's room, up to date. Leave it when done.
func (all *Registry) Enter(class string) (*Room, error) {
	all.mu.Lock()
	r := all.rooms[class]
	if r == nil {
		r = all.open(class)
	}
	r.people++
	all.mu.Unlock()
	if r.Snapshot() != nil {
		return r, nil
	}
	if err := r.refresh(false); err != nil {
		if r.Snapshot() == nil {
			r.Leave()
			return nil, err
		}
		r.requestReload() // it is on show, and its watcher will try the rest again
	}
	return r, nil
}

// open needs all.mu.
func (all *Registry) open(class string) *Room {
	ctx, cancel := context.WithCancel(problem.WithLog(context.Background(), all.Log.With("part", "room")))
	r := &Room{registry: all, store: all.Store, class: class, ctx: ctx, cancel: cancel, reloads: make(chan struct{}, 1), newScenarios: true}
	r.playback = playback{ctx: ctx, backend: all.Backend, content: all.Content}
	changed := all.Store.Rooms.Watch(ctx, class)
	r.watching.Go(func() { r.watch(changed) })
	if all.rooms == nil {
		all.rooms = map[string]*Room{}
	}
	all.rooms[class] = r
	return r
}

// Reload has every room play its run again, since the content has been replaced. It does not wait for them.
func (all *Registry) Reload() {
	all.mu.Lock()
	defer all.mu.Unlock()
	for _, r := range all.rooms {
		r.requestReload()
	}
}

// Leave closes the room after the last to go.
func (r *Room) Leave() {
	r.registry.mu.Lock()
	r.people--
	last := r.people == 0
	if last {
		delete(r.registry.rooms, r.class)
	}
	r.registry.mu.Unlock()
	if last {
		r.cancel()
		r.watching.Wait()
		r.playback.close()
	}
}
