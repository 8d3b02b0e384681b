package stage

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"sync"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/web/internal/content"
	"github.com/acklab/acklab/web/internal/problem"
	"github.com/acklab/acklab/web/internal/respond"
	"github.com/acklab/acklab/web/internal/stage/player"
	"github.com/acklab/acklab/web/internal/stage/stageui"
)

// Explorer answers the page on which a program is edited, beside its table of faults.
type Explorer struct{ Content *content.Current }

// Page explores the program that the address names.
func (h *Explorer) Page(w http.ResponseWriter, r *http.Request) error {
	loaded := h.Content.Load()
	link, err := linkOf(r, loaded)
	if err != nil {
		return err
	}
	if r.URL.RawQuery == "" && loaded.Catalogue.IsCase(link.Scenario) && len(link.Scenario.Programs) > 0 {
		respond.Page(w, r, http.StatusOK, stageui.BeforeExploring(link.Scenario))
		return nil
	}
	page, err := h.explore(r.Context(), link)
	if err != nil {
		return err
	}
	respond.Page(w, r, http.StatusOK, stageui.ExplorerPage(page))
	return nil
}

// Edit answers the editor's text with the regions of its page. static/js/explorer.js asks.
func (h *Explorer) Edit(w http.ResponseWriter, r *http.Request) (any, error) {
	link, err := linkOf(r, h.Content.Load())
	if err != nil {
		return nil, err
	}
	if link.Workers.Source, err = readSource(w, r); err != nil {
		return nil, err
	}
	page, err := h.explore(r.Context(), link)
	if err != nil {
		return nil, err
	}
	regions, err := page.RenderRegions(r.Context())
	return map[string]any{"regions": regions, "url": page.Address()}, err
}

// explore tries the program that a link names. A mistake in it is part of the page.
// It uses embedded Redis, since it is done at each pause in someone's typing.
func (h *Explorer) explore(ctx context.Context, link player.Link) (stageui.Explorer, error) {
	sc, workers := link.Scenario, link.Workers
	// An edit that names no program is of the first.
	if workers.Program == "" && workers.Source == "" {
		workers.Program = stageui.StarterOf(sc)
	}
	i := slices.IndexFunc(sc.Programs, func(p sim.Program) bool { return workers.Program == "" || p.Name == workers.Program })
	if i < 0 {
		return stageui.Explorer{}, problem.NotFound("there is no such program in %s", sc.Name)
	}
	program := sc.Programs[i]
	workers.Program = program.Name
	if workers.Source == program.In(workers.Language) {
		workers.Source = ""
	}
	page := stageui.Explorer{Catalogue: h.Content.Load().Catalogue, Scenario: sc, Program: program, Workers: workers}
	var err error
	page.Report, err = sim.Explore(ctx, sc, sim.ExploreOptions{Workers: workers})
	if err == nil || errors.As(err, &page.Mistake) {
		return page, nil
	}
	if sorted := problem.FromEngine(err); !problem.Is(sorted, http.StatusBadRequest) {
		return stageui.Explorer{}, sorted // the program is not to blame
	}
	page.Mistake = &sim.SourceError{Message: err.Error()}
	return page, nil
}

// Explorable tells of each scenario whether it has workers and messages for them. That takes a run, so it waits to be asked.
func Explorable(ctx context.Context, scenarios []*sim.Scenario) map[*sim.Scenario]func() bool {
	all := map[*sim.Scenario]func() bool{}
	for _, sc := range scenarios {
		all[sc] = sync.OnceValue(func() bool {
			_, err := sim.Explore(ctx, sc, sim.ExploreOptions{Budget: 1})
			return err == nil
		})
	}
	return all
}
