package classroom

import (
	"net/http"

	"github.com/a-h/templ"

	"github.com/acklab/acklab/web/internal/classroom/classroomui"
	"github.com/acklab/acklab/web/internal/classroom/gradebook"
	"github.com/acklab/acklab/web/internal/course"
	"github.com/acklab/acklab/web/internal/course/courseui"
	"github.com/acklab/acklab/web/internal/course/progress"
	"github.com/acklab/acklab/web/internal/paths"
	"github.com/acklab/acklab/web/internal/request"
	"github.com/acklab/acklab/web/internal/respond"
	"github.com/acklab/acklab/web/internal/store"
	"github.com/acklab/acklab/web/internal/visitor"
)

// Classes answers the instructor's pages of classes and their students.
type Classes struct {
	Layout *course.Layout
	Store  *store.Store
	Auth   *visitor.Auth
	Origin request.Origin
}

// List shows every class, and the form for a new one.
func (h *Classes) List(r *http.Request, page courseui.Page) (templ.Component, error) {
	classes, err := h.Store.Classes.List(r.Context())
	return classroomui.ClassesPage(page, classes, "", nil), err
}

// Create makes a class that is open to be joined.
func (h *Classes) Create(_ http.ResponseWriter, r *http.Request) (next string, err error) {
	var id string
	name, err := cleanName("the class's name", r.PostFormValue("name"))
	if err == nil {
		id, err = h.Store.Classes.Create(r.Context(), name, newCode())
	}
	if err != nil {
		classes, _ := h.Store.Classes.List(r.Context()) // the page has an error to show already
		return "", respond.PageError{Err: err, Page: classroomui.ClassesPage(h.Layout.Page(r), classes, r.PostFormValue("name"), err)}
	}
	return paths.Class(id), nil
}

// Page shows a class's invitation, students and assignments.
func (h *Classes) Page(r *http.Request, page courseui.Page) (templ.Component, error) {
	class, err := h.Store.Classes.Get(r.Context(), r.PathValue("class"))
	if err != nil {
		return nil, err
	}
	roster, err := h.Store.Gradebook.Roster(r.Context(), class.ID)
	if err != nil {
		return nil, err
	}
	assignments, err := h.Store.Assignments.List(r.Context(), class.ID)
	if err != nil {
		return nil, err
	}
	shown := classroomui.Class{Invitation: classroomui.Invitation{Class: class, Origin: h.Origin.For(r)}, Members: gradebook.ByName(roster)}
	for _, a := range assignments {
		shown.Homework = append(shown.Homework, progress.NewHomework(page.Course, a))
	}
	return classroomui.ClassPage(page, shown), nil
}

// SetCode gives a class a new join code, or closes it to newcomers.
func (h *Classes) SetCode(_ http.ResponseWriter, r *http.Request) (next string, err error) {
	class, code := r.PathValue("class"), newCode()
	if r.PostFormValue("joining") == "closed" {
		code = ""
	}
	return paths.Class(class), h.Store.Classes.SetCode(r.Context(), class, code)
}

// Delete leaves the students' progress as it is.
func (h *Classes) Delete(_ http.ResponseWriter, r *http.Request) (next string, err error) {
	return "/classes", h.Store.Classes.Delete(r.Context(), r.PathValue("class"))
}

// RemoveStudent takes one out of the class.
func (h *Classes) RemoveStudent(_ http.ResponseWriter, r *http.Request) (next string, err error) {
	class := r.PathValue("class")
	return paths.Class(class), h.Store.Members.Remove(r.Context(), class, r.PathValue("seat"))
}

// NewRecoveryLink is for a student who has lost their browser and their link.
func (h *Classes) NewRecoveryLink(r *http.Request, page courseui.Page) (templ.Component, error) {
	member, err := h.Store.Members.Get(r.Context(), r.PathValue("class"), r.PathValue("seat"))
	if err != nil {
		return nil, err
	}
	secret, err := h.Store.Students.NewLink(r.Context(), member.Class, member.Seat)
	return classroomui.NewLinkPage(page, member, h.Auth.RecoveryLink(r, secret)), err
}
