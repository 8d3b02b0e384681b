package grader

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/acklab/acklab/sim/internal/engine/fate"
	"github.com/acklab/acklab/sim/internal/engine/journal"
	"github.com/acklab/acklab/sim/internal/proc"
)

// Real times. Those of a careful run are carefulFactor times as long.
const (
	settleTime    = 5 * time.Millisecond  // of quiet before a jump
	blindSettle   = 25 * time.Millisecond // the same, where threads cannot be seen
	holdTime      = time.Second           // the same, for a process that holds a message
	carefulFactor = 6
)

const (
	// A run that is only waiting is looked at once in this time.
	slowRound = 50 * time.Millisecond
	// After this many jumps with no sign of progress, it is only waiting.
	quickJumps = 20
	// A process that has made this many requests about no message is polling, however busy it looks.
	pollRequests = 16
	// overtime is how far the patience is stretched when the clock has hardly moved.
	overtime = 5 * time.Second
	// One that waits for the processor may have up to longOvertime in which to get fairShare of it.
	longOvertime = time.Minute
	fairShare    = time.Second
	// The clock moves at least as fast as the wall's, in steps of this.
	slowestTick = time.Second
	// horizon is the longest idle limit that is looked for when none was sent, in milliseconds.
	horizon = 24 * 60 * 60 * 1000
)

// pace is what the movement of a run's clock depends on.
type pace struct {
	activeAt    time.Time // when some process last did anything with a message
	activeClock int64     // the same on the virtual clock
	jumpedAt    time.Time
	pastLimitAt time.Time // when the clock last jumped past the idle limit
	lostAt      time.Time // since when some message has been beyond hope
	exhausted   bool      // the patience has run out
}

func (r *Run) longer(d time.Duration) time.Duration {
	if r.careful {
		d *= carefulFactor
	}
	return min(d, r.Patience)
}

func (r *Run) settle() time.Duration {
	if proc.SeesThreads {
		return r.longer(settleTime)
	}
	return r.longer(blindSettle)
}

// pause is how long to wait before the next step.
func (r *Run) pause() time.Duration {
	if slices.ContainsFunc(r.live, func(p *process) bool { return !p.started }) ||
		r.progress.jumps > quickJumps || time.Since(r.progress.at) > quickJumps*r.settle() {
		return slowRound
	}
	return r.settle()
}

// step moves the clock if it may, and reports whether the run has ended.
func (r *Run) step(now time.Time) (ended bool) {
	if r.output.flooded() {
		r.world.Abort(fmt.Errorf("the program floods its output: it wrote more than %d MiB in one run", maxOutput>>20))
		return true
	}
	s := r.standing
	if s.Over && (r.trial.GaveUp() || r.some(fate.Duplicated)) {
		return true
	}
	// Even when every message is done, a replacement may yet do harm.
	if r.starts(now) {
		r.sign()
		r.pace.jumpedAt = now
		return false
	}
	if r.lostForGood(now) {
		return true
	}
	impatient := now.Sub(r.progress.at) > r.Patience
	if impatient && s.Thaw+s.Replace == 0 && !r.deservesMore(now) {
		r.pace.exhausted = true
		return true
	}
	switch settled := r.settled(now); {
	case settled && s.Over:
		// A message that was dead-lettered too early may be in the hands of another thread.
		return !s.Wrong || now.Sub(r.pace.activeAt) > r.longer(holdTime)
	case settled || impatient && s.Thaw+s.Replace > 0:
		if millis := r.leap(now); millis > 0 {
			r.progress.jumps++
			r.jump(millis)
			return false
		}
	}
	if now.Sub(r.pace.jumpedAt) >= slowestTick {
		r.jump(slowestTick.Milliseconds())
	}
	return false
}

// deservesMore reports whether the processes may have had no chance to act within
// the patience: they wait for the processor, or the clock has waited for them.
func (r *Run) deservesMore(now time.Time) bool {
	over := now.Sub(r.progress.at) - r.Patience
	if over < overtime && r.progress.jumps < 3 && !r.standing.Traffic {
		return true
	}
	return over < longOvertime && slices.ContainsFunc(r.live, func(p *process) bool {
		if !p.child.Busy() {
			return false
		}
		if p.overdueAt.Before(r.progress.at) {
			p.overdueAt, p.computed = now, p.child.Computed()
		}
		return p.child.Computed()-p.computed < fairShare
	})
}

func (r *Run) jump(millis int64) {
	for _, p := range r.live {
		p.heardSince = 0
	}
	r.do(journal.Entry{Kind: journal.Wait, Millis: millis}, nil)
	r.pace.jumpedAt = time.Now()
	r.thaw()
}

// starts reports whether some process has yet to start.
func (r *Run) starts(now time.Time) (starting bool) {
	for _, p := range r.live {
		if p.started {
			continue
		}
		starting = true
		if err := p.watchStart(now); err != nil {
			r.world.Abort(err)
		}
	}
	return starting
}

func (r *Run) some(f fate.Fate) bool {
	return slices.ContainsFunc(r.standing.Verdicts, func(v fate.Verdict) bool { return v.Fate == f })
}

