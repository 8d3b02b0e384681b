package grader

import (
	"slices"
	"strings"
	"time"

	"github.com/acklab/acklab/sim/internal/engine/fate"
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
	// After this many jumps with no progress, it is only waiting.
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
	// Once every produced message is done, the clock makes this many jumps, in case one comes back.
	lingeringJumps = 8
)

// pacer decides when a run's clock jumps, and when such a run ends.
type pacer struct {
	driver *Driver

	jumpedAt    time.Time
	pastLimitAt time.Time // when the clock last jumped past the idle limit
	troubledAt  time.Time
	lostAt      time.Time // since when some message has been lost, and in nobody's hands
}

// scaled is a real time as this run takes it.
func (pc *pacer) scaled(d time.Duration) time.Duration {
	if pc.driver.Pace != Brisk {
		d *= carefulFactor
	}
	return min(d, pc.driver.patience)
}

// settle is how long the processes must have been quiet before a jump.
func (pc *pacer) settle() time.Duration {
	if proc.SeesThreads {
		return pc.scaled(settleTime)
	}
	return pc.scaled(blindSettle)
}

// pause is how long to wait before the next step.
func (pc *pacer) pause() time.Duration {
	d := pc.driver
	starting := d.live.any(func(p *process) bool { return !p.started })
	onlyWaiting := d.SitsOutTrouble && d.standing.Trouble > 0 || d.progress.jumps > quickJumps || time.Since(d.progress.at) > quickJumps*pc.settle()
	if starting || onlyWaiting {
		return slowRound
	}
	return pc.settle()
}

func (pc *pacer) step(now time.Time) ending {
	d := pc.driver
	s := d.standing
	if s.GaveUp {
		return finished
	}
	// Even when every message is done, a replacement may yet do harm.
	if d.watchStarts(now) {
		d.progress.mark()
		pc.jumpedAt = now
		return goesOn
	}
	if s.Trouble > 0 && d.SitsOutTrouble && now.Sub(pc.troubleFrom(now)) < longestStall {
		d.progress.mark()
		pc.jump(min(now.Sub(pc.jumpedAt).Milliseconds(), s.Trouble))
		return goesOn
	}
	isImpatient, faultLasts := now.Sub(d.progress.at) > d.patience, s.FaultLasts()
	switch {
	case pc.lostForGood(now):
		return lostForGood
	case isImpatient && !faultLasts && !pc.deservesOvertime(now):
		return impatient
	}
	atRest := !d.verifier.unsure() && !d.live.any(func(p *process) bool { return pc.mayBeBusy(p, now) })
	lingers := d.sc.Produced != nil && (d.progress.jumps < lingeringJumps || d.evidence.leavesPending())
	switch {
	case atRest && s.Settled && !lingers:
		// A message that was dead-lettered too early may be in the hands of another thread.
		if !s.Wrong || now.Sub(d.progress.activeAt) > pc.scaled(holdTime) {
			return finished
		}
		return goesOn
	case atRest || isImpatient && faultLasts:
		if millis := pc.nextJump(now); millis > 0 {
			d.progress.jumps++
			if millis != s.Replace {
				d.hurry.jumps++
			}
			pc.jump(millis)
			return goesOn
		}
	}
	if now.Sub(pc.jumpedAt) >= slowestTick {
		pc.jump(slowestTick.Milliseconds())
	}
	return goesOn
}

// troubleFrom returns when Redis was first seen in trouble.
func (pc *pacer) troubleFrom(now time.Time) time.Time {
	if pc.troubledAt.IsZero() {
		pc.troubledAt, pc.jumpedAt = now, now
	}
	return pc.troubledAt
}

// deservesOvertime reports whether the processes may have had no chance to act within
// the patience: they wait for the processor, or the clock has waited for them.
func (pc *pacer) deservesOvertime(now time.Time) bool {
	d := pc.driver
	over := now.Sub(d.progress.at) - d.patience
	if over < overtime && d.progress.jumps < 3 && !d.standing.Traffic {
		return true
	}
	return over < longOvertime && d.live.any(func(p *process) bool {
		if !p.child.Busy() {
			return false
		}
		if p.overdueAt.Before(d.progress.at) {
			p.overdueAt, p.computed = now, p.child.Computed()
		}
		return p.child.Computed()-p.computed < fairShare
	})
}

func (pc *pacer) jump(millis int64) {
	d := pc.driver
	for _, p := range d.live {
		p.heardSince = 0
	}
	d.wait(millis)
	pc.jumpedAt = time.Now()
}

// mayBeBusy reports whether a process may be about to do something without the clock's help.
func (pc *pacer) mayBeBusy(p *process, now time.Time) bool {
	quiet := now.Sub(p.activeAt)
	switch {
	case p.stalled():
		return false
	case quiet < pc.settle() || p.awaitsSignal():
		return true
	case quiet >= pc.scaled(holdTime):
		return false // a thread that never rests must not stop the clock for ever
	case p.holdsAny():
		return true
	case p.heardSince >= pollRequests:
		return false
	case !p.foundNothing && !p.blocked():
		return true // it has not run out of messages, so its next request may be on its way
	}
	return now.Sub(p.heardAt) < pc.settle() || p.child.Busy()
}

