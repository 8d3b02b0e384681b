package stream

import (
	"iter"
	"slices"
	"sort"

	"github.com/acklab/acklab/sim/internal/redis/resp"
)

type stream struct {
	nodes      []*node
	radix      int // the radixSize of nodes, or 0 if they have changed since
	length     int64
	added      int64 // entries ever added
	firstID    id    // of the first entry, or minID if there is none
	lastID     id    // the greatest ever given out, deleted or not
	maxDeleted id    // trimming does not raise it
	groups     map[string]*group
	dedup      dedup
}

func newStream() *stream {
	return &stream{groups: map[string]*group{}, dedup: newDedup()}
}

func (s *stream) clone() *stream {
	c := *s
	c.nodes = make([]*node, len(s.nodes))
	for i, n := range s.nodes {
		c.nodes[i] = n.clone()
	}
	c.groups = make(map[string]*group, len(s.groups))
	for name, g := range s.groups {
		c.groups[name] = g.clone()
	}
	c.dedup = s.dedup.clone()
	return &c
}

// add appends an entry, whose ID must be greater than lastID.
func (s *stream) add(at id, fields resp.Value) {
	if len(s.nodes) == 0 || !s.nodes[len(s.nodes)-1].hasRoom(fields) {
		s.nodes = append(s.nodes, newNode(fields))
		s.radix = 0
	}
	s.nodes[len(s.nodes)-1].add(entry{id: at, fields: fields})
	if s.length == 0 {
		s.firstID = at
	}
	s.length++
	s.added++
	s.lastID = at
}

// nodeOf returns the index of the last node that starts at or before target, or -1.
func (s *stream) nodeOf(target id) int {
	return sort.Search(len(s.nodes), func(i int) bool { return target.less(s.nodes[i].firstID()) }) - 1
}

// get returns nil for an entry that was deleted or never added.
func (s *stream) get(target id) *entry {
	i := s.nodeOf(target)
	if i < 0 {
		return nil
	}
	n := s.nodes[i]
	if j := n.search(target); j < len(n.entries) && n.entries[j].id == target && !n.entries[j].deleted {
		return &n.entries[j]
	}
	return nil
}

// ascend yields the entries from start to end, both included.
func (s *stream) ascend(start, end id) iter.Seq[*entry] {
	return func(yield func(*entry) bool) {
		for _, n := range s.nodes[max(s.nodeOf(start), 0):] {
			for j := n.search(start); j < len(n.entries); j++ {
				if e := &n.entries[j]; end.less(e.id) || !e.deleted && !yield(e) {
					return
				}
			}
		}
	}
}

// descend is ascend backwards.
func (s *stream) descend(start, end id) iter.Seq[*entry] {
	return func(yield func(*entry) bool) {
		for _, n := range slices.Backward(s.nodes[:s.nodeOf(end)+1]) {
			for j := min(n.search(end), len(n.entries)-1); j >= 0; j-- {
				if e := &n.entries[j]; e.id.less(start) || !e.deleted && !end.less(e.id) && !yield(e) {
					return
				}
			}
		}
	}
}

// first returns nil if the stream is empty, as does last.
func (s *stream) first() *entry {
	for e := range s.ascend(minID, maxID) {
		return e
	}
	return nil
}

func (s *stream) last() *entry {
	for e := range s.descend(minID, maxID) {
		return e
	}
	return nil
}

// delete reports whether the entry was there. It stays on pending lists.
func (s *stream) delete(target id) bool {
	e := s.get(target)
	if e == nil {
		return false
	}
	i := s.nodeOf(target)
	s.bury(s.nodes[i], e)
	if s.nodes[i].live == 0 {
		s.dropNode(i)
	} else {
		s.nodes[i].compact()
	}
	if s.maxDeleted.less(target) {
		s.maxDeleted = target
	}
	if target == s.firstID {
		s.refreshFirstID()
	}
	return true
}

func (s *stream) bury(n *node, e *entry) {
	e.deleted = true
	n.live--
	s.length--
}

func (s *stream) dropNode(i int) {
	s.length -= int64(s.nodes[i].live)
	s.radix = 0
	if i > 0 {
		s.nodes = slices.Delete(s.nodes, i, i+1)
		return
	}
	// A capped stream drops its first node all the time, so that must not move the rest.
	s.nodes[0] = nil
	s.nodes = s.nodes[1:]
}

func (s *stream) refreshFirstID() {
	s.firstID = minID
	if e := s.first(); e != nil {
		s.firstID = e.id
	}
}

// take returns the replies of up to count entries, or of all if count is 0.
func take(entries iter.Seq[*entry], count int64) []resp.Value {
	var replies []resp.Value
	for e := range entries {
		replies = append(replies, e.reply())
		if int64(len(replies)) == count {
			break
		}
	}
	return replies
}
