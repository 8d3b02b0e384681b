package content

import (
	"slices"

	"github.com/acklab/acklab/lessons"
	"github.com/acklab/acklab/sim"
)

// Cases lists the scenarios that a course sets as stage exercises, and never plays. The student is to work those out alone.
func Cases(course *lessons.Course) (cases []*sim.Scenario) {
	played := map[*sim.Scenario]bool{}
	for _, l := range course.Lessons {
		for _, block := range l.Blocks {
			if embed, ok := block.(lessons.Stage); ok {
				played[embed.Scenario] = true
			}
		}
	}
	for _, e := range course.Exercises() {
		if sc := e.Form.Scenario; e.Form.OnStage != nil && !played[sc] && !slices.Contains(cases, sc) {
			cases = append(cases, sc)
		}
	}
	return cases
}
