package room

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/acklab/acklab/sim/stage"
	"github.com/acklab/acklab/web/internal/player"
	"github.com/acklab/acklab/web/internal/problem"
	"github.com/acklab/acklab/web/internal/store"
	"github.com/acklab/acklab/web/internal/view"
)

// retryAfter is how soon a room that could not be read or drawn is tried again.
const retryAfter = time.Second

// Room is one class's presentation on this replica. It is safe for concurrent use.
type Room struct {
	hall     *Hall
	store    *store.Store
	class    string
	ctx      context.Context
	cancel   func()
	watching sync.WaitGroup
	reloads  chan struct{}
	people   int // under hall.mu
	scene    atomic.Pointer[Scene]
	changed  signal // of any kind, votes included
	departed signal

	mu           sync.Mutex
	kept         store.Room // as it was last read or written
	upToDate     bool       // the scene, and the fields below, are those of kept
	newScenarios bool       // the stored ballot has not been checked against this replica's scenarios
	state        state
	player       *player.Player
	question     *stage.Question // whose poll is on show, or nil
	asked        int             // the frame that asks it
	warning      string          // for the presenter: what of the stored run no longer plays
}

// Scene returns the latest.
func (r *Room) Scene() *Scene { return r.scene.Load() }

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
	kept, err := r.store.Room(r.ctx, r.class)
	if errors.Is(err, store.ErrGone) || err == nil && kept.Departures != r.kept.Departures {
		r.departed.send()
	}
	if err != nil || r.upToDate && kept == r.kept {
		return err
	}
	r.upToDate, r.kept, r.state = false, kept, decode(kept)
	found, err := r.restore()
	if err != nil {
		return err
	}
	var saveErr error
	if found {
		saveErr = r.mendBallot()
	}
	if err := r.draw(); err != nil {
		return err
	}
	r.upToDate = saveErr == nil
	return saveErr
}

// mendBallot stores which vote is open, if that changed with no move of the presenter's: the question
// was edited, or a student's run was deleted from in front of the lecture. The stored place stays
// as it is, so that undoing an edit brings all of it back.
func (r *Room) mendBallot() error {
	shown := r.state.onShow()
	newPoll := shown.namePoll(r.question)
	ballot, choices := shown.openBallot(r.question)
	differs := ballot != r.kept.Ballot || choices != r.kept.Choices
	// Otherwise two replicas with different files would overwrite each other's ballot for ever.
	mayOverwrite := r.newScenarios || r.kept.Choices == 0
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
	next := r.kept
	next.Version++
	r.state.encode(&next)
	next.Ballot, next.Choices = r.state.onShow().openBallot(r.question)
	if err := r.store.SetRoom(r.ctx, r.class, next); err != nil {
		return err
	}
	r.kept = next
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
	r.upToDate, r.warning = false, ""
	if err := move(); err != nil {
		return err
	}
	r.notePlace()
	if err := r.save(); err != nil {
		return err
	}
	err := r.draw()
	r.upToDate = err == nil
	return err
}

// notePlace writes where the player stands into the state.
func (r *Room) notePlace() {
	at, shown := r.player.State(), r.state.onShow()
	shown.Run, shown.View, shown.Question, shown.Asked = view.Address(at), at.View, "", 0
	if r.question != nil {
		shown.Question, shown.Asked = r.question.ID, r.asked
		shown.namePoll(r.question)
	}
}
