package cause

import (
	"slices"
	"strings"

	"github.com/acklab/acklab/sim/internal/engine/scenario"
	"github.com/acklab/acklab/sim/internal/engine/world"
	"github.com/acklab/acklab/sim/internal/redis/sandbox"
)

// serverFailed follows a failure of Redis, and reports whether it has put a message at risk.
func (t *Tracker) serverFailed(e *world.Event) (fell bool) {
	t.changes = t.world.Changes()
	if e.Setback == nil {
		return false
	}
	if e.Setback.Failure.Stops() {
		t.lastStop = e.Setback.Failure
	}
	for _, name := range t.sc.Produced {
		// Nothing is known of the keys of the user's own producer, but a name that was in them is plain to see.
		if tr := t.trail(name); !e.Setback.Undone.Empty() && !t.world.Ledger.IsNamed(name, t.world.Sandbox) {
			tr.takenBy, tr.addedInSetUp = e.Setback.Failure, true
		}
	}
	t.expired = t.world.Sandbox.Expired()
	return t.readFates(action{Request: Request{Name: e.Text, Key: e.Setback.Key}, failure: e.Setback.Failure}, nil)
}

// takenByFailure explains a message that went with a failure of Redis. A program is to blame only if it
// added the message, and could have waited until a place that survived had it. Otherwise a setting is.
func (in *inquiry) takenByFailure(c Cause, f sandbox.Failure) Cause {
	settings, adder := in.world.Sandbox.Server.Settings(), in.trail.added
	c.Failure, c.By = f, adder
	canWait := in.IsTried != nil && in.IsTried(adder.Actor) && !in.trail.addedInSetUp
	switch {
	case f == sandbox.Evict:
		c.Kind, c.Setting, c.Detail = Evicted, "maxmemory-policy", settings.MaxmemoryPolicy
	case f == sandbox.Failover && canWait:
		c.Kind, c.Detail = NotAwaited, "WAIT 1"
	case f == sandbox.Failover:
		c.Kind, c.Setting = Unreplicated, "replicas"
	case !settings.AppendOnly:
		c.Kind, c.Setting = Unsaved, "appendonly"
	case settings.AppendFsync == sandbox.FsyncEverySecond && canWait:
		c.Kind, c.Detail = NotAwaited, "WAITAOF 1 0"
	default:
		c.Kind, c.Setting, c.Detail = Unsynced, "appendfsync", settings.AppendFsync
	}
	return c
}

// afterFailure is what keeps the workers from getting on since a failure of Redis, if there is such a thing.
func (in *inquiry) afterFailure() Cause {
	if in.Abandoned != "" {
		return Cause{Kind: DidNotSurvive, By: Request{Actor: in.Abandoned}, Detail: in.LastError.Error()}
	}
	loads := func(a action) bool { return a.Name == "EVAL" || a.Name == "EVAL_RO" || a.Name == "SCRIPT LOAD" }
	i := slices.IndexFunc(in.habits, func(a action) bool { return a.reply.IsError() && strings.HasPrefix(a.reply.Str, "NOSCRIPT") })
	if i >= 0 && in.lastStop != "" && !slices.ContainsFunc(in.habits, loads) {
		return Cause{Kind: ScriptForgotten, By: in.habits[i].Request, Failure: in.lastStop}
	}
	return Cause{}
}

// noteRefusedAdd is for an add that Redis never got, or that it answered with an error.
func (t *Tracker) noteRefusedAdd(e *world.Event) {
	if e.Args == nil || e.Actor == scenario.You {
		return
	}
	refused := requestOf(e.Actor, e.Line, e.Args)
	if !adds(refused.Name) {
		return
	}
	for name, tr := range t.trails {
		if t.world.Ledger.Messages.Mentions(name, e.Args[1:]...) {
			tr.unsent = refused
			tr.refusal, _, _ = strings.Cut(e.Reply.Str, " ")
		}
	}
}
