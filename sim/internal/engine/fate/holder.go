package fate

import (
	"slices"

	"github.com/acklab/acklab/sim/internal/engine/scenario"
)

// Holder follows what one actor has been given, and what it does with that.
type Holder struct {
	// Concurrent is for an actor with many threads, whose next read says little about when it is through with a message.
	Concurrent bool
	// Unseen is for a real client. What it does with a message cannot be known.
	Unseen bool
	// Program is for an actor that runs one, and so may keep a message in a variable.
	Program bool

	ledger *Ledger
	actor  string
	job    *job // nil if it has none

	hands    []Held
	inbox    []string // published messages that have reached its connection, and that it has not read
	carried  []carried
	lastRead []string // for the Audit

	keepsReceived bool // some condition asks what it has received
	received      []string
}

// Held is a message from an actor's latest read.
type Held struct {
	Name      string
	Performed bool
}

// Assign gives the actor a job, which may be nil.
func (h *Holder) Assign(job *scenario.Job) { h.job = h.ledger.jobs[job] }

// Succeed has the actor take the place of one that has died, whose position in a stream is then its own.
func (h *Holder) Succeed(dead *Holder) {
	if h.job == nil {
		return
	}
	for _, stream := range h.job.Queues {
		if id, ok := dead.Cursor(stream); ok {
			delete(h.job.cursors, reader{stream, dead.actor})
			h.job.cursors[reader{stream, h.actor}] = id
		}
	}
}

// wentOutside notes the fate of messages that the actor has taken or acknowledged, if it is a real client.
func (h *Holder) wentOutside(key string, names []string, f Fate) {
	if !h.Unseen || !h.ledger.Messages.follows(key) {
		return
	}
	for _, name := range names {
		if own, known := h.ledger.Messages.known[name]; known {
			h.ledger.outside[own] = f
		}
	}
}

// Work has the actor, which must have a job, attempt it for a message. key may be "".
func (h *Holder) Work(message, key string) Outcome {
	l := h.ledger
	message = l.Messages.intern(message)
	outcome := h.job.attempt(message, key)
	switch outcome {
	case Crashed, Failed:
		return outcome
	case Performed:
		l.performances = append(l.performances, performance{h.job.Job, h.actor, message})
		l.bytes += 2*itemBytes + int64(len(key))
	}
	if i := slices.Index(h.hands, Held{Name: message}); i >= 0 {
		h.hands[i].Performed = true
	} else {
		h.inbox = without(h.inbox, message)
	}
	return outcome
}

// Heard notes that a published message reached the actor's connection.
func (h *Holder) Heard(channel, payload string) {
	payload = h.ledger.Messages.ElementName(payload)
	h.wentOutside(channel, []string{payload}, Taken)
	if h.keepsReceived {
		h.received = append(h.received, h.ledger.Messages.intern(payload))
	}
	if h.job.reads(channel) {
		h.inbox = append(h.inbox, h.ledger.Messages.intern(payload))
	}
}

// Listens notes that the actor asks for its next published message.
func (h *Holder) Listens() { h.hands = nil }

// Took moves a published message from the actor's inbox to its hands.
func (h *Holder) Took(channel, payload string) {
	payload = h.ledger.Messages.ElementName(payload)
	if h.job.reads(channel) {
		h.inbox = without(h.inbox, payload)
		h.hands = append(h.hands, Held{Name: payload})
	}
}

// Discarded notes that a message in the actor's inbox went with its connection.
func (h *Holder) Discarded(payload string) {
	h.inbox = without(h.inbox, h.ledger.Messages.ElementName(payload))
}

// Died empties the actor's hands and inbox.
func (h *Holder) Died() {
	h.hands, h.inbox, h.carried = nil, nil, nil
	for _, seen := range h.ledger.sightings {
		if seen.holder == h {
			seen.holder = nil
		}
	}
}

// Holds returns the actor's hands and inbox. The caller must not keep them.
func (h *Holder) Holds() (hands []Held, inbox []string) { return h.hands, h.inbox }

// Cursor is where the actor's latest XREAD of a stream left it.
func (h *Holder) Cursor(stream string) (id string, ok bool) {
	if h.job != nil {
		id, ok = h.job.cursors[reader{stream, h.actor}]
	}
	return id, ok
}

func without(names []string, name string) []string {
	if i := slices.Index(names, name); i >= 0 {
		return slices.Delete(names, i, i+1)
	}
	return names
}
