package stage

import (
	"net/http"

	"github.com/acklab/acklab/web/internal/problem"
	"github.com/acklab/acklab/web/internal/request"
	"github.com/acklab/acklab/web/internal/respond"
	"github.com/acklab/acklab/web/internal/stage/sandboxes"
	"github.com/acklab/acklab/web/internal/stage/stageui"
)

var errEmbedded = problem.Forbidden("open this address as a page of its own")

// ifAsked opens a sandbox, and sends the visitor to it. Any site can make a browser send a GET, so one
// that may be another site's gets a page with a form instead, which no other site can frame or post.
func (h *Live) ifAsked(w http.ResponseWriter, r *http.Request, open func() (*sandboxes.Entry, error)) error {
	mayBeBrowser := request.FromBrowser(r) || request.IsPrefetch(r) || request.Sender(r) != ""
	if r.Method != http.MethodPost && mayBeBrowser {
		inLesson := r.Header.Get("Sec-Fetch-Dest") == "iframe" && r.Header.Get("Sec-Fetch-Site") == "same-origin"
		if !request.ForOwnPage(r) && !inLesson {
			return errEmbedded
		}
		if !askedByVisitor(r, h.Origin) {
			respond.Page(w, r, http.StatusOK, stageui.OpenSandboxPage(r.URL.RequestURI(), looksTyped(r)))
			return nil
		}
	}
	e, err := open()
	if err != nil {
		return err
	}
	http.Redirect(w, r, sandboxPath(e), http.StatusSeeOther)
	return nil
}

// askedByVisitor reports whether a browser shows that its user, or one of our pages, asked for a page.
func askedByVisitor(r *http.Request, origin request.Origin) bool {
	if site := r.Header.Get("Sec-Fetch-Site"); site != "" {
		return site == "none" || site == "same-origin" || r.Header.Get("Sec-Fetch-User") == "?1"
	}
	return origin.Matches(r, request.Sender(r))
}

// looksTyped reports whether a request bears no sign of another site: a Referer, or the query that a form adds.
func looksTyped(r *http.Request) bool {
	strayQuery := r.URL.ForceQuery || r.URL.RawQuery != "" && r.PathValue("scenario") == ""
	return r.Header.Get("Sec-Fetch-Site") == "" && request.Sender(r) == "" && !strayQuery
}
