package grader

import (
	"context"
	"crypto/rand"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/acklab/acklab/sim/internal/engine/journal"
	"github.com/acklab/acklab/sim/internal/proc"
	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/gateway"
	"github.com/acklab/acklab/sim/internal/redis/resp"
	"github.com/acklab/acklab/sim/internal/redis/sandbox"
	"github.com/acklab/acklab/sim/words/reason"
)

const (
	// With nothing to suggest work, the verifier is still asked this often, or in real time a fifth as often.
	askEvery = time.Second
	// A verifier may meet a file that is locked or half written, so it fails only if it does so this often in a row.
	verifyTries = 4
	retryPause  = 100 * time.Millisecond
	maxVerified = 8 << 20 // bytes of its output
)

// verifier learns what has been performed by running the user's command for that. Its driver's lock
// guards it, and is let go while the command runs. With no such command, its methods do nothing.
type verifier struct {
	driver *Driver
	ctx    context.Context
	stop   context.CancelFunc
	token  string

	turn    sync.Mutex // is held through each asking
	asking  int
	stale   bool // something has happened since it was last asked that may have led to work
	askedAt time.Time
	counts  map[string]int // the performances that the world has been told of
	failure error          // of its latest run, while it has never printed a name
}

// begin is for before the workers start, when nothing can have been performed.
func (v *verifier) begin(ctx context.Context) {
	d := v.driver
	if d.Verify == nil || d.world.Err() != nil {
		return
	}
	v.ctx, v.stop = context.WithCancel(ctx)
	v.token, v.counts = rand.Text(), map[string]int{}
	d.byToken.Store(v.token, v)
	v.ask()
}

func (v *verifier) end() {
	if v.stop != nil {
		v.stop()
		v.driver.byToken.Delete(v.token)
	}
}

func (v *verifier) active() bool { return v.ctx != nil && v.ctx.Err() == nil }

// unsure reports whether there may be work that the world has not been told of.
func (v *verifier) unsure() bool { return v.active() && (v.stale || v.asking > 0) }

func (v *verifier) askIfDue() {
	d, every := v.driver, askEvery
	if d.wall != nil {
		every *= 5
	}
	atRest := time.Since(d.progress.activeAt) >= d.pacer.settle()
	starting := d.live.any(func(p *process) bool { return !p.started })
	if v.active() && v.asking == 0 && (v.stale && atRest || !starting && time.Since(v.askedAt) >= every) {
		v.ask()
	}
}

// before asks ahead of a worker's command, so that work is in its right place among the requests. It takes the driver's lock.
func (v *verifier) before(p *process, args []string) {
	d := v.driver
	d.mu.Lock()
	defer d.mu.Unlock()
	if !v.active() || p.gone() || isGreeting(args) {
		return
	}
	spec := command.Find(args)
	mayFinish := spec != nil && !spec.Is(command.Blocks) && (spec.Is(command.Write) || slices.Contains([]string{"EVAL", "EVALSHA", "EXEC"}, spec.Name))
	if v.stale || mayFinish && p.holdsAny() && d.progress.requests < requestsShown {
		v.ask()
	}
}

// findsMore asks once more, at the end of a run.
func (v *verifier) findsMore() bool {
	if !v.active() {
		return false
	}
	printed, more := v.ask()
	for name, count := range v.counts {
		if !more && printed != nil && printed[name] < count {
			v.driver.world.Abort(reason.VerifierForgets.With("message", name))
		}
	}
	return more
}

// ask runs the command, and tells the world of what is new. printed is nil if the command failed.
func (v *verifier) ask() (printed map[string]int, more bool) {
	d := v.driver
	v.asking++
	defer func() { v.asking, v.askedAt = v.asking-1, time.Now() }()
	for try := 1; v.active(); try++ {
		v.stale = false
		text, err := v.run()
		if err != nil && text == "" && len(v.counts) == 0 && d.world.Err() == nil {
			v.failure = err // until the first work, its file or its table may not be there
			return nil, false
		}
		if err == nil {
			printed, err = v.count(text)
		}
		switch {
		case !v.active():
		case err == nil:
			v.failure = nil
			return printed, v.tell(text, printed)
		case try == verifyTries || d.world.Err() != nil:
			d.world.Abort(err)
			return nil, false
		default:
			d.mu.Unlock()
			time.Sleep(time.Duration(try) * retryPause)
			d.mu.Lock()
		}
	}
	return nil, false
}

