package play

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/acklab/acklab/sim/internal/engine/fate"
	"github.com/acklab/acklab/sim/internal/engine/grader"
	"github.com/acklab/acklab/sim/internal/engine/scenario"
	"github.com/acklab/acklab/sim/internal/engine/trial"
	"github.com/acklab/acklab/sim/internal/engine/world"
	"github.com/acklab/acklab/sim/words/reason"
)

// HostedRun is a plan for real processes.
type HostedRun struct {
	Plan      trial.Plan
	IdleLimit int64
	grader.Run
}

// Host carries out a plan with a grader's processes in the place of the workers.
func Host(ctx context.Context, task *scenario.Scenario, config Config, processes *grader.Grader, hosted HostedRun) (*Replay, error) {
	sc := new(*task)
	if !sc.NamesTimes {
		sc.Epoch = time.Now().UnixMilli()
	}
	if hosted.Plan.Faults == nil && sc.Produced == nil {
		config.Audit = &fate.Audit{}
	}
	p, err := New(ctx, sc, config)
	if err != nil {
		return nil, err
	}
	p.World.Sandbox.NeverFails = !sc.AboutServer
	driver := processes.NewDriver(sc, p.World, hosted.Run)
	t := p.newTrial(hosted.Plan, hosted.IdleLimit, driver)
	t.Verified = processes.Verify != nil
	p.setUp()
	p.Config.Observer = Listener(driver.Event)
	outcome, recording, err := driver.Play(ctx, t)
	finished := p.finishTrial()
	if errors.Is(err, reason.NoMessages) {
		err = cmp.Or(finished, err)
	}
	return &Replay{Outcome: outcome, IdleLimit: hosted.IdleLimit, task: sc, recording: recording}, cmp.Or(err, finished)
}

// Messages names those that a task's set-up adds for a job.
func Messages(ctx context.Context, task *scenario.Scenario, job *scenario.Job) (names []string, err error) {
	p, err := New(ctx, task, Config{})
	if err != nil {
		return nil, err
	}
	p.setUp()
	for _, v := range p.World.Verdicts() {
		if v.Job == job {
			names = append(names, v.Name)
		}
	}
	return names, p.Finish()
}

// Task is the scenario as real processes had it, with their time of day. It is nil for any other replay.
func (r *Replay) Task() *scenario.Scenario { return r.task }

func (r *Replay) hosted() bool { return r.task != nil }

// produce does again what the user's own producer did, if there was one.
func (r *Replay) produce(p *Player, t *trial.Trial) {
	if p.Scenario.Produced == nil {
		return
	}
	trial.StartProducer(p.World, t.Host)
	for _, e := range r.recording.Production {
		e.Apply(p.World, world.Nobody{}, nil)
	}
}

func (r *Replay) playJournal(p *Player, t *trial.Trial) {
	t.Review()
	for _, e := range r.recording.Trial {
		watcher{p}.Pause(false)
		if p.World.Err() != nil {
			return
		}
		e.Apply(p.World, world.Nobody{}, nil)
		watcher{p}.Pause(false)
		t.Review()
	}
}
