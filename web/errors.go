package web

import (
	"errors"
	"net/http"
	"strings"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/web/internal/gate"
	"github.com/acklab/acklab/web/internal/problem"
	"github.com/acklab/acklab/web/internal/request"
	"github.com/acklab/acklab/web/internal/respond"
	"github.com/acklab/acklab/web/internal/ui"
	"github.com/acklab/acklab/web/internal/visitor"
)

// fail answers with why a request failed: as a page, unless it came from a program or a page's script.
func fail(w http.ResponseWriter, r *http.Request, err error) {
	if own, ok := errors.AsType[respond.PageError](err); ok {
		respond.Page(w, r, problem.Report(r.Context(), err).Status, own.Page)
		return
	}
	if strings.HasPrefix(r.URL.Path, "/api/") || request.FromScript(r) {
		failAsJSON(w, r, err)
		return
	}
	shown := problem.Report(r.Context(), err)
	p := ui.Problem{Title: "This cannot be shown", Detail: shown.Message, Join: errors.Is(err, visitor.ErrNotStudent)}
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
	respond.Page(w, r, shown.Status, ui.ProblemPage(p))
}

func failAsJSON(w http.ResponseWriter, r *http.Request, err error) {
	shown := problem.Report(r.Context(), err)
	if errors.Is(err, sim.ErrBusy) {
		w.Header().Set("Retry-After", "2")
	}
	respond.JSON(w, shown.Status, map[string]string{"error": shown.Message})
}
