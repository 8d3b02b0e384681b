package web

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/a-h/templ"

	"github.com/acklab/acklab/lessons"
	"github.com/acklab/acklab/web/internal/gradebook"
	"github.com/acklab/acklab/web/internal/problem"
	"github.com/acklab/acklab/web/internal/store"
	"github.com/acklab/acklab/web/internal/view"
)

// books lists a class's assignments, without their students.
func (s *server) books(ctx context.Context, class string) (books []*gradebook.Book, err error) {
	assignments, err := s.store.Assignments(ctx, class)
	for _, a := range assignments {
		books = append(books, gradebook.Open(s.edition.Load().course, a))
	}
	return books, err
}

// assignment returns the one in a request's address, or else a new one that is due in a week.
func (s *server) assignment(r *http.Request) (store.Assignment, error) {
	if id := r.PathValue("assignment"); id != "" {
		return s.store.Assignment(r.Context(), r.PathValue("class"), id)
	}
	class, err := s.store.Class(r.Context(), r.PathValue("class"))
	return store.Assignment{Class: class.ID, Due: time.Now().AddDate(0, 0, 7).Truncate(time.Hour)}, err
}

func (s *server) draftPage(r *http.Request, school view.School) (templ.Component, error) {
	a, err := s.assignment(r)
	return view.DraftPage(school, view.Draft{Assignment: a}), err
}

func (s *server) saveAssignment(_ http.ResponseWriter, r *http.Request) (string, error) {
	a, err := s.assignment(r)
	if err != nil {
		return "", err
	}
	var id string
	if err = s.fillAssignment(&a, r); err == nil {
		id, err = s.store.SetAssignment(r.Context(), a)
	}
	if err != nil {
		return "", refused{err, view.DraftPage(s.school(r), view.Draft{Assignment: a, Err: err})}
	}
	return view.ClassPath(a.Class, "assignments", id), nil
}

// fillAssignment takes all that it can from a form, even if it returns an error.
func (s *server) fillAssignment(a *store.Assignment, r *http.Request) error {
	course, before := s.edition.Load().course, a.Lessons
	a.Title, a.Lessons = r.PostFormValue("title"), chosenLessons(course, before, r.PostForm)
	// The page's script adds due_at, which has the instructor's time zone.
	due, err := time.Parse(time.RFC3339, r.PostFormValue("due_at"))
	if err != nil {
		due, err = time.Parse("2006-01-02T15:04", r.PostFormValue("due"))
	}
	if err != nil {
		return problem.Invalid("give the date and the time when it is due, with a year of four digits")
	}
	a.Due = due
	title, err := cleanName("the title", a.Title)
	if err != nil {
		return err
	}
	for _, name := range a.Lessons {
		if course.Lesson(name) == nil && !slices.Contains(before, name) {
			return problem.Invalid("the course has no lesson called %q", name)
		}
	}
	if a.Title = title; len(a.Lessons) == 0 {
		return problem.Invalid("choose at least one lesson")
	}
	return nil
}

// chosenLessons returns the lessons that a form ticks. A lesson that did not load, perhaps for a typo, has no
// box to tick. If the assignment had it, it stays unless the form drops it by name, even if it has loaded since.
func chosenLessons(course *lessons.Course, before []string, form url.Values) []string {
	chosen := slices.Clone(form["lesson"])
	for _, name := range before {
		hadNoBox := course.Lesson(name) == nil || slices.Contains(form["missing"], name)
		if hadNoBox && !slices.Contains(form["drop"], name) && !slices.Contains(chosen, name) {
			chosen = append(chosen, name)
		}
	}
	return chosen
}

func (s *server) deleteAssignment(_ http.ResponseWriter, r *http.Request) (string, error) {
	class := r.PathValue("class")
	return view.ClassPath(class), s.store.DeleteAssignment(r.Context(), class, r.PathValue("assignment"))
}
