package web

import (
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/a-h/templ"

	"github.com/acklab/acklab/lessons"
	"github.com/acklab/acklab/web/internal/gradebook"
	"github.com/acklab/acklab/web/internal/problem"
	"github.com/acklab/acklab/web/internal/progress"
	"github.com/acklab/acklab/web/internal/store"
	"github.com/acklab/acklab/web/internal/view"
)

// bookAt returns the page of a gradebook that a request's address names.
func (s *server) bookAt(r *http.Request) (gradebook.Page, error) {
	a, err := s.assignment(r)
	if err != nil {
		return gradebook.Page{}, err
	}
	b, err := s.marking.books.Read(r.Context(), s.edition.Load().course, a)
	if err != nil {
		return gradebook.Page{}, err
	}
	number, _ := strconv.Atoi(r.URL.Query().Get("page")) // anything else means the first
	return b.Page(r.URL.Query().Get("student"), number), nil
}

func (s *server) bookPage(r *http.Request, school view.School) (templ.Component, error) {
	page, err := s.bookAt(r)
	return view.BookPage(school, page), err
}

func (s *server) bookGrid(w http.ResponseWriter, r *http.Request) {
	var update view.BookUpdate
	page, err := s.bookAt(r)
	if err == nil {
		update, err = view.UpdateBook(r.Context(), page, r.URL.Query().Get("have"))
	}
	if err != nil {
		writeError(w, r, err)
		return
	}
	writeJSON(w, http.StatusOK, update)
}

func (s *server) exportGrades(w http.ResponseWriter, r *http.Request) {
	b, err := s.wholeBook(r)
	if err != nil {
		fail(w, r, err)
		return
	}
	attach(w, b.Title+".csv", "text/csv; charset=utf-8")
	_ = b.WriteCSV(w) // it fails only if the client has gone
}

// wholeBook returns a gradebook that is fit to be handed in: no lesson is missing, and no correction is still on its way.
func (s *server) wholeBook(r *http.Request) (*gradebook.Book, error) {
	a, err := s.assignment(r)
	if err != nil {
		return nil, err
	}
	course := s.edition.Load().course
	b := gradebook.Open(course, a)
	if len(b.Missing) > 0 {
		return nil, problem.New(http.StatusConflict, "these grades would lack the columns of “%s”, which the course does not have just now. "+
			"Mend its file, or take it out of the assignment", strings.Join(b.Missing, "” and “"))
	}
	for _, e := range b.Exercises {
		if e.Version.Own == "" {
			continue
		}
		if err := progress.Regrade(r.Context(), s.store, e); err != nil {
			return nil, err
		}
	}
	return s.marking.books.Read(r.Context(), course, a)
}

// workPage shows the attempt that the query names, or else the latest. It is graded again, for its replay.
func (s *server) workPage(r *http.Request, school view.School) (_ templ.Component, err error) {
	ctx, w := r.Context(), view.Work{Exercise: school.Course.Exercise(r.PathValue("exercise"))}
	if w.Exercise == nil {
		return nil, problem.NotFound("there is no exercise called %q", r.PathValue("exercise"))
	}
	if w.Member, err = s.store.Member(ctx, r.PathValue("class"), r.PathValue("seat")); err != nil {
		return nil, err
	}
	if w.Assignments, err = s.store.Assignments(ctx, w.Class); err != nil {
		return nil, err
	}
	if w.Attempts, err = s.store.Work(ctx, w.Class, []string{w.Seat}, []string{w.Exercise.ID}); err != nil {
		return nil, err
	}
	i := len(w.Attempts) - 1
	if digest := r.URL.Query().Get("attempt"); digest != "" {
		i = slices.IndexFunc(w.Attempts, func(a store.Work) bool { return a.Digest == digest })
	}
	if i < 0 {
		return nil, problem.NotFound("there is no such attempt by this student")
	}
	if w.Shown, err = s.store.Attempt(ctx, w.Class, w.Attempts[i]); err != nil {
		return nil, err
	}
	w.Digest = w.Attempts[i].Digest
	if err := json.Unmarshal([]byte(w.Shown.Answer), &w.Answer); err != nil {
		return nil, err
	}
	if w.Shown.Layout != "" && w.Shown.Layout != w.Exercise.Layout() {
		w.Answer, w.Err = lessons.Answer{}, problem.Invalid("the items have been reworded since, so this answer keeps its mark, and cannot be shown")
	} else if verdict, err := progress.Grade(ctx, w.Exercise, w.Answer); err != nil {
		w.Err = problem.Report(ctx, problem.Prefix("this answer cannot be graded now, so it keeps its mark", err))
	} else {
		w.Verdict = &verdict
	}
	return view.WorkPage(school, w), nil
}
