// Package fate works out what became of each message. A Ledger is told what
// happened, and reads back from Redis where each message is now.
package fate

import (
	"slices"

	"github.com/acklab/acklab/sim/internal/engine/scenario"
)

// Ledger follows the messages of one part of a run.
type Ledger struct {
	sc       *scenario.Scenario
	queues   map[string]*queue
	messages []string          // names, oldest first
	known    map[string]string // each name, by itself
	jobs     map[*scenario.Job]*job
	holders  map[string]*holder
	works    []performance
	views    map[string]*view

	messageBytes, otherBytes int64
}

// queue is what was added to one followed stream, list or channel.
type queue struct {
	names  map[string]bool
	byID   map[string]string // the name of each stream entry, even once it is trimmed
	lastID string
}

type job struct {
	*scenario.Job
	performed  map[string]int
	attempts   map[string]int
	keys       map[string]bool
	healed     bool
	groups     map[reader]bool   // the groups that have been read for this job
	cursors    map[reader]string // the latest XREAD position of each of its actors
	processing map[string]bool
}

// reader is a group, or an actor, that reads a stream.
type reader struct{ stream, name string }

// holder is what one actor has been given.
type holder struct {
	job        *job // nil if it has none
	hands      []Held
	inbox      []string
	received   []string // only if it is audited
	audited    bool     // some condition asks what it has received
	concurrent bool     // it may never read again, though it is through with what it holds
}

// Held is a message from an actor's latest read.
type Held struct {
	Name      string
	Performed bool
}

type performance struct {
	job         *scenario.Job
	actor, name string
}

// New returns an empty ledger.
func New(sc *scenario.Scenario) *Ledger {
	l := &Ledger{
		sc:      sc,
		queues:  map[string]*queue{},
		known:   map[string]string{},
		jobs:    map[*scenario.Job]*job{},
		holders: map[string]*holder{},
		views:   map[string]*view{},
	}
	for _, name := range sc.Queues {
		l.queues[name] = &queue{names: map[string]bool{}, byID: map[string]string{}, lastID: "0-0"}
	}
	for _, decl := range sc.Jobs {
		j := &job{
			Job:        decl,
			performed:  map[string]int{},
			attempts:   map[string]int{},
			keys:       map[string]bool{},
			groups:     map[reader]bool{},
			cursors:    map[reader]string{},
			processing: map[string]bool{},
		}
		for _, list := range decl.Processing {
			j.processing[list] = true
		}
		l.jobs[decl] = j
	}
	return l
}

func (l *Ledger) holder(actor string) *holder {
	h := l.holders[actor]
	if h == nil {
		h = &holder{audited: slices.Contains(l.sc.Receivers, actor)}
		if decl := l.sc.Actor(actor); decl != nil {
			h.job = l.jobs[decl.Job]
		}
		l.holders[actor] = h
	}
	return h
}

func (h *holder) receive(names ...string) {
	if h.audited {
		h.received = append(h.received, names...)
	}
}

func (l *Ledger) add(key, name string) {
	q := l.queues[key]
	if q == nil {
		return
	}
	if !l.Known(name) {
		l.known[name] = name
		l.messages = append(l.messages, name)
		l.messageBytes += messageBytes + int64(len(name))
	}
	q.names[l.known[name]] = true
}

// Entries counts the stream entries that were added for a verdict's message.
func (l *Ledger) Entries(v Verdict) (count int) {
	for _, key := range v.Job.Queues {
		for _, name := range l.queues[key].byID {
			if name == v.Name {
				count++
			}
		}
	}
	return count
}

// reads reports whether key is one of the queues of j, which may be nil.
func (j *job) reads(key string) bool { return j != nil && slices.Contains(j.Queues, key) }

// Outcome is the result of an attempt at a job.
type Outcome string

// The outcomes of Work.
const (
	Performed Outcome = "performed"
	Skipped   Outcome = "skipped" // its idempotency key had been seen
	Failed    Outcome = "failed"
	Crashed   Outcome = "crashed"
)

// Work has an actor, which must have a job, attempt it for a message. key may be "".
func (l *Ledger) Work(actor, name, key string) Outcome {
	h := l.holder(actor)
	j := h.job
	name = l.intern(name)
	j.attempts[name]++
	outcome := Performed
	switch attempt := j.attempts[name]; {
	case j.keys[key]:
		outcome = Skipped
	case !j.healed && attempt <= j.Crashes[name]:
		return Crashed
	case !j.healed && attempt <= j.Fails[name]:
		return Failed
	default:
		j.performed[name]++
		l.works = append(l.works, performance{j.Job, actor, name})
		l.otherBytes += 2*itemBytes + int64(len(key))
		if key != "" {
			j.keys[key] = true
		}
	}
	if i := slices.Index(h.hands, Held{Name: name}); i >= 0 {
		h.hands[i].Performed = true
	} else {
		h.inbox = without(h.inbox, name)
	}
	return outcome
}

// Assign gives a job, which may be nil, to an actor that the scenario does not declare.
func (l *Ledger) Assign(actor string, job *scenario.Job) { l.holder(actor).job = l.jobs[job] }

// Concurrent notes that an actor has many threads, so that its next read says
// little about when it is through with a message.
func (l *Ledger) Concurrent(actor string) { l.holder(actor).concurrent = true }

// Known reports whether a message has that name.
func (l *Ledger) Known(name string) bool {
	_, known := l.known[name]
	return known
}

// Heal stops a job from failing or crashing.
func (l *Ledger) Heal(job *scenario.Job) { l.jobs[job].healed = true }

// Heard notes that a published message reached an actor's connection.
func (l *Ledger) Heard(actor, channel, payload string) {
	h := l.holder(actor)
	if h.audited {
		h.receive(l.intern(payload))
	}
	if h.job.reads(channel) {
		h.inbox = append(h.inbox, l.intern(payload))
	}
}

// Listens notes that an actor asks for its next published message.
func (l *Ledger) Listens(actor string) { l.holder(actor).hands = nil }

// Took moves a published message from an actor's inbox to its hands.
func (l *Ledger) Took(actor, channel, payload string) {
	if h := l.holder(actor); h.job.reads(channel) {
		h.inbox = without(h.inbox, payload)
		h.hands = append(h.hands, Held{Name: payload})
	}
}

// Discarded notes that a message in an actor's inbox went with its connection.
func (l *Ledger) Discarded(actor, payload string) {
	h := l.holder(actor)
	h.inbox = without(h.inbox, payload)
}

// Died empties an actor's hands and inbox.
func (l *Ledger) Died(actor string) {
	h := l.holder(actor)
	h.hands, h.inbox = nil, nil
}

// Holds returns an actor's hands and inbox. The caller must not keep them.
func (l *Ledger) Holds(actor string) (hands []Held, inbox []string) {
	h := l.holder(actor)
	return h.hands, h.inbox
}

// Cursor is where an actor's latest XREAD of a stream left it.
func (l *Ledger) Cursor(actor, stream string) (id string, ok bool) {
	if j := l.holder(actor).job; j != nil {
		id, ok = j.cursors[reader{stream, actor}]
	}
	return id, ok
}

func without(names []string, name string) []string {
	if i := slices.Index(names, name); i >= 0 {
		return slices.Delete(names, i, i+1)
	}
	return names
}
