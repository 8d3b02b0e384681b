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
	room, err := s.hall.Enter(r.PathValue("class"))
	if err != nil {
		return "", err
	}
	defer room.Leave()
	link, err := s.resolve(r.PostFormValue("address"))
	switch seat := r.PostFormValue("seat"); {
	case err != nil:
	case seat != "" || link.Class != "": // only a student's fork has a class in its link
		err = room.PresentStudent(link, seat, r.PostFormValue("named") != "")
	default:
		err = room.Present(link)
	}
	if err != nil && !fromScript(r) {
		return "", s.refuseOnStage(r, err)
	}
	return view.ClassPath(r.PathValue("class"), "present"), err
}

// refuseOnStage shows why a run was not presented over the presentation, since the page may be on the projector.
func (s *server) refuseOnStage(r *http.Request, why error) error {
	show, err := s.openLectern(r)
	if err != nil {
		return why
	}
	defer show.Close()
	page := show.page()
	page.Room.Desk.Refusal, page.Room.Desk.Given = problem.Of(why).Message, r.PostFormValue("address")
	return refused{why, view.Stage(page)}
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
