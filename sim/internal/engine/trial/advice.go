package trial

import (
	"fmt"
	"slices"

	"github.com/acklab/acklab/sim/internal/engine/fate"
)

// adviser explains a trial that failed.
type adviser struct{ *Trial }

// advise says what became of a message and what usually mends that, unless the worker itself gave up.
func (t adviser) advise(v fate.Verdict) (result, advice string) {
	result, advice = t.tell(v)
	if !t.GaveUp() {
		return result, advice
	}
	ended := "ended with an error"
	if t.hosted() {
		ended = "exited"
	}
	return fmt.Sprintf("%s, because the worker %s %d times in a row: %v", result, ended, maxErrors, t.record.lastError),
		"A worker has to start cleanly from whatever the one before it left behind."
}

// tell says what became of a message, and what usually mends that.
func (t adviser) tell(v fate.Verdict) (result, advice string) {
	name, job, r := v.Name, v.Job.Name, &t.record
	switch {
	case v.Fate == fate.Duplicated && t.world.Ledger.Messages.Entries(v) > 1:
		return fmt.Sprintf("%s was added more than once, and %s was performed %d times for it", name, job, v.Performed),
			"Each entry has an ID of its own. Take the idempotency key from the message, such as its name."
	case v.Fate == fate.Duplicated && r.firings == nil:
		return fmt.Sprintf("%s was performed %d times for %s", job, v.Performed, name),
			"Have the workers share one consumer group, and acknowledge each message after its work."
	case v.Fate == fate.Duplicated:
		return fmt.Sprintf("%s was performed %d times for %s", job, v.Performed, name),
			"A worker can die between the work and any record of it. Give the work an idempotency key that is the same on every attempt, such as the entry's ID."
	case v.Fate == fate.Lost && alwaysFails(v) && t.hasStrayLetters():
		return fmt.Sprintf("%s was given up on, but no entry of %s names it", name, t.sc.DLQ),
			"Give the dead letter a field whose whole value is the message's name."
	case v.Fate == fate.Lost && alwaysFails(v) && r.acknowledged[name]:
		return name + " was acknowledged, and never reached the dead-letter queue",
			"Add it to the dead-letter queue and acknowledge it in one MULTI, or at least in that order."
	case v.Fate == fate.Lost && r.acknowledged[name]:
		return fmt.Sprintf("%s was acknowledged, and %s was never performed for it", name, job),
			"Acknowledge a message, or mark it as seen, only after its work has succeeded."
	case v.Fate == fate.Lost && !r.delivered[name]:
		return name + " was never delivered, and never will be",
			"A group or a cursor that starts at $ skips what is already there. Start at 0."
	case v.Fate == fate.Lost:
		return fmt.Sprintf("%s was taken, and nothing remembers that %s is still owed for it", name, job),
			"Read in a way that leaves a record in Redis until the work is done: a consumer group, or LMOVE to a processing list."
	case v.Fate == fate.Dead:
		return name + " was dead-lettered, though its work would have succeeded",
			"A crash raises the delivery count too. Allow a few deliveries, or give up only after the work has failed."
	case v.Fate == fate.Waiting:
		return name + " was never read", "Keep reading for as long as the worker runs."
	case v.Performed > 0 && r.firings == nil:
		return fmt.Sprintf("%s was performed for %s, but it was never acknowledged", job, name), "Acknowledge each message after its work."
	case v.Performed > 0:
		return fmt.Sprintf("%s was performed for %s, but it stayed unacknowledged", job, name), t.claimAdvice()
	case r.failures[name] > maxErrors:
		return fmt.Sprintf("%s failed %d times, and was never set aside", name, r.failures[name]),
			"Look at the delivery count, and past a limit move the message to the dead-letter queue."
	}
	return name + " was delivered, and nobody ever finished it", t.claimAdvice()
}

// hasStrayLetters reports whether the dead-letter queue has entries, none of which made a message dead.
func (t adviser) hasStrayLetters() bool {
	return t.sc.DLQ != "" && len(t.world.Sandbox.Peek("XRANGE", t.sc.DLQ, "-", "+", "COUNT", "1").Elems) > 0 &&
		!slices.ContainsFunc(t.world.Verdicts(), func(v fate.Verdict) bool { return v.Fate == fate.Dead })
}

func (t adviser) claimAdvice() string {
	if t.traffic != nil {
		return "Claim idle entries on a schedule of their own: under steady traffic, a read never times out."
	}
	if t.SameName {
		return "Redis never redelivers by itself: after a restart, read your own backlog with the ID 0, or claim idle entries with XAUTOCLAIM."
	}
	return "Redis never redelivers by itself: claim idle entries with XAUTOCLAIM, and keep doing so."
}
