package grader

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/acklab/acklab/sim/internal/engine/fate"
	"github.com/acklab/acklab/sim/internal/engine/journal"
	"github.com/acklab/acklab/sim/internal/engine/scenario"
	"github.com/acklab/acklab/sim/internal/engine/trial"
	"github.com/acklab/acklab/sim/internal/engine/world"
)

const (
	// After this many requests with no sign of progress, a run's processes share one in each throttleGap.
	freeRequests = 500
	throttleGap  = 2500 * time.Microsecond
	workGap      = 25 * time.Millisecond // the same for work, which under traffic makes one more message
	// A run is a flood past this many requests, and perMessage more for each message that it began with.
	maxRequests = 50_000
	perMessage  = 100
	maxBytes    = 64 << 20
)

// Run is one trial of real processes. It is its world's Host, and must be told its events.
type Run struct {
	*Grader
	sc      *scenario.Scenario
	first   bool // it has no fault, so its failure may mean that the program cannot be graded
	careful bool // it is to confirm a failure

	output   output
	children sync.WaitGroup

	mu       sync.Mutex // guards the world, and all below
	world    *world.World
	trial    *trial.Trial
	standing trial.Standing
	live     []*process
	journal  []journal.Entry
	worth    int // how much of the journal is worth showing, if nothing more comes of the run
	allowed  int // requests
	bytes    int
	nextSlot time.Time
	progress progress
	pace     pace
	seen     seen
}

// seen is what could explain why a program gets nowhere.
type seen struct {
	connected bool
	read      bool   // it has asked one of the task's queues for messages
	noGroup   bool   // it has asked one in the name of a group that is not there
	worked    bool   // it has called WORK_URL as it should
	other     string // another queue that it has asked
	refusal   string // the latest error from Redis
	refusedAt time.Time
	misuse    string // of WORK_URL
	exit      string // how a process last ended by itself
}

// NewRun returns a run of a trial that has not begun. A careful run gives its processes longer to settle.
func (g *Grader) NewRun(sc *scenario.Scenario, w *world.World, t *trial.Trial, plan trial.Plan, careful bool) *Run {
	return &Run{Grader: g, sc: sc, world: w, trial: t, first: len(plan.Faults) == 0, careful: careful, progress: newProgress()}
}

// Play begins the trial and returns at its end, when its processes have been killed.
// It also returns what was done to the world.
func (r *Run) Play(ctx context.Context) (trial.Outcome, []journal.Entry, error) {
	outcome, err := r.play(ctx)
	r.children.Wait()
	switch output := r.output.String(); {
	case err != nil && output != "" && ctx.Err() == nil:
		err = fmt.Errorf("%w\nIts last output:\n  %s", err, strings.ReplaceAll(output, "\n", "\n  "))
	case !outcome.Passed:
		outcome.Output = output
	}
	return outcome, r.journal, err
}

func (r *Run) play(ctx context.Context) (trial.Outcome, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	defer func() {
		for _, p := range r.live {
			r.Reap(p.actor)
		}
	}()
	r.world.Host = r
	if err := r.trial.Begin(r.world); err != nil {
		return trial.Outcome{}, err
	}
	r.standing = r.trial.Review()
	if len(r.standing.Verdicts) == 0 && !r.world.Scheduled() {
		return r.trial.Outcome()
	}
	r.allowed = maxRequests + perMessage*len(r.standing.Verdicts)
	for r.sign(); r.world.Err() == nil && !r.step(time.Now()); {
		r.rest(ctx)
	}
	if err := r.world.Err(); err != nil {
		return trial.Outcome{}, err
	}
	return r.judge()
}

// rest lets go of the lock until the next step is due.
func (r *Run) rest(ctx context.Context) {
	pause, from := r.pause(), time.Now()
	var wake chan struct{}
	if pause > r.settle() {
		wake = make(chan struct{})
	}
	r.progress.wake = wake
	r.mu.Unlock()
	select {
	case <-ctx.Done():
	case <-wake:
	case <-time.After(pause):
	}
	r.mu.Lock()
	r.progress.wake = nil
	// While this process had no turn, as on a machine that is overloaded or asleep, the program may have had none.
	if late := time.Since(from) - 2*slowRound; late > 0 && r.progress.at.Before(from) {
		r.progress.at = r.progress.at.Add(late)
	}
}

// do is the only way in which the world of a run that has begun is changed.
func (r *Run) do(e journal.Entry, peer world.Peer) (fate.Outcome, world.Sabotage) {
	for _, arg := range e.Args {
		r.bytes += len(arg)
	}
	switch {
	case len(r.journal) > r.allowed:
		r.world.Abort(fmt.Errorf("the program floods Redis: it made more than %d requests in one run", r.allowed))
	case r.bytes > maxBytes:
		r.world.Abort(fmt.Errorf("the program floods Redis: it sent more than %d MiB in one run", maxBytes>>20))
	}
	if r.world.Err() != nil {
		return "", world.Slay
	}
	r.journal = append(r.journal, e)
	outcome, sabotage := e.Apply(r.world, peer, nil)
	r.standing = r.trial.Review()
	if r.progress.jumps < jumpsShown && r.progress.requests < requestsShown && (!r.standing.Traffic || r.trial.Quiet() < r.standing.IdleLimit+trafficShown) {
		r.worth = len(r.journal)
	}
	return outcome, sabotage
}

