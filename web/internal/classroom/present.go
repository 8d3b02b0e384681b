package classroom

import (
	"net/http"

	"github.com/acklab/acklab/web/internal/classroom/room"
	"github.com/acklab/acklab/web/internal/content"
	"github.com/acklab/acklab/web/internal/paths"
	"github.com/acklab/acklab/web/internal/request"
	"github.com/acklab/acklab/web/internal/respond"
	"github.com/acklab/acklab/web/internal/stage"
	"github.com/acklab/acklab/web/internal/stage/stageui"
	"github.com/acklab/acklab/web/internal/visitor"
)

// Presenting answers the instructor's side of a presentation.
type Presenting struct {
	Rooms   *room.Registry
	Content *content.Current
	Auth    *visitor.Auth
	Origin  request.Origin
}

// Open is the [stage.Opener] of the instructor's stage.
func (h *Presenting) Open(r *http.Request) (stage.Source, error) {
	presenter, err := h.presenter(r)
	if err != nil {
		return nil, err
	}
	return presenter, nil
}

func (h *Presenting) presenter(r *http.Request) (*room.Presenter, error) {
	entered, err := h.Rooms.Enter(r.PathValue("class"))
	if err != nil {
		return nil, err
	}
	return room.NewPresenter(entered, h.Origin.For(r), func() error { return h.Auth.CheckInstructor(r) })
}

// Present puts a run on the projector, and on every student's page.
func (h *Presenting) Present(_ http.ResponseWriter, r *http.Request) (next string, err error) {
	entered, err := h.Rooms.Enter(r.PathValue("class"))
	if err != nil {
		return "", err
	}
	defer entered.Leave()
	link, err := h.Content.Load().Resolve(r.PostFormValue("address"), request.Language(r))
	switch seat := r.PostFormValue("seat"); {
	case err != nil:
	case seat != "" || link.Class != "": // only a student's fork has a class in its link
		err = entered.PresentStudent(link, seat, r.PostFormValue("named") != "")
	default:
		err = entered.Present(link)
	}
	if err != nil && !request.FromScript(r) {
		return "", h.refuseOnStage(r, err)
	}
	return paths.Class(r.PathValue("class"), "present"), err
}

// refuseOnStage shows why a run was not presented over the presentation, since the page may be on the projector.
func (h *Presenting) refuseOnStage(r *http.Request, why error) error {
	presenter, err := h.presenter(r)
	if err != nil {
		return why
	}
	defer presenter.Close()
	presenter.Refuse(r.PostFormValue("address"), why)
	return respond.PageError{Err: why, Page: stageui.Stage(presenter.Page())}
}
