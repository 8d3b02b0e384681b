package sim

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/acklab/acklab/sim/internal/command"
	"github.com/acklab/acklab/sim/internal/resp"
	"github.com/acklab/acklab/sim/internal/scenario"
	"github.com/acklab/acklab/sim/internal/world"
)

// A journal's limits. A sandbox that passes one goes on working, but can no longer be rebuilt.
const (
	maxJournalActions = 1_000_000
	maxJournalBytes   = 64 << 20
)

type entryKind uint8

const (
	waitEntry entryKind = iota
	stepEntry
	connectEntry
	commandEntry
	disconnectEntry
)

// entry is one thing that was done to a live sandbox.
type entry struct {
	kind   entryKind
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
}

// journal is all that was done to a live sandbox.
type journal struct {
	entries        []entry
	actions, bytes int
}

func (j *journal) add(e entry) {
	if e.kind != waitEntry {
		j.actions++
	}
	args := e.args
	if e.step != nil {
		args = e.step.Args
	}
	for _, arg := range args {
		j.bytes += len(arg) + 16
	}
	switch last := len(j.entries) - 1; {
	case j.full():
		j.entries = nil
	case e.kind == waitEntry && last >= 0 && j.entries[last].kind == waitEntry && j.entries[last].millis < 60_000:
		j.entries[last].millis += e.millis
	default:
		j.entries = append(j.entries, e)
	}
}

func (j *journal) full() bool { return j.actions > maxJournalActions || j.bytes > maxJournalBytes }

// whole says why the journal cannot be replayed, if it cannot.
func (j *journal) whole() error {
	if j.full() {
		return fmt.Errorf("this sandbox has lost its state and cannot be rebuilt, since it had more than %d actions or %d MiB of them; open a new one",
			maxJournalActions, maxJournalBytes>>20)
	}
	return nil
}

func (j *journal) replay(r *Run) {
	for _, e := range j.entries {
		if r.world.Err() == nil {
			e.apply(r)
		}
	}
}

// Actions returns what has been done to the sandbox, as the actions of a run that comes to the same
// state. A client's commands become those of a sender with its name. The result is nil if there
// have been too many to keep.
func (s *Sandbox) Actions() []Action {
	var actions []Action
	_ = s.recovered(func() error { // a sandbox that cannot be rebuilt has none
		actions = s.actions()
		return nil
	})
	return actions
}

func (s *Sandbox) actions() []Action {
	if s.journal.full() {
		return nil
	}
	actions := slices.Clone(s.run.taken)
	senders := map[string]bool{}
	add := func(step map[string]string) { actions = append(actions, Action{At: atTheEnd, Step: step}) }
	for _, e := range s.journal.entries {
		switch e.kind {
		case waitEntry:
			add(map[string]string{"wait": strconv.FormatInt(e.millis, 10) + "ms"})
		case stepEntry:
			if e.step.Kind == scenario.Do || e.step.Kind == scenario.Drop {
				senders[e.step.Actor] = true
			}
			if e.step.Kind != scenario.Kill || senders[e.step.Actor] || s.run.sc.Actor(e.step.Actor) != nil {
				add(e.step.Fields(1))
			}
		case commandEntry:
			if spec := command.Find(e.args); spec != nil && !spec.Is(command.Handshake) {
				senders[e.actor] = true
				add(map[string]string{"as": e.actor, "do": resp.Join(e.args)})
			}
		case disconnectEntry:
			if senders[e.actor] {
				add(map[string]string{"kill": e.actor})
			}
		}
	}
	return actions
}
