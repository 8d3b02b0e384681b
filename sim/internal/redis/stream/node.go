package stream

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"sort"

	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// The defaults of stream-node-max-entries and stream-node-max-bytes.
const (
	nodeMaxEntries = 100
	nodeMaxBytes   = 4096
)

type entry struct {
	id      id
	fields  resp.Value // names and values, ready to be shared by every reply
	deleted bool
}

func (e *entry) reply() resp.Value { return resp.Array(e.id.reply(), e.fields) }

// node is a run of entries. Nodes must begin and end where Redis's do, because
// trimming with "~" removes only whole ones. A deleted entry keeps its room.
type node struct {
	entries []entry // never empty
	added   int     // deleted or not
	live    int
	bytes   int // as Redis would pack it
}

func newNode(first resp.Value) *node {
	const header, counters = 7, 6
	n := &node{bytes: header + counters + packedInt(int64(len(first.Elems)/2))}
	for i := 0; i < len(first.Elems); i += 2 {
		n.bytes += packed(first.Elems[i].Str)
	}
	return n
}

func (n *node) firstID() id { return n.entries[0].id }

func (n *node) lastID() id { return n.entries[len(n.entries)-1].id }

// search returns the index of the first entry at or after target.
func (n *node) search(target id) int {
	return sort.Search(len(n.entries), func(i int) bool { return !n.entries[i].id.less(target) })
}

func (n *node) hasRoom(fields resp.Value) bool {
	bytes := n.bytes
	for _, f := range fields.Elems {
		bytes += len(f.Str)
	}
	return n.added < nodeMaxEntries && bytes < nodeMaxBytes
}

// compact frees deleted entries once they are most of the node. The first and the last stay, since they bound it.
func (n *node) compact() {
	if len(n.entries) <= 2*n.live+2 {
		return
	}
	kept := make([]entry, 0, n.live+2)
	for i, e := range n.entries {
		if !e.deleted || i == 0 || i == len(n.entries)-1 {
			kept = append(kept, e)
		}
	}
	n.entries = kept
}

// add counts an ID as its distance from the node's first, and field names only
// if they differ from the first entry's.
func (n *node) add(e entry) {
	n.entries = append(n.entries, e)
	n.added++
	n.live++

	first, fields := &n.entries[0], e.fields.Elems
	sameNames := len(fields) == len(first.fields.Elems)
	for i := 0; sameNames && i < len(fields); i += 2 {
		sameNames = fields[i].Str == first.fields.Elems[i].Str
	}
	const flags = 2
	n.bytes += flags + packedInt(int64(e.id.ms-first.id.ms)) + packedInt(int64(e.id.seq-first.id.seq))
	items := int64(3)
	if !sameNames {
		n.bytes += packedInt(int64(len(fields) / 2))
		items++
	}
	for i, f := range fields {
		if isValue := i%2 == 1; isValue || !sameNames {
			n.bytes += packed(f.Str)
			items++
		}
	}
	n.bytes += packedInt(items)
}

func (n *node) clone() *node {
	c := *n
	c.entries = slices.Clone(n.entries)
	return &c
}

// packed returns the bytes that s takes in a listpack, its trailing length included.
func packed(s string) int {
	if n, ok := command.Int(s); ok {
		return packedInt(n)
	}
	size := len(s)
	switch {
	case size < 1<<6:
		size++
	case size < 1<<12:
		size += 2
	default:
		size += 5
	}
	return size + (bits.Len(uint(size))+6)/7
}

func packedInt(n int64) int {
	fits := func(width uint) bool { return -1<<(width-1) <= n && n < 1<<(width-1) }
	switch {
	case 0 <= n && n < 128:
		return 2
	case fits(13):
		return 3
	case fits(16):
		return 4
	case fits(24):
		return 5
	case fits(32):
		return 6
	default:
		return 10
	}
}

// radixSize returns the size of the compressed radix tree that indexes nodes by
// the 16 bytes of their first IDs, below the given depth. XINFO STREAM shows it.
func radixSize(nodes []*node, depth int) int {
	const keyLen = 16
	if len(nodes) == 0 || depth == keyLen {
		return 1
	}
	key := func(i int) (k [keyLen]byte) {
		binary.BigEndian.PutUint64(k[:], nodes[i].firstID().ms)
		binary.BigEndian.PutUint64(k[8:], nodes[i].firstID().seq)
		return k
	}
	shared := depth
	for first, last := key(0), key(len(nodes)-1); shared < keyLen && first[shared] == last[shared]; {
		shared++
	}
	if shared > depth {
		return 1 + radixSize(nodes, shared)
	}
	size := 1
	for len(nodes) > 0 {
		branch := key(0)[depth]
		n := sort.Search(len(nodes), func(i int) bool { return key(i)[depth] > branch })
		size += radixSize(nodes[:n], depth+1)
		nodes = nodes[n:]
	}
	return size
}
