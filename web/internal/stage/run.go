package stage

import (
	"context"
	"maps"
	"net/http"
	"slices"

	"github.com/acklab/acklab/sim"
	simstage "github.com/acklab/acklab/sim/stage"
	"github.com/acklab/acklab/web/internal/content"
	"github.com/acklab/acklab/web/internal/problem"
	"github.com/acklab/acklab/web/internal/stage/player"
	"github.com/acklab/acklab/web/internal/stage/stageui"
)

// Runs opens the run that an address holds, for one visitor to step through.
type Runs struct {
	Content     *content.Current
	Backend     *sim.Backend
	KeepAttempt AttemptKeeper
	// Repair returns the actions with which the context's visitor last passed a link's exercise, or nil.
	Repair func(context.Context, player.Link) ([]simstage.Action, error)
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
	// An exercise's bare address opens on the visitor's own repair, if there is one.
	bare := r.URL.RawQuery == ""
	var repair []simstage.Action
	if link.Exercise != nil && (bare || link.Actions != nil) {
		if repair, err = h.Repair(r.Context(), link); err != nil {
			_ = problem.Report(r.Context(), err) // a stage needs no database
		}
	}
	var p *player.Player
	if bare && repair != nil {
		repaired := link
		repaired.Actions, repaired.Frame = repair, player.LastFrame
		p, _ = player.Open(r.Context(), h.Backend, repaired) // the scenario may have changed, so that it no longer plays
	}
	if p == nil {
		if p, err = player.Open(r.Context(), h.Backend, link); err != nil {
			return nil, err
		}
	}
	if repair != nil && showsAllOf(p, repair) {
		_ = p.Do(player.Request{Op: "grade"}) // if it fails, the run is shown with no verdict
	}
	return &runSource{Player: p, ctx: r.Context(), runs: h, catalogue: loaded.Catalogue}, nil
}

// showsAllOf reports whether a player stands where some actions, and no others, have led.
func showsAllOf(p *player.Player, actions []simstage.Action) bool {
	s := p.State()
	same := func(a, b simstage.Action) bool { return a.At == b.At && maps.Equal(a.Step, b.Step) }
	return !s.Frame.Acting && len(p.Taken()) == len(actions) && slices.EqualFunc(s.Actions, actions, same)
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
