package web

import (
	"context"
	"errors"
	"net/http"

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
	school := s.school(r)
	if len(school.Seats) > 0 {
		j.Name = school.Seats[0].Name
	}
	if j.Class != nil {
		if seat, seated := store.SeatIn(school.Seats, j.Class.ID); seated {
			j.Seat, j.Name = &seat, ""
		}
	}
	render(w, r, status, view.JoinPage(school, j))
}

func (s *server) join(w http.ResponseWriter, r *http.Request) (string, error) {
	j := view.Joining{Code: r.PostFormValue("code"), Name: r.PostFormValue("name"), Said: said(r)}
	if j.Err = s.takeSeat(w, r, &j); j.Err != nil {
		return "", refused{j.Err, view.JoinPage(s.school(r), j)}
	}
	return view.ClassPath(j.Class.ID, "room"), nil
}

// takeSeat gives the form its class once the code is known to be right.
func (s *server) takeSeat(w http.ResponseWriter, r *http.Request, j *view.Joining) (err error) {
	if !visitorOf(r).known {
		return errNoCookie
	}
	if j.Class, err = s.classWithCode(r, j.Code); err != nil {
		return err
	}
	name, err := cleanName("your name", j.Name)
	if err != nil {
		return err
	}
	browser, err := s.ownBrowser(w, r)
	if err != nil {
		return err
	}
	return s.store.Join(r.Context(), j.Class.ID, browser, name, j.Said)
}

func (s *server) leave(_ http.ResponseWriter, r *http.Request) (string, error) {
	seat := visitorOf(r).seat
	return "/course", s.store.RemoveMember(r.Context(), seat.Class, seat.Seat)
}

// seat returns a visitor's in a class, or errNotStudent.
func (s *server) seat(ctx context.Context, v visitor, class string) (store.Member, error) {
	seats, err := s.store.Seats(ctx, v.id())
	if seat, seated := store.SeatIn(seats, class); seated {
		return seat, nil
	}
	if err == nil {
		err = errNotStudent
	}
	return store.Member{}, err
}
