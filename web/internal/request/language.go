package request

import (
	"net/http"

	"github.com/acklab/acklab/sim/stage"
)

// Language is the one in which a visitor wants programs: Go, unless they have switched to Python. static/js/language.js sets the cookie.
func Language(r *http.Request) string {
	if cookie, err := r.Cookie("acklab_language"); err == nil && cookie.Value == stage.Python {
		return stage.Python
	}
	return stage.Go
}
