package room

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/acklab/acklab/web/internal/problem"
	"github.com/acklab/acklab/web/internal/store"
)

// retryAfter is how soon a room that could not be read or drawn is tried again.
const retryAfter = time.Second

// Room is one class's presentation on this replica. It is safe for concurrent use.
type Room struct {
	registry *Registry
	store    *store.Store
	class    string
	ctx      context.Context
	cancel   func()
	watching sync.WaitGroup
	reloads  chan struct{}
	people   int // under registry.mu
	snapshot atomic.Pointer[Snapshot]
	changed  signal // of any kind, votes included
	departed signal

	mu           sync.Mutex
	stored       store.Room // as it was last read or written
	upToDate     bool       // the snapshot, and the fields below, are those of stored
	newScenarios bool       // the stored ballot has not been checked against this replica's scenarios
	state        state
	playback     playback
}

// Snapshot returns the latest.
func (r *Room) Snapshot() *Snapshot { return r.snapshot.Load() }

// Departed returns a channel that is closed when a student next loses their seat, or the class is deleted.
func (r *Room) Departed() <-chan struct{} { return r.departed.next() }

func (r *Room) requestReload() {
	select {
	case r.reloads <- struct{}{}:
	default: // one is waiting already
	}
}

func (r *Room) watch(changed <-chan struct{}) {
	var retry <-chan time.Time
	for {
		reload := false
		select {
		case <-r.ctx.Done():
			return
		case <-r.reloads:
			reload = true
		case <-changed:
		case <-retry:
		}
		err := r.refresh(reload)
		if err == nil {
			retry = nil
			continue
		}
		if retry == nil {
			_ = problem.Report(r.ctx, err) // once, however long it lasts
		}
		retry = time.After(retryAfter)
	}
}

// refresh reads the store again. With reload, it plays the run again even if that has not changed.
func (r *Room) refresh(reload bool) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	defer r.changed.send()
	if reload {
		r.upToDate, r.newScenarios = false, true
	}
	return r.load()
}

// load brings the room up to what the store has.
func (r *Room) load() error {
	stored, err := r.store.Rooms.Get(r.ctx, r.class)
	if errors.Is(err, store.ErrGone) || err == nil && stored.Departures != r.stored.Departures {
		r.departed.send()
	}
	if err != nil || r.upToDate && stored == r.stored {
		return err
	}
	r.upToDate, r.stored, r.state = false, stored, decode(stored)
	found, err := r.playback.restore(r.state.onShow())
	if err != nil {
		return err
	}
	var saveErr error
	if found {
		saveErr = r.repairBallot()
	}
	if err := r.draw(); err != nil {
		return err
	}
	r.upToDate = saveErr == nil
	return saveErr
}

// repairBallot stores which vote is open, if that changed with no move of the presenter's: the question
// was edited, or a student's run was deleted from in front of the lecture. The stored place stays
// as it is, so that undoing an edit brings all of it back.
func (r *Room) repairBallot() error {
	shown := r.state.onShow()
	newPoll := shown.namePoll(r.playback.question)
	ballot, choices := shown.openBallot(r.playback.question)
	differs := ballot != r.stored.Ballot || choices != r.stored.Choices
	// Otherwise two replicas with different files would overwrite each other's ballot for ever.
	mayOverwrite := r.newScenarios || r.stored.Choices == 0
	if newPoll || differs && mayOverwrite {
		if err := r.save(); err != nil {
			return err
		}
	}
	r.newScenarios = false
	return nil
}

// save stores the state as the version after the one that was read.
func (r *Room) save() error {
	next := r.stored
	next.Version++
	r.state.encode(&next)
	next.Ballot, next.Choices = r.state.onShow().openBallot(r.playback.question)
	if err := r.store.Rooms.Set(r.ctx, r.class, next); err != nil {
		return err
	}
	r.stored = next
	return nil
}

// change has move alter the room. Nobody sees the result until the store has it.
func (r *Room) change(move func() error) (err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	// Another window, or each student who leaves, can change the store between a read and a write.
	const tries = 4
	for range tries {
		if err = r.tryChange(move); !errors.Is(err, store.ErrStale) {
			break
		}
	}
	return err
}

func (r *Room) tryChange(move func() error) error {
	if !r.upToDate {
		if err := r.load(); err != nil {
			return err
		}
	}
	r.upToDate, r.playback.warning = false, ""
	if err := move(); err != nil {
		return err
	}
	r.playback.notePlace(r.state.onShow())
	if err := r.save(); err != nil {
		return err
	}
	err := r.draw()
	r.upToDate = err == nil
	return err
}
