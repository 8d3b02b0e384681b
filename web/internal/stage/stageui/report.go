package stageui

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/acklab/acklab/sim"
)

// undecided is how the page tells a run that a limit ended before its fates were final.
const undecided = "undecided"

// FirstTold is the one trial to tell where there is room for no more. A report that passed has none.
func FirstTold(report *sim.Report) []sim.Trial {
	told := report.Told()
	return told[:min(1, len(told))]
}

// byFate counts the failures of each fate, if there is more than one. The story told may not be of the worst.
func byFate(failures []sim.Trial) string {
	counts := map[sim.Fate]int{}
	for _, t := range failures {
		counts[t.Fate]++
	}
	if len(counts) < 2 {
		return ""
	}
	var parts []string
	for _, fate := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprint(counts[fate], " ", fate))
	}
	return ": " + strings.Join(parts, ", ")
}

// tone names a trial's colour and icon. An undecided trial does not take its fate's, since that was not final.
func tone(t sim.Trial) string {
	if t.Undecided {
		return undecided
	}
	return string(t.Fate)
}

// result is a trial's story without its faults.
func result(t sim.Trial) string { return strings.TrimPrefix(t.Story, t.Fault+": ") }

// section is the rows of one program in a table of faults. Those of a real process have no program.
type section struct {
	program string
	rows    []sim.Row
}

func sections(table []sim.Row) (all []section) {
	for _, row := range table {
		if all == nil || all[len(all)-1].program != row.Program {
			all = append(all, section{program: row.Program})
		}
		last := &all[len(all)-1]
		last.rows = append(last.rows, row)
	}
	return all
}
