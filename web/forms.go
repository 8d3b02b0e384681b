package web

import (
	"net/http"
	"net/url"
	"path"
)

// backToForms answers a GET of an address that only takes a form. A browser shows such an address with the form's
// result, and asks for it when that is reloaded or bookmarked. It is sent to the nearest page above, which has the form.
func backToForms(mux *http.ServeMux) http.Handler {
	has := func(r *http.Request, method, at string) bool {
		other, address := *r, *r.URL
		address.Path, address.RawPath = at, ""
		other.Method, other.URL = method, &address
		_, pattern := mux.Handler(&other)
		return pattern != "" && pattern != "GET /"
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if at := r.URL.Path; r.Method == http.MethodGet && has(r, http.MethodPost, at) && !has(r, http.MethodGet, at) {
			for at = path.Dir(at); len(at) > 1; at = path.Dir(at) {
				if has(r, http.MethodGet, at) {
					http.Redirect(w, r, (&url.URL{Path: at}).String(), http.StatusSeeOther)
					return
				}
			}
		}
		mux.ServeHTTP(w, r)
	})
}
