package web

import (
	"net/http"

	"github.com/acklab/acklab/web/internal/lab"
	"github.com/acklab/acklab/web/internal/problem"
	"github.com/acklab/acklab/web/internal/view"
)

var errEmbedded = problem.Forbidden("open this address as a page of its own")

// goLive sends a visitor to a new sandbox. Any site can make a browser send a GET, so one that
// may be another site's gets a page with a form instead, which no other site can frame or post.
func (s *server) goLive(open func(*http.Request) (*lab.Entry, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodPost && (fromBrowser(r) || isPrefetch(r) || sender(r) != "") {
			inLesson := r.Header.Get("Sec-Fetch-Dest") == "iframe" && r.Header.Get("Sec-Fetch-Site") == "same-origin"
			if !forOwnPage(r) && !inLesson {
				fail(w, r, errEmbedded)
				return
			}
			if !s.askedByVisitor(r) {
				render(w, r, http.StatusOK, view.OpenSandboxPage(r.URL.RequestURI(), looksTyped(r)))
				return
			}
		}
		e, err := open(r)
		if err != nil {
			fail(w, r, err)
			return
		}
		http.Redirect(w, r, pagePath(e), http.StatusSeeOther)
	}
}

// askedByVisitor reports whether a browser shows that its user, or one of our pages, asked for a page.
func (s *server) askedByVisitor(r *http.Request) bool {
	if site := r.Header.Get("Sec-Fetch-Site"); site != "" {
		return site == "none" || site == "same-origin" || r.Header.Get("Sec-Fetch-User") == "?1"
	}
	return s.isOwnOrigin(r, sender(r))
}

// looksTyped reports whether a request bears no sign of another site: a Referer, or the query that a form adds.
func looksTyped(r *http.Request) bool {
	strayQuery := r.URL.ForceQuery || r.URL.RawQuery != "" && r.PathValue("scenario") == ""
	return r.Header.Get("Sec-Fetch-Site") == "" && sender(r) == "" && !strayQuery
}
