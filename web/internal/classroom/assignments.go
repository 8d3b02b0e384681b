package classroom

import (
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/a-h/templ"

	"github.com/acklab/acklab/lessons"
	"github.com/acklab/acklab/web/internal/classroom/classroomui"
	"github.com/acklab/acklab/web/internal/content"
	"github.com/acklab/acklab/web/internal/course"
	"github.com/acklab/acklab/web/internal/course/courseui"
	"github.com/acklab/acklab/web/internal/model"
	"github.com/acklab/acklab/web/internal/paths"
	"github.com/acklab/acklab/web/internal/problem"
	"github.com/acklab/acklab/web/internal/respond"
	"github.com/acklab/acklab/web/internal/store"
)

// Assignments lets the instructor set, change and delete them.
type Assignments struct {
	Layout  *course.Layout
	Content *content.Current
	Store   *store.Store
}

// Form shows the assignment in the address, or a new one.
func (h *Assignments) Form(r *http.Request, page courseui.Page) (templ.Component, error) {
	a, err := h.existingOrNew(r)
	return classroomui.AssignmentPage(page, classroomui.AssignmentForm{Assignment: a}), err
}

// Save keeps what the form has, and goes on to the gradebook.
func (h *Assignments) Save(_ http.ResponseWriter, r *http.Request) (next string, err error) {
	a, err := h.existingOrNew(r)
	if err != nil {
		return "", err
	}
	var id string
	if err = fillAssignment(&a, h.Content.Load().Course, r.PostForm); err == nil {
		id, err = h.Store.Assignments.Save(r.Context(), a)
	}
	if err != nil {
		again := classroomui.AssignmentPage(h.Layout.Page(r), classroomui.AssignmentForm{Assignment: a, Err: err})
		return "", respond.PageError{Err: err, Page: again}
	}
	return paths.Class(a.Class, "assignments", id), nil
}

// Delete leaves the students' work as it is.
func (h *Assignments) Delete(_ http.ResponseWriter, r *http.Request) (next string, err error) {
	class := r.PathValue("class")
	return paths.Class(class), h.Store.Assignments.Delete(r.Context(), class, r.PathValue("assignment"))
}

// existingOrNew returns the assignment in a request's address, or else a new one that is due in a week.
func (h *Assignments) existingOrNew(r *http.Request) (model.Assignment, error) {
	if id := r.PathValue("assignment"); id != "" {
		return h.Store.Assignments.Get(r.Context(), r.PathValue("class"), id)
	}
	class, err := h.Store.Classes.Get(r.Context(), r.PathValue("class"))
	return model.Assignment{Class: class.ID, Due: time.Now().AddDate(0, 0, 7).Truncate(time.Hour)}, err
}

// fillAssignment takes all that it can from a form, even if it returns an error.
func fillAssignment(a *model.Assignment, taught *lessons.Course, form url.Values) error {
	before := a.Lessons
	a.Title, a.Lessons = form.Get("title"), chosenLessons(taught, before, form)
	// The page's script adds due_at, which has the instructor's time zone.
	due, err := time.Parse(time.RFC3339, form.Get("due_at"))
	if err != nil {
		due, err = time.Parse("2006-01-02T15:04", form.Get("due"))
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
		if taught.Lesson(name) == nil && !slices.Contains(before, name) {
			return problem.Invalid("the course has no lesson called %q", name)
		}
	}
	a.Title = title
	if len(a.Lessons) == 0 {
		return problem.Invalid("choose at least one lesson")
	}
	return nil
}

// chosenLessons returns the lessons that a form ticks. A lesson that did not load, perhaps for a typo, has no
// box to tick. If the assignment had it, it stays unless the form drops it by name, even if it has loaded since.
func chosenLessons(taught *lessons.Course, before []string, form url.Values) []string {
	chosen := slices.Clone(form["lesson"])
	for _, name := range before {
		hadNoBox := taught.Lesson(name) == nil || slices.Contains(form["missing"], name)
		if hadNoBox && !slices.Contains(form["drop"], name) && !slices.Contains(chosen, name) {
			chosen = append(chosen, name)
		}
	}
	return chosen
}
