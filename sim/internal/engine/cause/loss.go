package cause

import (
	"cmp"
	"slices"
	"strings"

	"github.com/acklab/acklab/sim/internal/engine/fate"
	"github.com/acklab/acklab/sim/internal/engine/program"
	"github.com/acklab/acklab/sim/internal/redis/command"
)

// loss explains a lost message by the request that took it from the last place where it was safe.
func (in *inquiry) loss() Cause {
	v := in.verdict
	fell, known := in.falls[jobMessage{v.Job, v.Name}]
	if !known {
		return Cause{}
	}
	by := culprit(fell)
	c := Cause{By: by.Request, Key: cmp.Or(by.Key, fell.from, v.Job.Queues[0])}
	// A key that a worker names before it has tried the work is more likely its mark than a place to rest.
	putAside := by.job == nil || fell.latest.outcome == fate.Failed || in.trail.deliveries == 0 || adds(by.Name) || in.reclaims(by)
	switch {
	case by.failure != "" && v.Place != fate.InTable:
		return in.takenByFailure(c, by.failure)
	case v.Place == fate.InTable:
		c.Kind, c.Key = LeftInTable, v.In
	case v.Place == fate.InOtherKey && putAside:
		c.Kind, c.Key = LeftElsewhere, v.In
	case by.Name == "":
		c.Kind = KeyExpired
	default:
		c.Kind = kindOfRemoval(by)
		in.refine(&c, by, fell)
	}
	if (in.CrashLoop > 0 || in.Abandoned != "") && (c.Kind == LeftInTable || c.Kind == LeftElsewhere) {
		return in.obstacle()
	}
	return c
}

// reclaims reports whether a command is about a message that was last delivered to another actor.
func (in *inquiry) reclaims(by action) bool {
	return by.Name == "LREM" && in.trail.deliveries > 0 && in.trail.delivered.Actor != by.Actor
}

// culprit is the command that made a message fall. Of a transaction or a Lua script, it is the last one inside that could have.
func culprit(fell fall) action {
	for _, ran := range slices.Backward(fell.inner) {
		inside := action{Request: requestOf(fell.by.Actor, fell.by.Line, ran.Args), args: ran.Args, reply: ran.Reply, job: fell.by.job}
		kind := kindOfRemoval(inside)
		// A worker also deletes its locks and leases, which never held the message.
		mayBeLease := (inside.Name == "ZREM" || kind == KeyDeleted && !flushes(inside)) && inside.Key != fell.from
		if kind != Unknown && !mayBeLease {
			return inside
		}
	}
	return fell.by
}

func kindOfRemoval(a action) Kind {
	if trims(a) {
		return Trimmed
	}
	switch a.Name {
	case "XACK", "XACKDEL":
		return AckedEarly
	case "LPOP", "RPOP", "BLPOP", "BRPOP", "LMPOP", "BLMPOP", "ZPOPMIN", "ZPOPMAX", "BZPOPMIN", "BZPOPMAX", "ZMPOP", "BZMPOP":
		return Popped
	case "LREM", "ZREM", "ZREMRANGEBYSCORE", "ZREMRANGEBYRANK", "XDEL", "XDELEX", program.Delete, program.Commit:
		return Removed
	case "DEL", "UNLINK", "FLUSHDB", "FLUSHALL", "EXPIRE", "PEXPIRE", "EXPIREAT", "PEXPIREAT":
		return KeyDeleted
	case "XGROUP DELCONSUMER":
		return ConsumerDeleted
	case "XGROUP CREATE", "XGROUP SETID", "XREADGROUP", "XAUTOCLAIM":
		return GroupSkipped
	case "XREAD":
		return ReadPast
	case "PUBLISH", "SPUBLISH":
		return Unheard
	case program.Accept:
		return NeverAdded
	case "XADD":
		if hasOption(a, "IDMP", "IDMPAUTO") {
			return IDReused
		}
	}
	return Unknown
}

func flushes(a action) bool { return a.Name == "FLUSHALL" || a.Name == "FLUSHDB" }

func trims(a action) bool {
	return a.Name == "XTRIM" || a.Name == "LTRIM" || a.Name == "XADD" && hasOption(a, "MAXLEN", "MINID")
}

func hasOption(a action, options ...string) bool {
	return slices.ContainsFunc(a.args[2:], func(arg string) bool { return slices.Contains(options, command.Option(arg)) })
}

func adds(request string) bool {
	return slices.Contains([]string{"XADD", "LPUSH", "RPUSH", "ZADD", "PUBLISH", "LMOVE", "BLMOVE", program.Put}, request)
}

