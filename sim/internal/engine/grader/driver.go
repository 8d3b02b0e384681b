package grader

import (
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	"github.com/acklab/acklab/sim/internal/engine/fate"
	"github.com/acklab/acklab/sim/internal/engine/journal"
	"github.com/acklab/acklab/sim/internal/engine/scenario"
	"github.com/acklab/acklab/sim/internal/engine/trial"
	"github.com/acklab/acklab/sim/internal/engine/world"
	"github.com/acklab/acklab/sim/words/reason"
)

// How much of a wait in vain a replay shows.
const (
	jumpsShown    = 4
	requestsShown = 40
	trafficShown  = 10_000 // milliseconds past the idle limit
)

// ending is why a run has ended.
type ending uint8

const (
	goesOn   ending = iota
	finished        // every message has a fate that more time would not change
	lostForGood
	impatient
)

// Driver plays one trial of real processes. It is the trial's Host, and must be told the world's events.
type Driver struct {
	*Grader
	Run
	sc *scenario.Scenario

	setting  setting
	output   output
	children sync.WaitGroup

	mu       sync.Mutex // guards the world, and all below
	world    *world.World
	trial    *trial.Trial
	standing trial.Standing
	patience time.Duration
	workers  processes // all that there have been
	live     processes
	producer *process // or nil
	progress progress
	pacer    pacer
	wall     *wall // nil while the clock may jump
	verifier verifier
	evidence evidence
	hurry    hurry
	flood    flood
	wake     chan struct{} // while the driver takes a long rest

	journal      []journal.Entry
	produced     int // how much of the journal came before the trial began
	worthShowing int // how much of it is, if nothing more comes of the run
}

// Recording is what was done to the world of a run.
type Recording struct {
	Production []journal.Entry // before the trial began
	Trial      []journal.Entry
}

// NewDriver returns a driver for a trial in w.
func (g *Grader) NewDriver(sc *scenario.Scenario, w *world.World, run Run) *Driver {
	d := &Driver{Grader: g, Run: run, sc: sc, world: w}
	d.progress, d.pacer.driver, d.evidence.driver, d.flood.driver = newProgress(d), d, d, d
	d.verifier.driver, d.hurry = d, newHurry()
	return d
}

// Play begins t, and returns at its end, when its processes have been killed.
func (d *Driver) Play(ctx context.Context, t *trial.Trial) (_ trial.Outcome, _ Recording, err error) {
	d.trial, d.patience = t, d.Patience.at(d.Pace, t.Plan.Faults == nil)
	if d.setting, err = d.newSetting(d.sc); err != nil {
		return trial.Outcome{}, Recording{}, err
	}
	outcome, err := d.play(ctx)
	d.children.Wait()
	d.setting.remove()
	switch output := d.output.String(); {
	case err != nil && output != "" && ctx.Err() == nil && !errors.Is(err, reason.NoMessages):
		err = reason.WithLastOutput.With("why", err, "output", strings.ReplaceAll(output, "\n", "\n  "))
	case !outcome.Passed:
		outcome.Output = output
	}
	return outcome, Recording{d.journal[:d.produced], d.journal[d.produced:]}, err
}

func (d *Driver) play(ctx context.Context) (trial.Outcome, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	defer d.reapAll()
	d.produce(ctx)
	d.produced, d.worthShowing = len(d.journal), len(d.journal)
	d.verifier.begin(ctx)
	if err := d.world.Err(); err != nil {
		return trial.Outcome{}, err
	}
	if err := d.trial.Begin(); err != nil {
		return trial.Outcome{}, err
	}
	d.standing = d.trial.Review()
	if d.faultFree() && len(d.standing.Verdicts) == 0 && !d.world.Clock.Scheduled() {
		return d.trial.Outcome()
	}
	if d.Pace >= RealTime {
		d.wall = newWall(d)
	}
	d.flood.begin()
	d.progress.mark()
	for d.world.Err() == nil {
		d.verifier.askIfDue()
		if end := d.step(time.Now()); end != goesOn && !d.verifier.findsMore() && d.world.Err() == nil {
			return d.judge(end)
		}
		d.rest(ctx, d.pause())
	}
	return trial.Outcome{}, d.world.Err()
}

