package words

import (
	"strings"
	"time"

	"github.com/acklab/acklab/sim/internal/engine/cause"
	"github.com/acklab/acklab/sim/internal/engine/scenario"
	"github.com/acklab/acklab/sim/internal/engine/trial"
	"github.com/acklab/acklab/sim/internal/redis/resp"
	"github.com/acklab/acklab/sim/internal/redis/sandbox"
)

// FaultKind names a kind of fault, for the head of a table's column.
func FaultKind(kind trial.Kind) string {
	if kind.OfServer() {
		return failureWords[sandbox.Failure(kind)].column
	}
	return faultKinds[kind]
}

var faultKinds = map[trial.Kind]string{
	trial.KillBefore:  "kill before",
	trial.KillAfter:   "kill after",
	trial.LostRequest: "lost request",
	trial.LostReply:   "lost reply",
	trial.Stall:       "stall",
	trial.Terminate:   "terminate",
}

// Faults tells what was done to the workers of a trial, and to its Redis.
func Faults(o *trial.Outcome) string {
	told := "no fault"
	for i, f := range o.Firings {
		f.Name, f.From.Name, f.To.Name = o.Labels.Of(f.Name), o.Labels.Of(f.From.Name), o.Labels.Of(f.To.Name)
		next := fault(f)
		switch namesActor := len(o.Firings) > 1 || f.Worker > 1 || f.Helper; {
		case f.Kind.OfServer():
			next = serverFault(f, namesActor)
		case namesActor:
			next = say("{actor} {fault}", "actor", f.Actor, "fault", next)
		}
		if i > 0 {
			next = say("{first}; then {next}", "first", told, "next", next)
		}
		told = next
	}
	if o.Plan.Order > 0 {
		return say("{faults}, with turns in another order", "faults", told)
	}
	return told
}

func fault(f trial.Firing) string {
	switch {
	case f.Kind == trial.LostRequest:
		return say("lost the request at {request}", "request", site(f.Site))
	case f.Kind == trial.LostReply:
		return say("lost the reply at {request}", "request", site(f.Site))
	case f.Kind == trial.Stall:
		return say("stalled before {request}", "request", site(f.Site))
	case f.Kind == trial.Terminate:
		return say("given SIGTERM at {request}", "request", site(f.Site))
	case f.From.Name == "":
		return say("killed before {next}", "next", site(f.To))
	case f.To.Name == "":
		return say("killed after {last}", "last", site(f.From))
	}
	return say("killed after {last}, before {next}", "last", site(f.From), "next", site(f.To))
}

func site(s trial.Site) string {
	if s.Line == 0 {
		return s.Name
	}
	return say("line {line} ({request})", "line", s.Line, "request", s.Name)
}

// Story tells the faults of a trial, and what came of them.
func Story(o *trial.Outcome) string {
	return say("{faults}: {result}", "faults", Faults(o), "result", result(o))
}

func result(o *trial.Outcome) string {
	if o.Passed {
		return "every message had its right fate"
	}
	told := Cause(o.Cause)
	if o.RealTime && o.Waited > 0 {
		told = say("{result}; it was still owed after the {time} that were allowed", "result", told, "time", realTime(o.Waited))
	}
	switch c := o.Conduct; {
	case o.Stopped != nil && o.Stopped.Unconfirmed && o.Message != "":
		return say("{result}, but that has not been confirmed in real time", "result", told)
	case o.Stopped != nil:
		return stopped(o)
	case c.Refusal != "" && o.Cause.Kind != cause.KeepsRefused && o.Cause.Kind != cause.NoGroup:
		return say("{result}; meanwhile Redis answers: {refusal}", "result", told, "refusal", c.Refusal)
	case c.Silent != "":
		return say("{result}; {actor} hangs, and has sent nothing for {time}", "result", told, "actor", c.Silent, "time", c.SilentFor)
	case c.Flood > 0:
		return say("{result}; meanwhile the program floods Redis, with {count} requests", "result", told, "count", c.Flood)
	}
	return told
}

func stopped(o *trial.Outcome) string {
	if o.Message == "" {
		return say("the run was not made, since {why}", "why", why(o.Stopped))
	}
	parts := []any{"message", resp.Shorten(o.Message), "fate", o.Fate, "time", roughly(o.Stopped.At), "why", why(o.Stopped), "count", o.Cause.Count}
	if o.Cause.Kind == cause.NeverSetAside {
		return say("{message} had failed {count} times in {time}, and was not set aside yet, when the run was stopped, since {why}", parts...)
	}
	return say("{message} was still {fate} after {time}, when the run was stopped, since {why}", parts...)
}

func why(s *trial.Stop) string {
	if s.Events > 0 {
		return say("it had reached the limit of {count} events", "count", s.Events)
	}
	if s.Unconfirmed {
		return "another had failed"
	}
	if s.Grew {
		return "a key or table with messages in it kept growing"
	}
	return "the search had used its share of the processor"
}

func roughly(millis int64) string {
	if millis > 2*time.Minute.Milliseconds() {
		return scenario.Duration(millis / 60_000 * 60_000)
	}
	return scenario.Duration(millis)
}

// Advice says what would mend the workers of a trial. It is "" if that is not known.
func Advice(o *trial.Outcome) string {
	switch {
	case o.Passed:
		return ""
	case o.Cause.Setting != "" && o.Stopped == nil:
	case o.Stopped != nil && o.Stopped.Unconfirmed:
	case o.Stopped != nil && o.Cause.Kind != cause.NeverSetAside:
		return "A verdict needs 24 hours on the virtual clock. Let the programs block or sleep for longer between their requests, so that the run gets there."
	case o.Doubt == trial.OfTimers:
		return strings.TrimSpace(say("{advice} If the worker relies on a timer of its own, grade it without --quick.", "advice", Remedy(o.Cause)))
	case o.Waited > 0:
		return strings.TrimSpace(say("{advice} If the worker needs longer than {patience} to recover, raise --patience.", "advice", Remedy(o.Cause), "patience", realTime(o.Waited)))
	}
	return Remedy(o.Cause)
}
