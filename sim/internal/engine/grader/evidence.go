package grader

import (
	"slices"
	"strings"
	"time"

	"github.com/acklab/acklab/sim/internal/engine/fate"
	"github.com/acklab/acklab/sim/internal/engine/trial"
	"github.com/acklab/acklab/sim/internal/engine/world"
	"github.com/acklab/acklab/sim/internal/redis/resp"
	"github.com/acklab/acklab/sim/words/reason"
)

// evidence is what could explain why a program gets nowhere.
type evidence struct {
	driver *Driver

	connected  bool
	read       bool   // it has asked one of the task's queues for messages
	noGroup    bool   // it has asked one in the name of a group that is not there
	worked     bool   // it has called WORK_URL as it should, or the verifier has seen its work
	otherQueue string // that it has asked
	refusal    string // the latest error from Redis
	refusedAt  time.Time
	misuse     error  // of WORK_URL
	exit       string // how a process last ended by itself

	producedNothing bool // the user's producer changed nothing in Redis
}

// note is for an event of one of the run's processes.
func (ev *evidence) note(e world.Event) {
	if e.Reply.IsError() && !isRoutine(e.Reply.Str) && e.Args != nil && !isGreeting(e.Args) {
		ev.refusal, ev.refusedAt = resp.Abridge(e.Reply.Str, 200), time.Now()
		if strings.HasPrefix(e.Reply.Str, "NOGROUP") && slices.ContainsFunc(e.Args, ev.isQueue) {
			ev.noGroup = true
		}
	}
	if e.Kind == world.Work {
		ev.worked = true
	}
	if e.Kind == world.LostRequest || e.Kind == world.LostReply || e.Kind == world.Disconnect {
		return
	}
	for _, move := range e.Moves {
		switch {
		case move.Verb != fate.Read && move.Verb != fate.Claimed:
		case ev.isQueue(move.Key) || slices.ContainsFunc(e.Args, ev.isQueue):
			ev.read = true
		default:
			ev.otherQueue = move.Key
		}
	}
}

// isRoutine reports whether an error from Redis is one that correct workers expect.
func isRoutine(text string) bool {
	return strings.HasPrefix(text, "BUSYGROUP") || strings.HasPrefix(text, "NOSCRIPT")
}

func (ev *evidence) queues() []string { return trial.HostedJob(ev.driver.sc).Queues }

func (ev *evidence) isQueue(key string) bool { return slices.Contains(ev.queues(), key) }

func (ev *evidence) hasGroup(group string) bool {
	return slices.ContainsFunc(ev.queues(), func(queue string) bool {
		return !ev.driver.world.Sandbox.Peek("XPENDING", queue, group).IsError()
	})
}

// leavesPending reports whether a produced message may yet come back, since some stream has an entry pending.
func (ev *evidence) leavesPending() bool {
	d := ev.driver
	return d.sc.Produced != nil && slices.ContainsFunc(d.world.Activity.Queues, func(key string) bool {
		return slices.ContainsFunc(d.world.Sandbox.Peek("XINFO", "GROUPS", key).Elems, func(group resp.Value) bool { return group.Field("pending").Int > 0 })
	})
}

// ungradable says why the run without faults tells nothing about the program, if it does not.
func (ev *evidence) ungradable(outcome trial.Outcome) error {
	d := ev.driver
	groups, queues := trial.HostedJob(d.sc).Groups, strings.Join(ev.queues(), " or ")
	var why error
	switch {
	case ev.read && groups != nil && !slices.ContainsFunc(groups, ev.hasGroup):
		return reason.ReadsOtherGroup.With("queues", queues, "group", groups[0])
	case outcome.Passed || ev.worked:
		return nil
	case ev.misuse != nil:
		return ev.misuse
	case d.sc.Produced != nil:
		if why = ev.whyNothingIsDone(outcome); why == nil {
			return nil
		}
	case outcome.Fate == fate.Lost && len(d.progress.deliveries) > 0:
		return ev.noWorkReported()
	case ev.read || ev.noGroup:
		return nil
	case d.standing.GaveUp:
		why = reason.EndedBeforeRead.With("status", ev.exit, "queues", queues)
	case ev.otherQueue != "":
		why = reason.ReadsOtherQueue.With("other", ev.otherQueue, "queues", queues)
	case d.progress.requests > freeRequests:
		why = reason.FloodsWithoutRead.With("count", d.progress.requests, "queues", queues)
	default:
		why = reason.NeverRead.With("queues", queues, "time", d.patience)
	}
	if ev.refusal != "" {
		return reason.WithLastRefusal.With("why", why, "refusal", ev.refusal)
	}
	return why
}

// whyNothingIsDone is for the user's own producer. It is nil if a slower run may yet see some work.
func (ev *evidence) whyNothingIsDone(outcome trial.Outcome) error {
	d := ev.driver
	switch {
	case d.standing.GaveUp:
		return reason.EndedBeforeWork.With("status", ev.exit)
	case ev.producedNothing:
		return reason.ProducedNothing
	case outcome.Fate == fate.Lost:
		return ev.noWorkReported()
	case !d.Last:
		return nil
	case len(d.progress.deliveries) > 0:
		return ev.noWorkReported()
	}
	return reason.TakesNothing.With("time", d.patience)
}

func (ev *evidence) noWorkReported() error {
	switch v := &ev.driver.verifier; {
	case v.failure != nil:
		return v.failure
	case v.active():
		return reason.NothingVerified
	}
	return reason.NoWorkReported
}

// conduct is what the processes did while the patience ran out, if that was odd.
func (ev *evidence) conduct() trial.Conduct {
	d := ev.driver
	if ev.refusedAt.After(d.progress.at) {
		return trial.Conduct{Refusal: strings.TrimSuffix(ev.refusal, ".")}
	}
	for _, p := range d.live {
		if d.sc.Produced == nil && !p.blocked() && time.Since(p.heardAt) > d.patience*9/10 {
			return trial.Conduct{Silent: p.actor.Name, SilentFor: d.patience}
		}
	}
	throttledForLong := d.progress.requests > freeRequests+int(d.patience/d.flood.gap())/2
	touchedNoMessage := d.progress.activeAt.Before(d.progress.at.Add(d.patience / 2))
	if throttledForLong && touchedNoMessage {
		return trial.Conduct{Flood: d.progress.requests}
	}
	return trial.Conduct{}
}
