// Package classroom answers the requests of a class: joining it, its presentation, its assignments and their gradebooks.
//
// Its handlers do not ask who the visitor is to the class, since web/routes.go has let in
// only those who may use each. The templates are in classroomui.
package classroom

import (
	"errors"
	"net/http"

	"github.com/acklab/acklab/web/internal/problem"
	"github.com/acklab/acklab/web/internal/visitor"
)

// Instructor lets a browser become the instructor's, and stop being it.
type Instructor struct{ Auth *visitor.Auth }

// SignIn answers the instructor's link. It leaves that address at once, so that its secret is not on the projector.
func (h *Instructor) SignIn(w http.ResponseWriter, r *http.Request) error {
	switch err := h.Auth.SignIn(w, r, r.PathValue("secret")); {
	case errors.Is(err, visitor.ErrNotInstructor):
		return problem.Forbidden(`this is not the instructor's link: it may have been cut short, or replaced. "acklab instructor-link" prints a new one`)
	case err != nil:
		return err
	}
	w.Header().Set("Cache-Control", "no-store")
	http.Redirect(w, r, "/classes", http.StatusSeeOther)
	return nil
}

// SignOut leaves the browser's own progress as it is.
func (h *Instructor) SignOut(w http.ResponseWriter, _ *http.Request) (next string, err error) {
	h.Auth.SignOut(w)
	return "/course", nil
}
