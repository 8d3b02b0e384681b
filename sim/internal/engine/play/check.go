package play

import (
	"context"
	"fmt"
	"strings"

	"github.com/acklab/acklab/sim/internal/engine/scenario"
)

// Failure is an expectation that did not hold. sim.Failure describes it.
type Failure struct {
	File               string
	Line, Column       int
	Subject, Want, Got string
}

func (f Failure) String() string {
	return fmt.Sprintf("%s:%d:%d: %s\n  want %s\n  got  %s", f.File, f.Line, f.Column, f.Subject, f.Want, f.Got)
}

// Check returns the expectations of a script that do not hold, and if all do, what is wrong with its exercises.
func Check(ctx context.Context, sc *scenario.Scenario, backend Backend) ([]Failure, error) {
	p, err := New(ctx, sc, Config{Backend: backend})
	if err != nil {
		return nil, err
	}
	p.TakeAll(sc.Steps)
	p.World.Abandon()
	failures := p.Failures
	if err := p.Finish(); err != nil || failures != nil {
		return failures, err
	}
	for _, e := range sc.Exercises {
		for _, right := range []bool{true, false} {
			found, err := checkAnswer(ctx, sc, backend, e, right)
			if failures = append(failures, found...); err != nil {
				return failures, err
			}
		}
	}
	return failures, nil
}

// checkAnswer checks that an exercise's solution reaches its goal, or that its wrong answer does not.
func checkAnswer(ctx context.Context, sc *scenario.Scenario, backend Backend, e *scenario.Exercise, right bool) ([]Failure, error) {
	steps, what := e.Wrong, "wrong answer"
	if right {
		steps, what = e.Solution, "solution"
	}
	if steps == nil {
		return nil, nil
	}
	p, err := New(ctx, sc, Config{Backend: backend})
	if err != nil {
		return nil, err
	}
	p.TakeAll(sc.Steps[:e.From])
	for i := range steps {
		p.Take(&steps[i])
	}
	before := len(p.Failures)
	p.expect(e.Goal)
	switch reached := len(p.Failures) == before; {
	case right:
	case reached:
		p.fail(steps[0].Pos, "goal", "it to be missed", "it is reached; tighten the goal, or change `wrong`")
	default:
		p.Failures = p.Failures[:before]
	}
	for i := range p.Failures {
		p.Failures[i].Subject = strings.Join([]string{"exercise " + e.ID, what, p.Failures[i].Subject}, ": ")
	}
	return p.Failures, p.Finish()
}