// How much of a wait in vain a replay shows.
const (
	jumpsShown    = 4
	requestsShown = 40
	trafficShown  = 10_000 // milliseconds past the idle limit
)

// throttle slows a program that spins, so that it can be waited for at little cost.
func (r *Run) throttle(p *process, gap time.Duration) {
	r.mu.Lock()
	var wait time.Duration
	if r.progress.requests++; r.progress.requests > freeRequests {
		wait = max(time.Until(r.nextSlot), 0)
		r.nextSlot = time.Now().Add(wait + gap)
	}
	r.mu.Unlock()
	if wait > 0 {
		select {
		case <-time.After(wait):
		case <-p.life.Done():
		}
	}
}

func (r *Run) judge() (trial.Outcome, error) {
	outcome, err := r.trial.Outcome()
	if err != nil {
		return outcome, err
	}
	if !r.world.SawIdleLimit() {
		outcome.IdleLimit = 0
	}
	if r.first {
		if err := r.ungradable(outcome); err != nil {
			return outcome, err
		}
	}
	// Work is never repeated under one key, and more time does not set a limit on deliveries.
	outcome.Sure = outcome.Fate == fate.Duplicated && !r.first ||
		outcome.Fate == fate.Stuck && min(r.progress.deliveries[outcome.Message], r.progress.attempts[outcome.Message]) > hopefulTries && !r.progress.performed[outcome.Message]
	if !outcome.Passed && r.pace.exhausted {
		r.journal = r.journal[:r.worth]
		outcome.Result += r.conduct()
		if !outcome.Sure && time.Since(r.progress.at) > r.Patience {
			outcome.Advice += trial.TimerHint + r.Patience.String() + ", raise --patience."
		}
	}
	if outcome.Fate == fate.Waiting && r.seen.noGroup && !r.seen.read {
		outcome.Advice = "Redis answered NOGROUP. Have the worker create its group when it starts, with XGROUP CREATE at 0, and ignore BUSYGROUP."
	}
	return outcome, nil
}

// ungradable says why the run without faults tells nothing about the program, if it does not.
func (r *Run) ungradable(outcome trial.Outcome) error {
	job := trial.HostedJob(r.sc)
	queues := strings.Join(job.Queues, " or ")
	var why string
	switch seen := r.seen; {
	case seen.read && job.Groups != nil && !slices.ContainsFunc(job.Groups, r.hasGroup):
		return fmt.Errorf("the program does not read %s in the group %s; name its group with --group", queues, job.Groups[0])
	case outcome.Passed || seen.worked:
		return nil
	case seen.misuse != "":
		return errors.New("the program performed nothing: " + seen.misuse)
	case seen.read || seen.noGroup:
		return nil
	case r.trial.GaveUp():
		why = fmt.Sprintf("the program ended (%s) each time before it read %s", seen.exit, queues)
	case seen.other != "":
		why = fmt.Sprintf("the program reads %s, and the messages are in %s; name its stream with --stream", seen.other, queues)
	case r.progress.requests > freeRequests:
		why = fmt.Sprintf("the program floods Redis: it made %d requests, and never read %s", r.progress.requests, queues)
	default:
		why = fmt.Sprintf("the program hangs: it connected to Redis, and did not read %s in %s", queues, r.Patience)
	}
	if r.seen.refusal != "" {
		why += "\nThe last error that it got from Redis: " + r.seen.refusal
	}
	return errors.New(why)
}

func (r *Run) hasGroup(group string) bool {
	return slices.ContainsFunc(trial.HostedJob(r.sc).Queues, func(queue string) bool {
		return !r.world.Sandbox.Peek("XPENDING", queue, group).IsError()
	})
}

// conduct is a clause on what the processes did while the patience ran out, if that was odd.
func (r *Run) conduct() string {
	if r.seen.refusedAt.After(r.progress.at) {
		return "; meanwhile Redis answers: " + strings.TrimSuffix(r.seen.refusal, ".")
	}
	for _, p := range r.live {
		if !p.actor.Waits() && time.Since(p.heardAt) > r.Patience*9/10 {
			return fmt.Sprintf("; %s hangs, and has sent nothing for %s", p.actor.Name, r.Patience)
		}
	}
	if r.progress.requests > freeRequests+int(r.Patience/throttleGap)/2 && r.pace.activeAt.Before(r.progress.at.Add(r.Patience/2)) {
		return fmt.Sprintf("; meanwhile the program floods Redis, with %d requests", r.progress.requests)
	}
	return ""
}
