package play

import (
	"github.com/acklab/acklab/sim/internal/engine/scenario"
	"github.com/acklab/acklab/sim/internal/engine/trial"
)

// Reach is how far a search got with a line that makes a request. It is zero for any other line.
type Reach uint8

// The kinds of Reach, from least to most.
const (
	Unreached Reach = iota + 1
	Reached         // but its request never changed anything, so a fault there is the same as one before or after
	Opened          // it was a point for faults
)

// coverage says how far the runs got with each line of their programs.
func coverage(sc *scenario.Scenario, config Config, outcomes []trial.Outcome) map[trial.Line]Reach {
	reach := map[trial.Line]Reach{}
	for _, name := range outcomes[0].Programs {
		p := sc.Program(name)
		if p == nil || config.code(p) == nil {
			continue
		}
		for _, number := range config.code(p).RequestLines {
			reach[trial.Line{Program: name, Number: number}] = Unreached
		}
	}
	for _, o := range outcomes {
		for _, line := range o.Reached {
			reach[line] = max(reach[line], Reached)
		}
		for _, opening := range o.Openings {
			reach[trial.Line{Program: opening.Program, Number: opening.Line}] = Opened
		}
	}
	return reach
}