// run returns what the command printed.
func (v *verifier) run() (string, error) {
	d := v.driver
	d.children.Add(1)
	defer d.children.Done()
	d.mu.Unlock()
	v.turn.Lock()
	text, fatal, err := v.runUnlocked()
	v.turn.Unlock()
	d.mu.Lock()
	if fatal && v.active() {
		d.world.Abort(err)
	}
	return text, err
}

func (v *verifier) runUnlocked() (text string, fatal bool, err error) {
	d := v.driver
	out, err := os.CreateTemp(d.scratch, "verified-")
	if err != nil {
		return "", true, err
	}
	defer os.Remove(out.Name())
	defer out.Close()
	var complaints output
	child, err := d.keeper.Start(d.Verify, d.setting.envOf(v.token, "verifier"), d.Dir, &processOutput{output: &complaints, actor: "verifier"}, out)
	if err != nil {
		return "", true, reason.VerifierFails.With("status", err, "output", "")
	}
	limit := loadFactor * max(d.Patience.forStart(), minAsleep) / 2
	ctx, cancel := context.WithTimeout(v.ctx, limit)
	defer cancel()
	defer context.AfterFunc(ctx, child.Kill)()
	status := child.Wait()
	data, err := io.ReadAll(io.NewSectionReader(out, 0, maxVerified+1))
	switch {
	case ctx.Err() != nil:
		return "", true, reason.VerifierHangs.With("time", limit)
	case len(data) > maxVerified:
		return "", true, reason.VerifierFloods.With("mib", maxVerified>>20)
	case status != proc.Succeeded:
		return strings.TrimSpace(string(data)), false, reason.VerifierFails.With("status", status, "output", strings.ReplaceAll("\n"+complaints.String(), "\n", "\n  "))
	}
	return string(data), err != nil, err
}

func names(text string) (all []string) {
	for line := range strings.Lines(strings.TrimPrefix(text, "\uFEFF")) {
		if name := strings.TrimSpace(line); name != "" {
			all = append(all, name)
		}
	}
	return all
}

func (v *verifier) count(text string) (map[string]int, error) {
	d, printed := v.driver, map[string]int{}
	for _, name := range names(text) {
		switch {
		case !d.world.Ledger.Messages.Known(name):
			return nil, reason.VerifierNamesNone.With("line", strconv.Quote(resp.Abridge(name, 80)))
		case d.workers == nil:
			return nil, reason.VerifiedTooSoon.With("message", name)
		}
		printed[name]++
	}
	return printed, nil
}

// tell tells the world of the performances that it does not know of, in the order in which they were printed.
func (v *verifier) tell(text string, printed map[string]int) (more bool) {
	d := v.driver
	for _, name := range names(text) {
		if v.counts[name] < printed[name] {
			v.counts[name]++
			d.do(journal.Entry{Kind: journal.Performed, Actor: v.doerOf(name).actor.Name, Args: []string{name}}, nil)
			more = true
		}
	}
	return more
}

// doerOf guesses which process performed a message: the last to be given it, or else the last to be heard.
func (v *verifier) doerOf(message string) *process {
	d := v.driver
	if p := d.progress.owners[message]; p != nil && slices.Contains(d.world.Actors.All(), p.actor) {
		return p
	}
	return slices.MaxFunc(d.workers, func(a, b *process) int { return a.heardAt.Compare(b.heardAt) })
}

// reader is a verifier's connection to Redis. It is no part of the run, so it may only read.
type reader struct {
	*verifier
	conn *sandbox.Conn
	sink gateway.Sink
}

func (v *verifier) admit(sink gateway.Sink) (gateway.Client, error) {
	v.driver.mu.Lock()
	defer v.driver.mu.Unlock()
	if !v.active() {
		return nil, gateway.ErrWrongPassword
	}
	return &reader{v, v.driver.world.Sandbox.Server.Bystander("verifier"), sink}, nil
}

func (r *reader) Do(args []string) {
	r.driver.mu.Lock()
	defer r.driver.mu.Unlock()
	spec := command.Find(args)
	switch {
	case !r.active():
		r.sink.Hangup()
	case isGreeting(args):
		reply, _ := r.conn.Do(args)
		r.sink.Reply(reply)
	case spec != nil && spec.Is(command.Write):
		r.sink.Reply(resp.Errorf("ERR %v", reason.VerifierWrites))
	default:
		r.sink.Reply(r.driver.world.Sandbox.Peek(args...))
	}
}

func (r *reader) Close() {
	r.driver.mu.Lock()
	defer r.driver.mu.Unlock()
	if r.active() {
		r.conn.Close()
	}
}
