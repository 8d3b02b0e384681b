package play

import (
	"cmp"
	"context"
	"errors"
	"runtime"

	"github.com/acklab/acklab/sim/internal/engine/fate"
	"github.com/acklab/acklab/sim/internal/engine/grader"
	"github.com/acklab/acklab/sim/internal/engine/scenario"
	"github.com/acklab/acklab/sim/internal/engine/trial"
	"github.com/acklab/acklab/sim/internal/engine/world"
	"github.com/acklab/acklab/sim/words/reason"
)

// Search says which of a scenario's trials to play. sim.ExploreOptions describes it.
type Search struct {
	Depth, Budget int
	Only          string
	Progress      func(done, planned int)
	// Review is that of [trial.Search].
	Review func(ctx context.Context, earlier, wave []trial.Outcome) error
}

// Findings are what came of a search.
type Findings struct {
	Outcomes []trial.Outcome
	Possible int // runs that the search knew of
	Coverage map[trial.Line]Reach
}

// Explore plays the trials of a scenario's own programs.
func Explore(ctx context.Context, sc *scenario.Scenario, config Config, s Search) (Findings, error) {
	return s.Run(ctx, sc, config, runtime.GOMAXPROCS(0), func(ctx context.Context, plan trial.Plan, idleLimit int64) (trial.Outcome, error) {
		return runTrial(ctx, sc, config, plan, idleLimit)
	})
}

// Run has run carry out each of the search's plans, that many at once.
func (s Search) Run(ctx context.Context, sc *scenario.Scenario, config Config, parallel int, run func(context.Context, trial.Plan, int64) (trial.Outcome, error)) (Findings, error) {
	if s.Depth < 0 || s.Depth > 2 {
		return Findings{}, reason.BadDepth.With("depth", s.Depth)
	}
	search := trial.Search{Run: run, Review: s.Review, Deep: s.Depth == 2, Budget: s.Budget, Parallel: parallel, Progress: s.Progress}
	if s.Only != "" {
		plan, err := trial.ParsePlan(s.Only)
		if err != nil {
			return Findings{}, err
		}
		search.Only = &plan
	}
	outcomes, possible, err := search.Do(ctx)
	if err == nil && search.Only != nil && !outcomes[0].Fired() {
		err = reason.NoSuchPoint.With("run", s.Only)
	}
	if err != nil {
		return Findings{}, err
	}
	return s.Findings(sc, config, outcomes, possible), nil
}

// Findings are those of a search that has had these outcomes.
func (s Search) Findings(sc *scenario.Scenario, config Config, outcomes []trial.Outcome, possible int) Findings {
	found := Findings{Outcomes: outcomes, Possible: possible}
	if s.Only == "" {
		found.Coverage = coverage(sc, config, outcomes)
	}
	return found
}

// runTrial carries out one plan, without frames.
func runTrial(ctx context.Context, sc *scenario.Scenario, config Config, plan trial.Plan, idleLimit int64) (trial.Outcome, error) {
	isBase := idleLimit == 0
	if isBase {
		config.Audit = &fate.Audit{}
	} else if config.OutOfTime != nil && config.OutOfTime() {
		return trial.Outcome{Plan: plan, Stopped: &trial.Stop{}}, nil
	}
	p, err := New(ctx, sc, config)
	if err != nil {
		return trial.Outcome{}, err
	}
	p.World.Sandbox.NeverFails = !sc.AboutServer
	t := p.newTrial(plan, idleLimit, nil)
	p.setUp()
	var outcome trial.Outcome
	if p.begin(t) {
		t.Play(config.OutOfTime)
		outcome = p.judge(t)
	}
	return outcome, p.finishTrial()
}

// finishTrial is Finish, but a mistyped name says more than that the run had no messages.
func (p *Player) finishTrial() error {
	err := p.Finish()
	if p.Config.Audit != nil && (err == nil || errors.Is(err, reason.NoMessages)) {
		return cmp.Or(p.Config.Audit.Err(p.Scenario, false), err)
	}
	return err
}

