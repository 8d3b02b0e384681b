package course

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/a-h/templ"

	"github.com/acklab/acklab/web/internal/content"
	"github.com/acklab/acklab/web/internal/course/courseui"
	"github.com/acklab/acklab/web/internal/course/progress"
	"github.com/acklab/acklab/web/internal/problem"
	"github.com/acklab/acklab/web/internal/respond"
	"github.com/acklab/acklab/web/internal/store"
	"github.com/acklab/acklab/web/internal/visitor"
)

// Progress lets a student carry their progress to another browser or server, leave it, or delete it.
type Progress struct {
	Layout  *Layout
	Content *content.Current
	Store   *store.Store
	Auth    *visitor.Auth

	imports importQueue
}

// Page has the recovery link, and the forms.
func (h *Progress) Page(r *http.Request, page courseui.Page) (templ.Component, error) {
	return h.draw(r, page, courseui.Transfer{Done: r.URL.Query().Get("done")}), nil
}

// draw adds the recovery link to the page, which is shown even if the database fails.
func (h *Progress) draw(r *http.Request, page courseui.Page, transfer courseui.Transfer) templ.Component {
	switch secret, err := h.Store.Students.Link(r.Context(), visitor.Of(r.Context()).Browser); {
	case err != nil:
		page.Warning = problem.Report(r.Context(), problem.Prefix("your recovery link cannot be shown", err)).Message
	case secret != "":
		transfer.RecoveryLink = h.Auth.RecoveryLink(r, secret)
	}
	return courseui.ProgressPage(page, transfer)
}

// Export answers with all of a student's progress, as a file.
func (h *Progress) Export(w http.ResponseWriter, r *http.Request) error {
	all, err := h.Store.Progress.All(r.Context(), visitor.Of(r.Context()).Browser)
	if err != nil {
		return err
	}
	respond.Attachment(w, "acklab-progress.json", "application/json")
	_ = progress.Export(w, all) // it fails only if the client has gone
	return nil
}

// RecoveryPage shows whose progress a recovery link leads to.
func (h *Progress) RecoveryPage(r *http.Request, page courseui.Page) (templ.Component, error) {
	theirs, attached, err := h.Store.Students.Linked(r.Context(), r.PathValue("secret"), visitor.Of(r.Context()).Browser)
	return courseui.RecoveryPage(page, progress.Of(page.Course, theirs), attached), err
}

// Recover attaches a browser to the student whom a recovery link leads to.
func (h *Progress) Recover(w http.ResponseWriter, r *http.Request) (next string, err error) {
	browser, err := h.Auth.OwnBrowser(w, r)
	if err != nil {
		return "", err
	}
	return "/course", h.Store.Students.Recover(r.Context(), browser, r.PathValue("secret"), visitor.Identity(r))
}

// Leave makes a browser nobody's: neither a student's nor the instructor's.
func (h *Progress) Leave(w http.ResponseWriter, r *http.Request) (next string, err error) {
	browser, err := h.Auth.OwnBrowser(w, r)
	if err != nil {
		return "", err
	}
	h.Auth.SignOut(w)
	return "/progress?done=left", h.Store.Students.Detach(r.Context(), browser)
}

// scrubWait is how long a deletion waits for its turn to wipe the disk. After that the server's upkeep does it.
const scrubWait = 20 * time.Second

// Delete removes all that is kept of a browser's student.
func (h *Progress) Delete(w http.ResponseWriter, r *http.Request) (next string, err error) {
	if !visitor.Of(r.Context()).HasCookie {
		return "", visitor.ErrNoCookie
	}
	browser, err := h.Auth.OwnBrowser(w, r)
	if err != nil {
		return "", err
	}
	if err := h.Store.Students.Delete(r.Context(), browser); err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(r.Context(), scrubWait)
	defer cancel()
	if err := h.Store.Scrub(ctx); err != nil {
		if !errors.Is(err, context.DeadlineExceeded) {
			_ = problem.Report(ctx, err)
		}
		return "/progress?done=wiping", nil
	}
	return "/progress?done=deleted", nil
}
