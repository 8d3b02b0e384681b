// Package jail runs visitors' code in child processes of the same binary, under
// caps on time and memory that no interpreter in the server's own process could
// keep. A child has no environment. On Linux it also cannot open a file, reach the
// network or start a program, whatever its interpreter may let through.
package jail

import (
	"cmp"
	"context"
	"errors"
	"os"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/acklab/acklab/sim/share"
)

// Why a job gave no result.
var (
	ErrTime   = errors.New("the job passed its cap on time")
	ErrMemory = errors.New("the job passed its cap on memory")
	ErrStack  = errors.New("the job passed its cap on stack")
	ErrCrash  = errors.New("the job's process crashed")
	ErrBusy   = errors.New("too many jobs are running")
)

var errNoMain = errors.New("the program did not call sim.Main as it started")

// Limits are the caps on one job.
type Limits struct {
	// Time is processor time.
	// Neither waiting for the parent nor a busy machine uses it up. A child that
	// gets no processor is stopped after fifteen times as long, with ErrBusy too.
	Time time.Duration
	// Memory is in bytes, of which a quarter may be stack. The child checks it
	// every few milliseconds and after each job. On Linux the kernel also refuses
	// it much more than twice as much, however briefly.
	Memory int
	// Jobs, unless it is 0, is how many a child does before it is replaced. It is for jobs that leave memory behind.
	Jobs int
}

// Handler does a job in the child. It may ask the parent things, one at a time,
// until it returns the result. A child does many jobs, one after another.
type Handler func(job []byte, ask func(request []byte) []byte) (result []byte)

// Pool is a bounded set of children that do one kind of job. It starts them
// when needed, ends them when idle, and has no goroutine of its own.
type Pool struct {
	title       string // the child's argv[0], by which it knows what it is
	limits      Limits
	patience    time.Duration // how long a job waits for a child
	tenure      time.Duration // how long a job keeps a child that others wait for
	linger      time.Duration // how long a child stays idle
	expressTime time.Duration // how long a job keeps the express slot

	enabled atomic.Bool
	turns   turns
	slots   chan struct{}
	express chan struct{} // one more slot, for jobs that end within expressTime
	waiting atomic.Int32

	mu   sync.Mutex
	idle []*process // the latest used comes last
}

// New returns the pool for one kind of job, whose name is unique in the binary. It needs [Pool.Main] before it is used.
func New(name string, limits Limits) *Pool {
	title := "acklab-jail-" + name
	limits.Time *= raceSlowdown
	// With more children than processors, short jobs get past a few hostile ones.
	size := min(max(2*runtime.GOMAXPROCS(0), 4), 16)
	return &Pool{
		title:       title,
		limits:      limits,
		patience:    5 * limits.Time,
		tenure:      2 * limits.Time,
		linger:      30 * time.Second,
		expressTime: 500 * time.Millisecond * raceSlowdown,
		slots:       make(chan struct{}, size),
		express:     make(chan struct{}, 1),
	}
}

// Main is for the program to call as it starts. In a child of this pool it does jobs
// with handler, and never returns. In any other process it lets the pool start children.
func (p *Pool) Main(handler Handler) {
	if len(os.Args) > 0 && os.Args[0] == p.title {
		serve(p.limits, handler)
	}
	p.enabled.Store(true)
}

// Enabled reports whether Main has been called. Without it, a child would run the whole program again.
func (p *Pool) Enabled() bool { return p.enabled.Load() }