// refine looks at what went with the removal, which often says more than the command does.
func (in *inquiry) refine(c *Cause, by action, fell fall) {
	tr := in.trail
	switch c.Kind {
	case AckedEarly, Removed, Popped:
		in.refineTaking(c, by, fell)
	case GroupSkipped:
		in.refineGroup(c, by)
	case Unheard:
		if by.reply.Int > 0 {
			c.Kind = HeardOnce
		}
	case ReadPast:
		switch {
		case tr.deliveries == 0 && slices.Contains(by.args, "$"):
			c.Kind = ReadFromLatest
		case tr.latest.outcome == fate.Skipped:
			c.Kind, c.Detail = AckedAsSkipped, tr.latest.key
		case tr.saved.Name != "":
			c.Kind, c.Then = PlaceSavedEarly, tr.saved.Request
		case in.Tracker.habits.lastFromLatest.Name != "":
			c.Kind, c.By = ReadFromLatest, in.Tracker.habits.lastFromLatest
		default:
			c.Count = tr.deliveries
		}
	}
}

// refineTaking is for a message that an actor took off a key by its name or ID, or by a pop.
func (in *inquiry) refineTaking(c *Cause, by action, fell fall) {
	tr := in.trail
	gap := slices.IndexFunc(in.Gaps, func(g Gap) bool { return g.After.Actor == by.Actor && g.After.Line == by.Line && adds(g.Before.Name) })
	deletes := strings.HasPrefix(by.Name, "X") && by.Name != "XACK"
	switch {
	case by.Name == program.Commit && in.acceptedBy(by):
		c.Kind = NeverAdded
	case tr.unsent.Name != "" && tr.unsent.Actor == by.Actor:
		if c.Kind, c.Then = AddIgnored, tr.unsent; tr.refusal != "" {
			c.Kind, c.Detail = AddRefused, tr.refusal
		}
	case gap >= 0:
		c.Kind, c.Then = MovedInTwoSteps, in.Gaps[gap].Before
	case deletes && by.job != in.verdict.Job:
		c.Kind = DeletedByOthers
	case c.Kind == AckedEarly && by.job != nil && by.job != in.verdict.Job:
		c.Kind = AckedByOthers
	case by.job == nil || fell.from != "" && tr.adds == 0 || in.reclaims(by):
		c.Kind = MovedInTwoSteps // it was not given the message to work on, so it can only have meant to pass the message on
	case c.Kind == Popped && tr.latest.outcome != fate.Failed:
	case c.Kind != Popped && fell.latest.Name == "" && tr.attempts > 0: // it was let go before its first attempt
	case tr.latest.outcome == fate.Skipped:
		c.Kind, c.Detail = AckedAsSkipped, tr.latest.key
	case tr.latest.outcome == fate.Failed && in.hasStrayLetters():
		c.Kind, c.Key = UnnamedLetter, in.sc.DLQ
	case tr.latest.outcome == fate.Failed && tr.latest.Actor == by.Actor && tr.latest.delivered.Request == tr.delivered.Request:
		c.Kind = DroppedOnFailure
	case tr.foundMark(by):
		c.Kind, c.Then = AckedAsSeen, tr.noted.Request
	}
}

// foundMark reports whether a worker, before the message was removed, looked at a key that an earlier delivery had written for it.
func (tr *trail) foundMark(removal action) bool {
	marked := tr.saved.Name != "" && tr.savedAt < tr.deliveries
	return marked && tr.noted.Key == tr.saved.Key && tr.noted.Key != removal.Key
}

func (in *inquiry) acceptedBy(commit action) bool {
	i := slices.Index(commit.args, program.Accept)
	return i >= 0 && slices.Contains(commit.args[i:], in.verdict.Name)
}

// refineGroup finds the command that put a group past the message. A read only shows that it was.
func (in *inquiry) refineGroup(c *Cause, by action) {
	group := ""
	switch by.Name {
	case "XREADGROUP":
		read := command.ParseRead(by.args)
		if read.NoAck && in.trail.deliveries > 0 {
			c.Kind = ReadWithNoAck
			return
		}
		group = by.args[read.Group]
	case "XAUTOCLAIM":
		group = by.args[2]
	default:
		group = by.args[3]
	}
	// The group may have had the message before this job's first read in it.
	if acked := in.trail.acked; strings.HasPrefix(acked.Name, "XACK") && acked.Key == by.Key && acked.args[2] == group && acked.job != in.verdict.Job {
		c.Kind, c.By = AckedByOthers, acked.Request
		return
	}
	for _, move := range slices.Backward(in.groupMoves) {
		if move.Key == by.Key && move.args[3] == group && move.args[4] != "0" && move.args[4] != "0-0" {
			c.By, c.Detail = move.Request, move.args[4]
			return
		}
	}
	c.Kind = Unknown
}

// hasStrayLetters reports whether the dead-letter queue has entries, none of which made a message dead.
func (in *inquiry) hasStrayLetters() bool {
	dlq := in.sc.DLQ
	return dlq != "" && in.world.Sandbox.Peek("EXISTS", dlq).Int == 1 &&
		!slices.ContainsFunc(in.world.Verdicts(), func(v fate.Verdict) bool { return v.Place == fate.DeadLetter })
}
