// Package survey reads the state of the streams on a real Redis, and judges nothing.
// It sends only commands that read, each for a bounded amount of work.
package survey

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// Unknown stands for a count or a duration that the server cannot tell.
const Unknown = -1

// Limits say from where on something is worth noting.
type Limits struct {
	Idle       time.Duration // how long is long, for an entry or a consumer
	Deliveries int64         // how many deliveries are many
	Length     int64         // how many entries make a stream long
}

// Stream is a stream as it was at one look. Its own figures are read before those of its groups, and a group's
// position before its pending list. So traffic during a look never makes an entry seem lost, or finished.
type Stream struct {
	Server  *Server
	Key     string
	At      time.Time // on the server's clock
	Length  int64
	Expires bool
	Groups  []*Group

	// HasIDs is false if the server would not give IDs without values. The fields below are then zero or Unknown.
	HasIDs     bool
	First      ID    // of the first entry, or zero
	Last       ID    // the last that was ever added
	MaxDeleted ID    // the highest that XDEL took, or zero
	Added      int64 // how many were ever added; Unknown before 7.0

	Arrived int64 // how many were added since an earlier look, or Unknown
}

// Removed is how many entries were ever trimmed or deleted, or Unknown.
func (s *Stream) Removed() int64 {
	if s.Added == Unknown {
		return Unknown
	}
	return s.Added - s.Length
}

// Group returns the group of that name, or nil.
func (s *Stream) Group(name string) *Group {
	for _, g := range s.Groups {
		if g.Name == name {
			return g
		}
	}
	return nil
}

// Group is a consumer group.
type Group struct {
	Name          string
	LastDelivered ID
	EntriesRead   int64  // or Unknown
	Lag           int64  // or Unknown
	LagIsMore     bool   // the count stopped at Lag
	NextUnread    ID     // or zero
	Growth        *int64 // of the lag since an earlier look, or nil

	Pending  Sample
	Deleted  Sample // pending, and no longer in the stream. Such an entry is in none of the samples below.
	Idle     Sample // for Limits.Idle or longer
	Repeated Sample // delivered Limits.Deliveries times or more
	Released Sample // by XNACK, so with no owner and no idle time

	ConsumerCount int64
	Consumers     []Consumer // nil if there are more than MostConsumers
	// Busy is true if, within Limits.Idle, the group was given so many entries that each waiting consumer would have had some.
	Busy bool
}

// Sample is a number of pending entries, with the lowest of them.
type Sample struct {
	Count   int64
	Entries []Pending
}

// Pending is an entry that was delivered and not acknowledged.
type Pending struct {
	ID         ID
	Owner      string
	Idle       time.Duration // negative if it was released
	Deliveries int64
	Deleted    bool // from the stream
}

// Consumer is a name in a group.
type Consumer struct {
	Name    string
	Pending int64
	// Idle is the time since it last asked for entries. Before 7.2, and on a replica, a read that found none does not count.
	Idle time.Duration
	// Inactive is the time since it was last given entries. It is negative if it never was.
	Inactive time.Duration
}

// Entry is a stream entry. It has no Fields unless payloads were asked for.
type Entry struct {
	ID     ID
	Fields []string
}

// ID is the ID of an entry.
type ID struct{ Millis, Seq uint64 }

func parseID(text string) (id ID) {
	millis, seq, _ := strings.Cut(text, "-")
	id.Millis, _ = strconv.ParseUint(millis, 10, 64)
	id.Seq, _ = strconv.ParseUint(seq, 10, 64)
	return id
}

func (id ID) String() string { return fmt.Sprintf("%d-%d", id.Millis, id.Seq) }

// IsZero reports whether id is 0-0, which no entry can have.
func (id ID) IsZero() bool { return id == ID{} }

// Compare orders IDs as a stream does.
func (id ID) Compare(other ID) int {
	return cmp.Or(cmp.Compare(id.Millis, other.Millis), cmp.Compare(id.Seq, other.Seq))
}

// Less reports whether id comes before other.
func (id ID) Less(other ID) bool { return id.Compare(other) < 0 }

// Age is how long before now an entry was added. It is Unknown for an ID that a producer
// chose, as far as that shows: one from before the year 2000, or from the future.
func (id ID) Age(now time.Time) time.Duration {
	const year2000 = 946_684_800_000
	if id.Millis < year2000 || id.Millis > uint64(now.Add(time.Hour).UnixMilli()) {
		return Unknown
	}
	return max(0, now.Sub(time.UnixMilli(int64(id.Millis))))
}
