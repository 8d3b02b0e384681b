package web

import (
	"net/http"

	"github.com/acklab/acklab/web/internal/lab"
)

// goLive sends a visitor to a new sandbox.
func goLive(open func(*http.Request) (*lab.Entry, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		// Otherwise the images or frames of another site could fill the server with sandboxes.
		dest := r.Header.Get("Sec-Fetch-Dest")
		if inLesson := dest == "iframe" && r.Header.Get("Sec-Fetch-Site") == "same-origin"; dest != "" && dest != "document" && !inLesson {
			http.Error(w, "Open this address as a page of its own.", http.StatusForbidden)
			return
		}
		e, err := open(r)
		if err != nil {
			fail(w, r, err)
			return
		}
		http.Redirect(w, r, pagePath(e), http.StatusSeeOther)
	}
}
