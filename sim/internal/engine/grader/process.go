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
)

// process is one life of a hosted actor. Its run's lock guards it.
type process struct {
	run   *Run
	actor *world.Actor
	token string // its password, and the path of its WORK_URL
	life  context.Context
	end   context.CancelFunc

	child     *proc.Process // nil while it waits for its turn to start
	leaveLine func()        // lets another start
	spawnedAt time.Time
	lookedAt  time.Time
	dozed     time.Duration // of its start, with no use of the processor
	connected bool
	started   bool // it has sent more than a handshake

	conns      int
	held       []func() // requests that wait for the end of its stall
	hands      map[string]*hand
	activeAt   time.Time // when it last did anything with a message
	starved    bool      // since then, a read has found nothing
	heardAt    time.Time
	heardSince int // requests since it was active, or the clock jumped

	overdueAt time.Time     // when it was first seen busy after the patience had run out
	computed  time.Duration // until then
}

func (p *process) gone() bool { return p.life.Err() != nil }

// Spawn implements world.Host.
func (r *Run) Spawn(a *world.Actor) {
	p := &process{run: r, actor: a, token: rand.Text(), hands: map[string]*hand{}, leaveLine: func() {}}
	p.life, p.end = context.WithCancel(context.Background())
	r.live = append(r.live, p)
	r.byToken.Store(p.token, p)
	r.children.Go(p.live)
}

// Reap implements world.Host.
func (r *Run) Reap(a *world.Actor) {
	if p := r.processOf(a.Name); p != nil {
		r.live = slices.DeleteFunc(slices.Clone(r.live), func(other *process) bool { return other == p })
		r.byToken.Delete(p.token)
		if p.end(); p.child != nil {
			p.child.Kill()
		}
	}
}

func (r *Run) processOf(actor string) *process {
	if i := slices.IndexFunc(r.live, func(p *process) bool { return p.actor.Name == actor }); i >= 0 {
		return r.live[i]
	}
	return nil
}

// live starts the command when its turn comes, and returns when it has ended.
func (p *process) live() {
	r := p.run
	select {
	case r.starting <- struct{}{}:
	case <-p.life.Done():
		return
	}
	child := p.start()
	status := ""
	if child != nil {
		status = child.Wait()
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	switch p.leaveLine(); {
	case p.gone() || child == nil:
	case !r.seen.connected && r.first:
		r.world.Abort(fmt.Errorf("the program ended (%s) before it connected to Redis; a worker reads REDIS_URL, and runs until it is killed", status))
	default:
		r.seen.exit = status
		r.do(journal.Entry{Kind: journal.Exit, Actor: p.actor.Name, Args: []string{status}}, nil)
	}
}

// start holds the run's lock, so that no request comes from a process that is not known yet.
func (p *process) start() *proc.Process {
	r := p.run
	r.mu.Lock()
	defer r.mu.Unlock()
	p.leaveLine = func() {
		<-r.starting
		p.leaveLine = func() {}
	}
	if p.gone() {
		return nil
	}
	child, err := r.keeper.Start(r.Command, p.env(), r.Dir, &speaker{output: &r.output, actor: p.actor.Name})
	if err != nil {
		r.world.Abort(fmt.Errorf("the program cannot be started: %w", err))
	}
	p.child, p.spawnedAt, p.lookedAt = child, time.Now(), time.Now()
	return child
}

func (p *process) env() []string {
	r := p.run
	direct := "127.0.0.1"
	if others := cmp.Or(os.Getenv("no_proxy"), os.Getenv("NO_PROXY")); others == "*" {
		direct = others
	} else if others != "" {
		direct += "," + others
	}
	// A process that is killed does not flush its output, nor does `go run` remove its files.
	usual := []string{"PYTHONUNBUFFERED=1", "GOTMPDIR=" + cmp.Or(os.Getenv("GOTMPDIR"), r.scratch), "NO_PROXY=" + direct, "no_proxy=" + direct}
	return slices.Concat(usual, r.Env, []string{
		fmt.Sprintf("REDIS_URL=redis://default:%s@%s", p.token, r.redis),
		fmt.Sprintf("WORK_URL=http://%s/%s", r.work, p.token),
		"CONSUMER=" + p.actor.Name,
	})
}

const (
	// A process that has slept for this much of its start lets another begin.
	dozeInLine = 100 * time.Millisecond
	minDoze    = 2 * time.Second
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
		p.dozed += min(now.Sub(p.lookedAt), 2*slowRound)
	}
	took := now.Sub(p.spawnedAt)
	if p.lookedAt = now; p.dozed > dozeInLine || took > minDoze && !proc.SeesThreads {
		p.leaveLine()
	}
	compute := max(computeFactor*p.run.Patience, minCompute)
	limit := loadFactor * compute
	if !proc.SeesThreads {
		limit = blindFactor * compute
	}
	switch {
	case p.dozed < max(p.run.Patience, minDoze) && took < limit && (took < minCompute || p.child.Computed() < compute):
		return nil
	case p.connected:
		return fmt.Errorf("the program hangs: %s connected to Redis, and then asked for nothing in %s", p.actor.Name, took.Round(time.Second))
	}
	return fmt.Errorf("the program never connected to Redis: %s had %s to do so; it must use the address and the password in REDIS_URL (for a slow start, raise --patience)",
		p.actor.Name, took.Round(time.Second))
}
