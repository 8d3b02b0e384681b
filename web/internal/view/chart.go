package view

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/acklab/acklab/sim/stage"
)

// linesShown is how many streams, lists or groups one strip of the chart has room for.
const linesShown = 4

// strip is the part of the chart that has one measure.
type strip struct {
	measure, word, meaning string
	lines                  []stage.Series
	more                   int
	top                    int // the value at its upper edge
}

func (p Page) strips() []strip {
	all := []strip{
		{measure: "length", word: "length", meaning: "Entries in a stream (XLEN), or elements in a list (LLEN). Reading and acknowledging leave a stream’s length as it is."},
		{measure: "lag", word: "lag", meaning: "Entries that a group has yet to deliver (XINFO GROUPS). The line breaks where Redis does not say."},
		{measure: "pending", word: "pending", meaning: "Entries that a group has delivered, and nobody has acknowledged (XINFO GROUPS)."},
		{measure: "dlq", word: "DLQ", meaning: "The length of the dead-letter queue."},
	}
	highest := 1
	for i := range all {
		s := &all[i]
		for _, series := range p.History.Series {
			switch {
			case series.Measure != s.measure:
			case len(s.lines) == linesShown:
				s.more++
			default:
				s.lines, s.top = append(s.lines, series), max(s.top, slices.Max(series.Values))
			}
		}
		highest = max(highest, s.top)
	}
	// Strips share a scale, unless that would flatten one.
	for i := range all {
		if s := &all[i]; highest <= 12 || highest <= 4*s.top {
			s.top = highest
		} else {
			s.top = max(s.top, 4)
		}
	}
	return slices.DeleteFunc(all, func(s strip) bool { return s.lines == nil })
}

// name tells a line from the others of its strip.
func (s strip) name(line stage.Series) string {
	if line.Group == "" || slices.ContainsFunc(s.lines, func(other stage.Series) bool { return other.Group == line.Group && other.Key != line.Key }) {
		return label(line.Key)
	}
	return label(line.Group)
}

func latest(line stage.Series) int { return line.Values[len(line.Values)-1] }

func latestText(line stage.Series) string {
	if latest(line) < 0 {
		return "?"
	}
	return fmt.Sprint(latest(line))
}

// y is how far down its strip a value is, from 0 to 1.
func (s strip) y(value int) float64 { return 1 - float64(value)/float64(s.top) }

// paths draws a line in steps, and the area beneath it, in a box of 1000 by 100.
func (s strip) paths(line stage.Series, a axis) (outline, area string) {
	var o, f strings.Builder
	values := line.Values
	for i := 0; i < len(values); {
		end := i + 1
		for end < len(values) && values[end] == values[i] {
			end++
		}
		from, to, y := 1000*a.x[i], 1000*a.x[end], 100*s.y(values[i])
		if values[i] >= 0 {
			if i == 0 || values[i-1] < 0 {
				fmt.Fprintf(&o, "M%.0f %.0fH%.0f", from, y, to)
				fmt.Fprintf(&f, "M%.0f 100", from)
			} else {
				fmt.Fprintf(&o, "V%.0fH%.0f", y, to)
			}
			fmt.Fprintf(&f, "V%.0fH%.0f", y, to)
			if end == len(values) || values[end] < 0 {
				f.WriteString("V100z")
			}
		}
		i = end
	}
	return o.String(), f.String()
}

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
		if next := (tick{a.x[i], clock(t)}); next.x-last.x >= room && present.x-next.x >= room && next.clock != last.clock && (i == 0 || next.clock != present.clock) {
			a.ticks, last = append(a.ticks, next), next
		}
	}
	a.ticks = append(a.ticks, present)
}
