package words

import (
	"slices"
	"strings"
	"time"

	"github.com/acklab/acklab/sim/internal/engine/grading"
	"github.com/acklab/acklab/sim/internal/engine/scenario"
	"github.com/acklab/acklab/sim/internal/engine/trial"
)

// Waiting says what a grading is spending real time on.
func Waiting(w grading.Wait) string {
	switch w.Confirming {
	case 0:
		return say("Waiting in real time, in case a timer of up to {time} harms a message that a dead worker holds", "time", realTime(w.Allowed))
	case 1:
		return say("Waiting in real time for 1 run to recover its message, up to {time} after each fault", "time", realTime(w.Allowed))
	}
	return say("Waiting in real time for {count} runs to recover their messages, up to {time} after each fault", "count", w.Confirming, "time", realTime(w.Allowed))
}

// Ungraded says what a grading has not tried, beside the requests that got no fault.
func Ungraded(opts grading.Options, result grading.Result) string {
	var sentences []string
	failed := slices.ContainsFunc(result.Outcomes, trial.Outcome.Failed)
	switch {
	case opts.Quick:
		sentences = append(sentences, "With --quick, the worker's own timers were not waited for: one of them may lose a message, or recover one.")
	case failed:
	case result.Watched:
		sentences = append(sentences, say("No timer longer than {time} was waited for.", "time", realTime(opts.Patience.Watch())))
	default:
		sentences = append(sentences, "No run waited for the worker's own timers to do harm.")
	}
	if !failed && slices.ContainsFunc(result.Outcomes, func(o trial.Outcome) bool { return o.RealTime && len(o.Plan.Faults) > 1 }) {
		sentences = append(sentences, "Where recovery takes real time, no third fault was tried.")
	}
	switch {
	case failed:
	case opts.Verify != nil:
		sentences = append(sentences, "No fault fell inside the side effect itself.")
	case slices.ContainsFunc(result.Outcomes, func(o trial.Outcome) bool { return o.Repeated }):
		sentences = append(sentences, "Where work was sent twice, its Idempotency-Key was taken on trust: --verify judges your own side effect.")
	}
	if !failed && !slices.Contains(trial.ProcessKinds(), trial.Terminate) {
		sentences = append(sentences, "This system has no SIGTERM, so no deploy was tried.")
	}
	return strings.Join(sentences, " ")
}

func realTime(d time.Duration) string { return scenario.Duration(d.Milliseconds()) }
