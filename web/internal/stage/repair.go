package stage

import (
	"maps"
	"net/http"
	"slices"

	simstage "github.com/acklab/acklab/sim/stage"
	"github.com/acklab/acklab/web/internal/problem"
	"github.com/acklab/acklab/web/internal/request"
	"github.com/acklab/acklab/web/internal/stage/player"
)

// play opens a link. The bare address of an exercise that the visitor has passed opens on their own repair.
// A repair of theirs comes with its verdict, which counts as no new attempt.
func (h *Runs) play(r *http.Request, link player.Link) (p *player.Player, err error) {
	ctx, bare := r.Context(), r.URL.RawQuery == ""
	var repairs []player.Link
	if link.Exercise != nil && (bare || link.Actions != nil) {
		if repairs, err = h.Repairs(ctx, link); err != nil {
			_ = problem.Report(ctx, err) // a stage needs no database
		}
	}
	// A repair in the other language would undo the visitor's choice, if they have made one.
	suits := func(repair player.Link) bool {
		return repair.Workers.Language == link.Workers.Language || !link.Bilingual() || !request.ChoseLanguage(r)
	}
	if i := slices.IndexFunc(repairs, suits); bare && i >= 0 {
		p, _ = player.Open(ctx, h.Backend, repairs[i]) // the scenario may have changed, so that it no longer plays
	}
	if p == nil {
		if p, err = player.Open(ctx, h.Backend, link); err != nil {
			return nil, err
		}
	}
	if slices.ContainsFunc(repairs, func(repair player.Link) bool { return showsAllOf(p, repair.Actions) }) {
		_ = p.Do(player.Request{Op: "grade"}) // if it fails, the run is shown with no verdict
	}
	return p, nil
}

// showsAllOf reports whether a player stands where some actions, and no others, have led.
func showsAllOf(p *player.Player, actions []simstage.Action) bool {
	s := p.State()
	same := func(a, b simstage.Action) bool { return a.At == b.At && maps.Equal(a.Step, b.Step) }
	if s.Frame.Acting || len(s.Actions) != len(actions) || len(p.Taken()) != len(actions) {
		return false
	}
	// An action may name a later frame than the one after which it was taken.
	return slices.EqualFunc(s.Actions, actions, same) || slices.EqualFunc(p.Taken(), actions, same)
}
