// Package finding works out what is wrong with the streams of a real server, from what package survey read and
// nothing else. Where that does not decide, it gives a [Note] and no [Finding]. Package words tells both.
package finding

import (
	"cmp"
	"slices"
	"time"

	"github.com/acklab/acklab/sim/internal/engine/cause"
	"github.com/acklab/acklab/sim/internal/survey"
)

// Kind is a kind of finding.
type Kind string

// The kinds. Each comment says what a finding's Count counts.
const (
	UnreadTrimmed  Kind = "unread-trimmed"  // entries, or Unknown
	PendingDeleted Kind = "pending-deleted" // entries
	NoReader       Kind = "no-reader"       // unread entries; with no Group, the NOGROUP errors during the watch
	Abandoned      Kind = "abandoned"       // entries
	Poison         Kind = "poison"          // entries
	FallingBehind  Kind = "falling-behind"  // entries by which the lag grew
	Unbounded      Kind = "unbounded"       // finished entries, at least
	StaleConsumers Kind = "stale-consumers" // consumers
	Eviction       Kind = "eviction"        // streams
	Durability     Kind = "durability"      // streams
)

// Kinds has every kind, worst first: what is lost, what is stuck, what is growing, and what could be lost.
var Kinds = []Kind{UnreadTrimmed, PendingDeleted, NoReader, Abandoned, Poison, FallingBehind, Unbounded, StaleConsumers, Eviction, Durability}

// causes has the judge's name for the same mistake, where it has one.
var causes = map[Kind]cause.Kind{
	UnreadTrimmed:  cause.Trimmed,
	PendingDeleted: cause.PendingDeleted,
	NoReader:       cause.WorkersEnded,
	Abandoned:      cause.NeverClaimed,
	Poison:         cause.NeverSetAside,
}

// Finding is one thing that is wrong.
type Finding struct {
	Kind   Kind
	Server *survey.Server
	Stream *survey.Stream // nil if it is about the server
	Group  *survey.Group  // nil if it is about the whole stream
	Count  int64

	Entries   []survey.Pending  // the first of those that are counted
	Consumers []survey.Consumer // likewise
	// Span is the limit that was passed, or for FallingBehind and a missing group the length of the watch.
	Span time.Duration
	// ID is, for Unbounded, the lowest that some group may still need.
	ID survey.ID
}

// Cause is what the judge would call the mistake behind f, or cause.Unknown.
func (f Finding) Cause() cause.Kind {
	switch {
	case f.Kind == NoReader && f.Group == nil:
		return cause.NoGroup
	case f.Kind == UnreadTrimmed && f.Group.LastDelivered.Less(f.Stream.MaxDeleted):
		return cause.DeletedByOthers
	}
	return causes[f.Kind]
}

// Gap is a reason why something could not be told.
type Gap int

// The gaps, in the order in which they are told.
const (
	Unreadable    Gap = iota // a stream was refused
	NoScripts                // so no IDs
	OldServer                // 6.2
	Replica                  // which knows less than its primary
	ReplicaCutOff            // so its state is old
	NoSettings               // both INFO and CONFIG GET are refused
	NoConfig                 // CONFIG GET is refused
	NoMemoryLimit            // a policy that would evict, if there were a limit
	NoGroups                 // so nothing is known of a stream's readers
	MaybeTrimmed             // a group is below the first entry, and has no count
	MaybeCapped              // a long stream of finished entries has been trimmed before
	MaybeWaiting             // quiet consumers may be blocked in a read
	ManyConsumers            // too many to list
	Released                 // entries have no idle time
	LagUnknown               // so neither its growth nor what is finished
)

// Note is a gap in what is known of a server, or of one of its streams.
type Note struct {
	Gap    Gap
	Server *survey.Server
	Key    *string // nil if it is about the server
	Detail string
}

// Verdict is what was found, and what could not be told.
type Verdict struct {
	Findings []Finding
	Notes    []Note
}

// Add adds another's findings and notes to v.
func (v *Verdict) Add(other Verdict) {
	v.Findings, v.Notes = append(v.Findings, other.Findings...), append(v.Notes, other.Notes...)
}

// Sort puts the worst finding first. Within a kind, that is the one that counts the most.
func (v *Verdict) Sort() {
	slices.SortStableFunc(v.Findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(slices.Index(Kinds, a.Kind), slices.Index(Kinds, b.Kind)), cmp.Compare(b.Count, a.Count))
	})
	slices.SortStableFunc(v.Notes, func(a, b Note) int { return cmp.Compare(a.Gap, b.Gap) })
}
