package grader

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/acklab/acklab/sim/internal/engine/journal"
	"github.com/acklab/acklab/sim/internal/engine/world"
	"github.com/acklab/acklab/sim/internal/proc"
	"github.com/acklab/acklab/sim/words/reason"
)

// process is one life of a hosted actor. Its driver's lock guards it.
type process struct {
	driver *Driver
	actor  *world.Actor
	token  string // its password, and the path of its WORK_URL
	life   context.Context
	end    context.CancelFunc

	child     *proc.Process // nil while it waits for its turn to start
	freeSlot  func()        // lets another start
	spawnedAt time.Time
	lookedAt  time.Time
	asleep    time.Duration // of its start, with no use of the processor
	connected bool
	started   bool // it has sent more than a handshake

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

// processes are those of a run that are alive.
type processes []*process

func (ps processes) any(test func(*process) bool) bool { return slices.ContainsFunc(ps, test) }

func (ps processes) allStalled() bool {
	return !ps.any(func(p *process) bool { return !p.stalled() })
}

// named returns the process of an actor, or nil.
func (ps processes) named(actor string) *process {
	if i := slices.IndexFunc(ps, func(p *process) bool { return p.actor.Name == actor }); i >= 0 {
		return ps[i]
	}
	return nil
}

// Spawn implements world.Host.
func (d *Driver) Spawn(a *world.Actor) {
	p := &process{driver: d, actor: a, token: rand.Text(), hands: map[string]*hand{}, freeSlot: func() {}}
	p.life, p.end = context.WithCancel(context.Background())
	d.live = append(d.live, p)
	d.byToken.Store(p.token, p)
	d.children.Go(p.run)
}

// Reap implements world.Host.
func (d *Driver) Reap(a *world.Actor) {
	if p := d.live.named(a.Name); p != nil {
		d.live = slices.DeleteFunc(slices.Clone(d.live), func(other *process) bool { return other == p })
		d.byToken.Delete(p.token)
		p.end()
		if p.child != nil {
			p.child.Kill()
		}
	}
}

// run starts the command when its turn comes, and returns when it has ended.
func (p *process) run() {
	d := p.driver
	select {
	case d.starting <- struct{}{}:
	case <-p.life.Done():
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
	case !d.evidence.connected && d.faultFree():
		d.world.Abort(reason.EndedUnconnected.With("status", status))
	default:
		d.evidence.exit = status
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
	child, err := d.keeper.Start(d.Command, p.env(), d.Dir, &processOutput{output: &d.output, actor: p.actor.Name})
	if err != nil {
		d.world.Abort(reason.CannotStart.With("why", err))
	}
	p.child, p.spawnedAt, p.lookedAt = child, time.Now(), time.Now()
	return child
}

func (p *process) env() []string {
	d := p.driver
	direct := "127.0.0.1"
	if others := cmp.Or(os.Getenv("no_proxy"), os.Getenv("NO_PROXY")); others == "*" {
		direct = others
	} else if others != "" {
		direct += "," + others
	}
	// A process that is killed does not flush its output, nor does `go run` remove its files.
	usual := []string{"PYTHONUNBUFFERED=1", "GOTMPDIR=" + cmp.Or(os.Getenv("GOTMPDIR"), d.scratch), "NO_PROXY=" + direct, "no_proxy=" + direct}
	return slices.Concat(usual, d.Env, []string{
		fmt.Sprintf("REDIS_URL=redis://default:%s@%s", p.token, d.redis),
		fmt.Sprintf("WORK_URL=http://%s/%s", d.work, p.token),
		"CONSUMER=" + p.actor.Name,
	})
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

// watchStart says why a process that has not started is given up on, if it is.
func (p *process) watchStart(now time.Time) error {
	if p.child == nil {
		return nil
	}
	if proc.SeesThreads && !p.child.Busy() {
		p.asleep += min(now.Sub(p.lookedAt), 2*slowRound)
	}
	took := now.Sub(p.spawnedAt)
	p.lookedAt = now
	if p.asleep > asleepInSlot || took > minAsleep && !proc.SeesThreads {
		p.freeSlot()
	}
	patience := p.driver.Patience
	compute := max(computeFactor*patience, minCompute)
	limit := loadFactor * compute
	if !proc.SeesThreads {
		limit = blindFactor * compute
	}
	sleptTooLong := p.asleep >= max(patience, minAsleep)
	computedTooLong := took >= minCompute && p.child.Computed() >= compute
	switch {
	case !sleptTooLong && !computedTooLong && took < limit:
		return nil
	case p.connected:
		return reason.AskedNothing.With("actor", p.actor.Name, "time", took.Round(time.Second))
	}
	return reason.NeverConnected.With("actor", p.actor.Name, "time", took.Round(time.Second))
}
