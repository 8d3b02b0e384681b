package play

import (
	"cmp"
	"context"
	"errors"
	"runtime"

	"github.com/acklab/acklab/sim/internal/engine/grader"
	"github.com/acklab/acklab/sim/internal/engine/journal"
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
}

// Findings are what came of a search.
type Findings struct {
	Outcomes []trial.Outcome
	Possible int // runs, with no budget
}

// Explore plays the trials of a scenario's own programs.
func Explore(ctx context.Context, sc *scenario.Scenario, config Config, s Search) (Findings, error) {
	return s.Run(ctx, runtime.GOMAXPROCS(0), func(ctx context.Context, plan trial.Plan, idleLimit int64) (trial.Outcome, error) {
		return runTrial(ctx, sc, config, plan, idleLimit)
	})
}

// Run has run carry out each of the search's plans, that many at once.
func (s Search) Run(ctx context.Context, parallel int, run func(context.Context, trial.Plan, int64) (trial.Outcome, error)) (Findings, error) {
	if s.Depth < 0 || s.Depth > 2 {
		return Findings{}, reason.BadDepth.With("depth", s.Depth)
	}
	search := trial.Search{Run: run, Deep: s.Depth == 2, Budget: s.Budget, Parallel: parallel, Progress: s.Progress}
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
	return Findings{outcomes, possible}, err
}

// runTrial carries out one plan, without frames.
func runTrial(ctx context.Context, sc *scenario.Scenario, config Config, plan trial.Plan, idleLimit int64) (trial.Outcome, error) {
	p, err := New(ctx, sc, config)
	if err != nil {
		return trial.Outcome{}, err
	}
	p.setUp()
	outcome := playTrial(p, plan, idleLimit, func() {})
	return outcome, p.Finish()
}

// setUp prepares Redis for a trial.
func (p *Player) setUp() {
	p.TakeAll(p.Scenario.Setup())
	if p.Failures != nil {
		p.World.Abort(errors.New(p.Failures[0].String()))
	}
}

// newTrial makes a trial the player's. Unless host is nil, its workers are real processes.
func (p *Player) newTrial(plan trial.Plan, idleLimit int64, host world.Host) *trial.Trial {
	workers := p.Config.Workers
	settings := trial.Settings{IdleLimit: idleLimit, SameName: workers.SameName, Program: p.Scenario.Program(workers.Program), Host: host}
	p.trial, p.tolerant = trial.New(p.Scenario, p.World, plan, settings), true
	return p.trial
}

func (p *Player) endTrial() {
	p.World.Supervise(nil)
	p.trial = nil
}

// playTrial starts the workers, calls begun, and plays a plan. A failure is in the world's Err.
func playTrial(p *Player, plan trial.Plan, idleLimit int64, begun func()) trial.Outcome {
	t := p.newTrial(plan, idleLimit, nil)
	if err := t.Begin(); err != nil {
		p.World.Abort(err)
		return trial.Outcome{}
	}
	begun()
	t.Play()
	// With no fault to blame, an error in a program is a mistake in its text.
	if mistake, in := t.Mistake(); mistake != nil && idleLimit == 0 && !p.improvised {
		p.World.Abort(p.Config.Edit.Locate(mistake, in))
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
	idleLimit int64
	hosted    bool            // its workers were real processes,
	journal   []journal.Entry // and this is what they did
}

// NewReplay tries the trial of that name on embedded Redis, so that its first caption can say what is coming.
func NewReplay(ctx context.Context, sc *scenario.Scenario, config Config, name string) (*Replay, error) {
	plan, err := trial.ParsePlan(name)
	if err != nil {
		return nil, err
	}
	config = Config{Workers: config.Workers, Edit: config.Edit}
	base, err := runTrial(ctx, sc, config, trial.Plan{}, 0)
	if err != nil || plan.String() == base.Plan.String() {
		return &Replay{Outcome: base}, err
	}
	outcome, err := runTrial(ctx, sc, config, plan, base.IdleLimit)
	if err == nil && !outcome.Fired() {
		err = reason.NoSuchPoint.With("run", plan.String())
	}
	return &Replay{Outcome: outcome, idleLimit: base.IdleLimit}, err
}

// HostedRun is a plan for real processes. A Careful one gives them longer to settle.
type HostedRun struct {
	Plan      trial.Plan
	IdleLimit int64
	Careful   bool
}

// Host carries out a plan with a grader's processes in the place of the workers.
func Host(ctx context.Context, sc *scenario.Scenario, config Config, processes *grader.Grader, hosted HostedRun) (*Replay, error) {
	p, err := New(ctx, sc, config)
	if err != nil {
		return nil, err
	}
	p.setUp()
	driver := processes.NewDriver(sc, p.World, hosted.Careful)
	p.Config.Observer = Listener(driver.Event)
	outcome, done, err := driver.Play(ctx, p.newTrial(hosted.Plan, hosted.IdleLimit, driver))
	return &Replay{Outcome: outcome, idleLimit: hosted.IdleLimit, hosted: true, journal: done}, cmp.Or(err, p.Finish())
}

// playReplay is playTrial for a trial that has been played before.
func playReplay(p *Player, r *Replay, begun func()) trial.Outcome {
	defer p.endTrial()
	if !r.hosted {
		return playTrial(p, r.Outcome.Plan, r.idleLimit, begun)
	}
	t := p.newTrial(r.Outcome.Plan, r.idleLimit, world.Nobody{})
	if err := t.Begin(); err != nil {
		p.World.Abort(err)
		return r.Outcome
	}
	begun()
	t.Review()
	for _, e := range r.journal {
		watcher{p}.Pause(false)
		if p.World.Err() != nil {
			break
		}
		e.Apply(p.World, world.Nobody{}, nil)
		watcher{p}.Pause(false)
		t.Review()
	}
	return r.Outcome
}
