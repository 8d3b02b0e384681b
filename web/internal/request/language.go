package request

import (
	"net/http"

	"github.com/acklab/acklab/sim/stage"
)

const languageCookie = "acklab_language"

// Language is the one in which a visitor wants programs: Go, unless they have switched to Python. static/js/language.js sets the cookie.
func Language(r *http.Request) string {
	if cookie, err := r.Cookie(languageCookie); err == nil && cookie.Value == stage.Python {
		return stage.Python
	}
	return stage.Go
}

// ChoseLanguage reports whether a visitor has ever used the switch.
func ChoseLanguage(r *http.Request) bool {
	_, err := r.Cookie(languageCookie)
	return err == nil
}
