package web

import (
	"context"
	"errors"
	"net/http"
	"slices"

	"github.com/acklab/acklab/web/internal/problem"
	"github.com/acklab/acklab/web/internal/store"
	"github.com/acklab/acklab/web/internal/view"
)

var errWrongCode = problem.NotFound("there is no class with that code; look at the screen again, or ask whether joining is closed")

// classWithCode is the only way from a code to a class, since it slows those who guess.
func (s *server) classWithCode(r *http.Request, code string) (*store.Class, error) {
	var class store.Class
	err := visitorOf(r).pass.Guess(r.Context(), store.ErrGone, func() (err error) {
		class, err = s.store.ClassWithCode(r.Context(), cleanCode(code))
		return err
	})
	if errors.Is(err, store.ErrGone) {
		return nil, errWrongCode
	} else if err != nil {
		return nil, err
	}
	return &class, nil
}

func (s *server) joinPage(w http.ResponseWriter, r *http.Request) {
	j, status := view.Joining{Code: r.PathValue("code")}, http.StatusOK
	if j.Code != "" {
		j.Class, j.Err = s.classWithCode(r, j.Code)
	}
	if j.Err != nil {
		status = reported(r, j.Err)
	}
	seats, _ := s.store.Seats(r.Context(), visitorOf(r).id()) // without them, the form is blank
	for _, seat := range seats {
		if j.Name = seat.Name; j.Class != nil && seat.Class == j.Class.ID {
			http.Redirect(w, r, view.ClassPath(seat.Class, "room"), http.StatusSeeOther)
			return
		}
	}
	render(w, r, status, view.JoinPage(s.school(r), j))
}

func (s *server) join(_ http.ResponseWriter, r *http.Request) (string, error) {
	j := view.Joining{Code: r.PostFormValue("code"), Name: r.PostFormValue("name"), Err: errNoCookie}
	if visitorOf(r).known {
		j.Class, j.Err = s.classWithCode(r, j.Code)
	}
	var name string
	if j.Err == nil {
		name, j.Err = cleanName("your name", j.Name)
	}
	if j.Err == nil {
		j.Err = s.store.Join(r.Context(), j.Class.ID, visitorOf(r).id(), name)
	}
	if j.Err != nil {
		return "", refused{j.Err, view.JoinPage(s.school(r), j)}
	}
	return view.ClassPath(j.Class.ID, "room"), nil
}

func (s *server) leave(_ http.ResponseWriter, r *http.Request) (string, error) {
	seat := visitorOf(r).seat
	return "/course", s.store.RemoveMember(r.Context(), seat.Class, seat.Seat)
}

// seats lists a visitor's classes, with their assignments.
func (s *server) seats(ctx context.Context, v visitor) ([]view.Seat, error) {
	members, err := s.store.Seats(ctx, v.id())
	seats := make([]view.Seat, len(members))
	for i, m := range members {
		if seats[i].Member = m; err == nil {
			seats[i].Books, err = s.books(ctx, m.Class)
		}
	}
	return seats, err
}

// seat returns a visitor's in a class, or errNotStudent.
func (s *server) seat(ctx context.Context, v visitor, class string) (store.Member, error) {
	seats, err := s.store.Seats(ctx, v.id())
	if i := slices.IndexFunc(seats, func(m store.Member) bool { return m.Class == class }); i >= 0 {
		return seats[i], nil
	}
	if err == nil {
		err = errNotStudent
	}
	return store.Member{}, err
}
