package stage

import (
	"context"
	"errors"
	"slices"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/internal/engine/play"
	"github.com/acklab/acklab/sim/words"
	"github.com/acklab/acklab/sim/words/reason"
)

// Condition is one line of an exercise's goal, or of what must hold afterwards.
type Condition struct {
	Subject, Want, Got string
	Holds              bool
}

// Reached reports whether every condition of a goal holds. For an exercise that [sim.Exercise.RunsOn], that is not yet a pass.
func Reached(goal []Condition) bool {
	return !slices.ContainsFunc(goal, func(c Condition) bool { return !c.Holds })
}

// Verdict is the grade of an answer to an exercise.
type Verdict struct {
	Goal []Condition
	// Sequel is nil unless the goal was reached, and the exercise has `then` steps.
	Sequel *Sequel
}

// Sequel is what happened when the world ran on after the goal was reached.
type Sequel struct {
	Story  string // what was tried, in Markdown
	Missed []Condition
}

// Passed reports whether the goal was reached, and nothing was missed afterwards.
func (v Verdict) Passed() bool {
	return Reached(v.Goal) && (v.Sequel == nil || v.Sequel.Missed == nil)
}

// maxFramesGraded bounds the replay of actions that come from a file.
const maxFramesGraded = 100_000

// Grade judges a student's actions in one of a scenario's exercises. It plays them on a run of
// its own, with the scenario's programs as they are written, so nothing but the actions and the language counts.
func Grade(ctx context.Context, sc *sim.Scenario, opts Options) (Verdict, error) {
	opts = Options{Backend: opts.Backend, Exercise: opts.Exercise, Workers: sim.Workers{Language: opts.Workers.Language}, Actions: opts.Actions}
	r, err := start(ctx, sc, opts, nil, nil)
	if err != nil {
		return Verdict{}, err
	}
	for more := true; more && err == nil; more, err = r.Next() {
		if r.Index() > maxFramesGraded {
			return Verdict{}, errors.Join(reason.TooLongToGrade, r.Close())
		}
	}
	p := r.player
	v := Verdict{Goal: goal(p, p.World.Verdicts())}
	if err == nil && Reached(v.Goal) && p.Exercise.Then != nil {
		played := play.RunOn(p)
		v.Sequel = &Sequel{Story: words.SequelStory(played.Taken)}
		for _, crash := range played.Crashed {
			v.Sequel.Story += " " + words.HasCrashed(crash.Actor, crash.Cause)
		}
		for _, j := range played.Missed {
			v.Sequel.Missed = append(v.Sequel.Missed, Condition(j))
		}
	}
	return v, p.Finish()
}
