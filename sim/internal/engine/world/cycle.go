package world

import (
	"fmt"
	"strconv"
	"strings"
)

// Cycle notices that a world is going round in a circle: Redis, the database and every program are just as they
// were before. A [Leaper] cannot pass over such rounds if they change something and change it back, as taking a lock does.
//
// It compares a few moments in a row with one that it has kept, and tries again after twice as many events.
type Cycle struct {
	from, next int // the count of events when it started over, and at which it next keeps a moment

	programs, data string // of that moment
	clockReads     int
	looksLeft      int
}

const (
	eventsBeforeCycle = 1000
	// longestCycle is in waits.
	longestCycle = 128
	// Past this many keys, the data is too costly to compare.
	keysCompared = 100
)

// StartOver forgets what has been seen. It is for when something has happened that the world does not show.
func (c *Cycle) StartOver(w *World) { *c = Cycle{from: w.events, next: w.events + eventsBeforeCycle} }

// Closed is to be called each time that every program waits. It reports whether all that is to come has happened before.
func (c *Cycle) Closed(w *World) bool {
	if w.events >= max(c.next, eventsBeforeCycle) {
		if c.next = 2*w.events - c.from; len(w.Sandbox.Keys()) <= keysCompared {
			c.programs, c.data, c.clockReads, c.looksLeft = programsOf(w), dataOf(w), w.Activity.clockReads, longestCycle
		}
		return false
	}
	// A program that reads the clock may be waiting for a certain time.
	if c.looksLeft == 0 || c.clockReads != w.Activity.clockReads {
		return false
	}
	c.looksLeft--
	return c.programs == programsOf(w) && c.data == dataOf(w)
}

// programsOf writes down where each program is, and how long it has left to wait.
func programsOf(w *World) string {
	var b strings.Builder
	for _, a := range w.Clock.order {
		if !a.runner.running() {
			continue
		}
		fmt.Fprintln(&b, a.Name, a.state, a.runner.coroutine.Fingerprint())
		if at := timerOf(a); at != never {
			fmt.Fprintln(&b, at-w.Now())
		}
		for _, c := range a.Connections {
			fmt.Fprintln(&b, c.inbox)
		}
	}
	return b.String()
}

// dataOf writes down all that a program could read, with each time counted from now.
func dataOf(w *World) string {
	var b strings.Builder
	note := func(args ...string) { fmt.Fprintln(&b, args, w.Sandbox.Peek(args...)) }
	for _, key := range w.Sandbox.Keys() {
		note("PTTL", key)
		switch w.Sandbox.Peek("TYPE", key).Str {
		case "list":
			note("LRANGE", key, "0", "-1")
		case "hash":
			note("HGETALL", key)
		case "set":
			note("SMEMBERS", key)
		case "zset":
			note("ZRANGE", key, "0", "-1", "WITHSCORES")
		case "stream":
			note("XINFO", "STREAM", key)
			note("XINFO", "GROUPS", key)
			for _, group := range w.Sandbox.Peek("XINFO", "GROUPS", key).Elems {
				note("XPENDING", key, group.Field("name").Str, "-", "+", strconv.FormatInt(group.Field("pending").Int, 10))
			}
		default:
			note("GET", key)
		}
	}
	for _, table := range w.Ledger.Database.Tables {
		fmt.Fprintln(&b, *table)
	}
	return b.String()
}