func (d *Driver) reapAll() {
	d.verifier.end()
	for _, p := range d.live {
		d.Reap(p.actor)
	}
	if d.producer != nil {
		d.Reap(d.producer.actor)
	}
}

// step moves the clock if it may, and says whether the run has ended.
func (d *Driver) step(now time.Time) ending {
	if d.output.flooded() {
		d.world.Abort(reason.FloodsOutput.With("mib", maxOutput>>20))
		return goesOn
	}
	if d.standing.Repeated {
		return finished
	}
	for _, p := range d.live {
		p.goOnWithDeploy(now)
	}
	if d.wall != nil {
		return d.wall.step(now)
	}
	return d.pacer.step(now)
}

// pause is how long to wait before the next step.
func (d *Driver) pause() time.Duration {
	if d.wall == nil || d.live.any((*process).awaitsSignal) {
		return d.pacer.pause()
	}
	return d.wall.pause()
}

// faultFree reports whether the run has no fault, so that its failure may mean that the program cannot be graded.
func (d *Driver) faultFree() bool { return len(d.trial.Plan.Faults) == 0 }

// rest lets go of the lock for a while. Progress cuts a long rest short.
func (d *Driver) rest(ctx context.Context, pause time.Duration) {
	from := time.Now()
	var wake chan struct{}
	if pause > d.pacer.settle() {
		wake = make(chan struct{})
	}
	d.wake = wake
	d.mu.Unlock()
	select {
	case <-ctx.Done():
	case <-wake:
	case <-time.After(pause):
	}
	d.mu.Lock()
	d.wake = nil
	// While this process had no turn, as on a machine that is overloaded or asleep, the program may have had none.
	if late := time.Since(from) - max(pause, slowRound) - slowRound; late > 0 && d.progress.at.Before(from) {
		d.progress.at = d.progress.at.Add(late)
	}
}

// rouse ends a long rest.
func (d *Driver) rouse() {
	if d.wake != nil {
		close(d.wake)
		d.wake = nil
	}
}

// do is the only way in which the world of a run is changed.
func (d *Driver) do(e journal.Entry, peer world.Peer) (fate.Outcome, world.Interruption) {
	if d.flood.note(e); d.world.Err() != nil {
		return "", world.ByKill
	}
	d.journal = append(d.journal, e)
	outcome, interruption := e.Apply(d.world, peer, nil)
	if d.workers == nil {
		return outcome, interruption // the producer is at work
	}
	d.standing = d.trial.Review()
	d.hurry.follow(d.standing)

	soonAfterProgress := d.progress.jumps < jumpsShown && d.progress.requests < requestsShown
	starved := d.standing.Traffic && d.trial.Quiet() >= d.standing.IdleLimit+trafficShown
	if soonAfterProgress && !starved {
		d.worthShowing = len(d.journal)
	}
	return outcome, interruption
}

// wait moves the clock.
func (d *Driver) wait(millis int64) {
	d.do(journal.Entry{Kind: journal.Wait, Millis: millis}, nil)
	d.thaw()
}

// Event follows the world. It is called under the driver's lock.
func (d *Driver) Event(e world.Event) {
	if e.Kind == world.Failure || e.Kind == world.ServerChange {
		for _, p := range d.live {
			d.progress.acted(p, true)
		}
	}
	if p := d.workers.named(e.Actor); p != nil {
		d.evidence.note(e)
		d.progress.note(p, e)
	}
}

// knowsIdleLimit reports whether the program has sent a minimum idle time, in this run or in the one without faults.
func (d *Driver) knowsIdleLimit() bool {
	return d.trial.IdleLimit > 0 || d.world.Activity.SawIdleLimit()
}
