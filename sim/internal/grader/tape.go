package grader

import (
	"github.com/acklab/acklab/sim/internal/fate"
	"github.com/acklab/acklab/sim/internal/trial"
	"github.com/acklab/acklab/sim/internal/world"
)

// Tape is all that was done to the world of one run.
type Tape struct{ entries []entry }

type entryKind uint8

const (
	waitEntry entryKind = iota
	attachEntry
	commandEntry
	detachEntry
	workEntry
	exitEntry
)

type entry struct {
	kind   entryKind
	actor  string
	conn   int
	args   []string // a command; or the name and key of work; or the cause of an exit
	millis int64
}

// apply says what became of a request. peer is for a connection that is attached.
func (e entry) apply(w *world.World, peer world.Peer) (outcome fate.Outcome, sabotage world.Sabotage) {
	w.Renew()
	if e.kind == waitEntry {
		w.Wait(e.millis)
		return "", world.Spare
	}
	// In a replay, whoever watches may have killed the actor, or kept it from appearing.
	if !w.Taken(e.actor) || !w.Actor(e.actor).Alive() {
		return "", world.Slay
	}
	switch a := w.Actor(e.actor); e.kind {
	case attachEntry:
		w.Attach(a, e.conn, peer)
	case commandEntry:
		sabotage = w.Command(a, e.conn, e.args)
	case detachEntry:
		w.Detach(a, e.conn)
	case workEntry:
		outcome, sabotage = w.Perform(a, e.args[0], e.args[1])
	case exitEntry:
		w.Exited(a, e.args[0])
	}
	return outcome, sabotage
}

// Play does it all again, to a trial of the same plan that has just begun. It calls pause between any two things.
func (t *Tape) Play(w *world.World, tr *trial.Trial, pause func()) {
	tr.Review()
	for _, e := range t.entries {
		if pause(); w.Err() != nil {
			return
		}
		e.apply(w, world.Nobody{})
		pause()
		tr.Review()
	}
}
