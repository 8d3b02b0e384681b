package stageui

import (
	"slices"
	"time"
)

// axis is the chart's time. Changes at one instant are set a little apart, so that each
// can be seen, and a gap that would squeeze all the rest is drawn short.
type axis struct {
	x     []float64 // from 0 to 1: of each reading, and then of the present
	folds []fold
	ticks []tick
}

type fold struct {
	from, to float64
	lasts    time.Duration
}

type tick struct {
	x     float64
	clock string
}

func (a axis) now() float64 { return a.x[len(a.x)-1] }

func newAxis(readings []time.Duration, now time.Duration) axis {
	times := append(slices.Clone(readings), now)
	var gaps []time.Duration
	for i := range readings {
		if gap := times[i+1] - times[i]; gap > 0 {
			gaps = append(gaps, gap)
		}
	}
	usual := time.Second
	if slices.Sort(gaps); len(gaps) > 2 {
		usual = gaps[(len(gaps)-1)/2]
	}
	isLong := func(gap time.Duration) bool { return gap > 10*usual && gap > now/4 }
	var plain time.Duration
	for _, gap := range gaps {
		if !isLong(gap) {
			plain += gap
		}
	}
	instants := time.Duration(len(readings) - len(gaps))
	instant := min(usual/2, max(plain, 8*usual)/2/max(instants, 1))
	folded := max((plain+instants*instant)/3, 3*usual)

	a, total := axis{x: make([]float64, len(times))}, 0.0
	for i := range readings {
		switch gap := times[i+1] - times[i]; {
		case gap == 0:
			total += instant.Seconds()
		case isLong(gap) && gap > folded:
			a.folds = append(a.folds, fold{total, total + folded.Seconds(), gap})
			total += folded.Seconds()
		default:
			total += gap.Seconds()
		}
		a.x[i+1] = total
	}
	total = max(total, 8*usual.Seconds())
	for i := range a.x {
		a.x[i] /= total
	}
	for i, f := range a.folds {
		a.folds[i].from, a.folds[i].to = f.from/total, f.to/total
	}
	a.mark(times)
	return a
}

// mark labels the present, and as many readings as there is room for.
func (a *axis) mark(times []time.Duration) {
	const room = 0.2
	last, present := tick{x: -1}, tick{a.now(), clock(times[len(times)-1])}
	for i, t := range times {
		next := tick{a.x[i], clock(t)}
		fits := next.x-last.x >= room && present.x-next.x >= room
		repeats := next.clock == last.clock || i > 0 && next.clock == present.clock
		if fits && !repeats {
			a.ticks, last = append(a.ticks, next), next
		}
	}
	a.ticks = append(a.ticks, present)
}
