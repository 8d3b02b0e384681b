package stream

import (
	"iter"
	"slices"
	"sort"

	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// entryLog is a stream's entries in the order of their IDs, with the counters that outlive them.
type entryLog struct {
	nodes      []*node
	radixNodes int // the radixSize of nodes, or 0 if they have changed since
	length     int64
	added      int64 // entries ever added
	firstID    id    // of the first entry, or minID if there is none
	lastID     id    // the greatest ever given out, deleted or not
	maxDeleted id    // trimming does not raise it
}

func (l *entryLog) clone() entryLog {
	c := *l
	c.nodes = make([]*node, len(l.nodes))
	for i, n := range l.nodes {
		c.nodes[i] = n.clone()
	}
	return c
}

// add appends an entry, whose ID must be greater than lastID.
func (l *entryLog) add(at id, fields resp.Value) {
	if len(l.nodes) == 0 || !l.nodes[len(l.nodes)-1].hasRoom(fields) {
		l.nodes = append(l.nodes, newNode(fields))
		l.radixNodes = 0
	}
	l.nodes[len(l.nodes)-1].add(entry{id: at, fields: fields})
	if l.length == 0 {
		l.firstID = at
	}
	l.length++
	l.added++
	l.lastID = at
}

// nodeOf returns the index of the last node that starts at or before target, or -1.
func (l *entryLog) nodeOf(target id) int {
	return sort.Search(len(l.nodes), func(i int) bool { return target.less(l.nodes[i].firstID()) }) - 1
}

// get returns nil for an entry that was deleted or never added.
func (l *entryLog) get(target id) *entry {
	i := l.nodeOf(target)
	if i < 0 {
		return nil
	}
	n := l.nodes[i]
	j := n.search(target)
	if j == len(n.entries) || n.entries[j].id != target || n.entries[j].deleted {
		return nil
	}
	return &n.entries[j]
}

// ascend yields the entries from start to end, both included.
func (l *entryLog) ascend(start, end id) iter.Seq[*entry] {
	return func(yield func(*entry) bool) {
		for _, n := range l.nodes[max(l.nodeOf(start), 0):] {
			for j := n.search(start); j < len(n.entries); j++ {
				e := &n.entries[j]
				if end.less(e.id) {
					return
				}
				if !e.deleted && !yield(e) {
					return
				}
			}
		}
	}
}

// descend is ascend backwards.
func (l *entryLog) descend(start, end id) iter.Seq[*entry] {
	return func(yield func(*entry) bool) {
		for _, n := range slices.Backward(l.nodes[:l.nodeOf(end)+1]) {
			for j := min(n.search(end), len(n.entries)-1); j >= 0; j-- {
				e := &n.entries[j]
				if e.id.less(start) {
					return
				}
				if e.deleted || end.less(e.id) {
					continue
				}
				if !yield(e) {
					return
				}
			}
		}
	}
}

// first returns nil if the stream is empty, as does last.
func (l *entryLog) first() *entry {
	for e := range l.ascend(minID, maxID) {
		return e
	}
	return nil
}

func (l *entryLog) last() *entry {
	for e := range l.descend(minID, maxID) {
		return e
	}
	return nil
}

// delete reports whether the entry was there. It stays on pending lists.
func (l *entryLog) delete(target id) bool {
	e := l.get(target)
	if e == nil {
		return false
	}
	i := l.nodeOf(target)
	l.markDeleted(l.nodes[i], e)
	if l.nodes[i].live == 0 {
		l.dropNode(i)
	} else {
		l.nodes[i].compact()
	}
	if l.maxDeleted.less(target) {
		l.maxDeleted = target
	}
	if target == l.firstID {
		l.refreshFirstID()
	}
	return true
}

func (l *entryLog) markDeleted(n *node, e *entry) {
	e.deleted = true
	n.live--
	l.length--
}

func (l *entryLog) dropNode(i int) {
	l.length -= int64(l.nodes[i].live)
	l.radixNodes = 0
	if i > 0 {
		l.nodes = slices.Delete(l.nodes, i, i+1)
		return
	}
	// A capped stream drops its first node all the time, so that must not move the rest.
	l.nodes[0] = nil
	l.nodes = l.nodes[1:]
}

func (l *entryLog) refreshFirstID() {
	l.firstID = minID
	if e := l.first(); e != nil {
		l.firstID = e.id
	}
}

// appendEntries adds entries to a reply until it has count elements, or all of them if count is 0.
func appendEntries(replies []resp.Value, entries iter.Seq[*entry], count int64) []resp.Value {
	for e := range entries {
		replies = append(replies, e.reply())
		if int64(len(replies)) == count {
			break
		}
	}
	return replies
}

// radixTreeNodes is what XINFO STREAM calls radix-tree-nodes.
func (l *entryLog) radixTreeNodes() int {
	if l.radixNodes == 0 {
		l.radixNodes = radixSize(l.nodes, 0)
	}
	return l.radixNodes
}
