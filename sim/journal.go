package sim

import (
	"fmt"

	"github.com/acklab/acklab/sim/internal/command"
	"github.com/acklab/acklab/sim/internal/resp"
	"github.com/acklab/acklab/sim/internal/sandbox"
	"github.com/acklab/acklab/sim/internal/scenario"
	"github.com/acklab/acklab/sim/internal/share"
	"github.com/acklab/acklab/sim/internal/world"
)

const (
	// maxJournalBytes is the most memory for a journal. A sandbox that passes it goes on working, but can no longer be rebuilt.
	maxJournalBytes = sandbox.MaxRecording
	entryBytes      = 96
	stepBytes       = 512

	// Waits are joined into one entry until it has this many milliseconds, or events.
	joinedMillis = 60_000
	joinedEvents = 100_000
)

type entryKind uint8

const (
	waitEntry entryKind = iota
	stepEntry
	connectEntry
	commandEntry
	disconnectEntry
)

// effect is what a command came to, if the server was too busy to answer it as usual.
type effect uint8

const (
	usualEffect effect = iota
	noEffect
	cachedScript // an EVAL did not run, but its script is in the cache
)

// entry is one thing that was done to a live sandbox.
type entry struct {
	kind   entryKind
	effect effect
	millis int64
	actor  string
	args   []string
	step   *scenario.Step
}

func (e entry) apply(r *Run) {
	w := r.world
	w.Renew()
	switch e.kind {
	case waitEntry:
		w.Wait(e.millis)
	case stepEntry:
		r.take(e.step)
		r.failures = nil
	case connectEntry:
		_, _ = w.Connect(world.Nobody{}) // there was room when the entry was made
	case commandEntry:
		w.Relay(w.Actor(e.actor), e.args)
	case disconnectEntry:
		w.Disconnect(w.Actor(e.actor))
	}
	r.observe(false)
	r.charge()
}

// command returns the one that e sends, or nil.
func (e entry) command() (actor string, args []string) {
	if e.kind == stepEntry && e.step.Kind == scenario.Do {
		return e.step.Actor, e.step.Args
	}
	return e.actor, e.args
}

func (e entry) size() int64 {
	if e.step != nil {
		return entryBytes + stepBytes + resp.SizeOf(e.step.Args...) + resp.SizeOf(e.step.Name, e.step.Key)
	}
	return entryBytes + resp.SizeOf(e.args...)
}

// journal is all that has happened in a live sandbox: the entries that were asked of it, and a
// recording of what came of them wherever that could be different another time.
type journal struct {
	entries   []entry
	bytes     int64
	recording sandbox.Recording
	clock     int64 // after the last entry
	account   *share.Account

	gap          string // why the journal was discarded, or ""
	unrepeatable bool   // the entries alone, without the recording, come to another state

	joinable   bool // the last entry is a wait to which the next may be added
	waitEvents int  // in that entry
}

// perform carries out an entry, and keeps it unless it broke the run. It reports whether it did.
func (j *journal) perform(e entry, r *Run) bool {
	w := r.world
	events, changes, expired, accidents := w.Events(), w.Sandbox.Changes(), w.Sandbox.Expired(), j.recording.Accidents()
	actor, args := e.command()
	dropping := args != nil && w.Drops(actor)
	if e.apply(r); w.Err() != nil {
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

func (j *journal) add(e entry, events int) {
	if j.gap != "" {
		return
	}
	last := len(j.entries) - 1
	if e.kind == waitEntry && j.joinable && j.entries[last].millis < joinedMillis && j.waitEvents+events < joinedEvents {
		j.entries[last].millis += e.millis
		j.waitEvents += events
		return
	}
	j.entries, j.bytes = append(j.entries, e), j.bytes+e.size()
	j.joinable, j.waitEvents = e.kind == waitEntry, events
}

// commit makes r's present state the one that a replay must come to.
func (j *journal) commit(r *Run) {
	j.clock = r.world.Now()
	j.recording.Commit()
	switch size := j.bytes + j.recording.Size(); {
	case j.gap != "":
	case size > maxJournalBytes || j.recording.Discarded():
		j.discard(journalFull)
	case !j.account.Report(size):
		j.discard(journalEvicted)
	}
}

// Why a journal is discarded.
var (
	journalFull    = fmt.Sprintf("it had more than %d MiB of actions", maxJournalBytes>>20)
	journalEvicted = "the server had no memory for the journal of its actions"
)

// discard frees the journal, after which its sandbox cannot be rebuilt.
func (j *journal) discard(reason string) {
	if j.gap == "" {
		j.gap, j.entries, j.bytes = reason, nil, 0
		j.recording.Discard()
		j.account.Close()
	}
}
