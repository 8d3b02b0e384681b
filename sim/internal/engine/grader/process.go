package grader

import (
	"context"
	"crypto/rand"
	"slices"
	"time"

	"github.com/acklab/acklab/sim/internal/engine/journal"
	"github.com/acklab/acklab/sim/internal/engine/world"
	"github.com/acklab/acklab/sim/internal/proc"
	"github.com/acklab/acklab/sim/words/reason"
)

// process is one life of a hosted actor. Its driver's lock guards it.
type process struct {
	driver  *Driver
	actor   *world.Actor
	command []string
	token   string // its password, and the path of its WORK_URL
	life    context.Context
	end     context.CancelFunc

	child     *proc.Process // nil while it waits for its turn to start
	freeSlot  func()        // lets another start
	spawnedAt time.Time
	lookedAt  time.Time
	asleep    time.Duration // of its start, with no use of the processor
	connected bool
	started   bool // it has sent more than a handshake

	deploy       *deploy // nil unless it has been asked to stop
	conns        int
	held         []func() // requests that wait for the end of its stall
	hands        map[string]*hand
	activeAt     time.Time // when it last did anything with a message
	foundNothing bool      // since then, a read has found nothing
	heardAt      time.Time
	heardSince   int // requests since it was active, or the clock jumped

	overdueAt time.Time     // when it was first seen busy after the patience had run out
	computed  time.Duration // until then
}

func (p *process) gone() bool { return p.life.Err() != nil }

func (p *process) stalled() bool {
	state, _ := p.actor.State()
	return state == world.Stalled
}

// blocked reports whether it is in a blocking command.
func (p *process) blocked() bool { return p.actor.Connections.Blocked() }

// processes are some of a run's, oldest first.
type processes []*process

func (ps processes) any(test func(*process) bool) bool { return slices.ContainsFunc(ps, test) }

func (ps processes) allStalled() bool {
	return !ps.any(func(p *process) bool { return !p.stalled() })
}

// named returns the latest process of an actor, or nil.
func (ps processes) named(actor string) *process {
	for _, p := range slices.Backward(ps) {
		if p.actor.Name == actor {
			return p
		}
	}
	return nil
}

// Spawn implements world.Host.
func (d *Driver) Spawn(a *world.Actor) {
	p := &process{driver: d, actor: a, command: d.Command, token: rand.Text(), hands: map[string]*hand{}, freeSlot: func() {}}
	p.life, p.end = context.WithCancel(context.Background())
	opensRun := d.workers == nil && d.producer == nil
	if a.Job == nil {
		p.command, d.producer = d.Produce, p
	} else {
		d.workers, d.live = append(d.workers, p), append(d.live, p)
	}
	d.byToken.Store(p.token, p)
	d.children.Go(func() { p.run(opensRun) })
}

// Reap implements world.Host.
func (d *Driver) Reap(a *world.Actor) {
	p := d.live.named(a.Name)
	if a.Job == nil {
		p = d.producer
	}
	if p == nil {
		return
	}
	d.live = slices.DeleteFunc(slices.Clone(d.live), func(other *process) bool { return other == p })
	d.byToken.Delete(p.token)
	p.end()
	if p.child != nil {
		p.child.Kill()
	}
	d.rouse()
}

// awaitTurn reports whether the process has got its turn to start, and has not been reaped first.
func (p *process) awaitTurn(opensRun bool) bool {
	d := p.driver
	take := func(places chan struct{}) bool {
		select {
		case places <- struct{}{}:
			return true
		case <-p.life.Done():
			return false
		}
	}
	// The whole grading waits for a run that is careful or watching, so that goes ahead of the others.
	if opensRun && (d.Pace == Brisk || d.Pace == RealTime) {
		if !take(d.opening) {
			return false
		}
		defer func() { <-d.opening }()
	}
	return take(d.starting)
}

// run starts the command when its turn comes, and returns when it has ended.
func (p *process) run(opensRun bool) {
	d := p.driver
	if !p.awaitTurn(opensRun) {
		return
	}
	child := p.start()
	status := ""
	if child != nil {
		status = child.Wait()
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	p.freeSlot()
	switch {
	case p.gone() || child == nil:
	case p == d.producer && status != proc.Succeeded:
		d.world.Abort(reason.ProducerFails.With("status", status))
	case p == d.producer:
		d.do(journal.Entry{Kind: journal.Exit, Actor: p.actor.Name, Args: []string{status}}, nil)
	case !d.evidence.connected && d.faultFree():
		d.world.Abort(reason.EndedUnconnected.With("status", status))
	default:
		d.evidence.exit = status
		p.syncClock()
		d.do(journal.Entry{Kind: journal.Exit, Actor: p.actor.Name, Args: []string{status}}, nil)
	}
}

// start holds the driver's lock, so that no request comes from a process that is not known yet.
func (p *process) start() *proc.Process {
	d := p.driver
	d.mu.Lock()
	defer d.mu.Unlock()
	p.freeSlot = func() {
		<-d.starting
		p.freeSlot = func() {}
	}
	if p.gone() {
		return nil
	}
	child, err := d.keeper.Start(p.command, d.setting.envOf(p.token, p.actor.Name), d.Dir, &processOutput{output: &d.output, actor: p.actor.Name}, nil)
	if err != nil {
		d.world.Abort(reason.CannotStart.With("why", err))
	}
	p.child, p.spawnedAt, p.lookedAt = child, time.Now(), time.Now()
	return child
}

const (
	// A process that has slept for this much of its start lets another begin.
	asleepInSlot = 100 * time.Millisecond
	minAsleep    = 2 * time.Second
	// One that computes, as a compiler does, may use this many times the patience of processor time.
	computeFactor = 2
	// On a machine that is overloaded, that may take this many times as long.
	loadFactor = 10
	// Where its use of the processor cannot be seen, it has this many times as long in all.
	blindFactor = 4
	minCompute  = 10 * time.Second
)

// watchStarts reports whether some worker has yet to start, and ends the run if one takes too long.
func (d *Driver) watchStarts(now time.Time) (starting bool) {
	for _, p := range d.live {
		if p.started {
			continue
		}
		starting = true
		switch took, tooLong := p.takesTooLong(now); {
		case tooLong && p.connected:
			d.world.Abort(reason.AskedNothing.With("actor", p.actor.Name, "time", took))
		case tooLong:
			d.world.Abort(reason.NeverConnected.With("actor", p.actor.Name, "time", took))
		}
	}
	return starting
}

// takesTooLong reports whether a worker's start, or a producer's whole life, is given up on.
func (p *process) takesTooLong(now time.Time) (took time.Duration, tooLong bool) {
	if p.child == nil || p.gone() {
		return 0, false
	}
	if proc.SeesThreads && !p.child.Busy() {
		p.asleep += min(now.Sub(p.lookedAt), 2*slowRound)
	}
	took = now.Sub(p.spawnedAt)
	p.lookedAt = now
	if p.asleep > asleepInSlot || took > minAsleep && !proc.SeesThreads {
		p.freeSlot()
	}
	patience := p.driver.Patience.forStart()
	compute := max(computeFactor*patience, minCompute)
	limit := loadFactor * compute
	if !proc.SeesThreads {
		limit = blindFactor * compute
	}
	sleptTooLong := p.asleep >= max(patience, minAsleep)
	computedTooLong := took >= minCompute && p.child.Computed() >= compute
	return took.Round(time.Second), sleptTooLong || computedTooLong || took >= limit
}
