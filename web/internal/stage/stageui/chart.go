package stageui

import (
	"fmt"
	"slices"
	"strings"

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

func newStrips(history stage.History) []strip {
	all := []strip{
		{measure: "length", word: "length", meaning: "Entries in a stream (XLEN), or elements in a list (LLEN). Reading and acknowledging leave a stream’s length as it is."},
		{measure: "lag", word: "lag", meaning: "Entries that a group has yet to deliver (XINFO GROUPS). The line breaks where Redis does not say."},
		{measure: "pending", word: "pending", meaning: "Entries that a group has delivered, and nobody has acknowledged (XINFO GROUPS)."},
		{measure: "dlq", word: "DLQ", meaning: "The length of the dead-letter queue."},
	}
	highest := 1
	for i := range all {
		s := &all[i]
		for _, series := range history.Series {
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
	sameGroupElsewhere := func(other stage.Series) bool { return other.Group == line.Group && other.Key != line.Key }
	if line.Group == "" || slices.ContainsFunc(s.lines, sameGroupElsewhere) {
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
