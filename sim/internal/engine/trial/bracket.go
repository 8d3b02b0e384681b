package trial

import (
	"slices"

	"github.com/acklab/acklab/sim/internal/engine/world"
)

// Bracket is the two kills around a real process's work on a message. Each leaves the message held by a dead worker.
type Bracket struct {
	Message string
	// Either has no Kind if the process has no point on that side.
	Before, After Fault
}

// brackets finds them in a run. Work that only a verifier sees is no point, so the points on each side of it stand in.
type brackets struct {
	found []Bracket
	last  Point
	open  int // how many at the end have yet to meet a point
}

func (b *brackets) performed(message string) {
	if slices.ContainsFunc(b.found, func(found Bracket) bool { return found.Message == message }) {
		return
	}
	found := Bracket{Message: message}
	if b.last.N > 0 {
		found.Before = Fault{KillAfter, b.last}
	}
	b.found, b.open = append(b.found, found), b.open+1
}

// reach is for each point, once its request has taken effect.
func (b *brackets) reach(p Point) {
	for i := len(b.found) - b.open; i < len(b.found); i++ {
		if found := &b.found[i]; p.Name == world.WorkName {
			found.Before, found.After = Fault{KillBefore, p}, Fault{KillAfter, p}
		} else {
			found.After = Fault{KillBefore, p}
		}
	}
	b.last, b.open = p, 0
}

// Plans returns the runs that have just one of the kills.
func (b Bracket) Plans() (plans []Plan) {
	for _, f := range []Fault{b.Before, b.After} {
		if f.Kind != "" {
			plans = append(plans, Plan{Faults: []Fault{f}})
		}
	}
	return plans
}
