package world

import (
	"math/rand/v2"
	"slices"

	"github.com/acklab/acklab/sim/internal/engine/program"
	"github.com/acklab/acklab/sim/internal/engine/scenario"
	"github.com/acklab/acklab/sim/words/reason"
)

// runLimit is how many milliseconds Run waits for what it was told to run until.
const runLimit = 10 * 60 * 1000

// Clock moves a world's time, and gives its programs their turns.
type Clock struct {
	world   *World
	order   []*Actor   // those that have run a program, by their latest start
	shuffle *rand.Rand // or nil
}

// ShuffleTurns gives each round of turns from now on an order of its own, which the seed decides.
func (c *Clock) ShuffleTurns(seed int) { c.shuffle = rand.New(rand.NewPCG(uint64(seed), 0)) }

// putLast gives a the last turn of each round. A round that is under way keeps its order.
func (c *Clock) putLast(a *Actor) {
	c.order = slices.DeleteFunc(slices.Clone(c.order), func(b *Actor) bool { return b == a })
	c.order = append(c.order, a)
}

// Wait moves the clock, including what is due at its end. Runnable actors take
// turns in start order, one request each.
func (c *Clock) Wait(millis int64) {
	w := c.world
	end := w.Now() + millis
	for w.Err() == nil {
		if w.Redis.failIfDue() || c.round(&end) {
			continue
		}
		if w.Now() == end {
			return
		}
		if acted := c.pause(true, &end); !acted {
			c.advance(min(c.nextTimer(), end))
		}
	}
}

// StandStill lets that much time pass for the timeouts of blocking commands, and for nothing else.
func (c *Clock) StandStill(millis int64) {
	w := c.world
	for conn := range w.connections {
		conn.Postpone(-millis)
	}
	c.advance(w.Now())
}

// pause lets the watcher act, moves end by the time that its actions took, and reports whether anything happened.
func (c *Clock) pause(beforeClockMoves bool, end *int64) bool {
	w := c.world
	now, events := w.Now(), w.events
	w.watcher.Pause(beforeClockMoves)
	*end += w.Now() - now
	return w.events != events
}

// round gives each runnable actor a turn, and reports whether there was one.
func (c *Clock) round(end *int64) (moved bool) {
	order := c.order
	if c.shuffle != nil {
		order = slices.Clone(order)
		c.shuffle.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
	}
	for _, a := range order {
		if !a.runner.runnable() {
			continue
		}
		moved = true
		if c.pause(false, end); c.world.Err() == nil && a.runner.runnable() {
			a.runner.turn()
			c.world.Redis.failIfDue()
		}
	}
	return moved
}

// CanRun says why Run cannot step an actor, if it cannot.
func (*Clock) CanRun(a *Actor) error {
	switch {
	case a.Program == nil:
		return reason.NoProgram.With("actor", a.Name)
	case a.restartAt != never:
		return nil
	case a.state == Idle:
		return reason.NotStarted.With("actor", a.Name)
	case a.state == Crashed:
		return reason.HasCrashed.With("actor", a.Name, "cause", a.Cause)
	case a.state.ended():
		return reason.HasStopped.With("actor", a.Name, "state", a.state)
	case a.runner.blockedForEver():
		return reason.BlockedForEver.With("actor", a.Name)
	}
	return nil
}

// Run steps one actor alone, for at least one request, until just before its
// next until, or for just one request if that is "". The clock moves only for
// that actor's own waits.
func (c *Clock) Run(a *Actor, until string) error {
	w := c.world
	end := w.Now() + runLimit
	for moved := false; w.Err() == nil; {
		obstacle := c.CanRun(a)
		switch {
		case moved && hasReached(a, until):
			return nil
		case obstacle != nil && until == scenario.UntilBlocked && a.state == Blocked:
			return nil
		case obstacle != nil:
			return obstacle
		}
		acted := c.pause(!a.runner.runnable(), &end)
		switch {
		case acted || w.Err() != nil:
		case a.runner.runnable():
			a.runner.turn()
			w.Redis.failIfDue()
			moved = moved || a.state != Spinning
		case w.Now() == end:
			state, _ := a.State()
			return reason.NeverGetsThere.With("actor", a.Name, "state", state, "line", a.Line())
		default:
			c.advance(min(c.nextTimer(), end))
		}
	}
	return nil
}

func hasReached(a *Actor, until string) bool {
	switch {
	case until == "":
		return true
	case until == scenario.UntilBlocked:
		return a.state == Blocked && !a.runner.runnable()
	case !a.runner.runnable():
		return false
	case until == scenario.UntilSleep:
		return a.runner.request.Kind == program.Sleep
	default:
		return a.Next() == until
	}
}

// Due says in how many milliseconds the clock next has something to do, if it has.
func (c *Clock) Due() (millis int64, ok bool) {
	if slices.ContainsFunc(c.order, func(a *Actor) bool { return a.runner.runnable() }) {
		return 0, true
	}
	next := c.nextTimer()
	return next - c.world.Now(), next != never
}

// RunsPrograms reports whether some program is alive, or will restart. If none is, any wait takes little work.
func (c *Clock) RunsPrograms() bool {
	return slices.ContainsFunc(c.order, func(a *Actor) bool { return a.Alive() || a.restartAt != never })
}

// Scheduled reports whether some program is asleep or at work, and will go on when the clock moves.
func (c *Clock) Scheduled() bool {
	return slices.ContainsFunc(c.order, func(a *Actor) bool { return a.state == Sleeping || a.state == Working })
}

func (c *Clock) nextTimer() int64 {
	w := c.world
	next := w.Redis.nextChange()
	if deadline, ok := w.Sandbox.NextDeadline(); ok {
		next = min(next, deadline-w.sc.Epoch)
	}
	for _, a := range w.Actors.all {
		next = min(next, a.wakeAt, a.restartAt)
		if a.thawAt > w.Now() {
			next = min(next, a.thawAt)
		}
	}
	return next
}

// advance moves the clock no further than the next timer, and fires what is due.
func (c *Clock) advance(to int64) {
	w := c.world
	w.Sandbox.Advance(w.sc.Epoch + to)
	w.Redis.tellChanges()
	w.deliver()
	for _, a := range w.Actors.all {
		if a.restartAt <= to {
			a.Start(a.Program)
		} else if a.wakeAt <= to {
			a.runner.wake()
		}
	}
}