// settled reports whether every process is waiting, as far as can be told.
func (r *Run) settled(now time.Time) bool {
	return !slices.ContainsFunc(r.live, func(p *process) bool {
		quiet := now.Sub(p.activeAt)
		switch {
		case p.stalled():
			return false
		case quiet < r.settle(), quiet < r.longer(holdTime) && p.holdsAny():
			return true
		case p.heardSince >= pollRequests:
			return false
		case !p.starved && !p.actor.Waits():
			// It has not run out of messages, so its next request may be on its way.
			return quiet < r.longer(holdTime)
		}
		// A thread that never rests must not stop the clock for ever.
		return quiet < r.longer(holdTime) && (now.Sub(p.heardAt) < r.settle() || p.child.Busy())
	})
}

// leap is how far the clock is to jump now that every process waits.
func (r *Run) leap(now time.Time) int64 {
	s := r.standing
	switch {
	case s.Replace > 0 && s.Errors < 2:
		return s.Replace
	case s.Replace > 0:
		// It may end because it finds nothing to do, and count on being run again.
		return s.IdleLimit + 1
	case r.world.Scheduled():
		return r.leapWithPrograms()
	case s.Thaw > 0:
		return r.leapInStall(now)
	}
	return r.leapToClaim()
}

// idle is for how many virtual milliseconds no message has been touched.
func (r *Run) idle() int64 { return r.world.Now() - r.pace.activeClock }

// leapToClaim gives the processes a reason to claim, and the chance. Time alone
// can do harm, since a worker's own keys expire, and yet its true idle limit may
// be unknown. So an ordinary run is sparing with time, and a careful one lavish.
func (r *Run) leapToClaim() int64 {
	limit, idle := r.standing.IdleLimit, r.idle()
	due, timed := r.world.Due()
	lavish := r.careful || !r.knowsIdleLimit()
	heard := slices.ContainsFunc(r.live, func(p *process) bool { return p.heardAt.After(r.pace.pastLimitAt) })
	switch {
	case idle <= limit:
		r.pace.pastLimitAt = time.Now()
		return limit + 1 - idle
	case lavish && idle < horizon && r.progress.jumps > 2:
		return idle
	case !timed:
		return 1
	case lavish, !heard, idle < hopefulLimits*limit:
		return due
	}
	return min(due, 1+hopefulLimits*limit*int64(slowRound)/int64(r.Patience))
}

// leapInStall does not end a stall until another process has had a real chance to rob the stalled one.
func (r *Run) leapInStall(now time.Time) int64 {
	s := r.standing
	left := r.Patience - now.Sub(r.progress.at)
	robbable := slices.ContainsFunc(s.Verdicts, func(v fate.Verdict) bool {
		owner := r.progress.owners[v.Name]
		return v.Fate == fate.Stuck && owner != nil && owner.stalled()
	})
	if !robbable || left <= slowRound {
		return s.Thaw
	}
	if millis := s.IdleLimit + 1 - r.idle(); millis > 0 && millis < s.Thaw {
		return millis
	}
	if due, _ := r.world.Due(); r.progress.jumps < 3 && due < s.Thaw/2 {
		return due
	}
	// The rest is spread over the patience, for a worker that claims by a timer of its own.
	return min(s.Thaw-1, s.Thaw*int64(r.pause())/int64(left))
}

// leapWithPrograms goes to the next timer, while the scenario's own programs have more to do.
func (r *Run) leapWithPrograms() int64 {
	s := r.standing
	// Traffic would pile up while a process sleeps.
	if s.Traffic && !slices.ContainsFunc(r.live, func(p *process) bool { return p.actor.Waits() }) && (s.Thaw == 0 || len(r.live) > 1) {
		return 0
	}
	if r.awaitsIdleLimit() || !s.Traffic && r.trial.Quiet() < r.trial.Patience() {
		r.sign()
	}
	due, _ := r.world.Due()
	return due
}

func (r *Run) knowsIdleLimit() bool { return r.trial.IdleLimit > 0 || r.world.SawIdleLimit() }

// lostForGood reports whether a message has been lost for a while, and nothing could bring it back.
func (r *Run) lostForGood(now time.Time) bool {
	lost := r.standing.Thaw == 0 && r.standing.Replace == 0 && slices.ContainsFunc(r.standing.Verdicts, func(v fate.Verdict) bool {
		return v.Fate == fate.Lost && !slices.ContainsFunc(r.live, func(p *process) bool { return p.holds(v.Name) })
	})
	if !lost || r.pace.lostAt.IsZero() {
		r.pace.lostAt = time.Time{}
		if lost {
			r.pace.lostAt = now
		}
		return false
	}
	if now.Sub(r.pace.lostAt) < r.longer(holdTime) {
		return false
	}
	r.pace.lostAt = now
	// Among many messages, the standing may be out of date.
	r.pace.exhausted = slices.ContainsFunc(r.world.Verdicts(), func(v fate.Verdict) bool { return v.Fate == fate.Lost }) &&
		!slices.ContainsFunc(r.world.Sandbox.Keys(), r.mayKeepMessage)
	return r.pace.exhausted
}

// mayKeepMessage reports whether a key could be a worker's own record of what it
// has yet to do. A short string that names no message is taken for a mark.
func (r *Run) mayKeepMessage(key string) bool {
	if key == r.sc.DLQ || slices.Contains(r.sc.Queues, key) {
		return false
	}
	value := r.world.Sandbox.Peek("GET", key)
	return value.IsError() || len(value.Str) > 12 ||
		slices.ContainsFunc(r.standing.Verdicts, func(v fate.Verdict) bool { return strings.Contains(value.Str, v.Name) })
}
