package web

import (
	"errors"
	"net/http"
	"strings"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/web/internal/gate"
	"github.com/acklab/acklab/web/internal/problem"
	"github.com/acklab/acklab/web/internal/view"
)

// fail answers with why a request failed: as a page, unless it came from a program or a page's script.
func fail(w http.ResponseWriter, r *http.Request, err error) {
	if strings.HasPrefix(r.URL.Path, "/api/") || fromScript(r) {
		writeError(w, r, err)
		return
	}
	shown := problem.Report(r.Context(), err)
	p := view.Problem{Title: "This cannot be shown", Detail: shown.Message, Join: errors.Is(err, errNotStudent)}
	switch {
	case shown.Status == http.StatusNotFound:
		p.Title = "Not found"
	case r.Method != http.MethodGet:
		p.Title = "Nothing was changed"
	case errors.Is(err, sim.ErrUnavailable):
		p.Title, p.Retry = "Redis is away", true
	case errors.Is(err, gate.ErrFull):
		p.Title, p.Retry = "No room just now", true
	case r.URL.RawQuery != "" && r.PathValue("scenario") != "":
		p.Start = r.URL.EscapedPath()
	}
	render(w, r, shown.Status, view.ProblemPage(p))
}

func writeError(w http.ResponseWriter, r *http.Request, err error) {
	shown := problem.Report(r.Context(), err)
	writeJSON(w, shown.Status, map[string]string{"error": shown.Message})
}

// reported logs an error that a page is about to show, if the server is to blame, and returns the page's status.
func reported(r *http.Request, err error) (status int) {
	if err == nil {
		return http.StatusOK
	}
	return problem.Report(r.Context(), err).Status
}
