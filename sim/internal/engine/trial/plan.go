// Package trial runs a scenario's workers under a plan of faults, judges the
// result, and searches the space of plans.
package trial

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/acklab/acklab/sim/internal/proc"
	"github.com/acklab/acklab/sim/words/reason"
)

// Kind is a kind of fault.
type Kind string

// The kinds of fault that a worker can have. Those of the server are its failures: see [Kind.OfServer].
const (
	KillBefore  Kind = "kill-before"
	KillAfter   Kind = "kill-after"
	LostRequest Kind = "lost-request"
	LostReply   Kind = "lost-reply"
	Stall       Kind = "stall"
	Terminate   Kind = "terminate"
)

// Kinds lists those that a scenario's program can meet, in the order of a table's columns.
var Kinds = []Kind{KillBefore, KillAfter, LostRequest, LostReply, Stall}

// ProcessKinds is Kinds for a real process.
func ProcessKinds() []Kind {
	if !proc.CanTerminate {
		return Kinds
	}
	return append(slices.Clone(Kinds), Terminate)
}

// Site is a request that a worker makes, maybe many times.
type Site struct {
	Worker int    // from 1; a replacement has the number of the worker that it replaces
	Helper bool   // it has no job. Such actors are numbered apart.
	Line   int    // in its program, or 0 for a process
	Name   string // of the command, or "work", or of a call of the database
}

// Point is one time that a request was made.
type Point struct {
	Site
	N int // from 1
}

// Opening is a point that a run has reached, with what led to it.
type Opening struct {
	Point
	Program string // or "" for a process
	After   Site   // the same actor's last point before it, or zero
	// InTrouble is true if Redis was down or full then, or had its replica cut off.
	InTrouble bool
}

// kinds are the faults that a worker can have at an opening.
func (o Opening) kinds() []Kind {
	if o.Program == "" {
		return ProcessKinds()
	}
	return Kinds
}

// Fault is one thing that goes wrong.
type Fault struct {
	Kind Kind
	Point
}

// Plan is all that sets one run apart from the others.
type Plan struct {
	Faults []Fault
	Order  int // 0 for turns in start order, else the seed of a shuffle
}

const faultFree = "none"

// String returns the plan's name, as in kill-after:w1:L7:XACK:2.
func (p Plan) String() string {
	var parts []string
	for _, f := range p.Faults {
		letter := "w"
		if f.Helper {
			letter = "a"
		}
		parts = append(parts, fmt.Sprintf("%s:%s%d:L%d:%s:%d", f.Kind, letter, f.Worker, f.Line, f.Name, f.N))
	}
	if p.Order > 0 {
		parts = append(parts, fmt.Sprint("order:", p.Order))
	}
	if parts == nil {
		return faultFree
	}
	return strings.Join(parts, ",")
}

var planPart = regexp.MustCompile(`^(?:order:(\d{1,9})|([a-z-]+):([wa])(\d{1,9}):L(\d{1,9}):([\w.]+):(\d{1,9}))$`)

// ParsePlan is the inverse of String.
func ParsePlan(name string) (Plan, error) {
	var p Plan
	if name == faultFree {
		return p, nil
	}
	for part := range strings.SplitSeq(name, ",") {
		m := planPart.FindStringSubmatch(part)
		number := func(i int) int {
			n, _ := strconv.Atoi(m[i]) // the pattern lets only short numbers through
			return n
		}
		switch {
		case m != nil && m[1] != "":
			p.Order = number(1)
		case m != nil && (slices.Contains(ProcessKinds(), Kind(m[2])) || Kind(m[2]).OfServer()):
			p.Faults = append(p.Faults, Fault{Kind(m[2]), Point{Site{Worker: number(4), Helper: m[3] == "a", Line: number(5), Name: m[6]}, number(7)}})
		default:
			return Plan{}, reason.BadRunName.With("name", strconv.Quote(name))
		}
	}
	return p, nil
}
