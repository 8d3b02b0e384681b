package sim

import (
	"context"
	"fmt"
	"regexp"

	"github.com/acklab/acklab/sim/internal/grader"
	"github.com/acklab/acklab/sim/internal/trial"
)

// replay is a plan to be shown frame by frame, with its outcome.
type replay struct {
	idleLimit int64
	outcome   trial.Outcome
	tape      *grader.Tape // of real processes, or nil
}

// newReplay tries the run that opts name on embedded Redis, so that its first caption can say what is coming.
func newReplay(ctx context.Context, sc *Scenario, opts Options) (*replay, error) {
	if opts.graded != nil {
		return opts.graded, nil
	}
	plan, err := trial.ParsePlan(opts.Trial)
	if err != nil {
		return nil, err
	}
	opts = Options{Workers: opts.Workers, edit: opts.edit}
	base, err := runTrial(ctx, sc, opts, trial.Plan{}, 0)
	if err != nil || plan.String() == base.Plan.String() {
		return &replay{outcome: base}, err
	}
	outcome, err := runTrial(ctx, sc, opts, plan, base.IdleLimit)
	if err == nil && !outcome.Fired {
		err = errNoSuchPoint(plan.String())
	}
	return &replay{idleLimit: base.IdleLimit, outcome: outcome}, err
}

// performReplay stands in for a script.
func (r *Run) performReplay() {
	r.scene.hidden = true
	r.setUp()
	r.scene = scene{index: r.scene.index, part: "Replay", caption: "In this run: " + literal(r.replay.outcome.Fault) + "."}
	outcome := r.replay.outcome
	if r.replay.tape != nil {
		r.playTape()
	} else {
		outcome = r.playTrial(outcome.Plan, r.replay.idleLimit)
	}
	r.world.Saboteur, r.world.Supervised, r.trial = nil, false, nil
	r.scene.caption, r.scene.ended = verdictCaption(outcome), true
}

func verdictCaption(o trial.Outcome) string {
	if o.Passed {
		return "**Passed:** " + o.Result + "."
	}
	return fmt.Sprintf("**Failed (%s):** %s.", o.Fate, literal(o.Result))
}

// playTape shows what real processes did in a run.
func (r *Run) playTape() {
	r.trial = r.hostedTrial(r.replay.outcome.Plan, r.replay.idleLimit)
	if err := r.trial.Begin(r.world); err != nil {
		r.world.Abort(err)
		return
	}
	r.cut(true)
	r.replay.tape.Play(r.world, r.trial, func() { watcher{r}.Pause(false) })
}

var punctuation = regexp.MustCompile("[\\\\`*_<>\\[\\]&]")

// literal keeps text as it is in a caption.
func literal(text string) string { return punctuation.ReplaceAllString(text, `\$0`) }
