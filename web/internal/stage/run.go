package stage

import (
	"context"
	"net/http"

	"github.com/acklab/acklab/sim"
	simstage "github.com/acklab/acklab/sim/stage"
	"github.com/acklab/acklab/web/internal/content"
	"github.com/acklab/acklab/web/internal/stage/player"
	"github.com/acklab/acklab/web/internal/stage/stageui"
)

// Runs opens the run that an address holds, for one visitor to step through.
type Runs struct {
	Content     *content.Current
	Backend     *sim.Backend
	KeepAttempt AttemptKeeper
	// Repairs returns the runs with which the context's visitor has passed a link's exercise, the newest first.
	Repairs func(context.Context, player.Link) ([]player.Link, error)
	// Offer gives a run of the context's visitor to the instructor of the class that it was forked from.
	Offer func(context.Context, player.State) error
}

// Open is an [Opener].
func (h *Runs) Open(r *http.Request) (Source, error) {
	loaded := h.Content.Load()
	link, err := linkOf(r, loaded)
	if err != nil {
		return nil, err
	}
	p, err := h.play(r, link)
	if err != nil {
		return nil, err
	}
	return &runSource{Player: p, ctx: r.Context(), runs: h, catalogue: loaded.Catalogue}, nil
}

type runSource struct {
	*player.Player
	ctx       context.Context
	runs      *Runs
	catalogue *stageui.Catalogue
}

func (s *runSource) Page() stageui.Page {
	state := s.State()
	if state.Exercise != nil && len(state.Query) == 0 {
		state.Query.Set("at", "0") // the bare address may lead to a repair
	}
	return stageui.Page{State: state, Catalogue: s.catalogue}
}

func (s *runSource) Do(req player.Request) error {
	if req.Op == "offer" {
		return s.runs.Offer(s.ctx, *s.State())
	}
	if err := s.Player.Do(req); err != nil || req.Op != "grade" {
		return err
	}
	// The verdict is on the disk before the page has it.
	return s.runs.KeepAttempt(s.ctx, *s.State(), func() ([]simstage.Action, error) { return s.Taken(), nil })
}

// Changed is nil, since nothing happens in a run that was not asked for.
func (s *runSource) Changed() <-chan struct{} { return nil }

// Idle gives up the sandbox. The next request replays the run.
func (s *runSource) Idle() { s.Close() }
