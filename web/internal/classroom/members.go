package classroom

import (
	"context"
	"errors"
	"net/http"

	"github.com/acklab/acklab/web/internal/classroom/classroomui"
	"github.com/acklab/acklab/web/internal/course"
	"github.com/acklab/acklab/web/internal/model"
	"github.com/acklab/acklab/web/internal/paths"
	"github.com/acklab/acklab/web/internal/problem"
	"github.com/acklab/acklab/web/internal/respond"
	"github.com/acklab/acklab/web/internal/store"
	"github.com/acklab/acklab/web/internal/visitor"
)

var errWrongCode = problem.NotFound("there is no class with that code; look at the screen again, or ask whether joining is closed")

// Members lets students join a class, and leave it.
type Members struct {
	Layout *course.Layout
	Store  *store.Store
	Auth   *visitor.Auth
}

// JoinPage asks for a name, and for the code unless the address has the right one.
func (h *Members) JoinPage(w http.ResponseWriter, r *http.Request) error {
	form := classroomui.JoinForm{Code: r.PathValue("code")}
	if form.Code != "" {
		form.Class, form.Err = h.classWithCode(r.Context(), form.Code)
	}
	page := h.Layout.Page(r)
	if len(page.Seats) > 0 {
		form.Name = page.Seats[0].Name
	}
	if form.Class != nil {
		if seat, seated := model.SeatIn(page.Seats, form.Class.ID); seated {
			form.Seat, form.Name = &seat, ""
		}
	}
	if form.Err != nil {
		return respond.PageError{Err: form.Err, Page: classroomui.JoinPage(page, form)}
	}
	respond.Page(w, r, http.StatusOK, classroomui.JoinPage(page, form))
	return nil
}

// Join gives a student a seat, and sends them to the presentation.
func (h *Members) Join(w http.ResponseWriter, r *http.Request) (next string, err error) {
	form := classroomui.JoinForm{Code: r.PostFormValue("code"), Name: r.PostFormValue("name"), Said: visitor.Identity(r)}
	if form.Err = h.takeSeat(w, r, &form); form.Err != nil {
		return "", respond.PageError{Err: form.Err, Page: classroomui.JoinPage(h.Layout.Page(r), form)}
	}
	return paths.Class(form.Class.ID, "room"), nil
}

// takeSeat gives the form its class once the code is known to be right.
func (h *Members) takeSeat(w http.ResponseWriter, r *http.Request, form *classroomui.JoinForm) (err error) {
	if !visitor.Of(r.Context()).HasCookie {
		return visitor.ErrNoCookie
	}
	if form.Class, err = h.classWithCode(r.Context(), form.Code); err != nil {
		return err
	}
	name, err := cleanName("your name", form.Name)
	if err != nil {
		return err
	}
	browser, err := h.Auth.OwnBrowser(w, r)
	if err != nil {
		return err
	}
	return h.Store.Members.Join(r.Context(), form.Class.ID, browser, name, form.Said)
}

// classWithCode is the only way from a code to a class, since it slows those who guess.
func (h *Members) classWithCode(ctx context.Context, code string) (*model.Class, error) {
	var class model.Class
	err := visitor.Of(ctx).Pass.Guess(ctx, store.ErrGone, func() (err error) {
		class, err = h.Store.Classes.WithCode(ctx, cleanCode(code))
		return err
	})
	switch {
	case errors.Is(err, store.ErrGone):
		return nil, errWrongCode
	case err != nil:
		return nil, err
	}
	return &class, nil
}

// Leave gives up a student's own seat.
func (h *Members) Leave(_ http.ResponseWriter, r *http.Request) (next string, err error) {
	seat := visitor.Of(r.Context()).Seat
	return "/course", h.Store.Members.Remove(r.Context(), seat.Class, seat.Seat)
}
