package world

import (
	"fmt"
	"slices"
	"time"

	"github.com/acklab/acklab/sim/internal/engine/program"
	"github.com/acklab/acklab/sim/internal/engine/scenario"
	"github.com/acklab/acklab/sim/internal/redis/sandbox"
)

// runLimit is how long Run waits for what it was told to run until.
const runLimit = 10 * 60 * 1000

// Duration writes milliseconds as a scenario file would: 90s, 500ms, 10m.
func Duration(millis int64) string {
	d := time.Duration(millis) * time.Millisecond
	switch {
	case d >= 2*time.Minute && d%time.Minute == 0:
		return fmt.Sprintf("%dm", d/time.Minute)
	case d%time.Second == 0:
		return fmt.Sprintf("%ds", d/time.Second)
	}
	return d.String()
}

// pause lets the watcher act, and moves end by the time that its actions took.
func (w *World) pause(beforeClockMoves bool, end *int64) {
	before := w.Now()
	w.watcher.Pause(beforeClockMoves)
	*end += w.Now() - before
}

// Wait moves the clock, including what is due at its end. Runnable actors take
// turns in start order, one request each.
func (w *World) Wait(millis int64) {
	end := w.Now() + millis
	for w.Err() == nil {
		if w.round(&end) {
			continue
		}
		if w.Now() == end {
			return
		}
		events := w.events
		if w.pause(true, &end); events == w.events {
			w.advance(min(w.nextTimer(), end))
		}
	}
}

// round gives each runnable actor a turn, and reports whether there was one.
func (w *World) round(end *int64) (moved bool) {
	order := w.started
	if w.Shuffle != nil {
		order = slices.Clone(order)
		w.Shuffle.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
	}
	for _, a := range order {
		if !w.runnable(a) {
			continue
		}
		moved = true
		if w.pause(false, end); w.Err() == nil && w.runnable(a) {
			w.turn(a)
		}
	}
	return moved
}

// CanRun says why Run cannot step an actor, if it cannot.
func (w *World) CanRun(name string) error {
	switch a := w.peek(name); {
	case a.Program == nil:
		return fmt.Errorf("%s has no program to run; give it one, or speak for it with `do`", a.Name)
	case a.restartAt != never:
		return nil
	case a.state == Idle:
		return fmt.Errorf("%s has not been started; start it first", a.Name)
	case a.state == Crashed:
		return fmt.Errorf("%s has crashed (%s); start it again first", a.Name, a.Cause)
	case a.dead():
		return fmt.Errorf("%s is %s; start it again first", a.Name, a.state)
	case a.state == Blocked && a.wakeAt == never && !w.link(a, a.request.Conn).mayWake():
		return fmt.Errorf("%s is blocked with no timeout; give it something to read first", a.Name)
	}
	return nil
}

// Run steps one actor alone, for at least one request, until just before its
// next until, or for just one request if that is "". The clock moves only for
// that actor's own waits.
func (w *World) Run(a *Actor, until string) error {
	end := w.Now() + runLimit
	for moved := false; w.Err() == nil; {
		stuck := w.CanRun(a.Name)
		if moved && w.reached(a, until) || stuck != nil && until == scenario.UntilBlocked && a.state == Blocked {
			break
		}
		if stuck != nil {
			return stuck
		}
		events := w.events
		w.pause(!w.runnable(a), &end)
		switch {
		case events != w.events || w.Err() != nil:
		case w.runnable(a):
			w.turn(a)
			moved = moved || a.state != Spinning
		case w.Now() == end:
			state, _ := w.State(a)
			return fmt.Errorf("%s is still %s at line %d after ten minutes", a.Name, state, a.Line())
		default:
			w.advance(min(w.nextTimer(), end))
		}
	}
	return nil
}

func (w *World) reached(a *Actor, until string) bool {
	switch {
	case until == "":
		return true
	case until == scenario.UntilBlocked:
		return a.state == Blocked && !w.runnable(a)
	case !w.runnable(a):
		return false
	case until == scenario.UntilSleep:
		return a.request.Kind == program.Sleep
	default:
		return a.Next() == until
	}
}

// Due says in how many milliseconds the clock next has something to do, if it has.
func (w *World) Due() (millis int64, ok bool) {
	if slices.ContainsFunc(w.started, w.runnable) {
		return 0, true
	}
	next := w.nextTimer()
	return next - w.Now(), next != never
}

func (w *World) nextTimer() int64 {
	next := int64(never)
	if deadline, ok := w.Sandbox.NextDeadline(); ok {
		next = deadline - sandbox.Epoch
	}
	for _, a := range w.actors {
		next = min(next, a.wakeAt, a.restartAt)
		if a.thawAt > w.Now() {
			next = min(next, a.thawAt)
		}
	}
	return next
}

// advance moves the clock no further than the next timer, and fires what is due.
func (w *World) advance(to int64) {
	w.Sandbox.Advance(sandbox.Epoch + to)
	w.deliver()
	for _, a := range w.actors {
		switch {
		case a.restartAt <= to:
			w.Start(a, a.Program)
		case a.wakeAt > to:
		case a.state == Spinning, a.state == Blocked && len(w.link(a, a.request.Conn).inbox) > 0:
			a.state, a.wakeAt = Running, never
		default:
			w.resume(a, a.held)
		}
	}
}
