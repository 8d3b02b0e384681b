package words

import (
	"github.com/acklab/acklab/sim/internal/engine/trial"
)

// FaultKind names a kind of fault, for the head of a table's column.
func FaultKind(kind trial.Kind) string { return faultKinds[kind] }

var faultKinds = map[trial.Kind]string{
	trial.KillBefore:  "kill before",
	trial.KillAfter:   "kill after",
	trial.LostRequest: "lost request",
	trial.LostReply:   "lost reply",
	trial.Stall:       "stall",
}

// Faults tells what was done to the workers of a trial.
func Faults(o *trial.Outcome) string {
	told := "no fault"
	for i, f := range o.Firings {
		next := fault(f)
		if len(o.Firings) > 1 || f.Worker > 1 {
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
	return say("{faults}: {result}", "faults", Faults(o), "result", o.Result)
}

// Advice says what would mend the workers of a trial.
func Advice(o *trial.Outcome) string {
	if o.Waited == 0 {
		return o.Advice
	}
	return say("{advice} If the worker waits on a timer longer than {patience}, raise --patience.", "advice", o.Advice, "patience", o.Waited)
}
