package web

import (
	"context"
	"net/http"

	"github.com/acklab/acklab/web/internal/player"
	"github.com/acklab/acklab/web/internal/view"
)

// source is what a stage shows: a run, a live sandbox or a presentation.
type source interface {
	Do(player.Request) error
	Refresh() error
	// Changed is closed when there is something new that nobody here asked for.
	Changed() <-chan struct{}
	Close()
}

// show is a source, with what the server does for it.
type show struct {
	source
	page func() view.Page
	// Each of these is nil where it does not apply.
	keep  func(context.Context) error // records a graded exercise as progress, if a lesson has it
	offer func(context.Context) error // gives the run to the instructor of the class that it was forked from
	drop  func()                      // gives up the sandbox, which comes back by replay
}

func (s *show) do(ctx context.Context, req player.Request) error {
	if req.Op == "offer" && s.offer != nil {
		return s.offer(ctx)
	}
	err := s.Do(req)
	// The verdict is on the disk before the page has it.
	if err == nil && req.Op == "grade" && s.keep != nil {
		err = s.keep(ctx)
	}
	return err
}

// opener returns the show at a request's address.
type opener func(*http.Request) (*show, error)

// link reads the address of a run.
func (s *server) link(r *http.Request) (player.Link, error) {
	return s.edition.Load().link(r.PathValue("scenario"), r.PathValue("exercise"), r.URL.Query())
}

func (s *server) openRun(r *http.Request) (*show, error) {
	link, err := s.link(r)
	if err != nil {
		return nil, err
	}
	p, err := player.Open(r.Context(), s.Backend, link)
	if err != nil {
		return nil, err
	}
	site, who := s.edition.Load().site, visitorOf(r)
	return &show{
		source: p, drop: p.Close, keep: s.keeper(who, p.State, p.Taken),
		page:  func() view.Page { return view.Page{State: p.State(), Site: site} },
		offer: func(ctx context.Context) error { return s.offer(ctx, who, p.State()) },
	}, nil
}

func stagePage(open opener) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		show, err := open(r)
		if err != nil {
			fail(w, r, err)
			return
		}
		defer show.Close()
		render(w, r, http.StatusOK, view.Stage(show.page()))
	}
}
