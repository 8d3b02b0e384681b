package words

import (
	"strconv"
	"strings"

	"github.com/acklab/acklab/sim/internal/engine/play"
	"github.com/acklab/acklab/sim/internal/engine/trial"
)

// LineNote says why a line has had no fault. It is "" for a line that makes no request.
func LineNote(reach play.Reach) string { return lineNotes[reach] }

var lineNotes = map[play.Reach]string{
	play.Unreached: "never reached",
	play.Reached:   "no fault: changed nothing",
	play.Opened:    "no fault tried",
}

// LeftOut is what a search says nothing about.
type LeftOut struct {
	Unreached, Untried []trial.Line
	Requests           []string // of a real process, which had no fault
	SeveralPrograms    bool
}

// Untested tells what was left out. It is "" if nothing was.
func Untested(left LeftOut) string {
	var sentences []string
	if left.Unreached != nil {
		sentences = append(sentences, say("No run reached {lines}.", "lines", lines(left.Unreached, left.SeveralPrograms)))
	}
	if left.Requests != nil {
		sentences = append(sentences, say("No fault was tried at {requests}.", "requests", listed(left.Requests)))
	}
	if left.Untried != nil {
		sentences = append(sentences, say("No fault was tried at {lines}.", "lines", lines(left.Untried, left.SeveralPrograms)))
	}
	return strings.Join(sentences, " ")
}

// lines takes those of one program together. They come in order.
func lines(all []trial.Line, namePrograms bool) string {
	var groups []string
	for len(all) > 0 {
		program := all[0].Program
		var numbers []string
		for ; len(all) > 0 && all[0].Program == program; all = all[1:] {
			numbers = append(numbers, strconv.Itoa(all[0].Number))
		}
		group := say("lines {numbers}", "numbers", listed(numbers))
		if len(numbers) == 1 {
			group = say("line {number}", "number", numbers[0])
		}
		if namePrograms {
			group = say("{lines} of {program}", "lines", group, "program", program)
		}
		groups = append(groups, group)
	}
	return strings.Join(groups, "; ")
}
