package live

import (
	"github.com/acklab/acklab/sim/internal/engine/journal"
	"github.com/acklab/acklab/sim/internal/engine/world"
	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/sandbox"
	"github.com/acklab/acklab/sim/share"
	"github.com/acklab/acklab/sim/stage"
	"github.com/acklab/acklab/sim/words/reason"
)

const (
	// maxJournalBytes is the most memory for a journal. A sandbox that passes it goes on working, but can no longer be rebuilt.
	maxJournalBytes = sandbox.MaxRecording

	// Waits are joined into one entry until it has this many milliseconds, or events.
	joinedMillis = 60_000
	joinedEvents = 100_000
)

// effect is what a command came to, if the server was too busy to answer it as usual.
type effect uint8

const (
	usualEffect effect = iota
	noEffect
	cachedScript // an EVAL did not run, but its script is in the cache
)

// entry is one thing that was done to a playground.
type entry struct {
	journal.Entry
	effect effect
}

func perform(e journal.Entry, r *stage.Unscripted) {
	p := r.Player
	e.Apply(p.World, world.Nobody{}, p.Take)
	p.Failures = nil // an action expects nothing
	p.Config.Observer.Settled()
	p.Meter.Charge()
}

// record is all that has happened in a live sandbox: the entries that were asked of it, and a
// recording of what came of them wherever that could be different another time.
type record struct {
	entries   []entry
	bytes     int64
	recording sandbox.Recording
	clock     int64 // after the last entry
	account   *share.Account

	discarded    error // why, or nil
	unrepeatable bool  // the entries alone, without the recording, come to another state

	joinable   bool // the last entry is a wait to which the next may be added
	waitEvents int  // in that entry
}

// perform carries out an entry, and keeps it unless it broke the run. It reports whether it did.
func (j *record) perform(done journal.Entry, r *stage.Unscripted) bool {
	w, e := r.Player.World, entry{Entry: done}
	events, changes, expired, accidents := w.Events(), w.Sandbox.Changes(), w.Sandbox.Expired(), j.recording.Accidents()
	actor, args := e.Sends()
	dropping := args != nil && w.Actors.Peek(actor).Drops != ""
	if perform(done, r); w.Err() != nil {
		return false
	}
	if j.recording.Accidents() != accidents {
		switch {
		case args == nil, dropping, w.Sandbox.Changes() != changes, command.Upper(args[0]) == "EXEC":
			j.unrepeatable = true
		case sendsScript(args) && w.Sandbox.HasScript(args[1]):
			e.effect = cachedScript
		default:
			e.effect = noEffect
		}
	}
	j.add(e, w.Events()-events)
	if w.Sandbox.Expired() != expired {
		// A spinning program sees that a key has expired at the end of the wait, so that end must stay where it is.
		j.joinable = false
	}
	j.commit(r)
	return true
}

func sendsScript(args []string) bool {
	name := command.Upper(args[0])
	return name == "EVAL" || name == "EVAL_RO"
}

func (j *record) add(e entry, events int) {
	if j.discarded != nil {
		return
	}
	last := len(j.entries) - 1
	if e.Kind == journal.Wait && j.joinable && j.entries[last].Millis < joinedMillis && j.waitEvents+events < joinedEvents {
		j.entries[last].Millis += e.Millis
		j.waitEvents += events
		return
	}
	j.entries, j.bytes = append(j.entries, e), j.bytes+e.Size()
	j.joinable, j.waitEvents = e.Kind == journal.Wait, events
}

// commit makes r's present state the one that a replay must come to.
func (j *record) commit(r *stage.Unscripted) {
	j.clock = r.Player.World.Now()
	j.recording.Commit()
	switch size := j.bytes + j.recording.Size(); {
	case j.discarded != nil:
	case size > maxJournalBytes || j.recording.Discarded():
		j.discard(errJournalFull)
	case !j.account.Report(size):
		j.discard(reason.JournalEvicted)
	}
}

var errJournalFull = reason.JournalFull.With("mib", maxJournalBytes>>20)

// discard frees the journal, after which its sandbox cannot be rebuilt.
func (j *record) discard(why error) {
	if j.discarded == nil {
		j.discarded, j.entries, j.bytes = why, nil, 0
		j.recording.Discard()
		j.account.Close()
	}
}
