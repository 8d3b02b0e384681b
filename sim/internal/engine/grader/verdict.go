package grader

import (
	"strings"

	"github.com/acklab/acklab/sim/internal/engine/cause"
	"github.com/acklab/acklab/sim/internal/engine/fate"
	"github.com/acklab/acklab/sim/internal/engine/trial"
	"github.com/acklab/acklab/sim/internal/proc"
)

// endlessTries is more attempts at one message than any worker with a limit makes.
const endlessTries = 50

// judge gives the outcome of a run that has ended.
func (d *Driver) judge(end ending) (trial.Outcome, error) {
	o, err := d.trial.Outcome()
	if err != nil {
		return o, err
	}
	if !d.world.Activity.SawIdleLimit() {
		o.IdleLimit = 0
	}
	o.Worked, o.Repeated, o.RealTime = d.evidence.worked, d.progress.repeats > 0, d.Pace >= RealTime
	for _, p := range d.live {
		if p.child != nil && d.faultFree() {
			o.Memory = max(o.Memory, p.child.Resident())
		}
	}
	if !o.Passed {
		o.Doubt = d.doubt(o, end)
	}
	// What a brisk run has not seen in its few seconds, a careful one may.
	if d.faultFree() && (d.Pace != Brisk || end == finished) {
		if err := d.evidence.ungradable(o); err != nil {
			return o, err
		}
	}
	if !o.Passed && end != finished {
		d.journal = d.journal[:d.worthShowing]
		o.Conduct = d.evidence.conduct()
	}
	if end == impatient && (o.Doubt == trial.OfTimers || o.RealTime && !o.Passed) {
		o.Waited = d.Patience.at(d.Pace, d.faultFree())
	}
	return o, nil
}

// doubt says how a failure could be the grader's own doing.
func (d *Driver) doubt(o trial.Outcome, end ending) trial.Doubt {
	var timeless bool
	switch {
	case d.Pace >= RealTime:
		return trial.NoDoubt
	case o.Fate == fate.Duplicated && !d.faultFree():
		return trial.NoDoubt // a jump is at worst a stall, and no fault may repeat the work
	case d.standing.GaveUp:
		timeless = !strings.HasSuffix(d.evidence.exit, proc.Succeeded) && d.hurry.beforeErrors == 0
	case o.Fate == fate.Lost:
		timeless = (end == lostForGood || o.Cause.Kind == cause.AckedAsSeen) && !d.hurry.sinceDelivery(o.Message)
	case o.Fate == fate.Dead || o.Fate == fate.Duplicated:
		timeless = !d.hurry.sinceStart(o.Message)
	case o.Fate == fate.Waiting:
		timeless = d.evidence.noGroup && !d.evidence.read
	default:
		timeless = d.progress.attempts[o.Message] > endlessTries
	}
	switch {
	case !timeless:
		return trial.OfTimers
	case d.Pace == Brisk:
		return trial.OfHaste
	}
	return trial.NoDoubt
}

// hurry knows whether the clock had run ahead of the wall's when a message came to a wrong fate.
// If it had, a key may have expired or a consumer looked idle only because the worker's timers were left behind.
type hurry struct {
	jumps        int
	beforeErrors int            // how many there had been when the process began to end with errors
	atDelivery   map[string]int // how many jumps there had been at the latest delivery of each message,
	atFate       map[string]int // and when it came to the wrong fate that it has
}

func newHurry() hurry { return hurry{atDelivery: map[string]int{}, atFate: map[string]int{}} }

func (h *hurry) delivered(message string) { h.atDelivery[message] = h.jumps }

func (h *hurry) follow(s trial.Standing) {
	if s.Errors == 0 {
		h.beforeErrors = h.jumps
	}
	for _, v := range s.Verdicts {
		if v.Fate != fate.Lost && v.Fate != fate.Dead && v.Fate != fate.Duplicated {
			delete(h.atFate, v.Name)
		} else if _, known := h.atFate[v.Name]; !known {
			h.atFate[v.Name] = h.jumps
		}
	}
}

func (h *hurry) sinceDelivery(message string) bool {
	jumps, known := h.atFate[message]
	return !known || jumps > h.atDelivery[message]
}

func (h *hurry) sinceStart(message string) bool {
	jumps, known := h.atFate[message]
	return !known || jumps > 0
}
