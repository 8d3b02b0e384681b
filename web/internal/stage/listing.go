package stage

import (
	"net/http"

	"github.com/acklab/acklab/web/internal/problem"
	"github.com/acklab/acklab/web/internal/respond"
	"github.com/acklab/acklab/web/internal/stage/stageui"
)

// Listing answers with the program that the query's "of" names, as the address's run would start it.
func (h *Runs) Listing(w http.ResponseWriter, r *http.Request) error {
	link, err := linkOf(r, h.Content.Load())
	if err != nil {
		return err
	}
	name := r.URL.Query().Get("of")
	for _, program := range link.Scenario.Programs {
		if program.Name != name {
			continue
		}
		source := program.In(link.Workers.Language)
		if link.Workers.Source != "" && link.Workers.Program == name {
			source = link.Workers.Source
		}
		respond.Page(w, r, http.StatusOK, stageui.Preview(name, source))
		return nil
	}
	return problem.NotFound("there is no program called %q in %s", name, link.Scenario.Name)
}
