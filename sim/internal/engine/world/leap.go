package world

import (
	"slices"
	"strconv"
)

// Precision is how late a leap may make a program that reads the clock, and so may act at any
// time. It is the longest leap, as a share of the time for which nothing has changed.
type Precision float64

// The precisions of a leap.
const (
	Closely Precision = 1.0 / 8
	Roughly Precision = 1
	// blindly is for programs that do not read the clock. They are looked at a few more times all the same.
	blindly Precision = 15
)

// fingerprintsKept is the longest loop that is recognised, in waits.
const fingerprintsKept = 64

// Leaper passes over rounds of polling that would change nothing.
//
// A program is polling if it waits twice at the same place with the same variables, and nothing has changed
// between. Until something does change, each further round would be the same. So its timer is put off by a
// whole number of rounds, and no further than the next thing that could make a difference.
type Leaper struct {
	world *World

	// These are of the present stretch of time, in which nothing has changed.
	changes       uint64
	since         int64
	looks         int
	clockReads    int
	consumerReads int
	loops         map[*Actor]*loop
}

// loop is what has been seen of one program's waits.
type loop struct {
	turns  int
	waits  map[uint64]int64 // the time of each, by the program's fingerprint
	period int64            // 0 until it has repeated itself
}

// NewLeaper returns a Leaper for w.
func NewLeaper(w *World) *Leaper { return &Leaper{world: w, loops: map[*Actor]*loop{}} }

// Look is to be called each time that every program waits. It begins to look for loops after that many calls with no change.
func (l *Leaper) Look(after int) {
	w := l.world
	if l.changes != w.Changes() {
		l.changes, l.since, l.looks = w.Changes(), w.Now(), 0
		l.clockReads, l.consumerReads = w.Activity.clockReads, w.Activity.consumerReads
		clear(l.loops)
	}
	if l.looks++; l.looks <= after {
		return
	}
	for _, a := range w.Clock.order {
		seen := l.loops[a]
		switch {
		case !a.runner.running():
		case seen == nil:
			l.loops[a] = &loop{turns: a.runner.turns, waits: map[uint64]int64{}}
		case seen.turns != a.runner.turns:
			seen.note(a)
		}
	}
}

// note is for a program that has just begun a wait.
func (seen *loop) note(a *Actor) {
	if len(seen.waits) == fingerprintsKept {
		clear(seen.waits)
	}
	fingerprint, now := a.runner.coroutine.Fingerprint(), a.world.Now()
	seen.turns, seen.period = a.runner.turns, 0
	if before, ok := seen.waits[fingerprint]; ok {
		seen.period = now - before
	}
	seen.waits[fingerprint] = now
}

// shift is for a loop that has been put off. It must go round once more before it is known to be polling still.
func (seen *loop) shift(millis int64) {
	for fingerprint := range seen.waits {
		seen.waits[fingerprint] += millis
	}
	seen.period = 0
}

// Polls reports whether a program has been seen to repeat itself since the latest change.
func (l *Leaper) Polls(a *Actor) bool { return l.loops[a] != nil && l.loops[a].period > 0 }

// Leap puts off the timers of the programs that poll, to no later than a time.
func (l *Leaper) Leap(latest int64, precision Precision) {
	w := l.world
	// Its polls are what keeps a consumer from looking dead to whoever asks.
	if len(l.loops) == 0 || l.consumerReads != w.Activity.consumerReads {
		return
	}
	if l.clockReads == w.Activity.clockReads {
		precision = blindly
	}
	latest = min(latest, w.Now()+int64(float64(precision)*float64(w.Now()-l.since)))
	var pollers []*Actor
	for _, a := range w.Clock.order {
		if l.Polls(a) && a.thawAt <= w.Now() {
			pollers = append(pollers, a)
		} else {
			latest = min(latest, timerOf(a))
		}
	}
	rounds := func(a *Actor) int64 { return (latest - min(timerOf(a), latest)) / l.loops[a].period }
	if !slices.ContainsFunc(pollers, func(a *Actor) bool { return rounds(a) > 0 }) {
		return
	}
	latest = min(latest, l.nextDifference())
	for _, a := range pollers {
		if n := rounds(a); n > 0 {
			millis := n * l.loops[a].period
			postpone(a, millis, true)
			l.loops[a].shift(millis)
		}
	}
}

// nextDifference is the next time at which a poll could get another reply: the server recovers, a key expires, or a pending
// entry reaches an idle limit.
func (l *Leaper) nextDifference() int64 {
	w, next := l.world, l.world.Redis.nextChange()
	if at, ok := w.Sandbox.NextExpiry(); ok {
		next = min(next, at-w.sc.Epoch)
	}
	if !w.Activity.SawIdleLimit() {
		return next
	}
	for _, stream := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(w.sc.Queues, w.Activity.Queues)))) {
		for _, group := range w.Sandbox.Peek("XINFO", "GROUPS", stream).Elems {
			count := strconv.FormatInt(group.Field("pending").Int, 10)
			for _, row := range w.Sandbox.Peek("XPENDING", stream, group.Field("name").Str, "-", "+", count).Elems {
				idle := row.At(2).Int
				if i, _ := slices.BinarySearch(w.Activity.idleLimits, idle+1); i < len(w.Activity.idleLimits) {
					next = min(next, w.Now()+w.Activity.idleLimits[i]-idle)
				}
			}
		}
	}
	return next
}

// Hold puts off each timer that is due within soon milliseconds by up to millis, but not past a later timer.
// It is for letting time pass where there is no end of changes. It returns how long the longest of those timers had left.
func (l *Leaper) Hold(soon, millis int64) (longest int64) {
	w := l.world
	var held []*Actor
	for _, a := range w.Clock.order {
		if left := timerOf(a) - w.Now(); left <= soon && a.thawAt <= w.Now() {
			held, longest = append(held, a), max(longest, left)
		} else {
			millis = min(millis, left)
		}
	}
	for _, a := range held {
		postpone(a, millis, false)
	}
	return longest
}

// timerOf is the next time at which the clock wakes a program, or never.
func timerOf(a *Actor) int64 {
	if a.thawAt > a.world.Now() {
		return a.thawAt
	}
	next := min(a.wakeAt, a.restartAt)
	for _, c := range a.Connections {
		if at, ok := c.conn.Timeout(); ok {
			next = min(next, at-a.world.sc.Epoch)
		}
	}
	return next
}

func postpone(a *Actor, millis int64, polls bool) {
	if a.wakeAt != never {
		a.wakeAt += millis
	}
	for _, c := range a.Connections {
		c.conn.Postpone(millis)
	}
	a.world.emit(Event{Kind: Leap, Actor: a.Name, Line: a.Line(), Millis: millis, Quiet: polls})
}
