// Package fate works out what became of each message. A Ledger is told what
// happened, and reads back from Redis where each message is now.
package fate

import (
	"slices"

	"github.com/acklab/acklab/sim/internal/engine/scenario"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// Ledger follows the messages of one part of a run.
type Ledger struct {
	Messages Messages
	Database Database
	Audit    *Audit // or nil

	sc           *scenario.Scenario
	jobs         map[*scenario.Job]*job
	holders      map[string]*Holder
	performances []performance
	snapshots    snapshots
	otherKeys    []string             // to which a message has been added, beside the queues
	outside      map[string]Fate      // of the messages that went to real clients
	firstFields  map[string][]string  // of each message, for the Audit
	sightings    map[string]*sighting // of each produced message
	final        bool
	bytes        int64 // of the jobs' maps, and of performances
}

// job is what has been done about one of the scenario's jobs.
type job struct {
	*scenario.Job
	performed  map[string]int  // by message
	attempts   map[string]int  // by message
	keys       map[string]bool // the idempotency keys that it was performed with
	healed     bool
	groups     map[reader]bool   // the groups that have been read for this job
	cursors    map[reader]string // the latest XREAD position of each of its actors
	processing []string          // the lists that hold its unfinished messages
}

// reader is a group, or an actor, that reads a stream.
type reader struct{ stream, name string }

type performance struct {
	job            *scenario.Job
	actor, message string
}

// New returns an empty ledger.
func New(sc *scenario.Scenario) *Ledger {
	l := &Ledger{Messages: newMessages(sc), sc: sc, jobs: map[*scenario.Job]*job{}, holders: map[string]*Holder{}}
	l.outside, l.firstFields, l.Database.accepted = map[string]Fate{}, map[string][]string{}, map[string]bool{}
	l.snapshots.messages = &l.Messages
	if sc.Produced != nil {
		l.sightings = map[string]*sighting{}
	}
	for _, name := range sc.Produced {
		l.sightings[name], l.Messages.known[name] = &sighting{}, name
	}
	for _, decl := range sc.Jobs {
		j := &job{
			Job:        decl,
			performed:  map[string]int{},
			attempts:   map[string]int{},
			keys:       map[string]bool{},
			groups:     map[reader]bool{},
			cursors:    map[reader]string{},
			processing: slices.Clone(decl.Processing),
		}
		l.jobs[decl] = j
	}
	return l
}

// Holder returns the part of the ledger that follows one actor.
func (l *Ledger) Holder(actor string) *Holder {
	h := l.holders[actor]
	if h == nil {
		h = &Holder{ledger: l, actor: actor, keepsReceived: slices.Contains(l.sc.Receivers, actor)}
		if decl := l.sc.Actor(actor); decl != nil {
			h.Assign(decl.Job)
		}
		l.holders[actor] = h
	}
	return h
}

// Forget lets go of the holder of an actor that has died, and will not come back.
func (l *Ledger) Forget(actor string) { delete(l.holders, actor) }

// Heal stops a job from failing or crashing.
func (l *Ledger) Heal(job *scenario.Job) { l.jobs[job].healed = true }

// itemBytes is what an entry of a map or a list takes beside its text.
const itemBytes = 96

// Size is about how much memory the ledger takes.
func (l *Ledger) Size() int64 {
	size := l.bytes + l.Messages.bytes + l.Messages.strayBytes + l.snapshots.bytes
	size += int64(l.Database.bytes+itemBytes*(l.Database.rows+len(l.Database.accepted)+len(l.outside))) + resp.SizeOf(l.otherKeys...)
	for _, h := range l.holders {
		size += itemBytes * int64(1+len(h.hands)+len(h.inbox)+len(h.received)+len(h.carried))
	}
	return size
}

// reads reports whether key is one of the queues of j, which may be nil.
func (j *job) reads(key string) bool { return j != nil && slices.Contains(j.Queues, key) }

// attempt tries the job for a message. key may be "".
func (j *job) attempt(message, key string) Outcome {
	j.attempts[message]++
	switch attempt := j.attempts[message]; {
	case j.keys[key]:
		return Skipped
	case !j.healed && attempt <= j.Crashes[message]:
		return Crashed
	case !j.healed && attempt <= j.Fails[message]:
		return Failed
	}
	j.performed[message]++
	if key != "" {
		j.keys[key] = true
	}
	return Performed
}

// Outcome is the result of an attempt at a job.
type Outcome string

// The outcomes of [Holder.Work].
const (
	Performed Outcome = "performed"
	Skipped   Outcome = "skipped" // its idempotency key had been seen
	Failed    Outcome = "failed"
	Crashed   Outcome = "crashed"
)
