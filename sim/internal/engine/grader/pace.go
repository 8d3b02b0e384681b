package grader

import (
	"sync/atomic"
	"time"
)

// Pace is how the clock of a run moves.
type Pace uint8

// The kinds of Pace.
const (
	Brisk    Pace = iota // it jumps whenever every process waits
	Careful              // the same, but the processes get longer to settle
	RealTime             // it keeps the wall's pace
	Watching             // the same, and the run lasts until every timer that could do harm has fired
)

// Run says how to play one trial.
type Run struct {
	Pace Pace
	// Last is true if no slower run will follow, should this one fail.
	Last bool
	// SitsOutTrouble keeps the clock at the wall's pace while Redis is in trouble. A client library's own
	// retries would otherwise see a process through an outage that in truth outlasts them.
	SitsOutTrouble bool
	// Recovery is for the pair of runs that are Watching.
	Recovery *Recovery
}

// Recovery is how long a message took to come back, in the run where it was not performed. In the other run it has been, and
// nothing may show that it comes back at all. That one waits about as long.
type Recovery struct{ took atomic.Int64 }

// Patience bounds the real time that a run waits for progress.
type Patience time.Duration

// DefaultPatience is long enough for the recovery of the usual queue libraries.
const DefaultPatience = Patience(5 * time.Minute)

const (
	briskPatience   = 3 * time.Second
	carefulPatience = 10 * time.Second
	startPatience   = 15 * time.Second
	usualWatch      = 90 * time.Second
)

// Watch is the longest timer whose harm is looked for. It grows in step with a patience above the default.
func (p Patience) Watch() time.Duration {
	inStep := time.Duration(float64(usualWatch) * float64(p) / float64(DefaultPatience)).Round(time.Second)
	return min(time.Duration(p), max(usualWatch, inStep))
}

// forStart is what a program gets in which to connect, and to make its first read.
func (p Patience) forStart() time.Duration {
	if p == DefaultPatience {
		return startPatience
	}
	return time.Duration(p)
}

// at is the patience of a run at a pace.
func (p Patience) at(pace Pace, faultFree bool) time.Duration {
	switch {
	case pace == Brisk:
		return min(time.Duration(p), briskPatience)
	case pace == Careful && faultFree:
		return p.forStart()
	case pace == Careful:
		return min(time.Duration(p), carefulPatience)
	}
	return time.Duration(p)
}
