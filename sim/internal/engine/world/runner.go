package world

import (
	"errors"

	"github.com/acklab/acklab/sim/internal/engine/fate"
	"github.com/acklab/acklab/sim/internal/engine/program"
	"github.com/acklab/acklab/sim/internal/engine/scenario"
	"github.com/acklab/acklab/sim/internal/redis/resp"
	"github.com/acklab/acklab/sim/words/reason"
)

// runner carries out the requests of an actor's program, one in each turn.
type runner struct {
	actor     *Actor
	coroutine program.Process // nil unless the program is running
	request   program.Request // the next one, or the one that it waits in
	reply     resp.Value      // that it gets when it wakes
	spin      spin
	turns     int // so far
}

func (r *runner) running() bool { return r.coroutine != nil }

func (r *runner) stop() {
	if r.running() {
		r.coroutine.Stop()
	}
}

// connection is that of the present request.
func (r *runner) connection() *connection {
	return r.actor.connection(address{aProgram, r.request.Conn})
}

// resume answers the request, and runs the program up to its next one.
func (r *runner) resume(reply resp.Value) {
	a := r.actor
	a.state, a.wakeAt = Running, never
	request, ok := r.coroutine.Resume(reply)
	if ok {
		if r.request = request; request.ReadClock {
			a.world.Activity.clockReads++
		}
		return
	}
	err := r.coroutine.Err()
	if mistake, ok := errors.AsType[*program.Error](err); ok {
		r.crashOf(mistake)
	} else if err != nil {
		a.crash(err)
	} else {
		r.request = program.Request{}
		a.Finish()
	}
}

// crashOf ends the program for a mistake in its text.
func (r *runner) crashOf(mistake *program.Error) {
	r.request.Line, r.actor.Mistake = mistake.Line, mistake
	r.actor.crash(errors.New(mistake.Msg))
}

// resumeThen lets a program that is to be killed reach its next request, which shows where it died.
func (r *runner) resumeThen(reply resp.Value, interruption Interruption) {
	if interruption != ByLostConnection {
		r.resume(reply)
	}
	if !r.actor.state.ended() {
		r.interrupt(interruption)
	}
}

// interrupt kills the program, or tells it that it has lost a connection which is not one to Redis.
func (r *runner) interrupt(interruption Interruption) {
	switch interruption {
	case ByKill:
		r.actor.Kill()
	case ByLostConnection:
		r.resume(program.ConnectionLost)
	}
}

// wait holds the program for millis, which may be never, and then gives it reply.
func (r *runner) wait(state State, millis int64, reply resp.Value) {
	if millis == 0 {
		r.resume(reply)
		return
	}
	a := r.actor
	a.state, a.wakeAt, r.reply = state, never, reply
	if millis != never {
		a.wakeAt = a.world.Now() + millis
	}
	r.spin.waited()
	if state != Working {
		a.holder.Rests()
	}
}

// wake is for when the program's timer is due.
func (r *runner) wake() {
	a := r.actor
	if a.state == Spinning || a.state == Blocked && len(r.connection().inbox) > 0 {
		a.state, a.wakeAt = Running, never // it makes the same request again
	} else {
		r.resume(r.reply)
	}
}

// runnable reports whether the program could take a turn now.
func (r *runner) runnable() bool {
	switch a := r.actor; {
	case !r.running() || a.thawAt > a.world.Now():
		return false
	case a.state == Blocked:
		return r.request.Kind == program.Receive && len(r.connection().inbox) > 0
	case a.state == Spinning:
		return r.spin.hasNews(a.world.visibleChanges())
	default:
		return a.state == Running
	}
}

// blockedForEver reports whether the program is in a read that only another actor can end.
func (r *runner) blockedForEver() bool {
	return r.actor.state == Blocked && r.actor.wakeAt == never && len(r.connection().inbox) == 0 && !r.connection().conn.Timed()
}

// turn carries out one request of a runnable program.
func (r *runner) turn() {
	r.turns++
	if r.rests() || r.interrupted() {
		return
	}
	a, request := r.actor, &r.request
	switch request.Kind {
	case program.Command:
		r.connection().send(request.Args)
	case program.Work:
		r.work()
	case program.Receive:
		r.receive()
	case program.Database:
		r.useDatabase()
	case program.Sleep:
		a.world.emit(Event{Kind: Sleep, Actor: a.Name, Line: request.Line, Millis: request.Millis, Quiet: true})
		r.wait(Sleeping, request.Millis, resp.Nil)
	case program.Print:
		a.world.emit(Event{Kind: Print, Actor: a.Name, Line: request.Line, Text: request.Name, Quiet: r.spin.tedious()})
		r.resume(resp.Nil)
	case program.Hangup:
		r.connection().close()
		r.resume(resp.Nil)
	}
}

// rests puts the program to rest, in place of its turn, if it has had its share of this instant.
func (r *runner) rests() bool {
	a, w := r.actor, r.actor.world
	a.state, a.wakeAt = Running, never
	if !r.spin.tooMany(&r.request, w.Now(), w.visibleChanges()) {
		return false
	}
	if !r.spin.spinning {
		w.emit(Event{Kind: Spin, Actor: a.Name, Line: a.Line()})
	}
	r.spin.spinning = true
	a.state, a.wakeAt = Spinning, w.Now()+restMillis
	return true
}

// interrupted reports whether a fault has kept the request from being made.
func (r *runner) interrupted() bool {
	a := r.actor
	if a.world.supervisor == nil || a.Next() == "" {
		return false
	}
	interruption := a.world.before(a, a.Next())
	if interruption == ByLostConnection && r.request.Kind == program.Command {
		a.Drops = scenario.DropRequest // so the command is sent, and lost on its way
		return false
	}
	r.interrupt(interruption)
	return interruption != Uninterrupted
}

func (r *runner) work() {
	a, request := r.actor, r.request
	if a.Job == nil {
		r.crashOf(&program.Error{Line: request.Line, Col: 1, Msg: reason.NoJob.With("actor", a.Name).Error()})
		return
	}
	outcome := a.attempt(request.Name, request.Key, request.Line)
	if outcome == fate.Crashed {
		return
	}
	succeeded := resp.Int(0)
	if outcome != fate.Failed {
		succeeded = resp.Int(1)
		r.spin.worked()
	}
	if interruption := a.world.after(a, WorkName); interruption != Uninterrupted {
		r.resumeThen(succeeded, interruption)
	} else {
		r.wait(Working, a.Job.Takes, succeeded)
	}
}

func (r *runner) receive() {
	a, c, timeout := r.actor, r.connection(), r.request.Millis
	a.holder.Listens()
	e := Event{Kind: Message, Actor: a.Name, Line: a.Line(), Quiet: true}
	switch {
	case len(c.inbox) > 0:
		e.Reply = c.nextPush()
		if channel, payload, ok := published(e.Reply); ok {
			a.holder.Took(channel, payload)
			e.Moves, e.Quiet = c.movesOf(e.Reply), r.spin.tedious()
		}
		r.spin.worked()
		a.world.emit(e)
		r.resume(e.Reply)
	case timeout == 0:
		a.world.emit(e)
		r.resume(resp.Nil)
	default:
		e.Kind = Block
		a.world.emit(e)
		if timeout == program.Forever {
			timeout = never
		}
		r.wait(Blocked, timeout, resp.Nil)
	}
}
