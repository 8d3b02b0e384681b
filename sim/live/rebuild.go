package live

import (
	"context"
	"errors"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/internal/engine/journal"
	"github.com/acklab/acklab/sim/share"
	"github.com/acklab/acklab/sim/stage"
	"github.com/acklab/acklab/sim/words/reason"
)

// ErrLost is wrapped by the error of a [Playground] that has given up its store, and cannot be brought back as it was.
var ErrLost error = reason.Lost

func lost(why error) error { return reason.LostBecause.With("lost", ErrLost, "why", why.Error()) }

// begin makes the sandbox's first run.
func (s *Playground) begin() error {
	r, err := s.origin(&s.journal.recording)
	if err != nil {
		return err
	}
	if r.Player.Meter.Charge(); r.Player.World.Err() != nil {
		return r.Player.Finish()
	}
	s.journal.commit(r)
	s.adopt(r)
	return nil
}

// rebuild gives a broken sandbox a new run in the state that the last one had.
func (s *Playground) rebuild() error {
	if errors.Is(s.broken, reason.Closed) || errors.Is(s.broken, ErrLost) {
		return s.broken
	}
	r, err := s.journal.replay(s.ctx, s.origin, s.lastSize)
	if errors.Is(err, ErrLost) {
		s.broken = err
		s.journal.discard(err)
	}
	if err != nil {
		return err
	}
	s.adopt(r)
	// Those that were connected have been hung up on.
	for _, a := range r.Player.World.Actors.All() {
		if a.Client.Peer() != nil {
			s.apply(journal.Entry{Kind: journal.Disconnect, Actor: a.Name})
		}
	}
	return nil
}

// replay plays the journal on an empty store, and checks each reply against the first time.
// size is the memory that the run took then.
func (j *record) replay(ctx context.Context, origin origin, size int64) (*stage.Unscripted, error) {
	if j.recording.Discarded() {
		j.discard(errJournalFull)
	}
	if j.discarded != nil {
		return nil, lost(j.discarded)
	}
	// A page asks each second, and a replay that runs out of memory half way is costly.
	probe := share.Open(ctx, nil)
	room := probe.Restore(size)
	if probe.Close(); !room {
		return nil, share.ErrNoMemory
	}
	j.recording.Rewind()
	r, err := origin(&j.recording)
	if err != nil {
		return nil, lostUnlessPassing(err)
	}
	for _, e := range j.entries {
		if r.Player.World.Err() == nil {
			perform(e.Entry, r)
		}
	}
	if r.Player.World.Err() != nil {
		return nil, lostUnlessPassing(r.Player.Finish())
	}
	if !j.recording.Resume() || r.Player.World.Now() != j.clock {
		_ = r.Player.Close() // what an outage leaves behind is swept when its lease ends
		return nil, lost(reason.ReplayDiffers)
	}
	return r, nil
}

// lostUnlessPassing is the error of a replay that failed. Only one that may work later is tried again.
func lostUnlessPassing(err error) error {
	if errors.Is(err, sim.ErrUnavailable) || errors.Is(err, sim.ErrBusy) {
		return err
	}
	return lost(reason.ReplayFailed.With("why", err))
}

// adopt makes r the sandbox's run.
func (s *Playground) adopt(r *stage.Unscripted) {
	s.run, s.broken = r, nil
	if !s.pace.makesUpTime(r.Player.World) {
		s.pace.forgetLostTime()
	}
	r.Player.Meter.AfterEviction(func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.run == r {
			s.fail(share.ErrNoMemory)
		}
	})
}
