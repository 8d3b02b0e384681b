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

var (
	errNoScript   = resp.Error("NOSCRIPT No matching script. Please use EVAL.")
	errScriptTime = overLimit("the scripts of a command or transaction may take", int(MaxScriptTime/time.Second), "seconds")
)

// Why scripts end a Repeatable sandbox.
var (
	errSlowScripts = share.Busy(fmt.Sprintf("the scripts of one command took more than %v, so the server may be busy; try again, or shorten them", MaxScriptTime))
	errHalfDone    = errors.New("a script was stopped after it had changed data, so this run would not play the same way again; look for a loop that never ends")
)

func (c *Conn) eval(spec *command.Spec, args []string) resp.Value {
	const shaLength = 40
	s, bySHA := c.sandbox, strings.HasPrefix(spec.Name, "EVALSHA")
	keys, ok := command.Int(args[2])
	switch {
	case bySHA && len(args[1]) != shaLength:
		return errNoScript
	case !ok:
		return errInteger
	case keys > int64(len(args)-3):
		return resp.Error("ERR Number of keys can't be greater than number of args")
	case keys < 0:
		return resp.Error("ERR Number of keys can't be negative")
	}
	source := args[1]
	if bySHA {
		if source, ok = s.scripts.use(args[1]); !ok {
			return errNoScript
		}
	} else if sha := c.load(source); sha.IsError() {
		return sha
	}
	run := scriptRun{conn: c, readOnly: strings.HasSuffix(spec.Name, "_RO")}
	return run.once(func() (resp.Value, error) {
		return lua.Run(s.Context, source, args[3:3+keys], args[3+keys:], run.call)
	})
}

// load returns the SHA1 under which a script is now cached, or why it does not compile.
func (c *Conn) load(source string) resp.Value {
	s, sha := c.sandbox, digest(source)
	if _, ok := s.scripts.use(sha); !ok {
		run := scriptRun{conn: c}
		if refusal := run.once(func() (resp.Value, error) { return lua.Compile(s.Context, source) }); refusal.IsError() {
			return refusal
		}
		s.scripts.add(sha, source)
	}
	return resp.Bulk(sha)
}

// scriptRun is the door as one script sees it.
type scriptRun struct {
	conn     *Conn
	readOnly bool
	read     int64
	calls    [][]string // if they are being recorded
	stopped  resp.Value // the limit that was passed, which no pcall can hide
}

// once does a job in a child process. In a replay it repeats what that job did, in place of doing it.
func (r *scriptRun) once(job func() (resp.Value, error)) resp.Value {
	s := r.conn.sandbox
	var outcome scriptOutcome
	if s.Recording.isReplaying() {
		outcome = s.Recording.nextScript()
		for _, call := range outcome.calls {
			r.execute(call)
		}
	} else {
		outcome.reply = r.timed(job)
		outcome.calls = r.calls
		s.Recording.addScript(outcome)
	}
	if s.gone() {
		return s.failure()
	}
	return outcome.reply
}

// timed charges a job to MaxScriptTime, and refuses it if that is used up.
// Until the job ends only its commands count, so a wait for a child cannot stop it.
func (r *scriptRun) timed(job func() (resp.Value, error)) resp.Value {
	s := r.conn.sandbox
	before, start, changes := s.scriptTime, s.stopwatch(), s.changes
	if before > MaxScriptTime {
		s.accident(errSlowScripts)
		return errScriptTime
	}
	reply, err := job()
	s.scriptTime = before + s.stopwatch().Sub(start)
	switch {
	case err == nil:
	case !errors.Is(err, lua.ErrStopped):
		s.accident(err)
	case s.changes != changes:
		s.accident(fmt.Errorf("%w (%s)", errHalfDone, strings.TrimPrefix(reply.Str, "ERR ")))
	}
	if r.stopped.IsError() {
		return r.stopped
	}
	return reply
}

func (r *scriptRun) call(sent []string) resp.Value {
	s := r.conn.sandbox
	switch {
	case r.stopped.IsError():
	case r.read > MaxReply:
		r.stopped = errReplyLimit
	case s.scriptTime > MaxScriptTime:
		r.stopped = errScriptTime
		s.accident(errSlowScripts)
	}
	if r.stopped.IsError() {
		return r.stopped
	}
	if s.Recording.makeRoom(resp.SizeOf("") + resp.SizeOf(sent...)) {
		r.calls = append(r.calls, sent)
	}
	start := s.stopwatch()
	reply := r.execute(sent)
	s.scriptTime += s.stopwatch().Sub(start)
	r.read += replyBytes(reply)
	return reply
}

func (r *scriptRun) execute(sent []string) resp.Value {
	spec, args, refusal := r.conn.sandbox.check(sent)
	switch {
	case spec == nil:
		return inScriptWords(sent, refusal)
	case spec.Is(command.NoScript):
		return resp.Error("ERR This Redis command is not allowed from script")
	case r.readOnly && spec.Is(command.Write):
		return resp.Error("ERR Write commands are not allowed from read-only scripts.")
	}
	return r.conn.execute(spec, args)
}

// inScriptWords rewords the two refusals that Redis puts differently to a script.
func inScriptWords(args []string, refusal resp.Value) resp.Value {
	switch spec := command.Find(args); {
	case spec == nil && strings.HasPrefix(refusal.Str, "ERR unknown"):
		return resp.Error("ERR Unknown Redis command called from script")
	case spec != nil && refusal.Str == spec.ArityError().Str:
		return resp.Error("ERR Wrong number of args calling Redis command from script")
	}
	return refusal
}

func (c *Conn) manageScripts(spec *command.Spec, args []string) resp.Value {
	s := c.sandbox
	switch spec.Sub {
	case "LOAD":
		return c.load(args[0])
	case "EXISTS":
		found := make([]resp.Value, len(args))
		for i, sha := range args {
			if found[i] = resp.Int(0); s.scripts.has(sha) {
				found[i] = resp.Int(1)
			}
		}
		return resp.Array(found...)
	case "FLUSH":
		if len(args) > 1 || len(args) == 1 && command.Option(args[0]) != "SYNC" && command.Option(args[0]) != "ASYNC" {
			return resp.Error("ERR SCRIPT FLUSH only support SYNC|ASYNC option")
		}
		s.scripts = scriptCache{}
		return resp.OK
	default: // a script has ended before the sandbox reads another command
		return resp.Error("NOTBUSY No scripts in execution right now.")
	}
}
