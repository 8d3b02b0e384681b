// Package respond writes HTTP responses. No browser or proxy may cache one.
package respond

import (
	"encoding/json"
	"mime"
	"net/http"

	"github.com/a-h/templ"
)

// Handler answers a request. If it returns an error it has written nothing, and the server answers with that error.
type Handler func(http.ResponseWriter, *http.Request) error

// Page answers with HTML.
func Page(w http.ResponseWriter, r *http.Request, status int, page templ.Component) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_ = page.Render(r.Context(), w) // it fails only if the client has gone
}

// JSON answers with a value.
func JSON(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value) // it fails only if the client has gone
}

// Attachment begins a file for the browser to save.
func Attachment(w http.ResponseWriter, name, contentType string) {
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	w.Header().Set("Cache-Control", "no-store")
}

// PageError is an error with the page that shows it, such as a form again, with what was typed.
type PageError struct {
	Err  error
	Page templ.Component
}

func (e PageError) Error() string { return e.Err.Error() }
func (e PageError) Unwrap() error { return e.Err }
