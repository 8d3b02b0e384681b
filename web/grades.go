package web

import (
	"encoding/json"
	"errors"
	"net/http"
	"slices"

	"github.com/a-h/templ"

	"github.com/acklab/acklab/web/internal/gradebook"
	"github.com/acklab/acklab/web/internal/player"
	"github.com/acklab/acklab/web/internal/problem"
	"github.com/acklab/acklab/web/internal/store"
	"github.com/acklab/acklab/web/internal/view"
)

// book returns the gradebook at a request's address.
func (s *server) book(r *http.Request) (*gradebook.Book, error) {
	a, err := s.assignment(r)
	if err != nil {
		return nil, err
	}
	b := gradebook.Open(s.edition.Load().course, a)
	members, err := s.store.Members(r.Context(), a.Class)
	work, workErr := s.store.ClassWork(r.Context(), a.Class, b.IDs())
	b.Fill(members, work)
	return b, errors.Join(err, workErr)
}

func (s *server) bookPage(r *http.Request, school view.School) (templ.Component, error) {
	b, err := s.book(r)
	return view.BookPage(school, b), err
}

func (s *server) bookGrid(w http.ResponseWriter, r *http.Request) {
	var regions map[string]string
	b, err := s.book(r)
	if err == nil {
		regions, err = view.BookRegions(r.Context(), b)
	}
	if err != nil {
		writeError(w, r, err)
		return
	}
	writeJSON(w, http.StatusOK, map[string]any{"regions": regions})
}

func (s *server) exportGrades(w http.ResponseWriter, r *http.Request) {
	b, err := s.book(r)
	if err != nil {
		fail(w, r, err)
		return
	}
	attach(w, b.Title+".csv", "text/csv; charset=utf-8")
	_ = b.WriteCSV(w) // it fails only if the client has gone
}

// workPage shows the attempt that the query names, or else the latest. It is graded again, for its replay.
func (s *server) workPage(r *http.Request, school view.School) (_ templ.Component, err error) {
	w := view.Work{Exercise: school.Course.Exercise(r.PathValue("exercise"))}
	if w.Exercise == nil {
		return nil, problem.NotFound("there is no exercise called %q", r.PathValue("exercise"))
	}
	if w.Member, err = s.store.Member(r.Context(), r.PathValue("class"), r.PathValue("seat")); err != nil {
		return nil, err
	}
	if w.Attempts, err = s.store.StudentWork(r.Context(), w.Class, w.Seat, w.Exercise.ID); err != nil {
		return nil, err
	}
	i := len(w.Attempts) - 1
	if digest := r.URL.Query().Get("attempt"); digest != "" {
		i = slices.IndexFunc(w.Attempts, func(a store.Work) bool { return a.Digest == digest })
	}
	if i < 0 {
		return nil, problem.NotFound("there is no such attempt by this student")
	}
	w.Shown = w.Attempts[i]
	if err := json.Unmarshal([]byte(w.Shown.Answer), &w.Answer); err != nil {
		return nil, err
	}
	if verdict, err := w.Exercise.Grade(r.Context(), w.Answer); err != nil {
		w.Err = problem.Prefix("this answer cannot be graded now", player.Problem(err))
	} else {
		w.Verdict = &verdict
	}
	return view.WorkPage(school, w), nil
}
