package web

import (
	"context"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/acklab/acklab/web/internal/player"
	"github.com/acklab/acklab/web/internal/problem"
	"github.com/acklab/acklab/web/internal/view"
)

var runPath = regexp.MustCompile(`^/scenarios/([^/]+)(?:/exercises/([^/]+))?$`)

// resolve reads the address of a run, on any host. For "" it gives the first scenario.
func (s *server) resolve(address string) (player.Link, error) {
	e := s.edition.Load()
	if address == "" {
		return player.Link{Scenario: e.site.Scenarios[0]}, nil
	}
	if u, err := url.Parse(strings.TrimSpace(address)); err == nil {
		if names := runPath.FindStringSubmatch(u.Path); names != nil {
			return e.link(names[1], names[2], u.Query())
		}
	}
	return player.Link{}, problem.Invalid("that is not a link to a run; the Share button of a scenario's stage copies one")
}

func (s *server) openLectern(r *http.Request) (*show, error) {
	room, err := s.hall.Enter(r.PathValue("class"))
	if err != nil {
		return nil, err
	}
	lectern, err := room.Lectern(s.origin(r), func() error { return s.checkInstructor(r) })
	if err != nil {
		return nil, err
	}
	return &show{source: lectern, page: func() view.Page {
		page := lectern.Page()
		page.Site = s.edition.Load().site
		return page
	}}, nil
}

// present puts a run on the projector, and on every student's page.
func (s *server) present(_ http.ResponseWriter, r *http.Request) (string, error) {
	link, err := s.resolve(r.PostFormValue("address"))
	if err != nil {
		return "", err
	}
	room, err := s.hall.Enter(r.PathValue("class"))
	if err != nil {
		return "", err
	}
	defer room.Leave()
	return view.ClassPath(r.PathValue("class"), "present"), room.Present(link, r.PostFormValue("whose"))
}

// offer lets an instructor present a run that a student forked.
func (s *server) offer(ctx context.Context, who visitor, run player.State) error {
	class := run.Class
	if class == "" {
		return problem.Invalid("this run was not forked from a class's presentation")
	}
	run.Query.Del("class")
	return s.store.Offer(ctx, class, who.id(), view.Address(run))
}
