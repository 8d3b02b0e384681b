// Package journal records what is done to a world from outside it, so that it can be done again.
// A playground is rebuilt from its journal, and a graded process's run is replayed from one.
package journal

import (
	"github.com/acklab/acklab/sim/internal/engine/fate"
	"github.com/acklab/acklab/sim/internal/engine/scenario"
	"github.com/acklab/acklab/sim/internal/engine/world"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// Kind says what was done.
type Kind uint8

// The kinds of entry.
const (
	Wait       Kind = iota // the clock moved by Millis
	Step                   // someone took Step
	Connect                // Actor opened its connection Conn; with no Actor, a new client connected
	Command                // Actor sent Args
	Disconnect             // Actor closed a connection
	Work                   // Actor, a process, attempted its job; Args are the message's name and its key
	Exit                   // Actor, a process, ended by itself; Args has the cause
	Performed              // Actor, a process, was found to have done its job for the message in Args
	StandStill             // Millis passed for the blocking commands, while the clock did not move
	Refused                // Actor, a process, tried to connect while Redis was down
)

// Entry is one thing that was done.
type Entry struct {
	Kind   Kind
	Actor  string
	Conn   int // counts the connections of a process from 0; a client has only one
	Args   []string
	Millis int64
	Step   *scenario.Step
}

// Apply does it to a world, and says what became of a process's request.
// peer is the far end of a new connection. take takes a Step, and may be nil if there are none.
func (e Entry) Apply(w *world.World, peer world.Peer, take func(*scenario.Step)) (fate.Outcome, world.Interruption) {
	w.Renew()
	switch {
	case e.Kind == Wait:
		w.Clock.Wait(e.Millis)
	case e.Kind == StandStill:
		w.Clock.StandStill(e.Millis)
	case e.Kind == Step:
		take(e.Step)
	case e.Kind == Refused:
		if w.Sandbox.Server.Down() { // in a replay, whoever watches may have changed that
			w.Redis.Refuse(w.Actors.Peek(e.Actor))
		}
	case e.Actor == "":
		_, _ = w.Connect(peer) // there was room when the entry was made
	default:
		a := w.Actors.Peek(e.Actor)
		if a.Client == nil {
			return e.applyToProcess(a, peer)
		}
		e.applyToClient(a.Client)
	}
	return "", world.Uninterrupted
}

func (e Entry) applyToClient(c *world.Client) {
	switch e.Kind {
	case Command:
		c.Send(e.Args)
	case Disconnect:
		c.Disconnect()
	}
}

func (e Entry) applyToProcess(a *world.Actor, peer world.Peer) (outcome fate.Outcome, interruption world.Interruption) {
	// In a replay, whoever watches may have killed the actor, or kept it from appearing.
	if a.Process == nil || !a.Alive() && e.Kind != Performed {
		return "", world.ByKill
	}
	switch e.Kind {
	case Connect:
		a.Process.Connect(e.Conn, peer)
	case Command:
		interruption = a.Process.Send(e.Conn, e.Args)
	case Disconnect:
		a.Process.Disconnect(e.Conn)
	case Work:
		outcome, interruption = a.Process.Work(e.Args[0], e.Args[1])
	case Exit:
		a.Process.Exited(e.Args[0])
	case Performed:
		a.Process.Performed(e.Args[0])
	}
	return outcome, interruption
}

// Sends returns the command that the entry sends, or nil, and who sends it.
func (e Entry) Sends() (actor string, args []string) {
	switch {
	case e.Kind == Step && e.Step.Kind == scenario.Do:
		return e.Step.Actor, e.Step.Args
	case e.Kind == Command:
		return e.Actor, e.Args
	}
	return "", nil
}

// Size is about how much memory the entry keeps.
func (e Entry) Size() int64 {
	const entryBytes, stepBytes = 104, 512
	if e.Step != nil {
		return entryBytes + stepBytes + resp.SizeOf(e.Step.Args...) + resp.SizeOf(e.Step.Name, e.Step.Key)
	}
	return entryBytes + resp.SizeOf(e.Args...)
}