// Do runs job in a child and returns its result. Each request of the child is
// passed to answer, on the caller's goroutine.
//
// The visitor that ctx names has one job running at a time. When all children are
// taken, visitors wait in order of arrival, and get ErrBusy after five times
// Limits.Time. While any waits, a job that has had its child for twice
// Limits.Time gets ErrBusy at its next request: otherwise requests that are slow
// to answer could hold the pool for ever.
//
// A job with a nil answer must have no effect but its result. While it waits it is
// tried briefly in a spare child, so that a short job gets past any long ones.
//
// The end of ctx ends the wait, or kills the child.
func (p *Pool) Do(ctx context.Context, job []byte, answer func(request []byte) []byte) ([]byte, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if !p.Enabled() {
		return nil, errNoMain
	}
	patience, given := ctx.Value(patienceKey{}).(time.Duration)
	if !given {
		patience = p.patience
	}
	patient, cancel := context.WithTimeoutCause(ctx, patience, ErrBusy)
	defer cancel()
	turn, leave := p.turns.join(share.Visitor(ctx))
	defer leave()
	var express chan struct{}
	if answer == nil {
		express = p.express
	}
	for _, slot := range []chan struct{}{turn, p.slots} {
		taken, err := p.enter(patient, slot, express)
		if err == nil && taken == express {
			if result, err := p.runBriefly(ctx, job); !errors.Is(err, errTooLong) {
				return result, err
			}
			express = nil
			_, err = p.enter(patient, slot, nil)
		}
		if err != nil {
			return nil, err
		}
		defer func() { <-slot }()
	}
	return p.run(ctx, job, answer)
}

type patienceKey struct{}

// WithPatience returns a context whose jobs get ErrBusy after that long a wait, in any pool.
func WithPatience(ctx context.Context, patience time.Duration) context.Context {
	return context.WithValue(ctx, patienceKey{}, patience)
}

var errTooLong = errors.New("the job is too long for the express slot")

// runBriefly uses the express slot, which the caller has taken, and frees it.
func (p *Pool) runBriefly(ctx context.Context, job []byte) ([]byte, error) {
	defer func() { <-p.express }()
	brief, cancel := context.WithTimeout(ctx, p.expressTime)
	defer cancel()
	result, err := p.run(brief, job, nil)
	if err != nil && brief.Err() != nil && ctx.Err() == nil {
		return nil, errTooLong
	}
	return result, err
}

func (p *Pool) run(ctx context.Context, job []byte, answer func(request []byte) []byte) ([]byte, error) {
	child, err := p.begin(job)
	if err != nil {
		return nil, err
	}
	done, spare := false, context.AfterFunc(ctx, child.kill)
	defer func() {
		if spare() && done {
			p.park(child)
		} else {
			child.end()
		}
	}()
	for start := time.Now(); ; {
		kind, body, err := child.receive()
		switch {
		case err != nil:
			return nil, cmp.Or(ctx.Err(), err)
		case kind == frameResult:
			child.jobs++
			done = child.jobs != p.limits.Jobs
			return body, nil
		case p.waiting.Load() > 0 && time.Since(start) > p.tenure:
			return nil, ErrBusy
		}
		if child.send(answer(body)) != nil {
			return nil, cmp.Or(ctx.Err(), child.autopsy())
		}
	}
}

// enter takes slot, or else express, which may be nil. It returns the one that it took.
func (p *Pool) enter(ctx context.Context, slot, express chan struct{}) (chan struct{}, error) {
	select {
	case slot <- struct{}{}:
		return slot, nil
	default:
	}
	if slot == p.slots {
		p.waiting.Add(1)
		defer p.waiting.Add(-1)
	}
	select {
	case slot <- struct{}{}:
		return slot, nil
	case express <- struct{}{}:
		return express, nil
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// begin hands job to an idle child, or else to a new one.
func (p *Pool) begin(job []byte) (*process, error) {
	allowance := 15 * p.limits.Time
	if child := p.unpark(); child != nil {
		if child.allowance = allowance; child.send(job) == nil {
			return child, nil
		}
		child.end() // something killed it while it was idle
	}
	child, err := spawn(p.title, p.limits.Memory)
	if err != nil {
		return nil, err
	}
	if child.allowance = allowance; child.send(job) != nil {
		return nil, child.autopsy()
	}
	return child, nil
}

func (p *Pool) park(child *process) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = append(p.idle, child)
	child.retirement = time.AfterFunc(p.linger, func() { p.retire(child) })
}

func (p *Pool) unpark() *process {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.idle) == 0 {
		return nil
	}
	child := p.idle[len(p.idle)-1]
	p.idle = p.idle[:len(p.idle)-1]
	child.retirement.Stop()
	return child
}

// retire ends child, unless a job has just taken it.
func (p *Pool) retire(child *process) {
	p.mu.Lock()
	i := slices.Index(p.idle, child)
	if i >= 0 {
		p.idle = slices.Delete(p.idle, i, i+1)
	}
	p.mu.Unlock()
	if i >= 0 {
		child.end()
	}
}
