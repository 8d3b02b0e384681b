package web

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/web/internal/player"
	"github.com/acklab/acklab/web/internal/problem"
	"github.com/acklab/acklab/web/internal/view"
)

// explore tries the program that a link names. A mistake in it is part of the page.
// It uses embedded Redis, since it is done at each pause in someone's typing.
func (s *server) explore(ctx context.Context, link player.Link) (view.Explorer, error) {
	sc, workers := link.Scenario, link.Workers
	i := slices.IndexFunc(sc.Programs, func(p sim.Program) bool { return workers.Program == "" || p.Name == workers.Program })
	if i < 0 {
		return view.Explorer{}, problem.NotFound("there is no such program in %s", sc.Name)
	}
	if workers.Program = sc.Programs[i].Name; workers.Source == sc.Programs[i].Source {
		workers.Source = ""
	}
	e := view.Explorer{Site: s.edition.Load().site, Scenario: sc, Program: sc.Programs[i], Workers: workers}
	var err error
	if e.Report, err = sim.Explore(ctx, sc, sim.ExploreOptions{Workers: workers}); err == nil || errors.As(err, &e.Mistake) {
		return e, nil
	}
	if sorted := player.Problem(err); !problem.Is(sorted, http.StatusBadRequest) {
		return view.Explorer{}, sorted // the program is not to blame
	}
	e.Mistake = &sim.SourceError{Message: err.Error()}
	return e, nil
}

func (s *server) explorerPage(w http.ResponseWriter, r *http.Request) {
	link, err := s.link(r)
	var e view.Explorer
	if err == nil {
		e, err = s.explore(r.Context(), link)
	}
	if err != nil {
		fail(w, r, err)
		return
	}
	render(w, r, http.StatusOK, view.ExplorerPage(e))
}

// exploreEdit answers the editor's text with the regions of its page. static/js/explorer.js asks.
func (s *server) exploreEdit(w http.ResponseWriter, r *http.Request) {
	r.Body = http.MaxBytesReader(w, r.Body, 256<<10)
	var e view.Explorer
	var regions map[string]string
	link, err := s.link(r)
	if err == nil && r.ParseForm() != nil {
		err = problem.Invalid("the program is too long to be sent")
	}
	if err == nil {
		// An empty program is an edit too, so it keeps a line's end.
		link.Workers.Source = strings.TrimRight(strings.ReplaceAll(r.PostFormValue("source"), "\r\n", "\n"), "\n") + "\n"
		e, err = s.explore(r.Context(), link)
	}
	if err == nil {
		regions, err = e.Regions(r.Context())
	}
	if err != nil {
		writeError(w, r, err)
		return
	}
	writeJSON(w, http.StatusOK, map[string]any{"regions": regions, "url": e.Address()})
}
