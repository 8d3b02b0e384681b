package stageui

import (
	"slices"

	"github.com/acklab/acklab/sim"
)

// Catalogue is the scenarios that a server offers, as they were last loaded.
type Catalogue struct {
	Scenarios, Tasks []*sim.Scenario
	Cases            []*sim.Scenario // those that are there to be repaired, and whose script has the repair
	Explorable       map[*sim.Scenario]func() bool
}

func (c *Catalogue) isTask(sc *sim.Scenario) bool { return c != nil && slices.Contains(c.Tasks, sc) }

// IsCase reports whether a scenario is among the Cases.
func (c *Catalogue) IsCase(sc *sim.Scenario) bool { return c != nil && slices.Contains(c.Cases, sc) }

func (c *Catalogue) canExplore(sc *sim.Scenario) bool {
	return c != nil && c.Explorable[sc] != nil && c.Explorable[sc]()
}
