package stageui

import (
	"cmp"
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/project"
	"github.com/acklab/acklab/sim/stage"
	"github.com/acklab/acklab/web/internal/paths"
	"github.com/acklab/acklab/web/internal/stage/player"
	"github.com/acklab/acklab/web/internal/ui"
)

// Explorer is a program in its editor, beside its table of faults.
type Explorer struct {
	*Catalogue
	Scenario *sim.Scenario
	Program  sim.Program // as the scenario has it
	Workers  sim.Workers
	// It has a Report or a Mistake, whose Line is 0 if no line is to blame.
	Report  *sim.Report
	Mistake *sim.SourceError
}

// RenderRegions returns the inside of each part that an edit changes.
func (e Explorer) RenderRegions(ctx context.Context) (map[string]string, error) {
	regions := ui.Regions{
		"findings": explorerFindings(e),
		"table":    explorerTable(e),
		"others":   otherTables(e),
		"colours":  colours(e),
		"play-it":  playIt(e),
	}
	return regions.Render(ctx, nil)
}

// Address is that of this page, with its edit.
func (e Explorer) Address() string { return explorerPath(e.Scenario, e.Workers) }

func (e Explorer) source() string {
	return strings.TrimRight(cmp.Or(e.Workers.Source, e.original()), "\n")
}

// original is the program as the scenario has it.
func (e Explorer) original() string { return e.Program.In(e.Workers.Language) }

// language is that of the text in the editor.
func (e Explorer) language() string { return stage.LanguageOf(e.source()) }

func (e Explorer) link() player.Link { return player.Link{Scenario: e.Scenario, Workers: e.Workers} }

// ProjectPath is where a program for some workers is posted, to get it back as a project. It is "" if no process could stand in for it.
func ProjectPath(sc *sim.Scenario, workers sim.Workers) string {
	if !project.Fits(sc, workers.Program) {
		return ""
	}
	query := player.Link{Workers: sim.Workers{Program: workers.Program, SameName: workers.SameName}}.Query()
	return paths.WithQuery(paths.Scenario(sc, nil)+"/project", query)
}

// replays returns the address of a trial's replay, given its name.
func (e Explorer) replays() func(run string) string {
	query := e.link().Query()
	return func(run string) string {
		query := maps.Clone(query)
		query.Set("fault", run)
		return paths.WithQuery(paths.Scenario(e.Scenario, nil), query)
	}
}

// rows has a row for each line in the editor, even where the report has none.
func (e Explorer) rows() []sim.Row {
	rows := make([]sim.Row, strings.Count(e.source(), "\n")+1)
	for i := range rows {
		rows[i].Line = i + 1
	}
	for _, row := range e.table() {
		if row.Program == e.Program.Name && row.Line <= len(rows) {
			rows[row.Line-1] = row
		}
	}
	return rows
}

// others are the programs that ran beside the one in the editor.
func (e Explorer) others() []section {
	return slices.DeleteFunc(sections(e.table()), func(s section) bool { return s.program == e.Program.Name })
}

func (e Explorer) table() []sim.Row {
	if e.Report == nil {
		return nil
	}
	return e.Report.Table
}

var databaseUse = regexp.MustCompile(`\b(accept\(|db\.\w+\()`)

// usesDatabase reports whether one of the scenario's own programs calls the database outside Redis.
func (e Explorer) usesDatabase() bool {
	return slices.ContainsFunc(e.Scenario.Programs, func(p sim.Program) bool { return databaseUse.MatchString(p.Source) })
}
