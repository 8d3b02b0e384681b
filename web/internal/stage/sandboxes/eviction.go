package sandboxes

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

// priority says how much is lost by closing a sandbox to make room. The lowest goes first.
type priority int

const (
	unclaimed priority = iota // it was opened with no cookie, and nobody has come to it
	unvisited                 // nobody has come to it
	untouched                 // its page was left with nothing done
	abandoned                 // it has been idle for restAfter
	crowding                  // it is in use, but those opened with no cookie are most of the registry
	inUse                     // it stays
)

// makeRoom returns the entry that must go for a newcomer, or nil if there is room.
func (r *Registry) makeRoom(newcomer *Entry) (*Entry, error) {
	if newcomer.Owner != "" && r.owned[newcomer.Owner] >= maxEach {
		leaving := r.firstToGo(func(e *Entry, idle time.Duration) priority {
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
	if len(r.byID) < maxSandboxes {
		return nil, nil
	}
	leaving := r.firstToGo(func(e *Entry, idle time.Duration) priority { return r.priorityOf(e, idle, newcomer) })
	if leaving == nil && !newcomer.Privileged {
		return nil, full("this server has its limit of %d in use; try again in a few minutes", maxSandboxes)
	}
	return leaving, nil
}

func (r *Registry) priorityOf(e *Entry, idle time.Duration, newcomer *Entry) priority {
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
	case e.Owner == "" && newcomer.Owner != "" && r.owned[""] > maxSandboxes/2:
		return crowding
	}
	return inUse
}

// firstToGo returns the idlest of the entries that have the lowest priority, or nil if all are inUse.
func (r *Registry) firstToGo(rank func(e *Entry, idle time.Duration) priority) (found *Entry) {
	least, longest := inUse, time.Duration(0)
	for _, e := range r.byID {
		idle := e.Sandbox.Idle()
		if own := rank(e, idle); own < least || own == least && own != inUse && idle > longest {
			found, least, longest = e, own, idle
		}
	}
	return found
}
