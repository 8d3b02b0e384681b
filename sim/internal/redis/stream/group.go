package stream

import (
	"iter"
	"math"

	"github.com/tidwall/btree"
)

// pendingEntry is an entry that a group has delivered and nobody has acknowledged.
type pendingEntry struct {
	id          id
	owner       *consumer // nil once XNACK has released it
	deliveredAt int64
	deliveries  int64
	serial      uint64 // orders the deliveries of one millisecond
}

// idle is -1 for a released entry.
func (p *pendingEntry) idle(now int64) int64 {
	if p.owner == nil {
		return -1
	}
	return max(now-p.deliveredAt, 0)
}

// claimable is always true of a released entry.
func (p *pendingEntry) claimable(now, minIdle int64) bool {
	return p.owner == nil || p.idle(now) >= minIdle
}

func (p *pendingEntry) ownerName() string {
	if p.owner == nil {
		return ""
	}
	return p.owner.name
}

// countDelivery stops at the greatest count, which is XNACK FATAL's mark.
func (p *pendingEntry) countDelivery() {
	if p.deliveries < math.MaxInt64 {
		p.deliveries++
	}
}

// pendingList is a sorted set of pending entries.
type pendingList struct{ *btree.BTreeG[*pendingEntry] }

func newPendingList(less func(a, b *pendingEntry) bool) pendingList {
	return pendingList{btree.NewBTreeGOptions(less, btree.Options{NoLocks: true})}
}

func byID(a, b *pendingEntry) bool { return a.id.less(b.id) }

// byAge puts released entries first, and then the longest idle.
func byAge(a, b *pendingEntry) bool {
	switch {
	case (a.owner == nil) != (b.owner == nil):
		return a.owner == nil
	case a.deliveredAt != b.deliveredAt:
		return a.deliveredAt < b.deliveredAt
	default:
		return a.serial < b.serial
	}
}

// from yields a list sorted byID, which must not change meanwhile, from start on.
func (l pendingList) from(start id) iter.Seq[*pendingEntry] {
	return func(yield func(*pendingEntry) bool) { l.Ascend(&pendingEntry{id: start}, yield) }
}

// consumer is a member of a group.
type consumer struct {
	name     string
	seenAt   int64 // when it last tried to read or claim
	activeAt int64 // when it last succeeded, or never
	pending  pendingList
}

const never = -1

// group is a consumer group.
type group struct {
	lastID      id
	entriesRead int64 // how many entries were added up to lastID, or unknown
	consumers   btree.Map[string, *consumer]
	pending     pendingList
	claimOrder  pendingList // the same entries, in the order that XREADGROUP CLAIM takes them
	released    int
	lastSerial  uint64
}

func newGroup(lastID id, read int64) *group {
	return &group{lastID: lastID, entriesRead: read, pending: newPendingList(byID), claimOrder: newPendingList(byAge)}
}

func (g *group) clone() *group {
	c := newGroup(g.lastID, g.entriesRead)
	for name, old := range g.consumers.Scan {
		c.touchConsumer(name, old.seenAt).activeAt = old.activeAt
	}
	for p := range g.claimOrder.Scan {
		var owner *consumer
		if p.owner != nil {
			owner = c.consumer(p.owner.name)
		}
		c.assign(p.id, owner, p.deliveredAt).deliveries = p.deliveries
	}
	return c
}

// consumer returns nil if there is none of that name.
func (g *group) consumer(name string) *consumer {
	c, _ := g.consumers.Get(name)
	return c
}

// touchConsumer returns a consumer, new if need be, and notes that it was seen.
func (g *group) touchConsumer(name string, now int64) *consumer {
	c := g.consumer(name)
	if c == nil {
		c = &consumer{name: name, activeAt: never, pending: newPendingList(byID)}
		g.consumers.Set(name, c)
	}
	c.seenAt = now
	return c
}

// find returns nil if the entry is not pending.
func (g *group) find(target id) *pendingEntry {
	p, _ := g.pending.Get(&pendingEntry{id: target})
	return p
}

// assign makes an entry pending on owner, or released if owner is nil. It keeps
// the delivery count, which is 0 if the entry was not pending.
func (g *group) assign(target id, owner *consumer, at int64) *pendingEntry {
	p := &pendingEntry{id: target}
	if old, replaced := g.pending.Set(p); replaced {
		p.deliveries = old.deliveries
		g.unlist(old)
	}
	g.lastSerial++
	p.owner, p.deliveredAt, p.serial = owner, at, g.lastSerial
	g.claimOrder.Set(p)
	if owner == nil {
		g.released++
	} else {
		owner.pending.Set(p)
	}
	return p
}

// ack reports whether the entry was pending.
func (g *group) ack(target id) bool {
	p, ok := g.pending.Delete(&pendingEntry{id: target})
	if ok {
		g.unlist(p)
	}
	return ok
}

func (g *group) unlist(p *pendingEntry) {
	g.claimOrder.Delete(p)
	if p.owner == nil {
		g.released--
	} else {
		p.owner.pending.Delete(p)
	}
}

// deleteConsumer returns how many pending entries went with it.
func (g *group) deleteConsumer(name string) int {
	c, ok := g.consumers.Delete(name)
	if !ok {
		return 0
	}
	lost := c.pending.Items()
	for _, p := range lost {
		g.ack(p.id)
	}
	return len(lost)
}
