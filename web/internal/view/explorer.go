package view

import (
	"cmp"
	"context"
	"maps"
	"strings"

	"github.com/a-h/templ"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/web/internal/player"
)

// Explorer is a program in its editor, beside its table of faults.
type Explorer struct {
	*Site
	Scenario *sim.Scenario
	Program  sim.Program // as the scenario has it
	Workers  sim.Workers
	// It has a Report or a Mistake, whose Line is 0 if no line is to blame.
	Report  *sim.Report
	Mistake *sim.SourceError
}

var explorerRegions = map[string]func(Explorer) templ.Component{
	"findings": explorerFindings,
	"table":    explorerTable,
	"colours":  colours,
	"play-it":  playIt,
}

// Regions renders the inside of each part that an edit changes.
func (e Explorer) Regions(ctx context.Context) (map[string]string, error) {
	return renderRegions(ctx, explorerRegions, e, nil)
}

// Address is that of this page, with its edit.
func (e Explorer) Address() string { return explorerPath(e.Scenario, e.Workers) }

func (e Explorer) source() string {
	return strings.TrimRight(cmp.Or(e.Workers.Source, e.Program.Source), "\n")
}

// replays returns the address of a trial's replay, given its name.
func (e Explorer) replays() func(run string) string {
	query := player.Link{Workers: e.Workers}.Query()
	return func(run string) string {
		query := maps.Clone(query)
		query.Set("fault", run)
		return address(Path(e.Scenario, nil), query)
	}
}

// rows has a row for each line of the source, even where the report has none.
func (e Explorer) rows() []sim.Row {
	if e.Report != nil && e.Report.Table != nil {
		return e.Report.Table
	}
	rows := make([]sim.Row, strings.Count(e.source(), "\n")+1)
	for i := range rows {
		rows[i].Line = i + 1
	}
	return rows
}
