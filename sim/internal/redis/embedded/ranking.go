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

// ranking is a sorted set. The nil ranking is empty.
type ranking struct {
	scores map[string]float64
	order  *btree.BTreeG[member]
}

func newRanking() *ranking {
	less := func(a, b member) bool { return a.compare(b) < 0 }
	return &ranking{map[string]float64{}, btree.NewBTreeGOptions(less, btree.Options{NoLocks: true})}
}

func (*ranking) kind() string { return "zset" }

func (r *ranking) clone() collection { return &ranking{maps.Clone(r.scores), r.order.Copy()} }

func (r *ranking) len() int {
	if r == nil {
		return 0
	}
	return len(r.scores)
}

func (r *ranking) put(m member) {
	r.remove(m.name)
	r.scores[m.name] = m.score
	r.order.Set(m)
}

func (r *ranking) remove(name string) {
	if score, ok := r.scores[name]; ok {
		delete(r.scores, name)
		r.order.Delete(member{name, score})
	}
}

// search returns the first rank from which on every member is past some point.
func (r *ranking) search(past func(member) bool) int {
	return sort.Search(r.len(), func(rank int) bool {
		m, _ := r.order.GetAt(rank)
		return past(m)
	})
}

// slice returns the members from one rank up to another, counted from the highest if reverse.
func (r *ranking) slice(from, to int, reverse bool) []member {
	var members []member
	for rank := from; rank < to; rank++ {
		at := rank
		if reverse {
			at = r.len() - 1 - rank
		}
		m, _ := r.order.GetAt(at)
		members = append(members, m)
	}
	return members
}
