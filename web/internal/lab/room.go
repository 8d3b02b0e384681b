package lab

import (
	"fmt"
	"net/http"
	"time"

	"github.com/acklab/acklab/web/internal/problem"
)

// ErrFull is wrapped by the error for one sandbox too many.
var ErrFull = problem.New(http.StatusServiceUnavailable, "no room for another live sandbox")

func full(format string, most int) error {
	return &problem.Error{Status: http.StatusServiceUnavailable, Message: ErrFull.Error() + ": " + fmt.Sprintf(format, most), Cause: ErrFull}
}

// worth says how much is lost by closing a sandbox to make room. The least goes first.
type worth int

const (
	unclaimed worth = iota // it was opened with no cookie, and nobody has come to it
	unvisited              // nobody has come to it
	untouched              // its page was left with nothing done
	abandoned              // it has been idle for restAfter
	crowding               // it is in use, but those opened with no cookie are most of the lab
	inUse                  // it stays
)

// makeRoom returns the entry that must go for a newcomer, or nil if there is room.
func (l *Lab) makeRoom(newcomer *Entry) (*Entry, error) {
	if newcomer.Owner != "" && l.owned[newcomer.Owner] >= maxEach {
		leaving := l.cheapest(func(e *Entry, idle time.Duration) worth {
			if e.Owner == newcomer.Owner && idle >= justLeft {
				return abandoned
			}
			return inUse
		})
		if leaving == nil {
			return nil, full("you are using %d; close one of their pages, and its clients", maxEach)
		}
		return leaving, nil
	}
	if len(l.byID) < maxSandboxes {
		return nil, nil
	}
	leaving := l.cheapest(func(e *Entry, idle time.Duration) worth { return l.worthOf(e, idle, newcomer) })
	if leaving == nil && !newcomer.Privileged {
		return nil, full("this server has its limit of %d in use; try again in a few minutes", maxSandboxes)
	}
	return leaving, nil
}

func (l *Lab) worthOf(e *Entry, idle time.Duration, newcomer *Entry) worth {
	switch {
	case e.Privileged:
		return inUse
	case !e.visited && e.Owner == "":
		return unclaimed
	case !e.visited:
		return unvisited
	case e.Sandbox.Untouched() && idle >= justLeft:
		return untouched
	case idle >= restAfter:
		return abandoned
	case e.Owner == "" && newcomer.Owner != "" && l.owned[""] > maxSandboxes/2:
		return crowding
	}
	return inUse
}

// cheapest returns the idlest of the entries that are worth least, or nil if all are inUse.
func (l *Lab) cheapest(judge func(e *Entry, idle time.Duration) worth) (found *Entry) {
	least, longest := inUse, time.Duration(0)
	for _, e := range l.byID {
		idle := e.Sandbox.Idle()
		if w := judge(e, idle); w < least || w == least && w != inUse && idle > longest {
			found, least, longest = e, w, idle
		}
	}
	return found
}
