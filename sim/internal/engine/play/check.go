package play

import (
	"context"
	"slices"

	"github.com/acklab/acklab/sim/internal/engine/fate"
	"github.com/acklab/acklab/sim/internal/engine/program"
	"github.com/acklab/acklab/sim/internal/engine/scenario"
	"github.com/acklab/acklab/sim/words/reason"
)

// Failure is an expectation that did not hold. sim.Failure describes it.
type Failure struct {
	File               string
	Line, Column       int
	Subject, Want, Got string
}

func (f Failure) String() string {
	return reason.Failure.Say("file", f.File, "line", f.Line, "column", f.Column, "subject", f.Subject, "want", f.Want, "got", f.Got)
}

// Check returns the expectations of a script that do not hold, and if all do, what is wrong with its exercises.
// It is an error if a mistyped name keeps those checks from seeing the messages.
//
// A scenario that has both languages is checked in each, and a failure that only one has says which.
func Check(ctx context.Context, sc *scenario.Scenario, backend Backend) ([]Failure, error) {
	inGo, err := check(ctx, sc, backend, program.Go)
	if err != nil || len(sc.Languages()) < 2 {
		return inGo, err
	}
	inPython, err := check(ctx, sc, backend, program.Python)
	var failures []Failure
	for _, f := range inGo {
		if !slices.Contains(inPython, f) {
			f.Subject = reason.InGo.Say("subject", f.Subject)
		}
		failures = append(failures, f)
	}
	for _, f := range inPython {
		if !slices.Contains(inGo, f) {
			f.Subject = reason.InPython.Say("subject", f.Subject)
			failures = append(failures, f)
		}
	}
	return failures, err
}

func check(ctx context.Context, sc *scenario.Scenario, backend Backend, language program.Language) ([]Failure, error) {
	config := Config{Backend: backend, Workers: Workers{Language: language}, Audit: &fate.Audit{}}
	p, err := New(ctx, sc, config)
	if err != nil {
		return nil, err
	}
	p.TakeAll(sc.Steps)
	p.World.Abandon()
	failures := p.Failures
	if err := p.Finish(); err != nil {
		return failures, err
	}
	if failures != nil {
		return failures, p.Audit(ctx)
	}
	for _, e := range sc.Exercises {
		for _, right := range []bool{true, false} {
			found, err := checkAnswer(ctx, sc, config, e, right)
			if failures = append(failures, found...); err != nil {
				return failures, err
			}
		}
	}
	return failures, config.Audit.Err(sc, p.judgedFates)
}

// Audit returns the mistake that the player's Config.Audit has found in its script, or nil.
func (p *Player) Audit(ctx context.Context) error {
	sc, audit := p.Scenario, p.Config.Audit
	if audit.Err(sc, p.judgedFates) == nil {
		return nil
	}
	// An exercise may add the only messages, so the audit must see the solutions too. Their verdicts are Check's to give.
	for _, e := range sc.Exercises {
		_, _ = checkAnswer(ctx, sc, Config{Backend: p.Config.Backend, Workers: p.Config.Workers, Audit: audit}, e, true)
	}
	return audit.Err(sc, p.judgedFates)
}

// checkAnswer checks that an exercise's solution passes, or that its wrong answer does not.
func checkAnswer(ctx context.Context, sc *scenario.Scenario, config Config, e *scenario.Exercise, right bool) ([]Failure, error) {
	steps, where := e.Wrong, reason.InWrongAnswer
	if right {
		steps, where = e.Solution, reason.InSolution
	}
	if steps == nil {
		return nil, nil
	}
	if !right {
		config.Audit = nil // a wrong answer may well mistype a key
	}
	p, err := New(ctx, sc, config)
	if err != nil {
		return nil, err
	}
	p.TakeAll(sc.Steps[:e.From])
	for i := range steps {
		p.Take(&steps[i])
	}
	before := len(p.Failures)
	if p.expect(e.Goal); len(p.Failures) == before {
		// A wrong answer may well leave a program with data that it cannot read.
		p.tolerant = !right
		_, missed := takeThen(p, e)
		for i := range missed {
			missed[i].Subject = reason.InThen.Say("subject", missed[i].Subject)
		}
	}
	switch passed := len(p.Failures) == before; {
	case right:
	case passed && e.Then != nil:
		p.fail(steps[0].Pos, "goal", reason.GoalToBeMissed.Say(), reason.GoalLasts.Say())
	case passed:
		p.fail(steps[0].Pos, "goal", reason.GoalToBeMissed.Say(), reason.GoalIsReached.Say())
	default:
		p.Failures = p.Failures[:before]
	}
	for i := range p.Failures {
		p.Failures[i].Subject = where.Say("id", e.ID, "subject", p.Failures[i].Subject)
	}
	return p.Failures, p.Finish()
}
