package sim

import (
	"context"

	"github.com/acklab/acklab/sim/internal/engine/play"
)

// Failure is an expectation that did not hold.
type Failure struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Subject string `json:"subject"` // the command, or the condition
	Want    string `json:"want"`
	Got     string `json:"got"`
}

func (f Failure) String() string { return play.Failure(f).String() }

// Check returns the expectations of a scenario's script that do not hold. If
// all do, it checks that each exercise's solution passes and that its
// wrong answer does not. The error is for a run that could not finish.
func Check(ctx context.Context, sc *Scenario, backend *Backend) (failures []Failure, err error) {
	found, err := play.Check(ctx, sc.Spec, backend.Engine())
	for _, f := range found {
		failures = append(failures, Failure(f))
	}
	return failures, err
}
