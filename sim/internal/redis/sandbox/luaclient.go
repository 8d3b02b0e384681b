package sandbox

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/lua"
	"github.com/acklab/acklab/sim/internal/redis/resp"
	"github.com/acklab/acklab/sim/share"
)

var errScriptTime = overLimit("the scripts of a command or transaction may take", int(MaxScriptTime/time.Second), "seconds")

// Why Lua scripts end a Repeatable sandbox.
var (
	errSlowScripts = share.Busy(fmt.Sprintf("the scripts of one command took more than %v, so the server may be busy; try again, or shorten them", MaxScriptTime))
	errHalfDone    = errors.New("a script was stopped after it had changed data, so this run would not play the same way again; look for a loop that never ends")
)

// luaTimer holds the Lua scripts of one command or transaction to MaxScriptTime.
// It is the only part of a sandbox that reads the real clock.
type luaTimer struct {
	now   func() time.Time
	spent time.Duration
}

func (t *luaTimer) reset() { t.spent = 0 }

func (t *luaTimer) usedUp() bool { return t.spent > MaxScriptTime }

// measure charges for the time that work takes, in place of whatever work has charged for its parts.
func (t *luaTimer) measure(work func()) {
	before, start := t.spent, t.now()
	work()
	t.spent = before + t.now().Sub(start)
}

// luaClient sends the commands of one Lua script, on the connection that called it.
type luaClient struct {
	conn     *Conn
	readOnly bool
	mayGrow  bool       // a lack of memory no longer stops it: it has begun to write, or was checked before it started
	read     int64      // the bytes of its replies
	calls    [][]string // if they are being recorded
	stopped  resp.Value // the limit that was passed, which no pcall can hide
}

// runOrReplay compiles or runs a Lua script, which start does in a child process.
// In a replay it repeats what that did, and start is not called.
func (l *luaClient) runOrReplay(start func() (resp.Value, error)) resp.Value {
	s := l.conn.sandbox
	var outcome luaOutcome
	if s.Recording.isReplaying() {
		outcome = s.Recording.nextScript()
		for _, call := range outcome.calls {
			l.execute(call)
		}
	} else {
		outcome.reply = l.runTimed(start)
		outcome.calls = l.calls
		s.Recording.addScript(outcome)
	}
	if s.store.gone() {
		return s.store.failure()
	}
	return outcome.reply
}

// runTimed refuses to start if MaxScriptTime is used up. Until the Lua script ends only
// its commands count, so a wait for a child process cannot stop it.
func (l *luaClient) runTimed(start func() (resp.Value, error)) resp.Value {
	s := l.conn.sandbox
	if s.luaTimer.usedUp() {
		s.noteAccident(errSlowScripts)
		return errScriptTime
	}
	var reply resp.Value
	var err error
	changes := s.Changes()
	s.luaTimer.measure(func() { reply, err = start() })
	switch {
	case err == nil:
	case !errors.Is(err, lua.ErrStopped):
		s.noteAccident(err)
	case s.Changes() != changes:
		s.noteAccident(fmt.Errorf("%w (%s)", errHalfDone, strings.TrimPrefix(reply.Str, "ERR ")))
	}
	if l.stopped.IsError() {
		return l.stopped
	}
	return reply
}

// call answers a redis.call or redis.pcall.
func (l *luaClient) call(args []string) (reply resp.Value) {
	s := l.conn.sandbox
	switch {
	case l.stopped.IsError():
	case l.read > MaxReply:
		l.stopped = errReplyLimit
	case s.luaTimer.usedUp():
		l.stopped = errScriptTime
		s.noteAccident(errSlowScripts)
	}
	if l.stopped.IsError() {
		return l.stopped
	}
	if s.Recording.makeRoom(resp.SizeOf("") + resp.SizeOf(args...)) {
		l.calls = append(l.calls, args)
	}
	s.luaTimer.measure(func() { reply = l.execute(args) })
	l.read += replyBytes(reply)
	return reply
}

func (l *luaClient) execute(args []string) resp.Value {
	r, refusal := l.conn.sandbox.check(args)
	switch {
	case r.spec == nil:
		return refusalInLua(args, refusal)
	case r.spec.Is(command.NoScript):
		return resp.Error("ERR This Redis command is not allowed from script")
	case l.readOnly && r.spec.Is(command.Write):
		return resp.Error("ERR Write commands are not allowed from read-only scripts.")
	}
	s := l.conn.sandbox
	wants := needsOf(s, r)
	short := wants & lacking(&s.Server)
	if l.mayGrow {
		short &^= needsMemory
	}
	if short&needsReplicas != 0 { // in a script, Redis checks this first
		short = needsReplicas
	}
	if short != 0 {
		return refusalFor(short)
	}
	l.mayGrow = l.mayGrow || wants&needsReplicas != 0
	r.conn = l.conn
	return l.conn.execute(r)
}

// refusalInLua gives the two refusals that Redis puts differently to a Lua script.
func refusalInLua(args []string, refusal resp.Value) resp.Value {
	switch spec := command.Find(args); {
	case spec == nil && strings.HasPrefix(refusal.Str, "ERR unknown"):
		return resp.Error("ERR Unknown Redis command called from script")
	case spec != nil && refusal.Str == spec.ArityError().Str:
		return resp.Error("ERR Wrong number of args calling Redis command from script")
	}
	return refusal
}
