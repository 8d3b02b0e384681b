package words

import (
	"regexp"

	"github.com/acklab/acklab/sim/internal/engine/fate"
	"github.com/acklab/acklab/sim/internal/engine/trial"
)

// ReplayTitle names the part of a run that replays a trial.
const ReplayTitle = "Replay"

// ReplayCaption says in Markdown what a trial is about to show, or once it has ended what came of it.
func ReplayCaption(o *trial.Outcome, ended bool) string {
	switch {
	case !ended:
		return say("In this run: {fault}.", "fault", literal(Faults(o)))
	case o.Passed:
		return say("**Passed:** {result}.", "result", result(o))
	case o.Stopped != nil:
		return say("**Undecided:** {result}.", "result", literal(result(o)))
	}
	return say("**Failed ({fate}):** {result}.", "fate", o.Fate, "result", literal(result(o)))
}

// Difference says how a forked run fails a condition of its script.
func Difference(j fate.Judgement) string {
	return say("{subject}: {got}, where the script has {want}", "subject", j.Subject, "got", j.Got, "want", j.Want)
}

var punctuation = regexp.MustCompile("[\\\\`*_<>\\[\\]&]")

// literal keeps text as it is in Markdown.
func literal(text string) string { return punctuation.ReplaceAllString(text, `\$0`) }