// setUp prepares Redis for a trial.
func (p *Player) setUp() {
	p.TakeAll(p.Scenario.Setup())
	if p.Failures != nil {
		p.World.Abort(errors.New(p.Failures[0].String()))
	}
	p.tolerant = true
}

// newTrial makes a trial the player's. Unless host is nil, its workers are real processes.
func (p *Player) newTrial(plan trial.Plan, idleLimit int64, host world.Host) *trial.Trial {
	workers := p.Config.Workers
	settings := trial.Settings{IdleLimit: idleLimit, SameName: workers.SameName, Program: p.Scenario.Program(workers.Program), Host: host}
	p.trial = trial.New(p.Scenario, p.World, plan, settings)
	return p.trial
}

func (p *Player) endTrial() {
	p.World.Supervise(nil)
	p.trial = nil
}

// begin starts a trial's actors, and reports whether it could. A failure is in the world's Err.
func (p *Player) begin(t *trial.Trial) bool {
	if err := t.Begin(); err != nil {
		p.World.Abort(err)
	}
	return p.World.Err() == nil
}

// judge returns the outcome of a trial that has been played. A failure is in the world's Err.
func (p *Player) judge(t *trial.Trial) trial.Outcome {
	// With no fault to blame, an error in a program is a mistake in its text.
	if mistake, in := t.Mistake(); mistake != nil && t.IdleLimit == 0 && !p.improvised {
		p.World.Abort(p.Config.Locate(mistake, in))
	}
	outcome, err := t.Outcome()
	if err != nil {
		p.World.Abort(err)
	}
	return outcome
}

// Replay is a trial to be shown frame by frame, with what came of it.
type Replay struct {
	Outcome   trial.Outcome
	IdleLimit int64
	task      *scenario.Scenario // nil unless its workers were real processes,
	recording grader.Recording   // and this is what they did
}

// NewReplay tries the trial of that name on embedded Redis, so that its first caption can say what is coming.
func NewReplay(ctx context.Context, sc *scenario.Scenario, config Config, name string) (*Replay, error) {
	plan, err := trial.ParsePlan(name)
	if err != nil {
		return nil, err
	}
	config = Config{Workers: config.Workers, Edit: config.Edit, OutOfTime: config.OutOfTime}
	base, err := runTrial(ctx, sc, config, trial.Plan{}, 0)
	if err != nil || plan.String() == base.Plan.String() {
		return &Replay{Outcome: base}, err
	}
	outcome, err := runTrial(ctx, sc, config, plan, base.IdleLimit)
	if err == nil && !outcome.Fired() {
		err = reason.NoSuchPoint.With("run", plan.String())
	}
	return &Replay{Outcome: outcome, IdleLimit: base.IdleLimit}, err
}

// eventsAfterAction is how much longer than its trial a replay may run, once someone has changed it.
const eventsAfterAction = 5000

// trialOf makes the replay's trial the player's.
func (r *Replay) trialOf(p *Player) *trial.Trial {
	if r.hosted() {
		return p.newTrial(r.Outcome.Plan, r.IdleLimit, world.Nobody{})
	}
	return p.newTrial(r.Outcome.Plan, r.IdleLimit, nil)
}

// play goes through a trial that has begun. It leaves out the end of a wait in vain, unless someone has changed the run.
func (r *Replay) play(p *Player, t *trial.Trial) trial.Outcome {
	w := p.World
	if r.hosted() {
		r.playJournal(p, t)
	} else {
		t.Play(func() bool {
			return w.Events() >= r.Outcome.Shown && (!p.Forked || w.Events() > r.Outcome.Shown+eventsAfterAction)
		})
	}
	if p.Forked && !r.hosted() {
		outcome := p.judge(t)
		if outcome.Stopped != nil {
			outcome.Stopped.Events = r.Outcome.Shown + eventsAfterAction
		}
		return outcome
	}
	if r.Outcome.Failed() {
		w.Ledger.Finalize()
	}
	return r.Outcome
}
