package stageui

import (
	"slices"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/web/internal/paths"
	"github.com/acklab/acklab/web/internal/stage/player"
)

// nextPage is where to go next: the scenario's next exercise, or else the next scenario.
func nextPage(p Page) (label, path string) {
	if p.isTask(p.Scenario) {
		return "Open the editor", TaskPath(p.Scenario)
	}
	exercises := p.Scenario.Exercises
	next := 0
	if p.Exercise != nil {
		next = 1 + slices.IndexFunc(exercises, func(e sim.Exercise) bool { return e.ID == p.Exercise.ID })
	}
	if next < len(exercises) {
		return "Try it: " + exercises[next].Title, paths.Scenario(p.Scenario, &exercises[next])
	}
	if i := 1 + slices.Index(p.Scenarios, p.Scenario); i < len(p.Scenarios) {
		return "Next scenario", paths.Scenario(p.Scenarios[i], nil)
	}
	return "All scenarios", "/scenarios"
}

// TaskPath is the address of the editor in which a task is begun.
func TaskPath(sc *sim.Scenario) string { return explorerPath(sc, sim.Workers{Program: StarterOf(sc)}) }

// StarterOf names the program that a student begins with, or is "" if the scenario has none for that.
func StarterOf(sc *sim.Scenario) string {
	if isEditable(sc, "starter") {
		return "starter"
	}
	return ""
}

// fromExplorer reports whether the run is a replay or has an edit, and so belongs to a table.
func (p Page) fromExplorer() bool { return p.Trial != "" || p.Workers.Source != "" }

func (p Page) tablePath() string {
	if p.Recorded {
		return "#"
	}
	return explorerPath(p.Scenario, p.Workers)
}

// everyCrashPath leads back to the program that the run is of. If it is of none, the explorer chooses.
func everyCrashPath(p Page) string {
	if p.fromExplorer() {
		return p.tablePath()
	}
	return paths.Scenario(p.Scenario, nil) + "/explore"
}

// isEditable reports whether the explorer has a tab for a program.
func isEditable(sc *sim.Scenario, program string) bool {
	return slices.ContainsFunc(sc.Programs, func(p sim.Program) bool { return p.Name == program })
}

// editPath is where a program can be edited, with the edit that it has here.
func editPath(p Page, program string) string {
	if program == p.Workers.Program {
		return p.tablePath()
	}
	return explorerPath(p.Scenario, sim.Workers{Program: program, Language: p.Workers.Language})
}

// tab is the address of the tab that this page is under, or "".
func (p Page) tab() string {
	switch {
	case p.Live != nil && p.Exercise == nil:
		return ""
	case p.fromExplorer():
		return paths.Scenario(p.Scenario, nil) + "/explore"
	}
	return paths.Scenario(p.Scenario, p.Exercise)
}

// explorerPath leaves the language to the visitor, unless the workers have one.
func explorerPath(sc *sim.Scenario, workers sim.Workers) string {
	query := player.Link{Scenario: sc, Workers: workers}.Query()
	if workers.Language == "" {
		query.Del("language")
	}
	return paths.WithQuery(paths.Scenario(sc, nil)+"/explore", query)
}
