package grader

import (
	"context"
	"slices"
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

const (
	// After this many requests with no progress, a run's processes share one in each throttleGap.
	freeRequests = 500
	throttleGap  = 2500 * time.Microsecond
	workGap      = 25 * time.Millisecond // the same for work, which under traffic makes one more message
	// A run is a flood past this many requests, and perMessage more for each message that it began with.
	maxRequests = 50_000
	perMessage  = 100
	maxBytes    = 64 << 20
)

// How much of a wait in vain a replay shows.
const (
	jumpsShown    = 4
	requestsShown = 40
	trafficShown  = 10_000 // milliseconds past the idle limit
)

// Driver plays one trial of real processes. It is the trial's Host, and must be told the world's events.
type Driver struct {
	*Grader
	sc      *scenario.Scenario
	careful bool // the run is to confirm a failure

	output   output
	children sync.WaitGroup

	mu       sync.Mutex // guards the world, and all below
	world    *world.World
	trial    *trial.Trial
	standing trial.Standing
	live     processes
	progress progress
	pacer    pacer
	evidence evidence

	journal         []journal.Entry
	worthShowing    int // how much of the journal is, if nothing more comes of the run
	allowedRequests int
	sentBytes       int
	nextSlot        time.Time // of a request that is throttled
}

// NewDriver returns a driver for a trial in w. A careful one gives its processes longer to settle.
func (g *Grader) NewDriver(sc *scenario.Scenario, w *world.World, careful bool) *Driver {
	d := &Driver{Grader: g, sc: sc, world: w, careful: careful}
	d.progress, d.pacer.driver, d.evidence.driver = newProgress(d), d, d
	return d
}

// Play begins t, and returns at its end, when its processes have been killed.
// It also returns what was done to the world.
func (d *Driver) Play(ctx context.Context, t *trial.Trial) (trial.Outcome, []journal.Entry, error) {
	d.trial = t
	outcome, err := d.play(ctx)
	d.children.Wait()
	switch output := d.output.String(); {
	case err != nil && output != "" && ctx.Err() == nil:
		err = reason.WithLastOutput.With("why", err, "output", strings.ReplaceAll(output, "\n", "\n  "))
	case !outcome.Passed:
		outcome.Output = output
	}
	return outcome, d.journal, err
}

func (d *Driver) play(ctx context.Context) (trial.Outcome, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	defer func() {
		for _, p := range d.live {
			d.Reap(p.actor)
		}
	}()
	if err := d.trial.Begin(); err != nil {
		return trial.Outcome{}, err
	}
	d.standing = d.trial.Review()
	if d.faultFree() && len(d.standing.Verdicts) == 0 && !d.world.Clock.Scheduled() {
		return d.trial.Outcome()
	}
	d.allowedRequests = maxRequests + perMessage*len(d.standing.Verdicts)
	d.progress.mark()
	for d.world.Err() == nil && !d.pacer.step(time.Now()) {
		d.rest(ctx)
	}
	if err := d.world.Err(); err != nil {
		return trial.Outcome{}, err
	}
	return d.judge()
}

// faultFree reports whether the run has no fault, so that its failure may mean that the program cannot be graded.
func (d *Driver) faultFree() bool { return len(d.trial.Plan.Faults) == 0 }

// rest lets go of the lock until the next step is due.
func (d *Driver) rest(ctx context.Context) {
	pause, from := d.pacer.pause(), time.Now()
	var wake chan struct{}
	if pause > d.pacer.settle() {
		wake = make(chan struct{})
	}
	d.progress.wake = wake
	d.mu.Unlock()
	select {
	case <-ctx.Done():
	case <-wake:
	case <-time.After(pause):
	}
	d.mu.Lock()
	d.progress.wake = nil
	// While this process had no turn, as on a machine that is overloaded or asleep, the program may have had none.
	if late := time.Since(from) - 2*slowRound; late > 0 && d.progress.at.Before(from) {
		d.progress.at = d.progress.at.Add(late)
	}
}

// do is the only way in which the world of a run that has begun is changed.
func (d *Driver) do(e journal.Entry, peer world.Peer) (fate.Outcome, world.Interruption) {
	for _, arg := range e.Args {
		d.sentBytes += len(arg)
	}
	switch {
	case len(d.journal) > d.allowedRequests:
		d.world.Abort(reason.FloodsRequests.With("count", d.allowedRequests))
	case d.sentBytes > maxBytes:
		d.world.Abort(reason.FloodsBytes.With("mib", maxBytes>>20))
	}
	if d.world.Err() != nil {
		return "", world.ByKill
	}
	d.journal = append(d.journal, e)
	outcome, interruption := e.Apply(d.world, peer, nil)
	d.standing = d.trial.Review()

	soonAfterProgress := d.progress.jumps < jumpsShown && d.progress.requests < requestsShown
	starved := d.standing.Traffic && d.trial.Quiet() >= d.standing.IdleLimit+trafficShown
	if soonAfterProgress && !starved {
		d.worthShowing = len(d.journal)
	}
	return outcome, interruption
}

// throttle slows a program that spins, so that it can be waited for at little cost.
func (d *Driver) throttle(p *process, gap time.Duration) {
	d.mu.Lock()
	var wait time.Duration
	if d.progress.requests++; d.progress.requests > freeRequests {
		wait = max(time.Until(d.nextSlot), 0)
		d.nextSlot = time.Now().Add(wait + gap)
	}
	d.mu.Unlock()
	if wait > 0 {
		select {
		case <-time.After(wait):
		case <-p.life.Done():
		}
	}
}

// Event follows the world. It is called under the driver's lock.
func (d *Driver) Event(e world.Event) {
	if p := d.live.named(e.Actor); p != nil {
		d.evidence.note(e)
		d.progress.note(p, e)
	}
}

// knowsIdleLimit reports whether the program has sent a minimum idle time, in this run or in the one without faults.
func (d *Driver) knowsIdleLimit() bool {
	return d.trial.IdleLimit > 0 || d.world.Activity.SawIdleLimit()
}

// someMessage reports whether the verdict of some message that the run waits for passes a test.
func (d *Driver) someMessage(test func(fate.Verdict) bool) bool {
	return slices.ContainsFunc(d.standing.Verdicts, test)
}

func (d *Driver) judge() (trial.Outcome, error) {
	outcome, err := d.trial.Outcome()
	if err != nil {
		return outcome, err
	}
	if !d.world.Activity.SawIdleLimit() {
		outcome.IdleLimit = 0
	}
	if d.faultFree() {
		if err := d.evidence.ungradable(outcome); err != nil {
			return outcome, err
		}
	}
	// Work is never repeated under one key, and more time does not set a limit on deliveries.
	repeated := outcome.Fate == fate.Duplicated && !d.faultFree()
	triedForEver := outcome.Fate == fate.Stuck && d.progress.triedInVain(outcome.Message)
	outcome.Sure = repeated || triedForEver
	if !outcome.Passed && d.pacer.gaveUp {
		d.journal = d.journal[:d.worthShowing]
		outcome.Conduct = d.evidence.conduct()
		if !outcome.Sure && time.Since(d.progress.at) > d.Patience {
			outcome.Waited = d.Patience
		}
	}
	if outcome.Fate == fate.Waiting && d.evidence.noGroup && !d.evidence.read {
		outcome.Waited = 0 // no timer would mend that
	}
	return outcome, nil
}
