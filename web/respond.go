package web

import (
	"encoding/json"
	"errors"
	"mime"
	"net/http"

	"github.com/a-h/templ"

	"github.com/acklab/acklab/web/internal/problem"
)

func render(w http.ResponseWriter, r *http.Request, status int, page templ.Component) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_ = page.Render(r.Context(), w) // it fails only if the client has gone
}

func writeJSON(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value) // it fails only if the client has gone
}

// attach begins a file for the browser to save.
func attach(w http.ResponseWriter, name, contentType string) {
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	w.Header().Set("Cache-Control", "no-store")
}

// refused is an error with the page that shows it: the form again, with what was typed.
type refused struct {
	error
	page templ.Component
}

func (e refused) Unwrap() error { return e.error }

// form answers a form, whose handler returns where to go next.
func form(handle func(http.ResponseWriter, *http.Request) (next string, err error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		r.Body = http.MaxBytesReader(w, r.Body, maxRequest)
		if r.ParseForm() != nil {
			fail(w, r, problem.Invalid("the form is too long, or cannot be read"))
			return
		}
		var again refused
		switch next, err := handle(w, r); {
		case errors.As(err, &again):
			render(w, r, reported(r, err), again.page)
		case err != nil:
			fail(w, r, err)
		default:
			http.Redirect(w, r, next, http.StatusSeeOther)
		}
	}
}
