package embedded

import (
	"cmp"
	"maps"
	"sort"
	"strings"

	"github.com/tidwall/btree"
)

type member struct {
	name  string
	score float64
}

func (a member) compare(b member) int {
	return cmp.Or(cmp.Compare(a.score, b.score), strings.Compare(a.name, b.name))
}

// sortedSet has members in the order of their scores. The nil *sortedSet is empty.
type sortedSet struct {
	scores map[string]float64
	order  *btree.BTreeG[member]
}

func newSortedSet() *sortedSet {
	less := func(a, b member) bool { return a.compare(b) < 0 }
	return &sortedSet{map[string]float64{}, btree.NewBTreeGOptions(less, btree.Options{NoLocks: true})}
}

func (*sortedSet) kind() string { return "zset" }

func (z *sortedSet) clone() collection { return &sortedSet{maps.Clone(z.scores), z.order.Copy()} }

func (z *sortedSet) len() int {
	if z == nil {
		return 0
	}
	return len(z.scores)
}

func (z *sortedSet) put(m member) {
	z.remove(m.name)
	z.scores[m.name] = m.score
	z.order.Set(m)
}

func (z *sortedSet) remove(name string) {
	if score, ok := z.scores[name]; ok {
		delete(z.scores, name)
		z.order.Delete(member{name, score})
	}
}

// search returns the first rank from which on every member is past some point.
func (z *sortedSet) search(past func(member) bool) int {
	return sort.Search(z.len(), func(rank int) bool {
		m, _ := z.order.GetAt(rank)
		return past(m)
	})
}

// slice returns the members from one rank up to another, counted from the highest if reverse.
func (z *sortedSet) slice(from, to int, reverse bool) []member {
	var members []member
	for rank := from; rank < to; rank++ {
		at := rank
		if reverse {
			at = z.len() - 1 - rank
		}
		m, _ := z.order.GetAt(at)
		members = append(members, m)
	}
	return members
}
