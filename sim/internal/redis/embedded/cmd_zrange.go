package embedded

import (
	"cmp"
	"slices"
	"strings"

	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// rangeKind is what the ends of a range are given in.
type rangeKind int

const (
	byRank rangeKind = iota
	byScore
	byLex
)

func rangeKindOf(name string) rangeKind {
	switch {
	case strings.Contains(name, "LEX"):
		return byLex
	case strings.Contains(name, "SCORE"), name == "ZCOUNT":
		return byScore
	default:
		return byRank
	}
}

// bound is one end of a range of scores or names.
type bound struct {
	locate    func(member) int // negative below the bound, positive above it
	exclusive bool
}

// admitsAsMin reports whether m is in a range that starts at b.
func (b bound) admitsAsMin(m member) bool {
	side := b.locate(m)
	return side > 0 || side == 0 && !b.exclusive
}

// excludesAsMax reports whether m is past a range that ends at b.
func (b bound) excludesAsMax(m member) bool {
	side := b.locate(m)
	return side > 0 || side == 0 && b.exclusive
}

func parseBound(r *request, by rangeKind, s string) bound {
	s, exclusive := strings.CutPrefix(s, "(")
	if by == byScore {
		score, ok := parseLooseScore(s)
		r.check(ok, "ERR min or max is not a float")
		return bound{func(m member) int { return cmp.Compare(m.score, score) }, exclusive}
	}
	if !exclusive {
		switch command.Option(s) {
		case "-":
			return bound{locate: func(member) int { return 1 }}
		case "+":
			return bound{locate: func(member) int { return -1 }}
		}
		var ok bool
		s, ok = strings.CutPrefix(s, "[")
		r.check(ok, "ERR min or max not valid string range item")
	}
	return bound{func(m member) int { return strings.Compare(m.name, s) }, exclusive}
}

// selectRanks returns the ranks that "NAME key from to" covers, as bounds for sortedSet.slice.
func selectRanks(ks *keyspace, r *request, by rangeKind, reverse bool) (z *sortedSet, from, to int) {
	if by == byRank {
		start, end := r.index(2), r.index(3)
		z = ks.sortedSet(r, r.args[1])
		from, to = span(start, end, z.len())
		return z, from, to
	}
	low, high := parseBound(r, by, r.args[2]), parseBound(r, by, r.args[3])
	if reverse {
		low, high = high, low
	}
	z = ks.sortedSet(r, r.args[1])
	from = z.search(low.admitsAsMin)
	to = max(from, z.search(high.excludesAsMax))
	if reverse {
		return z, z.len() - to, z.len() - from
	}
	return z, from, to
}

func zcount(ks *keyspace, r *request) resp.Value {
	_, from, to := selectRanks(ks, r, rangeKindOf(r.name), false)
	return resp.Int(to - from)
}

func zremrange(ks *keyspace, r *request) resp.Value {
	z, from, to := selectRanks(ks, r, rangeKindOf(r.name), false)
	removeMembers(ks, r, r.args[1], z.slice(from, to, false))
	return resp.Int(to - from)
}

// zrange also answers the older commands whose names stand for its options.
func zrange(ks *keyspace, r *request) resp.Value { return membersReply(selectRange(ks, r)) }

func zrangestore(ks *keyspace, r *request) resp.Value {
	destination := r.args[1]
	r.args = slices.Delete(r.args, 1, 2)
	members, _ := selectRange(ks, r)
	if r.refused() {
		return resp.Nil
	}
	return storeMembers(ks, r, destination, members)
}

// selectRange returns the members that "NAME key from to OPTION…" asks for.
func selectRange(ks *keyspace, r *request) (members []member, withScores bool) {
	by, reverse, stores := rangeKindOf(r.name), strings.HasPrefix(r.name, "ZREV"), r.name == "ZRANGESTORE"
	general, offset, count := stores || r.name == "ZRANGE", 0, -1
	for i := 4; i < len(r.args); i++ {
		switch name := r.option(i); {
		case name == "WITHSCORES" && !stores:
			withScores = true
		case name == "LIMIT" && i+2 < len(r.args):
			offset, count = r.index(i+1), r.index(i+2)
			i += 2
		case name == "REV" && general && !reverse:
			reverse = true
		case (name == "BYSCORE" || name == "BYLEX") && general && by == byRank:
			by = rangeKindOf(name)
		default:
			r.check(false, errSyntax)
		}
	}
	r.check(by != byRank || count == -1, "ERR syntax error, LIMIT is only supported in combination with either BYSCORE or BYLEX")
	r.check(by != byLex || !withScores, "ERR syntax error, WITHSCORES not supported in combination with BYLEX")
	z, from, to := selectRanks(ks, r, by, reverse)
	if by != byRank {
		if offset < 0 {
			offset = to
		}
		from += offset
		if count >= 0 {
			to = min(to, from+count)
		}
	}
	return z.slice(from, to, reverse), withScores
}
