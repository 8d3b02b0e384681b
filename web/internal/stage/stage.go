// Package stage answers the requests of the stage, the fault explorer and the live sandboxes.
//
// A stage shows a [Source]. [Page] draws it once, and [Updates] then keeps that page up to date over a socket.
// The templates are in stageui.
package stage

import (
	"context"
	"net/http"

	simstage "github.com/acklab/acklab/sim/stage"
	"github.com/acklab/acklab/web/internal/content"
	"github.com/acklab/acklab/web/internal/request"
	"github.com/acklab/acklab/web/internal/respond"
	"github.com/acklab/acklab/web/internal/stage/player"
	"github.com/acklab/acklab/web/internal/stage/stageui"
)

// Source is what a stage shows: a run, a live sandbox or a presentation. One goroutine uses it.
type Source interface {
	// Page returns what to draw.
	Page() stageui.Page
	// Do carries out a request of the page's.
	Do(player.Request) error
	// Refresh reads the source again, after a change or an outage.
	Refresh() error
	// Changed is closed when there is something new that this page did not ask for. It may be nil.
	Changed() <-chan struct{}
	// Idle says that the page has asked for nothing for a while, so what can be made again may be freed.
	Idle()
	Close()
}

// Opener returns the source at a request's address. The request's context outlasts the source.
type Opener func(*http.Request) (Source, error)

// AttemptKeeper records a graded exercise as progress of the context's visitor, if a lesson has that exercise.
// actions returns those that led to the state, or why they cannot be played again.
type AttemptKeeper func(ctx context.Context, graded player.State, actions func() ([]simstage.Action, error)) error

// Page answers with a source's stage. Where that would give an answer away, the bare address asks first.
func Page(open Opener) respond.Handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		source, err := open(r)
		if err != nil {
			return err
		}
		defer source.Close()
		if page := source.Page(); r.URL.RawQuery == "" && stageui.ShowsAnswer(page) {
			respond.Page(w, r, http.StatusOK, stageui.BeforeWatching(page.Catalogue, page.Scenario))
		} else {
			respond.Page(w, r, http.StatusOK, stageui.Stage(page))
		}
		return nil
	}
}

// Commands lists those that the console completes.
func Commands(http.ResponseWriter, *http.Request) (any, error) { return simstage.Commands(), nil }

// linkOf reads the address of a run.
func linkOf(r *http.Request, loaded *content.Snapshot) (player.Link, error) {
	return loaded.Link(r.PathValue("scenario"), r.PathValue("exercise"), r.URL.Query(), request.Language(r))
}