// nextJump is how far the clock is to move now that every process waits.
func (pc *pacer) nextJump(now time.Time) int64 {
	d := pc.driver
	switch s := d.standing; {
	case s.Grace > 0:
		return pc.inGrace(now)
	case s.Trouble > 0:
		// A worker may have to deal with what the scenario's own programs do meanwhile.
		if due, _ := d.world.Clock.Due(); d.world.Clock.Scheduled() && !d.world.Sandbox.Server.Down() {
			return min(due, s.Trouble)
		}
		return s.Trouble
	case s.Replace > 0 && s.Errors < 2:
		return s.Replace
	case s.Replace > 0:
		// It may end because it finds nothing to do, and count on being run again.
		return s.IdleLimit + 1
	case d.world.Clock.Scheduled():
		return pc.toNextTimer()
	case s.Thaw > 0 && d.standing.Any(pc.heldInStall) && !d.live.allStalled():
		return pc.lull(now).inStall()
	case s.Thaw > 0:
		return s.Thaw
	}
	l := pc.lull(now)
	if l.pastIdleLimit() > 0 {
		pc.pastLimitAt = time.Now()
	}
	return l.toClaim()
}

// inGrace is the jump while a process has been asked to stop. Its BLOCK may end, and it gets a little real time before it is killed.
func (pc *pacer) inGrace(now time.Time) int64 {
	d := pc.driver
	if !d.live.any(func(p *process) bool { return p.deploy != nil && now.Sub(p.deploy.at) < pc.scaled(holdTime) }) {
		return d.standing.Grace
	}
	due, _ := d.world.Clock.Due()
	if due >= d.standing.Grace {
		return 0
	}
	return due
}

func (pc *pacer) lull(now time.Time) lull {
	d := pc.driver
	l := lull{
		idleLimit:    d.standing.IdleLimit,
		idle:         d.world.Now() - d.progress.activeClock,
		thaw:         d.standing.Thaw,
		jumps:        d.progress.jumps,
		searching:    d.Pace != Brisk || !d.knowsIdleLimit(),
		heard:        d.live.any(func(p *process) bool { return p.heardAt.After(pc.pastLimitAt) }),
		patience:     d.patience,
		patienceLeft: d.patience - now.Sub(d.progress.at),
		pause:        pc.pause(),
	}
	l.timeout, l.hasTimeout = d.world.Clock.Due()
	return l
}

func (pc *pacer) heldInStall(v fate.Verdict) bool {
	owner := pc.driver.progress.owners[v.Name]
	return v.Fate == fate.Stuck && owner != nil && owner.stalled()
}

// toNextTimer is the jump while the scenario's own programs have more to do.
func (pc *pacer) toNextTimer() int64 {
	d := pc.driver
	s := d.standing
	// Traffic would pile up while a process sleeps. It cannot wait for those that are stalled.
	onlyStalled := s.Thaw > 0 && d.live.allStalled()
	if s.Traffic && !d.live.any((*process).blocked) && !onlyStalled {
		return 0
	}
	if d.progress.awaitsIdleLimit() || !s.Traffic && d.trial.Quiet() < s.Patience {
		d.progress.mark()
	}
	due, _ := d.world.Clock.Due()
	return due
}

// lostForGood reports whether a message has been lost for a while, and nothing could bring it back.
func (pc *pacer) lostForGood(now time.Time) bool {
	d := pc.driver
	lost := !d.standing.FaultLasts() && d.standing.Any(func(v fate.Verdict) bool {
		return v.Fate == fate.Lost && !d.live.any(func(p *process) bool { return p.holds(v.Name) })
	})
	switch {
	case !lost:
		pc.lostAt = time.Time{}
		return false
	case pc.lostAt.IsZero():
		pc.lostAt = now
		return false
	case now.Sub(pc.lostAt) < pc.scaled(holdTime):
		return false
	}
	pc.lostAt = now
	// Among many messages the standing may be out of date, so the fates are read again.
	isGone := func(v fate.Verdict) bool { return v.Fate == fate.Lost && !d.setting.mayKeep(v.Name) }
	return slices.ContainsFunc(d.world.Verdicts(), isGone) && !slices.ContainsFunc(d.world.Sandbox.Keys(), pc.mayKeepMessage)
}

// mayKeepMessage reports whether a key could be a worker's own record of what it
// has yet to do. A short string that names no message is taken for a mark.
func (pc *pacer) mayKeepMessage(key string) bool {
	d := pc.driver
	if key == d.sc.DLQ || slices.Contains(d.sc.Queues, key) {
		return false
	}
	value := d.world.Sandbox.Peek("GET", key)
	return value.IsError() || len(value.Str) > 12 || d.standing.Any(func(v fate.Verdict) bool { return strings.Contains(value.Str, v.Name) })
}
