package grader

import "time"

// horizon is the longest idle limit that is looked for when none was sent, in milliseconds.
const horizon = 24 * 60 * 60 * 1000

// lull is a moment at which every process waits. Its methods say how many milliseconds the clock is to jump.
// All of its numbers but the Durations are on the virtual clock.
type lull struct {
	idleLimit int64
	idle      int64 // since a message was last touched
	timeout   int64 // until the next BLOCK times out, if hasTimeout
	thaw      int64 // until a stall ends, or 0
	jumps     int   // since the latest progress

	hasTimeout bool
	// searching is true if the idle limit is not known, or if the run is careful and so does not rely on it.
	searching bool
	// heard is true if some process has sent a request since the clock passed the idle limit.
	heard bool

	patience, patienceLeft time.Duration
	pause                  time.Duration // between two jumps
}

// toClaim gives the processes a reason to claim, and then the chance. It moves the clock
// no further than it must, since time alone can do harm: a worker's own keys expire.
func (l lull) toClaim() int64 {
	switch {
	case l.idle <= l.idleLimit:
		return l.pastIdleLimit()
	case l.searching && l.idle < horizon && l.jumps > 2:
		return l.idle // which doubles it, so that any limit is soon passed
	case !l.hasTimeout:
		return 1
	case l.searching, !l.heard, l.idle < idleLimitsCounted*l.idleLimit:
		return l.timeout
	}
	// They have had their chance. From here the clock creeps, by a few more idle limits over the whole patience.
	creep := 1 + idleLimitsCounted*l.idleLimit*int64(slowRound)/int64(l.patience)
	return min(l.timeout, creep)
}

// inStall is for while a stalled process holds a message. It does not end the stall until another has had a real chance to claim that.
func (l lull) inStall() int64 {
	if l.patienceLeft <= slowRound {
		return l.thaw
	}
	if millis := l.pastIdleLimit(); millis > 0 && millis < l.thaw {
		return millis
	}
	if l.jumps < 3 && l.timeout < l.thaw/2 {
		return l.timeout
	}
	// The rest is spread over the patience, for a worker that claims by a timer of its own.
	return min(l.thaw-1, l.thaw*int64(l.pause)/int64(l.patienceLeft))
}

// pastIdleLimit is how far the clock must move before the messages can be claimed.
func (l lull) pastIdleLimit() int64 { return l.idleLimit + 1 - l.idle }
