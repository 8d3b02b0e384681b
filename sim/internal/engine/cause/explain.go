package cause

import (
	"cmp"
	"slices"
	"strings"

	"github.com/acklab/acklab/sim/internal/engine/fate"
	"github.com/acklab/acklab/sim/internal/engine/world"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// manyFailures is more than any usual limit on deliveries.
const manyFailures = 5

// manyTimes is more often than any run of faults can bring a message back.
const manyTimes = 100

// Circumstances are what a trial knows of its run, beside the events.
type Circumstances struct {
	Gaps     []Gap // where its faults fell
	Traffic  bool  // it still flows
	SameName bool  // a replacement keeps its name
	Verified bool  // work is known only from the user's verifier
	// CrashLoop is how many times in a row an actor has ended with an error, if that is too many, and LastError the latest.
	CrashLoop int
	LastError error
	// Abandoned is an actor that had to survive a failure of Redis, and ended with LastError.
	Abandoned string
	// IsTried reports whether an actor runs what the verdict is about.
	IsTried func(actor string) bool
}

// Gap is a fault that came between two requests of an actor. Either may have no Name.
type Gap struct{ After, Before Request }

// inquiry is the search for one message's cause.
type inquiry struct {
	*Tracker
	Circumstances
	verdict fate.Verdict
	trail   *trail
	habits  []action // of the actors that are alive
}

// Explain says why a message has a wrong fate, at the end of a run.
func (t *Tracker) Explain(v fate.Verdict, c Circumstances) Cause {
	in := inquiry{Tracker: t, Circumstances: c, verdict: v, trail: t.trail(v.Name)}
	in.habits = t.habits.of(func(actor string) bool { return t.world.Actors.Peek(actor).Alive() })
	var found Cause
	switch {
	case v.Fate == fate.Duplicated && c.Verified:
		found.Kind = DoneAgain
	case v.Fate == fate.Duplicated:
		found = in.duplicate()
	case v.Fate == fate.Dead:
		found = in.deadLetter()
	case t.sc.Produced != nil:
		found = in.neverDone()
	case v.Fate == fate.Lost:
		found = in.loss()
	default:
		if found = in.obstacle(); found.Kind == Unknown {
			found = in.standstill()
		}
	}
	found.Job, found.Message, found.Fate, found.Performed = v.Job.Name, v.Name, v.Fate, v.Performed
	return found
}

func (in *inquiry) duplicate() Cause {
	both := slices.DeleteFunc(slices.Clone(in.trail.performances), func(a attempt) bool { return a.delivered.job != in.verdict.Job })
	if len(both) < 2 {
		return Cause{}
	}
	first, second := both[0], both[1]
	c := Cause{By: second.Request, Then: second.delivered.Request}
	// Neither a claim nor a fault brought it back: each of two readers was simply given it.
	fansOut := in.Gaps == nil && first.Actor != second.Actor && !isClaim(second.delivered) && strings.HasPrefix(second.delivered.Name, "XREAD")
	switch {
	case in.trail.adds > 1 && first.key != second.key:
		c.Kind, c.Then = AddedTwice, in.trail.added
	case fansOut && in.trail.adds == 1:
		c.Kind = EachReader
	case first.key == "" || second.key == "":
		c.Kind = NoKey
		if second.key != "" {
			c.By = first.Request
		}
		if c.Count = in.trail.adds; c.Count > 1 {
			c.Then = in.trail.added
		}
	default:
		c.Kind, c.Key, c.Detail = KeyChanged, first.key, second.key
	}
	return c
}

func (in *inquiry) deadLetter() Cause {
	switch {
	case in.trail.lettered.Name == "":
		return Cause{}
	case in.trail.failures > 0 || in.trail.cutOff:
		return Cause{Kind: GivenUpEarly, By: in.trail.lettered, Count: in.trail.failures}
	}
	return Cause{Kind: GivenUpUntried, By: in.trail.lettered, Count: in.trail.deliveries}
}

// neverDone is for a message of the user's own producer.
func (in *inquiry) neverDone() Cause {
	switch v := in.verdict; {
	case v.Fate == fate.Lost && in.trail.takenBy != "":
		return in.takenByFailure(Cause{}, in.trail.takenBy)
	case in.CrashLoop > 0 || in.Abandoned != "":
		return in.obstacle()
	case in.trail.failures > manyFailures:
		return Cause{Kind: NeverSetAside, Count: in.trail.failures}
	case v.In != "":
		return Cause{Kind: NameRemains, Key: v.In}
	case v.Fate == fate.Lost:
		return Cause{Kind: NameGone}
	}
	return Cause{Kind: NotDone}
}

// obstacle is what keeps the workers from getting on at all, if there is such a thing.
func (in *inquiry) obstacle() Cause {
	if c := in.afterFailure(); c.Kind != Unknown {
		return c
	}
	if in.CrashLoop > 0 {
		c := Cause{Kind: CrashLoop, Count: in.CrashLoop, Detail: in.LastError.Error()}
		if in.Gaps == nil {
			c.Kind = AlwaysCrashes
		}
		return c
	}
	for _, a := range in.habits {
		switch {
		case isLockRefused(a) && in.world.Sandbox.Peek("PTTL", a.Key).Int == -1 && a.Name != "HSETNX":
			return Cause{Kind: LockNeverExpires, By: a.Request}
		case isLockRefused(a):
			return Cause{Kind: KeepsRefused, By: a.Request, Detail: a.reply.String()}
		case !a.reply.IsError() || strings.HasPrefix(a.reply.Str, "BUSYGROUP") || strings.HasPrefix(a.reply.Str, "NOSCRIPT"):
		case strings.HasPrefix(a.reply.Str, "NOGROUP"):
			return Cause{Kind: NoGroup, By: a.Request}
		default:
			return Cause{Kind: KeepsRefused, By: a.Request, Detail: resp.Abridge(a.reply.Str, 200)}
		}
	}
	if !slices.ContainsFunc(in.world.Actors.All(), func(a *world.Actor) bool { return a.Job == in.verdict.Job && a.Alive() }) {
		return Cause{Kind: WorkersEnded}
	}
	return Cause{}
}

// standstill is for a message that is stuck or waiting, though the workers run.
func (in *inquiry) standstill() Cause {
	v, tr := in.verdict, in.trail
	c := Cause{By: tr.delivered.Request, Key: v.In}
	// With no fault to blame, or after a second go, the worker has had its chance to finish.
	leftUnfinished := v.Performed > 0 && (in.Gaps == nil || tr.attempts > 2)
	switch {
	case tr.attempts == 0 && tr.deliveries > manyTimes:
		c.Kind, c.Count = NeverWorked, tr.deliveries
	case v.Performed == 0 && tr.failures > manyFailures && tr.lettered.Name != "":
		c.Kind, c.Then, c.Count = LetteredInVain, tr.lettered, tr.failures
	case v.Performed == 0 && tr.failures > manyFailures:
		c.Kind, c.Count = NeverSetAside, tr.failures
	case v.Performed > 0 && tr.adds > manyTimes:
		c.Kind, c.By, c.Count = KeepsComing, tr.added, tr.adds
	case v.Performed > 0 && tr.attempts > manyTimes && v.Place < fate.Processing:
		c.Kind, c.By, c.Count = KeepsRedone, tr.latest.Request, tr.attempts
	case v.Place == fate.Processing && leftUnfinished:
		c.Kind = NeverRemoved
	case v.Place == fate.Processing:
		c.Kind = LeftInList
		if i := slices.IndexFunc(in.habits, func(a action) bool { return a.Name == "LRANGE" && a.Key == v.In }); i >= 0 {
			c.Kind, c.Then = NeverPutBack, in.habits[i].Request
		}
	case leftUnfinished && (v.Place == fate.Pending || isGroupRead(tr.delivered)):
		c.Key = tr.delivered.Key
		if c.Kind, c.Then = NeverAcked, in.Tracker.habits.lastVainAck; c.Then.Name != "" {
			c.Kind = AckMissed
		}
	case v.Place == fate.Pending:
		c.Kind, c.Then = in.whyUnclaimed()
	case v.Fate == fate.Stuck:
		if fell, ok := in.falls[jobMessage{v.Job, v.Name}]; ok && (strings.Contains(culprit(fell).Name, "DEL") || flushes(culprit(fell)) || trims(culprit(fell))) {
			c.Kind, c.By = PendingDeleted, culprit(fell).Request
		}
	default:
		return in.distraction()
	}
	return c
}

func (in *inquiry) whyUnclaimed() (Kind, Request) {
	past := &in.Tracker.habits
	switch i := slices.IndexFunc(in.habits, isClaim); {
	case i >= 0:
		return ClaimsMissIt, in.habits[i].Request
	case in.Traffic:
		return Starved, Request{}
	case past.lastClaim.Name != "":
		return ClaimsStopped, past.lastClaim
	case past.lastBacklogRead.Name != "" && past.lastBacklogRead.Actor != in.trail.delivered.Actor:
		return BacklogOfOthers, past.lastBacklogRead
	case in.SameName && past.lastBacklogRead.Name == "" && in.Gaps != nil:
		return BacklogUnread, Request{}
	}
	return NeverClaimed, Request{}
}

// distraction is what the workers keep asking for while a message waits for them.
func (in *inquiry) distraction() Cause {
	queue := cmp.Or(in.verdict.In, in.verdict.Job.Queues[0])
	asked := slices.DeleteFunc(slices.Clone(in.habits), func(a action) bool { return a.job != in.verdict.Job || a.Key == "" })
	reads := slices.DeleteFunc(slices.Clone(asked), func(a action) bool { return !readsQueue(a) })
	ofQueue := slices.DeleteFunc(slices.Clone(reads), func(a action) bool { return !slices.Contains(a.args, queue) })
	switch {
	case len(asked) == 0:
		return Cause{}
	case len(reads) == 0:
		return Cause{Kind: KeepsAsking, By: asked[0].Request, Key: queue}
	case len(ofQueue) == 0:
		return Cause{Kind: ReadsOtherKey, By: reads[0].Request, Key: queue}
	case !slices.ContainsFunc(ofQueue, func(a action) bool { return !readsBacklog(a) }):
		return Cause{Kind: ReadsOldOnly, By: ofQueue[0].Request, Key: queue}
	}
	return Cause{Kind: KeepsAsking, By: ofQueue[0].Request, Key: queue}
}
